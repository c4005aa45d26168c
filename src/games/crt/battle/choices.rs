//! What a battle can leave to the players' goals: a result's `or`, and breaking off.

use std::sync::Arc;

use super::Battle;
use crate::games::crt::results::{Meaning, Part};
use crate::games::crt::telling::effects_in_words;
use crate::model::{Builder, DecisionId, Flag, Slot, Topic, chance, spelled};
use crate::scenario::{Checked, GOAL, Step};

fn ors(meaning: &Meaning) -> impl Iterator<Item = &Part> {
    meaning.parts.iter().filter(|part| part.other.is_some())
}

/// For the result that `side` has rolled into `cell`: writes a choice for each `or` that a cell can have,
/// and gives the flags that those raise for the other side of it.
pub fn write_ors(
    battle: &Arc<Battle>,
    side: usize,
    cell: Slot<usize>,
    step: &Step,
    plan: &mut Builder,
) -> Vec<Flag> {
    let (cells, forces) = (&battle.orders.chart.cells, battle.forces());
    if !battle.orders.takes_other.contains(&None) {
        return Vec::new();
    }
    // An option is known by what it does, whichever cell offers it.
    let sides =
        |part: &Part| [Some(part.first.clone()), part.other.clone()].map(Option::unwrap_or_default);
    let mut options = Vec::new();
    for effects in cells.iter().flat_map(|(_, meaning)| ors(meaning)).flat_map(sides) {
        options.extend((!options.contains(&effects)).then_some(effects));
    }
    let words = spelled(options.iter().map(|own| effects_in_words(own, &battle.theater.marks)));
    let decisions = [0, 1].map(|own| {
        let may_choose =
            |part: &Part| [[1, 2], [2, 1]].iter().any(|&sizes| part.chooser(sizes) ^ side == own);
        let is_left = battle.orders.takes_other[own].is_none()
            && cells.iter().flat_map(|own| ors(&own.1)).any(may_choose);
        is_left.then(|| step.decision("choose", &forces[own].id, None, words.clone(), plan))
    });
    let (name, label) = [("result", "result"), ("defender_result", "defender's result")][side];
    let texts = ["none"].into_iter().chain(cells.iter().map(|(text, _)| &**text));
    plan.show(cell, name, label).spell = Some(spelled(texts));

    let most = cells.iter().map(|(_, meaning)| ors(meaning).count()).max().unwrap_or(0);
    let write = |nth: usize| {
        let (other, troops) = (plan.scratch(), forces.map(|force| force.slots()).concat());
        let phase = plan.phase().needs([cell]).reads([cell]).reads(troops).changes([other]);
        let options = options.clone();
        phase.chooses(true).rule_on(battle, move |battle, play| {
            let (_, meaning) = &battle.orders.chart.cells[play.get(cell) - 1];
            let Some(part) = ors(meaning).nth(nth) else { return };
            let chooser =
                part.chooser(battle.facing(side).map(|force| force.strength(play))) ^ side;
            let both = sides(part)
                .map(|own| options.iter().take_while(|known| **known != own).count() as i64);
            let decision = decisions[chooser].filter(|_| both[0] != both[1]);
            let takes_other = decision.is_some_and(|own| play.choose(own, &both) == both[1]);
            play.fill(other, takes_other);
        });
        other
    };
    (0..most).map(write).collect()
}

/// The attacker's choice after a round.
#[derive(Clone, Copy)]
pub struct BreakingOff {
    decision: DecisionId,
    count: Slot,
    /// Rounds that may still be fought. After the last there is nothing to choose.
    left: Slot,
}

impl BreakingOff {
    /// `None` unless the step leaves it to his goal.
    pub fn new(battle: &Battle, step: &Step, plan: &mut Builder) -> Option<Self> {
        (step.keys.word("break_off") == GOAL).then_some(())?;
        let def = chance("broken_off", "attacker breaks off", "").headline(Topic::Detail);
        let (count, _) = battle.counters.extra(plan, &def);
        let (attacker, options) = (&battle.forces()[0].id, spelled(["fight on", "break off"]));
        let (left, rounds) = (plan.scratch(), battle.orders.rounds);
        plan.phase().changes([left]).rule(move |play| play.add(left, rounds));
        Some(BreakingOff {
            decision: step.decision("break_off", attacker, None, options, plan),
            count,
            left,
        })
    }

    pub fn write(self, going: Flag, plan: &mut Builder) {
        let BreakingOff { decision, count, left } = self;
        plan.phase().changes([left]).rule(move |play| play.add(left, -1));
        plan.phase().needs([left]).may_stop(decision, going, count);
    }
}
