//! Which dice a table's rows are made for.

use super::{ResultsTable, Row};
use crate::games::crt::dice::Dice;
use crate::games::d66;
use crate::table::Span;

/// How some dice fail to suit a table.
pub struct Misfit {
    pub is_error: bool,
    pub cause: String,
    pub cure: Cure,
}

pub enum Cure {
    Use(Dice),
    /// The rows fit the usual die, but may be meant for these.
    Confirm(Dice),
    MendRows,
    WriteRanges,
    Turn,
}

impl ResultsTable {
    pub fn has_row(&self, roll: i64) -> bool {
        self.rows.iter().any(|row| row.rolls.contains(roll))
    }

    /// From the lowest roll that it prints to the highest.
    pub fn rolls(&self) -> Span {
        let [first, last] = [0, self.rows.len() - 1].map(|row| self.rows[row].rolls.printed());
        Span { from: first.from, to: last.to }
    }

    pub fn is_for_d66(&self) -> bool {
        self.rows.windows(2).any(|pair| pair[0].rolls.to + 1 < pair[1].rolls.from)
    }

    /// Whether its rows are printed from 1 to 9, and then 0.
    pub fn has_zero_for_ten(&self) -> bool {
        let at = |row: usize| self.rows[row].printed_at;
        let last = self.rows.len() - 1;
        self.rows[0].rolls == Span::one(0)
            && self.rolls().to == 9
            && at(1) < at(last)
            && at(last) < at(0)
    }

    /// Whether its cells look like the rolls that are needed, and not like results.
    fn has_rolls_for_cells(&self) -> bool {
        let texts = self.texts();
        let is_roll =
            |text: &&&str| Span::parse(text).is_some_and(|span| span.to > self.rolls().to);
        2 * texts.iter().filter(is_roll).count() >= texts.len()
    }

    /// The dice whose rolls its rows are.
    pub fn likely_dice(&self) -> Option<Dice> {
        let Span { from, to } = self.rolls();
        Some(match (from, to) {
            (11, 66) => Dice::D66,
            _ if self.is_for_d66() => Dice::D66,
            (2..=4, 10..=12) if self.has_row(2) && self.has_row(12) => Dice::d6(2),
            (3, 18) => Dice::d6(3),
            (0, 9) if self.has_zero_for_ten() => Dice::one(10, false),
            (0, 9 | 99) => Dice::one(to as u8 + 1, true),
            (1, 10 | 12 | 20 | 100) => Dice::one(to as u8, false),
            (..=1, 6..=8) => Dice::d6(1),
            _ => return None,
        })
    }

    /// Those that its corner names; or else the usual dice that leave the fewest rows to spare.
    pub fn guessed_dice(&self) -> Dice {
        let usual = [Dice::d6(1), Dice::d6(2), Dice::one(10, false), Dice::one(10, true)];
        let rarer = [Dice::d6(3), Dice::one(20, false), Dice::D66, Dice::one(100, false)];
        let Span { from, to } = self.rolls();
        let spare = |dice: Dice| {
            let own = dice.rolls();
            let (under, over) = (own.from - from, to - own.to);
            match self.has_row(own.from) && self.has_row(own.to) {
                true => (false, under.abs() + over.abs(), under.abs_diff(over)),
                false if self.is_sparse() => {
                    (under > 0 || over > 0, over.abs(), under.unsigned_abs())
                }
                false => (true, under.abs() + over.abs(), 0),
            }
        };
        let fits = |dice: &Dice| self.misfit(*dice, true).is_none_or(|misfit| !misfit.is_error);
        let nearest = usual.into_iter().chain(rarer).filter(fits).min_by_key(|&dice| spare(dice));
        let small = (from == 1 && to == 4 && !self.has_rolls_for_cells())
            .then(|| Dice::one(to as u8, false));
        let guesses = [self.corner_dice, self.likely_dice(), nearest, small];
        guesses.into_iter().flatten().find(fits).unwrap_or(Dice::d6(1))
    }

    /// Whether it was printed with only the rolls that have an effect.
    fn is_sparse(&self) -> bool {
        self.omits_misses && (self.likely_dice().is_none() || self.texts().contains(&"-"))
    }

    /// Gives a sparse table a row of no effect for each of `rolls` that it leaves out.
    pub fn reach(&mut self, rolls: Span) {
        const FURTHEST: i64 = 200;
        let (Span { from, to }, is_d66) = (self.rolls(), self.is_for_d66());
        let (under, over) =
            (rolls.from.max(from - FURTHEST)..from, to + 1..=rolls.to.min(to + FURTHEST));
        let is_new = |roll: &i64| {
            self.is_sparse() && !self.has_row(*roll) && (!is_d66 || d66::is_roll(*roll))
        };
        let nothing = |roll| Row {
            rolls: Span::one(roll),
            cells: vec!["-".into(); self.width()],
            printed_at: if roll < from { 0 } else { usize::MAX },
        };
        let new: Vec<Row> = under.chain(over).filter(is_new).map(nothing).collect();
        self.rows.extend(new);
        self.rows.sort_by_key(|row| row.rolls);
    }

