//! A metric's running total, as a distribution that each state carries along.

use std::collections::BTreeMap;

use super::run::Run;

/// One way from a state to a state of the next layer.
#[derive(Clone, Copy)]
pub struct Edge {
    pub from: u32,
    pub to: u32,
    /// Index into the outcomes of this phase.
    pub outcome: u32,
}

/// For each state, the chance of being in it with each total of a run of totals.
pub struct Marginal {
    lowest: Vec<i64>,
    /// Where each state's run begins in `chances`, and last where they end.
    starts: Vec<usize>,
    chances: Vec<f64>,
}

impl Marginal {
    /// The total is the same in every state.
    pub fn constant(total: i64, chances: &[f64]) -> Marginal {
        Marginal {
            lowest: vec![total; chances.len()],
            starts: (0..=chances.len()).collect(),
            chances: chances.to_vec(),
        }
    }

    pub fn of(runs: Vec<Run>) -> Marginal {
        let mut all = Marginal { lowest: Vec::new(), starts: vec![0], chances: Vec::new() };
        for run in runs {
            all.lowest.push(run.lowest);
            all.chances.extend(run.chances);
            all.starts.push(all.chances.len());
        }
        all
    }

    pub fn runs(&self) -> Vec<Run> {
        let runs = (0..self.lowest.len() as u32).map(|state| self.run(state));
        runs.map(|(lowest, chances)| Run { lowest, chances: chances.to_vec() }).collect()
    }

    /// The total's distribution, whatever the state.
    pub fn sum(&self) -> BTreeMap<i64, f64> {
        let stay = (0..self.lowest.len() as u32).map(|from| Edge { from, to: from, outcome: 0 });
        self.settle(&stay.collect::<Vec<_>>(), &[(1.0, 0)])
    }

    pub fn bytes(&self) -> usize {
        8 * (self.chances.len() + 2 * self.lowest.len())
    }

    /// About how many nanoseconds one edge costs.
    pub fn cost(&self) -> usize {
        8 + self.chances.len() / self.lowest.len()
    }

    fn run(&self, state: u32) -> (i64, &[f64]) {
        let state = state as usize;
        (self.lowest[state], &self.chances[self.starts[state]..self.starts[state + 1]])
    }

    /// Follows the edges to `states` new states. `effects` has each outcome's chance and what it
    /// adds to the total. `None` if the result would take over `room` bytes.
    pub fn advance(
        &self,
        edges: &[Edge],
        effects: &[(f64, i64)],
        states: usize,
        room: usize,
    ) -> Option<Marginal> {
        let mut spans = vec![(i64::MAX, i64::MIN); states];
        for edge in edges {
            let ((lowest, run), (low, high)) = (self.run(edge.from), &mut spans[edge.to as usize]);
            let lowest = lowest + effects[edge.outcome as usize].1;
            (*low, *high) = (lowest.min(*low), (lowest + run.len() as i64).max(*high));
        }
        let mut starts = vec![0_usize];
        for (state, (low, high)) in spans.iter().enumerate() {
            starts.push(starts[state].saturating_add((high - low) as usize));
        }
        if starts[states].saturating_add(2 * states) > room / 8 {
            return None;
        }
        let mut chances = vec![0.0; starts[states]];
        for edge in edges {
            let ((lowest, run), (chance, added)) =
                (self.run(edge.from), effects[edge.outcome as usize]);
            let start =
                starts[edge.to as usize] + (lowest + added - spans[edge.to as usize].0) as usize;
            for (sum, part) in chances[start..start + run.len()].iter_mut().zip(run) {
                *sum += part * chance;
            }
        }
        Some(Marginal { lowest: spans.into_iter().map(|(low, _)| low).collect(), starts, chances })
    }

    /// The total's distribution after the last phase that can change it.
    pub fn settle(&self, edges: &[Edge], effects: &[(f64, i64)]) -> BTreeMap<i64, f64> {
        let mut totals = rustc_hash::FxHashMap::default();
        for edge in edges {
            let ((lowest, run), (chance, added)) =
                (self.run(edge.from), effects[edge.outcome as usize]);
            for (total, part) in (lowest + added..).zip(run).filter(|(_, part)| **part > 0.0) {
                *totals.entry(total).or_insert(0.0) += part * chance;
            }
        }
        totals.into_iter().filter(|&(_, chance)| chance > 0.0).collect()
    }
}
