//! The best table for the checks that each read one column. Such columns are tied only by their order, so
//! each one's good fillings are listed, and joined from left to right.

use std::ops::Range;

use rayon::prelude::*;

use super::walk::Walk;
use super::{Answer, Puzzle};
use crate::study::tune::check::{Check, Score};
use crate::study::tune::leeway::Leeway;
use crate::study::tune::pace::{Allowance, Pace};

const MOST_FILLINGS: usize = 200_000;

/// Also tells the changes that each column needs before it meets its own checks.
pub fn solve(puzzle: Puzzle, work: u64, pace: &Pace) -> (Answer, Vec<u32>) {
    let rows = puzzle.leeway.order.rows;
    let mut own: Vec<Vec<&Check>> = vec![Vec::new(); puzzle.leeway.draft.len() / rows];
    let mut fixed = Score::default();
    for (check, columns) in puzzle.checks.iter().zip(puzzle.columns_read()) {
        match columns[..] {
            [] => fixed = fixed + check.miss(&puzzle.sums.base),
            [column] => own[column].push(check),
            _ => {}
        }
    }
    let mut answer = Answer { floor: fixed, ..puzzle.answer(puzzle.leeway.draft.clone()) };
    let walk = |(at, checks)| Walk::new(puzzle, at * rows..(at + 1) * rows, checks);
    let Some(mut walks) = own.into_iter().enumerate().map(walk).collect::<Option<Vec<_>>>() else {
        return (answer, Vec::new());
    };
    let alone: Vec<_> =
        walks.par_iter_mut().map(|walk| alone(walk, &mut pace.allow(work))).collect();
    let floor = fixed + alone.iter().map(|&(_, floor)| floor).sum();
    answer.floor = floor;

    // A table within `slack` changes of the floor has every column within that of its own best.
    let any = rows as u32;
    for slack in [0, 1, 2, 3, 5, any].map(|own| Some(own.min(any))).into_iter().chain([None]) {
        let list = |(at, (walk, (best, _))): (usize, (&Walk, &(Score, Score)))| {
            let limit = slack.map_or(Score::WORST, |_| Score { changes: u32::MAX, ..*best });
            let most = best.changes.saturating_add(slack.unwrap_or(any));
            Fillings::of(walk, at * rows..(at + 1) * rows, most, limit, &mut pace.allow(work))
        };
        let lists: Vec<Fillings> = walks.par_iter().zip(&alone).enumerate().map(list).collect();
        let is_whole = lists.iter().all(|own| own.is_whole)
            && alone.iter().all(|(best, floor)| best.plain() == *floor);
        let Some(joined) = join(puzzle.leeway, lists, work, pace) else { break };
        let beyond = slack.map_or(Score::WORST, |slack| match slack == any {
            true => Score { distance: floor.distance + 1, changes: 0, ..floor },
            false => Score { changes: floor.changes + slack + 1, ..floor },
        });
        let found = joined.as_ref().map_or(Score::WORST, |(_, score)| (fixed + *score).plain());
        joined.into_iter().for_each(|(table, _)| answer.take(puzzle.answer(table)));
        if is_whole {
            answer.floor = found.min(beyond);
        }
        if !is_whole || found <= beyond {
            break;
        }
    }
    (answer, alone.iter().map(|(_, floor)| floor.changes).collect())
}

/// The best score found for a column without its neighbors, and one that it cannot beat.
fn alone(walk: &mut Walk, work: &mut Allowance) -> (Score, Score) {
    let (mut best, mut floor) = (Score::WORST, Score::default());
    walk.merges = true;
    for most in [0, 1, 2, 3, u32::MAX] {
        let mut keep = |_: &[usize], _: &[f64], score: Score| {
            best = best.min(score);
            Some(best.plain())
        };
        if !walk.run(most, Score::WORST, work, &mut keep) {
            break;
        } else if best.is_met() || most == u32::MAX {
            floor = best.plain();
            break;
        }
        floor.changes = most + 1;
    }
    walk.merges = false;
    (best, floor)
}

/// Ways to fill a column, in which those that begin alike are together.
struct Fillings {
    cells: Range<usize>,
    results: Vec<u16>,
    /// Once it is joined: with the best columns to its left, or the worst if it fits none.
    scores: Vec<Score>,
    /// The filling of the column to its left.
    follows: Vec<usize>,
    is_whole: bool,
}

