//! What best play comes to under one variant in one case, in the terms that a player sees.

use std::collections::BTreeMap;

use super::figure::Figure;
use super::name::Id;

#[derive(Clone, Debug)]
pub struct BestPlay {
    /// Each that can come up, in the order of play.
    pub choices: Vec<Policy>,
    pub gains: Vec<Gain>,
    /// Only in a run of one case.
    pub first: Option<FirstChoice>,
}

/// The mean of a player's goal.
#[derive(Clone, Debug)]
pub struct Gain {
    pub player: Id,
    pub is_chance: bool,
    pub best: f64,
    /// If he kept to the fixed rule, against any others' best play. `None` if that need never end.
    pub fixed: Option<f64>,
}

/// The choice that comes first, played each way.
#[derive(Clone, Debug)]
pub struct FirstChoice {
    /// Index into [`BestPlay::choices`].
    pub choice: usize,
    /// That it comes up at all.
    pub chance: f64,
    /// The options, after "best play" if the dice before them decide.
    pub columns: Vec<String>,
    /// The column that is best, unless that depends on those dice.
    pub best: Option<usize>,
    /// Each has a label, a metric, and its figure in each column. The first is the goal.
    pub rows: Vec<(String, String, Vec<Figure>)>,
}

/// What is best in each position in which one choice can come up.
#[derive(Clone, Debug)]
pub struct Policy {
    /// As [`Decision::name`](super::Decision::name).
    pub name: String,
    pub player: Id,
    /// Each that is ever on offer.
    pub options: Vec<Merit>,
    /// What tells the positions apart.
    pub features: Vec<Feature>,
    /// The likeliest first.
    pub positions: Vec<Position>,
    /// Further ones, for which there is no room.
    pub left_out: usize,
    pub thumb: Option<Thumb>,
    /// Where there is no rule of thumb, in a run of one case.
    pub chart: Option<Chart>,
}

impl Policy {
    /// Whether the two are for the same choice.
    pub fn is_of(&self, other: &Policy) -> bool {
        self.name == other.name && self.player.key() == other.player.key()
    }
}

/// An option, and in how many positions each thing holds of it.
#[derive(Clone, Debug, Default)]
pub struct Merit {
    pub option: String,
    pub offered: usize,
    /// None is better.
    pub as_good: usize,
    /// All others are worse.
    pub needed: usize,
}

#[derive(Clone, Debug)]
pub struct Feature {
    /// As [`Sight::name`](super::Sight::name).
    pub name: String,
    pub label: String,
    /// For each of its values, unless those are plain numbers.
    pub words: BTreeMap<i64, String>,
}

impl Feature {
    pub fn text(&self, value: i64) -> String {
        self.words.get(&value).cloned().unwrap_or_else(|| value.to_string())
    }
}

#[derive(Clone, Debug)]
pub struct Position {
    /// Each feature's value, if it can be seen here.
    pub seen: Vec<Option<i64>>,
    /// Indexes into [`Policy::options`]: the one that is taken, then any that tie with it.
    pub best: Vec<usize>,
    /// The best of those that are not taken, and how much less of the goal it gives.
    pub second: usize,
    pub margin: f64,
    /// How often a trial comes here under best play.
    pub visits: f64,
}

/// A rule that gives a best option in every position.
#[derive(Clone, Debug, PartialEq)]
pub struct Thumb {
    /// It is taken where all the tests hold.
    pub option: usize,
    pub tests: Vec<Test>,
    pub otherwise: usize,
    /// It holds only in the positions that best play reaches.
    pub is_partial: bool,
}

/// A bound on a feature, or on how far one is above another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Test {
    pub feature: usize,
    pub minus: Option<usize>,
    pub is_at_least: bool,
    pub bound: i64,
}

/// The best option by the values of one or two features.
#[derive(Clone, Debug)]
pub struct Chart {
    pub down: Option<usize>,
    pub across: usize,
    pub panels: Vec<Panel>,
    /// Further panels, for which there is no room.
    pub others: usize,
    /// Some positions are in none of them.
    pub is_cut: bool,
}

#[derive(Clone, Debug)]
pub struct Panel {
    /// Further features, each with the value that it has here.
    pub given: Vec<(usize, Option<i64>)>,
    /// By the values down and across: the options that are best. None, if that depends on more.
    pub cells: BTreeMap<[Option<i64>; 2], Vec<usize>>,
}
