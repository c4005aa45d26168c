//! A sweep's perverse spots, in sentences and as a table.

use std::collections::HashSet;
use std::io;

use super::document::{Block, Cell, Grid, Group, Line};
use super::overview::{LUCK, Overview, Row, share};
use super::rows::{Keys, ResultTable, RowSink, Type, Value, stand_ins};
use crate::model::{
    AxisValue, Figure, PerverseSpot, Perversity, Results, Setback, capitalized, counted, for_count,
    grouped, listed, settled,
};

/// The most spots that are told in sentences.
pub const EXAMPLES: usize = 4;

/// Nothing if the run is no sweep over strength.
pub fn blocks(overview: &Overview, examples: usize) -> Vec<Block> {
    let Some(found) = &overview.results.perversity else { return Vec::new() };
    let mut blocks = vec![
        Block::Heading("Where more troops do worse".into()),
        Block::Paragraph(summary(overview, found)),
    ];
    if !found.spots.is_empty() {
        blocks.extend([
            Block::Grid(counts(overview, found)),
            Block::Bullets(worst(overview, found, examples)),
        ]);
    }
    blocks
}

/// For a sentence, for a row of the grid, and for `perverse.csv`.
fn words(setback: Setback) -> [&'static str; 3] {
    match setback {
        Setback::Defeat => ["defeats", "likelier to lose", "defeat"],
        Setback::Victory => ["victories", "less likely to win", "victory"],
        Setback::Losses => ["losses", "worse in losses", "losses"],
        Setback::Retreat => ["retreats", "worse in retreats", "retreat"],
        Setback::Question => ["questions", "worse on your questions", "question"],
    }
}

/// What was looked at, and what could not be.
fn summary(overview: &Overview, found: &Perversity) -> String {
    let Perversity { spots, compared, looked_at, neutral, left_out } = found;
    let beyond =
        overview.results.trials.map(|_| format!(" by more than {LUCK}")).unwrap_or_default();
    let mut what: Vec<String> = Vec::new();
    for (setback, metric) in looked_at {
        let name = match setback {
            Setback::Question => Row::whole(metric).name(),
            _ => words(*setback)[0].into(),
        };
        what.extend(Some(name).filter(|name| !what.contains(name)));
    }
    let (what, steps) = (listed(&what), counted(compared.iter().sum::<u64>(), "increase"));
    let mut sentences = Vec::new();
    if !spots.is_empty() {
        sentences.push(format!(
            "Looked at: {what}. {} lists each increase in strength that does harm{beyond}.",
            overview.results.formats.table(TABLE.name)
        ));
    } else if !looked_at.is_empty() {
        sentences.push(format!("No increase in strength leaves a force worse off{beyond}. Looked at: {what}, in {steps}."));
    } else if left_out.is_empty() {
        sentences
            .push("No two strengths could be compared, as no fight took place at both.".into());
    }
    if !neutral.is_empty() && !looked_at.is_empty() {
        let names: Vec<String> = neutral.iter().map(|metric| Row::whole(metric).name()).collect();
        sentences.push(format!(
            "Not {}, which {} neither side.",
            listed(&names),
            for_count(names.len(), "favors", "favor")
        ));
    }
    if !left_out.is_empty() {
        let pronoun = for_count(left_out.len(), "it", "them");
        sentences.push(format!(
            "To look at {}{}, add {pronoun} with --metrics.",
            listed(left_out),
            if looked_at.is_empty() { "" } else { " too" }
        ));
    }
    sentences.join(" ")
}

/// How many steps up have each kind of setback, under each variant.
fn counts(overview: &Overview, found: &Perversity) -> Grid {
    let line = |label: &str, count: &dyn Fn(usize) -> u64| {
        let cells = (0..found.compared.len()).map(|variant| Cell::from(grouped(count(variant))));
        Line { label: label.into(), indented: false, cells: cells.collect() }
    };
    let mut lines = vec![line("increases in strength tried", &|variant| found.compared[variant])];
    for spots in found.spots.chunk_by(|a, b| a.setback == b.setback) {
        let count = |variant: usize| {
            let own = spots.iter().filter(|spot| spot.variant == variant);
            own.map(|spot| (spot.weaker, spot.stronger)).collect::<HashSet<_>>().len() as u64
        };
        lines.push(Line { indented: true, ..line(words(spots[0].setback)[1], &count) });
    }
    let header = [""].into_iter().chain(overview.variants()).map(String::from).collect();
    Grid {
        header,
        repeated: 1,
        groups: vec![Group { heading: String::new(), lines }],
        is_dense: false,
    }
}

