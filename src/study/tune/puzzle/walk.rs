//! Branch and bound through every orderly way to fill a run of cells.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Puzzle;
use crate::model::mix;
use crate::study::tune::check::{Check, Ends, Score};
use crate::study::tune::pace::Allowance;

/// Past this many changes, a bound supposes that any cell may change.
const FEW: usize = 6;

/// Takes a table with its score, and gives the worst score that is still wanted; `None` to stop.
pub type Visit<'a> = dyn FnMut(&[usize], &[f64], Score) -> Option<Score> + 'a;

pub struct Walk<'a> {
    puzzle: Puzzle<'a>,
    cells: Range<usize>,
    checks: Vec<&'a Check>,
    /// Those that the checks read, and the place of each among them.
    figures: Vec<usize>,
    places: Vec<usize>,
    /// How far each figure can move from each cell on, with each number of changes.
    reach: Vec<Ends>,
    /// Changes that the columns after each one are known to need.
    pub reserved: Vec<u32>,
    /// Of the ways to the same figures, follow only the cheapest. Sound within one column.
    pub merges: bool,
    /// Compare with the limit by distance alone.
    pub by_distance: bool,
}

impl<'a> Walk<'a> {
    /// `None` if it is too large to begin.
    pub fn new(puzzle: Puzzle<'a>, cells: Range<usize>, checks: Vec<&'a Check>) -> Option<Self> {
        let mut figures: Vec<usize> = checks.iter().flat_map(|check| check.figures()).collect();
        figures.sort_unstable();
        figures.dedup();
        let (count, mut places) = (figures.len(), vec![usize::MAX; puzzle.sums.base.len()]);
        (cells.len() <= 600 && cells.len() * count <= 500_000).then_some(())?;
        figures.iter().enumerate().for_each(|(place, &figure)| places[figure] = place);
        let layer = (FEW + 1) * count;
        let mut reach = vec![(0.0, 0.0); (cells.len() + 1) * layer];
        for (at, cell) in cells.clone().enumerate().rev() {
            let mut own = vec![(0.0, 0.0); count];
            for edit in &puzzle.leeway.edits[cell] {
                for &(figure, by) in puzzle.sums.effect(cell, edit.result) {
                    if let Some((down, up)) = own.get_mut(places[figure]) {
                        (*down, *up) = (by.min(*down), by.max(*up));
                    }
                }
            }
            for (changes, place) in
                (1..=FEW).flat_map(|changes| (0..count).map(move |place| (changes, place)))
            {
                let later = |changes: usize| reach[(at + 1) * layer + changes * count + place];
                let (kept, rest): (Ends, Ends) =
                    (later(changes), later(if changes == FEW { FEW } else { changes - 1 }));
                reach[at * layer + changes * count + place] =
                    (kept.0.min(rest.0 + own[place].0), kept.1.max(rest.1 + own[place].1));
            }
        }
        Some(Walk {
            puzzle,
            cells,
            checks,
            figures,
            places,
            reach,
            reserved: Vec::new(),
            merges: false,
            by_distance: false,
        })
    }

    /// Visits each table that has at most `most` changes, and scores no worse than `limit`. Tells whether it
    /// came to the end. Cells outside the run count for the order only if they cannot change.
    pub fn run(&self, most: u32, limit: Score, work: &mut Allowance, visit: &mut Visit) -> bool {
        let (table, figures) = (self.puzzle.leeway.draft.clone(), self.puzzle.sums.base.clone());
        let mut path = Path {
            walk: self,
            table,
            figures,
            most,
            limit,
            seen: FxHashMap::default(),
            work,
            visit,
        };
        path.fill(self.cells.start, Score::default()).is_some()
    }
}

struct Path<'a, 'b, 'c> {
    walk: &'a Walk<'a>,
    table: Vec<usize>,
    figures: Vec<f64>,
    most: u32,
    limit: Score,
    seen: FxHashMap<u64, Score>,
    work: &'a mut Allowance<'b>,
    visit: &'a mut Visit<'c>,
}

impl Path<'_, '_, '_> {
    fn fill(&mut self, cell: usize, cost: Score) -> Option<()> {
        let Walk { puzzle: Puzzle { leeway, sums, .. }, cells, checks, .. } = self.walk;
        self.work.spend(checks.len() + 1)?;
        let most = if self.limit.is_met() { self.most.min(self.limit.changes) } else { self.most };
        let Some(left) = most.checked_sub(cost.changes) else { return Some(()) };
        let reserved = self.walk.reserved.get(cell / leeway.order.rows).copied().unwrap_or(0);
        let least = cost + self.least_miss(cell, left);
        let is_past = if self.walk.by_distance {
            least.distance > self.limit.distance
        } else {
            least > self.limit
        };
        if is_past || reserved > left || (self.walk.merges && self.is_seen(cell, cost)) {
            return Some(());
        } else if cell == cells.end {
            self.limit = (self.visit)(&self.table, &self.figures, least)?;
            return Some(());
        }
        let was = leeway.draft[cell];
        if self.fits(cell, was) {
            self.fill(cell + 1, cost)?;
        }
        let is_whole = cells.len() == leeway.draft.len();
        for edit in leeway.edits[cell]
            .iter()
            .take_while(|edit| left > reserved && (!is_whole || edit.needs <= most))
        {
            self.work.spend(1)?;
            if self.fits(cell, edit.result) {
                sums.put(&mut self.table, &mut self.figures, cell, edit.result);
                self.fill(cell + 1, cost + edit.cost())?;
                sums.put(&mut self.table, &mut self.figures, cell, was);
            }
        }
        Some(())
    }

    fn fits(&self, cell: usize, result: usize) -> bool {
        let leeway = self.walk.puzzle.leeway;
        leeway.order.neighbors(cell).all(|(other, _)| {
            let is_settled =
                (self.walk.cells.start..cell).contains(&other) || !leeway.is_open(other);
            !is_settled || leeway.fits((cell, result), (other, self.table[other]))
        })
    }

    /// Whatever is done from `cell` on, in `left` changes.
    fn least_miss(&self, cell: usize, left: u32) -> Score {
        let Walk { cells, figures, places, reach, checks, .. } = self.walk;
        let reach =
            &reach[((cell - cells.start) * (FEW + 1) + FEW.min(left as usize)) * figures.len()..];
        let ends = |figure: usize| {
            let (now, (down, up)) = (self.figures[figure], reach[places[figure]]);
            (now + down, now + up)
        };
        checks.iter().map(|check| check.least_miss(&ends)).sum()
    }

    fn is_seen(&mut self, cell: usize, cost: Score) -> bool {
        let last = if cell > self.walk.cells.start { self.table[cell - 1] } else { 0 };
        let figures = self
            .walk
            .figures
            .iter()
            .map(|&at| (self.figures[at] * Score::FAR * 1000.0).round() as i64 as u64);
        let known = self
            .seen
            .entry(figures.fold(mix(mix(0, cell as u64), last as u64), mix))
            .or_insert(Score::WORST);
        let is_seen = *known <= cost;
        *known = cost.min(*known);
        is_seen
    }
}
