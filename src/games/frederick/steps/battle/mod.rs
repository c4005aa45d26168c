//! `battle`: its keys and metrics, and the order of its phases.

mod aftermath;
mod combat;
mod leaders;

use std::sync::Arc;

use super::Orders;
use super::attrition::use_loss_table;
use crate::games::frederick::{Cast, Force, War};
use crate::model::{
    Builder, DecisionId, Flag, Harm, MetricDef, Ratio, Remark, Slot, Topic, amount, chance, spelled,
};
use crate::scenario::{Checked, Counters, GOAL, Step, StepDef, key};

pub fn def() -> StepDef {
    StepDef {
        name: "battle".into(),
        meaning:
            "one force attacks another; skipped if either has no SP, or the attacker is demoralized"
                .into(),
        keys: vec![
            key("attacker", "a force").names("forces").required(),
            key("defender", "an enemy force").names("forces").required(),
            key("terrain", "`clear` (the default), or `mountain`: -2 to the roll")
                .words(&["clear", "mountain"]),
            key("modifier", "added to the roll; 0").modifier(),
            key(
                "shift",
                "with `column_shift`, when to take it: `best` (the default), `always`, `never`, `goal`",
            )
            .words(&["best", "always", "never", GOAL]),
            key("counter", "with `counterattack`, whether the defender takes his chance; true")
                .flag()
                .or(true),
            key("at", "a fortress outside which it is fought").names("fortresses"),
        ],
        metrics: metrics(),
    }
}

