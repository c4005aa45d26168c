//! What one mix of settings gives for each metric.

use crate::engine::exact::{self, Budget, Unsolved};
use crate::engine::{Control, sample};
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

/// One for each of `metrics`. It is solved exactly if there are no `trials`.
pub fn tally(
    mut plan: Plan,
    metrics: &[&str],
    seed: u64,
    trials: Option<u64>,
    control: Control,
) -> Result<Vec<BatchTotals>, Unsolved> {
    if control.is_stopped() {
        return Err(Unsolved::Stopped);
    }
    plan.retain(|metric| metrics.contains(&metric.name.as_str()));
    let mut tallies = match trials {
        Some(trials) => sampled(&plan, seed, trials, control)?,
        None => solved(&plan, control)?,
    };
    (control.progress)(1);
    let own = |name: &&str| plan.metric(name).map(|at| std::mem::take(&mut tallies[at]));
    Ok(metrics.iter().map(own).map(Option::unwrap_or_default).collect())
}

fn solved(plan: &Plan, control: Control) -> Result<Vec<BatchTotals>, Unsolved> {
    let tally = |odds: &exact::Odds| {
        let total = odds.iter().map(|&(value, chance)| value as f64 * chance).sum();
        BatchTotals(vec![(total, odds.iter().map(|(_, chance)| chance).sum())])
    };
    Ok(exact::solve(plan, Budget::FULL, control)?.iter().map(tally).collect())
}

fn sampled(
    plan: &Plan,
    seed: u64,
    trials: u64,
    control: Control,
) -> Result<Vec<BatchTotals>, Unsolved> {
    /// Fewer trials in a batch would cost more than they tell.
    const LEAST: u64 = 64;
    let size = trials.div_ceil((trials / LEAST).clamp(LEAST, BATCHES));
    let totals = sample::totals(plan, seed, trials, size, control).ok_or(Unsolved::Stopped)?;
    let tally = |batches: &Vec<(i128, u64)>| {
        BatchTotals(batches.iter().map(|&(total, count)| (total as f64, count as f64)).collect())
    };
    Ok(totals.iter().map(tally).collect())
}
