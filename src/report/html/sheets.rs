//! A game's tables as a player reads them, for the report and for the player aid.

use askama::Template;

use super::card::Section;
use crate::model::{Figure, POOLED, Results, TableUse, listed};
use crate::report::document::Block;
use crate::scenario::Scenario;
use crate::table::{Aid, Summary};

/// The most tables in a report, and the most that are looked at, counting one for each variant.
const TABLES: usize = 24;
const SEARCHED: usize = 200;

#[derive(Template)]
#[template(path = "sheet.html", config = "src/report/askama.toml")]
pub struct Sheet<'a> {
    aid: &'a Aid,
    /// Whose it is, where there are several variants.
    users: String,
}

impl<'a> Sheet<'a> {
    pub fn of(aid: &'a Aid) -> Self {
        Sheet { aid, users: String::new() }
    }

    fn title(&self) -> &str {
        if self.aid.title.is_empty() { &self.aid.used.name } else { &self.aid.title }
    }

    /// `built-in table crt-original`, `mine.csv, edited`.
    fn origin(&self) -> String {
        let TableUse { name, origin, .. } = &self.aid.used;
        match origin
            .strip_prefix("built-in")
            .filter(|rest| rest.is_empty() || rest.starts_with(", "))
        {
            Some(changes) => format!("built-in table {name}{changes}"),
            None => origin.rsplit(['/', '\\']).next().unwrap_or_default().to_owned(),
        }
    }

    /// What an edited cell was.
    fn was(&self, row: &usize, column: &usize) -> Option<&str> {
        let (_, was) = self.aid.edits.iter().find(|(place, _)| *place == (*row, *column))?;
        Some(if was.is_empty() { "blank" } else { was })
    }

    /// Whether the chances can stand under the table's own columns.
    fn chances_line_up(&self) -> bool {
        self.aid
            .chances
            .as_ref()
            .is_some_and(|own| own.columns.len() == self.aid.printed.columns.len())
    }

    fn chances(&self) -> Vec<(&str, Vec<String>)> {
        self.aid.chances.as_ref().map(chances).unwrap_or_default()
    }
}

/// Each figure's name, and its text in each column.
pub fn chances<'a>(summary: &'a Summary) -> Vec<(&'a str, Vec<String>)> {
    let line = |(at, name): (usize, &'a String)| {
        let is_percent = name.ends_with(" %");
        let text = |size: f64| match size {
            0.0 => "–".to_owned(),
            _ if !is_percent => format!("{size:.1}"),
            _ if size < 0.05 || (99.95..100.0 - 1e-9).contains(&size) => {
                Figure::exact(size / 100.0, true).short()
            }
            _ => format!("{size:.1}%"),
        };
        (
            name.trim_end_matches(" %"),
            summary.columns.iter().map(|(_, own)| text(own[at])).collect(),
        )
    };
    summary.figures.iter().enumerate().map(line).collect()
}

/// Every table that the run read, once, with the variants that read it.
pub fn section(results: &Results, scenario: &Scenario) -> Section {
    let cases = results.cases.iter().filter(|case| !results.named_cases || case.name != POOLED);
    let mut seen: Vec<(usize, &TableUse)> = Vec::new();
    let mut firsts: Vec<(usize, usize)> = Vec::new();
    for (index, case) in cases.enumerate() {
        for (variant, own) in case.variants.iter().enumerate() {
            let count = seen.len();
            for table in &own.rules.tables {
                seen.extend(
                    (count < SEARCHED && !seen.contains(&(variant, table)))
                        .then_some((variant, table)),
                );
            }
            firsts.extend((seen.len() > count).then_some((index, variant)));
        }
    }

    let names: Vec<&str> = results.cases[0].variants.iter().map(|own| &*own.rules.label).collect();
    let mut tables: Vec<(Aid, Vec<&str>)> = Vec::new();
    for (index, variant) in firsts {
        // The run has played these, so they have no faults.
        let aids =
            scenario.situation(index).and_then(|own| scenario.aids(&own, &own.variants[variant]));
        for aid in aids.unwrap_or_default() {
            let is_same = |own: &Aid| {
                (&own.used, &own.edits, &own.chances) == (&aid.used, &aid.edits, &aid.chances)
            };
            match tables.iter_mut().find(|(own, _)| is_same(own)) {
                // What differs between its variants is left to their player aids.
                Some((own, users)) => {
                    own.notes.retain(|note| aid.notes.contains(note));
                    own.legend.retain(|entry| aid.legend.contains(entry));
                    own.modifiers.retain(|entry| aid.modifiers.contains(entry));
                    users.extend(Some(names[variant]).filter(|name| !users.contains(name)));
                }
                None => tables.push((aid, vec![names[variant]])),
            }
        }
    }
    // Tables of a kind stand together, to be compared.
    let titles: Vec<String> = tables.iter().map(|(aid, _)| aid.title.clone()).collect();
    tables.sort_by_key(|(aid, _)| titles.iter().position(|title| *title == aid.title));

    let (shown, rest) = tables.split_at(tables.len().min(TABLES));
    let sheet = |(aid, users): &(Aid, Vec<&str>)| {
        let users = match users.len() {
            _ if names.len() == 1 => String::new(),
            all if all == names.len() => "every variant".into(),
            _ => users.join(", "),
        };
        Sheet { aid, users }.to_string()
    };
    let cases = if results.cases.len() > 1 {
        "Modifiers are those of the first case that reads the table. "
    } else {
        ""
    };
    let sheets: String = shown.iter().map(sheet).collect();
    let rest: Vec<String> = rest
        .iter()
        .map(|(aid, users)| format!("{} for {}", aid.used.name, listed(users)))
        .collect();
    Section {
        heading: "The tables".into(),
        lead: format!(
            "{cases}The command crtlab aid puts one variant's tables and whole legend on a page to print."
        ),
        charts: if sheets.is_empty() {
            sheets
        } else {
            format!("<div class=\"sheets\">{sheets}</div>")
        },
        blocks: (!rest.is_empty())
            .then(|| Block::Paragraph(format!("Left out for room: {}.", listed(&rest))))
            .into_iter()
            .collect(),
    }
}