    /// As these dice need it, if that differs: with a last row of 0 as the 10, or with rows of no
    /// effect for the rolls that a sparse table leaves out.
    pub fn completed(&self, dice: Dice) -> Option<ResultsTable> {
        if self.has_zero_for_ten() && dice == Dice::one(10, false) {
            let mut table = self.clone();
            table.rows.rotate_left(1);
            let last = table.rows.len() - 1;
            (table.rows[last - 1].rolls.to, table.rows[last].rolls) = (9, Span::one(10));
            return Some(table);
        }
        let Span { from, to } = dice.rolls();
        let is_short = self.is_sparse() && !(self.has_row(from) && self.has_row(to));
        let mut table = is_short.then(|| self.clone())?;
        let nothing =
            |rolls, printed_at| Row { rolls, cells: vec!["-".into(); self.width()], printed_at };
        let (first, last) = (self.rows[0].rolls.from, self.rows[self.rows.len() - 1].rolls.to);
        if from < first {
            table.rows.insert(0, nothing(Span { from, to: first - 1 }, 0));
        }
        if to > last {
            table.rows.push(nothing(Span { from: last + 1, to }, usize::MAX));
        }
        Some(table)
    }

    /// A roll past the edge reads the edge, but the wrong dice must not pass for that.
    pub fn misfit(&self, dice: Dice, is_given: bool) -> Option<Misfit> {
        if self.has_zero_for_ten() && dice == Dice::one(10, false) {
            return None;
        }
        let rolls: Vec<i64> = dice.totals().iter().map(|&(total, _)| dice.roll(total)).collect();
        let missing: Vec<i64> = rolls.iter().copied().filter(|&r| !self.has_row(r)).collect();
        let likely = self.likely_dice().filter(|&likely| likely != dice);
        let (Span { from, to }, last) = (self.rolls(), rolls[rolls.len() - 1]);
        let rows = format!("its rows run from {from} to {to}");
        let cure = |otherwise| likely.map_or(otherwise, Cure::Use);
        let is_headed_by_rolls = || {
            let spans = self
                .usual()
                .columns
                .iter()
                .map(|column| Span::parse(&column.heading).filter(|own| *own == own.printed()));
            spans.collect::<Option<Vec<_>>>().is_some_and(|spans| {
                spans.len() > 2
                    && spans.iter().flat_map(|own| own.from..=own.to).eq(rolls.iter().copied())
                    || spans.iter().copied().eq(rolls.iter().copied().map(Span::one))
            })
        };
        let (is_error, cause, cure) = if self.is_for_d66() && dice != Dice::D66 {
            (true, format!("{rows}, as a d66's do, but the dice are {dice}"), Cure::Use(Dice::D66))
        } else if self.is_sparse() {
            let is_wrong = missing.len() == rolls.len()
                || from < rolls[0] && likely.is_some()
                || to > last + if is_given { 6 } else { 2 };
            let is_unsure = is_wrong || !is_given && (from, to) != (1, 6) && to != 6;
            let cause = format!("its rolls run from {from} to {to}, and {dice} is rolled");
            let guess =
                || if is_given { cure(Cure::MendRows) } else { Cure::Confirm(self.guessed_dice()) };
            is_unsure.then(|| (is_wrong, cause, guess()))?
        } else if let Some(roll) = missing.first() {
            let cause = format!("no row for roll {roll} of {dice}: {rows}");
            match is_given && likely.is_none() && 2 * missing.len() < rolls.len() {
                true => (false, cause + ", so it reads the nearest", Cure::MendRows),
                false if self.has_rolls_for_cells() && likely.is_none() => {
                    (true, cause, Cure::WriteRanges)
                }
                false => (true, cause, cure(Cure::MendRows)),
            }
        } else if is_headed_by_rolls()
            && (from > rolls[0] || !(to - 3..=to).contains(&last) || self.has_other_corner)
        {
            (false, format!("{rows}, and its columns look like the rolls of {dice}"), Cure::Turn)
        } else if !is_given && (to > 8 || self.corner_dice.is_some_and(|own| own != dice)) {
            let cause = format!("{rows}, but `dice` is not given, so {dice} is rolled");
            (false, cause, Cure::Confirm(self.guessed_dice()))
        } else {
            return None;
        };
        Some(Misfit { is_error, cause, cure })
    }
}
