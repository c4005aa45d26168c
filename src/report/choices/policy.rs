//! One policy in words, and as a chart.

use std::collections::BTreeSet;

use super::grouped;
use crate::model::{Feature, Merit, Panel, Policy, Test, Thumb, for_count, listed};

fn quoted(policy: &Policy, option: usize) -> String {
    format!("\"{}\"", policy.options[option].option)
}

/// Its rule of thumb, or that it has none.
pub fn thumb(policy: &Policy) -> String {
    let Some(Thumb { option, tests, otherwise, is_partial }) = &policy.thumb else {
        return "no short rule gives the best option everywhere.".into();
    };
    let reached = || policy.positions.iter().filter(|own| own.visits > 0.0);
    let only = [*option, *otherwise]
        .into_iter()
        .find(|&option| reached().all(|own| own.best[0] == option));
    let scope = match (is_partial, only) {
        (true, _) => " This is for the positions that best play reaches.".into(),
        _ if reached().next().is_none() => " Best play never comes to this choice.".into(),
        _ if tests.is_empty() => String::new(),
        (_, Some(only)) => format!(" Under best play only {} comes up.", quoted(policy, only)),
        _ => " This is for the positions that can arise from this set-up.".into(),
    };
    let tests: Vec<String> = match tests[..] {
        [a, b] if (a.feature, a.minus, b.minus) == (b.feature, None, None) => {
            let (label, low, high) =
                (&policy.features[a.feature].label, a.bound.min(b.bound), a.bound.max(b.bound));
            vec![if low == high {
                format!("{label} is {low}")
            } else {
                format!("{label} is from {low} to {high}")
            }]
        }
        _ => tests.iter().map(|own| test(policy, own)).collect(),
    };
    let [option, otherwise] = [*option, *otherwise].map(|own| &policy.options[own].option);
    match tests.is_empty() {
        true if policy.options.iter().all(|own| own.as_good == own.offered) => {
            "it makes no difference to the goal.".into()
        }
        true => format!("always choose \"{option}\".{scope}"),
        false => format!(
            "choose \"{option}\" when {}; otherwise \"{otherwise}\".{scope}",
            tests.join(" and ")
        ),
    }
}

fn test(policy: &Policy, &Test { feature, minus, is_at_least, bound }: &Test) -> String {
    let Policy { features, positions, .. } = policy;
    let is_past = |value: i64| if is_at_least { value > bound } else { value < bound };
    let is_end = || positions.iter().filter_map(|own| own.seen[feature]).all(|own| !is_past(own));
    let (own, way) = (&features[feature], if is_at_least { "at least" } else { "at most" });
    // A feature that is told in words has only two values here.
    let passing = own
        .words
        .iter()
        .find(|(value, _)| if is_at_least { **value >= bound } else { **value <= bound });
    match (minus.map(|at| &features[at].label), passing) {
        (_, Some((_, word))) => format!("{} is {word}", own.label),
        (None, _) if policy.left_out == 0 && is_end() => format!("{} is {bound}", own.label),
        (None, _) => format!("{} is {way} {bound}", own.label),
        (Some(other), _) if bound == 0 => format!("{} is {way} {other}", own.label),
        (Some(other), _) => format!(
            "{} is {way} {other} {} {}",
            own.label,
            if bound > 0 { "plus" } else { "minus" },
            bound.abs()
        ),
    }
}

/// The options that are never worth taking in any of `policies`, and those that always are.
pub fn merits(policies: &[&Policy]) -> Option<String> {
    let options =
        grouped(policies.iter().flat_map(|own| &own.options).map(|own| (&own.option, own)));
    let those = |holds: fn(&Merit) -> bool, somewhere: fn(&Merit) -> bool| -> Vec<String> {
        let is_so = |all: &[&Merit]| {
            all.iter().all(|own| holds(own)) && all.iter().any(|own| somewhere(own))
        };
        options.iter().filter(|own| is_so(&own.1)).map(|own| format!("\"{}\"", own.0)).collect()
    };
    let never = those(|own| own.needed == 0, |own| own.as_good < own.offered);
    // Two options that tie with each other are neither ever needed, yet one of them is.
    let ties = policies.iter().flat_map(|policy| {
        policy
            .positions
            .iter()
            .map(|own| Vec::from_iter(own.best.iter().map(|&at| quoted(policy, at))))
    });
    let kept: BTreeSet<String> =
        ties.filter(|best| best.iter().all(|own| never.contains(own))).flatten().collect();
    let never: Vec<&String> = never.iter().filter(|own| !kept.contains(*own)).collect();
    let mut always = those(|own| own.as_good == own.offered, |own| own.needed > 0);
    let has_said = |own: &&Policy| {
        own.positions.len() > 1
            && own.thumb.as_ref().is_some_and(|own| own.tests.is_empty() && !own.is_partial)
    };
    always.retain(|_| !policies.iter().all(has_said));
    let say = |names: &[&String], what: &str| {
        (!names.is_empty())
            .then(|| format!("{} {} {what}", listed(names), for_count(names.len(), "is", "are")))
    };
    let sentences =
        [say(&never, "never worth taking"), say(&Vec::from_iter(&always), "always worth taking")];
    Some(sentences.into_iter().flatten().collect::<Vec<_>>().join("; ") + ".")
        .filter(|own| own != ".")
}

/// `the pass of raid is 2 and red's strength is 7`
pub fn position(
    features: &[Feature],
    values: impl Iterator<Item = (usize, Option<i64>)>,
) -> String {
    let known = values.filter_map(|(at, value)| {
        Some(format!("{} is {}", features[at].label, features[at].text(value?)))
    });
    listed(&known.collect::<Vec<_>>())
}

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

pub fn chart(policy: &Policy) -> Option<Drawn> {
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
