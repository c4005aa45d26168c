//! What `crtlab check` has to say, for a terminal, a Markdown page or a JUnit file.

mod causes;
mod moves;
mod relation;

pub use causes::Baseline;

use std::path::Path;

use super::document::{Block, Document};
use super::manifest::Manifest;
use super::overview::{self, Overview, STAND_IN_CURE};
use crate::model::{Fault, Method, Results, Verdict, counted, for_count, grouped, listed, plural};
use crate::scenario::{KeyDef, Scenario};
use crate::study::drift::{Absences, Drift, Relation};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Passed,
    Failed,
    Skipped,
    Updated,
}

/// One thing that is checked: a scenario's drift, or its targets.
pub struct Finding {
    pub name: &'static str,
    pub status: Status,
    /// A few words: `no drift`.
    pub summary: String,
    pub details: Document,
}

/// All that was found of one scenario.
pub struct Entry {
    pub stem: String,
    pub title: String,
    pub findings: Vec<Finding>,
    /// The stand-in notice, if any figure is shown that rests on one.
    pub notice: Document,
    pub warnings: Vec<Fault>,
}

/// What the report of a drift needs besides the two runs.
#[derive(Clone, Copy)]
pub struct Detail<'a> {
    /// The whole command's false-alarm rate.
    pub alpha: f64,
    /// The most moves to list for a scenario.
    pub top: usize,
    /// The game's.
    pub switches: &'a [KeyDef],
}

impl Entry {
    pub fn skipped(scenario: &Scenario) -> Entry {
        Entry::brief(scenario, Status::Skipped, "skipped, as its [check] table asks".into())
    }

    pub fn updated(scenario: &Scenario, results: &Results, path: &Path) -> Entry {
        let mut warnings = results.warnings.clone();
        if worst_verdict(results) == Some(Verdict::Missed) {
            let cause = format!("`{}` misses a target, so its check will fail", scenario.stem);
            warnings.push(Fault::general(cause, "`crtlab check` without --update tells which"));
        }
        let chosen = match (scenario.method, results.method) {
            (Method::Auto, Method::Exact) => ", solved exactly",
            (Method::Auto, _) => ", sampled",
            _ => "",
        };
        let summary = format!("wrote {}{chosen}", path.display());
        Entry { warnings, ..Entry::brief(scenario, Status::Updated, summary) }
    }

    pub fn compared(
        results: &Results,
        baseline: &Baseline,
        drift: &Drift,
        detail: Detail,
    ) -> Entry {
        let mut findings = vec![drift_finding(&Manifest::of(results), baseline, drift, detail)];
        findings.extend(target_finding(results));
        let has_figures = drift.is_found() || !results.judgments.is_empty();
        let notice = overview::stand_in_notice(results).filter(|_| has_figures);
        let notice = notice.map(|text| Block::Notice(text, STAND_IN_CURE));
        let unguarded = |list: String| {
            let cause = format!("`{}` has what its baseline lacks, {list}", results.scenario);
            Fault::general(cause, "what is new is not checked until you run with --update")
        };
        let new = absences(&drift.new).map(unguarded);
        Entry {
            stem: results.scenario.clone(),
            title: results.title.clone(),
            findings,
            notice: Document(notice.into_iter().collect()),
            warnings: results.warnings.iter().cloned().chain(new).collect(),
        }
    }

    fn brief(scenario: &Scenario, status: Status, summary: String) -> Entry {
        Entry {
            stem: scenario.stem.clone(),
            title: scenario.title.clone(),
            findings: vec![Finding { name: DRIFT, status, summary, details: Document::default() }],
            notice: Document::default(),
            warnings: Vec::new(),
        }
    }

    pub fn status(&self) -> Status {
        let fails = self.findings.iter().any(|finding| finding.status == Status::Failed);
        if fails { Status::Failed } else { self.findings[0].status }
    }
}

const DRIFT: &str = "drift";

/// The whole report. Only a command that `is_complete` ends with a verdict.
pub fn page(entries: Vec<Entry>, is_complete: bool) -> Document {
    let verdict = verdict(&entries);
    let mut page = Document::default();
    for entry in entries {
        let summaries: Vec<&str> = entry.findings.iter().map(|own| own.summary.as_str()).collect();
        let line = format!("{}: {}", entry.stem, summaries.join("; "));
        let is_brief = matches!(entry.status(), Status::Skipped | Status::Updated);
        match page.0.last_mut() {
            Some(Block::Bullets(lines)) if is_brief && verdict.is_none() => lines.push(line),
            _ if is_brief && verdict.is_none() => page.push(Block::Bullets(vec![line])),
            _ if is_brief => page.push(Block::Paragraph(line)),
            _ => page.push(Block::Heading(line)),
        }
        page.0.extend(entry.findings.into_iter().flat_map(|finding| finding.details.0));
        page.0.extend(entry.notice.0);
    }
    page.0.extend(verdict.filter(|_| is_complete).map(Block::Paragraph));
    page
}

