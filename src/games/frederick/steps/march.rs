//! `march`: the roll for movement, attrition on a forced march, and what is found on arrival.

use std::sync::Arc;

use super::Orders;
use super::attrition::{Wear, suffer};
use super::transfer::{capture_if_alone, merge};
use crate::games::frederick::{Cast, Force, Move, Season, War};
use crate::model::{Builder, Choice, DecisionId, Die, Flag, Play, Topic, amount, chance, limits};
use crate::scenario::{Checked, Counters, GOAL, Step, StepDef, key};

pub fn def() -> StepDef {
    StepDef {
    name: "march".into(),
    meaning: "a force rolls for movement; skipped if it has no leader".into(),
    keys: vec![
        key("force", "who marches").names("forces").required(),
        key("distance", "movement points, terrain included").integer(0..=limits::MODIFIER).required(),
        key("forced", "a forced march, which risks attrition; false").flag(),
        key("leaves_enemy", "it starts in an enemy-occupied hex; false").flag(),
        key(
            "initiative",
            "with `reduce_initiative`, what he declares, or `goal`; by default the least that guarantees arrival",
        ).integer(0..=limits::MODIFIER).or_word(GOAL),
        key("must_reach_supply", "he may not declare less than guarantees arrival; false").flag(),
        key("enters", "an enemy force found on arrival, with no friendly SP there").names("forces"),
        key("picks_up", "a friendly force that joins on arrival").names("forces"),
        key("to", "a fortress that it arrives at").names("fortresses"),
    ],
    metrics: vec![
        chance("arrived", "arrives", "its movement covered the cost")
            .headline(Topic::Outcome),
        amount("movement", "movement points", "the roll's total, at most 6"),
        amount("losses", "SP lost", "SP lost to attrition, those picked up included")
            .headline(Topic::Loss),
    ],
}
}

const FARTHEST: i64 = 6;

#[derive(Clone, Copy)]
pub struct March {
    force: usize,
    distance: i64,
    forced: bool,
    leaves_enemy: bool,
    declared: Option<i64>,
    must_reach_supply: bool,
    enters: Option<usize>,
    picks_up: Option<usize>,
    to: Option<usize>,
}

impl March {
    pub fn read(step: &Step, cast: &mut Cast) -> Option<Self> {
        let keys = step.keys;
        let force = cast.force(keys, "force");
        let picks_up = cast.force(keys, "picks_up");
        let march = March {
            distance: keys.integer("distance"),
            forced: keys.flag("forced"),
            leaves_enemy: keys.flag("leaves_enemy"),
            declared: (!keys.is_other_form("initiative"))
                .then(|| keys.given("initiative"))
                .flatten(),
            must_reach_supply: keys.flag("must_reach_supply"),
            to: cast.fortress(keys, "to"),
            enters: cast.entered(keys, force?),
            force: force?,
            picks_up,
        };
        cast.check_in_field(keys, "force", march.force, "march");
        if let Some(from) = picks_up {
            cast.check_pair(keys, "picks_up", march.force, from, true)?;
            cast.moves.push(Move::Everyone { from, to: march.force });
        }
        Some(march)
    }
}

/// A march in play.
struct MarchInPlay {
    war: Arc<War>,
    orders: March,
    counters: Counters,
    /// It rolled attrition.
    worn: Flag,
    /// It rolled attrition with no SP, so those that it picks up will suffer it.
    owing: Flag,
    /// It has arrived, and has not been captured.
    there: Flag,
    /// Of the initiative to declare, if that is left to the goal.
    decision: Option<DecisionId>,
}

impl Orders for March {
    fn write(&self, war: &Arc<War>, step: &Step, plan: &mut Builder) {
        let force = &war.forces[self.force];
        let pace = if self.forced { "force-march" } else { "march" };
        let counters = step.counters(plan, format!("{} {pace} {}", force.id, self.distance));
        let [worn, owing, there] = [(); 3].map(|()| plan.scratch());
        let losses = counters["losses"];
        let decision = step.keys.is_other_form("initiative").then(|| {
            force.decision(step, "initiative", Arc::new(|value| format!("declare {value}")), plan)
        });
        let march = Arc::new(MarchInPlay {
            war: war.clone(),
            orders: *self,
            counters,
            worn,
            owing,
            there,
            decision,
        });

        let die = plan.die(6, format!("march of {}", force.id.key()));
        (plan.phase().reads(war.initiative_slots(force)).reads([war.season]).rolls([die]))
            .reads(force.strength_slots().filter(|_| march.passes_on_attrition()))
            .changes(["ran", "arrived", "movement"].map(|name| march.counters[name]))
            .changes([worn, owing, there])
            .chooses(decision.is_some())
            .rule_on(&march, move |march, play| march.set_out(play, die));
        if self.forced {
            let wear = Wear { force: self.force, due: Some(worn), losses, purpose: "attrition" };
            suffer(war, step, plan, wear);
        }
        plan.gated(there, |plan| {
            self.enters.into_iter().for_each(|enemy| write_encounter(&march, enemy, plan));
            self.picks_up
                .into_iter()
                .for_each(|friend| write_pickup(war, self.force, friend, plan));
            if march.passes_on_attrition() {
                let purpose = "attrition of the new troops";
                let wear = Wear { force: self.force, due: Some(owing), losses, purpose };
                suffer(war, step, plan, wear);
            }
            self.to
                .into_iter()
                .for_each(|fortress| write_shared_morale(war, self.force, fortress, plan));
        });
    }
}

impl MarchInPlay {
    fn force(&self) -> &Force {
        &self.war.forces[self.orders.force]
    }

