//! A commander's two rolls of 2d6: `initiative` and `stoppage`.

use std::sync::Arc;

use super::army::{Commander, WORST_LEVEL};
use super::{Battle, MOST_TURNS};
use crate::model::{Builder, Die, Topic, amount, chance};
use crate::scenario::{Checked, Step, StepDef, key};

pub fn initiative() -> StepDef {
    StepDef {
        name: "initiative".into(),
        meaning: "a commander tries to act without orders".into(),
        keys: vec![key("commander", "who tries").names("commanders").required()],
        metrics: vec![
            chance("success", "succeeds", "2d6 reached his number").headline(Topic::Outcome),
            chance("loose_cannon", "loose cannon", "he rolled double one").headline(Topic::Outcome),
        ],
    }
}

pub fn stoppage() -> StepDef {
    StepDef {
        name: "stoppage".into(),
        meaning: "each turn, a commander rolls to keep his attack going".into(),
        keys: vec![
            key("commander", "who rolls").names("commanders").required(),
            key("level", "his major organization's morale level, from 0 (the default) to 3")
                .integer(0..=WORST_LEVEL)
                .or(0),
            key("turns", "how long the attack is to last; 1").integer(1..=MOST_TURNS).or(1),
        ],
        metrics: vec![
            chance("stopped", "attack stops", "he lost his orders").headline(Topic::Outcome),
            amount("turns_held", "turns it is kept up", "the rolls that he passed")
                .headline(Topic::Detail),
        ],
    }
}

fn two_dice(step: &Step, commander: &Commander, plan: &mut Builder) -> [Die; 2] {
    let purpose = |die| format!("{} of {}, {die} die", step.def.name, commander.id.key());
    ["first", "second"].map(|die| plan.die(6, purpose(die)))
}

/// His number or more succeeds, and double one is a loose cannon.
pub fn write_initiative(battle: &Arc<Battle>, step: &Step, plan: &mut Builder) -> Option<()> {
    let commander = battle.army.commander(step.keys, "commander")?;
    plan.uses(&battle.tables.initiative.used);
    let (rating, number) =
        (commander.rating, battle.tables.initiative.table.number(commander.rating));
    let counters = step.counters(plan, commander.id.to_string());
    let [ran, success, loose] = ["ran", "success", "loose_cannon"].map(|name| counters[name]);
    let dice = two_dice(step, commander, plan);
    plan.phase().changes([ran, success, loose]).rolls(dice).rule(move |play| {
        play.add(ran, 1);
        play.say(|| format!("a rating of {rating} needs {number} or more"));
        match dice.map(|die| play.roll(die)).iter().sum() {
            2 => {
                play.say(|| "double one: a loose cannon".into());
                play.add(loose, 1);
            }
            total if total >= number => {
                play.say(|| format!("{total}: he takes the initiative"));
                play.add(success, 1);
            }
            total => play.say(|| format!("{total}: he does nothing")),
        }
    });
    Some(())
}

/// A roll under the grid's number loses the orders, and ends the step.
pub fn write_stoppage(battle: &Arc<Battle>, step: &Step, plan: &mut Builder) -> Option<()> {
    let level = step.keys.integer("level");
    let turns = step.keys.integer("turns");
    let commander = battle.army.commander(step.keys, "commander")?;
    plan.uses(&battle.tables.stoppage.used);
    let rating = commander.rating;
    let number = battle.tables.stoppage.table.number(level, rating);
    let counters = step.counters(plan, format!("{} at morale level {level}", commander.id));
    let [ran, stopped, held] = ["ran", "stopped", "turns_held"].map(|name| counters[name]);
    let (going, dice) = (plan.scratch::<bool>(), two_dice(step, commander, plan));
    plan.phase().changes([ran, going.raw()]).rule(move |play| {
        play.say(|| format!("a rating of {rating} at morale level {level} needs {number} or more"));
        play.add(ran, 1);
        play.fill(going, true);
    });
    let turn = |plan: &mut Builder| {
        plan.phase().changes([stopped, held, going.raw()]).rolls(dice).rule(move |play| {
            let total: i64 = dice.map(|die| play.roll(die)).iter().sum();
            if total >= number {
                play.say(|| format!("{total}: the attack goes on"));
                play.add(held, 1);
            } else {
                play.say(|| format!("{total}: the attack stops, and he loses his orders"));
                play.add(stopped, 1);
                play.lower(going);
            }
        });
    };
    plan.gated(going, |plan| plan.repeat(turns as u32, turn));
    Some(())
}