/// `None` after an update, which judges nothing.
fn verdict(entries: &[Entry]) -> Option<String> {
    let count = |status| entries.iter().filter(|entry| entry.status() == status).count() as u64;
    let kinds =
        [(Status::Failed, "failed"), (Status::Passed, "passed"), (Status::Skipped, "skipped")];
    let kinds = kinds.into_iter().filter(|&(status, _)| count(status) > 0);
    let counts: Vec<_> =
        kinds.map(|(own, word)| format!("{} {word}", grouped(count(own)))).collect();
    let mut text = format!("{}: {}.", counted(entries.len(), "scenario"), counts.join(", "));
    if entries.iter().any(|entry| entry.findings[0].status == Status::Failed) {
        text += " If the drift is meant, run again with --update and commit the baselines.";
    }
    (count(Status::Updated) == 0).then_some(text)
}

fn drift_finding(now: &Manifest, baseline: &Baseline, drift: &Drift, detail: Detail) -> Finding {
    let method = relation::method(drift, &baseline.manifest, now, detail.alpha);
    let compared = counted(drift.compared, "distribution");
    if !drift.is_found() {
        let text = format!("{method} {}", relation::sensitivity(drift, now));
        let mut details = Document(vec![Block::Paragraph(text)]);
        let new: Vec<String> = absences(&drift.new).collect();
        if !new.is_empty() {
            details.push(Block::Paragraph(format!("New, and not checked: {}.", new.join("; "))));
        }
        let summary = format!("no drift in {compared}");
        return Finding { name: DRIFT, status: Status::Passed, summary, details };
    }
    let mut facts = causes::causes(baseline, now, detail.switches, drift.relation.is_noisy());
    facts.extend(absences(&drift.gone).map(|list| format!("Gone: {list}.")));
    let mut details = Document(vec![Block::Paragraph(method), Block::Bullets(facts)]);
    let (shown, rest) = drift.moves.split_at(drift.moves.len().min(detail.top));
    if !shown.is_empty() {
        details.push(Block::Grid(moves::grid(shown)));
    }
    let mut notes = Vec::new();
    if !shown.is_empty() {
        notes.push("Changes in chances are in percentage points.".to_owned());
    }
    if !rest.is_empty() {
        let more = grouped(rest.len());
        notes.push(format!("{more} more moved by no more than these; --top N lists N."));
    }
    if drift.standard.tolerance > 0.0 && drift.moves.iter().any(|own| own.is_ruled_out) {
        let note = "The tolerance does not apply to an outcome that the exact baseline rules out.";
        notes.push(note.into());
    }
    if drift.relation == Relation::SameDice && !shown.is_empty() {
        notes.push("On the same dice a change is real even where its interval includes 0.".into());
    }
    details.0.extend((!notes.is_empty()).then(|| Block::Paragraph(notes.join(" "))));
    let moved = format!("{} of {compared} moved", grouped(drift.moves.len()));
    let gone = drift.gone.lists().map(|(noun, list)| counted(list.len(), noun) + " gone");
    let parts: Vec<_> =
        (!drift.moves.is_empty()).then_some(moved).into_iter().chain(gone).collect();
    let summary = format!("DRIFT, {}", parts.join(", "));
    Finding { name: DRIFT, status: Status::Failed, summary, details }
}

/// `the variants a and b`, for each kind of thing.
fn absences(absences: &Absences) -> impl Iterator<Item = String> {
    absences.lists().map(|(noun, names)| {
        let bracket =
            |name: &String| if name.contains(' ') { format!("({name})") } else { name.clone() };
        let noun = for_count(names.len(), noun, &plural(noun)).to_owned();
        format!("the {noun} {}", listed(&names.iter().map(bracket).collect::<Vec<_>>()))
    })
}

fn worst_verdict(results: &Results) -> Option<Verdict> {
    results.judgments.iter().map(|judgment| judgment.verdict).max()
}

fn target_finding(results: &Results) -> Option<Finding> {
    let (status, summary) = match worst_verdict(results)? {
        Verdict::Met => (Status::Passed, "targets met"),
        Verdict::TooClose => (Status::Passed, "a target is too close to call"),
        Verdict::Missed => (Status::Failed, "TARGET MISSED"),
    };
    let details = Document(overview::target_blocks(&Overview::new(results)));
    Some(Finding { name: "targets", status, summary: summary.into(), details })
}
