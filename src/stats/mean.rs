//! One metric's mean and its interval.

use super::sample::Sample;
use crate::model::{Estimate, Histogram, Kind, Possible, Share};

/// The mean of sampled trials; `None` if there are none.
pub fn estimate(kind: Kind, histogram: &Histogram, possible: Possible) -> Option<Estimate> {
    let sample = Sample::of(histogram, possible)?;
    let (moments, interval) = (sample.moments, sample.interval(kind));
    Some(Estimate {
        mean: moments.mean(),
        std_dev: moments.std_dev(),
        std_error: moments.std_error(),
        interval,
    })
}

/// The mean of a known distribution; `None` if it has no outcome.
pub fn exact_estimate(shares: &[Share]) -> Option<Estimate> {
    let total: f64 = shares.iter().map(|share| share.probability).sum();
    let likeliest = shares.iter().max_by(|a, b| a.probability.total_cmp(&b.probability));
    // Measuring from the likeliest value keeps a certainty exact and a chance within 0 to 1.
    let origin = likeliest.filter(|_| total > 0.0)?.value;
    let average = |of: &dyn Fn(f64) -> f64| {
        let terms = shares.iter().map(|s| s.probability * of((s.value - origin) as f64));
        terms.sum::<f64>() / total
    };
    let shift = average(&|offset| offset);
    let std_dev = average(&|offset| (offset - shift).powi(2)).sqrt();
    let mean = origin as f64 + shift;
    Some(Estimate {
        mean,
        std_dev: Some(std_dev),
        std_error: Some(0.0),
        interval: Some((mean, mean)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::assert_close;

    fn chance(events: u64, trials: u64) -> Estimate {
        let histogram = Histogram(vec![(0, trials - events), (1, events)]);
        estimate(Kind::Chance, &histogram, Possible::YES_OR_NO).unwrap()
    }

    fn amount(counts: &[(i64, u64)], known: (i64, i64)) -> Estimate {
        let possible = Possible { known: Some(known), is_proved: true };
        estimate(Kind::Amount, &Histogram(counts.to_vec()), possible).unwrap()
    }

    /// Expected values are SciPy's `binomtest(k, n).proportion_ci(method="wilson")`.
    #[test]
    fn a_chance_has_wilsons_interval() {
        for (events, trials, low, high) in [(81, 263, 0.2553, 0.3662), (15, 148, 0.0624, 0.1605)] {
            let interval = chance(events, trials).interval.unwrap();
            assert_close(interval.0, low, 5e-5);
            assert_close(interval.1, high, 5e-5);
        }
    }

    #[test]
    fn an_unseen_or_certain_event_keeps_an_interval() {
        let (low, high) = chance(0, 10_u64.pow(13)).interval.unwrap();
        assert_eq!(low, 0.0);
        assert_close(high, 3.841_458_820_7e-13, 1e-22);
        // SciPy's `binomtest(20, 20).proportion_ci()`.
        let (low, high) = chance(20, 20).interval.unwrap();
        assert_close(low, 0.8316, 5e-5);
        assert_eq!(high, 1.0);
    }

    #[test]
    fn an_amount_seen_often_has_the_normal_interval() {
        // 2 4 4 4 5 5 7 9, a thousand times: their squared distances from 5 add up to 32.
        let found = amount(&[(2, 1000), (4, 3000), (5, 2000), (7, 1000), (9, 1000)], (0, 12));
        assert_eq!(found.mean, 5.0);
        assert_close(found.std_dev.unwrap(), (32_000.0_f64 / 7999.0).sqrt(), 1e-15);
        assert_close(found.interval.unwrap().1, 5.0 + 1.959964 * (4.0_f64 / 7999.0).sqrt(), 1e-6);
    }

    #[test]
    fn an_amount_allows_for_a_value_that_was_not_seen() {
        // As for a chance, the unseen value may come in Z² of every n + Z² trials.
        let (low, high) = amount(&[(0, 20_000)], (0, 10_000)).interval.unwrap();
        assert_eq!(low, 0.0);
        assert_close(high, 10_000.0 * 3.841_459 / 20_003.841_459, 1e-6);
        assert_eq!(amount(&[(3, 50)], (3, 3)).interval, Some((3.0, 3.0)));
        let unproved = estimate(Kind::Amount, &Histogram(vec![(3, 50)]), Possible::default());
        assert_close(unproved.unwrap().interval.unwrap().0, 3.0 - 3.841_459 / 53.841_459, 1e-6);
    }

    /// Summed over the binomial distribution, so with no noise. Wilson's alone falls to 84%.
    #[test]
    fn a_chance_is_covered_however_few_its_trials_or_events() {
        for trials in [1, 2, 5, 10, 20, 50, 300] {
            let intervals: Vec<_> =
                (0..=trials).map(|k| chance(k, trials).interval.unwrap()).collect();
            for truth in (1..=1000).map(|step| f64::from(step) / 2000.0) {
                let (mut term, mut covered) = ((1.0 - truth).powi(trials as i32), 0.0);
                for (k, &(low, high)) in (0..).zip(&intervals) {
                    covered += if (low..=high).contains(&truth) { term } else { 0.0 };
                    term *= (trials - k) as f64 / (k + 1) as f64 * truth / (1.0 - truth);
                }
                assert!(covered > 0.925, "{covered} at {truth} in {trials}");
            }
        }
    }

    #[test]
    fn the_largest_values_and_counts_keep_their_spread() {
        let (large, half) = (10_i64.pow(12), 5 * 10_u64.pow(12));
        let found = amount(&[(large - 1, half), (large, half)], (0, large));
        assert_eq!(found.mean, 999_999_999_999.5);
        assert_close(found.std_dev.unwrap(), 0.5, 1e-12);
        let wide = amount(&[(-large, half), (large, half)], (-large, large));
        assert_close(wide.std_dev.unwrap(), 1e12, 1.0);
    }

    #[test]
    fn what_is_undefined_is_left_out() {
        assert_eq!(estimate(Kind::Chance, &Histogram::default(), Possible::YES_OR_NO), None);
        assert_eq!(exact_estimate(&[]), None);
        let one = amount(&[(-3, 1)], (-5, 5));
        assert_eq!(one, Estimate { mean: -3.0, std_dev: None, std_error: None, interval: None });
    }

    #[test]
    fn a_die_has_its_exact_mean_and_spread() {
        let face = |value| Share { value, count: None, probability: 1.0 / 6.0 };
        let found = exact_estimate(&[1, 2, 3, 4, 5, 6].map(face)).unwrap();
        assert_close(found.mean, 3.5, 1e-15);
        assert_close(found.std_dev.unwrap(), (35.0_f64 / 12.0).sqrt(), 1e-15);
        assert_eq!(found.std_error, Some(0.0));
    }
}
