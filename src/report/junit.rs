//! A check as JUnit XML: a suite for each scenario, with a test for its drift and one for its targets.

use std::io;

use anstream::adapter::strip_str;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::drift::{Entry, Status};
use crate::model::printable;

const COMMAND: &str = "crtlab check";

/// `trouble` is what kept the command from finishing.
pub fn write(entries: &[Entry], trouble: Option<&str>, out: &mut dyn io::Write) -> io::Result<()> {
    let mut report = Report::new(COMMAND);
    report.add_test_suites(entries.iter().map(suite).chain(trouble.map(unfinished)));
    report.serialize(out).map_err(io::Error::other)
}

fn suite(entry: &Entry) -> TestSuite {
    let mut suite = TestSuite::new(line(&entry.stem));
    suite.add_property(("title".to_owned(), line(&entry.title)));
    for finding in &entry.findings {
        let parts = [&finding.details, &entry.notice].map(|part| part.terminal());
        let details = lines(&strip_str(&parts.join("\n")).to_string());
        let mut status = match finding.status {
            Status::Passed | Status::Updated => TestCaseStatus::success(),
            Status::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
            Status::Skipped => TestCaseStatus::skipped(),
        };
        status.set_message(line(&finding.summary));
        if finding.status == Status::Failed {
            status.set_type(finding.name).set_description(&details);
        }
        let mut case = TestCase::new(finding.name, status);
        case.set_classname(line(&entry.stem));
        if matches!(finding.status, Status::Passed | Status::Updated) {
            case.set_system_out(lines(&format!("{}\n{details}", line(&finding.summary))));
        }
        suite.add_test_case(case);
    }
    if !entry.warnings.is_empty() {
        let warnings = entry.warnings.iter().map(|warning| format!("warning: {warning}\n"));
        suite.set_system_err(lines(&warnings.collect::<String>()));
    }
    suite
}

fn unfinished(trouble: &str) -> TestSuite {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
    status.set_message(line(trouble.lines().next().unwrap_or_default()));
    status.set_description(lines(trouble));
    let mut case = TestCase::new("finishes", status);
    case.set_classname(COMMAND);
    let mut suite = TestSuite::new(COMMAND);
    suite.add_test_case(case);
    suite
}

/// XML has no way to write a control character, nor these two, which quick-junit lets through.
fn line(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

fn lines(text: &str) -> String {
    text.trim_end().lines().map(line).collect::<Vec<_>>().join("\n")
}
