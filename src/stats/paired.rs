//! A variant's mean minus the baseline's, where both were played on the same dice.

use super::discordant::Discordant;
use super::moments::Moments;
use super::normal::{self, Z};
use super::sample::Sample;
use crate::model::{Difference, Histogram, Kind, Pairing, Possible};

/// The baseline comes first. `None` if either side has no trials.
pub fn difference(
    kind: Kind,
    sides: [(&Histogram, Possible); 2],
    pairing: &Pairing,
) -> Option<Difference> {
    let [baseline, variant] = sides.map(|(histogram, possible)| Sample::of(histogram, possible));
    let samples = [&baseline?, &variant?];
    Some(match samples.iter().all(|side| side.moments.trials == pairing.trials) {
        true => same_trials(kind, samples, pairing),
        false => overlapping_trials(kind, samples, pairing),
    })
}

/// The least and the greatest that the variant could differ by in one trial.
fn gap_ends([baseline, variant]: [&Sample; 2]) -> (f64, f64) {
    (variant.ends.0 - baseline.ends.1, variant.ends.1 - baseline.ends.0)
}

/// The difference of two exact means.
pub fn exact_difference(baseline: f64, variant: f64) -> Difference {
    let value = without_rounding(variant - baseline, baseline.abs().max(variant.abs()));
    Difference {
        value,
        std_error: Some(0.0),
        interval: Some((value, value)),
        p_value: None,
        p_adjusted: None,
    }
}

/// `value`, or 0 if it is no more than the rounding of numbers as large as `size`.
pub(super) fn without_rounding(value: f64, size: f64) -> f64 {
    const ROUNDING: f64 = 1e-12;
    if value.abs() < ROUNDING * size.max(1.0) { 0.0 } else { value }
}

fn same_trials(kind: Kind, samples: [&Sample; 2], pairing: &Pairing) -> Difference {
    let [baseline, variant] = samples.map(|side| &side.moments);
    let gaps = Moments {
        trials: pairing.trials,
        sum: variant.sum - baseline.sum,
        squares: baseline.squares + variant.squares - 2 * pairing.product_sum,
    };
    let (value, std_error) = (gaps.mean(), gaps.std_error());
    let (interval, p_value) = match kind {
        Kind::Chance => {
            let discordant = Discordant {
                trials: pairing.trials,
                gained: (variant.sum - pairing.product_sum) as u64,
                lost: (baseline.sum - pairing.product_sum) as u64,
            };
            (Some(discordant.interval()), discordant.p_value())
        }
        // Like McNemar's, the test takes the variance around 0, so that a few trials which happen
        // to differ alike prove nothing.
        Kind::Amount => {
            // The differences themselves are not tallied, so their spread is bounded.
            let spread = (samples[0].spread + samples[1].spread).min(gaps.scatter().sqrt());
            let sample = Sample { moments: gaps, spread, ends: gap_ends(samples) };
            (sample.interval(kind), normal::p_value(gaps.sum as f64, gaps.squares as f64))
        }
    };
    Difference { value, std_error, interval, p_value: Some(p_value), p_adjusted: None }
}

/// The delta method, for a question whose `given` holds in other trials under each side.
fn overlapping_trials(kind: Kind, samples: [&Sample; 2], pairing: &Pairing) -> Difference {
    let [baseline, variant] = samples.map(|side| &side.moments);
    let value = variant.mean() - baseline.mean();
    let scatter = (baseline.scatter() * variant.scatter()).sqrt();
    let correlation = if scatter > 0.0 {
        (shared_scatter(baseline, variant, pairing) / scatter).clamp(-1.0, 1.0)
    } else {
        0.0
    };
    let combine = |a: f64, b: f64| ((a - b).powi(2) + 2.0 * (1.0 - correlation) * a * b).sqrt();
    let std_error = baseline.std_error().zip(variant.std_error()).map(|(a, b)| combine(a, b));
    // Recovered from the two sides' intervals: Newcombe (1998), Statistics in Medicine 17,
    // 2635-2650. Trials that all agree do not rule out a share that would not.
    let unseen = Z * Z / (baseline.count().max(variant.count()) + Z * Z);
    let (least, greatest) = gap_ends(samples);
    let interval =
        samples[0].interval(kind).zip(samples[1].interval(kind)).map(|(before, after)| {
            let below = combine(variant.mean() - after.0, before.1 - baseline.mean());
            let above = combine(after.1 - variant.mean(), baseline.mean() - before.0);
            let low = value - below.max(unseen * (value - least));
            let high = value + above.max(unseen * (greatest - value));
            (low.max(least), high.min(greatest))
        });
    let p_value = std_error.map(|std_error| {
        let half_step = (1.0 / baseline.count() + 1.0 / variant.count()) / 2.0;
        let around_zero = std_error.powi(2) + value * value / baseline.count().min(variant.count());
        let variance = around_zero.max(unshared_variance(baseline, variant, pairing));
        normal::p_value((value.abs() - half_step).max(0.0), variance)
    });
    Difference { value, std_error, interval, p_value, p_adjusted: None }
}

/// Over the shared trials, the sum of the products of each side's distance from its mean.
fn shared_scatter(baseline: &Moments, variant: &Moments, pairing: &Pairing) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (baseline.center(), variant.center());
    let trials = i128::from(pairing.trials);
    let (a_sum, b_sum) = (pairing.baseline_sum - a * trials, pairing.variant_sum - b * trials);
    let products = pairing.product_sum - a * pairing.variant_sum - b * a_sum;
    let (a_shift, b_shift) = (a_rest as f64 / baseline.count(), b_rest as f64 / variant.count());
    products as f64 - a_shift * b_sum as f64 - b_shift * a_sum as f64
        + trials as f64 * a_shift * b_shift
}

