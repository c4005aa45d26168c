//! `transfer`: detaching, merging, and entering or leaving a fortress.

use std::sync::Arc;

use super::Orders;
use crate::games::frederick::{Cast, Force, Fortress, Move, War};
use crate::model::{Builder, Play, Topic, amount, limits, same};
use crate::scenario::{Node, Step, StepDef, key};

pub fn def() -> StepDef {
    StepDef {
        name: "transfer".into(),
        meaning: "SP and leaders pass between friendly forces in one hex".into(),
        keys: vec![
            key("from", "a force").names("forces").required(),
            key("to", "a friendly force").names("forces").required(),
            key("strength", "SP, or \"all\" for every SP and every leader present"),
            key("leader", "who goes along, if he is with `from`"),
            key("enters", "an enemy force outside the fortress").names("forces"),
        ],
        metrics: vec![
            amount("moved", "SP moved", "SP that changed forces").headline(Topic::Detail),
        ],
    }
}

#[derive(Clone, Copy)]
pub struct Transfer {
    from: usize,
    to: usize,
    /// `None` for all.
    strength: Option<i64>,
    leader: Option<usize>,
    enters: Option<usize>,
}

impl Transfer {
    pub fn read(step: &Step, cast: &mut Cast) -> Option<Self> {
        let keys = step.keys;
        let [from, to] = ["from", "to"].map(|key| cast.force(keys, key));
        if keys.get("leader").is_none() {
            keys.require("strength");
        }
        let strength =
            keys.read("strength", |node: &Node| match node.whole() {
                Some(_) => node.integer(0..=limits::STRENGTH).map(Some),
                None if same(&node.to_string(), "all") => Ok(None),
                None => Err(node
                    .mismatch("a number of SP, or \"all\"", "strength = 3, or strength = \"all\"")),
            });
        let leader = keys.get("leader").and_then(|node| cast.leader(node, "to go along"));
        let (from, to, strength) = (from?, to?, strength.unwrap_or(Some(0)));
        cast.check_pair(keys, "to", from, to, true)?;
        if let Some(enemy) =
            leader.filter(|&leader| cast.leaders[leader].nation.side() != cast.side(from))
        {
            let cause =
                format!("`{}` is an enemy of `{}`", cast.leaders[enemy].id, cast.forces[from].id);
            keys.refuse("leader", cause, "name a leader of its own side");
        }
        cast.moves.push(if strength.is_some() {
            Move::Troops { from, to }
        } else {
            Move::Everyone { from, to }
        });
        cast.moves.extend(leader.map(|leader| Move::Leader { leader, from, to }));
        Some(Transfer { from, to, strength, leader, enters: cast.entered(keys, to) })
    }

    /// The fortresses that either force can garrison, if that matters.
    fn gates<'a>(&self, war: &'a War) -> impl Iterator<Item = &'a Fortress> + use<'a> {
        let ends = [self.from, self.to];
        let concerned =
            move |fortress: &&Fortress| ends.iter().any(|end| fortress.garrisons.contains(end));
        war.fortresses.iter().filter(concerned).filter(|_| war.rules.fortress_needs_leader)
    }

    /// Tells how many SP moved, or `None` if the step is skipped.
    fn carry_out(&self, war: &War, play: &mut Play) -> Option<i64> {
        let (from, to) = (&war.forces[self.from], &war.forces[self.to]);
        if self.strength.is_some() && play.is(from.demoralized) {
            play.say(|| format!("skipped: {} is demoralized, and cannot divide", from.id));
            return None;
        }
        let mut escort = war.present(play, from);
        escort.retain(|leader| {
            self.strength.is_none() || self.leader.is_some_and(|l| war.leaders[l].id == leader.id)
        });
        let at_gate = self
            .gates(war)
            .any(|fortress| [from.post(), to.post()].contains(&play.get(fortress.garrison)));
        if at_gate && escort.is_empty() {
            play.say(|| "skipped: SP enter or leave a fortress only with a leader (12.21)".into());
            return None;
        }
        let Some(strength) = self.strength else { return Some(merge(war, play, from, to)) };
        let moved = from.hand_over(play, strength, to);
        play.say(|| format!("{moved} SP pass from {} to {}", from.id, to.id));
        for leader in escort {
            play.say(|| format!("{} goes along", leader.id));
            play.set(leader.post, to.post());
        }
        Some(moved)
    }
}

impl Orders for Transfer {
    fn write(&self, war: &Arc<War>, step: &Step, plan: &mut Builder) {
        let (transfer, from, to) = (*self, &war.forces[self.from], &war.forces[self.to]);
        let counters = step.counters(plan, format!("from {} to {}", from.id, to.id));
        let (ran, moved) = (counters["ran"], counters["moved"]);
        let mut phase = (plan.phase().changes([ran, moved]))
            .updates(from.troop_slots().chain(to.troop_slots()).chain(war.leader_slots(from)))
            .reads(self.gates(war).map(|fortress| fortress.garrison));
        if let Some(enemy) = self.enters {
            phase = phase.reads(war.forces[enemy].strength_slots()).reads(war.leader_slots(to));
            phase = phase.changes(war.capture_slots(to));
        }
        phase.rule_on(war, move |war, play| {
            let Some(count) = transfer.carry_out(war, play) else { return };
            play.add(ran, 1);
            play.add(moved, count);
            if let Some(enemy) = transfer.enters {
                capture_if_alone(war, play, &war.forces[transfer.to], &war.forces[enemy]);
            }
        });
    }
}

/// Every SP and every leader present joins `to`, bringing any demoralization. Tells how many SP.
pub fn merge(war: &War, play: &mut Play, from: &Force, to: &Force) -> i64 {
    let shaken = play.is(from.demoralized);
    let moved = from.hand_over(play, from.strength(play), to);
    play.say(|| format!("all of {} joins {}: {moved} SP", from.id, to.id));
    for leader in war.present(play, from) {
        play.set(leader.post, to.post());
    }
    if shaken {
        to.demoralize(play);
    }
    moved
}

/// Leaders with no SP who enter a hex of enemy SP are captured (8.3). Tells whether that applies.
pub fn capture_if_alone(war: &War, play: &mut Play, force: &Force, enemy: &Force) -> bool {
    let alone =
        war.rules.lone_leader_capture && force.strength(play) == 0 && enemy.strength(play) > 0;
    if alone {
        play.say(|| format!("{} has no SP, and enters the hex of {} (8.3)", force.id, enemy.id));
        war.capture_leaders(play, force);
    }
    alone
}
