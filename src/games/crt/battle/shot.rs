//! One side's roll on the table: the column, the shifts, the dice, and the cell.

use std::sync::Arc;

use super::orders::Shot;
use super::{Battle, Record, SIDES};
use crate::games::crt::amount::Worked;
use crate::games::crt::chart::{Chart, Edge, Rounding};
use crate::games::crt::column::Column;
use crate::games::crt::columns::Fall;
use crate::games::crt::dice::Percentile;
use crate::model::{Builder, Play, Slot};
use crate::scenario::Step;
use crate::table::{Fraction, approximate};

/// A shot, with what one of its phases tells the next.
pub struct InPlay {
    battle: Arc<Battle>,
    shot: Shot,
    own_modifier: Worked,
    own_shift: Worked,
    rounding: Percentile,
    /// The column before shifts, which may be past an edge.
    place: Slot,
    /// The column that is rolled on, from 1; or 0 if there is no roll.
    column: Slot,
    modifier: Slot,
    /// The dice, unmodified.
    total: Slot,
    /// One more than an index into the chart's cells; or 0 if there is no result.
    pub cell: Slot<usize>,
}

impl InPlay {
    /// It writes the phases that work out the shot's expressions.
    pub fn new(battle: &Arc<Battle>, shot: &Shot, step: &Step, plan: &mut Builder) -> Arc<InPlay> {
        let is_by_chance = battle.orders.chart.rounding == Rounding::Chance && shot.named.is_none();
        let rounding =
            is_by_chance.then(|| Percentile::new(&whose(shot.side, "rounding die"), false, plan));
        Arc::new(InPlay {
            battle: battle.clone(),
            shot: shot.clone(),
            own_modifier: shot.modifier.write(step, plan),
            own_shift: shot.shift.write(step, plan),
            rounding: rounding.unwrap_or_default(),
            place: plan.scratch(),
            column: plan.scratch(),
            modifier: plan.scratch(),
            total: plan.scratch(),
            cell: plan.scratch(),
        })
    }

    pub fn side(&self) -> usize {
        self.shot.side
    }

    fn chart(&self) -> &Chart {
        &self.battle.orders.chart
    }

    fn record(&self) -> &Record {
        &self.battle.records[self.side()]
    }

    fn last(&self) -> i64 {
        self.shot.columns.all.len() as i64 - 1
    }

    /// A place past the edge reads the edge.
    fn column_at(&self, place: i64) -> &Column {
        &self.shot.columns.all[place.clamp(0, self.last()) as usize]
    }

    /// The rule for a place that is past an edge, unless it is just to use the outermost column.
    fn edge(&self, place: i64) -> Option<(&Edge, &'static str)> {
        let edge = match place {
            _ if self.shot.named.is_some() => None,
            ..0 if !self.column_at(0).is_open_below() => {
                Some((&self.chart().below, "under the first column"))
            }
            _ => (place > self.last()).then_some((&self.chart().above, "far past the last column")),
        };
        edge.filter(|(edge, _)| **edge != Edge::Roll(0))
    }

    /// Where both sides fire, each line says whose it is.
    fn say(&self, play: &mut Play, line: impl Fn() -> String) {
        play.say(|| match self.battle.records.len() {
            1 => line(),
            _ => format!("{} fires: {}", self.battle.facing(self.side())[0].id, line()),
        });
    }
}

/// The attacker's dice are the same whoever else fires.
pub fn whose(side: usize, purpose: &str) -> String {
    if side == 0 { purpose.into() } else { format!("defender's {purpose}") }
}