impl Fillings {
    fn of(
        walk: &Walk,
        cells: Range<usize>,
        most: u32,
        limit: Score,
        work: &mut Allowance,
    ) -> Fillings {
        let (mut results, mut scores) = (Vec::new(), Vec::new());
        let is_whole = walk.run(most, limit, work, &mut |table, _, score| {
            results.extend(table[cells.clone()].iter().map(|&own| own as u16));
            scores.push(score);
            (scores.len() < MOST_FILLINGS).then_some(limit)
        });
        Fillings { cells, results, scores, follows: Vec::new(), is_whole }
    }

    fn get(&self, at: usize) -> &[u16] {
        &self.results[at * self.cells.len()..][..self.cells.len()]
    }

    /// The fillings `among`, which are alike above `row`, by their result there. The best come first.
    fn branches(&self, among: &[usize], row: usize) -> Vec<Branch> {
        let branch = |alike: &[usize]| {
            let below =
                if row + 1 < self.cells.len() { self.branches(alike, row + 1) } else { Vec::new() };
            let best = below.first().map_or(alike[0], |own| own.best);
            Branch { result: self.get(best)[row].into(), best, below }
        };
        let mut all: Vec<Branch> =
            among.chunk_by(|&a, &b| self.get(a)[row] == self.get(b)[row]).map(branch).collect();
        all.sort_by_key(|own| self.scores[own.best]);
        all
    }

    /// Lowers `found` to the best filling in `branches` beside which `fits` accepts every row.
    fn search(
        &self,
        branches: &[Branch],
        row: usize,
        fits: &impl Fn(usize, usize) -> bool,
        found: &mut (Score, usize),
        work: &mut Allowance,
    ) -> Option<()> {
        for branch in branches {
            work.spend(1)?;
            if self.scores[branch.best] >= found.0 {
                break;
            } else if !fits(row, branch.result) {
                continue;
            } else if branch.below.is_empty() {
                *found = (self.scores[branch.best], branch.best);
            }
            self.search(&branch.below, row + 1, fits, found, work)?;
        }
        Some(())
    }
}

struct Branch {
    result: usize,
    best: usize,
    below: Vec<Branch>,
}

/// The best orderly table of these columns, if there is one. `None` if the work ran out.
fn join(
    leeway: &Leeway,
    mut columns: Vec<Fillings>,
    work: u64,
    pace: &Pace,
) -> Option<Option<(Vec<usize>, Score)>> {
    const SHARES: usize = 16;
    for at in 1..columns.len() {
        let [left, right] = columns.get_disjoint_mut([at - 1, at]).expect("two columns");
        let live: Vec<usize> =
            (0..left.scores.len()).filter(|&own| left.scores[own] < Score::WORST).collect();
        let (branches, is_tied) =
            (left.branches(&live, 0), leeway.order.left_of(right.cells.start).is_some());
        let all: Vec<usize> = (0..right.scores.len()).collect();
        let share = |some: &[usize]| {
            let mut work = pace.allow(work);
            let partner = |&own: &usize| {
                let (results, mut found) = (right.get(own), (Score::WORST, 0));
                let fits = |row: usize, result| {
                    !is_tied
                        || leeway.fits(
                            (left.cells.start + row, result),
                            (right.cells.start + row, results[row].into()),
                        )
                };
                left.search(&branches, 0, &fits, &mut found, &mut work)?;
                Some((
                    if found.0 < Score::WORST { found.0 + right.scores[own] } else { found.0 },
                    found.1,
                ))
            };
            some.iter().map(partner).collect::<Option<Vec<_>>>()
        };
        let shares: Vec<_> =
            all.par_chunks(all.len() / SHARES + 1).map(share).collect::<Option<_>>()?;
        (right.scores, right.follows) = shares.into_iter().flatten().unzip();
    }
    let scores = columns.last()?.scores.iter().copied().zip(0..);
    Some(scores.filter(|&(score, _)| score < Score::WORST).min().map(|(score, mut at)| {
        let mut table = leeway.draft.clone();
        for column in columns.iter().rev() {
            column
                .cells
                .clone()
                .zip(column.get(at))
                .for_each(|(cell, &own)| table[cell] = own.into());
            at = column.follows.get(at).copied().unwrap_or(0);
        }
        (table, score)
    }))
}
