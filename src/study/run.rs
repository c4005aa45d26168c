//! Plays every case of a scenario under each variant, and compares them.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::case_plans::{CasePlans, counts_runs};
use super::measure::Catalog;
use super::rounds::Rounds;
use super::shelf::Shelf;
use super::trials::Keep;
use super::{method, perverse, pool, ratios, targets};
use crate::engine::Control;
use crate::engine::exact::{self, Budget, Unsolved};
use crate::engine::possible::possible;
use crate::model::{
    CaseResult, DecisionId, Error, Fault, FaultKind, Faults, Formats, Kind, Measure, Method, Plan,
    Possible, Results, Topic, VariantResult, counted, grouped, limits,
};
use crate::scenario::Scenario;
use crate::stats;

/// How hard a run tries, beyond what its scenario says.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// Stop sampling before the scenario's trials, once every chance and difference of chances
    /// has an interval of at most this half-width.
    pub precision: Option<f64>,
    pub budget: Budget,
    /// Find how far each amount could go, which only its intervals need.
    pub finds_ends: bool,
    /// Put best play into advice, which only a report of the run needs.
    pub advises: bool,
}

impl Default for Effort {
    fn default() -> Self {
        Effort { precision: None, budget: Budget::FULL, finds_ends: true, advises: true }
    }
}

/// Why the exact engine gave up on `variant`.
pub(super) fn unsolved(scenario: &Scenario, variant: &str, why: Unsolved) -> Error {
    let Unsolved::TooLarge { step, states } = why else { return Error::stopped() };
    let (how, fewer) = match states {
        // The states inside one step's own loop are not counted.
        Some(..2) => ("which would take too much memory".into(), "make its forces smaller"),
        Some(states) => {
            (format!("with {} in memory", counted(states, "state")), "keep fewer --metrics")
        }
        None => ("which would take too long".into(), "make its loops or forces smaller"),
    };
    let cause = format!(
        "the scenario is too large to solve exactly: under `{variant}` the budget runs out at \
         the step `{step}`, {how}"
    );
    let cure = format!("sample it instead (`--method monte-carlo`), or {fewer}");
    Fault::new(scenario.step_place(&step), cause, cure).of(FaultKind::TooLarge).into()
}

/// Checks every case under every variant, of which loading tries only some.
pub fn validate(scenario: &Scenario) -> Result<(), Error> {
    check_rows(foreseen_rows(scenario))?;
    let cases = (0..scenario.cases.count()).into_par_iter();
    let check = |case| {
        let situation = scenario.situation(case)?;
        for variant in situation.variants.iter() {
            let mut plan = scenario.write_plan(&situation, variant)?;
            // Only play tells whether one who has no goal comes to a choice.
            if (0..plan.decisions.len()).any(|at| plan.goal_of(DecisionId(at)).is_none()) {
                scenario.prepare(&mut plan, variant, Control::NONE)?;
            }
        }
        Ok(())
    };
    let errors: Vec<Error> = cases.filter_map(|case| check(case).err()).take_any(1000).collect();
    let faults = Faults::default();
    errors.into_iter().for_each(|error| faults.add(error));
    faults.check()
}

/// Runs on the current rayon pool. `control` hears of each trial of each case, or if the method
/// is exact, of each case. A sampled run that is stopped gives the trials finished so far.
pub fn run(scenario: &Scenario, effort: Effort, control: Control) -> Result<Results, Error> {
    run_keeping(scenario, effort, control, None)
}

/// As [`run`], handing each sampled trial to `keep`. A run of several cases that is stopped may
/// have handed over some that its results do not count.
pub fn run_keeping(
    scenario: &Scenario,
    effort: Effort,
    control: Control,
    keep: Option<&mut Keep>,
) -> Result<Results, Error> {
    check_rows(foreseen_rows(scenario))?;
    match scenario.method {
        Method::Auto if keep.is_none() && effort.precision.is_none() => {
            method::choose(scenario, control, |method, budget, control| {
                play(scenario, method, Effort { budget, ..effort }, control, None)
            })
        }
        Method::Auto => play(scenario, Method::MonteCarlo, effort, control, keep),
        method => play(scenario, method, effort, control, keep),
    }
}

