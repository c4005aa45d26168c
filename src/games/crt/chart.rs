//! A table as a battle plays it: with its dice, its rules for the edges, and what each cell does.

use std::sync::Arc;

use super::column::Measure;
use super::dice::Dice;
use super::results::{Effect, Meaning};
use super::switches::Settings;
use super::table::ResultsTable;
use crate::table::{Fraction, Loaded};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rounding {
    Down,
    Up,
    Nearest,
    Chance,
}

impl Rounding {
    pub fn of(settings: &Settings, key: &str, usual: Rounding) -> Rounding {
        use Rounding::*;
        let all = [("down", Down), ("up", Up), ("nearest", Nearest), ("chance", Chance)];
        all.iter().find(|(word, _)| settings.is(key, word)).map_or(usual, |&(_, rounding)| rounding)
    }

    /// For a share of a force, which is never left to chance.
    pub fn round(self, amount: Fraction) -> i64 {
        let rounded = match self {
            Rounding::Down => amount.floor(),
            Rounding::Nearest => amount.round(),
            Rounding::Up | Rounding::Chance => amount.ceil(),
        };
        rounded.to_integer() as i64
    }
}

/// What happens past one edge of the table.
#[derive(Clone, PartialEq, Eq)]
pub enum Edge {
    /// The outermost column is used, with this modifier.
    Roll(i64),
    Cancel,
    Result(String),
}

pub struct Chart {
    pub loaded: Loaded<ResultsTable>,
    /// That table, with any rows that its dice need and it leaves out.
    pub table: Arc<ResultsTable>,
    /// The table, as the scenario names it.
    pub name: String,
    /// It is the variant's table, and not a step's own.
    pub is_variants: bool,
    pub dice: Dice,
    /// What picks a column, if the scenario says.
    pub measure: Option<Measure>,
    pub rounding: Rounding,
    pub shifts_from_odds: bool,
    pub below: Edge,
    pub above: Edge,
    pub shares: Rounding,
    /// Each different cell, with what it does. Those that only another rule set's table has come
    /// last, so that every variant has the same metrics.
    pub cells: Vec<(String, Meaning)>,
    /// The codes that its own cells have, as they are defined.
    pub codes: Vec<(String, Meaning)>,
}

impl Chart {
    pub fn cell(&self, text: &str) -> usize {
        let found = self.cells.iter().position(|(known, _)| known == text);
        found.expect("a chart lists every cell of its table")
    }

    /// The fraction of each loss that has one.
    pub fn fractions(&self) -> impl Iterator<Item = Fraction> {
        let effects = self.cells.iter().flat_map(|(_, meaning)| meaning.effects());
        effects.filter_map(|(_, effect)| match effect {
            Effect::Loses(count) if !count.is_integer() => Some(count.fract()),
            _ => None,
        })
    }
}
