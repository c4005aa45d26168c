//! An expression as a rule uses it. A rule cannot fail, so it notes an overflow in a hidden
//! metric, for which the results are refused.

use super::metrics;
use super::tree::Expression;
use crate::model::{Builder, Fault, Gauge, Play, Slot};
use crate::scenario::node::Node;

pub struct Guarded {
    pub expression: Expression,
    /// Counts its overflows, if it can have any.
    pub alarm: Option<Slot>,
}

impl Guarded {
    /// Reads `node` over the metrics that the plan has so far.
    pub fn read(node: &Node, plan: &mut Builder) -> Result<Guarded, Fault> {
        let expression = metrics::read(node, &plan.plan)?;
        if expression.bound().is_some() {
            return Ok(Guarded { expression, alarm: None });
        }
        let cause = "this overflows: a sum or a product in it passes 10^38, or a question that it \
                     uses passes the limit of ±1,000,000,000,000; or it divides by 0";
        let fault =
            node.fault(cause, "ask it with smaller numbers, and divide only inside an `if`");
        if expression.slots().is_empty() && expression.value(&|_| 0).is_none() {
            return Err(fault);
        }
        Ok(Guarded { expression, alarm: Some(alarm(fault, plan)) })
    }

    pub fn value(&self, play: &mut Play) -> i128 {
        let value = self.expression.value(&|slot| play.get(slot));
        if value.is_none() {
            play.add(self.alarm.expect("what has a bound does not overflow"), 1);
        }
        value.unwrap_or(0)
    }
}

/// A count that, if it is above 0 in any trial, has the run refused with `fault`.
pub fn alarm(fault: Fault, plan: &mut Builder) -> Slot {
    let alarm = plan.slot(0);
    plan.refuse_by(Gauge::any([alarm]), vec![fault]);
    alarm
}
