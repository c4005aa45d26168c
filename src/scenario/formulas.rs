//! Expressions that are worked out in the course of a trial: conditions, and numbers such as a
//! modifier. Each has its phase at once, and is read when every metric is known.

use std::cell::RefCell;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::expression::{Guarded, alarm};
use super::node::Node;
use crate::model::{Builder, Fault, Faults, Flag, Slot};

#[derive(Default)]
pub struct Formulas(RefCell<Vec<Formula>>);

struct Formula {
    node: Node,
    phase: usize,
    effect: Effect,
}

/// What is done with an expression's value.
#[derive(Clone)]
pub enum Effect {
    /// If it holds, the first gate; or else the second.
    Opens(Flag, Option<Flag>),
    Shuts(Flag),
    /// It is added to the slot. If any trial finds it out of the range, the run is refused.
    Adds(Slot, RangeInclusive<i64>, Fault),
}

impl Formulas {
    /// Writes the phase that works out `node`.
    pub fn write(&self, node: &Node, effect: Effect, plan: &mut Builder) {
        let phase = match effect {
            Effect::Opens(gate, otherwise) => plan.phase().changes([gate]).changes(otherwise),
            Effect::Shuts(gate) => plan.phase().changes([gate]),
            Effect::Adds(slot, ..) => plan.phase().changes([slot]),
        };
        let phase = phase.rule(|_| {});
        self.0.borrow_mut().push(Formula { node: node.clone(), phase, effect });
    }

    /// Gives each phase its rule.
    pub fn read_all(&self, plan: &mut Builder, faults: &Faults) {
        for formula in self.0.take() {
            faults.keep(formula.read(plan));
        }
    }
}

impl Formula {
    fn read(self, plan: &mut Builder) -> Result<(), Fault> {
        let Formula { node, phase, effect } = self;
        let formula = Guarded::read(&node, plan)?;
        let too_far = match &effect {
            Effect::Adds(_, range, fault)
                if !(formula.expression.is_chance() && range.contains(&1)) =>
            {
                Some(alarm(fault.clone(), plan))
            }
            _ => None,
        };
        let text = format!("{} {node}", node.name());
        let phase = &mut plan.plan.program.phases[phase];
        phase.reads = formula.expression.slots();
        phase.changes.extend(formula.alarm.into_iter().chain(too_far));
        phase.rule = Arc::new(move |play| {
            let value = formula.value(play);
            play.say(|| match effect {
                Effect::Adds(..) => format!("{text}: {value}"),
                _ => format!("{text}: {}", if value != 0 { "yes" } else { "no" }),
            });
            match (&effect, value != 0) {
                (&Effect::Opens(gate, _), true) | (&Effect::Opens(_, Some(gate)), false) => {
                    play.fill(gate, true)
                }
                (&Effect::Shuts(gate), true) => play.lower(gate),
                (Effect::Adds(slot, range, _), true) => {
                    match i64::try_from(value).ok().filter(|value| range.contains(value)) {
                        Some(value) => play.add(*slot, value),
                        None => play.add(too_far.expect("a yes or no is in range"), 1),
                    }
                }
                _ => {}
            }
        });
        Ok(())
    }
}
