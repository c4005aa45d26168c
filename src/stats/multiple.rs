//! Many tests at once.

use crate::model::Difference;

/// Fills `p_adjusted` wherever there is a p-value, so that the chance of any false finding among
/// them is at most the level chosen: Holm (1979), Scandinavian Journal of Statistics 6, 65-70.
pub fn holm(differences: &mut [&mut Difference]) {
    let mut tests: Vec<(f64, &mut Option<f64>)> =
        differences.iter_mut().filter_map(|d| Some((d.p_value?, &mut d.p_adjusted))).collect();
    tests.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let (count, mut highest) = (tests.len(), 0.0_f64);
    for (rank, (p_value, adjusted)) in tests.into_iter().enumerate() {
        highest = highest.max(p_value * (count - rank) as f64).min(1.0);
        *adjusted = Some(highest);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::exact_difference;

    #[test]
    fn each_p_value_is_scaled_by_the_tests_left_and_never_falls() {
        let p_values = [Some(0.25), None, Some(0.031_25), Some(0.75), Some(0.218_75), Some(0.625)];
        let mut differences =
            p_values.map(|p_value| Difference { p_value, ..exact_difference(0.0, 1.0) });
        holm(&mut differences.each_mut());
        let expected = [Some(0.875), None, Some(0.156_25), Some(1.0), Some(0.875), Some(1.0)];
        assert_eq!(differences.map(|difference| difference.p_adjusted), expected);
    }
}
