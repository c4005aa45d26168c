//! `restore`: no rule of the game, but a way to ask about a season of like battles.

use std::sync::Arc;

use super::Orders;
use crate::games::frederick::{Cast, War};
use crate::model::Builder;
use crate::scenario::{Step, StepDef, key};

pub fn def() -> StepDef {
    StepDef {
        name: "restore".into(),
        meaning: "forces return to their starting strength and morale; leaders stay as they are"
            .into(),
        keys: vec![key("force", "a force, or a list of them; by default every force").list()],
        metrics: vec![],
    }
}

pub struct Restore {
    forces: Vec<usize>,
}

impl Restore {
    pub fn read(step: &Step, cast: &Cast) -> Option<Self> {
        let Some(named) = step.keys.get("force") else {
            return Some(Restore { forces: (0..cast.forces.len()).collect() });
        };
        let ids: Vec<&str> = cast.forces.iter().map(|force| force.id.key()).collect();
        let forces =
            named.items().iter().map(|node| step.keys.faults.keep(node.choice("force", &ids)));
        Some(Restore { forces: forces.collect::<Option<_>>()? })
    }
}

impl Orders for Restore {
    fn write(&self, war: &Arc<War>, _: &Step, plan: &mut Builder) {
        for force in self.forces.iter().map(|&force| &war.forces[force]) {
            let starts = &plan.plan.program.start;
            let first: Vec<_> =
                force.troop_slots().map(|slot| (slot, starts[slot.index()])).collect();
            let id = force.id.clone();
            plan.phase().updates(force.troop_slots()).rule(move |play| {
                play.say(|| format!("{id} restored to its starting strength and morale"));
                first.iter().for_each(|&(slot, value)| play.set(slot, value));
            });
        }
    }
}
