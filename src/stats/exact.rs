//! Exact tests of counts, which hold however rare the event is.
//!
//! Each p-value is twice the smaller tail. The tails are worked out here, from logarithms, because
//! statrs's go wrong at large counts.

use std::f64::consts::TAU;

use statrs::function::gamma::ln_gamma;

/// The trials of a sample that had an event, and those that did not.
pub type YesNo = (u64, u64);

/// The binomial test: could an event with this `chance` give the sample? Give the rarer of an
/// event and its opposite, since a chance near 1 has lost its digits.
pub fn binomial_test((with, without): YesNo, chance: f64) -> f64 {
    let (with, without) = (with as f64, without as f64);
    let trials = with + without;
    let (seen, p, q) = match with >= trials * chance {
        true => (with, chance, 1.0 - chance),
        false => (without, 1.0 - chance, chance),
    };
    if p == 0.0 || q == 0.0 {
        return if p == 0.0 && seen > 0.0 { 0.0 } else { 1.0 };
    }
    let next = |count: f64| (trials - count) * p / ((count + 1.0) * q);
    two_sided(seen, trials * p * q, |count| ln_binomial(count, trials, p, q), next)
}

/// Fisher's exact test: could two independent samples have one chance of the event?
pub fn fisher_test(first: YesNo, second: YesNo) -> f64 {
    let leans = |a: YesNo, b: YesNo| u128::from(a.0) * u128::from(b.1);
    let (high, low) = if leans(first, second) >= leans(second, first) {
        (first, second)
    } else {
        (second, first)
    };
    let (with, without) = ((high.0 + low.0) as f64, (high.1 + low.1) as f64);
    let (drawn, left, all) = ((high.0 + high.1) as f64, (low.0 + low.1) as f64, with + without);
    if [with, without, drawn, left].contains(&0.0) {
        return 1.0;
    }
    let (p, q) = (drawn / all, left / all);
    let ln_chance = |count: f64| {
        ln_binomial(count, with, p, q) + ln_binomial(drawn - count, without, p, q)
            - ln_binomial(drawn, all, p, q)
    };
    let next = |count: f64| {
        (with - count) * (drawn - count) / ((count + 1.0) * (without - drawn + count + 1.0))
    };
    two_sided(high.0 as f64, p * q * with * without / all, ln_chance, next)
}

/// Twice the chance of `seen` or more, which is not below the mean. `next` gives the chance of
/// one more than a count, over that count's.
fn two_sided(
    seen: f64,
    variance: f64,
    ln_chance: impl Fn(f64) -> f64,
    next: impl Fn(f64) -> f64,
) -> f64 {
    /// Terms that fall this slowly add up to their integral, to one part in a million.
    const SMOOTH: f64 = 200.0;
    const NEGLIGIBLE: f64 = 1e-14;
    let first = ln_chance(seen);
    // About how many terms it takes to fall by a factor of e.
    let reach = 1.0 / f64::max(-next(seen).ln(), 1.0 / variance.sqrt());
    let mut sum = 0.0;
    if reach < SMOOTH {
        let (mut count, mut term) = (seen, 1.0);
        while term > NEGLIGIBLE {
            sum += term;
            term *= next(count);
            count += 1.0;
        }
    } else {
        // Simpson's rule, so that 10^13 trials take no longer than a million.
        let height = |count: f64| (ln_chance(count) - first).exp();
        let step = (reach / 16.0).floor();
        let (mut count, mut edge) = (seen - 0.5, height(seen - 0.5));
        while edge > NEGLIGIBLE {
            let far = height(count + 2.0 * step);
            sum += step / 3.0 * (edge + 4.0 * height(count + step) + far);
            (count, edge) = (count + 2.0 * step, far);
        }
    }
    (2.0 * (first + sum.ln()).exp()).min(1.0)
}

/// The logarithm of a binomial term, where `p + q` is 1. Stirling's formula is applied to each
/// factorial, and the large parts are cancelled before they are computed.
fn ln_binomial(count: f64, trials: f64, p: f64, q: f64) -> f64 {
    let ln = |chance: f64, rest: f64| if rest < 0.5 { (-rest).ln_1p() } else { chance.ln() };
    let others = trials - count;
    if count <= 0.0 {
        return trials * ln(q, p);
    } else if others <= 0.0 {
        return trials * ln(p, q);
    }
    let deviance = |count: f64, mean: f64| count * ((count - mean) / mean).ln_1p() - (count - mean);
    let errors = stirling_error(trials) - stirling_error(count) - stirling_error(others);
    errors - deviance(count, trials * p) - deviance(others, trials * q)
        + 0.5 * (trials / (TAU * count * others)).ln()
}

