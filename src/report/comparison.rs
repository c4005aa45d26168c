//! The comparison that a designer reads at a glance: variants side by side, the baseline first.

use super::document::{Block, Cell, Document, Grid, Group, Line};
use super::overview::{self, Overview, Row, RowFigure, Section, Spread, View};
use super::{perturb, perverse};
use crate::model::{
    CaseResult, Figure, POOLED, Results, capitalized, counted, grouped, listed, plural,
};

/// With more cases than this, each row gives its range instead of every case.
const LISTED_CASES: usize = 40;
/// About the most rows in a table by case.
const LISTED_ROWS: usize = 60;

pub fn of(results: &Results) -> Document {
    let overview = Overview::new(results);
    let mut document = opening(results);
    let first_table = document.0.len();
    if let [case] = overview.cases[..] {
        if results.named_cases && case.name == POOLED {
            document.push(Block::Heading("All cases, by their weights".to_owned()));
        } else if !case.point.is_empty() {
            document.push(Block::Heading(format!("Where {}", overview.place(case))));
        }
        document.push(Block::Grid(one_case(&overview, case)));
        if results.named_cases {
            let named = results.cases.iter().filter(|case| case.name != POOLED);
            many_cases(&overview, &named.collect::<Vec<_>>(), LISTED_ROWS / 4, &mut document);
        }
    } else {
        many_cases(&overview, &overview.cases, LISTED_ROWS, &mut document);
    }
    if overview.sections.is_empty() {
        document.0.truncate(first_table);
    }
    let notes = notes(&overview, &document);
    if !notes.is_empty() {
        document.push(Block::Paragraph(notes.join(" ")));
    }
    document.0.extend(findings(&overview).into_iter().flatten());
    document.0.extend(perverse::blocks(&overview));
    document.0.extend(perturb::blocks(&overview));
    document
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
    Document(blocks)
}

/// Every row of the overview, in one case.
pub fn one_case(overview: &Overview, case: &CaseResult) -> Grid {
    by_section(overview, |row| vec![cells(overview, row, case)])
}

fn grid(overview: &Overview, corner: String, groups: Vec<Group>) -> Grid {
    let header = [corner].into_iter().chain(overview.variants().into_iter().map(Into::into));
    Grid { header: header.collect(), repeated: 1, groups }
}

/// `lines_of` gives a row's line, and any further ones that go under it with their own labels.
fn by_section(overview: &Overview, lines_of: impl Fn(&Row) -> Vec<Line>) -> Grid {
    let is_thing =
        |section: &Section| !section.subject.is_step && section.subject.caption.is_empty();
    let alike =
        |a: &Section, b: &Section| is_thing(a) && is_thing(b) && a.subject.noun == b.subject.noun;
    let groups = overview.sections.chunk_by(alike).map(|sections| {
        let shares_heading = sections.len() > 1;
        let (mut lines, mut last_basis) = (Vec::new(), None);
        for row in sections.iter().flat_map(|section| &section.rows) {
            let basis = row.basis();
            if let Some(basis) = basis.as_ref().filter(|_| basis != last_basis) {
                lines.push(Line { label: format!("{basis}:"), ..Line::default() });
            }
            let mut own = lines_of(row);
            own[0].label = row.label();
            if shares_heading {
                own[0].label.insert_str(0, &format!("{}: ", row.metric.subject.id));
            }
            own[0].indented = basis.is_some() || row.view == View::Given;
            lines.extend(own);
            last_basis = basis;
        }
        let shared = || capitalized(&plural(&sections[0].subject.noun));
        Group { heading: if shares_heading { shared() } else { sections[0].heading() }, lines }
    });
    grid(overview, String::new(), groups.collect())
}

fn cells(overview: &Overview, row: &Row, case: &CaseResult) -> Line {
    Line { cells: overview.read_all(row, case).iter().map(cell).collect(), ..Line::default() }
}

const NO_VALUE: &str = "-";

fn cell(reading: &RowFigure) -> Cell {
    let Some(figure) = reading.figure else { return NO_VALUE.to_owned().into() };
    Cell {
        text: figure.short(),
        note: figure.rarity().map(|one_in| format!("({one_in})")).unwrap_or_default(),
        change: reading.change().map(|change| change.signed()).unwrap_or_default(),
    }
}

