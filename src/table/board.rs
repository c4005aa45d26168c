//! A combat table as something to change: its cells, and what else they could hold.

use std::ops::Range;

use super::kind::Table;
use super::library::Loaded;
use super::span::Span;

pub struct Board {
    pub table: Loaded<dyn Table>,
    /// The switch that names it.
    pub switch: &'static str,
    /// What is rolled on it: `2d6`.
    pub dice: String,
    /// What an edit calls each column.
    pub columns: Vec<String>,
    /// The columns that run from the attacker's worst odds to his best. Others have names.
    pub ranked: Range<usize>,
    /// Lowest first.
    pub rows: Vec<BoardRow>,
    /// Column by column.
    pub cells: Vec<String>,
    /// Other results that the table's own suggest.
    pub further: Vec<String>,
    /// The keys that make its step a single roll by the attacker, or none if he is too weak. A key with no value is left out.
    pub one_roll: &'static [(&'static str, Option<&'static str>)],
    pub merit: Box<Merit>,
    /// Results that their merits leave unranked stay so, however the table has them.
    pub is_merit_all: bool,
    /// The column that a heading names, in any spelling.
    pub find: Box<Find>,
}

/// A result's figures, in each of which more is better for the attacker; `None` if it is unknown.
pub type Merit = dyn Fn(&str) -> Option<Vec<f64>> + Send + Sync;

pub type Find = dyn Fn(&str) -> Option<usize> + Send + Sync;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct BoardRow {
    pub played: Span,
    /// What an edit calls it.
    pub written: Span,
}

impl Board {
    /// An index into the cells. A roll past the first or last row reads that row.
    pub fn cell(&self, column: usize, roll: i64) -> usize {
        let row = self.rows.partition_point(|row| row.played.from <= roll).saturating_sub(1);
        column * self.rows.len() + row
    }

    /// A cell's column and row.
    pub fn place(&self, cell: usize) -> (&str, BoardRow) {
        (&self.columns[cell / self.rows.len()], self.rows[cell % self.rows.len()])
    }
}
