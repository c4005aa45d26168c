//! The comparison that a designer reads at a glance: variants side by side, the baseline first.

mod grids;
mod sweep;

pub use grids::one_case;

use super::document::{Block, Cell, Document};
use super::overview::{self, Finding, LUCK, Overview};
use super::{choices, perturb, perverse};
use crate::model::{CaseResult, Figure, POOLED, Results, capitalized, counted, listed};

/// The most findings for a variant, where there is room.
const HEADLINES: usize = 5;

/// One case ends with its findings, where a terminal leaves them in view. A sweep fits a screen,
/// so it can begin with them.
pub fn of(results: &Results) -> Document {
    let overview = Overview::new(results);
    let found = overview.findings();
    let [case] = overview.cases[..] else { return sweep::of(&overview, &found) };
    let mut document = opening(results);
    if !overview.sections.is_empty() {
        if results.named_cases && case.name == POOLED {
            document.push(Block::Heading(ALL_CASES.to_owned()));
        } else if !case.point.is_empty() {
            document.push(Block::Heading(format!("Where {}", overview.place(case))));
        }
        document.push(Block::Grid(one_case(&overview, case)));
        document.0.extend(by_named_case(&overview));
    }
    let notes = notes(&overview, &document);
    document.0.extend((!notes.is_empty()).then(|| Block::Paragraph(notes.join(" "))));
    document.0.extend(findings(&overview, &found, headlines_each(&overview)).into_iter().flatten());
    document.0.extend(choices::blocks(results));
    document.0.extend(perverse::blocks(&overview, perverse::EXAMPLES));
    document.0.extend(perturb::blocks(&overview));
    document
}

pub const ALL_CASES: &str = "All cases together";

/// The more variants, the fewer for each.
pub fn headlines_each(overview: &Overview) -> usize {
    (25 / (overview.variants().len() - 1).max(1)).clamp(3, HEADLINES)
}

/// The title, the method, and every caveat.
pub fn opening(results: &Results) -> Document {
    let title = if results.title.trim().is_empty() { &results.scenario } else { &results.title };
    let mut blocks =
        vec![Block::Title(title.clone()), Block::Paragraph(overview::method_line(results))];
    blocks.extend(
        overview::stand_in_notice(results).map(|n| Block::Notice(n, overview::STAND_IN_CURE)),
    );
    blocks.extend(results.remarks.iter().map(|remark| Block::Notice(remark.clone(), "")));
    blocks.extend(
        results
            .note
            .iter()
            .map(|note| Block::Paragraph(note.split_whitespace().collect::<Vec<_>>().join(" "))),
    );
    Document(blocks)
}

fn by_named_case(overview: &Overview) -> Vec<Block> {
    const CASES: usize = 40;
    let results = overview.results;
    let named = results.cases.iter().filter(|case| results.named_cases && case.name != POOLED);
    let named: Vec<&CaseResult> = named.collect();
    if named.is_empty() {
        return Vec::new();
    }
    let (shown, rest) = named.split_at(named.len().min(CASES));
    let lines = if results.chosen_metrics { 240 } else { 15 };
    let mut rows = overview.leading_rows(shown);
    rows.truncate((lines / shown.len()).max(2));
    let parts: Vec<_> = shown.iter().map(|&case| (case.name.clone(), vec![case])).collect();
    let grid = grids::by_part(overview, &overview.with_counts(&rows, shown), &parts);
    let mut blocks = vec![Block::Heading("By case".into()), Block::Grid(grid)];
    let more =
        format!("{} has {}.", results.formats.table("summary"), counted(rest.len(), "more case"));
    blocks.extend((!rest.is_empty()).then_some(Block::Paragraph(more)));
    blocks
}

/// How to read the tables of `document`, and what they leave out.
pub fn notes(overview: &Overview, document: &Document) -> Vec<String> {
    let grids = document.0.iter().filter_map(|block| match block {
        Block::Grid(grid) => Some(grid),
        _ => None,
    });
    let lines = grids.flat_map(|grid| &grid.groups).flat_map(|group| &group.lines);
    let cells: Vec<&Cell> = lines.flat_map(|line| &line.cells).collect();
    let trials = overview.results.trials;
    let mut notes = Vec::new();
    if cells.iter().any(|cell| !cell.change.is_empty()) {
        let when =
            trials.map(|_| format!(", and is left out if it could be {LUCK}")).unwrap_or_default();
        let baseline = overview.variants()[0];
        notes.push(format!("A number with + or - is the change from {baseline} (for a chance, in percentage points){when}."));
    }
    let unseen = Figure { trials, ..Figure::exact(0.0, true) };
    if trials.is_some() && cells.iter().any(|cell| cell.text == unseen.short()) {
        notes.push(format!("What was {unseen} may still be possible."));
    }
    if cells.iter().any(|cell| cell.text == grids::NO_VALUE) {
        notes.push("A dash means that there was nothing to count.".to_owned());
    }
    if (overview.results.chosen_metrics || overview.sections.is_empty())
        && !overview.always_zero.is_empty()
    {
        let how =
            if trials.is_some() { capitalized(&unseen.to_string()) } else { "Always 0".into() };
        notes.push(format!("{how}: {}.", listed(&overview.always_zero)));
    }
    if overview.unshown > 0 {
        let more = counted(overview.unshown, "more metric");
        notes.push(format!("The files have {more}; --metrics chooses which to show."));
    }
    notes
}

/// At `most` findings for each variant, and the targets, each under its heading if there are any.
pub fn findings(overview: &Overview, found: &[Vec<Finding>], most: usize) -> Vec<Vec<Block>> {
    let (headlines, targets) = (overview.headlines(found, most), overview::target_blocks(overview));
    let heading = Block::Heading(format!("Largest differences from {}", overview.variants()[0]));
    let headlines = (!headlines.is_empty()).then(|| vec![heading, Block::Lists(headlines)]);
    let targets = (!targets.is_empty())
        .then(|| [Block::Heading("Targets".into())].into_iter().chain(targets).collect());
    headlines.into_iter().chain(targets).collect()
}
