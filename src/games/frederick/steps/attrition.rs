//! `attrition`, and the same loss on a forced march.

use std::sync::Arc;

use super::Orders;
use crate::games::frederick::{Cast, Season, War};
use crate::model::{Builder, Flag, Slot, Topic, amount};
use crate::scenario::{Checked, Step, StepDef, key};

pub fn def() -> StepDef {
    StepDef {
        name: "attrition".into(),
        meaning: "a force suffers attrition".into(),
        keys: vec![
            key("force", "who suffers it").names("forces").required(),
            key("cause", "`supply` (the default), or `winter`, which is skipped outside winter")
                .words(&["supply", "winter"]),
        ],
        metrics: vec![amount("losses", "SP lost", "SP lost").headline(Topic::Loss)],
    }
}

pub struct Attrition {
    force: usize,
    winter_only: bool,
}

impl Attrition {
    pub fn read(step: &Step, cast: &Cast) -> Option<Self> {
        let winter_only = step.keys.word("cause") == "winter";
        Some(Attrition { force: cast.force(step.keys, "force")?, winter_only })
    }
}

impl Orders for Attrition {
    fn write(&self, war: &Arc<War>, step: &Step, plan: &mut Builder) {
        let Attrition { force, winter_only } = *self;
        let cause = if winter_only { "in winter" } else { "out of supply" };
        let counters = step.counters(plan, format!("{} {cause}", war.forces[force].id));
        let (ran, due) = (counters["ran"], winter_only.then(|| plan.scratch()));
        let season = winter_only.then_some(war.season);
        plan.phase().reads(season).changes([ran]).changes(due).rule_on(war, move |war, play| {
            if winter_only && play.get(war.season) != Season::Winter {
                return play.say(|| "skipped: it is not winter".into());
            }
            play.add(ran, 1);
            due.into_iter().for_each(|due| play.fill(due, true));
        });
        let wear = Wear { force, due, losses: counters["losses"], purpose: "attrition" };
        suffer(war, step, plan, wear);
    }
}

/// One occasion of attrition.
pub struct Wear {
    pub force: usize,
    /// It is suffered only where this is up.
    pub due: Option<Flag>,
    /// The step's metric.
    pub losses: Slot,
    /// Names the percentile die.
    pub purpose: &'static str,
}

/// Attrition costs 1 SP, or a percentage of the force (5.2, 10.6, 16.3).
pub fn suffer(war: &Arc<War>, step: &Step, plan: &mut Builder, wear: Wear) {
    let (rules, force) = (war.rules, &war.forces[wear.force]);
    let percent = rules.attrition_by_size.then_some(rules.attrition_percent);
    if let Some(percent) = percent {
        use_loss_table(war, step, plan, &[percent], "`attrition_percent` is");
    }
    let d100 = (percent.is_some() && rules.percentile_losses)
        .then(|| plan.die(100, format!("{} of {}", wear.purpose, force.id.key())));
    let phase = plan.phase().needs(wear.due).updates(force.troop_slots()).rolls(d100);
    phase.changes(war.loss_slots(force)).changes([wear.losses]).rule_on(war, move |war, play| {
        let force = &war.forces[wear.force];
        let strength = force.strength(play);
        let count = match percent {
            Some(percent) => {
                play.say(|| format!("attrition: {percent}% of {strength} SP (5.2, 10.6, 16.3)"));
                war.round_loss(play, war.loss_due(strength, percent), d100)
            }
            None => {
                play.say(|| "attrition: 1 SP".into());
                1
            }
        };
        let lost = war.lose(play, force, count);
        play.add(wear.losses, lost);
    });
}

/// Notes that the step reads the loss table at these percentages, unless losses are percentile.
pub fn use_loss_table(
    war: &War,
    step: &Step,
    plan: &mut Builder,
    percentages: &[i64],
    whose: &str,
) {
    if war.rules.percentile_losses {
        return;
    }
    let losses = &war.tables.losses;
    plan.uses(&losses.used);
    for percent in percentages.iter().filter(|&&percent| !losses.table.has_column(percent)) {
        let cause = format!(
            "{whose} {percent}%, which has no column in the loss table {}",
            losses.used.name
        );
        let cure =
            "add that column to the loss table, change the percentage, or set `percentile_losses`";
        step.keys.refuse("do", cause, cure);
    }
}