fn play(
    scenario: &Scenario,
    method: Method,
    effort: Effort,
    control: Control,
    mut keep: Option<&mut Keep>,
) -> Result<Results, Error> {
    let (rows, refusal, failed) = Default::default();
    let study = Study { scenario, catalog: Catalog::default(), rows, refusal, failed };
    if method == Method::Exact {
        return study.results(|case| study.solve(case, effort, control), None);
    }
    const FIRST_CHECK: u64 = 65_536;
    let describe = |case: &CasePlans| {
        let of_plan = |plan: &Plan| match effort.finds_ends {
            true => possible(plan, control),
            false => Some(plan.metrics.iter().map(|metric| Possible::of(metric.kind)).collect()),
        };
        let possible = case.plans.par_iter().map(of_plan).collect::<Option<_>>()?;
        Some((study.catalog.describe(scenario, case), possible))
    };
    let mut rounds = Rounds::new(scenario, effort.advises, control, &describe);
    let mut goal = if effort.precision.is_some() { FIRST_CHECK } else { scenario.trials };
    loop {
        goal = goal.min(scenario.trials);
        rounds.play_to(goal, keep.as_deref_mut())?;
        let Rounds { cases, trials, .. } = &rounds;
        if *trials == 0 {
            return Err(Error::stopped());
        }
        let measure = |case: usize| {
            let (described, tallies) = &cases[case];
            Ok((described.sampled(tallies, *trials), described.unreported.clone()))
        };
        let mut results = study.results(measure, Some(*trials))?;
        results.finished = *trials == goal;
        let widest = widest_chance(&results);
        if !results.finished || effort.precision.is_none_or(|precision| widest <= precision) {
            return Ok(results);
        } else if goal == scenario.trials {
            let cause = format!(
                "after {} trials an interval is still ±{:.3} points",
                grouped(goal),
                100.0 * widest
            );
            results
                .warnings
                .push(Fault::general(cause, "allow more --trials, or ask for less --precision"));
            return Ok(results);
        }
        goal *= 2;
    }
}

/// Moves what is not reported into the background, and corrects the differences for their number.
fn settle(case: &mut CaseResult, unreported: &[Unreported]) {
    for VariantResult { measures, background, .. } in &mut case.variants {
        background.extend(
            measures.extract_if(.., |own| {
                unreported.iter().any(|names| names.contains(&own.metric.name))
            }),
        );
    }
    let tests =
        case.variants[1..].iter().map(|variant| variant.all().count()).sum::<usize>() as f64;
    for measure in case.variants.iter_mut().flat_map(|variant| &mut variant.background) {
        let measure = Arc::make_mut(measure);
        measure.shares = Vec::new();
        if let Some(difference) = &mut measure.difference {
            difference.p_adjusted = difference.p_value.map(|p| (p * tests).min(1.0));
        }
    }
    let measures = case.variants.iter_mut().flat_map(|variant| &mut variant.measures);
    stats::holm(
        &mut measures.filter_map(|own| Arc::make_mut(own).difference.as_mut()).collect::<Vec<_>>(),
    );
}

/// The largest half-width among the intervals of chances and of their differences.
fn widest_chance(results: &Results) -> f64 {
    let chances = measures(&results.cases).filter(|measure| measure.metric.kind == Kind::Chance);
    let intervals = chances
        .flat_map(|m| [m.estimate.and_then(|e| e.interval), m.difference.and_then(|d| d.interval)]);
    intervals.flatten().map(|(low, high)| (high - low) / 2.0).fold(0.0, f64::max)
}

fn measures(cases: &[CaseResult]) -> impl Iterator<Item = &Measure> {
    cases.iter().flat_map(|case| &case.variants).flat_map(VariantResult::reported)
}

/// The rows of `summary`, which is never the longest table.
pub fn foreseen_rows(scenario: &Scenario) -> u64 {
    let metrics = scenario.kept_metrics().count();
    (scenario.cases.count() * scenario.variants.len() * metrics) as u64
}

fn check_rows(rows: u64) -> Result<(), Fault> {
    if rows <= limits::ROWS {
        return Ok(());
    }
    let cause = format!(
        "the output would have {} rows or more, over the limit of {}",
        grouped(rows),
        grouped(limits::ROWS)
    );
    Err(Fault::general(cause, "keep fewer `metrics`, or run fewer cases or variants"))
}

type Unreported = Arc<BTreeSet<String>>;

struct Study<'a> {
    scenario: &'a Scenario,
    catalog: Catalog,
    /// Of `distribution`, so far.
    rows: AtomicU64,
    /// The first variant to prove too large to solve, which ends the work on the others.
    refusal: OnceLock<Error>,
    failed: AtomicBool,
}

