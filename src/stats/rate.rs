//! A step's result for each occasion: wins for each battle fought.

use super::normal;
use super::paired::exact_difference;
use crate::model::{CaseResult, Difference, Kind, Measure, VariantResult};

/// One mean over another.
#[derive(Clone, Copy)]
pub struct Rate<'a> {
    pub total: &'a Measure,
    /// The metric that counts the occasions. With none, each trial is one.
    count: Option<&'a Measure>,
}

impl<'a> Rate<'a> {
    /// Of `total`, which is one of the `variant`'s measures.
    pub fn of(variant: &'a VariantResult, total: &'a Measure) -> Rate<'a> {
        let count = total.metric.per.as_deref().and_then(|per| variant.any_near(0, per));
        Rate { total, count }
    }

    /// `None` if there was no occasion.
    pub fn value(&self) -> Option<f64> {
        Some(self.total.estimate?.mean / self.occasions()?)
    }

    /// For a step that can run more than once it is an upper bound, since how the total and the
    /// count vary together is not tallied.
    pub fn std_error(&self) -> Option<f64> {
        let (total, occasions) = (self.total.estimate?, self.occasions()?);
        let (Some(count), Some(trials)) = (self.count, self.total.trials) else {
            return total.std_error;
        };
        let (value, of_count) = (total.mean / occasions, count.estimate?.std_error?);
        if count.metric.kind == Kind::Amount || of_count == 0.0 {
            return Some((total.std_error? + value.abs() * of_count) / occasions);
        }
        // A trial without the occasion adds nothing to the total, or to its square.
        let trials = trials as f64;
        let square = total.std_dev?.powi(2) * (trials - 1.0) / trials + total.mean.powi(2);
        let variance = square / occasions - value.powi(2);
        let variance = if variance < 1e-12 * value.powi(2) { 0.0 } else { variance };
        Some((variance / (trials * occasions)).sqrt())
    }

    /// The 95% interval, if it is sampled.
    pub fn interval(&self) -> Option<(f64, f64)> {
        let (low, high) = normal::interval(self.value()?, self.most_error()?);
        let is_chance = self.total.metric.yes_no && self.value()? <= 1.0;
        Some((low.max(0.0), if is_chance { high.min(1.0) } else { high }))
    }

    /// This rate minus the baseline's. A new test is corrected as one of `tests` (Bonferroni).
    fn minus(&self, baseline: &Rate, tests: usize) -> Option<Difference> {
        let (before, after) = (baseline.value()?, self.value()?);
        if self.total.trials.is_none() {
            return Some(exact_difference(before, after));
        }
        let (value, total) = (after - before, self.total.difference?);
        let occasions = self.occasions()?;
        let extra = (occasions - baseline.occasions()?).abs();
        if extra == 0.0 {
            let std_error = total.std_error.map(|error| error / occasions);
            let interval = total.interval.map(|(low, high)| (low / occasions, high / occasions));
            return Some(Difference { value, std_error, interval, ..total });
        }
        let paired = total.std_error?
            + before.abs() * self.count?.difference?.std_error?
            + extra * baseline.most_error()?;
        let apart = baseline.most_error()? + self.most_error()?;
        let difference = tested(value, apart.min(paired / occasions));
        let p_adjusted = difference.p_value.map(|p| (p * tests as f64).min(1.0));
        Some(Difference { p_adjusted, ..difference })
    }

    /// As [`Rate::minus`], for one of a `case`'s variants, against that case's baseline, which most
    /// likely has the metric at `place`.
    pub fn minus_baseline(
        &self,
        case: &CaseResult,
        variant: usize,
        place: usize,
    ) -> Option<Difference> {
        let baseline = &case.variants[0];
        let before = Rate::of(baseline, baseline.any_near(place, &self.total.metric.name)?);
        self.minus(&before, (case.variants.len() - 1) * case.variants[variant].measures.len())
    }

    /// This rate, times `scale`, minus that of another case, not yet corrected. Cases share dice
    /// and are not tallied in pairs, so the two errors are added: a bound under any correlation.
    pub fn minus_other_case(&self, other: &Rate, scale: f64) -> Option<Difference> {
        let (before, after) = (other.value()?, scale * self.value()?);
        if self.total.trials.is_none() {
            return Some(exact_difference(before, after));
        }
        // A few trials often show no spread at all, so each has at least that of two equal chances,
        // or of amounts that lie as far from their means as these do from one another.
        let common = ((before + after) / 2.0).min(1.0);
        let is_chance = self.total.metric.yes_no;
        let least = if is_chance { common * (1.0 - common) } else { (after - before).powi(2) };
        let error = |rate: &Rate| Some(rate.std_error()?.max((least / rate.seen()?).sqrt()));
        Some(tested(after - before, error(self)? + error(other)?))
    }

    /// For each trial.
    pub fn occasions(&self) -> Option<f64> {
        Some(self.count.and(self.total.occasions).unwrap_or(1.0)).filter(|&times| times > 0.0)
    }

    /// The occasions in all the trials.
    fn seen(&self) -> Option<f64> {
        Some(self.total.trials? as f64 * self.occasions()?)
    }

    /// Allows for two further events, since a few occasions often show no spread at all.
    fn most_error(&self) -> Option<f64> {
        Some(self.std_error()? + 2.0 / self.seen()?)
    }
}

/// A difference by the normal approximation, not yet corrected.
pub fn tested(value: f64, std_error: f64) -> Difference {
    Difference {
        value,
        std_error: Some(std_error),
        interval: Some(normal::interval(value, std_error)),
        p_value: Some(normal::p_value(value, std_error.powi(2))),
        p_adjusted: None,
    }
}
