//! The weighted case, `all`, of a scenario's named cases.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::measure::agreed;
use crate::model::{
    CaseResult, Difference, Kind, Measure, Metric, POOLED, RuleSet, Share, VariantResult,
};
use crate::stats;

/// A metric that only some cases have is pooled over those.
pub fn pool(cases: &[CaseResult], weights: &[f64]) -> CaseResult {
    let mut variants: Vec<VariantResult> = Vec::new();
    for variant in 0..cases[0].variants.len() {
        let results = || cases.iter().map(|case| &case.variants[variant]);
        let mut measures: Vec<Arc<Measure>> = Vec::new();
        for name in
            results().flat_map(|result| &result.measures).map(|measure| &measure.metric.name)
        {
            if measures.iter().all(|known| known.metric.name != *name) {
                let parts = weights.iter().zip(results());
                let parts =
                    parts.filter_map(|(&weight, result)| Some((weight, result.measure(name)?)));
                measures.push(
                    mixture(
                        &parts.collect::<Vec<_>>(),
                        variants.first().and_then(|first| first.measure(name)),
                    )
                    .into(),
                );
            }
        }
        variants.push(VariantResult {
            rules: all_rules(results().map(|result| &result.rules)),
            measures,
            background: Vec::new(),
            best_play: None,
        });
    }
    let odds = agreed(cases.iter().map(|case| case.odds));
    CaseResult { name: POOLED.to_owned(), point: cases[0].point.clone(), odds, variants }
}

/// The first case's rules, with every table that any case reads.
fn all_rules<'a>(mut rules: impl Iterator<Item = &'a Arc<RuleSet>>) -> Arc<RuleSet> {
    let mut all = rules.next().expect("there is a named case").clone();
    for table in rules.flat_map(|rules| &rules.tables) {
        if !all.tables.contains(table) {
            Arc::make_mut(&mut all).tables.push(table.clone());
        }
    }
    all
}

/// The parts that `figure` finds something in, with weights that add up to 1.
fn weighted<'a, T>(
    parts: &[(f64, &'a Measure)],
    figure: impl Fn(&'a Measure) -> Option<T>,
) -> Vec<(f64, T)> {
    // Under `given`, a case weighs by how often that holds in it.
    let found =
        parts.iter().filter_map(|&(weight, part)| Some((weight * part.counted, figure(part)?)));
    let mut found: Vec<(f64, T)> = found.filter(|&(weight, _)| weight > 0.0).collect();
    let total: f64 = found.iter().map(|(weight, _)| weight).sum();
    found.iter_mut().for_each(|(weight, _)| *weight /= total);
    found
}

fn mixture(parts: &[(f64, &Measure)], baseline: Option<&Measure>) -> Measure {
    let widest =
        parts.iter().find(|(_, part)| part.metric.kind == Kind::Amount).unwrap_or(&parts[0]);
    let mut metric = widest.1.metric.clone();
    if parts.iter().any(|(_, part)| part.metric.subject != metric.subject) {
        let Metric { subject, .. } = Arc::make_mut(&mut metric);
        Arc::make_mut(subject).caption.clear();
    }
    let estimates = weighted(parts, |part| part.estimate);
    let estimate = (!estimates.is_empty()).then(|| stats::pool_estimates(metric.kind, &estimates));
    let mut chances = BTreeMap::new();
    for (weight, shares) in weighted(parts, |part| Some(&part.shares)) {
        shares.iter().for_each(|share| {
            *chances.entry(share.value).or_insert(0.0) += weight * share.probability
        });
    }
    let total: f64 = parts.iter().map(|(weight, _)| weight).sum();
    let average = |figure: fn(&Measure) -> Option<f64>| -> Option<f64> {
        let weighed = parts.iter().map(|(weight, part)| Some(weight * figure(part)?));
        weighed.sum::<Option<f64>>().map(|sum| sum / total)
    };
    let before = baseline.and_then(|baseline| baseline.estimate);
    let means = before.zip(estimate).map(|(a, b)| (a.mean, b.mean));
    let trials = parts.iter().filter_map(|(_, part)| part.trials).filter(|&trials| trials > 0);
    let share = |(value, chance)| Share { value, count: None, probability: f64::min(chance, 1.0) };
    Measure {
        metric,
        estimate,
        trials: trials.min().or(parts[0].1.trials),
        counted: average(|part| Some(part.counted)).unwrap_or(1.0),
        occasions: average(|part| part.occasions),
        shares: chances.into_iter().map(share).collect(),
        difference: means.and_then(|means| difference(parts, means)),
    }
}

/// The difference of the two pooled `means`.
fn difference(parts: &[(f64, &Measure)], (before, after): (f64, f64)) -> Option<Difference> {
    if parts[0].1.trials.is_none() {
        return Some(stats::exact_difference(before, after));
    }
    let mut differences = weighted(parts, |part| part.difference);
    let pooled = (!differences.is_empty()).then(|| stats::pool_differences(&differences))?;
    // Under `given` the two sides weigh the cases differently, which moves the whole.
    let shift = stats::exact_difference(before + pooled.value, after).value;
    for (_, part) in &mut differences {
        part.value += shift;
        part.interval = part.interval.map(|(low, high)| (low + shift, high + shift));
    }
    Some(stats::pool_differences(&differences))
}
