//! Whether exact odds come quickly enough to be chosen, or to be suggested.

use std::sync::atomic::{AtomicU64, Ordering};

use super::case_plans::CasePlans;
use crate::engine::Control;
use crate::engine::exact::{self, Budget};
use crate::model::{Error, FaultKind, Method, Plan, Results, limits};
use crate::scenario::Scenario;

/// What `play` gives with the exact method, on a budget of about a second in all, or of what
/// sampling would cost if that is more; and failing that, by sampling.
pub(super) fn choose(
    scenario: &Scenario,
    control: Control,
    mut play: impl FnMut(Method, Budget, Control) -> Result<Results, Error>,
) -> Result<Results, Error> {
    const IN_ALL: u64 = 400_000_000;
    const A_TRIAL: u64 = 20;
    let work = (IN_ALL / plans(scenario)).max(A_TRIAL * scenario.trials).min(limits::EXACT_WORK);
    let budget = Budget { bytes: 64 << 20, work, is_for_all: true };
    // Progress is in trials, and what the attempt has told of is not told again.
    let ahead = AtomicU64::new(0);
    let solved = |cases: u64| {
        ahead.fetch_add(cases * scenario.trials, Ordering::Relaxed);
        (control.progress)(cases * scenario.trials);
    };
    let sampled = |trials: u64| {
        let lessen = |ahead: u64| Some(ahead.saturating_sub(trials));
        let told = ahead.fetch_update(Ordering::Relaxed, Ordering::Relaxed, lessen).unwrap_or(0);
        (control.progress)(trials.saturating_sub(told));
    };
    match play(Method::Exact, budget, Control { progress: &solved, ..control }) {
        Err(error) if error.is(FaultKind::TooLarge) => {
            play(Method::MonteCarlo, budget, Control { progress: &sampled, ..control })
        }
        outcome => outcome,
    }
}

/// Whether every case can be solved in some hundredths of a second, which is all that asking costs.
pub fn is_instant(scenario: &Scenario) -> bool {
    const IN_ALL: u64 = 10_000_000;
    const MOST_PLANS: u64 = 100;
    let budget = Budget { bytes: 4 << 20, work: IN_ALL / plans(scenario), is_for_all: true };
    let is_solved = |case| {
        let solve = |plan: &Plan| exact::solve(plan, budget, Control::NONE).is_ok();
        CasePlans::of(scenario, case).is_ok_and(|case| case.plans.iter().all(solve))
    };
    !scenario.has_choices
        && plans(scenario) <= MOST_PLANS
        && (0..scenario.cases.count()).all(is_solved)
}

fn plans(scenario: &Scenario) -> u64 {
    (scenario.cases.count() * scenario.variants.len()) as u64
}
