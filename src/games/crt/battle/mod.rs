//! `battle`: its keys and metrics, and the order of its phases.

mod round;

use std::sync::Arc;

use super::Theater;
use super::forces::Force;
use crate::model::{Builder, Flag, Kind, Slot, Topic, amount, chance};
use crate::scenario::{Checked, Counters, Step, StepDef, key};

const MOST_ROUNDS: i64 = 10_000;

pub fn def() -> StepDef {
    StepDef {
        name: "battle".into(),
        meaning:
            "one force attacks another on the table; skipped if either is gone. It also has the \
              metric `result.CELL` for each cell: the times that it came up"
                .into(),
        keys: vec![
            key("attacker", "a force").required(),
            key("defender", "another").required(),
            key("modifier", "added to the roll; 0").modifier(),
            key("shift", "columns to the right, which favors the attacker; 0").modifier(),
            key("rounds", "the most that are fought: it ends when a side is gone or retreats; 1")
                .integer(1..=MOST_ROUNDS)
                .or(1),
            key(
                "choose",
                "which side of a result's `or` is taken: `first` (the default) or `other`",
            )
            .words(&["first", "other"]),
        ],
        metrics: vec![
            amount("rounds", "rounds fought", "how many times the table was rolled on"),
            chance("cancelled", "attack cancelled", "a round was too weak for the table")
                .headline(Topic::Detail),
            amount("attacker_losses", "attacker's losses", "strength or steps that it lost")
                .headline(Topic::Loss),
            chance("attacker_eliminated", "attacker eliminated", "it lost all that it had")
                .headline(Topic::Detail),
            amount("attacker_retreats", "attacker's retreat in hexes", "none if it is gone")
                .headline(Topic::Detail),
            amount("defender_losses", "defender's losses", "strength or steps that it lost")
                .headline(Topic::Loss),
            chance("defender_eliminated", "defender eliminated", "it lost all that it had")
                .headline(Topic::Detail),
            amount("defender_retreats", "defender's retreat in hexes", "none if it is gone")
                .headline(Topic::Detail),
        ],
    }
}

pub const SIDES: [&str; 2] = ["attacker", "defender"];

#[derive(Clone, Copy)]
pub struct Battle {
    /// The attacker, then the defender.
    forces: [usize; 2],
    pub modifier: i64,
    pub shift: i64,
    rounds: u32,
    pub takes_other: bool,
}

/// A battle in play.
pub struct BattleInPlay {
    pub theater: Arc<Theater>,
    pub orders: Battle,
    pub counters: Counters,
    /// Counts each of the rules' cells.
    pub results: Vec<Slot>,
    /// The attacker's losses, elimination and retreats, then the defender's.
    pub fates: [[Slot; 3]; 2],
    /// Up until the battle ends.
    pub going: Flag,
}

impl BattleInPlay {
    pub fn forces(&self) -> [&Force; 2] {
        self.orders.forces.map(|force| &self.theater.forces[force])
    }
}

impl Battle {
    pub fn read(step: &Step, forces: &[Force]) -> Option<Battle> {
        let keys = step.keys;
        let ids: Vec<&str> = forces.iter().map(|force| force.id.as_str()).collect();
        let [attacker, defender] = SIDES.map(|side| keys.choice(side, "force", &ids));
        if attacker.is_some() && attacker == defender {
            keys.refuse("defender", "a force cannot attack itself", "name another force");
        }
        Some(Battle {
            modifier: keys.integer("modifier"),
            shift: keys.integer("shift"),
            rounds: keys.integer("rounds") as u32,
            takes_other: keys.word("choose") == "other",
            forces: [attacker?, defender?],
        })
    }

    pub fn write(self, theater: &Arc<Theater>, step: &Step, plan: &mut Builder) {
        let ids = self.forces.map(|force| &theater.forces[force].id);
        let counters = step.counters(plan, format!("{} attacks {}", ids[0], ids[1]));
        for (side, id) in SIDES.into_iter().zip(ids) {
            counters.defeat(plan, &format!("{side}_eliminated"), format!("forces.{id}.strength"));
        }
        let result = |(text, _): &(String, _)| {
            let (slot, metric) =
                counters.extra(plan, &chance("result", "", "").topic(Topic::Outcome));
            metric.name = format!("{}.result.{text}", step.id);
            metric.label = format!("result {text}").into();
            if self.rounds > 1 {
                // Several can come up in one battle, and one more than once.
                (metric.kind, metric.yes_no, metric.topic) = (Kind::Amount, false, Topic::Detail);
            }
            slot
        };
        let results = theater.rules.cells.iter().map(result).collect();
        let (ran, going) = (counters["ran"], plan.scratch());
        let fates = SIDES.map(|side| {
            ["losses", "eliminated", "retreats"].map(|name| counters[&format!("{side}_{name}")])
        });
        let battle = BattleInPlay {
            theater: theater.clone(),
            orders: self,
            counters,
            results,
            fates,
            going,
        };
        let battle = Arc::new(battle);

        let left = battle.forces().map(|force| force.left);
        let phase = plan.phase().reads(left).changes([ran, going.raw()]);
        phase.rule_on(&battle, move |battle, play| {
            if let Some(gone) = battle.forces().into_iter().find(|force| !play.is(force.left)) {
                return play.say(|| format!("skipped: {} is gone", gone.id));
            }
            play.add(ran, 1);
            play.fill(going, true);
        });
        // Even one round is a loop, so that it has the dice of a longer battle's first.
        plan.gated(going, |plan| plan.repeat(self.rounds, |plan| round::write(&battle, plan)));
    }
}
