//! `reinforce`: SP and leaders arrive from outside the scenario.

use std::sync::Arc;

use super::Orders;
use crate::games::frederick::{Cast, Nation, War};
use crate::model::{Builder, limits};
use crate::scenario::{Checked, Step, StepDef, key};

pub fn def() -> StepDef {
    StepDef {
        name: "reinforce".into(),
        meaning: "SP and leaders join a force from outside the scenario".into(),
        keys: vec![
            key("force", "who receives them").names("forces").required(),
            key("strength", "SP; 0").integer(0..=limits::STRENGTH).or(0),
            key("nation", "theirs; by default the force's, at that time").among(&Nation::NAMES),
            key("leaders", "who start with no force; each arrives once").list(),
        ],
        metrics: vec![],
    }
}

#[derive(Clone)]
pub struct Reinforce {
    force: usize,
    strength: i64,
    nation: Option<Nation>,
    leaders: Vec<usize>,
}

impl Reinforce {
    pub fn read(step: &Step, cast: &mut Cast) -> Option<Self> {
        let keys = step.keys;
        let strength = keys.integer("strength");
        let force = cast.force(keys, "force")?;
        let leaders = cast.bring_in(keys.items("leaders"), force, true);
        Some(Reinforce { force, strength, nation: cast.recruit(keys, force), leaders })
    }
}

impl Orders for Reinforce {
    fn write(&self, war: &Arc<War>, _: &Step, plan: &mut Builder) {
        let Reinforce { force: index, strength, nation, leaders } = self.clone();
        let force = &war.forces[index];
        let nation = nation.or((force.contingents.len() == 1).then_some(force.first_declared));
        let arrivals = || leaders.iter().map(|&leader| &war.leaders[leader]);
        (plan.phase().reads(force.strength_slots().filter(|_| nation.is_none())))
            .changes(force.strength_slots())
            .updates(arrivals().map(|leader| leader.awaited))
            .changes(arrivals().map(|leader| leader.post))
            .rule_on(war, move |war, play| {
                let force = &war.forces[index];
                let nation = nation.unwrap_or_else(|| force.nation(play));
                force.receive(play, nation, strength);
                if strength > 0 {
                    play.say(|| format!("{} +{strength} SP of {}", force.id, nation.name()));
                }
                for leader in leaders.iter().map(|&leader| &war.leaders[leader]) {
                    if play.is(leader.awaited) {
                        play.say(|| format!("{} joins {}", leader.id, force.id));
                        play.set(leader.awaited, false);
                        play.fill(leader.post, force.post());
                    }
                }
            });
    }
}