impl Study<'_> {
    fn solve(
        &self,
        case: usize,
        Effort { budget, advises, .. }: Effort,
        control: Control,
    ) -> Result<(CaseResult, Unreported), Error> {
        let case = CasePlans::with(self.scenario, case, advises, control)?;
        let solve = |variant: usize| {
            let control = Control { failed: &self.failed, ..control };
            exact::solve(&case.plans[variant], budget, control).map_err(|why| {
                let first = self
                    .refusal
                    .get_or_init(|| unsolved(self.scenario, &case.rules[variant].name, why));
                self.failed.store(true, Ordering::Relaxed);
                first.clone()
            })
        };
        let odds: Vec<_> =
            (0..case.plans.len()).into_par_iter().map(solve).collect::<Result<_, _>>()?;
        (control.progress)(1);
        let described = self.catalog.describe(self.scenario, &case);
        Ok((described.exact(&case.plans, &odds), described.unreported))
    }

    fn results(
        &self,
        measure: impl Fn(usize) -> Result<(CaseResult, Unreported), Error> + Sync,
        trials: Option<u64>,
    ) -> Result<Results, Error> {
        let scenario = self.scenario;
        self.rows.store(0, Ordering::Relaxed);
        let (weights, group, shelf) =
            (scenario.cases.weights(), scenario.cases.group(), Shelf::default());
        let ratios = scenario.metrics.iter().filter(|own| own.is_ratio);
        let ratios: Vec<_> = ratios.cloned().map(Arc::new).collect();
        let case = |index| {
            let (result, unreported) = measure(index)?;
            self.check_size(&result)?;
            Ok((result, unreported))
        };
        // A point of the sweep is finished at once, so that only what is new in it is kept.
        let point = |point: usize| {
            let cases = (point * group..(point + 1) * group).into_par_iter().map(case);
            let (mut cases, unreported): (Vec<_>, Vec<_>) = cases.collect::<Result<_, Error>>()?;
            cases.extend(scenario.cases.are_named().then(|| pool::pool(&cases, &weights)));
            ratios::add(&ratios, &mut cases, &weights);
            for case in &mut cases {
                settle(case, &unreported);
                for own in case
                    .variants
                    .iter_mut()
                    .flat_map(|own| [&mut own.measures, &mut own.background])
                {
                    *own =
                        shelf.share_each(own.drain(..).map(Arc::unwrap_or_clone).map(Cow::Owned));
                }
            }
            cases.shrink_to_fit();
            Ok(cases)
        };
        let points = (0..scenario.cases.count() / group).into_par_iter().map(point);
        let cases: Vec<CaseResult> =
            points.collect::<Result<Vec<_>, Error>>()?.into_iter().flatten().collect();
        drop(shelf);
        let judgments = targets::judge(scenario, &cases);
        let warnings = scenario.warnings.iter().cloned().chain(self.idle_steps(&cases)).collect();
        Ok(Results {
            scenario: scenario.stem.clone(),
            title: scenario.title.clone(),
            note: scenario.note.clone(),
            game: scenario.game.name.to_string(),
            scenario_hash: scenario.hash.clone(),
            method: if trials.is_some() { Method::MonteCarlo } else { Method::Exact },
            seed: scenario.seed,
            trials,
            finished: true,
            chosen_metrics: !scenario.filter.is_empty(),
            axes: scenario.cases.axes.clone(),
            named_cases: scenario.cases.are_named(),
            perversity: perverse::search(scenario, &cases),
            perturbation: None,
            formats: Formats::USUAL,
            cases,
            judgments,
            remarks: self.catalog.notes().remarks.iter().map(|&remark| remark.into()).collect(),
            warnings,
        })
    }

    /// Refuses results that have outgrown a limit with this case.
    fn check_size(&self, result: &CaseResult) -> Result<(), Fault> {
        let measures = || measures(std::slice::from_ref(result));
        let is_vast = |measure: &&Measure| {
            measure.shares.iter().any(|share| share.value.abs() > limits::ANSWER)
        };
        if let Some(measure) =
            measures().filter(|measure| measure.metric.topic == Topic::Question).find(is_vast)
        {
            let cause = format!(
                "`{}` has answers past the limit of ±{}",
                measure.metric.name,
                grouped(limits::ANSWER)
            );
            return Err(Fault::general(cause, "ask it with smaller numbers"));
        }
        let alarms = measures().filter(|measure| measure.metric.is_overflow());
        let mut codes =
            alarms.flat_map(|own| own.shares.iter().map(|share| (&own.metric.name, share.value)));
        if let Some((name, code)) = codes.find(|&(_, code)| code > 0) {
            return Err(self.catalog.notes().overflows[name][code as usize - 1].clone());
        }
        let rows = measures().map(|measure| measure.shares.len() as u64).sum();
        check_rows(self.rows.fetch_add(rows, Ordering::Relaxed) + rows)
    }

    /// Warns of each step that ran under no variant, in no case.
    fn idle_steps(&self, cases: &[CaseResult]) -> Vec<Fault> {
        let variants = || cases.iter().flat_map(|case| &case.variants);
        let runs = || {
            variants().flat_map(VariantResult::all).filter(|measure| counts_runs(&measure.metric))
        };
        let ran = runs().filter(|measure| measure.estimate.is_some_and(|own| own.mean > 0.0));
        let mut passed: HashSet<&str> =
            ran.map(|measure| measure.metric.subject.id.key()).collect();
        let idle =
            runs().map(|measure| measure.metric.subject.id.key()).filter(|id| passed.insert(id));
        // The advice tells of an option that is never taken.
        let idle = idle.filter(|id| !self.scenario.is_optional(id));
        let warning = |id| {
            let cure =
                "check its `when`, and what makes such a step be skipped: `crtlab replay` tells";
            let cause = format!("the step `{id}` ran under no variant");
            Fault::new(self.scenario.step_place(id), cause, cure)
        };
        idle.map(warning).collect()
    }
}
