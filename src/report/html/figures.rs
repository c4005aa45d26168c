//! The figures behind the charts, as tables.

use super::card::{Section, left_out};
use super::words::CaseView;
use crate::model::{CaseResult, grouped};
use crate::report::comparison;
use crate::report::document::{Block, Document};

/// The most cells in the tables of figures.
const CELLS: usize = 5_000;

/// The terminal's table for the `view`, then for as many `named` cases as there is room for.
pub fn tables(view: CaseView, named: &[&CaseResult]) -> Section {
    let overview = view.overview;
    let most_lines = CELLS / overview.variants().len();
    let mut grid = comparison::one_case(overview, view.case);
    let (mut lines, mut cut) = (0, 0);
    for group in &mut grid.groups {
        let kept = group.lines.len().min(most_lines - lines);
        (lines, cut) = (lines + kept, cut + group.lines.len() - kept);
        group.lines.truncate(kept);
    }
    grid.groups.retain(|group| !group.lines.is_empty());
    let mut document = Document(Vec::from_iter((lines > 0).then_some(Block::Grid(grid))));
    if cut > 0 {
        let cut = grouped(cut);
        document.push(Block::Paragraph(format!("{cut} more rows are left out for room.")));
    }
    let (shown, rest) = named.split_at(named.len().min(most_lines / lines.max(1) - 1));
    for case in shown.iter().filter(|_| lines > 0) {
        document.push(Block::Heading(format!("Case {}", case.name)));
        document.push(Block::Grid(comparison::one_case(overview, case)));
    }
    let rest: Vec<&str> = rest.iter().map(|case| case.name.as_str()).collect();
    let mut notes = comparison::notes(overview, &document);
    notes.extend(left_out(&rest, "case"));
    document.0.extend((!notes.is_empty()).then(|| Block::Paragraph(notes.join(" "))));
    Section { heading: "The figures".to_owned(), blocks: document.0, ..Section::default() }
}
