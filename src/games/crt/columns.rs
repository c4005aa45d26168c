//! Where two sides' figures fall among a table's columns. The count of columns goes on past both
//! edges, each as wide as the outermost: -1 is the one that would come before the first.

use std::borrow::Cow;

use super::column::{Column, Measure, Sort, whole};
use crate::table::{Fraction, Limit, decimal};

/// The columns that strengths pick among, from the attacker's worst to his best.
#[derive(Clone, Debug)]
pub struct Columns {
    pub measure: Measure,
    pub all: Vec<Column>,
}

/// In or past the column `lower`, and this much of the `way` to the column `upper`.
#[derive(Clone, Copy)]
pub struct Fall {
    pub lower: i64,
    pub upper: i64,
    pub way: Fraction,
}

impl Fall {
    fn at(column: usize) -> Fall {
        Fall::past(column, whole(0))
    }

    /// `distance` is in columns, of either sign.
    fn past(column: usize, distance: Fraction) -> Fall {
        // No shift comes back from farther.
        const FAR: i128 = 1_000_000;
        let columns = distance.floor();
        let lower = column as i64 + columns.to_integer().clamp(-FAR, FAR) as i64;
        Fall { lower, upper: lower + 1, way: distance - columns }
    }
}

/// A column that is in play, with its index among all.
type Open<'a> = (usize, Cow<'a, Column>);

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

    /// Whether a figure halfway between two columns takes the higher: a half goes outward.
    pub fn rounds_half_up(&self, figures: [Fraction; 2]) -> bool {
        self.measure.value(figures) > self.measure.even()
    }

    /// `larger_over_smaller` measures the way between two ratios as players do: 1:2.5 is then
    /// halfway from 1:3 to 1:2.
    pub fn fall(&self, figures: [Fraction; 2], larger_over_smaller: bool) -> Fall {
        let (value, open) = (self.measure.value(figures), self.against(figures[1]));
        let Some(reached) = open.iter().rposition(|(_, column)| column.is_reached_by(value)) else {
            return self.under(&open, value);
        };
        let (index, column) = &open[reached];
        match open.get(reached + 1) {
            Some((upper, next)) if value > column.to => {
                let ends = [column.to, value, next.from];
                let is_turned = larger_over_smaller
                    && [column, next].iter().all(|own| own.sort != Sort::Difference);
                let [low, value, high] = if is_turned { self.outward(ends) } else { ends };
                Fall {
                    lower: *index as i64,
                    upper: *upper as i64,
                    way: (value - low) / (high - low),
                }
            }
            None if reached > 0 => beyond(&open[reached - 1].1, &open[reached], value),
            _ => Fall::at(*index),
        }
    }

    /// Ratios as distances from even: 3:1 is 2, and 1:3 is -2. Other values stay as they are.
    fn outward<const N: usize>(&self, values: [Fraction; N]) -> [Fraction; N] {
        let even = self.measure.even();
        if !self.measure.is_ratio() || values.iter().any(|value| *value <= whole(0)) {
            return values;
        }
        values.map(|value| if value >= even { value / even - 1 } else { -(even / value - 1) })
    }

    fn under(&self, open: &[Open], value: Fraction) -> Fall {
        let (index, first) = &open[0];
        let inner = if first.sort == Sort::Odds { first.to } else { first.from };
        let next = open.iter().find(|(_, own)| own.from > inner && own.sort == first.sort);
        let ends = [value, first.from, inner, next.map_or(inner, |(_, next)| next.from)];
        let [value, edge, inner, next] =
            if first.sort == Sort::Difference { ends } else { self.outward(ends) };
        let width = if next > inner { next - inner } else { whole(1) };
        let distance = (value - edge) / width;
        match first.limit {
            Limit::Under => Fall::past(*index, (distance + 1).min(whole(0))),
            _ if distance >= whole(0) => Fall::past(*index, whole(-1)),
            _ => Fall::past(*index, distance),
        }
    }

    /// The columns as one scale. Beside odds, a difference is the odds that it makes against this
    /// defense, and it gives way to the columns of odds where it reaches them.
    fn against(&self, defense: Fraction) -> Vec<Open<'_>> {
        let odds = |column: &&Column| column.sort == Sort::Odds;
        let open = |(index, column): (usize, &'_ Column)| {
            let floor = self.all[..index].iter().rfind(odds).map(|odds| odds.to);
            let ceiling = self.all[index..].iter().find(odds).map(|odds| odds.from);
            let [mut from, mut to] = [column.from, column.to].map(|by| by / defense + 1);
            if ceiling.is_some_and(|ceiling| from >= ceiling) {
                return None;
            }
            let over = floor.filter(|&floor| from <= floor || column.is_open_below());
            from = over.unwrap_or(from);
            to = ceiling.filter(|_| column.limit == Limit::OrMore).unwrap_or(to).max(from);
            Some(Column { from, to, over, ..column.clone() })
        };
        let each = self.all.iter().enumerate().filter_map(|(index, column)| match column.sort {
            Sort::Difference => Some((index, Cow::Owned(open((index, column))?))),
            _ => Some((index, Cow::Borrowed(column))),
        });
        each.collect()
    }
}

/// For a value that reaches the `last` column. Ranges are measured from their starts.
fn beyond(before: &Column, (index, last): &Open, value: Fraction) -> Fall {
    let start = |column: &Column| if column.sort == Sort::Odds { column.to } else { column.from };
    let width = if before.sort == last.sort { last.from - start(before) } else { whole(1) };
    match value - start(last) {
        past if past <= whole(0) => Fall::at(*index),
        _ if width <= whole(0) => Fall::at(index + 1),
        past if value <= last.to => Fall::past(*index, (past / width).floor()),
        past => Fall::past(*index, past / width),
    }
}
