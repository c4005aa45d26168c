//! Simulated annealing, for a puzzle whose tables are too many to list.

use rayon::prelude::*;

use super::{Answer, Puzzle};
use crate::model::mix;
use crate::study::tune::check::Score;
use crate::study::tune::pace::Pace;

/// What a missed check weighs against a change, in each chain.
const WEIGHTS: [f64; 6] = [1.5, 2.5, 4.0, 6.0, 10.0, 20.0];

/// The best table that each of several chains comes across.
pub fn solve(puzzle: Puzzle, start: &[usize], seed: u64, work: u64, pace: &Pace) -> Vec<Answer> {
    let mut readers = vec![Vec::new(); start.len() / puzzle.leeway.order.rows];
    for (check, columns) in puzzle.columns_read().into_iter().enumerate() {
        columns.into_iter().for_each(|column| readers[column].push(check));
    }
    let chain = |weight: &f64| {
        let chain =
            Chain { puzzle, readers: &readers, weight: *weight, dice: mix(seed, weight.to_bits()) };
        puzzle.answer(soften(puzzle, chain.run(start.to_vec(), work, pace), work, pace))
    };
    WEIGHTS.par_iter().map(chain).collect()
}

/// Makes each change as gentle as it can be, or takes it back, without doing worse.
fn soften(puzzle: Puzzle, mut table: Vec<usize>, work: u64, pace: &Pace) -> Vec<usize> {
    let (leeway, mut work) = (puzzle.leeway, pace.allow(work));
    let mut score = puzzle.score(&table);
    loop {
        let before = score;
        for cell in leeway.changed(&table).collect::<Vec<_>>() {
            for result in leeway.results(cell) {
                let was = std::mem::replace(&mut table[cell], result);
                let is_tried = leeway.is_orderly_at(&table, cell)
                    && work.spend(table.len() + puzzle.checks.len()).is_some();
                match is_tried.then(|| puzzle.score(&table)).filter(|own| *own < score) {
                    Some(better) => score = better,
                    None => table[cell] = was,
                }
            }
        }
        if score == before {
            return table;
        }
    }
}

struct Chain<'a> {
    puzzle: Puzzle<'a>,
    /// The checks that read each column.
    readers: &'a [Vec<usize>],
    weight: f64,
    dice: u64,
}

impl Chain<'_> {
    fn run(mut self, mut table: Vec<usize>, work: u64, pace: &Pace) -> Vec<usize> {
        const COLDEST: f64 = 0.12;
        let Puzzle { leeway, sums, checks } = self.puzzle;
        let open: Vec<usize> = (0..table.len()).filter(|&cell| leeway.is_open(cell)).collect();
        let is_read = |cell: &usize| {
            leeway.edits[*cell].iter().any(|edit| !sums.effect(*cell, edit.result).is_empty())
        };
        let read: Vec<usize> = open.iter().copied().filter(is_read).collect();
        let mut figures = sums.figures(&table);
        let mut score = self.puzzle.score(&table);
        let mut best = (score, table.clone());
        let each = 10 + 2 * self.readers.iter().map(Vec::len).max().unwrap_or(0);
        let (steps, mut work) =
            ((work / each as u64).min(3000 * open.len() as u64), pace.allow(u64::MAX));
        for step in (0..steps).take_while(|_| work.spend(each).is_some()) {
            let among = if read.is_empty() || self.below(3) == 0 { &open } else { &read };
            let cell = among[self.below(among.len())];
            let edits = &leeway.edits[cell];
            // Most moves are gentle, and many take a change back.
            let rank = (0..3).fold(edits.len(), |count, _| self.below(count) + 1) - 1;
            let rank = if self.below(4) == 0 { self.below(edits.len()) } else { rank };
            let is_undone = table[cell] != leeway.draft[cell] && self.below(3) == 0;
            let result = if is_undone { leeway.draft[cell] } else { edits[rank].result };
            let moved = leeway.dragged(&table, cell, result);
            let results = moved.iter().map(|&own| {
                if own == cell { Some(result) } else { leeway.beside(&table, own, (cell, result)) }
            });
            let Some(results) = results.collect::<Option<Vec<_>>>() else { continue };
            let cost: Score = moved
                .iter()
                .zip(&results)
                .filter_map(|(&own, &result)| leeway.cost_at(own, result))
                .sum();

            let columns = moved.iter().map(|own| own / leeway.order.rows);
            let mut touched: Vec<usize> =
                columns.flat_map(|own| &self.readers[own]).copied().collect();
            touched.sort_unstable();
            touched.dedup();
            let misses = |figures: &[f64]| {
                touched.iter().map(|&own| checks[own].miss(figures)).sum::<Score>()
            };
            let was: Vec<usize> = moved.iter().map(|&own| table[own]).collect();
            let before = misses(&figures)
                + moved.iter().filter_map(|&own| leeway.cost_at(own, table[own])).sum();
            moved
                .iter()
                .zip(results)
                .for_each(|(&own, result)| sums.put(&mut table, &mut figures, own, result));
            let after = misses(&figures) + cost;

            let heat =
                COLDEST * (self.weight / 2.0 / COLDEST).powf(1.0 - step as f64 / steps as f64);
            let luck = -heat * ((self.below(1 << 30) + 1) as f64 / f64::from(1 << 30)).ln();
            if self.energy(after) - self.energy(before) > luck
                || !moved.iter().all(|&own| leeway.is_orderly_at(&table, own))
            {
                moved
                    .iter()
                    .zip(was)
                    .for_each(|(&own, was)| sums.put(&mut table, &mut figures, own, was));
                continue;
            }
            score = Score {
                missed: (score.missed + after.missed).saturating_sub(before.missed),
                distance: (score.distance + after.distance).saturating_sub(before.distance),
                changes: score.changes + after.changes - before.changes,
                strain: score.strain + after.strain - before.strain,
            };
            if score < best.0 {
                best = (score, table.clone());
            }
        }
        best.1
    }

    /// A miss by 4 points weighs twice as much as the narrowest.
    fn energy(&self, score: Score) -> f64 {
        self.weight * (f64::from(score.missed) + 25.0 * score.distance as f64 / Score::FAR)
            + f64::from(score.changes)
    }

    fn below(&mut self, count: usize) -> usize {
        self.dice = mix(self.dice, 0);
        (self.dice % count as u64) as usize
    }
}
