//! The choices that any scenario can leave to a player: `choose`, and the `stop` of a `repeat`.

use std::sync::Arc;

use super::game::{Counters, RAN};
use super::outline::{Branch, Item, Player};
use crate::model::{
    Builder, Decision, Flag, MetricDef, Slot, Subject, Text, Topic, chance, spelled,
};

impl Player {
    fn decision(&self, name: &str, options: Vec<String>) -> Decision {
        let (player, place, spell) = (self.id.clone(), self.place.clone(), spelled(options));
        Decision { name: name.into(), player, side: None, place, is_in_rules: false, spell }
    }
}

fn counters(
    item: &Item,
    noun: &'static str,
    caption: String,
    defs: &[MetricDef],
    plan: &mut Builder,
) -> Counters {
    let (id, noun) = (item.id.clone(), noun.into());
    let subject = Subject { id, noun, caption, is_step: true, sides: Vec::new() };
    Counters::new(Arc::new(subject), item.passes, defs, plan)
}

/// Writes the phase that opens one of `gates`, which has one for each option.
pub fn write_choice(
    item: &Item,
    by: &Player,
    options: &[Branch],
    gates: &[Flag],
    plan: &mut Builder,
) {
    let words: Vec<String> =
        options.iter().map(|own| own.name.to_string().replace('_', " ")).collect();
    let def = |(own, words): (&Branch, &String)| {
        let (name, label) = (Text::from(own.name.key().to_owned()), words.clone().into());
        MetricDef { name, label, ..chance("", "", "").headline(Topic::Outcome) }
    };
    let defs: Vec<MetricDef> = options.iter().zip(&words).map(def).collect();
    let counters = counters(item, "choice", format!("by {}", by.id), &defs, plan);
    let (ran, taken) = (counters[RAN], Vec::from_iter(defs.iter().map(|def| counters[&def.name])));
    let (decision, gates) = (plan.decision(by.decision("", words)), gates.to_vec());
    let all: Vec<i64> = (0..options.len() as i64).collect();
    let phase = plan.phase().changes([ran]).changes(taken.clone()).changes(gates.clone());
    phase.chooses(true).rule(move |play| {
        let option = play.choose(decision, &all) as usize;
        play.add(ran, 1);
        play.add(taken[option], 1);
        play.fill(gates[option], true);
    });
}

/// Declares the metrics of a `repeat` that has a `stop`, and counts its runs. Gives the slot for its stops.
pub fn count_runs(item: &Item, by: &Player, plan: &mut Builder) -> Slot {
    let counters = counters(item, "repeat", format!("{} may stop", by.id), &[stopped()], plan);
    let ran = counters[RAN];
    plan.phase().changes([ran]).rule(move |play| play.add(ran, 1));
    counters["stopped"]
}

fn stopped() -> MetricDef {
    chance("stopped", "stops early", "").headline(Topic::Detail)
}

/// Writes the phase at the end of a pass in which the player may lower `going`.
pub fn write_stop(by: &Player, going: Flag, stopped: Slot, plan: &mut Builder) {
    let decision = plan.decision(by.decision("stop", vec!["go on".into(), "stop".into()]));
    plan.phase().may_stop(decision, going, stopped);
}
