//! One policy in words.

use std::collections::BTreeSet;

use crate::model::{Feature, Merit, Policy, Test, Thumb, for_count, groups, listed};

pub fn quoted(policy: &Policy, option: usize) -> String {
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
        groups(policies.iter().flat_map(|own| &own.options).map(|own| (&own.option, own)));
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

/// `raid's pass number is 2 and red's strength is 7`
pub fn position(
    features: &[Feature],
    values: impl Iterator<Item = (usize, Option<i64>)>,
) -> String {
    let known = values.filter_map(|(at, value)| {
        Some(format!("{} is {}", features[at].label, features[at].text(value?)))
    });
    listed(&known.collect::<Vec<_>>())
}
