//! Judges a designer's `[expect]` targets, in every case.

use crate::model::{CaseResult, Judgment, Measure, Target, Verdict};

pub fn judge<'a>(targets: impl Iterator<Item = &'a Target>, cases: &[CaseResult]) -> Vec<Judgment> {
    let mut judgments = Vec::new();
    for target in targets {
        for (case, result) in cases.iter().enumerate() {
            let variant =
                result.variants.iter().find(|variant| variant.rules.name == target.variant);
            if let Some(measure) = variant.and_then(|variant| variant.measure(&target.metric)) {
                let verdict = verdict(target, measure);
                judgments.push(Judgment {
                    target: target.clone(),
                    case,
                    measure: measure.clone(),
                    verdict,
                });
            }
        }
    }
    judgments
}

/// Met or missed only if the whole interval says so.
fn verdict(target: &Target, measure: &Measure) -> Verdict {
    // An exact mean that equals its bound may differ from it by rounding.
    const ROUNDING: f64 = 1e-12;
    let Some((low, high)) = measure.estimate.and_then(|estimate| estimate.interval) else {
        return Verdict::TooClose;
    };
    let min = target.min.map_or(f64::NEG_INFINITY, |min| min - ROUNDING * min.abs().max(1.0));
    let max = target.max.map_or(f64::INFINITY, |max| max + ROUNDING * max.abs().max(1.0));
    if min <= low && high <= max {
        Verdict::Met
    } else if high < min || max < low {
        Verdict::Missed
    } else {
        Verdict::TooClose
    }
}
