//! What best play gains over the fixed rule.

use super::{Adviser, Run};
use crate::model::{Figure, Gain, Goal, Item, Sheet, groups, settled};
use crate::report::document::Block;
use crate::report::sheet::Part;

/// A gain that is smaller is rounding.
const LEAST: f64 = 1e-9;

fn gained(gain: &Gain) -> Option<f64> {
    Some(gain.best - gain.fixed?).map(|own| if own.abs() < LEAST { 0.0 } else { own })
}

pub fn parts(adviser: &Adviser) -> Vec<Part> {
    let all = adviser.runs.iter().flat_map(|run| run.play.gains.iter().map(move |own| (*run, own)));
    let players = groups(all.map(|own| (&own.1.player, own)));
    let players: Vec<Vec<(Run, &Gain)>> = players.into_iter().map(|own| own.1).collect();
    let others = match players.len() {
        0 => return Vec::new(),
        1 => "",
        _ => ", while the others play their best",
    };
    let note = format!(
        "By the fixed rule a player always takes the first option, or the key's default{others}."
    );
    let figures = match adviser.is_one_case() {
        true => Part::Sheet(sheet(adviser, &players)),
        false => Part::Block(Block::Bullets(
            players.iter().flat_map(|own| ranges(adviser, own)).collect(),
        )),
    };
    let [heading, note] =
        [Block::Heading("What best play gains".into()), Block::Paragraph(note)].map(Part::Block);
    vec![heading, figures, note]
}

fn figure(adviser: &Adviser, gain: &Gain, value: f64) -> Figure {
    Figure::exact(settled(value / adviser.goal_parts), gain.is_chance)
}

fn sheet(adviser: &Adviser, players: &[Vec<(Run, &Gain)>]) -> Sheet {
    let variants = &adviser.results.cases[0].variants;
    let mut sheet = Sheet::of(variants);
    for gains in players {
        let player = &gains[0].1.player;
        sheet.part(&format!("Goal of {player}"), &[]);
        let mut put = |label: &str, value: fn(&Gain) -> Option<f64>| {
            let cell = |variant: usize| {
                let (_, gain) = gains.iter().find(|own| own.0.variant == variant)?;
                Some(figure(adviser, gain, value(gain)?))
            };
            sheet.put(Item::amount(label, Goal::metric_of(player)), (0..variants.len()).map(cell));
        };
        put("best play", |own| Some(own.best));
        put("the fixed rule", |own| own.fixed);
        put("gain", gained);
    }
    sheet
}

/// For each variant, the least and the most that one player gains in any case.
fn ranges(adviser: &Adviser, gains: &[(Run, &Gain)]) -> Vec<String> {
    let line = |(_, own): (usize, Vec<&(Run, &Gain)>)| {
        let mut known: Vec<_> =
            own.iter().filter_map(|(run, gain)| Some((gained(gain)?, run, gain))).collect();
        known.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (&(least, ..), &(most, run, gain)) = (known.first()?, known.last()?);
        let ([low, high], player) =
            ([least, most].map(|own| figure(adviser, gain, own).short()), &gain.player);
        let words = match low == high {
            true => format!("{player} gains {high}."),
            false => format!(
                "{player} gains from {low} to {high}, the most in {}.",
                adviser.case(run.case)
            ),
        };
        Some(adviser.under(&words, &Vec::from_iter(own.iter().map(|own| own.0))))
    };
    groups(gains.iter().map(|own| (own.0.variant, own))).into_iter().filter_map(line).collect()
}
