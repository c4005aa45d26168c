//! A step's sentences to its acts, for one scenario under one variant. Switches, keys and ratings
//! that never change are known by now, each rule is written out where it is used, and a `for`
//! over a force is written out for each of its stacks.

mod at_once;
mod cards;
mod choices;
mod dice;
mod each;
mod functions;
mod names;
mod orders;
mod phrases;
mod pools;
mod rules;
mod state;
mod tables;
mod units;
mod writing;

pub use orders::STALEMATE;
pub use state::Game;

use super::act::Act;
use super::number::ZERO;
use super::text::Routine;
use super::value::Value;
use crate::model::{Builder, Fault, MetricDef, Slot};
use state::Compiler;

/// The step's acts, and the metrics that they add to. `slots` has those that are known already.
pub fn step(
    game: &Game,
    step: &Routine,
    keys: Vec<(String, Value)>,
    slots: &[(&str, Slot)],
    plan: &mut Builder,
) -> Result<(Vec<Act>, Vec<MetricDef>), Fault> {
    let mut compiler = Compiler::new(game, keys, plan);
    compiler.sentence = step.span.clone();
    let own = game.rules.rules.iter().chain([step]).flat_map(|own| &own.uses.metrics);
    for name in own.map(String::as_str).chain([STALEMATE]) {
        let known = slots.iter().find(|(own, _)| *own == name).map(|&(_, slot)| slot);
        let slots = (known.unwrap_or_else(|| compiler.plan.slot(0)), compiler.variable(ZERO));
        compiler.metrics.insert(name.into(), slots);
    }
    compiler.enter(step, Vec::new(), None, |own| own.body(&step.body))?;
    let (acts, mut metrics) = (compiler.finish(), compiler.declared);
    for metric in &mut metrics {
        metric.yes_no &= compiler.reports.get(&*metric.name).is_none_or(|&most| most <= 1);
    }
    metrics.sort_by_key(|metric| metric.name == STALEMATE);
    Ok((acts, metrics))
}
