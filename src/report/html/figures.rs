//! The tables at the foot of the page: the figures behind the charts, and each variant's rules.

use std::path::Path;

use super::card::{Section, left_out};
use super::words::CaseView;
use crate::model::{CaseResult, RuleSet, grouped, listed};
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

/// What sets each variant apart from the baseline, and the stand-ins that it reads.
pub fn variants(case: &CaseResult) -> Section {
    let baseline = &case.variants[0].rules;
    let describe = |(variant, rules): (usize, &RuleSet)| {
        let own = rules.switches.iter().filter(|&switch| !baseline.switches.contains(switch));
        let own = own.map(|(key, value)| format!("{key} = {}", without_folder(value)));
        let is_dropped = |key: &&String| rules.switches.iter().all(|(own, _)| own != *key);
        let dropped = baseline.switches.iter().map(|(key, _)| key).filter(is_dropped);
        let changes: Vec<String> = own.chain(dropped.map(|key| format!("no {key}"))).collect();
        let mut text = match variant {
            0 => format!("{} is the baseline.", rules.label),
            _ if changes.is_empty() => format!("{} has the baseline's settings.", rules.label),
            _ => format!("{}: {}.", rules.label, changes.join(", ")),
        };
        let stand_ins: Vec<&str> = rules.stand_ins().collect();
        if !stand_ins.is_empty() {
            text += &format!(" Stand-ins: {}.", listed(&stand_ins));
        }
        text
    };
    let all = case.variants.iter().map(|variant| &*variant.rules).enumerate();
    let blocks = vec![Block::Bullets(all.map(describe).collect())];
    Section { heading: "The variants".to_owned(), blocks, ..Section::default() }
}

/// The page is for sharing, so it names a table's file but not where that is kept.
fn without_folder(value: &str) -> &str {
    let ending = Path::new(value).extension().and_then(|ending| ending.to_str());
    let is_file = ending.is_some_and(|ending| ending.chars().all(char::is_alphabetic));
    value.rsplit(['/', '\\']).next().filter(|_| is_file).unwrap_or(value)
}
