//! Every trial's own values, for `--keep-trials`.

use std::collections::HashSet;
use std::ops::{ControlFlow, Range};

use rayon::prelude::*;

use super::case_plans::{CasePlans, is_reported};
use crate::engine::Control;
use crate::engine::sample::sample_showing;
use crate::model::{Counts, Error, Fault, grouped, limits};
use crate::scenario::{Case, Scenario};

/// Some consecutive trials of one case under one variant.
pub struct Block<'a> {
    pub case: &'a Case,
    pub variant: &'a str,
    pub first_trial: u64,
    /// Each metric with its value in each trial, or [`crate::engine::sample::NO_VALUE`].
    pub columns: Vec<(&'a str, &'a [i64])>,
}

/// Takes each block as it is played.
pub type Keep<'a> = dyn FnMut(&Block) -> Result<(), Error> + 'a;

/// The metrics that any case reports. Loading has tried only some cases.
pub fn metrics(scenario: &Scenario, control: Control) -> Result<Vec<String>, Error> {
    let mut names: Vec<String> =
        scenario.kept_metrics().filter(|own| !own.is_ratio).map(|own| own.name.clone()).collect();
    let known: HashSet<&String> = names.iter().collect();
    let further = |case| {
        if control.is_stopped() {
            return Err(Error::stopped());
        }
        let plans = CasePlans::of(scenario, case)?.plans;
        let all = plans.iter().flat_map(|plan| plan.metrics.iter().map(move |own| (plan, own)));
        let new = all
            .filter(|(plan, own)| !known.contains(&own.name) && is_reported(scenario, plan, own));
        Ok(new.map(|(_, metric)| metric.name.clone()).collect::<Vec<_>>())
    };
    let cases = (0..scenario.cases.count()).into_par_iter();
    let (further, mut seen): (Vec<_>, _) =
        (cases.map(further).collect::<Result<_, _>>()?, HashSet::new());
    names.extend(further.into_iter().flatten().filter(|name| seen.insert(name.clone())));
    if names.len() > limits::KEPT_METRICS {
        let (count, limit) = (grouped(names.len()), grouped(limits::KEPT_METRICS));
        let cause = format!("the trials would have {count} columns, over the limit of {limit}");
        return Err(Fault::general(cause, "keep fewer --metrics").into());
    }
    Ok(names)
}

/// Samples some trials of a case, and hands them to `keep`.
pub(super) fn play(
    scenario: &Scenario,
    CasePlans { case, plans, rules, .. }: &CasePlans,
    trials: Range<u64>,
    control: Control,
    keep: &mut Keep,
) -> Result<(Vec<Counts>, u64), Error> {
    let visit = |first_trial, variant: usize, columns: &[&[i64]]| {
        let plan = &plans[variant];
        let all = plan.metrics.iter().zip(columns);
        let reported = all.filter(|(metric, _)| is_reported(scenario, plan, metric));

        let columns = reported.map(|(metric, &values)| (&*metric.name, values)).collect();
        let kept = keep(&Block { case, variant: &rules[variant].name, first_trial, columns });
        kept.map_or_else(ControlFlow::Break, ControlFlow::Continue)
    };
    match sample_showing(plans, scenario.seed, trials, control, visit) {
        ControlFlow::Break(error) => Err(error),
        ControlFlow::Continue(counted) => Ok(counted),
    }
}
