//! The one record of a run, which feeds every report.

use std::fmt;
use std::sync::Arc;

use super::fault::Fault;
use super::metric::Metric;
use super::plan::TableUse;

/// Changes whenever the same seed would roll other faces.
pub const DICE_VERSION: u32 = 1;

/// How the numbers are found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// By rolling each trial's dice.
    MonteCarlo,
    /// By weighing every outcome.
    Exact,
}

impl Method {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Method::MonteCarlo => "monte-carlo",
            Method::Exact => "exact",
        }
    }
}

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

/// One metric under one variant in one case.
#[derive(Clone, Debug)]
pub struct Measure {
    pub metric: Arc<Metric>,
    /// `None` for a question whose `given` never held.
    pub estimate: Option<Estimate>,
    /// The trials that count; `None` if exact.
    pub trials: Option<u64>,
    /// The share of all trials that count: 1, except for a question with `given`.
    pub counted: f64,
    /// The mean of `metric.per`, even where that metric is not kept.
    pub occasions: Option<f64>,
    /// In rising order of value.
    pub shares: Vec<Share>,
    /// From the baseline, where both have a mean.
    pub difference: Option<Difference>,
}

/// A rule set as it was played.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RuleSet {
    /// As the files have it, in lower case.
    pub name: String,
    /// As it was typed.
    pub label: String,
    /// Every switch with its value, then any other settings, such as `set.forces.red.strength`.
    pub switches: Vec<(String, String)>,
    pub tables: Vec<TableUse>,
}

impl RuleSet {
    /// The names of the stand-in tables that it reads.
    pub fn stand_ins(&self) -> impl Iterator<Item = &str> {
        self.tables.iter().filter(|table| table.stand_in).map(|table| table.name.as_str())
    }
}

#[derive(Clone, Debug)]
pub struct VariantResult {
    pub rules: Arc<RuleSet>,
    /// A variant whose `set` changes the cast may lack some metrics of another.
    pub measures: Vec<Measure>,
}

impl VariantResult {
    pub fn measure(&self, metric: &str) -> Option<&Measure> {
        self.measures.iter().find(|measure| measure.metric.name == metric)
    }

    /// As [`VariantResult::measure`], looking first at `place`, where most variants have it.
    pub(crate) fn measure_near(&self, place: usize, metric: &str) -> Option<&Measure> {
        let likely = self.measures.get(place).filter(|measure| measure.metric.name == metric);
        likely.or_else(|| self.measure(metric))
    }
}

/// A case's place on one axis of a sweep.
#[derive(Clone, Debug, PartialEq)]
pub enum AxisValue {
    Integer(i64),
    Flag(bool),
    Text(String),
}

impl fmt::Display for AxisValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            AxisValue::Integer(value) => value.fmt(f),
            AxisValue::Flag(value) => value.fmt(f),
            AxisValue::Text(value) => value.fmt(f),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    /// The scenario key, which also names its column.
    pub key: String,
    /// The key as it was typed.
    pub label: String,
    /// All of one type.
    pub values: Vec<AxisValue>,
}

/// The name of the case that pools the named ones.
pub const POOLED: &str = "all";

#[derive(Clone, Debug)]
pub struct CaseResult {
    /// Its name, [`POOLED`], or its number from 0.
    pub name: String,
    /// For each axis, an index into its values.
    pub point: Vec<usize>,
    /// The baseline first.
    pub variants: Vec<VariantResult>,
}

/// A designer's target for a metric's mean under one variant.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub variant: String,
    pub metric: String,
    pub min: Option<f64>,
    pub max: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Met,
    /// The interval reaches across a bound.
    TooClose,
    Missed,
}

/// A target, judged in one case.
#[derive(Clone, Debug)]
pub struct Judgment {
    pub target: Target,
    /// Index into [`Results::cases`].
    pub case: usize,
    pub measure: Measure,
    pub verdict: Verdict,
}

/// Two neighbors on an axis of strength, of which the stronger force is the likelier to lose.
#[derive(Clone, Debug)]
pub struct PerverseSpot {
    /// Index into [`Results::axes`].
    pub axis: usize,
    /// Indexes into [`Results::cases`].
    pub weaker: usize,
    pub stronger: usize,
    pub variant: usize,
    /// The force's defeat.
    pub metric: Arc<Metric>,
    /// Its chance for each occasion, such as a battle fought, in the weaker case and the stronger.
    pub chances: (f64, f64),
    /// Corrected for every pair of neighbors that was compared.
    pub rise: Difference,
}

/// What a sweep over strength found of more troops doing worse.
#[derive(Clone, Debug, Default)]
pub struct Perversity {
    /// The worst first.
    pub spots: Vec<PerverseSpot>,
    /// For each variant, the pairs of neighbors compared.
    pub compared: Vec<u64>,
    /// Metrics of defeat that could not be looked at, since the run does not keep them.
    pub left_out: Vec<String>,
}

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

impl Robustness {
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

/// Everything that a run of one scenario found.
#[derive(Clone, Debug)]
pub struct Results {
    /// The scenario file's stem.
    pub scenario: String,
    pub title: String,
    pub game: String,
    /// SHA-256 of the scenario as it was understood, `--set` included.
    pub scenario_hash: String,
    pub method: Method,
    pub seed: u64,
    /// In each case; `None` if exact.
    pub trials: Option<u64>,
    /// False if Ctrl-C cut it short.
    pub finished: bool,
    /// The user chose the metrics, so show them all and not only the headlines.
    pub chosen_metrics: bool,
    pub axes: Vec<Axis>,
    /// Whether the scenario has `[[cases]]`. Then each point of the sweep has every named case,
    /// followed by the pooled one.
    pub named_cases: bool,
    /// The last axis varies fastest. Never empty.
    pub cases: Vec<CaseResult>,
    pub judgments: Vec<Judgment>,
    /// `None` unless an axis is the strength of a force that can be defeated.
    pub perversity: Option<Perversity>,
    /// `None` unless it was asked for.
    pub perturbation: Option<Perturbation>,
    /// Caveats on the comparison, in whole sentences.
    pub remarks: Vec<String>,
    /// For standard error.
    pub warnings: Vec<Fault>,
}
