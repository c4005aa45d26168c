//! What one roll comes to in each column of a variant's combat table.

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;

use super::cells::{Listener, edit, with_edits};
use super::{Effort, run};
use crate::engine::Control;
use crate::engine::exact::{self, Budget};
use crate::model::{Error, Fault, Harm, Measure, Place, Subject, VariantResult};
use crate::scenario::{Node, Scenario, Variant, entry};
use crate::table::Board;

pub struct ByColumn {
    /// As it was typed.
    pub variant: String,
    pub dice: String,
    /// The fight that was played.
    pub fight: Arc<Subject>,
    /// The defender's strength in the first case, as it is written.
    pub against: Option<String>,
    pub columns: Vec<Column>,
}

pub struct Column {
    pub name: String,
    /// The attacker's: the least that comes to this column or to the nearest. `None` if it is as written.
    pub strength: Option<i64>,
    pub plain: VariantResult,
    pub plus_one: VariantResult,
    /// With the same strengths in the next column, if the attacker has a better.
    pub shifted: Option<VariantResult>,
}

/// The attacker's mean losses over the defender's.
pub fn exchange(result: &VariantResult) -> Option<f64> {
    let of = |harm: Harm| {
        let side = |side: usize| {
            let is_it = |own: &&Measure| own.metric.harm == Some((side, harm));
            Some(result.reported().find(is_it)?.estimate?.mean)
        };
        Some(side(0)? / side(1).filter(|&own| own > 0.0)?)
    };
    of(Harm::Losses).or_else(|| of(Harm::Steps))
}

/// For each variant that has a combat table: the first fight on it, in the first case.
pub fn by_column(scenario: &Scenario, modifier: i64) -> Result<Vec<ByColumn>, Error> {
    let situation = scenario.situation(0)?;
    let mut all = Vec::new();
    for (at, variant) in situation.variants.iter().enumerate() {
        let Some(board) = scenario.board(&situation, variant)? else { continue };
        let plan = scenario.write_plan(&situation, variant)?;
        let mut fights: Vec<_> = plan
            .metrics
            .iter()
            .map(|own| &own.subject)
            .filter(|own| own.sides.len() == 2)
            .collect();
        fights.dedup();
        for fight in fights {
            let alone = |modifier| {
                scenario
                    .alone(&situation, at, fight.id.key(), |keys| one_roll(&board, modifier, keys))
            };
            let plain = alone(modifier)?;
            if plain.board(&plain.situation(0)?, &plain.variants[0])?.is_some() {
                let against = plain
                    .written()
                    .find(&fight.sides[1])
                    .filter(|own| own.is_single())
                    .map(Node::to_string);
                let columns = Fight { board: &board, strength: &fight.sides[0] }
                    .columns(&plain, &alone(modifier + 1)?)?;
                all.push(ByColumn {
                    variant: variant.label.clone(),
                    dice: board.dice.clone(),
                    fight: fight.clone(),
                    against,
                    columns,
                });
                break;
            }
        }
    }
    let cure = "use a scenario with a battle on the variant's own table; `crtlab table show` prints any table";
    let none = || {
        Fault::new(scenario.written().place.clone(), "no step reads a variant's combat table", cure)
            .into()
    };
    (!all.is_empty()).then_some(all).ok_or_else(none)
}

fn one_roll(board: &Board, modifier: i64, keys: &mut Vec<Node>) {
    keys.retain(|own| {
        own.name() != "modifier" && board.one_roll.iter().all(|(key, _)| *key != own.name())
    });
    for key in keys.iter_mut() {
        // A key that has a value for each side.
        if let Some(own) = key.get("attacker").map(|own| own.value.clone()) {
            key.value = own;
        }
    }
    keys.extend(
        board.one_roll.iter().filter_map(|&(key, value)| Some(entry(key, value?, &Place::Nowhere))),
    );
    keys.push(entry("modifier", modifier, &Place::Nowhere));
}

struct Fight<'a> {
    board: &'a Board,
    /// The key of the attacker's strength.
    strength: &'a str,
}

