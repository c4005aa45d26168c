//! One round of a battle: the column, the roll, and what the cell does.

use std::sync::Arc;

use super::{BattleInPlay, SIDES};
use crate::games::crt::columns::{Fall, Fraction, fall};
use crate::games::crt::results::{Effect, Who};
use crate::games::crt::rules::Rounding;
use crate::model::{Builder, Die, Play, Slot, counted};

/// Enough d100 to match any fraction to within 1e-14.
const ROUNDING_DICE: usize = 7;

/// What one phase of a round tells the next.
#[derive(Clone, Copy)]
struct Round {
    column: Slot<usize>,
    /// The modifiers, and then the dice too.
    total: Slot,
    /// An index into the rules' cells.
    cell: Slot<usize>,
}

pub fn write(battle: &Arc<BattleInPlay>, plan: &mut Builder) {
    let round = Round { column: plan.scratch(), total: plan.scratch(), cell: plan.scratch() };
    let rules = &battle.theater.rules;
    let troops = battle.forces().map(|force| force.slots()).concat();
    let marks = battle.forces().map(|force| force.marks.clone()).concat();

    let digits = if rules.rounding == Rounding::Chance { ROUNDING_DICE } else { 0 };
    let d100s: Vec<Die> = (0..digits).map(|at| plan.die(100, nth("rounding die", at))).collect();
    let phase = plan.phase().reads(troops.clone()).rolls(d100s.clone());
    phase
        .changes([
            round.column.raw(),
            round.total,
            battle.going.raw(),
            battle.counters["cancelled"],
        ])
        .rule_on(battle, move |battle, play| pick_column(battle, round, &d100s, play));

    let watched = battle.theater.modifiers.iter().flat_map(|modifier| {
        let sides = battle.forces().into_iter().zip(modifier.marks);
        sides.filter_map(|(force, mark)| Some(force.marks[mark?]))
    });
    let phase = plan.phase().reads(watched).updates([round.column]).changes([round.total]);
    phase.rule_on(battle, move |battle, play| modify(battle, round, play));

    // A die to a phase: together, the engines would try every combination of their faces.
    let dice = rules.dice;
    for (index, sides) in dice.each().into_iter().enumerate() {
        let die = plan.die(sides, nth("combat die", index));
        plan.phase().changes([round.total]).rolls([die]).rule(move |play| {
            let face = play.roll(die);
            play.add(round.total, dice.adds(index, face));
        });
    }

    let phase =
        plan.phase().updates([round.column.raw(), round.total]).changes(battle.results.clone());
    phase
        .changes([round.cell.raw(), battle.counters["rounds"]])
        .rule_on(battle, move |battle, play| read_cell(battle, round, play));

    let counters = battle.fates.concat();
    let phase = plan.phase().reads([round.cell]).updates(troops).updates(marks).changes(counters);
    phase.changes([battle.going]).rule_on(battle, move |battle, play| apply(battle, round, play));
}

fn nth(purpose: &str, index: usize) -> String {
    if index == 0 { purpose.to_owned() } else { format!("{purpose} {}", index + 1) }
}

/// The column that the strengths give, before any shift.
fn pick_column(battle: &BattleInPlay, round: Round, d100s: &[Die], play: &mut Play) {
    let rules = &battle.theater.rules;
    let strengths = battle.forces().map(|force| force.strength(play));
    let (said, heading) =
        (|| rules.measure.describe(strengths), |at: usize| &rules.columns[at].heading);
    let (column, modifier, edge) = match fall(&rules.columns, rules.measure, strengths) {
        Fall::In(column) => (column, 0, ""),
        Fall::Above if rules.above == 0 => (rules.columns.len() - 1, 0, ""),
        Fall::Above => (rules.columns.len() - 1, rules.above, ", far past the last column"),
        Fall::Below => match rules.below {
            Some(modifier) => (0, modifier, ", under the first column"),
            None => {
                play.say(|| format!("{}, under {}: the attack is cancelled", said(), heading(0)));
                play.add(battle.counters["cancelled"], 1);
                return play.lower(battle.going);
            }
        },
        Fall::Between(lower, way) => {
            let is_up = match rules.rounding {
                Rounding::Down => false,
                Rounding::Up => true,
                Rounding::Chance => {
                    let percent = 100.0 * way.approximate();
                    play.say(|| format!("a {percent:.2}% chance of column {}", heading(lower + 1)));
                    happens(way, d100s, play)
                }
            };
            (lower + usize::from(is_up), 0, if is_up { ", rounded up" } else { ", rounded down" })
        }
    };
    play.say(|| format!("{}{edge}: column {}", said(), heading(column)));
    if modifier != 0 {
        play.say(|| format!("{modifier:+} to the roll for that"));
    }
    play.fill(round.column, column);
    play.add(round.total, modifier);
}

