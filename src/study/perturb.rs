//! Plays a scenario on other tables that the printed ones might as well be.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::run::{Effort, run};
use crate::engine::Control;
use crate::engine::exact::Budget;
use crate::model::{
    CaseResult, Difference, Fault, FaultKind, Measure, Method, Perturbation, Results, Robustness,
    Sign, Signs, TableUse, grouped,
};
use crate::scenario::Scenario;
use crate::stats::Rate;

/// A sampled redrawing takes a tenth of the run's trials, but no fewer than these.
const FEWEST_TRIALS: u64 = 100_000;

/// Adds to `results` what `draws` redrawings of the stand-ins do to each difference. `control`
/// hears of each one; if it is stopped, the results hold those so far and are unfinished.
pub fn perturb(scenario: &Scenario, results: &mut Results, draws: u64, control: Control) {
    let trials = results.trials.unwrap_or(scenario.trials);
    let mut found = Perturbation {
        trials: (trials / 10).max(trials.min(FEWEST_TRIALS)),
        bounds: scenario.games.built_in.iter().map(|game| &*game.redrawing).collect(),
        ..Perturbation::default()
    };
    if scenario.variants.len() > 1 && tables(results).any(|table| table.stand_in) {
        let (is_stopped, warning) = redraw(scenario, results, draws, control, &mut found);
        results.finished &= !is_stopped;
        results.warnings.extend(warning);
    }
    results.perturbation = Some(found);
}

/// Fills `found`. Tells whether it was stopped, and of redrawings that could not be played.
fn redraw(
    scenario: &Scenario,
    results: &Results,
    draws: u64,
    control: Control,
    found: &mut Perturbation,
) -> (bool, Option<Fault>) {
    let (quiet, trials) = (Control { progress: &|_| {}, ..control }, found.trials);
    let play_by = |method, library| {
        let mut scenario = scenario.clone();
        (scenario.method, scenario.library, scenario.trials) = (method, library, trials);
        run(
            &scenario,
            Effort {
                budget: Budget::CHEAP,
                finds_ends: false,
                advises: false,
                ..Effort::default()
            },
            quiet,
        )
    };
    let solved = play_by(Method::Exact, scenario.library.clone()).ok();
    found.differences = differences(solved.as_ref().unwrap_or(results));
    let is_cheap = solved.map(drop).is_some();
    let play = |draw| {
        let library = Arc::new(scenario.library.perturbed(scenario.seed, draw));
        let outcome = match is_cheap.then(|| play_by(Method::Exact, library.clone())) {
            Some(Err(error)) if !error.is(FaultKind::TooLarge) => Err(error),
            Some(Ok(solved)) => Ok(solved),
            _ => play_by(Method::MonteCarlo, library),
        };
        (control.progress)(1);
        outcome
    };

    let ours: HashSet<&str> = tables(results).map(|table| table.hash.as_str()).collect();
    let stand_ins = tables(results).filter(|table| table.stand_in);
    let mut unchanged: BTreeSet<&str> = stand_ins.map(|table| table.name.as_str()).collect();
    let (stand_ins, tests) =
        (unchanged.len(), (draws as usize).saturating_mul(results.cases.len()));
    // A sweep keeps every thread busy by itself, and its results are large.
    let at_once = (4 * rayon::current_num_threads()).div_ceil(results.cases.len());
    let batches = (0..draws).step_by(at_once).map(|first| first..draws.min(first + at_once as u64));
    let (mut is_stopped, mut refused, mut first_refusal) = (false, 0, None);
    for outcome in batches.flat_map(|batch| batch.into_par_iter().map(play).collect::<Vec<_>>()) {
        match outcome {
            Ok(redrawn) if redrawn.finished => {
                found.draws += 1;
                found.sampled += u64::from(redrawn.trials.is_some());
                for table in tables(&redrawn).filter(|table| !ours.contains(table.hash.as_str())) {
                    unchanged.remove(table.name.as_str());
                }
                found.differences.iter_mut().for_each(|row| count(row, &redrawn, tests));
            }
            Err(error) if !error.is(FaultKind::Stopped) => {
                refused += 1;
                first_refusal.get_or_insert(error);
            }
            _ => {
                is_stopped = true;
                break;
            }
        }
    }
    if unchanged.len() == stand_ins {
        found.differences.clear();
    }
    found.unchanged = unchanged.into_iter().map(str::to_owned).collect();
    let warning = first_refusal.and_then(|error| error.faults.into_iter().next()).map(|fault| {
        let (refused, draws) = (grouped(refused), grouped(draws));
        let cause = format!("{refused} of {draws} redrawings cannot be played: {}", fault.cause);
        Fault { cause, ..fault }
    });
    (is_stopped, warning)
}