/// At `most` sentences: each variant's worst spot, then its worst of each other kind.
fn worst(overview: &Overview, found: &Perversity, most: usize) -> Vec<String> {
    let names = overview.variants();
    let mut examples: Vec<(usize, &PerverseSpot)> = Vec::new();
    for variant in 0..names.len() {
        let own: Vec<_> = found.spots.iter().filter(|spot| spot.variant == variant).collect();
        let mut kinds: Vec<_> = own.chunk_by(|a, b| a.setback == b.setback).collect();
        kinds.sort_by_key(|spots| spots[0].setback != Setback::Question);
        examples.extend(kinds.into_iter().map(typical).enumerate());
    }
    examples.sort_by_key(|&(turn, _)| turn);
    let mut told: Vec<(Vec<&str>, String)> = Vec::new();
    for (_, spot) in examples {
        let sentence = sentence(overview, spot);
        match told.iter_mut().find(|(_, known)| *known == sentence) {
            Some((variants, _)) => variants.push(names[spot.variant]),
            None => told.push((vec![names[spot.variant]], sentence)),
        }
    }
    told.iter()
        .take(most)
        .map(|(variants, words)| match names.len() {
            1 => capitalized(words) + ".",
            _ => format!("Under {}, {words}.", listed(variants)),
        })
        .collect()
}

/// The middle one of those that tie for the worst, since the first is often a battle of 1 SP.
fn typical<'a>(spots: &[&'a PerverseSpot]) -> &'a PerverseSpot {
    let size = |spot: &PerverseSpot| spot.change.value.abs();
    spots[spots.partition_point(|spot| size(spots[0]) - size(spot) < 1e-9) / 2]
}

/// `as prussians.strength goes from 12 to 13, "defender wins" in leuthen rises from ...`
fn sentence(overview: &Overview, spot: &PerverseSpot) -> String {
    let results = overview.results;
    let ([weaker, stronger], (before, after)) = (strengths(results, spot), spot.means);
    // It is above 0 somewhere, and is a headline or was chosen, so it has a row.
    let row = overview.rows().find(|row| row.metric.name == spot.metric.name);
    let row = row.cloned().unwrap_or_else(|| Row::whole(&spot.metric));
    let (std_error, trials) = (spot.change.std_error, results.trials);
    let figure =
        |value| Figure { value: settled(value), std_error, is_chance: row.is_chance, trials };

    let cases = [spot.weaker, spot.stronger].map(|case| &results.cases[case]);
    let odds = cases.map(|case| case.odds.map(|odds| odds.to_string()));
    let odds = odds[0].as_ref().zip(odds[1].as_ref()).filter(|(one, other)| one != other);
    let odds = odds.map(|(one, other)| format!(" (odds {one} to {other})")).unwrap_or_default();
    let mut others = overview.settings(cases[0]);
    others.remove(spot.axis);
    let named = if results.named_cases { format!(" in {}", cases[0].name) } else { String::new() };
    let place = if others.is_empty() { "".into() } else { format!(" where {}", others.join(", ")) };
    format!(
        "as {} goes from {weaker} to {stronger}{odds}{named}{place}, {} {} from {} to {} {}",
        overview.axis_names()[spot.axis],
        row.name(),
        if after > before { "rises" } else { "falls" },
        share(&figure(before)),
        share(&figure(after)),
        row.basis_after(&figure(after))
    )
}

fn strengths<'a>(results: &'a Results, spot: &PerverseSpot) -> [&'a AxisValue; 2] {
    let values = &results.axes[spot.axis].values;
    [spot.weaker, spot.stronger].map(|case| &values[results.cases[case].point[spot.axis]])
}

/// The row's case is the weaker of the two.
pub const TABLE: ResultTable = ResultTable {
    name: "perverse",
    headings: &[
        ("variant", Type::Text),
        ("metric", Type::Text),
        ("axis", Type::Text),
        ("weaker", Type::Integer),
        ("stronger", Type::Integer),
        ("weaker_chance", Type::Number),
        ("stronger_chance", Type::Number),
        ("difference", Type::Number),
        ("std_error", Type::Number),
        ("p_adjusted", Type::Number),
        ("stand_ins", Type::Text),
        ("setback", Type::Text),
    ],
    sizes: |run| vec![1; spots(run).len()],
    rows: row,
};

fn spots(results: &Results) -> &[PerverseSpot] {
    results.perversity.as_ref().map_or(&[], |found| &found.spots)
}

fn row(results: &Results, index: usize, keys: &Keys, sink: &mut RowSink) -> io::Result<()> {
    let spot = &spots(results)[index];
    let sides = [spot.weaker, spot.stronger].map(|at| &results.cases[at].variants[spot.variant]);
    let stand_ins = stand_ins(&sides);
    let mut row = keys.values(results, &results.cases[spot.weaker]);
    let names = [&sides[0].rules.name, &spot.metric.name, &results.axes[spot.axis].key];
    row.extend(names.map(|name| Value::Text(name)));
    row.extend(strengths(results, spot).map(Value::from));
    row.extend([spot.means.0, spot.means.1, spot.change.value].map(Value::Number));
    row.extend([spot.change.std_error, spot.change.p_adjusted].map(Value::from));
    row.extend([&stand_ins, words(spot.setback)[2]].map(Value::Text));
    sink(&row)
}
