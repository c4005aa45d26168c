//! What one mix of settings gives for each metric.

use rayon::prelude::*;

use crate::engine::Control;
use crate::engine::exact::{self, Budget, Unsolved};
use crate::engine::sample::{Batches, Totals};
use crate::model::Plan;

/// The trials are counted in this many batches. All mixes and cases roll the same dice in a
/// batch, so the spread of any sum of them from batch to batch is that sum's own noise.
const BATCHES: u64 = 256;

/// For each batch, a metric's total and the trials that count. Exact odds are one batch of
/// probabilities. It is empty if the mix has no such metric.
#[derive(Clone, Default)]
pub struct BatchTotals(pub Vec<(f64, f64)>);

impl BatchTotals {
    pub fn add(&mut self, other: &BatchTotals, weight: f64) {
        self.0.resize(self.0.len().max(other.0.len()), (0.0, 0.0));
        for (own, (total, count)) in self.0.iter_mut().zip(&other.0) {
            *own = (own.0 + weight * total, own.1 + weight * count);
        }
    }
}

/// Plays mixes, or solves them exactly if there are no trials.
pub struct Tallier<'a> {
    metrics: &'a [&'a str],
    batches: Option<Batches<'a>>,
    control: Control<'a>,
}

impl<'a> Tallier<'a> {
    pub fn new(
        metrics: &'a [&'a str],
        seed: u64,
        trials: Option<u64>,
        control: Control<'a>,
    ) -> Self {
        /// Fewer trials in a batch would cost more than they tell.
        const LEAST: u64 = 64;
        let size = |trials: u64| trials.div_ceil((trials / LEAST).clamp(LEAST, BATCHES));
        let batches = trials.map(|trials| Batches::new(seed, trials, size(trials), control));
        Tallier { metrics, batches, control }
    }

    /// For each of `plans`, which are likely to play alike, the totals of each metric.
    pub fn tally(&self, mut plans: Vec<Plan>) -> Result<Vec<Vec<BatchTotals>>, Unsolved> {
        if self.control.is_stopped() {
            return Err(Unsolved::Stopped);
        }
        plans
            .iter_mut()
            .for_each(|plan| plan.retain(|own| self.metrics.contains(&own.name.as_str())));
        let all: Vec<_> = match &self.batches {
            Some(batches) => {
                batches.totals(&plans).ok_or(Unsolved::Stopped)?.iter().map(sampled).collect()
            }
            None => {
                plans.par_iter().map(|plan| solved(plan, self.control)).collect::<Result<_, _>>()?
            }
        };
        (self.control.progress)(plans.len() as u64);
        let in_order = |(plan, mut tallies): (&Plan, Vec<BatchTotals>)| {
            let own = |name: &&str| plan.metric(name).map(|at| std::mem::take(&mut tallies[at]));
            self.metrics.iter().map(own).map(Option::unwrap_or_default).collect()
        };
        Ok(plans.iter().zip(all).map(in_order).collect())
    }
}

fn solved(plan: &Plan, control: Control) -> Result<Vec<BatchTotals>, Unsolved> {
    let tally = |odds: &exact::Odds| {
        let total = odds.iter().map(|&(value, chance)| value as f64 * chance).sum();
        BatchTotals(vec![(total, odds.iter().map(|(_, chance)| chance).sum())])
    };
    Ok(exact::solve(plan, Budget::FULL, control)?.iter().map(tally).collect())
}

fn sampled(totals: &Totals) -> Vec<BatchTotals> {
    let tally = |batches: &Vec<(i128, u64)>| {
        BatchTotals(batches.iter().map(|&(total, count)| (total as f64, count as f64)).collect())
    };
    totals.iter().map(tally).collect()
}
