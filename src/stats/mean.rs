//! One metric's mean and its interval.

use super::moments::Moments;
use super::normal::{self, Z};
use crate::model::{Estimate, Histogram, Kind, Share};

/// The mean of sampled trials; `None` if there are none.
pub fn estimate(kind: Kind, histogram: &Histogram) -> Option<Estimate> {
    let moments = Moments::of(histogram)?;
    let (mean, std_error) = (moments.mean(), moments.std_error());
    let interval = match kind {
        Kind::Chance => Some(wilson(&moments)),
        Kind::Amount => std_error.map(|std_error| normal::interval(mean, std_error)),
    };
    Some(Estimate { mean, std_dev: moments.std_dev(), std_error, interval })
}

/// The score interval of a chance: Wilson (1927), JASA 22, 209-212.
pub(super) fn wilson(moments: &Moments) -> (f64, f64) {
    let (trials, events) = (moments.count(), moments.sum as f64);
    let reach = Z * (events * (trials - events) / trials + Z * Z / 4.0).sqrt();
    let far = events + Z * Z / 2.0 + reach;
    let high = if events == trials { 1.0 } else { far / (trials + Z * Z) };
    // From the product of the two ends, since a subtraction would not give exactly 0.
    (events * events / (trials * far), high)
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
        estimate(Kind::Chance, &Histogram(vec![(0, trials - events), (1, events)])).unwrap()
    }

    /// Expected values are SciPy's `binomtest(k, n).proportion_ci(method="wilson")`.
    #[test]
    fn a_chance_has_wilsons_interval() {
        for (events, trials, low, high) in
            [(81, 263, 0.2553, 0.3662), (15, 148, 0.0624, 0.1605), (1, 29, 0.0061, 0.1718)]
        {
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
        let (low, high) = chance(20, 20).interval.unwrap();
        assert_close(low, 0.8389, 5e-5);
        assert_eq!(high, 1.0);
    }

    #[test]
    fn an_amount_has_the_normal_interval() {
        // 2 4 4 4 5 5 7 9: squared distances from 5 add up to 32.
        let histogram = Histogram(vec![(2, 1), (4, 3), (5, 2), (7, 1), (9, 1)]);
        let found = estimate(Kind::Amount, &histogram).unwrap();
        assert_eq!(found.mean, 5.0);
        assert_close(found.std_dev.unwrap(), (32.0_f64 / 7.0).sqrt(), 1e-15);
        assert_close(found.interval.unwrap().1, 5.0 + 1.959964 * (4.0_f64 / 7.0).sqrt(), 1e-6);
    }

    #[test]
    fn the_largest_values_and_counts_keep_their_spread() {
        let (large, half) = (10_i64.pow(12), 5 * 10_u64.pow(12));
        let near = Histogram(vec![(large - 1, half), (large, half)]);
        let found = estimate(Kind::Amount, &near).unwrap();
        assert_eq!(found.mean, 999_999_999_999.5);
        assert_close(found.std_dev.unwrap(), 0.5, 1e-12);
        let wide = Histogram(vec![(-large, half), (large, half)]);
        assert_close(estimate(Kind::Amount, &wide).unwrap().std_dev.unwrap(), 1e12, 1.0);
    }

    #[test]
    fn what_is_undefined_is_left_out() {
        assert_eq!(estimate(Kind::Chance, &Histogram::default()), None);
        assert_eq!(exact_estimate(&[]), None);
        let one = estimate(Kind::Amount, &Histogram(vec![(-3, 1)])).unwrap();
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
