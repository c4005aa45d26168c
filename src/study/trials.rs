//! Every trial's own values, for `--keep-trials`.

use std::ops::ControlFlow;

use super::case_plans::{CasePlans, is_reported};
use crate::engine::Control;
use crate::engine::dice::BLOCK;
use crate::engine::sample::{NO_VALUE, each_block};
use crate::model::Error;
use crate::scenario::{Case, Scenario};

/// Some consecutive trials of one case under one variant.
pub struct Block<'a> {
    pub case: &'a Case,
    pub variant: &'a str,
    pub first_trial: u64,
    /// Each metric with its value in each trial.
    pub columns: Vec<(&'a str, &'a [Option<i64>])>,
}

/// Plays the scenario's trials and hands them to `keep`. If it is stopped, it first brings all
/// cases to the same number. Tells how many each has had.
pub fn stream(
    scenario: &Scenario,
    control: Control,
    mut keep: impl FnMut(&Block) -> Result<(), Error>,
) -> Result<u64, Error> {
    const ROUND: usize = 1 << 17;
    let cases = scenario.cases.count();
    let stride = (ROUND / cases).max(1).next_multiple_of(BLOCK) as u64;
    let mut done = 0;
    while done < scenario.trials && !control.is_stopped() {
        let trials = done..scenario.trials.min(done + stride);
        for case in 0..cases {
            let CasePlans { case, plans, rules } = CasePlans::of(scenario, case)?;
            let flow = each_block(
                &plans,
                scenario.seed,
                trials.clone(),
                |first_trial, variant, columns| {
                    let plan = &plans[variant];
                    let all = plan.metrics.iter().zip(columns);
                    let reported = all.filter(|(metric, _)| is_reported(scenario, plan, metric));
                    let known = |values: &[i64]| {
                        values.iter().map(|&value| (value != NO_VALUE).then_some(value)).collect()
                    };
                    let values: Vec<(&str, Vec<_>)> = reported
                        .map(|(metric, values)| (metric.name.as_str(), known(values)))
                        .collect();
                    let columns =
                        values.iter().map(|(name, values)| (*name, values.as_slice())).collect();
                    let kept = keep(&Block {
                        case: &case,
                        variant: &rules[variant].name,
                        first_trial,
                        columns,
                    });
                    kept.map_or_else(ControlFlow::Break, ControlFlow::Continue)
                },
            );
            if let ControlFlow::Break(error) = flow {
                return Err(error);
            }
            (control.progress)(trials.end - trials.start);
        }
        done = trials.end;
    }
    Ok(done)
}
