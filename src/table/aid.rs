//! A table as a player has it before him: its cells, and all that he needs to read them.

use super::kind::{Printed, Summary, Table};
use super::library::Loaded;
use super::span::Span;
use crate::model::TableUse;

#[derive(Clone, Debug, PartialEq)]
pub struct Aid {
    /// What the game calls it, or empty.
    pub title: String,
    pub used: TableUse,
    pub printed: Printed,
    /// Its first rows that are further lines of headings.
    pub heading_rows: usize,
    /// Each edited cell's row and column, with what it was.
    pub edits: Vec<((usize, usize), String)>,
    pub chances: Option<Summary>,
    /// How a column and a row are found, in whole sentences.
    pub notes: Vec<String>,
    /// Each code, and what it does.
    pub legend: Vec<(String, String)>,
    /// Each modifier, and when it applies.
    pub modifiers: Vec<(String, String)>,
}

impl<T: Table + ?Sized> Loaded<T> {
    /// With its first summary for its chances, and nothing said of it yet.
    pub fn aid(&self, title: &str) -> Aid {
        let printed = self.table.printed();
        Aid {
            title: title.into(),
            used: self.used.clone(),
            heading_rows: 0,
            edits: self
                .unedited
                .iter()
                .flat_map(|old| changed_cells(&old.printed(), &printed))
                .collect(),
            printed,
            chances: self.table.summaries(0).into_iter().next(),
            notes: Vec::new(),
            legend: Vec::new(),
            modifiers: Vec::new(),
        }
    }
}

/// Each cell of `new` that differs, with what it was. An edit may split a row that served several rolls.
pub fn changed_cells(old: &Printed, new: &Printed) -> Vec<((usize, usize), String)> {
    let mut edits = Vec::new();
    for (row, (heading, cells)) in new.rows.iter().enumerate() {
        let roll = Span::parse(heading).map(|span| span.printed().from);
        let holds =
            |own: &str| Span::parse(own).zip(roll).is_some_and(|(span, roll)| span.contains(roll));
        let same = old.rows.iter().find(|(own, _)| own == heading);
        let Some((_, before)) = same.or_else(|| old.rows.iter().rfind(|(own, _)| holds(own)))
        else {
            continue;
        };
        let changed = cells.iter().zip(before).enumerate().filter(|(_, (now, was))| now != was);
        edits.extend(changed.map(|(column, (_, was))| ((row, column), was.clone())));
    }
    edits
}

/// For an aid's legend or modifiers.
pub fn entries<const N: usize>(all: [(&str, &str); N]) -> Vec<(String, String)> {
    all.map(|(name, meaning)| (name.into(), meaning.into())).into()
}
