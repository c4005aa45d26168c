//! Finds the best table where each cell adds its own amount to the figures. Plays no game.

mod anneal;
mod columns;
#[cfg(test)]
mod tests;
mod walk;

use std::collections::BinaryHeap;

use super::check::{Check, Score, misses};
use super::leeway::Leeway;
use super::pace::Pace;
use walk::Walk;

/// Figures, and what an edit adds to each.
pub type Effect = Vec<(usize, f64)>;

/// The figures of any table.
#[derive(Clone)]
pub struct Sums {
    /// The draft's.
    pub base: Vec<f64>,
    /// For each cell and result. One that is left out adds nothing.
    pub effects: Vec<Vec<Effect>>,
}

impl Sums {
    #[inline]
    pub fn effect(&self, cell: usize, result: usize) -> &[(usize, f64)] {
        self.effects[cell].get(result).map_or(&[], Vec::as_slice)
    }

    pub fn figures(&self, table: &[usize]) -> Vec<f64> {
        let mut figures = self.base.clone();
        for (cell, &result) in table.iter().enumerate() {
            self.effect(cell, result).iter().for_each(|&(at, by)| figures[at] += by);
        }
        figures
    }

    /// Moves every table's figures, so that those of `table` are the `real` ones.
    pub fn anchor(&mut self, table: &[usize], real: &[f64]) {
        let foreseen = self.figures(table);
        self.base.iter_mut().enumerate().for_each(|(at, own)| *own += real[at] - foreseen[at]);
    }

    /// Changes a cell, and its table's figures with it.
    #[inline]
    fn put(&self, table: &mut [usize], figures: &mut [f64], cell: usize, result: usize) {
        self.effect(cell, table[cell]).iter().for_each(|&(at, by)| figures[at] -= by);
        self.effect(cell, result).iter().for_each(|&(at, by)| figures[at] += by);
        table[cell] = result;
    }
}

#[derive(Clone, Copy)]
pub struct Puzzle<'a> {
    pub leeway: &'a Leeway,
    pub sums: &'a Sums,
    pub checks: &'a [Check],
}

pub struct Answer {
    pub table: Vec<usize>,
    pub score: Score,
    /// No table does better.
    pub floor: Score,
}

impl Answer {
    pub fn is_proved(&self) -> bool {
        self.score.plain() <= self.floor
    }

    fn take(&mut self, other: Answer) {
        if other.score < self.score {
            (self.table, self.score) = (other.table, other.score);
        }
    }
}

impl Puzzle<'_> {
    /// Each stage may do `work`, and is left out if one before it has proved its answer.
    pub fn solve(self, seed: u64, work: u64, pace: &Pace) -> Answer {
        let (mut best, needs) = columns::solve(self, work, pace);
        if best.is_proved() {
            return best;
        }
        anneal::solve(self, &best.table, seed, work / 4, pace)
            .into_iter()
            .for_each(|own| best.take(own));
        let Some(mut walk) = self.whole_walk() else { return best };
        let mut work = pace.allow(2 * work);
        if best.floor.is_met() {
            walk.reserved = (1..=needs.len()).map(|next| needs[next..].iter().sum()).collect();
        }
        // First for a table that meets everything, in ever more changes.
        while !best.is_proved()
            && best.floor.is_met()
            && best.floor.changes < needs.iter().sum::<u32>() + 6
        {
            let (most, limit) =
                (best.floor.changes, Score { changes: u32::MAX, ..Score::default() });
            if !walk.run(most, limit, &mut work, &mut |table, _, score| {
                best.take(self.answer(table.to_vec()));
                Some(score)
            }) {
                return best;
            }
            best.floor.changes =
                (most + 1).min(if best.score.is_met() { best.score.changes } else { u32::MAX });
        }
        walk.reserved.clear();
        if !best.is_proved()
            && walk.run(u32::MAX, best.score.plain(), &mut work, &mut |table, _, score| {
                best.take(self.answer(table.to_vec()));
                Some(score.plain())
            })
        {
            best.floor = best.score.plain();
        }
        best
    }

    /// The `count` best tables of just so many `changes`, by distance alone, since the sums may be rough.
    /// Also tells whether those are all.
    pub fn shortlist(
        self,
        changes: u32,
        count: usize,
        work: u64,
        pace: &Pace,
    ) -> (Vec<Vec<usize>>, bool) {
        let mut best = BinaryHeap::new();
        let mut keep = |table: &[usize], _: &[f64], score: Score| {
            if score.changes == changes {
                best.push((score.distance, score.strain, table.to_vec()));
            }
            if best.len() > count {
                best.pop();
            }
            let worst = best.peek().filter(|_| best.len() == count);
            Some(worst.map_or(Score::WORST, |&(distance, ..)| Score { distance, ..Score::WORST }))
        };
        let is_whole = self.whole_walk().is_some_and(|mut walk| {
            walk.by_distance = true;
            walk.run(changes, Score::WORST, &mut pace.allow(work), &mut keep)
        }) && best.len() < count;
        (best.into_sorted_vec().into_iter().map(|(.., table)| table).collect(), is_whole)
    }

    /// Tells `visit` each value that the only check can have, and then whether those were all. It must read
    /// one column or none.
    pub fn values(self, work: u64, pace: &Pace, mut visit: impl FnMut(f64)) -> bool {
        let (check, rows) = (&self.checks[0], self.leeway.order.rows);
        let cells = match self.columns_read()[0][..] {
            [] => 0..0,
            [column] => column * rows..(column + 1) * rows,
            _ => return false,
        };
        Walk::new(self, cells, vec![check]).is_some_and(|mut walk| {
            walk.merges = true;
            walk.run(u32::MAX, Score::WORST, &mut pace.allow(work), &mut |_, figures, _| {
                check.value(figures).into_iter().for_each(&mut visit);
                Some(Score::WORST)
            })
        })
    }

    fn score(self, table: &[usize]) -> Score {
        misses(self.checks, &self.sums.figures(table)) + self.leeway.cost(table)
    }

    fn answer(self, table: Vec<usize>) -> Answer {
        Answer { score: self.score(&table), table, floor: Score::default() }
    }

    /// For each check, the columns in which an edit can move it.
    fn columns_read(self) -> Vec<Vec<usize>> {
        let mut of_figure = vec![Vec::new(); self.sums.base.len()];
        for (cell, edits) in self.leeway.edits.iter().enumerate() {
            let column = cell / self.leeway.order.rows;
            for &(figure, _) in edits.iter().flat_map(|edit| self.sums.effect(cell, edit.result)) {
                if of_figure[figure].last() != Some(&column) {
                    of_figure[figure].push(column);
                }
            }
        }
        let of_check = |check: &Check| {
            let mut columns: Vec<usize> =
                check.figures().flat_map(|own| &of_figure[own]).copied().collect();
            columns.sort_unstable();
            columns.dedup();
            columns
        };
        self.checks.iter().map(of_check).collect()
    }
}

impl<'a> Puzzle<'a> {
    fn whole_walk(self) -> Option<Walk<'a>> {
        Walk::new(self, 0..self.leeway.draft.len(), self.checks.iter().collect())
    }
}
