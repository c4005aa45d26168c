//! A sweep's perverse spots, in sentences and as a table.

use std::io;

use super::document::Block;
use super::overview::{Overview, Row, View};
use super::rows::{Keys, ResultTable, RowSink, Type, Value, stand_ins};
use crate::model::{
    AxisValue, Figure, PerverseSpot, Perversity, Results, counted, for_count, grouped, listed,
};

pub const TITLE: &str = "Where more troops do worse";

pub fn blocks(overview: &Overview) -> Vec<Block> {
    let Some(summary) = summary(overview) else { return Vec::new() };
    let mut blocks = vec![Block::Heading(TITLE.to_owned()), Block::Paragraph(summary)];
    let worst = worst(overview);
    blocks.extend((!worst.is_empty()).then_some(Block::Bullets(worst)));
    blocks
}

/// How many spots each variant has, and what could not be looked at. `None` if the run is no
/// sweep over strength.
pub fn summary(overview: &Overview) -> Option<String> {
    let Perversity { spots, compared, left_out } = overview.results.perversity.as_ref()?;
    let beyond = if overview.results.trials.is_some() { ", by more than noise" } else { "" };
    let mut sentences = Vec::new();
    if !spots.is_empty() {
        let counts = overview.variants().into_iter().enumerate().map(|(variant, name)| {
            let count = spots.iter().filter(|spot| spot.variant == variant).count();
            format!("{} of {} under {name}", grouped(count), grouped(compared[variant]))
        });
        sentences.push(format!(
            "Steps up in strength that make a force likelier to lose{beyond}: {}. perverse.csv has them all.",
            listed(&counts.collect::<Vec<_>>())
        ));
    } else if left_out.is_empty() || compared.iter().any(|&count| count > 0) {
        sentences.push(format!(
            "No step up in strength makes a force likelier to lose{beyond} ({} compared).",
            counted(compared.iter().sum::<u64>(), "step")
        ));
    }
    if !left_out.is_empty() {
        let pronoun = for_count(left_out.len(), "it", "them");
        sentences.push(format!(
            "The run does not keep {}: to search {pronoun} for such steps, add {pronoun} to `metrics` or --metrics.",
            listed(left_out)
        ));
    }
    Some(sentences.join(" "))
}

/// A few of the worst spots, shared out among the variants, in sentences.
pub fn worst(overview: &Overview) -> Vec<String> {
    const MOST: usize = 6;
    let names = overview.variants();
    let spots = overview.results.perversity.as_ref().map_or(&[][..], |found| &found.spots);
    let each = (MOST / names.len()).clamp(1, 3);
    let of = |variant| spots.iter().filter(move |spot| spot.variant == variant).take(each);
    let mut told: Vec<(Vec<&str>, String)> = Vec::new();
    for spot in (0..names.len()).flat_map(of) {
        let words = words(overview, spot);
        match told.iter_mut().find(|(_, known)| *known == words) {
            Some((variants, _)) => variants.push(names[spot.variant]),
            None => told.push((vec![names[spot.variant]], words)),
        }
    }
    let told = told.iter().take(MOST);
    told.map(|(variants, words)| format!("Under {}, {words}.", listed(variants))).collect()
}

/// `as prussians.strength goes from 12 to 13, "defender wins" in leuthen rises from ...`
fn words(overview: &Overview, spot: &PerverseSpot) -> String {
    let results = overview.results;
    let [weaker, stronger] = strengths(results, spot);
    let (std_error, trials) = (spot.rise.std_error, results.trials);
    let figure = |value| Figure { value, std_error, is_chance: true, trials };
    let mut row = Row::whole(&spot.metric);
    (row.view, row.is_chance) = (View::Occasion { count_place: 0 }, true);

    let case = &results.cases[spot.weaker];
    let mut axes: Vec<_> = overview.axis_names().into_iter().zip(overview.point(case)).collect();
    let (axis, _) = axes.remove(spot.axis);
    let others: Vec<_> = axes.iter().map(|(name, value)| format!("{name} = {value}")).collect();
    let named = if results.named_cases { format!(" in {}", case.name) } else { String::new() };
    let place = if others.is_empty() { "".into() } else { format!(" where {}", others.join(", ")) };
    format!(
        "as {axis} goes from {weaker} to {stronger}{named}{place}, {} rises from {} to {} ({} {})",
        row.name(),
        figure(spot.chances.0).short(),
        figure(spot.chances.1).short(),
        figure(spot.rise.value).change(),
        row.basis().unwrap_or_default(),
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
    ],
    rows,
};

fn rows(results: &Results, keys: &Keys, sink: &mut RowSink) -> io::Result<()> {
    for spot in results.perversity.iter().flat_map(|found| &found.spots) {
        let sides =
            [spot.weaker, spot.stronger].map(|at| &results.cases[at].variants[spot.variant]);
        let stand_ins = stand_ins(&sides);
        let mut row = keys.values(results, &results.cases[spot.weaker]);
        let names = [&sides[0].rules.name, &spot.metric.name, &results.axes[spot.axis].key];
        row.extend(names.map(|name| Value::Text(name)));
        row.extend(strengths(results, spot).map(Value::from));
        row.extend([spot.chances.0, spot.chances.1, spot.rise.value].map(Value::Number));
        row.extend([spot.rise.std_error, spot.rise.p_adjusted].map(Value::from));
        row.push(Value::Text(&stand_ins));
        sink(&row)?;
    }
    Ok(())
}
