//! Where in a sweep more troops make their own side do worse.

mod step;

pub use step::is_weighed_against;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;

use crate::model::{AxisValue, CaseResult, Metric, PerverseSpot, Perversity, Topic, canonical};
use crate::scenario::Scenario;
use step::{Move, Step};

/// Two cases that differ only in one force's strength.
struct Neighbors {
    weaker: usize,
    stronger: usize,
    /// The weaker's strength over the stronger's.
    share: f64,
}

/// Compares each case with its next stronger neighbor on each axis of strength. `None` if there is
/// no such axis.
pub fn search(scenario: &Scenario, cases: &[CaseResult]) -> Option<Perversity> {
    let variants = scenario.variants.len();
    let mut found = Perversity { compared: vec![0; variants], ..Perversity::default() };
    let (mut left_out, mut is_swept, mut tests) = (BTreeSet::new(), false, 0);
    for (axis, own) in scenario.cases.axes.iter().enumerate().filter(|(_, a)| a.values.len() > 1) {
        let key = &canonical(&own.key);
        let at_stake: Vec<_> =
            scenario.metrics.iter().filter(|own| step::is_at_stake(own, key)).collect();
        if at_stake.is_empty() {
            continue;
        }
        is_swept = true;
        left_out.extend(
            at_stake.iter().map(|own| own.name.clone()).filter(|name| !scenario.filter.keeps(name)),
        );
        let pairs = neighbors(scenario, cases, axis);
        let compare = |pair: &Neighbors, variant: usize| {
            let sides = [pair.weaker, pair.stronger].map(|case| &cases[case].variants[variant]);
            Step::between(sides, key, pair.share)
        };
        // A few at a time, and twice if need be, since all together would outweigh the results.
        let each = || {
            pairs.chunks(256).flat_map(|pairs| {
                let steps = |pair| (0..variants).map(|at| compare(pair, at)).collect::<Vec<_>>();
                pairs.par_iter().map(|pair| (pair, steps(pair))).collect::<Vec<_>>()
            })
        };
        let asks = scenario.kept_metrics().any(|own| own.topic == Topic::Question);
        let leanings = leanings(asks.then(each).into_iter().flatten().flat_map(|(_, steps)| steps));
        for (&Neighbors { weaker, stronger, .. }, steps) in each() {
            for (variant, step) in steps.iter().enumerate() {
                let mut judged = step.judged(&leanings).peekable();
                found.compared[variant] += u64::from(judged.peek().is_some());
                for (setback, is_worse, Move { metric, means, change, .. }) in judged {
                    tests += 1;
                    if !found
                        .looked_at
                        .iter()
                        .any(|(kind, own)| *kind == setback && own.name == metric.name)
                    {
                        found.looked_at.push((setback, Arc::clone(metric)));
                    }
                    if is_worse {
                        let (metric, means, change) = (Arc::clone(metric), *means, *change);
                        found.spots.push(PerverseSpot {
                            axis,
                            weaker,
                            stronger,
                            variant,
                            metric,
                            setback,
                            means,
                            change,
                        });
                    }
                }
            }
        }
    }
    keep_the_real(&mut found.spots, tests);
    found.looked_at.sort_by_key(|(setback, _)| *setback);
    let is_judged =
        |metric: &Metric| found.looked_at.iter().any(|(_, own)| own.name == metric.name);
    let questions = scenario
        .kept_metrics()
        .filter(|own| own.topic == Topic::Question && own.headline && !is_judged(own));
    found.neutral = questions.cloned().map(Arc::new).collect();
    found.left_out.extend(left_out);
    is_swept.then_some(found)
}

fn neighbors(scenario: &Scenario, cases: &[CaseResult], axis: usize) -> Vec<Neighbors> {
    let axes = &scenario.cases.axes;
    // A pooled case follows the named ones, in which a force may play different parts.
    let played = scenario.cases.group();
    let at_a_point = played + usize::from(scenario.cases.are_named());
    let stride =
        at_a_point * axes[axis + 1..].iter().map(|own| own.values.len()).product::<usize>();
    let next = next_stronger(&axes[axis].values);
    let pair = |weaker: usize| {
        let place = cases[weaker].point[axis];
        let (next, share) = next[place]?;
        Some(Neighbors { weaker, stronger: weaker + next * stride - place * stride, share })
    };
    (0..cases.len()).filter(|case| case % at_a_point < played).filter_map(pair).collect()
}

/// For each value, the place of the next larger one, in whatever order the axis lists them, and
/// its share of that.
fn next_stronger(values: &[AxisValue]) -> Vec<Option<(usize, f64)>> {
    let numbers =
        values.iter().zip(0..).filter_map(|(value, place)| Some((value.number()?, place)));
    let mut rising: Vec<(i64, usize)> = numbers.collect();
    rising.sort_unstable();
    let mut next = vec![None; values.len()];
    for pair in rising.windows(2) {
        next[pair[0].1] = Some((pair[1].1, pair[0].0 as f64 / pair[1].0 as f64));
    }
    next
}

/// For each question that takes a side, whether it is good for the force: it moves with the
/// force's fortunes in the fight, or against them, in at least four fifths of its movement.
fn leanings<'a>(steps: impl Iterator<Item = Step<'a>>) -> BTreeMap<&'a str, bool> {
    let mut sums: BTreeMap<&str, [f64; 2]> = BTreeMap::new();
    for step in steps {
        let Some(is_better) = step.fortune() else { continue };
        for &Move { metric, change, .. } in step.questions.iter().filter(|own| own.is_clear()) {
            let agrees = (change.value > 0.0) == is_better;
            sums.entry(&metric.name).or_default()[usize::from(agrees)] += change.value.abs();
        }
    }
    let leaning = |(name, [against, with]): (&'a str, [f64; 2])| {
        (with.max(against) >= 4.0 * with.min(against)).then_some((name, with > against))
    };
    sums.into_iter().filter_map(leaning).collect()
}

/// Leaves those that stand Bonferroni's correction, the worst first.
fn keep_the_real(spots: &mut Vec<PerverseSpot>, tests: u64) {
    spots.retain_mut(|PerverseSpot { change, .. }| {
        change.p_adjusted = change.p_value.map(|p| (p * tests as f64).min(1.0));
        change.is_real()
    });
    // Exact ties keep the sweep's order, whatever their rounding.
    spots.sort_by_key(|spot| (spot.setback, -(spot.change.value.abs() * 1e9).round() as i128));
}
