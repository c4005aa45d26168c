//! `roll`: dice that later steps can ask about.

use super::amount::Amount;
use super::dice::Dice;
use crate::model::{Builder, amount};
use crate::scenario::{Step, StepDef, key};

pub fn def() -> StepDef {
    StepDef {
        name: "roll".into(),
        meaning: "rolls dice, for conditions and for other steps' expressions".into(),
        keys: vec![
            key("dice", "what is rolled; 1d6"),
            key("modifier", "added to the roll: a number or an expression; 0")
                .modifier()
                .also("an expression"),
        ],
        metrics: vec![amount("total", "total", "the last roll, with its modifier").per("total")],
    }
}

pub fn write(step: &Step, plan: &mut Builder) {
    let dice = step.keys.faults.keep(Dice::read(step.keys.get("dice"))).unwrap_or(Dice::d6(1));
    let modifier = Amount::read(step.keys.get("modifier"), step.keys.faults);
    let counters = step.counters(plan, dice.to_string());
    let (ran, total, sum) = (counters["ran"], counters["total"], plan.scratch());
    let modifier = modifier.write(step, plan);
    dice.write("roll", sum, None, plan);
    let phase = plan.phase().reads(modifier.slot).reads([sum]).updates([total]).changes([ran]);
    phase.rule(move |play| {
        let roll = dice.roll(play.get(sum) + modifier.get(play));
        play.say(|| format!("total: {roll}"));
        play.add(ran, 1);
        play.set(total, roll);
    });
}
