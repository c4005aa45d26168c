//! A policy's chart as rows of marks, with a key.

use std::collections::BTreeSet;

use super::policy::{position, quoted};
use crate::model::{Panel, Policy, listed};

#[derive(PartialEq)]
pub struct Drawn {
    /// What each mark stands for.
    pub key: String,
    /// Each with its caption.
    pub panels: Vec<(String, Vec<Vec<String>>)>,
}

/// Each option's first letter, if those differ; or else letters in order.
fn marks(policy: &Policy) -> Vec<String> {
    let names = policy.options.iter().map(|own| &own.option);
    let firsts: Vec<String> = names
        .clone()
        .map(|own| own.chars().take(1).flat_map(char::to_uppercase).collect())
        .collect();
    match BTreeSet::from_iter(&firsts).len() == firsts.len()
        && firsts.iter().all(|own| own.starts_with(char::is_alphabetic))
    {
        _ if names.clone().all(|own| own.chars().count() <= 3) => names.cloned().collect(),
        true => firsts,
        false => (0..firsts.len())
            .map(|at| char::from(b'A' + (at % 26) as u8).to_string().repeat(1 + at / 26))
            .collect(),
    }
}

pub fn draw(policy: &Policy) -> Option<Drawn> {
    let (chart, marks, features) = (policy.chart.as_ref()?, marks(policy), &policy.features);
    let mark = |best: &[usize]| match best {
        [] => "?",
        _ if best.len() == marks.len() => "=",
        [first, ..] => &marks[*first],
    };
    let text = |feature: Option<usize>, value: Option<i64>| match feature.zip(value) {
        Some((at, value)) => features[at].text(value),
        None => feature.map_or("best", |_| "-").into(),
    };
    let panel = |Panel { given, cells }: &Panel| {
        let [down, across] =
            [0, 1].map(|axis| BTreeSet::from_iter(cells.keys().map(|own| own[axis])));
        let head = [String::new()]
            .into_iter()
            .chain(across.iter().map(|&own| text(Some(chart.across), own)));
        let row = |&row: &Option<i64>| {
            let cells = across
                .iter()
                .map(|&column| cells.get(&[row, column]).map_or("", |own| mark(own)).to_owned());
            [text(chart.down, row)].into_iter().chain(cells).collect()
        };
        let mut caption = format!("Across: {}.", features[chart.across].label);
        caption.extend(chart.down.map(|at| format!(" Down: {}.", features[at].label)));
        let given = Some(position(features, given.iter().copied())).filter(|own| !own.is_empty());
        caption.extend(given.map(|own| format!(" Where {own}.")));
        (caption, [head.collect()].into_iter().chain(down.iter().map(row)).collect())
    };
    let used: BTreeSet<&str> =
        chart.panels.iter().flat_map(|own| own.cells.values()).map(|own| mark(own)).collect();
    let meanings = (0..marks.len()).map(|at| (&*marks[at], quoted(policy, at)));
    let meanings = meanings.chain([
        ("=", "a tie".into()),
        ("?", "where it depends on something unnamed, such as the cards left".into()),
    ]);
    let key: Vec<String> = meanings
        .filter(|own| used.contains(own.0))
        .map(|(mark, words)| format!("{mark} is {words}"))
        .collect();
    let which =
        if chart.is_cut { "the likeliest positions" } else { "each position that comes up" };
    let rest = match chart.others {
        0 => String::new(),
        count => format!(" There is no room for {count} more like these."),
    };
    let key = format!("the best option in {which}: {}.{rest}", listed(&key));
    Some(Drawn { key, panels: chart.panels.iter().map(panel).collect() })
}
