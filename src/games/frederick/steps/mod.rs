//! One file for each kind of step: its keys, its metrics and its rules.

mod attrition;
pub mod battle;
mod end_turn;
pub mod march;
mod reinforce;
mod restore;
pub mod siege;
mod transfer;

use std::sync::Arc;

use super::cast::Cast;
use super::war::War;
use crate::model::Builder;
use crate::scenario::{Step, StepDef};

/// A step whose keys have been read.
pub trait Orders {
    /// Declares its metrics and writes its phases.
    fn write(&self, war: &Arc<War>, step: &Step, plan: &mut Builder);
}

pub fn defs() -> Vec<StepDef> {
    vec![
        battle::def(),
        siege::def(),
        attrition::def(),
        march::def(),
        transfer::def(),
        reinforce::def(),
        restore::def(),
        end_turn::def(),
    ]
}

/// The orders of each step; `None` where a fault was kept.
pub fn read_all(steps: &[Step], cast: &mut Cast) -> Vec<Option<Box<dyn Orders>>> {
    // Other steps may name a leader who arrives later, or a force that garrisons later.
    let mut order: Vec<&Step> = steps.iter().collect();
    order.sort_by_key(|step| step.def.name != "reinforce");
    let sieges = steps.iter().filter(|step| step.def.name == "siege");
    sieges.for_each(|step| siege::post_garrison(step, cast));
    let mut orders: Vec<_> = steps.iter().map(|_| None).collect();
    for step in order {
        orders[step.index] = read(step, cast);
    }
    orders
}

fn read(step: &Step, cast: &mut Cast) -> Option<Box<dyn Orders>> {
    Some(match &*step.def.name {
        "battle" => Box::new(battle::Battle::read(step, cast)?),
        "siege" => Box::new(siege::Siege::read(step, cast)?),
        "attrition" => Box::new(attrition::Attrition::read(step, cast)?),
        "march" => Box::new(march::March::read(step, cast)?),
        "transfer" => Box::new(transfer::Transfer::read(step, cast)?),
        "reinforce" => Box::new(reinforce::Reinforce::read(step, cast)?),
        "restore" => Box::new(restore::Restore::read(step, cast)?),
        "end-turn" => Box::new(end_turn::EndTurn::read(step, cast)),
        other => unreachable!("`{other}` is not among the steps"),
    })
}
