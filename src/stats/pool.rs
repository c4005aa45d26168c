//! The weighted mean of several cases. They share dice, so their errors may all lean one way:
//! standard errors and interval ends are averaged, a bound that holds under any correlation.

use super::normal;
use super::paired::{exact_difference, without_rounding};
use crate::model::{Difference, Estimate, Kind};

/// Each part comes with its weight, and the weights add up to 1.
pub fn pool_estimates(kind: Kind, parts: &[(f64, Estimate)]) -> Estimate {
    let mean = average(parts, |part| Some(part.mean)).unwrap_or_default();
    let variance = average(parts, |part| Some(part.std_dev?.powi(2) + (part.mean - mean).powi(2)));
    let variance = match kind {
        Kind::Chance => variance.map(|_| mean * (1.0 - mean)),
        Kind::Amount => variance,
    };
    Estimate {
        mean,
        std_dev: variance.map(f64::sqrt),
        std_error: average(parts, |part| part.std_error),
        interval: average_interval(parts, |part| part.interval),
    }
}

/// As [`pool_estimates`].
pub fn pool_differences(parts: &[(f64, Difference)]) -> Difference {
    let value = average(parts, |part| Some(part.value)).unwrap_or_default();
    let std_error = average(parts, |part| part.std_error);
    let strongest = parts.iter().filter_map(|(_, part)| part.p_value).reduce(f64::min);
    if strongest.is_none() && std_error == Some(0.0) {
        let size = average(parts, |part| Some(part.value.abs())).unwrap_or_default();
        return exact_difference(0.0, without_rounding(value, size));
    }
    // The whole is never surer than its surest part, whose test knows about small counts.
    let p_value = strongest.map(|strongest| match std_error {
        Some(std_error) => normal::p_value(value, std_error.powi(2)).max(strongest),
        None => 1.0,
    });
    let interval = average_interval(parts, |part| part.interval);
    Difference { value, std_error, interval, p_value, p_adjusted: None }
}

/// `None` if any part lacks the figure. Rounding cannot carry it outside the parts' range.
fn average<T>(parts: &[(f64, T)], figure: impl Fn(&T) -> Option<f64>) -> Option<f64> {
    let (mut sum, mut least, mut most) = (0.0, f64::INFINITY, f64::NEG_INFINITY);
    for (weight, part) in parts {
        let figure = figure(part)?;
        (sum, least, most) = (sum + weight * figure, least.min(figure), most.max(figure));
    }
    (least <= most).then(|| sum.clamp(least, most))
}

fn average_interval<T>(
    parts: &[(f64, T)],
    ends: impl Fn(&T) -> Option<(f64, f64)>,
) -> Option<(f64, f64)> {
    average(parts, |part| Some(ends(part)?.0)).zip(average(parts, |part| Some(ends(part)?.1)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::assert_close;

    fn sampled(mean: f64, std_dev: f64, std_error: f64) -> Estimate {
        let interval = Some((mean - 2.0 * std_error, mean + 2.0 * std_error));
        Estimate { mean, std_dev: Some(std_dev), std_error: Some(std_error), interval }
    }

    fn gap(value: f64, std_error: f64, p_value: f64) -> Difference {
        let Estimate { std_error, interval, .. } = sampled(value, 0.0, std_error);
        Difference { value, std_error, interval, p_value: Some(p_value), p_adjusted: None }
    }

    #[test]
    fn errors_add_up_and_the_spread_is_the_mixtures() {
        let parts = [(0.75, sampled(2.0, 1.0, 0.25)), (0.25, sampled(6.0, 3.0, 0.5))];
        // Within the cases 0.75 + 2.25, and between them 0.75 + 2.25.
        assert_eq!(pool_estimates(Kind::Amount, &parts), sampled(3.0, 6_f64.sqrt(), 0.3125));
    }

    #[test]
    fn certainties_pool_to_a_certainty() {
        let parts = [(0.1, sampled(1.0, 0.0, 0.0)); 10];
        assert_eq!(pool_estimates(Kind::Chance, &parts), sampled(1.0, 0.0, 0.0));
    }

    #[test]
    fn exact_differences_that_cancel_pool_to_0() {
        let (up, down) = (exact_difference(0.1, 0.3), exact_difference(0.7, 0.6));
        let pooled = pool_differences(&[(1.0 / 3.0, up), (2.0 / 3.0, down)]);
        assert_eq!(pooled, exact_difference(0.0, 0.0));
    }

    #[test]
    fn a_pooled_difference_is_no_surer_than_its_surest_part() {
        let pooled = pool_differences(&[(0.5, gap(3.0, 1.0, 0.003)), (0.5, gap(1.0, 1.0, 0.3))]);
        assert_close(pooled.p_value.unwrap(), 0.045_500_26, 1e-8);
        let pooled = pool_differences(&[(0.5, gap(4.0, 2.0, 0.125)), (0.5, gap(0.0, 0.0, 1.0))]);
        assert_eq!(pooled.p_value, Some(0.125));
    }
}
