//! What `--perturb` finds: how far each difference rests on the stand-ins.

use std::sync::Arc;

use super::estimate::Difference;
use super::metric::Metric;

/// Which way a difference goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Above,
    Below,
    Zero,
    /// Within the noise of the dice.
    Unclear,
}

/// How far a difference's sign can be trusted while the tables are stand-ins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SignVerdict {
    /// It has one sign on our tables and on every redrawing.
    Holds,
    Depends,
    /// No table is shown to contradict another, but noise hides the sign on some.
    Unclear,
    /// It is 0 on all.
    NoDifference,
}

/// One variant's difference from the baseline, over the redrawn tables.
#[derive(Clone, Debug)]
pub struct Robustness {
    /// Index into [`Results::cases`].
    pub case: usize,
    pub variant: usize,
    pub metric: Arc<Metric>,
    /// Of its mean for each trial, as the files have it.
    pub whole: Signs,
    /// Of its mean for each occasion, such as a battle fought, if it has occasions.
    pub each: Option<Signs>,
    /// False for one that is measured only to count the occasions of others.
    pub is_reported: bool,
}

/// One difference on our tables, and on each redrawing.
#[derive(Clone, Debug)]
pub struct Signs {
    /// On the tables as they ship: exact if the redrawings are, or else the run's own.
    pub ours: Difference,
    pub sign: Sign,
    /// The lowest and the highest among the redrawings.
    pub range: Option<(f64, f64)>,
    /// The largest standard error among them.
    pub noise: f64,
    /// How many gave each [`Sign`], in its order.
    pub signs: [u64; 4],
}

impl Signs {
    pub fn count(&self, sign: Sign) -> u64 {
        self.signs[sign as usize]
    }

    pub fn verdict(&self) -> SignVerdict {
        let seen = |sign: Sign| self.sign == sign || self.count(sign) > 0;
        match [Sign::Above, Sign::Below, Sign::Zero].into_iter().filter(|&s| seen(s)).count() {
            2.. => SignVerdict::Depends,
            _ if seen(Sign::Unclear) => SignVerdict::Unclear,
            _ if seen(Sign::Zero) => SignVerdict::NoDifference,
            _ => SignVerdict::Holds,
        }
    }
}

/// What `--perturb` found.
#[derive(Clone, Debug, Default)]
pub struct Perturbation {
    /// The sets of redrawn tables that were played.
    pub draws: u64,
    /// How many of them were sampled, and with how many trials.
    pub sampled: u64,
    pub trials: u64,
    /// What a redrawing may change, in whole sentences.
    pub bounds: String,
    /// The stand-ins in use that no redrawing changed.
    pub unchanged: Vec<String>,
    /// In the order of `comparison`. Empty if no table changed.
    pub differences: Vec<Robustness>,
}
