//! `report.html`: one file of sentences and charts, which needs no network and no script.

mod aid;
mod bars;
mod canvas;
mod card;
mod dots;
mod figures;
mod palette;
mod scale;
mod setup;
mod sheets;
mod spread;
mod sweep;
mod topics;
mod words;

use std::io;
use std::sync::LazyLock;

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use super::document::{Block, Document, html};
use super::overview::{self, Finding, Overview, Row};
use super::{choices, comparison, perturb, perverse};
use crate::model::{CaseResult, POOLED, Results};
use crate::scenario::Scenario;
use card::{Section, left_out};
use words::CaseView;

pub use aid::{AID_MARK, write_aid};
pub use sheets::chances;

/// The page's name in a report's folder.
pub const FILE: &str = "report.html";

const VERSION: &str = env!("CARGO_PKG_VERSION");
const STYLE: &str = include_str!("../templates/page.css");
const SCRIPT: &str = include_str!("../templates/page.js");

/// What every page has around its content.
struct Frame<'a> {
    title: &'a str,
    generator: &'static str,
    /// For the foot of every printed sheet.
    warning: Option<&'static str>,
    script: String,
    script_hash: String,
}

impl<'a> Frame<'a> {
    fn new(title: &'a str, generator: &'static str, warning: Option<&'static str>) -> Self {
        Frame { title, generator, warning, script: script(), script_hash: script_hash() }
    }
}

/// A browser reads line ends this way before it checks the hash.
fn script() -> String {
    SCRIPT.replace("\r\n", "\n")
}

/// By which a content security policy allows the pages' one script.
pub fn script_hash() -> String {
    static HASH: LazyLock<String> =
        LazyLock::new(|| BASE64_STANDARD.encode(Sha256::digest(script())));
    HASH.clone()
}

#[derive(Template)]
#[template(path = "page.html", config = "src/report/askama.toml")]
struct Page<'a> {
    frame: Frame<'a>,
    opening: &'a [Block],
    /// What was found, in sentences.
    summary: Vec<Section>,
    sections: Vec<Section>,
    /// Repeated at the foot, where a reader of the last sheet sees it.
    stand_ins: Option<String>,
    /// It stands inside the workbench.
    is_pane: bool,
}

/// `copy` is the scenario's name in the page's folder, if it has one. `first` goes before the findings.
pub fn write_page(
    results: &Results,
    scenario: &Scenario,
    copy: Option<&str>,
    first: Vec<Block>,
    out: &mut dyn io::Write,
) -> io::Result<()> {
    let overview = Overview::new(results);
    let (opening, found) = (comparison::opening(results).0, overview.findings());
    let title = if let Some(Block::Title(title)) = opening.first() { title } else { "" };
    let stand_ins = overview::stand_in_notice(results);
    let summary = comparison::findings(&overview, &found, comparison::headlines_each(&overview));
    let played = [
        setup::scenario(scenario, copy),
        setup::variants(&results.cases[0]),
        sheets::section(results, scenario),
    ];
    let warning = stand_ins.as_ref().map(|_| "These results rest on stand-in tables.");
    let page = Page {
        frame: Frame::new(title, "crtlab", warning),
        opening: &opening,
        summary: chapters(first).into_iter().chain(summary).map(Section::of_blocks).collect(),
        sections: sections(&overview, &found, played),
        stand_ins,
        is_pane: false,
    };
    page.write_into(out)
}

/// The findings and charts alone, for the workbench, which shows the set-up and the tables itself.
/// The findings of the variant `first` lead.
pub fn pane(results: &Results, first: Option<&str>) -> String {
    let overview = Overview::new(results);
    let (mut opening, found) = (comparison::opening(results).0, overview.findings());
    let mut summary =
        comparison::findings(&overview, &found, comparison::headlines_each(&overview));
    for block in summary.iter_mut().flatten() {
        if let Block::Lists(lists) = block {
            lists.sort_by_key(|(name, _)| Some(&**name) != first);
        }
    }
    let mut sections = sections(&overview, &found, Default::default());
    // Here the findings must stay in view.
    let note = results.note.as_ref().and_then(|_| opening.pop());
    sections.extend(note.map(|note| Section::of_blocks(vec![Block::Heading("Note".into()), note])));
    pane_of(opening, summary.into_iter().map(Section::of_blocks).collect(), sections)
}

/// What a command prints, for the workbench.
pub fn document_pane(document: Document) -> String {
    pane_of(document.0, Vec::new(), Vec::new())
}

