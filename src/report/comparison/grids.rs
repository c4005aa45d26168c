//! Figures as tables, with a column for each variant.

use crate::model::{CaseResult, Digits, Topic, capitalized, plural};
use crate::report::document::{Cell, Grid, Group, Line};
use crate::report::overview::{Overview, Row, RowFigure, Section};

pub const NO_VALUE: &str = "-";

/// Every row of the overview, in one case.
pub fn one_case(overview: &Overview, case: &CaseResult) -> Grid {
    let digits = digits(overview.rows().flat_map(|row| overview.read_all(row, case)));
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
            let label = if shares_heading { row.title() } else { row.label() };
            let is_condition = row.metric.topic == Topic::Question && !row.is_result;
            let own = line(label, &overview.read_all(row, case), digits);
            lines.push(Line { indented: row.per_occasion || is_condition, ..own });
            last_basis = basis;
        }
        let shared = || capitalized(&plural(&sections[0].subject.noun));
        Group { heading: if shares_heading { shared() } else { sections[0].heading() }, lines }
    });
    grid(overview, groups.collect())
}

/// Each of `rows` under its own heading, with a line for each part of the run: its label, and the
/// cases that it is the average of.
pub fn by_part(overview: &Overview, rows: &[&Row], parts: &[(String, Vec<&CaseResult>)]) -> Grid {
    let of_row = |row: &&Row| parts.iter().map(|(_, cases)| overview.average(row, cases)).collect();
    let readings: Vec<Vec<Vec<RowFigure>>> = rows.iter().map(of_row).collect();
    let digits = digits(readings.iter().flatten().flatten().copied());
    let groups = rows.iter().zip(&readings).map(|(row, readings)| {
        let lines =
            parts.iter().zip(readings).map(|((label, _), own)| line(label.clone(), own, digits));
        let basis = row.basis().map(|basis| format!(", {basis}")).unwrap_or_default();
        Group { heading: row.title() + &basis, lines: lines.collect() }
    });
    Grid { is_dense: true, ..grid(overview, groups.collect()) }
}

fn grid(overview: &Overview, groups: Vec<Group>) -> Grid {
    let header = [""].into_iter().chain(overview.variants()).map(String::from);
    Grid { header: header.collect(), repeated: 1, groups, is_dense: false }
}

fn digits(readings: impl Iterator<Item = RowFigure>) -> Digits {
    Digits::of(readings.filter_map(|reading| reading.figure))
}

fn line(label: String, readings: &[RowFigure], digits: Digits) -> Line {
    let cell = |reading: &RowFigure| {
        let Some(figure) = reading.figure else { return NO_VALUE.to_owned().into() };
        Cell {
            text: digits.text(figure),
            note: figure.rarity().map(|one_in| format!("({one_in})")).unwrap_or_default(),
            change: reading
                .change()
                .map(|change| digits.signed(change, figure))
                .unwrap_or_default(),
        }
    };
    Line { label, indented: false, cells: readings.iter().map(cell).collect() }
}
