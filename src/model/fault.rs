//! What is wrong with an input: the file, the place, the cause and the cure.

use std::cell::RefCell;
use std::collections::HashSet;
use std::fmt;

use super::place::Place;
use super::words::printable;

/// What sort of thing is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FaultKind {
    /// A file or a folder is missing, or cannot be read.
    Unreadable,
    /// The scenario is not TOML.
    Syntax,
    /// The scenario, or a change to it, has an unknown name or a value that is not allowed.
    Invalid,
    /// A table's file has a cell, a heading or a form that cannot be understood.
    Table,
    /// The scenario is too large to solve exactly. Sampling would do.
    TooLarge,
    /// The run was stopped before it had a result.
    Stopped,
    /// A result cannot be written.
    Unwritable,
}

/// One thing that is wrong, or that deserves a warning.
#[derive(Clone, Debug)]
pub struct Fault {
    pub(crate) kind: FaultKind,
    pub(crate) place: Place,
    pub(crate) cause: String,
    pub(crate) cure: String,
}

impl Fault {
    pub(crate) fn new(place: Place, cause: impl Into<String>, cure: impl Into<String>) -> Self {
        Fault { kind: FaultKind::Invalid, place, cause: cause.into(), cure: cure.into() }
    }

    /// A fault with no place, such as a bad combination of flags.
    pub(crate) fn general(cause: impl Into<String>, cure: impl Into<String>) -> Self {
        Fault::new(Place::Nowhere, cause, cure)
    }

    pub(crate) fn stopped() -> Self {
        Fault::general("stopped before there was a result", "").of(FaultKind::Stopped)
    }

    pub(crate) fn of(self, kind: FaultKind) -> Self {
        Fault { kind, ..self }
    }

    /// What sort of thing is wrong.
    pub fn kind(&self) -> FaultKind {
        self.kind
    }

    /// The file that it is in, or the option, such as `--set`.
    pub fn file(&self) -> Option<&str> {
        self.place.name()
    }

    /// The line and column in a scenario, or the row and column in a table, each from 1.
    pub fn position(&self) -> Option<(usize, usize)> {
        self.place.position()
    }

    /// What is wrong, for a person to read. Its words may change.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// What to do about it, for a person to read.
    pub fn cure(&self) -> &str {
        &self.cure
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LONGEST: usize = 600;
        let short = |text: &str| match text.char_indices().nth(LONGEST) {
            Some((cut, _)) => printable(&text[..cut]) + "...",
            None => printable(text),
        };
        write!(f, "{}{}", short(&self.cause), self.place)?;
        if !self.cure.is_empty() {
            write!(f, "\n  help: {}", short(&self.cure))?;
        }
        Ok(())
    }
}

/// Everything that is wrong with an input. It prints as one message for each fault, with the
/// file, the place, the cause and the cure.
#[derive(Clone, Debug)]
pub struct Error {
    pub(crate) faults: Vec<Fault>,
}

impl Error {
    /// Each thing that is wrong: at least one.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    pub(crate) fn stopped() -> Self {
        Fault::stopped().into()
    }

    pub(crate) fn is(&self, kind: FaultKind) -> bool {
        self.faults.iter().any(|fault| fault.kind == kind)
    }

    pub(crate) fn map(self, change: impl FnMut(Fault) -> Fault) -> Self {
        Error { faults: self.faults.into_iter().map(change).collect() }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Error { faults: vec![fault] }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 50;
        for (index, fault) in self.faults.iter().take(SHOWN).enumerate() {
            let gap = if index == 0 { "" } else { "\n\n" };
            write!(f, "{gap}error: {fault}")?;
        }
        match self.faults.len().saturating_sub(SHOWN) {
            0 => Ok(()),
            more => write!(f, "\n\n... and {more} more"),
        }
    }
}

impl std::error::Error for Error {}

/// Collects faults, so that one reading reports them all.
#[derive(Debug, Default)]
pub struct Faults(RefCell<Vec<Fault>>);

impl Faults {
    pub fn add(&self, error: impl Into<Error>) {
        self.0.borrow_mut().extend(error.into().faults);
    }

    pub fn extend(&self, faults: &[Fault]) {
        self.0.borrow_mut().extend_from_slice(faults);
    }

    pub fn take(&self) -> Vec<Fault> {
        self.0.take()
    }

    /// The value, or `None` with the fault kept.
    pub fn keep<T>(&self, result: Result<T, impl Into<Error>>) -> Option<T> {
        result.map_err(|error| self.add(error)).ok()
    }

    pub fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    /// Every fault so far, once each, those of a text in its order.
    pub fn check(&self) -> Result<(), Error> {
        let faults = distinct(self.0.take());
        if faults.is_empty() { Ok(()) } else { Err(Error { faults }) }
    }

    /// `value`, if there was no fault. Only a fault may leave it `None`.
    pub fn finish<T>(&self, value: Option<T>) -> Result<T, Error> {
        self.check()?;
        Ok(value.expect("a reader that gives up says why"))
    }
}

/// Each fault once: every variant and case may meet the same ones.
pub fn distinct(mut faults: Vec<Fault>) -> Vec<Fault> {
    let mut seen = HashSet::new();
    faults.retain(|fault| seen.insert((fault.place.identity(), fault.cause.clone())));
    faults.sort_by_key(|fault| fault.place.start().unwrap_or(usize::MAX));
    faults
}
