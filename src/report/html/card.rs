//! A chart with its title, and the sections that hold them.

use askama::Template;

use crate::model::{capitalized, counted, listed};
use crate::report::document::Block;
use crate::report::overview::Row;

#[derive(Template)]
#[template(path = "card.html", config = "src/report/askama.toml")]
pub struct Card {
    pub title: String,
    pub caption: String,
    pub svg: String,
}

impl Card {
    /// For a chart of one row. The caption is its basis, then `more`.
    pub fn of(row: &Row, more: &str, svg: String) -> Card {
        Card { title: row.title(), caption: caption(row.basis(), more), svg }
    }

    /// For a chart of a row's differences.
    pub fn of_changes(row: &Row, svg: String) -> Card {
        Card::of(
            row,
            if row.is_chance { "change in percentage points" } else { "change in the average" },
            svg,
        )
    }

    /// Adds the variants, if any, that are not drawn for being the same as the baseline.
    pub fn note_same(&mut self, variants: &[&str]) {
        if !variants.is_empty() {
            let stop = if self.caption.is_empty() { "" } else { ". " };
            self.caption += &format!("{stop}No difference found under {}.", listed(variants));
        }
    }
}

/// `Per battle fought, change in the average`.
pub fn caption(basis: Option<String>, more: &str) -> String {
    let parts = [basis.unwrap_or_default(), more.to_owned()];
    capitalized(&parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", "))
}

/// A part of the page under one heading.
#[derive(Default)]
pub struct Section {
    pub heading: String,
    /// How to read it.
    pub lead: String,
    /// Markup: cards, or a sweep's charts.
    pub charts: String,
    pub blocks: Vec<Block>,
}

impl Section {
    /// Draws as many `subjects` as there is room for, and names the rest.
    pub fn of_cards<T>(
        heading: &str,
        lead: &str,
        subjects: &[T],
        name: impl Fn(&T) -> String,
        card: impl Fn(&T) -> Card,
    ) -> Section {
        const CARDS: usize = 24;
        const BYTES: usize = 150_000;
        let (mut charts, mut drawn) = (String::new(), 0);
        while drawn < subjects.len().min(CARDS) && charts.len() < BYTES {
            charts += &card(&subjects[drawn]).to_string();
            drawn += 1;
        }
        let rest: Vec<String> = subjects[drawn..].iter().map(name).collect();
        let blocks = left_out(&rest, "chart").map(Block::Paragraph).into_iter().collect();
        if drawn > 0 {
            charts = format!("<div class=\"cards\">{charts}</div>");
        }
        Section { heading: heading.to_owned(), lead: lead.to_owned(), charts, blocks }
    }

    /// Under the heading that `blocks` start with.
    pub fn of_blocks(mut blocks: Vec<Block>) -> Section {
        let Some(Block::Heading(heading)) = blocks.first() else { return Section::default() };
        Section { heading: heading.clone(), blocks: blocks.split_off(1), ..Section::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.charts.is_empty() && self.blocks.is_empty()
    }
}

/// Owns up to what the page has no room for.
pub fn left_out(names: &[impl AsRef<str>], noun: &str) -> Option<String> {
    let count = counted(names.len(), noun);
    (!names.is_empty()).then(|| {
        format!("Left out for room, {count}: {}. The CSV files have every figure.", listed(names))
    })
}
