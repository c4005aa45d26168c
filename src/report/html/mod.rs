//! `report.html`: one file of sentences and charts, which needs no network and no script.

mod bars;
mod canvas;
mod card;
mod dots;
mod figures;
mod palette;
mod scale;
mod spread;
mod sweep;
mod topics;
mod words;

use std::io;

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use super::document::{Block, html};
use super::overview::{self, Overview, Row};
use super::{comparison, perturb, perverse};
use crate::model::{CaseResult, POOLED, Results, Topic};
use card::{Section, left_out, title};
use words::CaseView;

/// The page's name in a report's folder.
pub const FILE: &str = "report.html";

const STYLE: &str = include_str!("../templates/page.css");
const SCRIPT: &str = include_str!("../templates/page.js");

#[derive(Template)]
#[template(path = "page.html", config = "src/report/askama.toml")]
struct Page<'a> {
    title: &'a str,
    opening: &'a [Block],
    /// What was found, in sentences.
    summary: Vec<Section>,
    sections: Vec<Section>,
    /// Repeated at the foot, where a reader of the last sheet sees it.
    stand_ins: Option<String>,
    style: &'a str,
    script: &'a str,
    script_hash: String,
    version: &'a str,
}

pub fn write_page(results: &Results, out: &mut dyn io::Write) -> io::Result<()> {
    let overview = Overview::new(results);
    let opening = comparison::opening(results).0;
    // A browser reads line ends this way before it checks the hash.
    let script = SCRIPT.replace("\r\n", "\n");
    let page = Page {
        title: if let Some(Block::Title(title)) = opening.first() { title } else { "" },
        opening: &opening,
        summary: comparison::findings(&overview).into_iter().map(Section::of_blocks).collect(),
        sections: sections(&overview),
        stand_ins: overview::stand_in_notice(results),
        style: STYLE,
        script: &script,
        script_hash: BASE64_STANDARD.encode(Sha256::digest(&script)),
        version: env!("CARGO_PKG_VERSION"),
    };
    page.write_into(out)
}

/// A sweep's charts, then those of one case: the only one, or that of the largest difference.
fn sections(overview: &Overview) -> Vec<Section> {
    let findings = overview.findings();
    let telling = findings.iter().find(|finding| finding.row.metric.topic != Topic::Detail);
    let focus = telling.or(findings.first()).map(|finding| (finding.row, finding.case));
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
    sections.extend(sweep::section(overview, focus));
    sections.push(Section::of_blocks(perverse::blocks(overview)));
    sections.extend(closer_look(view, focus.is_some()));
    sections.extend(topics::sections(view));
    sections.extend([named_cases(view, &named), figures::tables(view, &named)]);
    sections.extend([redrawn, figures::variants(case)]);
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
            ", which has one of the largest differences"
        } else {
            ""
        };
        about.push(format!("the point {}{why}", overview.place(case)));
    }
    if overview.results.named_cases {
        about.push(match case.name.as_str() {
            POOLED => "all named cases, pooled by their weights".to_owned(),
            name => format!("the case {name}"),
        });
    }
    let heading = if case.point.is_empty() { "All cases together" } else { "One point, close up" };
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
    let mut section = Section::of_cards("Case by case", "", &rows, |row| title(row), card);
    if !rows.is_empty() {
        let rest: Vec<&str> = rest.iter().map(|case| case.name.as_str()).collect();
        let unmarked = &overview.variants()[dots::marked(overview)..];
        let notes = [left_out(&rest, "case"), left_out(unmarked, "variant")];
        section.blocks.extend(notes.into_iter().flatten().map(Block::Paragraph));
    }
    section
}