/// What the trials of one side alone would add to the variance, if they varied like the rest.
/// A few of them often show no spread at all, which must not pass for certainty.
fn unshared_variance(baseline: &Moments, variant: &Moments, pairing: &Pairing) -> f64 {
    let spread = (baseline.scatter() + variant.scatter()) / (baseline.count() + variant.count());
    let alone = |side: &Moments| (side.count() - pairing.trials as f64) / side.count().powi(2);
    spread * (alone(baseline) + alone(variant))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::stats::assert_close;

    /// Compares trials given as (baseline's value, variant's value, how many).
    fn compare(kind: Kind, trials: &[(Option<i64>, Option<i64>, u64)]) -> Difference {
        let (mut sides, mut pairing) = ([BTreeMap::new(), BTreeMap::new()], Pairing::default());
        for &(baseline, variant, times) in trials {
            for (side, value) in sides.iter_mut().zip([baseline, variant]) {
                if let Some(value) = value {
                    *side.entry(value).or_insert(0) += times;
                }
            }
            if let (Some(baseline), Some(variant)) = (baseline, variant) {
                pairing.count(baseline, variant, times);
            }
        }
        let [baseline, variant] = sides.map(|side| Histogram(side.into_iter().collect()));
        let possible = Possible::of(kind);
        difference(kind, [(&baseline, possible), (&variant, possible)], &pairing).unwrap()
    }

    fn paired(kind: Kind, trials: &[(i64, i64, u64)]) -> Difference {
        compare(kind, &trials.iter().map(|&(a, b, n)| (Some(a), Some(b), n)).collect::<Vec<_>>())
    }

    #[test]
    fn a_variant_that_changes_nothing_differs_by_exactly_0() {
        for kind in [Kind::Chance, Kind::Amount] {
            let found = paired(kind, &[(0, 0, 700_001), (1, 1, 299_999)]);
            assert_eq!((found.value, found.std_error, found.p_value), (0.0, Some(0.0), Some(1.0)));
        }
    }

    #[test]
    fn chances_are_compared_by_the_trials_that_disagree() {
        let found = paired(Kind::Chance, &[(0, 0, 12), (0, 1, 7), (1, 0, 1), (1, 1, 1)]);
        assert_eq!(found.value, 6.0 / 21.0);
        // Of 256 ways for eight coins to fall, 9 have at most one head.
        assert_eq!(found.p_value, Some(18.0 / 256.0));
        assert!(found.interval.is_some_and(|(low, high)| 0.0 < low && high < 0.6));
    }

    #[test]
    fn amounts_are_compared_trial_by_trial_however_large() {
        // The differences are 1, 1, 3 and -1: mean 1, and squared distances that add up to 8.
        let large = 10_i64.pow(12) - 3;
        let trials =
            [(5, 6, 1), (large, large + 1, 1), (large, large + 3, 1), (-large, -large - 1, 1)];
        let found = paired(Kind::Amount, &trials);
        assert_eq!(found.value, 1.0);
        assert_close(found.std_error.unwrap(), (8.0_f64 / 3.0 / 4.0).sqrt(), 1e-15);
        let half = 5 * 10_u64.pow(12);
        let found = paired(Kind::Amount, &[(-large, large, half), (-large, large + 1, half)]);
        assert_close(found.std_error.unwrap(), 0.5 / 1e13_f64.sqrt(), 1e-18);
    }

    #[test]
    fn a_few_trials_that_differ_alike_are_not_significant() {
        assert!(paired(Kind::Amount, &[(1, 3, 3)]).p_value.unwrap() > 0.05);
        assert!(paired(Kind::Amount, &[(1, 3, 100)]).p_value.unwrap() < 1e-20);
        let few = [(Some(0), Some(1), 3), (None, Some(1), 1)];
        assert!(compare(Kind::Chance, &few).p_value.unwrap() > 0.05);
        // Twenty further trials without a 1% event are just what one expects.
        let extra = [(Some(0), Some(0), 9_900), (Some(1), Some(1), 100), (None, Some(0), 20)];
        assert!(compare(Kind::Chance, &extra).p_value.unwrap() > 0.5);
    }

    /// 56 of 70 against 48 of 80. The ends are worked out from SciPy's two Wilson intervals.
    #[test]
    fn with_no_shared_trials_the_interval_is_newcombes() {
        let trials =
            [(None, Some(1), 56), (None, Some(0), 14), (Some(1), None, 48), (Some(0), None, 32)];
        let (low, high) = compare(Kind::Chance, &trials).interval.unwrap();
        assert_close(low, 0.0524, 5e-5);
        assert_close(high, 0.3339, 5e-5);
    }

    #[test]
    fn shared_trials_narrow_the_error_of_a_question_with_given() {
        // Means are 1 and 2. A trial moves the difference by its distance from the variant's mean
        // over 4,000, minus that from the baseline's over 2,000: 1, -1, -2 and 2 in 4,000.
        let trials = [
            (Some(0), Some(1), 1_000),
            (Some(2), Some(3), 1_000),
            (None, Some(0), 1_000),
            (None, Some(4), 1_000),
        ];
        let found = compare(Kind::Amount, &trials);
        assert_eq!(found.value, 1.0);
        assert_close(found.std_error.unwrap(), 10_000_f64.sqrt() / 4_000.0, 1e-5);
    }

    #[test]
    fn rounding_is_no_exact_difference() {
        assert!(!exact_difference(0.1 + 0.2, 0.3).is_real());
        assert_eq!(exact_difference(1e9, 1e9 + 1e-6).value, 0.0);
        assert!(exact_difference(0.0, 2e-12).is_real());
    }
}