fn pane_of(mut opening: Vec<Block>, summary: Vec<Section>, sections: Vec<Section>) -> String {
    opening.retain(|block| !matches!(block, Block::Title(_)));
    let mut stand_ins = None;
    for block in &mut opening {
        if let Block::Notice(notice, cure @ overview::STAND_IN_CURE) = block {
            stand_ins = Some(notice.clone());
            *cure = "If you own the game, choose Table, then Type in the table.";
        }
    }
    let frame = Frame::new("Results", "crtlab", None);
    Page { frame, opening: &opening, summary, sections, stand_ins, is_pane: true }.to_string()
}

/// Each heading with what follows it.
fn chapters(blocks: Vec<Block>) -> Vec<Vec<Block>> {
    let mut chapters: Vec<Vec<Block>> = Vec::new();
    for block in blocks {
        match chapters.last_mut().filter(|_| !matches!(block, Block::Heading(_))) {
            Some(chapter) => chapter.push(block),
            None => chapters.push(vec![block]),
        }
    }
    chapters
}

/// A sweep's charts, then those of one case: the only one, or one that shows the leading finding.
/// What was `played` comes between the charts and their figures.
fn sections(overview: &Overview, found: &[Vec<Finding>], played: [Section; 3]) -> Vec<Section> {
    let lead = found.iter().flatten().min_by_key(|finding| finding.rank());
    let focus = lead.map(|finding| (finding.row, finding.typical_case(overview)));
    let case = focus.map_or(overview.cases[overview.cases.len() / 2], |(_, case)| case);
    let view = CaseView { overview, case, among: overview.cases.len() };
    let is_named = |other: &&CaseResult| {
        overview.results.named_cases && other.point == case.point && other.name != POOLED
    };
    let named: Vec<&CaseResult> = overview.results.cases.iter().filter(is_named).collect();

    // What holds on other tables qualifies the opening sentences. Its long table can wait.
    let (grid, sentences): (Vec<Block>, _) =
        perturb::blocks(overview).into_iter().partition(|block| matches!(block, Block::Grid(_)));
    let redrawn = Section {
        heading: "The figures on other tables".to_owned(),
        blocks: grid,
        ..Section::default()
    };

    let mut sections = vec![Section::of_blocks(sentences)];
    sections
        .extend(chapters(choices::blocks(overview.results)).into_iter().map(Section::of_blocks));
    sections.extend(sweep::section(overview, focus));
    sections.push(Section::of_blocks(perverse::blocks(overview, perverse::EXAMPLES)));
    sections.extend(closer_look(view, focus.is_some()));
    sections.extend(topics::sections(view));
    sections.push(named_cases(view, &named));
    sections.extend(played);
    sections.extend([figures::tables(view, &named), redrawn]);
    sections.retain(|section| !section.is_empty());
    sections
}

/// Says which case the rest of the page is about, if there are several.
fn closer_look(
    CaseView { overview, case, among }: CaseView,
    differs_most: bool,
) -> Option<Section> {
    let mut about = Vec::new();
    if !case.point.is_empty() {
        let why = if differs_most && among > 1 {
            ", which is typical of the largest difference"
        } else {
            ""
        };
        about.push(format!("the case where {}{why}", overview.place(case)));
    }
    if overview.results.named_cases {
        about.push(match case.name.as_str() {
            POOLED => "all named cases together, by their weights".to_owned(),
            name => format!("the case {name}"),
        });
    }
    let heading = if case.point.is_empty() { comparison::ALL_CASES } else { "One case, close up" };
    (!about.is_empty()).then(|| Section {
        heading: heading.to_owned(),
        blocks: vec![Block::Paragraph(format!("The charts below show {}.", about.join(": ")))],
        ..Section::default()
    })
}

fn named_cases(view: CaseView, named: &[&CaseResult]) -> Section {
    let overview = view.overview;
    let (shown, rest) = named.split_at(named.len().min(dots::LINES));
    let lines = shown.iter().map(|&case| (case.name.clone(), CaseView { case, ..view }));
    let lines: Vec<_> = lines.collect();
    let rows: Vec<&Row> = overview.rows().filter(|_| !named.is_empty()).collect();
    let card = |row: &&Row| dots::dots(overview, row, &lines);
    let mut section = Section::of_cards("Case by case", "", &rows, |row| row.title(), card);
    if !rows.is_empty() {
        let rest: Vec<&str> = rest.iter().map(|case| case.name.as_str()).collect();
        let unmarked = &overview.variants()[dots::marked(overview)..];
        let notes = [left_out(&rest, "case"), left_out(unmarked, "variant")];
        section.blocks.extend(notes.into_iter().flatten().map(Block::Paragraph));
    }
    section
}
