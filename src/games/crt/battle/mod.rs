//! `battle`: its keys and metrics, and the order of its phases.

mod aim;
mod choices;
mod effects;
mod orders;
mod shot;

pub use orders::Orders;

use std::sync::Arc;

use super::forces::Force;
use super::{Theater, switches};
use crate::model::{Builder, Flag, Harm, Kind, MetricDef, Slot, Topic, amount, chance};
use crate::scenario::{Counters, GOAL, Step, StepDef, key};
use choices::BreakingOff;

const MOST_ROUNDS: i64 = 10_000;

pub fn def() -> StepDef {
    const EACH: &str = "one for each side";
    let keys = [
        key("attacker", "a force").names("forces").required(),
        key("defender", "another").names("forces").required(),
        key(
            "modifier",
            "added to the attacker's roll: a number, an expression, or `{ attacker \
            = 1, defender = -1 }` where both fire; 0",
        )
        .modifier()
        .also(EACH),
        key(
            "shift",
            "columns to the right, which favors the side that rolls. It is written \
            like `modifier`; 0",
        )
        .modifier()
        .also(EACH),
        key("rounds", "the most that are fought: it ends when a side is gone or retreats; 1")
            .integer(1..=MOST_ROUNDS)
            .or(1),
        key(
            "choose",
            "which side of a result's `or` is taken: `first` (the default), `other`, `goal`, \
            or `{ attacker = \"first\", defender = \"other\" }`",
        )
        .words(&["first", "other", GOAL])
        .also(EACH),
        key(
            "break_off",
            "`never` (the default); or `goal`, to let the attacker leave after any round. The metric \
            `broken_off` counts that",
        )
        .words(&["never", GOAL]),
        key("fire", "who rolls: `attacker` (the default), `both` at once, or `defender-first`")
            .words(&["attacker", "both", "defender-first"]),
        key(
            "terrain",
            "which line of headings is used, if the table has several; or one for \
            each side",
        ),
        key(
            "column",
            "the heading of the column that is used whatever the strengths; or one \
            for each side",
        ),
    ];
    let [roll, column] = of_a_roll();
    StepDef {
        name: "battle".into(),
        meaning:
            "one force attacks another on the table; skipped if either is gone. It also has the \
              metric `result.CELL` for each cell: the times that it came up for the attacker. A \
              defender who fires has `defender_result.CELL`, `defender_roll` and `defender_column`"
                .into(),
        keys: keys.into_iter().chain(switches::battle_keys()).collect(),
        metrics: vec![
            amount("rounds", "rounds fought", "how many rounds had a result"),
            chance("cancelled", "attack cancelled", "a round was too weak for the table")
                .headline(Topic::Detail)
                .hurts(0, Harm::Cancelled),
            amount("attacker_losses", "attacker's losses", "strength or steps that it lost")
                .headline(Topic::Loss)
                .hurts(0, Harm::Losses),
            chance("attacker_eliminated", "attacker eliminated", "it lost all that it had")
                .headline(Topic::Detail)
                .hurts(0, Harm::Defeat),
            amount("attacker_retreats", "attacker's retreat in hexes", "none if it is gone")
                .headline(Topic::Detail)
                .hurts(0, Harm::Retreat),
            amount("defender_losses", "defender's losses", "strength or steps that it lost")
                .headline(Topic::Loss)
                .hurts(1, Harm::Losses),
            chance("defender_eliminated", "defender eliminated", "it lost all that it had")
                .headline(Topic::Detail)
                .hurts(1, Harm::Defeat),
            amount("defender_retreats", "defender's retreat in hexes", "none if it is gone")
                .headline(Topic::Detail)
                .hurts(1, Harm::Retreat),
            roll,
            column,
        ],
    }
}

/// These hold the last value, and do not add up, so they are not given for each occasion.
fn of_a_roll() -> [MetricDef; 2] {
    [
        amount(
            "roll",
            "last roll",
            "the attacker's last roll, before modifiers; 0 if there was none",
        )
        .per("roll"),
        amount("column", "last column", "the column of that roll, from 1 for the attacker's worst")
            .per("column"),
    ]
}

pub const SIDES: [&str; 2] = ["attacker", "defender"];

/// A battle in play.
pub struct Battle {
    pub theater: Arc<Theater>,
    pub orders: Arc<Orders>,
    pub counters: Counters,
    /// The attacker's, and the defender's if he fires.
    pub records: Vec<Record>,
    /// The attacker's losses, elimination and retreats, then the defender's.
    pub fates: [[Slot; 3]; 2],
    /// Up until the battle ends.
    pub going: Flag,
    /// Whether a side can roll more than once in a trial.
    pub recurs: bool,
}

