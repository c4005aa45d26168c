//! What a sweep over strength finds of more troops doing worse.

use std::sync::Arc;

use super::estimate::Difference;
use super::metric::Metric;

/// A way in which a force can do worse, the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Setback {
    /// It is likelier to lose.
    Defeat,
    /// Its enemy is less likely to.
    Victory,
    /// It loses a larger share of its strength, or its enemy loses less.
    Losses,
    /// It retreats more, or its enemy less.
    Retreat,
    /// One of the scenario's questions goes against it.
    Question,
}

/// Two neighbors on an axis of strength, of which the stronger force does worse.
#[derive(Clone, Debug)]
pub struct PerverseSpot {
    /// Index into the run's axes.
    pub axis: usize,
    /// Indexes into its cases.
    pub weaker: usize,
    pub stronger: usize,
    pub variant: usize,
    pub metric: Arc<Metric>,
    pub setback: Setback,
    /// For each occasion, such as a battle fought, in the weaker case and the stronger.
    pub means: (f64, f64),
    /// Corrected for every comparison that was made.
    pub change: Difference,
}

#[derive(Clone, Debug, Default)]
pub struct Perversity {
    /// The gravest kind first, and of each kind the largest.
    pub spots: Vec<PerverseSpot>,
    /// For each variant, the steps up in strength that were compared.
    pub compared: Vec<u64>,
    /// Each metric that was looked at, with the setback that it would be.
    pub looked_at: Vec<(Setback, Arc<Metric>)>,
    /// Questions of which it cannot be told whose side they are on.
    pub neutral: Vec<Arc<Metric>>,
    /// Metrics that could not be looked at, since the run does not keep them.
    pub left_out: Vec<String>,
}
