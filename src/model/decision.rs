//! Choices that are left to the players, and what the players want.

use std::sync::Arc;

use super::fault::Fault;
use super::name::Id;
use super::place::Place;
use super::slot::Slot;

/// Puts a number into words.
pub type Speller = Arc<dyn Fn(i64) -> String + Send + Sync>;

/// For the numbers from 0.
pub fn spelled(words: impl IntoIterator<Item = impl ToString>) -> Speller {
    let words: Vec<String> = words.into_iter().map(|word| word.to_string()).collect();
    Arc::new(move |at| words.get(at as usize).cloned().unwrap_or_else(|| at.to_string()))
}

/// Index into a plan's decisions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DecisionId(pub usize);

/// A choice of one player's, which may come up many times in a trial.
#[derive(Clone)]
pub struct Decision {
    /// The step's id, and after a dot which of its choices this is: `siege.terms`.
    pub name: String,
    pub player: Id,
    /// Whose goal he follows if he has none of his own.
    pub side: Option<&'static str>,
    /// Where it is left to him, and whether that is in a rules file.
    pub place: Place,
    pub is_in_rules: bool,
    /// Each option is a number.
    pub spell: Speller,
}

impl Decision {
    pub fn without_goal(&self) -> Fault {
        let player = &self.player;
        let other = match self.side {
            Some(side) => format!("; or give `{side}` one"),
            None if self.is_in_rules => "; or in the rules, with `wants`".into(),
            None => String::new(),
        };
        let cure = format!("say what he wants most of, as `goals.{player} = \"...\"`{other}");
        Fault::new(self.place.clone(), format!("`{player}` has a choice here, but no goal"), cure)
    }
}

/// What a player wants the highest mean of: a weighted sum of slots at the end of the trial. So
/// what is past, such as a count of rounds, need be no part of a position.
#[derive(Clone)]
pub struct Goal {
    pub player: Id,
    /// It can only be 0 or 1.
    pub is_chance: bool,
    pub constant: f64,
    pub weights: Vec<(Slot, f64)>,
}

impl Goal {
    pub fn metric_of(player: &Id) -> String {
        format!("goals.{}", player.key())
    }
}

/// Something that a player can see of a position. Every metric is one too.
#[derive(Clone)]
pub struct Sight {
    /// `ID.NAME`, as for a metric.
    pub name: String,
    pub label: String,
    pub slots: Vec<Slot>,
    pub value: Arc<Reading>,
    /// Unless it is a plain number.
    pub spell: Option<Speller>,
    /// The choosing phase in which it is seen, if not in all.
    pub phase: Option<usize>,
}

pub type Reading = dyn Fn(&dyn Fn(Slot) -> i64) -> i64 + Send + Sync;

impl Sight {
    pub fn of(slot: Slot, name: String, label: impl Into<String>) -> Sight {
        let value = Arc::new(move |get: &dyn Fn(Slot) -> i64| get(slot));
        Sight { name, label: label.into(), slots: vec![slot], value, spell: None, phase: None }
    }
}
