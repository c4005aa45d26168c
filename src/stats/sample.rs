//! One metric's trials, and an interval for their mean that allows for what they did not show.

use super::moments::Moments;
use super::normal::{self, Z};
use crate::model::{Histogram, Kind, Possible};

pub struct Sample {
    pub moments: Moments,
    /// From the least value seen to the greatest.
    pub spread: f64,
    /// The least and the greatest value to allow for.
    pub ends: (f64, f64),
}

impl Sample {
    /// `None` for no trials.
    pub fn of(histogram: &Histogram, possible: Possible) -> Option<Sample> {
        let seen = || histogram.0.iter().filter(|(_, count)| *count > 0).map(|&(value, _)| value);
        let (least, greatest) = (seen().next()?, seen().next_back()?);
        let known = possible.known.unwrap_or((least, greatest));
        let (mut low, mut high) = (known.0.min(least), known.1.max(greatest));
        if !possible.is_proved {
            // What has never been under 0 is taken for a count.
            (low, high) = (low - i64::from(low != 0), high + 1);
        }
        let (moments, spread) = (Moments::of(histogram)?, (greatest - least) as f64);
        Some(Sample { moments, spread, ends: (low as f64, high as f64) })
    }

    /// `None` for one trial of an amount.
    pub fn interval(&self, kind: Kind) -> Option<(f64, f64)> {
        let mean = self.moments.mean();
        let usual = match kind {
            Kind::Chance => wilson(&self.moments),
            Kind::Amount => normal::interval(mean, self.moments.std_error()?),
        };
        let end = |usual: f64, extreme| {
            let careful = self.careful_end(extreme);
            // The textbook end stands wherever it is within a tenth of the careful one.
            let slack = if self.spread > 0.0 { 0.1 } else { 1e-9 };
            if (careful - usual).abs() <= slack * (usual - mean).abs() { usual } else { careful }
        };
        Some((end(usual.0, self.ends.0), end(usual.1, self.ends.1)))
    }

    /// Wilson's reasoning, for any amount: how far could the mean be toward `extreme`, if some
    /// trials gave that and we happened to see too few? Half a trial is moved that way first, as
    /// a correction for continuity.
    fn careful_end(&self, extreme: f64) -> f64 {
        let (trials, mean) = (self.moments.count(), self.moments.mean());
        let distance = (extreme - mean).abs() - self.spread / (2.0 * trials);
        if distance <= 0.0 {
            return extreme;
        }
        // With a share w at the extreme, the mean moves by w d and the variance is
        // (1 - w)(v + w d²). This solves (w d)² = Z² variance / n for w d.
        let (k, variance) = (Z * Z / trials, self.moments.scatter() / trials);
        let b = k * (distance - variance / distance);
        let reach = (b + (b * b + 4.0 * (1.0 + k) * k * variance).sqrt()) / (2.0 + 2.0 * k);
        // Clopper and Pearson's bound, which is the wider where a few trials are all alike.
        let unseen = if self.spread == 0.0 { 1.0 - 0.025_f64.powf(1.0 / trials) } else { 0.0 };
        mean + (reach.max(unseen * distance) + self.spread / (2.0 * trials))
            .copysign(extreme - mean)
    }
}

/// The score interval of a chance: Wilson (1927), JASA 22, 209-212.
fn wilson(moments: &Moments) -> (f64, f64) {
    let (trials, events) = (moments.count(), moments.sum as f64);
    let reach = Z * (events * (trials - events) / trials + Z * Z / 4.0).sqrt();
    let far = events + Z * Z / 2.0 + reach;
    let high = if events == trials { 1.0 } else { far / (trials + Z * Z) };
    // From the product of the two ends, since a subtraction would not give exactly 0.
    (events * events / (trials * far), high)
}