impl Fight<'_> {
    fn columns(&self, plain: &Scenario, plus_one: &Scenario) -> Result<Vec<Column>, Error> {
        let least = self.least_strengths(plain);
        let rolls_as_written =
            self.read(plain, &plain.variants[0]).is_some_and(|own| !own.is_empty());
        let column = |at: usize| {
            // A column that no strength comes to is played with the nearest that has one.
            let near =
                (0..least.len()).filter_map(|own| Some((own.abs_diff(at), least[own]?))).min();

            let strength = near
                .map(|(_, strength)| strength)
                .filter(|_| self.board.ranked.contains(&at) || !rolls_as_written);
            let next = (self.board.ranked.contains(&at) && at + 1 < self.board.ranked.end)
                .then_some(at + 1);
            Ok(Column {
                name: self.board.columns[at].clone(),
                strength,
                plain: self.play(plain, strength, at)?,
                plus_one: self.play(plus_one, strength, at)?,
                shifted: next.map(|next| self.play(plain, strength, next)).transpose()?,
            })
        };
        (0..least.len()).into_par_iter().map(column).collect()
    }

    fn with_strength(&self, scenario: &Scenario, strength: Option<i64>) -> Variant {
        let change = strength.map(|own| entry(self.strength, own, &Place::Nowhere));
        change.into_iter().fold(scenario.variants[0].clone(), Variant::setting)
    }

    /// The columns that the roll may be in; `None` if it cannot be played.
    fn read(&self, scenario: &Scenario, variant: &Variant) -> Option<BTreeSet<usize>> {
        let mut plan = scenario.plan(&scenario.situation(0).ok()?, variant).ok()?;
        let listener = Listener::to(&mut plan);
        exact::solve(&plan, Budget::FULL, Control::NONE).ok()?;
        Some(
            listener
                .heard()
                .into_iter()
                .flat_map(|(_, lookups)| lookups)
                .map(|(column, _)| column)
                .collect(),
        )
    }

    fn least_strengths(&self, scenario: &Scenario) -> Vec<Option<i64>> {
        const MOST: i64 = 1 << 20;
        let column = |strength| {
            self.read(scenario, &self.with_strength(scenario, Some(strength)))
                .map(|own| own.first().copied())
        };
        let mut least = vec![None; self.board.columns.len()];
        // Columns rise with strength, so one that has the same at both ends of a stretch has no other in it.
        let mut stretches: Vec<(i64, i64)> =
            (0..MOST.ilog2()).rev().map(|power| (1 << power, 2 << power)).collect();
        while let Some((low, high)) = stretches.pop().filter(|_| !self.board.ranked.is_empty()) {
            let (first, middle) = (column(low), low.midpoint(high));
            if let Some(own) = first.flatten() {
                least[own].get_or_insert(low);
            }
            if middle > low && first != column(high) {
                stretches.extend([(middle, high), (low, middle)]);
            }
        }
        least
    }

    /// Whichever column the roll is in takes the cells of `column`, and gives it its own, so that the table loses no result.
    fn play(
        &self,
        scenario: &Scenario,
        strength: Option<i64>,
        column: usize,
    ) -> Result<VariantResult, Error> {
        let (board, variant) = (self.board, self.with_strength(scenario, strength));
        let read = self.read(scenario, &variant).unwrap_or_default();
        let back = read.first().filter(|_| !read.contains(&column)).map(|&own| (column, own));
        let copies =
            read.iter().filter(|&&own| own != column).map(|&own| (own, column)).chain(back);

        let cell = |column: usize, row: usize| column * board.rows.len() + row;
        let edits = copies.flat_map(|(to, from)| {
            (0..board.rows.len()).map(move |row| {
                edit(board, cell(to, row), &board.cells[cell(from, row)], &Place::Nowhere)
            })
        });
        let mut scenario = scenario.clone();
        scenario.variants = vec![with_edits(&variant, edits.collect())];
        Ok(run(&scenario, Effort::default(), Control::NONE)?
            .cases
            .swap_remove(0)
            .variants
            .swap_remove(0))
    }
}
