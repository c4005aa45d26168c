//! Standard output, standard error and the exit code.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;

use super::flags::Format;
use super::signals;
use crate::model::{Error, Fault, FaultKind, Results, printable};
use crate::report::document::Document;
use crate::report::{comparison, json, tables};
use crate::store::write_csv;

/// How a command that did its work ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Done,
    /// Drift, a missed expectation or a lint error.
    Found,
    Interrupted,
}

/// Writes results. A closed pipe is no failure, and does not change the exit code.
pub fn print(text: &str) -> Result<(), Error> {
    print_with(|out| out.write_all(text.as_bytes()))
}

/// As [`print`], for results too long to hold as one text.
pub fn print_with(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    let written = if io::stdout().is_terminal() {
        // A pipe gets a name in CSV as it is, control characters and all; a screen must not.
        let mut text = Vec::new();
        write(&mut text).and_then(|()| {
            out.write_all(printable_lines(&String::from_utf8_lossy(&text)).as_bytes())
        })
    } else {
        write(&mut out)
    };
    printed(written.and_then(|()| out.flush()))
}

fn printable_lines(text: &str) -> String {
    text.split('\n').map(printable).collect::<Vec<_>>().join("\n")
}

/// Prints clap's help or error, and exits. An error repeats what was typed.
pub fn refuse_flags(error: &clap::Error) -> ! {
    let is_printable = |word: &str| printable(word) == word;
    if std::env::args_os().all(|word| is_printable(&word.to_string_lossy())) || !error.use_stderr()
    {
        error.exit();
    }
    tell(printable_lines(error.to_string().trim_end()));
    std::process::exit(error.exit_code())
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

/// Writes one line to standard error.
pub fn note(line: impl std::fmt::Display) {
    tell(printable(&line.to_string()));
}

/// For text that is printable already. A failure here has nowhere to be reported.
fn tell(text: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{text}");
}

pub fn warn(warnings: &[Fault]) {
    for warning in warnings {
        tell(format_args!("warning: {warning}"));
    }
}

pub fn conclude(outcome: Result<Exit, Error>) -> ExitCode {
    ExitCode::from(match outcome {
        Ok(Exit::Done) => 0,
        Ok(Exit::Found) => 1,
        Ok(Exit::Interrupted) => signals::exit_code(),
        Err(error) => {
            tell(&error);
            if error.is(FaultKind::Unwritable) { 3 } else { 2 }
        }
    })
}

/// A path as it can be typed back into a shell. cmd knows only double quotes, which other shells
/// take too, unless the path has a sign that they would act on there.
pub fn shown(path: &Path) -> String {
    let text = printable(&path.display().to_string());
    let is_plain =
        |c: char| c.is_alphanumeric() || "-_./:".contains(c) || std::path::is_separator(c);
    if text.chars().all(is_plain) {
        text
    } else if cfg!(windows) || !text.contains(['"', '$', '`', '\\', '!']) {
        format!("\"{text}\"")
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