/// The metrics of one side's rolls.
pub struct Record {
    pub roll: Slot,
    pub column: Slot,
    /// Counts each of the chart's cells.
    pub results: Vec<Slot>,
}

impl Battle {
    pub fn forces(&self) -> [&Force; 2] {
        self.orders.forces.map(|force| &self.theater.forces[force])
    }

    /// The side that rolls, and its target.
    pub fn facing(&self, side: usize) -> [&Force; 2] {
        [self.forces()[side], self.forces()[1 - side]]
    }
}

fn record(
    side: usize,
    orders: &Orders,
    step: &Step,
    counters: &Counters,
    plan: &mut Builder,
) -> Record {
    let (prefix, whose) = [("", ""), ("defender_", "defender's ")][side];
    let [roll, column] = of_a_roll().map(|def| match side {
        0 => counters[&def.name],
        _ => {
            let (slot, metric) = counters.extra(plan, &def);
            metric.name = format!("{}.{prefix}{}", step.id.key(), def.name);
            metric.label = format!("{whose}{}", def.label).into();
            slot
        }
    });
    let result = |(text, _): &(String, _)| {
        let topic = if side == 0 { Topic::Outcome } else { Topic::Detail };
        let (slot, metric) = counters.extra(plan, &chance("result", "", "").topic(topic));
        metric.name = format!("{}.{prefix}result.{text}", step.id.key());
        metric.label = format!("{whose}result {text}").into();
        if orders.rounds > 1 {
            // Several can come up in one battle, and one more than once.
            (metric.kind, metric.yes_no, metric.topic) = (Kind::Amount, false, Topic::Detail);
        }
        slot
    };
    Record { roll, column, results: orders.chart.cells.iter().map(result).collect() }
}

pub fn write(orders: &Arc<Orders>, theater: &Arc<Theater>, step: &Step, plan: &mut Builder) {
    let forces = orders.forces.map(|force| &theater.forces[force]);
    let shots = orders.volleys.iter().flatten().count();
    let sides = forces.map(|force| format!("forces.{}.strength", force.id.key()));
    let caption = format!("{} attacks {}", forces[0].id, forces[1].id);
    let counters = step.counters_of_fight(plan, caption, sides.into());
    for (side, name) in
        SIDES.into_iter().enumerate().filter(|&(side, _)| forces[side].counts_steps())
    {
        let losses = counters.metric(plan, &format!("{name}_losses"));
        losses.label = format!("{name}'s steps lost").into();
        losses.harm = Some((side, Harm::Steps));
    }
    let records = (0..shots).map(|side| record(side, orders, step, &counters, plan)).collect();
    let (ran, going) = (counters["ran"], plan.scratch());
    let fates = SIDES.map(|side| {
        ["losses", "eliminated", "retreats"].map(|name| counters[&format!("{side}_{name}")])
    });
    let recurs = orders.rounds > 1 || step.passes > 1;
    let (theater, orders) = (theater.clone(), orders.clone());
    let battle = Arc::new(Battle { theater, orders, counters, records, fates, going, recurs });

    let left = battle.forces().map(|force| force.left);
    let phase = plan.phase().reads(left).changes([ran, going.raw()]);
    phase.rule_on(&battle, move |battle, play| {
        if let Some(gone) = battle.forces().into_iter().find(|force| !play.is(force.left)) {
            return play.say(|| format!("skipped: {} is gone", gone.id));
        }
        play.add(ran, 1);
        play.fill(going, true);
    });
    plan.gated(going, |plan| {
        plan.call_passes("round");
        let breaking_off = BreakingOff::new(&battle, step, plan);
        // Even one round is a loop, so that it has the dice of a longer battle's first.
        plan.repeat(battle.orders.rounds, |plan| {
            round(&battle, step, plan);
            breaking_off.into_iter().for_each(|own| own.write(going, plan));
        });
    });
}

fn round(battle: &Arc<Battle>, step: &Step, plan: &mut Builder) {
    let mut prepare = |own| shot::InPlay::new(battle, own, step, plan);
    let volleys = battle.orders.volleys.iter();
    let volleys: Vec<Vec<_>> =
        volleys.map(|shots| shots.iter().map(&mut prepare).collect()).collect();
    for volley in &volleys {
        volley.iter().for_each(|shot| shot::write_column(shot, plan));
        volley.iter().for_each(|shot| shot::write_roll(shot, plan));
        effects::write(battle, volley.iter().map(|shot| (shot.side(), shot.cell)), step, plan);
    }
}
