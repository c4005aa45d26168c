//! Where two sides' figures fall among a table's columns. The count of columns goes on past both
//! edges, each as wide as the outermost: -1 is the one that would come before the first.

use std::ops::Range;

use super::column::{Column, Measure, Sort, whole};
use crate::table::{Fraction, Limit, decimal};

/// The columns that strengths pick among, from the attacker's worst to his best.
#[derive(Clone, Debug)]
pub struct Columns {
    pub measure: Measure,
    pub all: Vec<Column>,
}

/// In or past the column `lower`, and this much of the `way` to the next.
#[derive(Clone, Copy)]
pub struct Fall {
    pub lower: i64,

    pub way: Fraction,
}

impl Fall {
    /// `distance` is in columns, of either sign.
    fn past(column: usize, distance: Fraction) -> Fall {
        // No shift comes back from farther.
        const FAR: i128 = 1_000_000;
        let columns = distance.floor();
        let lower = column as i64 + columns.to_integer().clamp(-FAR, FAR) as i64;
        Fall { lower, way: distance - columns }
    }
}

impl Columns {
    fn is_mixed(&self) -> bool {
        self.all.iter().any(|column| column.sort == Sort::Difference)
    }

    pub fn describe(&self, figures: [Fraction; 2]) -> String {
        let ([attack, defense], value) = (figures.map(decimal), self.measure.describe(figures));
        match self.measure {
            Measure::Strength => value,
            _ if self.is_mixed() => {
                let difference = Measure::Difference.describe(figures);
                format!("{attack} against {defense} is {value}, and {difference}")
            }
            _ => format!("{attack} against {defense} is {value}"),
        }
    }

    /// The columns that count for these figures, and what they measure. Beside differences, odds
    /// count where the ratio reaches them, going out from even.
    fn in_play(&self, figures: [Fraction; 2]) -> (Range<usize>, Measure) {
        let is_difference = |column: &Column| column.sort == Sort::Difference;
        let (all, count) = (&self.all, self.all.len());
        let Some((first, last)) =
            all.iter().position(is_difference).zip(all.iter().rposition(is_difference))
        else {
            return (0..count, self.measure);
        };
        let ratio = Measure::Odds.value(figures);
        if all[..first].last().is_some_and(|worse| ratio <= worse.to) {
            (0..first, Measure::Odds)
        } else if all.get(last + 1).is_some_and(|better| better.is_reached_by(ratio)) {
            (last + 1..count, Measure::Odds)
        } else {
            (first..last + 1, Measure::Difference)
        }
    }

    /// Whether a figure halfway between two columns takes the higher: a half goes outward.
    pub fn rounds_half_up(&self, figures: [Fraction; 2]) -> bool {
        self.measure.value(figures) > self.measure.even()
    }

    /// `larger_over_smaller` measures the way between two ratios as players do: 1:2.5 is then
    /// halfway from 1:3 to 1:2.
    pub fn fall(&self, figures: [Fraction; 2], larger_over_smaller: bool) -> Fall {
        let (range, measure) = self.in_play(figures);
        let (value, columns) = (measure.value(figures), &self.all[range.clone()]);
        let Some(at) = columns.iter().rposition(|column| column.is_reached_by(value)) else {
            let distance = if range.start == 0 { under(columns, measure, value) } else { whole(0) };
            return Fall::past(range.start, distance);
        };
        let distance = match columns.get(at + 1) {
            Some(next) if value > columns[at].to => {
                let ends = [columns[at].to, value, next.from];
                let [low, value, high] =
                    if larger_over_smaller { outward(measure, ends) } else { ends };
                // All the way is still short of a column that is headed `over`.
                return Fall {
                    lower: (range.start + at) as i64,
                    way: (value - low) / (high - low),
                };
            }
            None if range.end == self.all.len() && range.end > 1 => beyond(columns, value),
            _ => whole(0),
        };
        Fall::past(range.start + at, distance)
    }
}

/// Ratios as distances from even: 3:1 is 2, and 1:3 is -2. Other values stay as they are.
fn outward<const N: usize>(measure: Measure, values: [Fraction; N]) -> [Fraction; N] {
    let even = measure.even();
    if !measure.is_ratio() || values.iter().any(|value| *value <= whole(0)) {
        return values;
    }
    values.map(|value| if value >= even { value / even - 1 } else { -(even / value - 1) })
}

/// Where the width of a column is measured from: a range's start, or the better of two odds.
fn start(column: &Column) -> Fraction {
    if column.sort == Sort::Odds { column.to } else { column.from }
}

/// In columns, for a value that does not reach the first.
fn under(columns: &[Column], measure: Measure, value: Fraction) -> Fraction {
    let (first, inner) = (&columns[0], start(&columns[0]));
    let next = columns.iter().map(|column| column.from).find(|&from| from > inner);
    let [value, edge, inner, next] =
        outward(measure, [value, first.from, inner, next.unwrap_or(inner)]);
    let distance = (value - edge) / if next > inner { next - inner } else { whole(1) };
    match first.limit {
        Limit::Under => (distance + 1).min(whole(0)),
        _ if distance >= whole(0) => whole(-1),
        _ => distance,
    }
}

/// In columns, for a value that reaches the last.
fn beyond(columns: &[Column], value: Fraction) -> Fraction {
    let (last, before) = columns.split_last().expect("one was reached");
    let width = before.last().map_or(whole(1), |before| last.from - start(before));
    match value - start(last) {
        past if past <= whole(0) => whole(0),
        _ if width <= whole(0) => whole(1),
        past if value <= last.to => (past / width).floor(),
        past => past / width,
    }
}
