//! The table of what moved.

use crate::model::Figure;
use crate::report::document::{Cell, Grid, Group, Line};
use crate::stats;
use crate::study::drift::{Aspect, Move, Observed};

pub fn grid(moves: &[Move]) -> Grid {
    let is_sampled = moves.iter().flat_map(|own| &own.readings).any(|own| own.trials.is_some());
    let header = ["what moved", "variant", "before", "after", "change"].into_iter();
    let header = header
        .chain(["95% from", "to"].into_iter().filter(|_| is_sampled))
        .map(Into::into)
        .collect();
    let group = |moves: &[Move]| {
        let case = &moves[0].key.case;
        let heading = if case.is_empty() { String::new() } else { format!("Case {case}") };
        Group { heading, lines: moves.iter().flat_map(lines).collect() }
    };
    let groups = moves.chunk_by(|a, b| a.key.case == b.key.case).map(group).collect();
    Grid { header, repeated: 1, groups, is_dense: false }
}

fn lines(own: &Move) -> impl Iterator<Item = Line> {
    let metric = &own.key.metric;
    let label = match own.aspect {
        Aspect::Happens => metric.to_string(),
        Aspect::Equals(value) => format!("{metric} = {value}"),
        Aspect::AtLeast(value) => format!("{metric} ≥ {value}"),
        Aspect::Given => format!("{metric} is asked"),
        Aspect::Mean => format!("{metric}, mean"),
    };
    let cells = row(&own.key.variant, own.readings, own.aspect != Aspect::Mean);
    let mean = |means| Line { label: "mean".into(), indented: true, cells: row("", means, false) };
    [Line { label, indented: false, cells }].into_iter().chain(own.means.map(mean))
}

fn row(variant: &str, [before, after]: [Observed; 2], is_chance: bool) -> Vec<Cell> {
    let figure = |Observed { value, std_error, trials, .. }| Figure {
        value,
        std_error: Some(std_error),
        is_chance,
        trials,
    };
    let (old, new) = (figure(before), figure(after));
    let value = stats::exact_difference(before.value, after.value).value;
    // A change of one trial in 10^13 is smaller than what counts as rounding elsewhere.
    let value = if is_chance { after.value - before.value } else { value };
    let change = Figure { value, std_error: Some(before.std_error.hypot(after.std_error)), ..new };
    let mut cells = vec![variant.to_owned()];
    cells.extend(match old.short() == new.short() && value != 0.0 && is_chance {
        true => [old.apart_from(&[after.value]), new.apart_from(&[before.value])],
        false => [old.short(), new.short()],
    });
    cells.push(if value == 0.0 { "0".to_owned() } else { change.signed() });
    if before.trials.or(after.trials).is_some() {
        let (low, high) =
            stats::change_interval((before.value, before.interval), (after.value, after.interval));
        let scale = if is_chance { 100.0 } else { 1.0 };
        // A cell for each end, since a long one would be wrapped after a minus sign.
        let range = Figure::exact(0.0, false).range((scale * low, scale * high));
        cells.extend(range.split(" to ").map(String::from));
    }
    cells.into_iter().map(Cell::from).collect()
}
