//! A decision's positions, told by what a player can see of them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::engine::best::{Answer, Site, Solution};
use crate::model::{
    DecisionId, Feature, Gauge, Kind, Merit, Metric, Plan, Policy, Position, Sight, Slot, Topic,
    groups, possessive, spelled,
};

/// The plainest first, since of two that say the same only the first is kept.
fn sights(plan: &Plan, solution: &Solution) -> Vec<Sight> {
    let of_metric = |(metric, gauge): (&Metric, &Gauge)| {
        let (own, what) = (gauge.clone(), metric.label.trim_end_matches(" at the end"));
        Sight {
            name: metric.name.clone(),
            label: match metric.kind {
                Kind::Chance => format!("\"{what}\" for {}", metric.subject.id),
                Kind::Amount if metric.yes_no => {
                    format!("the count of \"{what}\" in {}", metric.subject.id)
                }
                Kind::Amount => format!("{} {what}", possessive(&metric.subject.id.to_string())),
            },
            slots: gauge.slots.clone(),
            value: Arc::new(move |get: &dyn Fn(Slot) -> i64| own.read(get).unwrap_or(0)),
            spell: (metric.kind == Kind::Chance).then(|| spelled(["no", "yes"])),
            phase: None,
        }
    };
    let metrics = |headline: bool| {
        let is_seen = move |(own, _): &(&Metric, _)| {
            own.headline == headline
                && own.topic != Topic::Question
                && !plan.hidden.contains(&own.name)
        };
        plan.metrics.iter().zip(&plan.gauges).filter(is_seen).map(of_metric)
    };
    let of_counter = |&(slot, step): &(Slot, usize)| {
        let word =
            plan.words_for_passes.iter().find(|own| own.0 == step).map_or("pass", |own| own.1);
        let id = &plan.program.steps[step];
        let value = Arc::new(move |get: &dyn Fn(Slot) -> i64| get(slot) + 1);
        Sight {
            value,
            ..Sight::of(slot, format!("{id}.{word}"), format!("{} {word} number", possessive(id)))
        }
    };
    let counters = solution.counters.iter().map(of_counter);
    counters.chain(metrics(true)).chain(plan.sights.iter().cloned()).chain(metrics(false)).collect()
}

/// With neither a rule of thumb nor a chart.
pub fn policy(plan: &Plan, solution: &Solution, decision: DecisionId) -> Policy {
    let (sights, own) = (sights(plan, solution), &plan.decisions[decision.0]);
    let is_its = |answer: &&Answer| answer.decision == decision && !answer.is_rough;
    let answers = solution
        .sites
        .iter()
        .flat_map(|site| site.answers.iter().filter(is_its).map(move |own| (site, own)));
    let answers: Vec<(&Site, &Answer)> = answers.collect();
    let (features, columns) = features(plan, &sights, &answers);

    let (mut codes, mut options) = (Vec::new(), Vec::<Merit>::new());
    let mut positions: BTreeMap<(Vec<Option<i64>>, Vec<usize>), Position> = BTreeMap::new();
    for (at, (_, answer)) in answers.iter().enumerate() {
        let ties = answer.options.iter().filter(|own| own.1 == 0.0).count();
        let mut offered: Vec<(usize, f64)> = Vec::new();
        for &(code, shortfall) in &answer.options {
            let index = codes.iter().position(|&own| own == code).unwrap_or(codes.len());
            if index == codes.len() {
                codes.push(code);
                options.push(Merit { option: (own.spell)(code), ..Merit::default() });
            }
            options[index].offered += 1;
            options[index].as_good += usize::from(shortfall == 0.0);
            options[index].needed += usize::from(shortfall == 0.0 && ties == 1);
            offered.insert(if code == answer.best { 0 } else { offered.len() }, (index, shortfall));
        }
        offered.sort_by(|a, b| a.1.total_cmp(&b.1));
        let best: Vec<usize> = offered[..ties].iter().map(|own| own.0).collect();
        let (seen, (second, margin)) =
            (Vec::from_iter(columns.iter().map(|own| own[at])), offered[1]);
        let fresh =
            Position { seen: seen.clone(), best: best.clone(), second, margin, visits: 0.0 };
        let position = positions.entry((seen, best)).or_insert(fresh);
        position.visits += answer.visits;
        if margin < position.margin {
            (position.second, position.margin) = (second, margin);
        }
    }
    let mut positions: Vec<Position> = positions.into_values().collect();
    positions.sort_by(|a, b| b.visits.total_cmp(&a.visits));
    let (name, player) = (own.name.clone(), own.player.clone());
    Policy { name, player, options, features, positions, left_out: 0, thumb: None, chart: None }
}

/// Those that tell any of the `answers` apart, and the values of each.
fn features(
    plan: &Plan,
    sights: &[Sight],
    answers: &[(&Site, &Answer)],
) -> (Vec<Feature>, Vec<Vec<Option<i64>>>) {
    let start = &plan.program.start;
    let changed: BTreeSet<Slot> =
        plan.program.phases.iter().flat_map(|own| own.changes.clone()).collect();
    // Of a slot that bears on no goal, a position knows nothing.
    let is_known = |sight: &Sight, site: &Site| {
        let is_live = |slot: &Slot| site.live.binary_search(slot).is_ok();
        match sight.phase {
            Some(phase) => phase == site.phase && sight.slots.iter().all(is_live),
            None => sight
                .slots
                .iter()
                .all(|slot| is_live(slot) || !changed.contains(slot) && sight.slots.len() > 1),
        }
    };
    let (mut features, mut columns) = (Vec::new(), Vec::<Vec<Option<i64>>>::new());
    for (_, namesakes) in groups(sights.iter().map(|own| (&own.name, own))) {
        let (mut words, mut column) = (BTreeMap::new(), Vec::with_capacity(answers.len()));
        for at_site in answers.chunk_by(|a, b| a.0.phase == b.0.phase) {
            let sight = namesakes.iter().find(|sight| is_known(sight, at_site[0].0));
            column.extend(at_site.iter().map(|(_, answer)| {
                let value = (sight?.value)(&|slot| answer.value(slot, start));
                sight?
                    .spell
                    .iter()
                    .for_each(|spell| _ = words.entry(value).or_insert_with(|| spell(value)));
                Some(value)
            }));
        }
        let mut seen = column.iter().flatten();
        if seen.next().is_some_and(|first| seen.any(|own| own != first))
            && !columns.contains(&column)
        {
            features.push(Feature {
                name: namesakes[0].name.clone(),
                label: namesakes[0].label.clone(),
                words,
            });
            columns.push(column);
        }
    }
    (features, columns)
}
