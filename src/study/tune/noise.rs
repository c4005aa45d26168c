//! What a search that samples allows for its noise.

use super::check::{Check, Mean};
use super::referee::{Reading, figures};
use crate::model::Bounds;

/// Narrows the bounds by the noise of a search of `trials`, and of the run of `last_trials` that will judge it.
pub fn with_margins(
    checks: &[Check],
    near: &[Reading],
    trials: u64,
    last_trials: u64,
) -> Vec<Check> {
    let (figures, spreads) =
        (figures(near), Vec::from_iter(near.iter().flat_map(|own| own.spreads.clone())));
    let errors = 2.0 / (trials as f64).sqrt() + 3.0 / (last_trials as f64).sqrt();
    let narrowed = |check: &Check| {
        let (Mean { over, under }, Bounds { min, max }) = (check.mean, check.bounds);
        let of_quotient = |under: usize| {
            (spreads[over] + (figures[over] / figures[under]).abs() * spreads[under])
                / figures[under].abs()
        };
        let room = max.zip(min).map_or(f64::INFINITY, |(max, min)| 0.4 * (max - min));
        // Cases share dice, so a trend has little noise.
        let spread = Some(under.map_or(spreads[over], of_quotient))
            .filter(|own| own.is_finite() && check.earlier.is_none());
        let margin = (errors * spread.unwrap_or(0.0)).min(room);
        Check {
            bounds: Bounds { min: min.map(|own| own + margin), max: max.map(|own| own - margin) },
            ..check.clone()
        }
    };
    checks.iter().map(narrowed).collect()
}

/// Whether these `figures` miss no check by more than its margin, so that more trials could help.
pub fn is_within_noise(checks: &[Check], narrowed: &[Check], figures: &[f64]) -> bool {
    checks.iter().zip(narrowed).all(|(Check { bounds, .. }, narrowed)| {
        let (own, other) = (bounds.min.or(bounds.max), narrowed.bounds.min.or(narrowed.bounds.max));
        let margin = own.zip(other).map_or(0.0, |(own, other)| (own - other).abs());
        narrowed.value(figures).is_some_and(|value| bounds.gap(value, value) <= margin)
    })
}
