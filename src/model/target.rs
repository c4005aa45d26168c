//! What a designer asks of a metric.

use super::axis::Axis;
use super::figure::ROUNDING;

/// A designer's target for a metric's mean under one variant.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub variant: String,
    pub metric: String,
    /// The named case that it is for; `None` for every case.
    pub case: Option<String>,
    /// On the mean; or for a trend, on its change from one value of the axis to the next.
    pub bounds: Bounds,
    /// It was given as the middle of the bounds, and a margin.
    pub is_near: bool,
    /// For a trend, an index into the axes.
    pub axis: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    pub min: Option<f64>,
    pub max: Option<f64>,
}

impl Bounds {
    /// Those that are given.
    pub fn ends(self) -> Vec<f64> {
        self.min.into_iter().chain(self.max).collect()
    }

    /// How far the nearest value from `low` to `high` is outside them. An exact mean that equals
    /// its bound may differ from it by rounding, which does not count.
    #[inline]
    pub fn gap(self, low: f64, high: f64) -> f64 {
        let past =
            |by: f64, bound: f64| if by > ROUNDING * bound.abs().max(1.0) { by } else { 0.0 };
        let below = self.min.map_or(0.0, |min| past(min - high, min));
        below.max(self.max.map_or(0.0, |max| past(low - max, max)))
    }

    /// Met or missed only if the whole interval says so.
    pub fn verdict(self, (low, high): (f64, f64)) -> Verdict {
        if self.gap(low, high) > 0.0 {
            Verdict::Missed
        } else if self.gap(high, low) > 0.0 {
            Verdict::TooClose
        } else {
            Verdict::Met
        }
    }
}

impl Target {
    /// Each case in which it is judged, and for a trend the case that comes before it on the axis.
    /// `names` are those of all the cases, in which the last of the `axes` varies fastest.
    pub fn cases(&self, names: &[&str], axes: &[Axis]) -> Vec<(usize, Option<usize>)> {
        let own =
            (0..names.len()).filter(|&at| self.case.as_ref().is_none_or(|own| own == names[at]));
        let Some(axis) = self.axis else { return own.map(|at| (at, None)).collect() };
        let values = &axes[axis].values;
        let stride =
            names.len() / axes[..=axis].iter().map(|own| own.values.len()).product::<usize>();
        let mut order: Vec<usize> = (0..values.len()).collect();
        order.sort_by_key(|&at| values[at].number());
        let mut before = vec![None; values.len()];
        order.windows(2).for_each(|pair| before[pair[1]] = Some(pair[0]));
        let step = |at: usize| {
            let place = at / stride % values.len();
            Some((at, Some(at - place * stride + before[place]? * stride)))
        };
        own.filter_map(step).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Met,
    /// The interval reaches across a bound.
    TooClose,
    Missed,
}
