//! `order`: whether it is accepted, and after how long.

use std::sync::Arc;

use super::tables::{Order, Reply};
use super::{Battle, MOST_TURNS};
use crate::games::d66;
use crate::model::{Builder, Slot, Topic, amount, chance};
use crate::scenario::{Checked, Counters, Step, StepDef, key};

pub fn def() -> StepDef {
    StepDef {
        name: "order".into(),
        meaning: "an order is ignored, accepted at once, or rolled for each turn".into(),
        keys: vec![
            key("sender", "a commander").names("commanders").required(),
            key("receiver", "a commander").names("commanders").required(),
            key("turns", "the longest delay at which it is rolled for; 12")
                .integer(0..=MOST_TURNS)
                .or(12),
            key("no_orders", "the receiver has no current orders; false").flag(),
            key("regimental", "all of his infantry is in regimental mode; false").flag(),
            key("stacked", "the two are stacked together; false").flag(),
            key("attack", "it is an order to attack; false").flag(),
            key("fought", "his troops were in melee or fired in the last player turn; false")
                .flag(),
            key("hurried", "it is a hurried order; false").flag(),
        ],
        metrics: vec![
            chance("accepted", "accepted", "it was accepted, at once or later")
                .headline(Topic::Outcome),
            chance("pending", "still pending", "it was still delayed after `turns`")
                .headline(Topic::Outcome),
            chance("ignored", "ignored", "the order was lost").headline(Topic::Outcome),
            chance("immediate", "accepted with no delay roll", "the table gave Acc")
                .headline(Topic::Detail),
            amount("delay", "turns waited", "turns waited: 0 if ignored, `turns` if pending")
                .headline(Topic::Detail),
        ],
    }
}

const FLAGS: [(Order, &str); 6] = [
    (Order::NoOrders, "no_orders"),
    (Order::Regimental, "regimental"),
    (Order::Stacked, "stacked"),
    (Order::Attack, "attack"),
    (Order::Fought, "fought"),
    (Order::Hurried, "hurried"),
];

/// The ratings and modifiers pick the column, and an unmodified d66 picks the row.
pub fn write(battle: &Arc<Battle>, step: &Step, plan: &mut Builder) -> Option<()> {
    let (keys, tables) = (step.keys, &battle.tables);
    let turns = keys.integer("turns");
    let flags = FLAGS.map(|(line, key)| (line, keys.flag(key)));
    let modifiers = tables.orders.table.that_apply(flags);
    let [sender, receiver] = ["sender", "receiver"].map(|key| battle.army.commander(keys, key));
    let (sender, receiver) = (sender?, receiver?);
    let ratings = [sender.rating, receiver.rating];
    let number = ratings.iter().chain(modifiers.iter().map(|(steps, _)| steps)).sum::<i64>();
    plan.uses(&tables.acceptance.used);
    plan.uses(&tables.orders.used);

    let counters = step.counters(plan, format!("{} to {}", sender.id, receiver.id));
    let [ran, ignored, immediate, accepted, pending] =
        ["ran", "ignored", "immediate", "accepted", "pending"].map(|name| counters[name]);
    // The face that a delayed order needs; 0 once it is settled.
    let needs = plan.scratch();
    let dice = ["tens", "units"].map(|die| plan.die(6, format!("order acceptance, {die}")));
    let phase = plan.phase().changes([ran, ignored, immediate, accepted, needs]).rolls(dice);
    phase.rule_on(battle, move |battle, play| {
        play.add(ran, 1);
        play.say(|| {
            format!("the sender's rating is {}, and the receiver's {}", ratings[0], ratings[1])
        });
        modifiers.iter().for_each(|(steps, why)| play.say(|| format!("{steps:+}: {why}")));
        let column = battle.tables.acceptance.table.column(number);
        play.say(|| format!("the acceptance number is {number}: column {}", column.numbers));
        let [tens, units] = dice.map(|die| play.roll(die));
        let reply = column.replies[d66::place(tens, units) as usize];
        play.say(|| format!("{tens}{units} is {reply}: {}", reply.meaning()));
        match reply {
            Reply::Ignore => play.add(ignored, 1),
            Reply::Delay(face) => play.add(needs, face),
            Reply::Accept => [immediate, accepted].into_iter().for_each(|slot| play.add(slot, 1)),
        }
    });
    plan.gated(needs, |plan| {
        if battle.rolls_on_arrival {
            write_delay_roll(&counters, needs, 0, plan);
        }
        plan.repeat(turns as u32, |plan| write_delay_roll(&counters, needs, 1, plan));
        plan.phase().changes([pending]).rule(move |play| {
            play.say(|| format!("the order is still pending at a delay of {turns}"));
            play.add(pending, 1);
        });
    });
    Some(())
}

/// A D# order is accepted on a d6 of # or more. `wait` is the turns since the last roll.
fn write_delay_roll(counters: &Counters, needs: Slot, wait: i64, plan: &mut Builder) {
    let (accepted, delay) = (counters["accepted"], counters["delay"]);
    let die = plan.die(6, if wait == 0 { "delayed order, on arrival" } else { "delayed order" });
    plan.phase().updates([needs]).changes([accepted, delay]).rolls([die]).rule(move |play| {
        play.add(delay, wait);
        let face = play.get(needs);
        if play.at_least(die, face) {
            play.say(|| format!("{face} or more: the order is accepted"));
            play.add(accepted, 1);
            play.set(needs, 0);
        } else {
            play.say(|| format!("under {face}: it waits"));
        }
    });
}
