//! Standard output, standard error and the exit code.

use std::io::{self, Write};
use std::process::ExitCode;

use super::flags::Format;
use crate::model::{Error, Fault, FaultKind, Results};
use crate::report::document::Document;
use crate::report::{comparison, json, tables};
use crate::store::write_csv;

/// How a command that did its work ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    /// Drift, a missed expectation or a lint error.
    Found = 1,
    Interrupted = 130,
}

/// Writes results. A closed pipe is no failure, and does not change the exit code.
pub fn print(text: &str) -> Result<(), Error> {
    print_with(|out| out.write_all(text.as_bytes()))
}

/// As [`print`], for results too long to hold as one text.
pub fn print_with(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    printed(write(&mut out).and_then(|()| out.flush()))
}

/// As Markdown, or else drawn for a terminal, and styled only if it goes to one.
pub fn show(document: &Document, format: Format) -> Result<(), Error> {
    match format {
        Format::Markdown => print(&document.markdown()),
        _ => printed(anstream::stdout().write_all(document.terminal().as_bytes())),
    }
}

/// The comparison, or the summary table as CSV, or every table as JSON.
pub fn show_runs(runs: &[Results], format: Format) -> Result<(), Error> {
    match format {
        Format::Csv => print_with(|out| write_csv(&tables::SUMMARY.of(runs), out)),
        Format::Json => print_with(|out| json::write(runs, &[], out)),
        _ => show(&Document(runs.iter().flat_map(|run| comparison::of(run).0).collect()), format),
    }
}

fn printed(outcome: io::Result<()>) -> Result<(), Error> {
    match outcome {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            let cause = format!("cannot write to standard output: {error}");
            Err(Fault::general(cause, "check where it is sent").of(FaultKind::Unwritable).into())
        }
        _ => Ok(()),
    }
}

/// Writes a line to standard error, where a failure has nowhere to be reported.
pub fn note(line: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

pub fn warn(warnings: &[Fault]) {
    for warning in warnings {
        note(format_args!("warning: {warning}"));
    }
}

pub fn conclude(outcome: Result<Exit, Error>) -> ExitCode {
    ExitCode::from(match outcome {
        Ok(exit) => exit as u8,
        Err(error) => {
            note(&error);
            if error.is(FaultKind::Unwritable) { 3 } else { 2 }
        }
    })
}