/// Rolls a d100 against each pair of the chance's decimals in turn, until one settles it.
fn happens(chance: Fraction, d100s: &[Die], play: &mut Play) -> bool {
    let mut rest = chance.over;
    for &die in d100s {
        let digits = (100 * rest / chance.under) as i64;
        rest = 100 * rest % chance.under;
        match play.band(die, &[digits, digits + 1]) {
            0 => return true,
            1 if rest > 0 => {}
            _ => return false,
        }
    }
    false
}

/// The battle's modifier and shift, and those of marks. A shift past the edge reads the edge.
fn modify(battle: &BattleInPlay, round: Round, play: &mut Play) {
    let (theater, forces) = (&battle.theater, battle.forces());
    let (mut roll, mut shift) = (0, 0);
    let mut add = |play: &mut Play, more: i64, columns: i64, why: &dyn Fn() -> String| {
        (roll, shift) = (roll + more, shift + columns);
        if more != 0 {
            play.say(|| format!("{more:+} to the roll: {}", why()));
        }
        if columns != 0 {
            play.say(|| format!("a shift of {columns:+}: {}", why()));
        }
    };
    add(play, battle.orders.modifier, battle.orders.shift, &|| "the battle's own".into());
    for modifier in &theater.modifiers {
        let needed = || (0..2).filter_map(|side| Some((side, modifier.marks[side]?)));
        if needed().all(|(side, mark)| play.is(forces[side].marks[mark])) {
            let has = |(side, mark): (usize, usize)| {
                format!("the {} is {}", SIDES[side], theater.marks.0[mark])
            };
            let why = || needed().map(has).collect::<Vec<_>>().join(" and ");
            add(play, modifier.roll, modifier.shift, &why);
        }
    }
    let columns = &theater.rules.columns;
    let column =
        play.get(round.column).saturating_add_signed(shift as isize).min(columns.len() - 1);
    if shift != 0 {
        play.say(|| format!("after shifts: column {}", columns[column].heading));
    }
    play.set(round.column, column);
    play.add(round.total, roll);
}

fn read_cell(battle: &BattleInPlay, round: Round, play: &mut Play) {
    let rules = &battle.theater.rules;
    let (column, roll) = (play.get(round.column), rules.dice.roll(play.get(round.total)));
    let text = rules.table.cell(column, roll);
    let cell = rules.cells.iter().position(|(known, _)| known == text);
    let cell = cell.expect("the rules list every cell of their table");
    let edge = if rules.table.has_row(roll) { "" } else { " (past the edge, so the nearest row)" };
    play.say(|| format!("roll {roll}{edge}, column {}: {text}", rules.columns[column].heading));
    play.add(battle.counters["rounds"], 1);
    play.add(battle.results[cell], 1);
    play.fill(round.cell, cell);
    // Forgotten now, so that the exact engine can merge the rolls that give one cell.
    play.set(round.column, 0);
    play.set(round.total, 0);
}

fn apply(battle: &BattleInPlay, round: Round, play: &mut Play) {
    let meaning = &battle.theater.rules.cells[play.get(round.cell)].1;
    let takes_other = battle.orders.takes_other;
    let effects = if takes_other { &meaning.other } else { &meaning.first };
    if meaning.has_choice {
        play.say(|| {
            format!("the player takes the {} choice", ["first", "other"][usize::from(takes_other)])
        });
    }
    let forces = battle.forces();
    let strengths = forces.map(|force| force.strength(play));
    let losses = losses(effects, strengths, forces.map(|force| play.get(force.left)));
    let mut ends = false;
    for (side, force) in forces.into_iter().enumerate() {
        let mut hexes = 0;
        for (_, effect) in effects.iter().filter(|(who, _)| who.side(strengths) == side) {
            match *effect {
                Effect::Retreats(more) => hexes += more,
                Effect::Becomes(mark) => {
                    play.say(|| format!("{} is {}", force.id, battle.theater.marks.0[mark]));
                    play.set(force.marks[mark], true);
                }
                _ => {}
            }
        }
        ends |= suffer(battle, side, losses[side], hexes, play);
    }
    if effects.is_empty() {
        play.say(|| "no effect".into());
    }
    if ends {
        play.lower(battle.going);
    }
}

/// Both sides' losses. They are simultaneous, and never more than a side has `left`.
fn losses(effects: &[(Who, Effect)], strengths: [i64; 2], left: [i64; 2]) -> [i64; 2] {
    let part = |share: Fraction, of: i64| {
        ((share.over * i128::from(of) + share.under - 1) / share.under) as i64
    };
    let total = |side: usize, matched: i64| {
        let own = effects.iter().filter(|(who, _)| who.side(strengths) == side);
        let each = own.map(|(_, effect)| match *effect {
            Effect::Loses(count) => count,
            Effect::LosesShare(share) => part(share, left[side]),
            Effect::Matches(share) => part(share, matched),
            Effect::Retreats(_) | Effect::Becomes(_) => 0,
        });
        each.sum::<i64>().min(left[side])
    };
    [0, 1].map(|side| total(side, total(1 - side, 0)))
}

/// Whether the side is gone or has retreated, which ends the battle.
fn suffer(battle: &BattleInPlay, side: usize, lost: i64, hexes: i64, play: &mut Play) -> bool {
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
