//! A sweep on one screen: its findings, then as much of a table as fits.

use super::{findings, grids, headlines_each, notes, opening};
use crate::model::{CaseResult, POOLED, counted};
use crate::report::document::{Block, Document};
use crate::report::overview::{Finding, Overview, Row};
use crate::report::{choices, perturb, perverse};

/// Lines. Many variants or targets can pass it, since each is told of.
const SCREEN: usize = 50;
/// With more cases than this, the table's rows are bands of them.
const LISTED: usize = 12;
const BANDS: usize = 8;

fn fits(document: &Document) -> bool {
    document.terminal().lines().count() <= SCREEN
}

pub fn of(overview: &Overview, found: &[Vec<Finding>]) -> Document {
    let words = |headlines: usize| {
        let mut document = opening(overview.results);
        document.0.extend(findings(overview, found, headlines).into_iter().flatten());
        document.0.extend(choices::blocks(overview.results));
        document.0.extend(perverse::blocks(overview, headlines.min(perverse::EXAMPLES)));
        document.0.extend(perturb::blocks(overview));
        document
    };
    let (heading, parts) = parts(overview, found);
    let leading = overview.leading_rows(&overview.cases);
    let whole = |mut document: Document, rows: &[&Row]| {
        let mut table = Document::default();
        if !rows.is_empty() {
            let grid = grids::by_part(overview, rows, &parts);
            table.0.extend([Block::Heading(heading.clone()), Block::Grid(grid)]);
        }
        let mut notes = notes(overview, &table);
        let more =
            leading.iter().filter(|&&row| !rows.iter().any(|&own| std::ptr::eq(own, row))).count();
        if more > 0 || parts.len() < overview.cases.len() {
            let formats = overview.results.formats;
            notes.push(format!(
                "{} has charts of it all, and {} has every case.",
                formats.page(),
                formats.table("summary")
            ));
        }
        document.0.extend(table.0);
        document.0.extend((!notes.is_empty()).then(|| Block::Paragraph(notes.join(" "))));
        document
    };
    // The findings give way to the table's first metric, but only as far as two for each variant.
    let first = &leading[..leading.len().min(1)];
    let most = headlines_each(overview);
    let Some(headlines) = (2..=most).rev().find(|&count| fits(&whole(words(count), first))) else {
        let mut shorter = (1..=most).rev().map(|count| whole(words(count), &[]));
        return shorter.find(fits).unwrap_or_else(|| whole(words(1), &[]));
    };
    let with = |count: usize| {
        whole(words(headlines), &overview.with_counts(&leading[..count], &overview.cases))
    };
    let fitting = (1..=leading.len()).map(with).take_while(fits).last();
    fitting.unwrap_or_else(|| whole(words(headlines), first))
}

/// The table's heading, and each row's label and cases.
fn parts<'a>(
    overview: &Overview<'a>,
    found: &[Vec<Finding>],
) -> (String, Vec<(String, Vec<&'a CaseResult>)>) {
    let (cases, cuts) = (&overview.cases, overview.cuts());
    let pooled = overview.results.named_cases && cases[0].name == POOLED;
    let together = if pooled { ", all named cases together" } else { "" };
    let lead = found.iter().flatten().min_by_key(|finding| finding.rank());
    let is_named = |name: &str| lead.is_some_and(|lead| lead.effect.region.words.contains(name));
    let cut = cuts
        .iter()
        .rev()
        .max_by_key(|cut| (cut.name() == "odds", is_named(cut.name()), cut.band_count()));
    let Some(cut) = cut.filter(|_| cases.len() > LISTED) else {
        let label = |case: &CaseResult| {
            if case.point.is_empty() { case.name.clone() } else { overview.place(case) }
        };
        let parts = cases.iter().take(LISTED).map(|&case| (label(case), vec![case]));
        return (format!("Case by case{together}"), parts.collect());
    };
    let bands = overview.bands(cut, BANDS);
    let count = bands.iter().map(|band| band.cases.len()).sum::<usize>();
    let heading = format!("Averages by {}, over {}{together}", cut.name(), counted(count, "case"));
    (heading, bands.into_iter().map(|band| (band.words, band.cases)).collect())
}