pub fn write_column(shot: &Arc<InPlay>, plan: &mut Builder) {
    let (battle, forces) = (&shot.battle, shot.battle.facing(shot.side()));
    let figures =
        forces.iter().filter_map(|force| force.figure_slot()).filter(|_| shot.shot.named.is_none());
    let phase = plan.phase().reads(figures).changes([shot.place]).rolls(shot.rounding.0.clone());
    phase.rule_on(shot, pick_column);

    let marks = battle.theater.modifiers.iter().flat_map(|modifier| {
        forces.into_iter().zip(modifier.marks).filter_map(|(force, mark)| Some(force.marks[mark?]))
    });
    let worked_out = [shot.own_modifier.slot, shot.own_shift.slot].into_iter().flatten();
    let chart = shot.chart();
    let automatic = [&chart.below, &chart.above].into_iter().filter_map(|edge| match edge {
        Edge::Result(code) => Some([shot.cell.raw(), shot.record().results[chart.cell(code)]]),
        _ => None,
    });
    let cancels =
        (chart.below == Edge::Cancel).then(|| [battle.going.raw(), battle.counters["cancelled"]]);
    let phase = plan.phase().reads(marks).reads(worked_out).updates([shot.place]);
    let phase = phase.changes([shot.column, shot.modifier, battle.counters["rounds"]]);
    phase.changes(automatic.chain(cancels).flatten()).rule_on(shot, shift_column);
}

pub fn write_roll(shot: &Arc<InPlay>, plan: &mut Builder) {
    let Record { roll, column, ref results } = *shot.record();
    if shot.battle.recurs {
        // A phase apart, so that the exact engine carries these only to solve for them.
        plan.phase().needs([shot.column]).updates([roll, column]).rule(move |play| {
            play.set(roll, 0);
            play.set(column, 0);
        });
    }
    shot.chart().dice.write(&whose(shot.side(), "combat die"), shot.total, Some(shot.column), plan);
    let phase = plan.phase().needs([shot.column]).updates([shot.column, shot.modifier, shot.total]);
    phase
        .changes(results.clone())
        .changes([roll, column, shot.cell.raw()])
        .rule_on(shot, read_cell);
}

/// The column that the strengths give, before any shift.
fn pick_column(shot: &InPlay, play: &mut Play) {
    let (chart, columns) = (shot.chart(), &shot.shot.columns);
    if let Some(named) = shot.shot.named {
        shot.say(play, || format!("column {}", columns.all[named].heading));
        return play.fill(shot.place, named as i64);
    }
    let figures = shot.battle.facing(shot.side()).map(|force| force.figure(play));
    let Fall { lower, way } = columns.fall(figures, chart.rounding == Rounding::Nearest);
    let is_inside = (0..shot.last()).contains(&lower);
    let half = Fraction::new(1, 2);
    let is_up = way > Fraction::ZERO
        && match chart.rounding {
            Rounding::Nearest => way > half || way == half && columns.rounds_half_up(figures),
            _ if !is_inside && !chart.shifts_from_odds => false,
            Rounding::Down => false,
            Rounding::Up => true,
            Rounding::Chance => {
                let (percent, next) =
                    (100.0 * approximate(way), &shot.column_at(lower + 1).heading);
                shot.say(play, || format!("a {percent:.2}% chance of column {next}"));
                shot.rounding.happens(way, play)
            }
        };
    let place = lower + i64::from(is_up);
    shot.say(play, || {
        let (said, heading) = (columns.describe(figures), &shot.column_at(place).heading);
        let how = match (place - place.clamp(0, shot.last())).abs() {
            0 if way == Fraction::ZERO || lower == shot.last() => "",
            0 if is_up => ", rounded up",
            0 => ", rounded down",
            by if chart.shifts_from_odds => {
                let side = if place < 0 { "under" } else { "past" };
                return format!("{said}, which is {by} {side} column {heading}");
            }
            _ => match shot.edge(place) {
                Some((Edge::Cancel | Edge::Result(_), _)) => return said,
                _ if place < 0 && !shot.column_at(0).is_open_below() => ", under the first column",
                _ => "",
            },
        };
        format!("{said}{how}: column {heading}")
    });
    play.fill(
        shot.place,
        if chart.shifts_from_odds { place } else { place.clamp(-1, shot.last() + 1) },
    );
}

/// The modifier and the shift of the battle and of marks, each with the reason for it.
fn modifiers(shot: &InPlay, play: &Play) -> Vec<(i64, i64, Option<usize>)> {
    let (theater, forces) = (&shot.battle.theater, shot.battle.facing(shot.side()));
    let has_marks = |marks: [Option<usize>; 2]| {
        forces
            .iter()
            .zip(marks)
            .all(|(force, mark)| mark.is_none_or(|mark| play.is(force.marks[mark])))
    };
    let of_marks = theater.modifiers.iter().enumerate().filter(|(_, own)| has_marks(own.marks));
    let own = (shot.own_modifier.get(play), shot.own_shift.get(play), None);
    [own].into_iter().chain(of_marks.map(|(at, own)| (own.roll, own.shift, Some(at)))).collect()
}