fn metrics() -> Vec<MetricDef> {
    let outcome = |name, label, meaning| chance(name, label, meaning).headline(Topic::Outcome);
    let loss = |name, label, meaning| amount(name, label, meaning).headline(Topic::Loss);
    let risk = |name, label, meaning| chance(name, label, meaning).headline(Topic::Risk);
    let occasions = [
        chance("fought", "fought", "the die was rolled"),
        chance("cancelled", "attack cancelled", "the attack was too weak for the table")
            .headline(Topic::Detail)
            .hurts(0, Harm::Cancelled),
        chance("counterattacked", "defender attacks instead", "the defender attacked instead")
            .headline(Topic::Detail),
    ];
    let results = [
        outcome("attacker_wins", "attacker wins", "the step's attacker won").hurts(1, Harm::Defeat),
        outcome("draw", "draw", "neither won"),
        outcome("defender_wins", "defender wins", "the step's defender won").hurts(0, Harm::Defeat),
        loss("attacker_losses", "attacker's SP lost", "SP that the attacker lost")
            .hurts(0, Harm::Losses),
        loss("defender_losses", "defender's SP lost", "SP that the defender lost")
            .hurts(1, Harm::Losses),
        loss("attacker_captured", "attacker's SP captured", "the attacker's SP taken prisoner")
            .hurts(0, Harm::Losses),
        loss("defender_captured", "defender's SP captured", "the defender's SP taken prisoner")
            .hurts(1, Harm::Losses),
        risk(
            "attacker_leader_lost",
            "attacker loses a leader",
            "a leader of the attacker was killed, wounded or captured",
        ),
        risk(
            "defender_leader_lost",
            "defender loses a leader",
            "a leader of the defender was killed, wounded or captured",
        ),
    ];
    occasions.into_iter().chain(results.map(|def| def.per("fought"))).collect()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shift {
    Best,
    Always,
    Never,
}

#[derive(Clone, Copy)]
pub struct Battle {
    /// The attacker, then the defender.
    forces: [usize; 2],
    mountain: bool,
    modifier: i64,
    shift: Shift,
    counter: bool,
    at: Option<usize>,
}

impl Battle {
    pub fn read(step: &Step, cast: &Cast) -> Option<Self> {
        let keys = step.keys;
        let [attacker, defender] = ["attacker", "defender"].map(|key| {
            cast.force(keys, key)
                .inspect(|&force| cast.check_in_field(keys, key, force, "fight a battle"))
        });
        let battle = Battle {
            mountain: keys.word("terrain") == "mountain",
            modifier: keys.integer("modifier"),
            shift: match keys.word("shift") {
                "always" => Shift::Always,
                "never" => Shift::Never,
                _ => Shift::Best,
            },
            counter: keys.flag("counter"),
            at: cast.fortress(keys, "at"),
            forces: [attacker?, defender?],
        };
        cast.check_pair(keys, "defender", attacker?, defender?, false)?;
        Some(battle)
    }
}

/// A battle in play. Its two armies keep the places that the step gave them, whoever attacks.
struct BattleInPlay {
    war: Arc<War>,
    orders: Battle,
    counters: Counters,
    armies: [Army; 2],
    /// The battle is fought.
    joined: Flag,
    /// The step's defender is the one who attacks.
    reversed: Flag,
    /// Before any shift.
    column: Slot<usize>,
    /// The first army's score minus the second's.
    lead: Slot,
    /// Each army's choice of the column shift, if that is left to its goal.
    shifts: [Option<DecisionId>; 2],
}

/// What one phase tells the next about an army.
struct Army {
    /// Its result on the table.
    percent: Slot,
    /// The first and the last face of a d6 that put a leader at risk, if any does.
    risk: [Slot; 2],
    /// It rolled `P`.
    overrun: Flag,
    /// Its losses left it no SP.
    wiped_out: Flag,
    /// A leader of its has been counted as lost.
    bereaved: Flag,
    /// Its leaders are to be captured.
    taken: Flag,
    /// It lost the battle, and has SP.
    beaten: Flag,
    wins: Slot,
    losses: Slot,
    captured: Slot,
    leader_lost: Slot,
}

impl Army {
    fn new(role: &str, counters: &Counters, plan: &mut Builder) -> Army {
        let [wins, losses, captured, leader_lost] =
            ["_wins", "_losses", "_captured", "_leader_lost"]
                .map(|name| counters[&[role, name].concat()]);
        Army {
            percent: plan.scratch(),
            risk: [plan.scratch(), plan.scratch()],
            overrun: plan.scratch(),
            wiped_out: plan.scratch(),
            bereaved: plan.scratch(),
            taken: plan.scratch(),
            beaten: plan.scratch(),
            wins,
            losses,
            captured,
            leader_lost,
        }
    }
}

impl BattleInPlay {
    fn force(&self, army: usize) -> &Force {
        &self.war.forces[self.orders.forces[army]]
    }
}

const SAME_LOSSES: &str = "On the stand-ins the new combat table has the original's percentages, so \
    the two differ in leader risk alone, which is all that its author says of it.";

impl Orders for Battle {
    fn write(&self, war: &Arc<War>, step: &Step, plan: &mut Builder) {
        let combat = &war.tables.combat;
        plan.uses(&combat.used);
        let whose = format!("the combat table {} has", combat.used.name);
        use_loss_table(war, step, plan, &combat.table.percentages(), &whose);
        if let Some(side) = war.rules.unedited_table.filter(|_| combat.used.stand_in) {
            plan.plan.remarks.push(Remark { side, text: SAME_LOSSES });
        }

        let [attacker, defender] = self.forces.map(|force| &war.forces[force].id);
        let sides = [attacker, defender].map(|id| format!("forces.{}.strength", id.key()));
        let counters =
            step.counters_of_fight(plan, format!("{attacker} attack {defender}"), sides.into());
        if step.index == 0 {
            let start = |force: usize| {
                war.forces[force].strength_slots().map(|slot| plan.start(slot)).sum()
            };
            let [attack, defense]: [i64; 2] = self.forces.map(start);
            plan.plan.odds = Ratio::new(attack, defense);
        }
        let battle = Arc::new(BattleInPlay {
            war: war.clone(),
            orders: *self,
            armies: ["attacker", "defender"].map(|role| Army::new(role, &counters, plan)),
            counters,
            joined: plan.scratch(),
            reversed: plan.scratch(),
            column: plan.scratch(),
            lead: plan.scratch(),
            shifts: self.forces.map(|force| {
                let is_left = war.rules.column_shift && step.keys.word("shift") == GOAL;
                is_left.then(|| {
                    war.forces[force].decision(step, "shift", spelled(["no shift", "shift"]), plan)
                })
            }),
        });
        combat::write_odds(&battle, plan);
        plan.gated(battle.joined, |plan| {
            combat::write_roll(&battle, plan);
            combat::write_losses(&battle, plan);
            (0..2).for_each(|army| leaders::write_risk(&battle, army, plan));
            (0..2).for_each(|army| aftermath::write_verdict(&battle, army, plan));
            (0..2).for_each(|army| aftermath::write_capture(&battle, army, plan));
            (0..2).for_each(|army| aftermath::write_panic(&battle, army, plan));
        });
    }
}