fn many_cases(
    overview: &Overview,
    cases: &[&CaseResult],
    most_rows: usize,
    document: &mut Document,
) {
    let pooled = if cases.iter().all(|c| c.name == POOLED) { ", named cases pooled" } else { "" };
    if cases.len() > LISTED_CASES {
        let heading = format!("Average and range over {}{pooled}", counted(cases.len(), "case"));
        document.0.extend([Block::Heading(heading), Block::Grid(ranges(overview, cases))]);
        return;
    }
    let most_rows = if overview.results.chosen_metrics { 4 * LISTED_ROWS } else { most_rows };
    let (rows, left_out) = overview.leading_rows(cases, (most_rows / cases.len().max(1)).max(2));
    let is_sweep = overview.cases.len() > 1 && !overview.results.axes.is_empty();
    let groups = rows.iter().map(|row| {
        let lines = cases.iter().map(|case| {
            let label = if is_sweep { overview.point(case).join(", ") } else { case.name.clone() };
            Line { label, ..cells(overview, row, case) }
        });
        let basis = row.basis().map(|basis| format!(", {basis}")).unwrap_or_default();
        let of =
            if row.view == View::Given { format!("{}: ", row.metric.label) } else { "".into() };
        let heading = format!("{}: {of}{}{basis}", row.metric.subject.id, row.label());
        Group { heading, lines: lines.collect() }
    });
    let by = if is_sweep { listed(&overview.axis_names()) } else { "case".to_owned() };
    document.push(Block::Heading(format!("By {by}{pooled}")));
    document.push(Block::Grid(grid(overview, String::new(), groups.collect())));
    if is_sweep && !left_out.is_empty() {
        document.push(Block::Paragraph(format!("Left out for room: {}.", listed(&left_out))));
    }
}

/// Each row's average and range, and in how many cases each variant is above or below the baseline.
fn ranges(overview: &Overview, cases: &[&CaseResult]) -> Grid {
    by_section(overview, |row| {
        let spreads = overview.spreads(row, cases);
        let extent = spreads.iter().map(|spread| match spread {
            Some(Spread { average, lowest, highest, .. }) => {
                let (low, high) = (lowest.short(), highest.short());
                let note = if low == high { String::new() } else { format!("({low} to {high})") };
                Cell { note, ..average.short().into() }
            }
            None => NO_VALUE.to_owned().into(),
        });
        let tally = |spread: &Option<Spread>| match spread {
            Some(Spread { higher, lower, .. }) if higher + lower > 0 => Cell {
                note: format!("{} / {}", grouped(*higher), grouped(*lower)),
                ..Cell::default()
            },
            _ => Cell::default(),
        };
        let cells: Vec<Cell> = spreads.iter().map(tally).collect();
        let mut lines = vec![Line { cells: extent.collect(), ..Line::default() }];
        if cells.iter().any(|cell| !cell.note.is_empty()) {
            lines.push(Line { label: "cases higher / lower".to_owned(), indented: true, cells });
        }
        lines
    })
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
        let when = if trials.is_some() { ", given only where it is more than noise" } else { "" };
        let baseline = overview.variants()[0];
        notes.push(format!(
            "A signed number is the difference from {baseline} (in points, for a chance){when}."
        ));
    }
    let unseen = Figure { trials, ..Figure::exact(0.0, true) };
    if trials.is_some() && cells.iter().any(|cell| cell.text == unseen.short()) {
        notes.push(format!("What was {unseen} may still be possible."));
    }
    if cells.iter().any(|cell| cell.text == NO_VALUE) {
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

/// The largest differences and the targets, each under its heading, if there are any.
pub fn findings(overview: &Overview) -> Vec<Vec<Block>> {
    let mut differences = overview.largest_differences();
    differences.extend(overview.no_difference());
    let lists =
        [("Largest differences", differences), ("Targets", overview::target_sentences(overview))];
    let lists = lists.into_iter().filter(|(_, items)| !items.is_empty());
    lists.map(|(name, items)| vec![Block::Heading(name.into()), Block::Bullets(items)]).collect()
}
