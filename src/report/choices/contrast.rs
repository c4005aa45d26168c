//! Where a variant changes the best choice.

use std::collections::{BTreeSet, HashMap};

use super::{Adviser, Run, policy};
use crate::model::{Policy, Position, capitalized, counted};

/// A position that two policies have, and in which none of one's best options is the other's.
struct Change<'a> {
    run: Run<'a>,
    before: &'a str,
    policy: &'a Policy,
    position: &'a Position,
}

fn best<'a>(policy: &'a Policy, position: &'a Position) -> impl Iterator<Item = &'a str> {
    position.best.iter().map(|&at| &*policy.options[at].option)
}

/// How many positions the two share, and those that change.
fn changes<'a>(run: Run<'a>, baseline: &'a Policy, policy: &'a Policy) -> (usize, Vec<Change<'a>>) {
    let shared = policy.features.iter().enumerate().filter_map(|(at, feature)| {
        Some([baseline.features.iter().position(|own| own.name == feature.name)?, at])
    });
    let shared: Vec<[usize; 2]> = shared.collect();
    let key = |side: usize, own: &Position| -> Vec<Option<String>> {
        let features = &[baseline, policy][side].features;
        shared.iter().map(|at| Some(features[at[side]].text(own.seen[at[side]]?))).collect()
    };
    let mut before: HashMap<_, Vec<&str>> = HashMap::new();
    for position in &baseline.positions {
        before.entry(key(0, position)).or_default().extend(best(baseline, position));
    }
    let both = policy.positions.iter().filter_map(|own| Some((own, before.get(&key(1, own))?)));
    let changed =
        both.clone().filter(|(own, before)| best(policy, own).all(|own| !before.contains(&own)));
    (
        both.count(),
        changed
            .map(|(position, before)| Change { run, before: before[0], policy, position })
            .collect(),
    )
}

/// One for each variant that changes it; or one to say that none does.
pub fn lines(adviser: &Adviser, choice: &Policy) -> Vec<String> {
    let (mut lines, mut is_compared) = (Vec::new(), false);
    let variants = &adviser.results.cases[0].variants;
    for variant in 1..variants.len() {
        let (mut shared, mut changed) = (0, Vec::new());
        for &run in adviser.runs.iter().filter(|run| run.variant == variant) {
            let baseline = run.case.variants[0]
                .best_play
                .iter()
                .flat_map(|own| &own.choices)
                .find(|own| own.is_of(choice));
            let Some((baseline, policy)) = baseline.zip(run.policy(choice)) else { continue };
            let (count, more) = changes(run, baseline, policy);
            shared += count;
            changed.extend(more);
        }
        is_compared |= shared > 0;
        let likeliest =
            changed.iter().rev().max_by(|a, b| a.position.visits.total_cmp(&b.position.visits));
        let Some(Change { run, before, policy, position }) = likeliest else { continue };
        let seen = policy::position(&policy.features, position.seen.iter().copied().enumerate());
        let case = (!adviser.is_one_case()).then(|| format!("in {}", adviser.case(run.case)));
        let places = Vec::from_iter(
            case.into_iter().chain((!seen.is_empty()).then(|| format!("where {seen}"))),
        );
        let cases =
            BTreeSet::from_iter(changed.iter().map(|own| std::ptr::from_ref(own.run.case))).len();
        let how_often = match shared {
            1 => String::new(),
            _ if adviser.is_one_case() => format!(
                " in {} of the {} that both have",
                changed.len(),
                counted(shared, "position")
            ),
            _ => format!(" in {}", counted(cases, "case")),
        };
        let example = if places.is_empty() {
            ": it is".into()
        } else {
            format!(". {}, it is", capitalized(&places.join(", ")))
        };
        let now = &policy.options[position.best[0]].option;
        lines.push(format!("The variant {} changes the best choice{how_often}{example} \"{now}\", not \"{before}\".", run.variant()));
    }
    if is_compared && lines.is_empty() {
        lines.push(format!(
            "No variant changes the best choice in a position that it shares with {}.",
            variants[0].rules.label
        ));
    }
    lines
}
