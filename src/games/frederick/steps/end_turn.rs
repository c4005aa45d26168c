//! `end-turn`: the date, wounds, the exchange of prisoners, and morale.

use std::cmp::Reverse;
use std::sync::Arc;

use super::Orders;
use crate::games::frederick::{Cast, Date, Leader, Nation, Post, Side, War};
use crate::model::{Builder, Play, Slot};
use crate::scenario::{Step, StepDef, key};

pub fn def() -> StepDef {
    StepDef {
        name: "end-turn".into(),
        meaning:
            "the date moves on, wounds heal, prisoners are exchanged, and forces try to recover"
                .into(),
        keys: vec![key(
            "to",
            "a date: end turns until it first comes, counting from the scenario's start",
        )],
        metrics: vec![],
    }
}

pub struct EndTurn {
    /// How many turns after the scenario's start it runs to.
    to: Option<i64>,
}

impl EndTurn {
    pub fn read(step: &Step, cast: &mut Cast) -> Self {
        let to = step.keys.read("to", Date::read).map(|date| cast.opening.date.until(date));
        cast.turn_ends += to.map_or(step.passes, |turns| turns as u64);
        EndTurn { to }
    }
}

impl Orders for EndTurn {
    fn write(&self, war: &Arc<War>, _: &Step, plan: &mut Builder) {
        let Some(turns) = self.to else { return write_turn_end(war, plan) };
        let (early, turn) = (plan.scratch(), war.turn);
        let check = |plan: &mut Builder| {
            let phase = plan.phase().reads([turn]).updates([early]);
            phase.rule(move |play| play.set(early, play.get(turn) <= turns));
        };
        check(plan);
        plan.gated(early, |plan| {
            plan.repeat(turns as u32, |plan| {
                write_turn_end(war, plan);
                check(plan);
            });
        });
    }
}

pub fn write_turn_end(war: &Arc<War>, plan: &mut Builder) {
    plan.phase().updates([war.turn, war.season.raw(), war.ahead]).rule_on(war, advance_date);
    for index in (0..war.leaders.len()).filter(|_| war.rules.leaders_roll) {
        let Leader { healing, sickbed, post, .. } = war.leaders[index];
        let phase = plan.phase().needs([healing]).updates([healing, sickbed.raw()]).changes([post]);
        phase.rule_on(war, move |war, play| heal(play, &war.leaders[index]));
    }
    for group in &war.exchange {
        write_troop_exchange(war, group, plan);
        write_leader_exchange(war, group, plan);
    }
    (0..war.forces.len()).for_each(|force| write_recovery(war, force, plan));
}

fn advance_date(war: &War, play: &mut Play) {
    let turn = play.get(war.turn) + 1;
    let date = war.opens.after(turn - 1);
    play.say(|| format!("the turn ends: it is now {date}"));
    play.set(war.turn, turn);
    play.set(war.season, date.season());
    play.set(war.ahead, War::turns_ahead(war.turn_ends, turn));
}

/// A wounded leader rejoins the force that he was with (9.44).
fn heal(play: &mut Play, leader: &Leader) {
    play.add(leader.healing, -1);
    if !play.is(leader.healing) {
        play.say(|| format!("{} has recovered from his wound (9.44)", leader.id));
        play.fill(leader.post, play.get(leader.sickbed));
        play.set(leader.sickbed, Post::None);
    }
}

/// The slots of a side's SP held prisoner, among the nations of one exchange group.
fn held(war: &War, group: &[Nation], side: Side) -> Vec<Slot> {
    let own =
        war.prisoners.iter().filter(|(nation, _)| nation.side() == side && group.contains(nation));
    own.map(|&(_, slot)| slot).collect()
}

/// SP are traded one for one, released in nation order, and leave the scenario.
fn write_troop_exchange(war: &War, group: &[Nation], plan: &mut Builder) {
    let sides = Side::BOTH.map(|side| held(war, group, side));
    if sides.iter().any(Vec::is_empty) {
        return;
    }
    plan.phase().needs(sides[0].clone()).needs(sides[1].clone()).updates(sides.concat()).rule(
        move |play| {
            let total = |slots: &[Slot]| slots.iter().map(|&slot| play.get(slot)).sum::<i64>();
            let traded = total(&sides[0]).min(total(&sides[1]));
            for slots in &sides {
                let mut left = traded;
                for &slot in slots {
                    let released = left.min(play.get(slot));
                    play.add(slot, -released);
                    left -= released;
                }
            }
            play.say(|| format!("{traded} SP of each side are exchanged"));
        },
    );
}

/// Leaders are traded one for one: the highest-ranked first, or the weakest if the captor
/// chooses (E).
fn write_leader_exchange(war: &Arc<War>, group: &[Nation], plan: &mut Builder) {
    let queues = Side::BOTH.map(|side| {
        let own = |nation: Nation| nation.side() == side && group.contains(&nation);
        let mut queue: Vec<_> = war.seniority.iter().copied().enumerate().collect();
        queue.retain(|&(_, leader)| own(war.leaders[leader].nation));
        if war.rules.captor_chooses {
            queue.sort_by_key(|&(place, leader)| {
                let ratings = war.leaders[leader].ratings;
                (ratings.initiative + ratings.attack + ratings.defense, Reverse(place))
            });
        }
        queue.into_iter().map(|(_, leader)| leader).collect::<Vec<_>>()
    });
    if queues.iter().any(Vec::is_empty) {
        return;
    }
    let everyone = || queues.iter().flatten().map(|&leader| &war.leaders[leader]);
    (plan.phase().needs(everyone().take(queues[0].len()).map(|leader| leader.captive)))
        .updates(everyone().map(|leader| leader.captive))
        .changes(everyone().map(|leader| leader.post))
        .rule_on(war, move |war, play| {
            let [ours, theirs] = queues.each_ref().map(|queue| {
                let leaders = queue.iter().map(|&leader| &war.leaders[leader]);
                leaders.filter(|leader| play.is(leader.captive)).collect::<Vec<_>>()
            });
            for (one, other) in ours.into_iter().zip(theirs) {
                play.say(|| format!("{} is exchanged for {}", one.id, other.id));
                for leader in [one, other] {
                    play.fill(leader.post, play.get(leader.captive));
                    play.set(leader.captive, Post::None);
                }
            }
        });
}

/// A demoralized force recovers on a d6 plus its commander's printed initiative, or a natural 6.
fn write_recovery(war: &Arc<War>, index: usize, plan: &mut Builder) {
    let force = &war.forces[index];
    let die = plan.die(6, format!("morale of {}", force.id.key()));
    let phase = plan.phase().needs([force.demoralized]).reads(war.leader_slots(force)).rolls([die]);
    phase.changes([force.demoralized]).rule_on(war, move |war, play| {
        let force = &war.forces[index];
        let initiative = war.ratings(play, force).initiative;
        let needed = (war.rules.recovery_at - initiative).min(6);
        play.say(|| {
            format!("{}, with initiative {initiative}: recovery on {needed} or more", force.id)
        });
        let recovers = play.at_least(die, needed);
        let verdict = if recovers { "recovered" } else { "still demoralized" };
        play.say(|| format!("{}: {verdict}", force.id));
        if recovers {
            play.lower(force.demoralized);
        }
    });
}
