//! A step's result for each occasion: wins for each battle fought.

use super::normal;
use super::paired::exact_difference;
use crate::model::{Difference, Measure};

/// One mean over another. How the two vary together is not tallied, so errors here are bounds.
#[derive(Clone, Copy)]
pub struct Rate<'a> {
    pub total: &'a Measure,
    /// The metric that counts the occasions, if it was kept.
    pub count: Option<&'a Measure>,
}

impl Rate<'_> {
    /// `None` if there was no occasion.
    pub fn value(&self) -> Option<f64> {
        Some(self.total.estimate?.mean / self.occasions()?)
    }

    /// An upper bound for a step that runs at most once, and a guide for others.
    pub fn std_error(&self) -> Option<f64> {
        Some(self.total.estimate?.std_error? / self.occasions()?)
    }

    /// This rate minus the baseline's. A new test is corrected as one of `tests` (Bonferroni).
    /// `None` if it cannot be tested, for want of the count's own error.
    pub fn minus(&self, baseline: &Rate, trials: Option<u64>, tests: usize) -> Option<Difference> {
        let (before, after) = (baseline.value()?, self.value()?);
        let Some(trials) = trials else { return Some(exact_difference(before, after)) };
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
            + extra * baseline.most_error(trials)?;
        let apart = baseline.most_error(trials)? + self.most_error(trials)?;
        let std_error = apart.min(paired / occasions);
        let p_value = normal::p_value(value, std_error.powi(2));
        Some(Difference {
            value,
            std_error: Some(std_error),
            interval: Some(normal::interval(value, std_error)),
            p_value: Some(p_value),
            p_adjusted: Some((p_value * tests as f64).min(1.0)),
        })
    }

    /// This chance minus that of another case, not yet corrected. Cases share dice and are not
    /// tallied in pairs, so the two errors are added: a bound under any correlation.
    pub fn minus_other_case(&self, other: &Rate, trials: Option<u64>) -> Option<Difference> {
        let (before, after) = (other.value()?, self.value()?);
        let Some(trials) = trials else { return Some(exact_difference(before, after)) };
        // At least the error that each would have if they were equal, since a few trials often
        // show no spread at all.
        let common = ((before + after) / 2.0).min(1.0);
        let error = |rate: &Rate| {
            let if_equal = common * (1.0 - common) / (trials as f64 * rate.occasions()?);
            Some(rate.std_error()?.max(if_equal.sqrt()))
        };
        let (value, std_error) = (after - before, error(self)? + error(other)?);
        Some(Difference {
            value,
            std_error: Some(std_error),
            interval: Some(normal::interval(value, std_error)),
            p_value: Some(normal::p_value(value, std_error.powi(2))),
            p_adjusted: None,
        })
    }

    fn occasions(&self) -> Option<f64> {
        self.total.occasions.filter(|&occasions| occasions > 0.0)
    }

    /// Holds however the total and the count are correlated. Two further events are allowed for,
    /// since a few occasions often show no spread at all.
    fn most_error(&self, trials: u64) -> Option<f64> {
        let of_count = self.value()?.abs() * self.count?.estimate?.std_error?;
        Some(self.std_error()? + (of_count + 2.0 / trials as f64) / self.occasions()?)
    }
}
