//! Exact odds: every outcome of every phase, with equal states merged.
//!
//! Three things keep the states few. A metric is solved over only the phases that can affect
//! it. A state holds only the slots that one of those will still read. And a metric's running
//! total stays out of the state: each state carries that total's distribution instead.
//!
//! A block is played as one move ([`part`]), and a loop with no set number of passes is solved as
//! a Markov chain ([`chain`]).

mod budget;
mod chain;
mod forecast;
mod idle;
mod layer;
mod looping;
mod marginal;
mod part;
mod run;
mod slice;

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use super::Control;
use crate::model::Plan;
use layer::Solver;
use slice::{Schedule, Slice};

pub(super) use budget::Meter;
pub use budget::{Budget, Unsolved};
pub(super) use chain::TAIL;
pub(super) use part::Part;

/// A metric's values with their chances, in rising order. The chances add up to 1, or for a
/// question with `given` to the chance of that.
pub type Odds = Vec<(i64, f64)>;

/// The long loops that may be paused at once, each within [`Budget::small`].
const MOST_WAITING: usize = 4;

/// The odds of each of the plan's metrics.
pub fn solve(plan: &Plan, mut budget: Budget, control: Control) -> Result<Vec<Odds>, Unsolved> {
    let schedule = Schedule::of(&plan.program)?;
    if budget.is_for_all {
        budget.work = schedule.work_after_slicing(plan, budget.work)?;
    }
    let mut odds = vec![Odds::new(); plan.metrics.len()];
    let may_wait = if budget.is_for_all { 0 } else { MOST_WAITING };
    solve_each(plan, &mut schedule.slices(plan, control)?, &mut odds, budget, may_wait, control)?;
    Ok(odds)
}

/// Up to `may_wait` long loops wait until the later slices have had their forecasts: one that is
/// hopeless makes the others needless.
fn solve_each<'a>(
    plan: &Plan,
    slices: &mut impl Iterator<Item = (Slice<'a>, Vec<usize>)>,
    odds: &mut [Odds],
    mut budget: Budget,
    may_wait: usize,
    control: Control,
) -> Result<(), Unsolved> {
    while let Some((slice, metrics)) = slices.next() {
        let mut solver = Solver::new(plan, &slice, &metrics);
        if !run(&mut solver, budget, may_wait > 0, control)? {
            solve_each(plan, slices, odds, budget, may_wait - 1, control)?;
            run(&mut solver, budget, false, control)?;
        }
        if budget.is_for_all {
            budget.work = budget.work.saturating_sub(solver.work);
        }
        for (&metric, sums) in metrics.iter().zip(solver.sums()) {
            // Dividing by the total makes a certainty exactly 1.
            let total: f64 = sums.values().sum();
            let mut values = BTreeMap::new();
            for (sum, chance) in sums {
                if let Some(value) = plan.gauges[metric].scale.read(sum) {
                    *values.entry(value).or_insert(0.0) += chance;
                }
            }
            let values = values.into_iter();
            odds[metric] =
                values.map(|(value, chance)| (value, (chance / total).min(1.0))).collect();
        }
    }
    Ok(())
}

fn run(
    solver: &mut Solver,
    budget: Budget,
    may_pause: bool,
    control: Control,
) -> Result<bool, Unsolved> {
    let small = budget.small();
    match solver.run(small, may_pause, control) {
        Err(Unsolved::TooLarge { states: Some(_), .. }) if small.bytes < budget.bytes => {
            in_turn(|| solver.run(budget, false, control))
        }
        outcome => outcome,
    }
}

/// Only two large problems are worked on at once, however many threads there are.
pub(super) fn in_turn<T>(work: impl FnOnce() -> T) -> T {
    static BENCHES: [Mutex<()>; 2] = [Mutex::new(()), Mutex::new(())];
    let bench = &BENCHES[rayon::current_thread_index().unwrap_or(0) % BENCHES.len()];
    let _held = bench.lock().unwrap_or_else(PoisonError::into_inner);
    work()
}
