//! What the cells of one volley do to the two sides.

use std::sync::Arc;

use super::shot::whose;
use super::{Battle, SIDES, choices};
use crate::games::crt::column::whole;
use crate::games::crt::dice::Percentile;
use crate::games::crt::results::{Effect, Meaning};
use crate::model::{Builder, Flag, Play, Slot, counted};
use crate::scenario::Step;
use crate::table::{Fraction, approximate};

/// One side's result, with the dice for a fraction of a loss to the attacker and to the defender.
struct Hit {
    side: usize,
    cell: Slot<usize>,
    dice: [Percentile; 2],
    /// For each `or` in the cell, in order: a player has taken the other choice for his goal.
    others: Vec<Flag>,
}

impl Hit {
    /// `None` if the side had no result.
    fn meaning<'a>(&self, battle: &'a Battle, play: &Play) -> Option<&'a Meaning> {
        Some(&battle.orders.chart.cells[play.get(self.cell).checked_sub(1)?].1)
    }
}

/// `cells` has each side that rolled, with the slot of its result.
pub fn write(
    battle: &Arc<Battle>,
    cells: impl Iterator<Item = (usize, Slot<usize>)>,
    step: &Step,
    plan: &mut Builder,
) {
    let fractions: Vec<Fraction> = battle.orders.chart.fractions().collect();
    let whole_percents = fractions.iter().all(|fraction| (fraction * 100).is_integer());
    let hit = |(side, cell)| {
        let dice = SIDES.map(|victim| match fractions.is_empty() {
            true => Percentile::default(),
            false => Percentile::new(
                &whose(side, &format!("part loss to the {victim}")),
                whole_percents,
                plan,
            ),
        });
        Hit { side, cell, dice, others: choices::write_ors(battle, side, cell, step, plan) }
    };
    let hits: Vec<Hit> = cells.map(hit).collect();
    let troops = battle.forces().map(|force| force.slots()).concat();
    let marks = battle.forces().map(|force| force.marks.clone()).concat();
    let dice = hits.iter().flat_map(|hit| &hit.dice).flat_map(|dice| dice.0.clone());
    let phase = plan.phase().reads(hits.iter().map(|hit| hit.cell)).updates(troops).updates(marks);
    let phase = phase.reads(hits.iter().flat_map(|hit| hit.others.clone()));
    let phase = phase.changes(battle.fates.concat()).changes([battle.going]).rolls(dice);
    phase.rule_on(battle, move |battle, play| apply(battle, &hits, play));
}

/// All of it is judged by the strengths from before the volley.
fn apply(battle: &Battle, hits: &[Hit], play: &mut Play) {
    let forces = battle.forces();
    let left = forces.map(|force| play.get(force.left));
    let (mut lost, mut all) = ([0; 2], [Vec::new(), Vec::new()]);
    for hit in hits {
        let effects = effects(battle, hit, play);
        let more = losses(battle, hit, &effects, left, play);
        for side in 0..2 {
            lost[side] = left[side].min(lost[side] + more[side]);
            all[side].extend(&effects[side]);
        }
    }
    let mut ends = false;
    for (side, force) in forces.into_iter().enumerate() {
        let mut hexes = 0;
        for effect in &all[side] {
            match *effect {
                Effect::Retreats(more) => hexes += more,
                Effect::Becomes(mark) => {
                    play.say(|| format!("{} is {}", force.id, battle.theater.marks.0[mark]));
                    play.set(force.marks[mark], true);
                }
                _ => {}
            }
        }
        ends |= suffer(battle, side, lost[side], hexes, play);
    }
    let is_known = |hit: &Hit| hit.meaning(battle, play).is_none_or(|own| !own.is_unknown);
    if all.iter().all(Vec::is_empty) && hits.iter().all(is_known) {
        play.say(|| "no effect".into());
    }
    if ends {
        play.lower(battle.going);
    }
}

/// What a cell does to the attacker and to the defender, once they have chosen.
fn effects(battle: &Battle, hit: &Hit, play: &mut Play) -> [Vec<Effect>; 2] {
    let mut effects = [Vec::new(), Vec::new()];
    let Some(meaning) = hit.meaning(battle, play) else { return effects };
    let strengths = battle.facing(hit.side).map(|force| force.strength(play));
    let mut chosen = hit.others.iter();
    for part in &meaning.parts {
        let other = part.other.as_ref().filter(|_| {
            let chooser = part.chooser(strengths) ^ hit.side;
            let was_chosen = chosen.next().is_some_and(|&flag| play.is(flag));
            let takes_other = battle.orders.takes_other[chooser].unwrap_or(was_chosen);
            let which = if takes_other { "other" } else { "first" };
            play.say(|| format!("{} takes the {which} choice", battle.forces()[chooser].id));
            takes_other
        });
        for &(who, effect) in other.unwrap_or(&part.first) {
            effects[who.side(strengths) ^ hit.side].push(effect);
        }
    }
    effects
}

/// Both sides' losses from one cell. A side matches no more than the other has `left`.
fn losses(
    battle: &Battle,
    hit: &Hit,
    effects: &[Vec<Effect>; 2],
    left: [i64; 2],
    play: &mut Play,
) -> [i64; 2] {
    let part = |share: Fraction, of: i64| battle.orders.chart.shares.round(share * whole(of));
    let outright = [0, 1].map(|side| {
        let each = effects[side].iter().map(|effect| match *effect {
            Effect::Loses(count) => count,
            Effect::LosesShare(share) => whole(part(share, left[side])),
            _ => whole(0),
        });
        let count = each.sum::<Fraction>().min(whole(left[side]));
        let (sure, chance) = (count.to_integer() as i64, count.fract());
        if count.is_integer() {
            return sure;
        }
        let (id, percent) = (&battle.forces()[side].id, 100.0 * approximate(chance));
        play.say(|| format!("a {percent:.0}% chance that {id} loses {} and not {sure}", sure + 1));
        sure + i64::from(hit.dice[side].happens(chance, play))
    });
    [0, 1].map(|side| {
        let matched = effects[side].iter().map(|effect| match *effect {
            Effect::Matches(share) => part(share, outright[1 - side]),
            _ => 0,
        });
        outright[side] + matched.sum::<i64>()
    })
}

/// Whether the side is gone or has retreated, which ends the battle.
fn suffer(battle: &Battle, side: usize, lost: i64, hexes: i64, play: &mut Play) -> bool {
    let (force, [losses, eliminated, retreats]) = (battle.forces()[side], battle.fates[side]);
    force.lose(play, lost);
    play.add(losses, lost);
    let (id, strength) = (&force.id, force.strength(play));
    if lost > 0 {
        let lost = || if force.counts_steps() { counted(lost, "step") } else { lost.to_string() };
        play.say(|| match strength {
            0 => format!("{id} loses {}, and is eliminated", lost()),
            _ => format!("{id} loses {}, leaving a strength of {strength}", lost()),
        });
    }
    if strength == 0 {
        play.add(eliminated, 1);
    } else if hexes > 0 {
        play.say(|| format!("{id} retreats {}", counted(hexes, "hex")));
        play.add(retreats, hexes);
    }
    strength == 0 || hexes > 0
}