/// What Stirling's formula leaves out of `ln(n!)`.
fn stirling_error(n: f64) -> f64 {
    if n < 30.0 {
        return ln_gamma(n + 1.0) - (n * n.ln() - n + 0.5 * (TAU * n).ln());
    }
    (1.0 / 12.0 - (1.0 / 360.0 - 1.0 / (1260.0 * n * n)) / (n * n)) / n
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::assert_close;

    /// Expected values are twice the smaller of SciPy's `binom.cdf` and `binom.sf`.
    #[test]
    fn the_binomial_test_is_right_at_any_size() {
        for (with, trials, chance, expected) in [
            (3, 10, 0.5, 3.4375000e-01),
            (0, 20, 0.25, 6.3424239e-03),
            (10, 10, 0.1, 2.0000000e-10),
            (5, 10, 0.5, 1.0000000e+00),
            (1, 1_000_000, 1e-09, 1.9990003e-03),
            (12, 1_000_000, 1e-06, 1.6631293e-09),
            (0, 1_000_000, 2e-05, 4.1214829e-09),
            (900, 1_000_000, 0.001, 1.3880309e-03),
            (167_000, 1_000_000, 1.0 / 6.0, 3.7177901e-01),
            (497_400, 1_000_000, 0.5, 2.0035137e-07),
            (515_000, 1_000_000, 0.5, 9.4524063e-198),
            (100_050_000, 1_000_000_000, 0.1, 1.3639864e-07),
            (40, 10_000_000_000_000, 1e-12, 1.4683273e-12),
            (9_500, 10_000_000_000_000, 1e-09, 4.7587543e-07),
            (5_000_008_000_000, 10_000_000_000_000, 0.5, 4.2004009e-07),
            (2_999_999_000_000, 10_000_000_000_000, 0.3, 4.9015319e-01),
        ] {
            assert_close(binomial_test((with, trials - with), chance), expected, 1e-5 * expected);
        }
    }

    /// Expected values are twice the smaller tail of SciPy's `hypergeom`. Above a million trials
    /// the terms were added one by one, from a first that mpmath found to 50 digits.
    #[test]
    fn fishers_test_is_right_at_any_size() {
        for (first, second, expected) in [
            ((1, 9), (11, 3), 2.7594562e-03),
            ((5, 0), (0, 5), 7.9365079e-03),
            ((4, 4), (4, 4), 1.0000000e+00),
            ((0, 1_000_000), (25, 999_975), 5.9595705e-08),
            ((3, 997), (100, 999_900), 3.2633054e-04),
            ((1_000, 999_000), (1_200, 998_800), 2.1591028e-05),
            ((500_000, 500_000), (503_500, 496_500), 7.4838160e-07),
            ((999_998, 2), (0, 1), 5.9999940e-06),
            ((166_000, 834_000), (16_900, 83_100), 1.5476148e-02),
            ((2, 9_999_999_999_998), (30, 9_999_999_999_970), 2.4633482e-07),
            (
                (5_000_000_000_000, 5_000_000_000_000),
                (5_000_011_000_000, 4_999_989_000_000),
                8.6832479e-07,
            ),
            ((1_000_000_000_000, 9_000_000_000_000), (101_500, 898_500), 6.1088471e-07),
        ] {
            assert_close(fisher_test(first, second), expected, 1e-5 * expected);
            assert_close(fisher_test(second, first), expected, 1e-5 * expected);
        }
    }

    #[test]
    fn what_cannot_happen_is_0_and_what_must_is_1() {
        assert_eq!([binomial_test((1, 9), 0.0), binomial_test((9, 1), 1.0)], [0.0, 0.0]);
        assert_eq!([binomial_test((0, 9), 0.0), binomial_test((9, 0), 1.0)], [1.0, 1.0]);
        assert_eq!([binomial_test((0, 0), 0.3), binomial_test((2, 9), 1e-320)], [1.0, 0.0]);
        assert_eq!([fisher_test((0, 5), (0, 7)), fisher_test((0, 0), (3, 7))], [1.0, 1.0]);
        assert_eq!(fisher_test((10_u64.pow(13), 0), (0, 10_u64.pow(13))), 0.0);
    }
}
