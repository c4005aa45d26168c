//! The nearest table on other dice. Each column keeps its results in their order, and the rolls are
//! shared out among them anew.

use std::sync::Arc;

use super::export::printed_csv;
use super::kind::{BuiltIn, Conversion, Table};
use super::library::Loaded;
use super::order::Order;
use super::rewrite::grid_of;
use crate::model::{Error, Fault};

impl Loaded<dyn Table> {
    /// `from` are its dice, if its rows do not tell. A table whose kind has fixed dice is read again as one of
    /// the `known` kinds.
    pub fn on_dice(
        &self,
        known: &[&'static BuiltIn],
        from: Option<&str>,
        to: &str,
    ) -> Result<(Self, Conversion), Error> {
        let printed = self.table.printed();
        let grid = grid_of(&printed_csv(&printed)).filter(|_| printed.corner == "roll");
        let others = known.iter().filter_map(|own| {
            let grid = grid.clone()?;
            let table = own.kind.read(&grid).ok()?.0;
            Some(Loaded { table, origin: Arc::new((own.kind, grid)), ..self.clone() })
        });
        for loaded in [self.clone()].into_iter().chain(others) {
            if let Some(conversion) =
                loaded.table.on_dice(from.or(self.table.dice()), to).transpose()?
            {
                return Ok((
                    Loaded { table: conversion.table.clone(), likeness: None, ..loaded },
                    conversion,
                ));
            }
        }
        Err(Fault::general(
            "the table's rows are not rolls, so it has no dice to change",
            "name a combat table",
        )
        .into())
    }
}

/// Rolls in a row that have one result, and their chance.
type Run = (usize, f64);

/// `cells` has a result for each roll whose chance is in `from`, column by column. Gives one for each in `to`.
pub fn nearest(cells: &[usize], order: &Order, from: &[f64], to: &[f64]) -> Vec<Vec<usize>> {
    let runs = |column: &[usize]| {
        let rolls: Vec<Run> = column.iter().copied().zip(from.iter().copied()).collect();
        rolls
            .chunk_by(|a, b| a.0 == b.0)
            .map(|run| (run[0].0, run.iter().map(|own| own.1).sum()))
            .collect()
    };
    let columns: Vec<Vec<Run>> = cells.chunks(from.len()).map(runs).collect();
    // Only the order that the old table has is kept.
    let follows = |column: usize| {
        let mut own = column * from.len()..(column + 1) * from.len();
        own.all(|cell| {
            order.left_of(cell).is_some_and(|left| order.allows(cells[left], cells[cell]))
        })
    };
    let follows: Vec<bool> = (0..columns.len()).map(follows).collect();
    let fits = |table: &[Vec<usize>], at: usize, roll: usize, result: usize| {
        (!follows[at] || order.allows(table[at - 1][roll], result))
            && (at + 1 == table.len()
                || !follows[at + 1]
                || order.allows(result, table[at + 1][roll]))
    };
    let alone: Vec<Vec<usize>> =
        columns.iter().filter_map(|runs| share(runs, to, |_, _| true)).collect();
    if (0..alone.len()).all(|at| (0..to.len()).all(|roll| fits(&alone, at, roll, alone[at][roll])))
    {
        return alone;
    }
    // Each roll takes the result at the middle of its share, which is orderly. Then each column moves as near as its
    // neighbors let it.
    let middles = |runs: &Vec<Run>| {
        let (ends, own) = (sums(runs.iter().map(|run| run.1)), sums(to.iter().copied()));
        let run = |share: &[f64]| {
            ends[1..runs.len()].partition_point(|&end| end < (share[0] + share[1]) / 2.0 - 1e-12)
        };
        own.windows(2).map(|share| runs[run(share)].0).collect()
    };
    let mut table: Vec<Vec<usize>> = columns.iter().map(middles).collect();
    for _ in 0..columns.len() {
        let before = table.clone();
        for (at, runs) in columns.iter().enumerate() {
            if let Some(nearer) = share(runs, to, |roll, result| fits(&table, at, roll, result)) {
                table[at] = nearer;
            }
        }
        if table == before {
            break;
        }
    }
    table
}

/// From 0 to their total.
fn sums(chances: impl Iterator<Item = f64>) -> Vec<f64> {
    chances.fold(vec![0.0], |mut sums, chance| {
        sums.push(sums[sums.len() - 1] + chance);
        sums
    })
}

/// A result for each roll, with the least difference in the chances of the runs. Of equals, the one whose
/// runs end nearest to where they did.
fn share(runs: &[Run], rolls: &[f64], fits: impl Fn(usize, usize) -> bool) -> Option<Vec<usize>> {
    let (ends, below) = (sums(runs.iter().map(|run| run.1)), sums(rolls.iter().copied()));
    // For each number of runs and of rolls that they take: the least cost, and where the last of them starts.
    let mut best = vec![vec![(f64::INFINITY, 0); below.len()]; ends.len()];
    best[0][0].0 = 0.0;
    for (run, &(result, chance)) in runs.iter().enumerate() {
        let mut earliest = 0;
        for end in 0..below.len() {
            if end > 0 && !fits(end - 1, result) {
                earliest = end;
            }
            let cost = |start: usize| {
                best[run][start].0
                    + (below[end] - below[start] - chance).abs()
                    + 1e-7 * (below[end] - ends[run + 1]).abs()
            };
            let cheaper = |a: (f64, usize), b: (f64, usize)| if b.0 < a.0 - 1e-13 { b } else { a };
            best[run + 1][end] =
                (earliest..=end).map(|start| (cost(start), start)).reduce(cheaper)?;
        }
    }
    let (mut results, mut end) = (vec![0; rolls.len()], rolls.len());
    best[runs.len()][end].0.is_finite().then_some(())?;
    for (run, &(result, _)) in runs.iter().enumerate().rev() {
        let start = best[run + 1][end].1;
        results[start..end].fill(result);
        end = start;
    }
    Some(results)
}