fn tables(results: &Results) -> impl Iterator<Item = &TableUse> {
    results.cases.iter().flat_map(|case| &case.variants).flat_map(|variant| &variant.rules.tables)
}

/// Each difference on our own tables, with no redrawing counted yet.
fn differences(ours: &Results) -> Vec<Robustness> {
    let signs = |difference: Difference| {
        let sign = sign(difference, ours.cases.len());
        Signs { ours: difference, sign, range: None, noise: 0.0, signs: [0; 4] }
    };
    let mut rows = Vec::new();
    for (case, result) in ours.cases.iter().enumerate() {
        for (variant, own) in result.variants.iter().enumerate() {
            rows.extend(own.all().enumerate().filter_map(|(place, measure)| {
                let (metric, is_reported) = (measure.metric.clone(), place < own.measures.len());
                let (whole, each) =
                    (signs(measure.difference?), per_occasion(result, variant, measure).map(signs));
                Some(Robustness { case, variant, metric, whole, each, is_reported })
            }));
        }
    }
    rows
}

fn per_occasion(case: &CaseResult, variant: usize, measure: &Measure) -> Option<Difference> {
    measure.metric.per.as_ref()?;
    Rate::of(&case.variants[variant], measure).minus_baseline(case, variant, 0)
}

/// Counts one redrawing, which is one of `tests` chances for noise to pass as a sign.
fn count(row: &mut Robustness, redrawn: &Results, tests: usize) {
    let case = &redrawn.cases[row.case];
    let measure = case.variants[row.variant].any_near(0, &row.metric.name);
    let trials = measure.and_then(|measure| measure.trials);
    tally(&mut row.whole, measure.and_then(|own| own.difference), trials, tests);
    if let Some(each) = &mut row.each {
        tally(each, measure.and_then(|own| per_occasion(case, row.variant, own)), trials, tests);
    }
}

fn tally(signs: &mut Signs, difference: Option<Difference>, trials: Option<u64>, tests: usize) {
    /// Trials that our difference would be expected to show in, for none at all to mean 0.
    const TELLING: f64 = 20.0;
    let Some(difference) = difference else {
        signs.signs[Sign::Unclear as usize] += 1;
        return;
    };
    let (value, ours) = (difference.value, signs.ours.value.abs());
    let too_rare = trials.is_some_and(|n| ours > 0.0 && ours * (n as f64) < TELLING);
    let sign = match sign(difference, tests) {
        Sign::Zero if too_rare => Sign::Unclear,
        sign => sign,
    };
    signs.signs[sign as usize] += 1;
    let (low, high) = signs.range.unwrap_or((value, value));
    signs.range = Some((low.min(value), high.max(value)));
    signs.noise = signs.noise.max(difference.std_error.unwrap_or(1.0));
}

fn sign(difference: Difference, tests: usize) -> Sign {
    match difference.is_real_among(tests) {
        true if difference.value > 0.0 => Sign::Above,
        true => Sign::Below,
        false if difference.value == 0.0 && difference.std_error == Some(0.0) => Sign::Zero,
        false => Sign::Unclear,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sampled(value: f64, std_error: f64, p: f64) -> Difference {
        let (std_error, p) = (Some(std_error), Some(p));
        Difference { value, std_error, interval: None, p_value: p, p_adjusted: p }
    }

    #[test]
    fn noise_is_no_sign() {
        assert_eq!(sign(sampled(-0.01, 0.003, 0.001), 1), Sign::Below);
        assert_eq!(sign(sampled(-0.01, 0.003, 0.001), 200), Sign::Unclear);
        assert_eq!(sign(sampled(0.0, 0.003, 1.0), 1), Sign::Unclear);
        assert_eq!(sign(sampled(0.0, 0.0, 1.0), 1), Sign::Zero);
    }
}
