//! A modifier or a shift: a number, or an expression that is worked out in play.

use crate::model::limits::MODIFIER;
use crate::model::{Builder, Faults, Play, Slot};
use crate::scenario::{Node, Step, Value};

#[derive(Clone, Default)]
pub struct Amount {
    pub fixed: i64,
    pub formula: Option<Node>,
}

/// An [`Amount`] as a rule reads it.
#[derive(Clone, Copy)]
pub struct Worked {
    fixed: i64,
    pub slot: Option<Slot>,
}

impl Amount {
    pub fn read(node: Option<&Node>, faults: &Faults) -> Amount {
        let Some(node) = node else { return Amount::default() };
        if matches!(node.value, Value::Text(_)) && node.whole().is_none() {
            return Amount { fixed: 0, formula: Some(node.clone()) };
        }
        Amount {
            fixed: faults.keep(node.integer(-MODIFIER..=MODIFIER)).unwrap_or(0),
            formula: None,
        }
    }

    pub fn is_zero(&self) -> bool {
        self.fixed == 0 && self.formula.is_none()
    }

    /// Writes the phase that works it out, if it needs one.
    pub fn write(&self, step: &Step, plan: &mut Builder) -> Worked {
        let slot = self.formula.as_ref().map(|formula| {
            let slot = plan.scratch();
            step.work_out(formula, slot, plan);
            slot
        });
        Worked { fixed: self.fixed, slot }
    }
}

impl Worked {
    pub fn get(self, play: &Play) -> i64 {
        self.slot.map_or(self.fixed, |slot| play.get(slot))
    }
}
