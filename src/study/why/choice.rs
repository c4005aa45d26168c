//! Which cases and metrics are explained.

use std::collections::BTreeSet;

use crate::model::{CaseResult, Fault, POOLED, Results, grouped, same, suggest};
use crate::scenario::Scenario;

pub enum Choice {
    /// Every case; but of a large sweep, only the points at which a metric differs most.
    Largest,
    Every,
    /// By its name or number.
    Case(String),
}

/// Cases that are played with the same mixes, so that they can be pooled.
pub struct Group {
    pub played: Vec<Played>,
    /// Index into [`Results::cases`].
    pub pooled: Option<usize>,
    pub metrics: Vec<String>,
}

pub struct Played {
    /// Among the scenario's cases.
    pub index: usize,
    /// Index into [`Results::cases`].
    pub result: usize,
    /// Those of a whole group add up to 1.
    pub weight: f64,
}

impl Choice {
    /// A sweep with more points than this is large.
    const POINTS: usize = 64;

    pub(super) fn check(&self, scenario: &Scenario) -> Result<(), Fault> {
        let (Choice::Case(name), cases) = (self, &scenario.cases) else { return Ok(()) };
        let cure = if cases.are_named() {
            let named = (0..cases.group()).map(|case| cases.get(case).name);
            let names: Vec<String> = named.chain([POOLED.to_owned()]).collect();
            (!names.iter().any(|known| same(known, name))).then(|| suggest(name, &names))
        } else {
            let is_known = (0..cases.count()).any(|case| case.to_string() == name.trim());
            let last = grouped(cases.count() as u64 - 1);
            (!is_known).then(|| format!("give its number, from 0 to {last}, as summary.csv has it"))
        };
        cure.map_or(Ok(()), |cure| Err(Fault::general(format!("there is no case `{name}`"), cure)))
    }

    pub(super) fn groups(&self, scenario: &Scenario, results: &Results) -> Vec<Group> {
        let size = scenario.cases.group();
        let stride = size + usize::from(results.named_cases);
        let weights: Vec<f64> = (0..size).map(|case| scenario.cases.get(case).weight).collect();
        let total: f64 = weights.iter().sum();
        let group = |point: usize| {
            let played = weights.iter().enumerate().map(|(at, weight)| Played {
                index: point * size + at,
                result: point * stride + at,
                weight: weight / total,
            });
            let last = (point + 1) * stride - 1;
            let metrics = metrics(results, &results.cases[last]).map(|(name, _)| name.to_owned());
            let pooled = results.named_cases.then_some(last);
            Group { played: played.collect(), pooled, metrics: metrics.collect() }
        };
        let points = 0..results.cases.len() / stride;
        match self {
            Choice::Case(name) if !same(name, POOLED) => {
                let alone = |mut group: Group| {
                    group.played.retain(|case| same(&results.cases[case.result].name, name));
                    (!group.played.is_empty()).then_some(Group { pooled: None, ..group })
                };
                points.map(group).filter_map(alone).collect()
            }
            Choice::Largest if points.len() > Self::POINTS => {
                largest_points(results, stride).into_iter().map(group).collect()
            }
            _ => points.map(group).collect(),
        }
    }
}

/// The headlines, or the metrics that the user chose, each with the size of its difference.
fn metrics<'a>(results: &Results, case: &'a CaseResult) -> impl Iterator<Item = (&'a str, f64)> {
    let measures = case.variants[1].measures.iter();
    let told = measures.filter(|measure| results.chosen_metrics || measure.metric.headline);
    told.map(|m| (m.metric.name.as_str(), m.difference.map_or(0.0, |d| d.value.abs())))
}

/// For each metric that differs, the first point at which it differs most.
fn largest_points(results: &Results, stride: usize) -> BTreeSet<usize> {
    let mut largest: Vec<(&str, f64, usize)> = Vec::new();
    for (point, cases) in results.cases.chunks(stride).enumerate() {
        for (name, size) in metrics(results, &cases[stride - 1]).filter(|&(_, size)| size > 0.0) {
            match largest.iter_mut().find(|(known, ..)| *known == name) {
                Some(best) if size > best.1 * (1.0 + 1e-9) => *best = (name, size, point),
                Some(_) => {}
                None => largest.push((name, size, point)),
            }
        }
    }
    let points = largest.iter().map(|&(.., point)| point);
    points.chain(largest.is_empty().then_some(0)).collect()
}