    /// A lone leader's attrition falls on the troops that he picks up (5.2).
    fn passes_on_attrition(&self) -> bool {
        self.war.rules.pickup_attrition && self.orders.forced && self.orders.picks_up.is_some()
    }

    fn set_out(&self, play: &mut Play, die: Die) {
        let (war, march, force) = (&self.war, &self.orders, self.force());
        if war.commander(play, force).is_none() {
            return play.say(|| format!("skipped: {} has no leader", force.id));
        }
        play.add(self.counters["ran"], 1);
        let cost = self.cost(play);
        let winter = i64::from(play.get(war.season) == Season::Winter);
        let initiative = self.initiative_used(play, cost + winter - 1, cost);
        let cold = if winter > 0 { ", -1 for winter" } else { "" };
        play.say(|| format!("{cost} to cover, at +{initiative} for initiative{cold}"));
        let total = play.roll(die) + initiative - winter;
        let movement = total.min(FARTHEST);
        let arrived = movement >= cost;
        let verdict = if arrived { "arrives" } else { "falls short" };
        play.say(|| format!("total {total}: moves {movement} of {cost}, and {verdict}"));
        play.add(self.counters["movement"], movement);
        play.add(self.counters["arrived"], arrived);
        play.fill(self.there, arrived);
        let limit = war.rules.forced_march_loss_at;
        if march.forced && total >= limit {
            play.say(|| {
                format!("a total of {limit} or more on a forced march brings attrition (5.2)")
            });
            play.fill(self.worn, true);
            play.fill(self.owing, self.passes_on_attrition() && force.strength(play) == 0);
        }
    }

    /// Leaving an enemy-occupied hex costs one more (5.43).
    fn cost(&self, play: &mut Play) -> i64 {
        let leaving = self.orders.leaves_enemy && self.war.rules.leave_cost;
        if leaving {
            play.say(|| "+1 to the cost for leaving the enemy (5.43)".into());
        }
        self.orders.distance + i64::from(leaving)
    }

    /// On a forced march he may declare less than he has, but out of supply no less than
    /// guarantees arrival (5.2). `enough` is what arrives on a roll of 1.
    fn initiative_used(&self, play: &mut Play, enough: i64, cost: i64) -> i64 {
        let has = self.war.initiative(play, self.force());
        if !(self.orders.forced && self.war.rules.reduce_initiative) {
            return has;
        }
        let guarantee = if cost <= FARTHEST { enough.clamp(0, has) } else { has };
        let least = if self.orders.must_reach_supply { guarantee } else { 0 };
        let fixed = self.orders.declared.map_or(guarantee, |declared| declared.clamp(least, has));
        // No march is longer, so more could only add attrition.
        let others = (least..=has.min(FARTHEST)).filter(|&own| own != fixed);
        let declared = (self.decision).map_or(fixed, |own| {
            play.choose(own, &Vec::from_iter([fixed].into_iter().chain(others)))
        });
        let (by, words) =
            (&self.force().id, || format!("{declared} of his initiative of {has} (5.2)"));
        play.say(|| format!("declares {}", words()));
        play.chose(|| Choice {
            key: "initiative",
            by: by.key().into(),
            value: declared,
            words: words(),
        });
        declared
    }
}

/// Leaders with no SP are captured by SP that enter their hex; or when they enter a hex of
/// enemy SP (8.3), which ends the step.
fn write_encounter(march: &Arc<MarchInPlay>, enemy: usize, plan: &mut Builder) {
    let war = &march.war;
    let mut phase = plan.phase().changes([march.there]);
    for force in [march.force(), &war.forces[enemy]] {
        phase = phase
            .reads(force.strength_slots())
            .reads(war.leader_slots(force))
            .changes(war.capture_slots(force));
    }
    phase.rule_on(march, move |march, play| {
        let (war, marcher) = (&march.war, march.force());
        let enemy = &war.forces[enemy];
        if marcher.strength(play) > 0 && enemy.strength(play) == 0 {
            war.capture_leaders(play, enemy);
        } else if capture_if_alone(war, play, marcher, enemy) {
            play.lower(march.there);
        }
    });
}

/// The friend's SP and present leaders join, and the whole is demoralized if either was.
fn write_pickup(war: &Arc<War>, marcher: usize, friend: usize, plan: &mut Builder) {
    let [to, from] = [marcher, friend].map(|force| &war.forces[force]);
    let slots = to.troop_slots().chain(from.troop_slots()).chain(war.leader_slots(from));
    plan.phase().updates(slots).rule_on(war, move |war, play| {
        merge(war, play, &war.forces[friend], &war.forces[marcher]);
    });
}

/// The marcher and a friendly garrison share a demoralization, unless morale is separate (E).
fn write_shared_morale(war: &Arc<War>, marcher: usize, fortress: usize, plan: &mut Builder) {
    if war.rules.separate_morale {
        return;
    }
    let (force, place) = (&war.forces[marcher], &war.fortresses[fortress]);
    let everyone = war.garrisons(place, force.side).chain([force]);
    let troops = everyone.clone().flat_map(|force| force.troop_slots());
    let phase = plan.phase().reads([place.garrison]).reads(troops);
    phase.changes(everyone.map(|force| force.demoralized)).rule_on(war, move |war, play| {
        let force = &war.forces[marcher];
        let Some(garrison) = war.garrison(play, &war.fortresses[fortress], force.side) else {
            return;
        };
        // A force with no SP neither is nor becomes demoralized.
        if play.is(force.demoralized) || play.is(garrison.demoralized) {
            force.demoralize(play);
            garrison.demoralize(play);
        }
    });
}
