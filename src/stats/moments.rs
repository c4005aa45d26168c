//! Sums of whole numbers. They turn to floating point only once they are centered, so a small
//! spread around a large mean keeps its digits.

use crate::model::Histogram;

#[derive(Clone, Copy, Debug, Default)]
pub struct Moments {
    pub trials: u64,
    pub sum: i128,
    pub squares: i128,
}

impl Moments {
    /// `None` for no trials.
    pub fn of(histogram: &Histogram) -> Option<Self> {
        let mut moments = Moments::default();
        for &(value, count) in &histogram.0 {
            let total = i128::from(value) * i128::from(count);
            moments.trials += count;
            moments.sum += total;
            moments.squares += total * i128::from(value);
        }
        (moments.trials > 0).then_some(moments)
    }

    pub fn count(&self) -> f64 {
        self.trials as f64
    }

    /// The whole number nearest the mean, and how far the sum is from that many a trial.
    pub fn center(&self) -> (i128, i128) {
        let trials = i128::from(self.trials);
        let center = (self.sum + trials / 2).div_euclid(trials);
        (center, self.sum - center * trials)
    }

    pub fn mean(&self) -> f64 {
        if self.sum.unsigned_abs() < 1 << f64::MANTISSA_DIGITS {
            return self.sum as f64 / self.count();
        }
        let (center, rest) = self.center();
        center as f64 + rest as f64 / self.count()
    }

    /// The sum of squared distances from the mean.
    pub fn scatter(&self) -> f64 {
        let (center, rest) = self.center();
        let around_center = self.squares - center * (self.sum + rest);
        around_center as f64 - (rest as f64).powi(2) / self.count()
    }

    /// The sample's, which one trial does not have.
    pub fn std_dev(&self) -> Option<f64> {
        (self.trials > 1).then(|| (self.scatter() / (self.count() - 1.0)).sqrt())
    }

    pub fn std_error(&self) -> Option<f64> {
        self.std_dev().map(|std_dev| std_dev / self.count().sqrt())
    }
}
