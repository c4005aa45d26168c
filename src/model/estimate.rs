//! What is found of one metric: its mean, its spread, and its difference from the baseline.

/// A metric's mean, with its 95% interval. An exact one has a standard error of 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// For a chance, its probability.
    pub mean: f64,
    /// Of the metric from trial to trial. One trial gives none.
    pub std_dev: Option<f64>,
    /// Of the mean. One trial gives none.
    pub std_error: Option<f64>,
    /// The lower and upper ends. One trial of an amount gives none.
    pub interval: Option<(f64, f64)>,
}

/// A variant's mean minus the baseline's, measured on the same dice.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// The variant's mean minus the baseline's.
    pub value: f64,
    /// 0 if exact. One trial gives none.
    pub std_error: Option<f64>,
    /// The lower and upper ends of the 95% interval.
    pub interval: Option<(f64, f64)>,
    /// Two-sided. An exact difference has none.
    pub p_value: Option<f64>,
    /// After Holm's correction within the case.
    pub p_adjusted: Option<f64>,
}

impl Difference {
    /// Whether it is more than noise: exact and not 0, or significant at 5% after correction.
    pub fn is_real(&self) -> bool {
        match self.p_adjusted {
            Some(p) => p < 0.05,
            None => self.std_error == Some(0.0) && self.value != 0.0,
        }
    }

    /// As [`Difference::is_real`], for one picked from among many `cases`, each of which has a chance
    /// of a false finding.
    pub(crate) fn is_real_among(&self, cases: usize) -> bool {
        Difference { p_adjusted: self.p_adjusted.map(|p| p * cases as f64), ..*self }.is_real()
    }
}

/// One value of a metric, and how often it comes up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Share {
    /// The metric's value.
    pub value: i64,
    /// Trials with that value. Exact and pooled results have none.
    pub count: Option<u64>,
    /// Its probability.
    pub probability: f64,
}
