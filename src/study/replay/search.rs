//! Finds the first trial in which a condition holds, at the speed of sampling.

use std::ops::{ControlFlow, Range};

use super::Found;
use crate::engine::Control;
use crate::engine::dice::BLOCK;
use crate::engine::sample::each_block;
use crate::model::Error;
use crate::scenario::{Key, Node, Scenario};

const QUESTION: &str = "questions.the condition";

/// The first of `trials` in which `condition` holds at the end, under any variant.
pub fn find(
    scenario: &Scenario,
    case: usize,
    condition: &Node,
    trials: Range<u64>,
    control: Control,
) -> Result<Option<Found>, Error> {
    let situation = scenario.situation(case)?;
    let question = Node { key: Key::new(QUESTION, condition.place.clone()), ..condition.clone() };
    let (mut names, mut plans, mut error) = (Vec::new(), Vec::new(), None);
    for variant in situation.variants.iter() {
        // A variant that changes the cast may lack a metric that the others have.
        match scenario.write_plan(&situation, &variant.clone().setting(question.clone())) {
            Ok(mut plan) => {
                scenario.prepare(&mut plan, variant, control)?;
                plan.retain(|metric| metric.name == QUESTION || metric.is_overflow());
                names.push(&variant.name);
                plans.push(plan);
            }
            Err(own) => error = error.or(Some(own)),
        }
    }
    if let Some(error) = error.filter(|_| plans.is_empty()) {
        return Err(error);
    }

    let (from, mut firsts) = (trials.start, vec![None; plans.len()]);
    let blocks = from - from % BLOCK as u64..trials.end;
    let search = each_block(&plans, scenario.seed, blocks, control, |first, plan, columns| {
        let any = |metric: usize| columns[metric].iter().copied().max().unwrap_or(0);
        if let Err(fault) = plans[plan].check_overflows(any) {
            return ControlFlow::Break(Err(fault));
        }
        let question = plans[plan].metric(QUESTION).expect("the plan keeps it");
        let mut answers = (first..).zip(columns[question]);
        firsts[plan] =
            answers.find(|&(trial, &holds)| holds != 0 && trial >= from).map(|hit| hit.0);
        if plan + 1 < plans.len() {
            return ControlFlow::Continue(());
        }
        (control.progress)(columns[0].len() as u64);
        let earliest = firsts.iter().flatten().min();
        earliest.map_or(ControlFlow::Continue(()), |&at| ControlFlow::Break(Ok(at)))
    });
    Ok(search.break_value().transpose()?.map(|trial| {
        let under = names.into_iter().zip(firsts).filter(|&(_, first)| first == Some(trial));
        let under = under.map(|(name, _)| name.clone()).collect();
        Found { condition: condition.to_string(), from, trial, under }
    }))
}