fn reason(shot: &InPlay, modifier: Option<usize>) -> String {
    let theater = &shot.battle.theater;
    let Some(at) = modifier else { return "the battle's own".into() };
    let marks = theater.modifiers[at].marks.into_iter().enumerate();
    let has = marks.filter_map(|(role, mark)| {
        Some(format!("the {} is {}", SIDES[role ^ shot.side()], theater.marks.0[mark?]))
    });
    has.collect::<Vec<_>>().join(" and ")
}

/// Shifts, and the rules for the edges. Those come first, unless shifts count from the odds.
fn shift_column(shot: &InPlay, play: &mut Play) {
    let (battle, modifiers, start) = (&shot.battle, modifiers(shot, play), play.get(shot.place));
    play.set(shot.place, 0);
    let shift: i64 = modifiers.iter().map(|&(_, shift, _)| shift).sum();
    let from_odds = shot.chart().shifts_from_odds;
    let place = if from_odds { start } else { start.clamp(0, shot.last()) } + shift;
    let edge = shot.edge(if from_odds { place } else { start });
    let rolls = edge.is_none_or(|(edge, _)| matches!(edge, Edge::Roll(_)));
    for &(roll, shift, why) in &modifiers {
        if roll != 0 && rolls {
            shot.say(play, || format!("{roll:+} to the roll: {}", reason(shot, why)));
        }
        if shift != 0 && (rolls || from_odds) {
            shot.say(play, || format!("a shift of {shift:+}: {}", reason(shot, why)));
        }
    }
    let mut modifier: i64 = modifiers.iter().map(|&(roll, ..)| roll).sum();
    match edge {
        Some((Edge::Cancel, past)) if shot.side() == 0 => {
            shot.say(play, || format!("{past}: the attack is cancelled"));
            play.add(battle.counters["cancelled"], 1);
            return play.lower(battle.going);
        }
        Some((Edge::Cancel, past)) => shot.say(play, || format!("{past}: no roll")),
        Some((Edge::Result(code), past)) => {
            shot.say(play, || format!("{past}: {code}, with no roll"));
            take_cell(shot, code, play);
        }
        Some((&Edge::Roll(more), past)) => {
            shot.say(play, || format!("{more:+} to the roll: {past}"));
            modifier += more;
        }
        None => {}
    }
    play.add(battle.counters["rounds"], battle.orders.volleys[0][0].side == shot.side());
    if rolls {
        if shift != 0 {
            shot.say(play, || format!("after shifts: column {}", shot.column_at(place).heading));
        }
        play.fill(shot.column, place.clamp(0, shot.last()) + 1);
        play.fill(shot.modifier, modifier);
    }
}

fn read_cell(shot: &InPlay, play: &mut Play) {
    let Chart { table, dice, .. } = shot.chart();
    let (column, total) = (shot.column_at(play.get(shot.column) - 1), play.get(shot.total));
    let roll = dice.roll(total + play.get(shot.modifier));
    let text = table.cell(column.at, roll);
    if shot.chart().is_variants {
        play.looks_up(column.at, roll);
    }
    let edge = if table.has_row(roll) { "" } else { " (past the edge, so the nearest row)" };
    shot.say(play, || format!("roll {roll}{edge}, column {}: {text}", column.heading));
    play.fill(shot.record().roll, dice.roll(total));
    play.fill(shot.record().column, column.at as i64 + 1);
    take_cell(shot, text, play);
    // Forgotten now, so that the exact engine can merge the rolls that give one cell.
    [shot.column, shot.modifier, shot.total].into_iter().for_each(|slot| play.set(slot, 0));
}

fn take_cell(shot: &InPlay, text: &str, play: &mut Play) {
    let cell = shot.chart().cell(text);
    play.add(shot.record().results[cell], 1);
    play.fill(shot.cell, cell + 1);
}
