//! Judges a designer's targets, in every case that they are for.

use crate::model::{CaseResult, Judgment, Measure, POOLED, Target, Verdict};
use crate::scenario::Scenario;

pub fn judge(scenario: &Scenario, cases: &[CaseResult]) -> Vec<Judgment> {
    let names: Vec<&str> = cases.iter().map(|case| case.name.as_str()).collect();
    let axes = &scenario.cases.axes;
    let mut judgments = Vec::new();
    for target in scenario.expectations.iter().map(|expectation| &expectation.target) {
        let measure = |case: usize| {
            let variant = cases[case].variants.iter().find(|own| own.rules.name == target.variant);
            variant?.all().find(|own| own.metric.name == target.metric).cloned()
        };
        let judgment = |(case, earlier): (usize, Option<usize>)| {
            let earlier = match earlier {
                // A trend is that of each named case.
                Some(_) if names[case] == POOLED => return None,
                Some(earlier) => Some((earlier, measure(earlier)?)),
                None => None,
            };
            let measure = measure(case)?;
            let verdict = verdict(target, &measure, earlier.as_ref().map(|(_, own)| own));
            Some(Judgment { target: target.clone(), case, measure, earlier, verdict })
        };
        judgments.extend(target.cases(&names, axes).into_iter().filter_map(judgment));
    }
    judgments
}

fn verdict(target: &Target, measure: &Measure, earlier: Option<&Measure>) -> Verdict {
    let mut both = earlier.into_iter().chain([measure]);
    if both.any(|own| own.metric.is_ratio && own.trials.is_none() && own.estimate.is_none()) {
        return Verdict::Missed;
    }
    let interval = || {
        let now = measure.estimate?;
        let Some(earlier) = earlier else { return now.interval };
        // Cases share dice, so two that play alike, as within one column, have the same mean.
        let before = earlier.estimate?;
        if before.mean == now.mean {
            return Some((0.0, 0.0));
        }
        let ((low, high), (least, most)) = now.interval.zip(before.interval)?;
        Some((low - most, high - least))
    };
    interval().map_or(Verdict::TooClose, |interval| target.bounds.verdict(interval))
}
