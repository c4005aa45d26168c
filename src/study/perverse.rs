//! Where in a sweep more troops make their own side likelier to lose.

use std::collections::BTreeSet;

use crate::model::{Axis, AxisValue, CaseResult, Metric, PerverseSpot, Perversity, same};
use crate::scenario::Scenario;
use crate::stats::Rate;

/// Compares each case with its next stronger neighbor on each axis of strength. Chances are
/// taken for each occasion, so a force too weak to attack at all is not counted as unbeaten.
pub fn search(
    scenario: &Scenario,
    cases: &[CaseResult],
    trials: Option<u64>,
) -> Option<Perversity> {
    let axes = &scenario.cases.axes;
    let mut found = Perversity::default();
    found.compared.resize(scenario.variants.len(), 0);
    let (mut left_out, mut is_swept) = (BTreeSet::new(), false);
    // A pooled case follows the named ones, in which a force may play different parts.
    let played = scenario.cases.group();
    let at_a_point = played + usize::from(scenario.cases.are_named());
    for (axis, Axis { key, values, .. }) in
        axes.iter().enumerate().filter(|(_, a)| a.values.len() > 1)
    {
        let is_defeat = |metric: &Metric| metric.defeat_of.as_ref().is_some_and(|of| same(of, key));
        for metric in scenario.metrics.iter().filter(|metric| is_defeat(metric)) {
            is_swept = true;
            left_out.extend((!scenario.filter.keeps(&metric.name)).then(|| metric.name.clone()));
        }
        let stride: usize = axes[axis + 1..].iter().map(|axis| axis.values.len()).product();
        let next = next_stronger(values);
        for weaker in (0..cases.len()).filter(|case| case % at_a_point < played) {
            let place = cases[weaker].point[axis];
            let Some(next) = next[place] else { continue };
            let stronger = weaker + next * stride * at_a_point - place * stride * at_a_point;
            let sides = cases[weaker].variants.iter().zip(&cases[stronger].variants);
            for (variant, (few, more)) in sides.enumerate() {
                for (at, few) in few.measures.iter().enumerate() {
                    let more = more.measure_near(at, &few.metric.name);
                    let both =
                        more.filter(|more| is_defeat(&few.metric) && is_defeat(&more.metric));
                    let Some(more) = both else { continue };
                    let [few, more] = [few, more].map(|total| Rate { total, count: None });
                    let chances = few.value().zip(more.value());
                    let Some((chances, rise)) = chances.zip(more.minus_other_case(&few, trials))
                    else {
                        continue;
                    };
                    found.compared[variant] += 1;
                    if rise.value > 0.0 {
                        let metric = few.total.metric.clone();
                        let spot =
                            PerverseSpot { axis, weaker, stronger, variant, metric, chances, rise };
                        found.spots.push(spot);
                    }
                }
            }
        }
    }
    let tests: u64 = found.compared.iter().sum();
    keep_the_real(&mut found.spots, tests);
    found.left_out.extend(left_out);
    (is_swept || tests > 0).then_some(found)
}

/// For each value, the place of the next larger one, in whatever order the axis lists them.
fn next_stronger(values: &[AxisValue]) -> Vec<Option<usize>> {
    let numbers = values.iter().zip(0..).filter_map(|(value, place)| match value {
        AxisValue::Integer(number) => Some((*number, place)),
        _ => None,
    });
    let mut rising: Vec<(i64, usize)> = numbers.collect();
    rising.sort_unstable();
    let mut next = vec![None; values.len()];
    for pair in rising.windows(2) {
        next[pair[0].1] = Some(pair[1].1);
    }
    next
}

/// Leaves those that stand Bonferroni's correction, the worst first.
fn keep_the_real(spots: &mut Vec<PerverseSpot>, tests: u64) {
    spots.retain_mut(|PerverseSpot { rise, .. }| {
        rise.p_adjusted = rise.p_value.map(|p| (p * tests as f64).min(1.0));
        rise.is_real()
    });
    // Exact ties keep the sweep's order, whatever their rounding.
    spots.sort_by_key(|spot| -(spot.rise.value * 1e9).round() as i64);
}
