//! A target in one case as a test of some figures, and how well a solution does.

use std::iter::Sum;
use std::ops::Add;

use crate::model::Bounds;

/// Less is better, and an earlier field outweighs the later ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score {
    pub missed: u32,
    /// Of the misses together. It is whole, so that the order of a sum does not matter.
    pub distance: u64,
    pub changes: u32,
    /// How large the changes are.
    pub strain: u32,
}

impl Score {
    pub const WORST: Score =
        Score { missed: u32::MAX, distance: u64::MAX, changes: u32::MAX, strain: u32::MAX };
    /// The distance of a miss by 100 points. A prime, so that no chance is on the edge of a rounding.
    pub const FAR: f64 = 9_999_991.0;

    pub fn is_met(self) -> bool {
        self.missed == 0
    }

    /// Without what only breaks ties.
    pub fn plain(self) -> Score {
        Score { strain: 0, ..self }
    }

    pub fn misses(self) -> Score {
        Score { changes: 0, strain: 0, ..self }
    }
}

impl Add for Score {
    type Output = Score;

    #[inline]
    fn add(self, more: Score) -> Score {
        Score {
            missed: self.missed + more.missed,
            distance: self.distance + more.distance,
            changes: self.changes + more.changes,
            strain: self.strain + more.strain,
        }
    }
}

impl Sum for Score {
    fn sum<I: Iterator<Item = Score>>(scores: I) -> Score {
        scores.fold(Score::default(), Add::add)
    }
}

/// A metric's mean: a figure, or one figure over another. Each is an index into the figures.
#[derive(Clone, Copy)]
pub struct Mean {
    pub over: usize,
    pub under: Option<usize>,
}

/// The least and the most that something could be.
pub type Ends = (f64, f64);

impl Mean {
    /// `None` if it has no value.
    #[inline]
    fn ends(self, figure: &impl Fn(usize) -> Ends) -> Option<Ends> {
        const NOTHING: f64 = 1e-13;
        let (low, high) = figure(self.over);
        let Some((least, most)) = self.under.map(figure) else { return Some((low, high)) };
        if least > NOTHING || most < -NOTHING {
            let all = [low / least, low / most, high / least, high / most];
            return Some((
                all.into_iter().fold(all[0], f64::min),
                all.into_iter().fold(all[0], f64::max),
            ));
        }
        (most > NOTHING || least < -NOTHING).then_some((f64::NEG_INFINITY, f64::INFINITY))
    }
}

#[derive(Clone)]
pub struct Check {
    /// Indexes into the scenario's targets, and its cases.
    pub target: usize,
    pub case: usize,
    pub mean: Mean,
    /// For a trend: the mean in the case before.
    pub earlier: Option<Mean>,
    pub bounds: Bounds,
    /// A miss of this size counts as one of 100 points.
    pub scale: f64,
}

impl Check {
    pub fn figures(&self) -> impl Iterator<Item = usize> + use<> {
        let means = [self.mean].into_iter().chain(self.earlier);
        means.flat_map(|mean| [mean.over].into_iter().chain(mean.under))
    }

    /// What the bounds are on.
    pub fn value(&self, figures: &[f64]) -> Option<f64> {
        Some(self.ends(&|at| (figures[at], figures[at]))?.0)
    }

    #[inline]
    pub fn miss(&self, figures: &[f64]) -> Score {
        self.least_miss(&|at| (figures[at], figures[at]))
    }

    /// With each figure anywhere between its ends.
    #[inline]
    pub fn least_miss(&self, figure: &impl Fn(usize) -> Ends) -> Score {
        // A mean that has no value is further off than any that has.
        const FURTHEST: f64 = 1000.0;
        let gap = self
            .ends(figure)
            .map_or(FURTHEST, |(low, high)| self.bounds.gap(low, high) / self.scale);
        let distance = (gap.min(FURTHEST) * Score::FAR).round() as u64;
        Score { missed: u32::from(gap > 0.0), distance, ..Score::default() }
    }

    #[inline]
    fn ends(&self, figure: &impl Fn(usize) -> Ends) -> Option<Ends> {
        let (low, high) = self.mean.ends(figure)?;
        let (least, most) = self.earlier.map_or(Some((0.0, 0.0)), |own| own.ends(figure))?;
        Some((low - most, high - least))
    }
}

pub fn misses(checks: &[Check], figures: &[f64]) -> Score {
    checks.iter().map(|check| check.miss(figures)).sum()
}
