//! The questions that are one mean over another.

use std::sync::Arc;

use crate::model::{CaseResult, Measure, Metric};
use crate::stats::Quotient;

/// Adds each ratio to `cases`. With `weights` they are named cases, and then the one that pools those.
pub fn add(ratios: &[Arc<Metric>], cases: &mut [CaseResult], weights: &[f64]) {
    for (ratio, case) in
        ratios.iter().flat_map(|own| (0..=weights.len()).map(move |case| (own, case)))
    {
        let names = Metric::parts(&ratio.name);
        let is_pooled = case == weights.len() && case > 0;
        let members = if is_pooled {
            weights.iter().copied().enumerate().collect()
        } else {
            vec![(case, 1.0)]
        };
        for variant in 0..cases[case].variants.len() {
            let quotient = |variant: usize| {
                let parts = members.iter().filter_map(|&(case, weight)| {
                    let [over, under, sum] =
                        names.each_ref().map(|name| cases[case].variants[variant].measure(name));
                    Some((weight, [over?, under?, sum?]))
                });
                let total: f64 = parts.clone().map(|(weight, _)| weight).sum();
                Quotient(parts.map(|(weight, parts)| (weight / total, parts)).collect())
            };
            let measures = &cases[case].variants[variant].measures;
            let Some(at) = measures.iter().position(|own| own.metric.name == names[0]) else {
                continue;
            };
            let own = quotient(variant);
            if own.0.is_empty() {
                continue;
            }
            let measure = Measure {
                metric: ratio.clone(),
                estimate: own.estimate(),
                trials: measures[at].trials,
                counted: 1.0,
                occasions: None,
                shares: Vec::new(),
                difference: (variant > 0).then(|| own.minus(&quotient(0))).flatten(),
            };
            cases[case].variants[variant].measures.insert(at, measure.into());
        }
    }
}
