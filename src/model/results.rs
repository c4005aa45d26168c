//! The one record of a run, which feeds every report.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::axis::Axis;
use super::best_play::BestPlay;
use super::estimate::{Difference, Estimate, Share};
use super::fault::Fault;
use super::formats::Formats;
use super::metric::Metric;
use super::perturbation::Perturbation;
use super::perversity::Perversity;
use super::plan::TableUse;
use super::ratio::Ratio;
use super::target::{Target, Verdict};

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
    /// Exactly if that is quick, and otherwise by sampling. A report says which it was.
    Auto,
}

impl Method {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Method::MonteCarlo => "monte-carlo",
            Method::Exact => "exact",
            Method::Auto => "auto",
        }
    }
}

/// One metric under one variant in one case.
#[derive(Clone, Debug, PartialEq)]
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

// None of its figures is ever NaN.
impl Eq for Measure {}

impl Hash for Measure {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let bits = |figure: Option<f64>| figure.map(|own| (own + 0.0).to_bits());
        let (estimate, difference) = (self.estimate, self.difference);
        let figures = [
            estimate.map(|own| own.mean),
            estimate.and_then(|own| own.std_dev),
            difference.map(|own| own.value),
            difference.and_then(|own| own.p_adjusted),
            self.occasions,
        ];
        (&self.metric.name, figures.map(bits)).hash(state);
    }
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
    /// A variant whose `set` changes the cast may lack some metrics of another. Cases share
    /// the measures that they agree in, as most of a sweep's do.
    pub measures: Vec<Arc<Measure>>,
    /// Those that are measured for the sake of others, such as how often a battle was fought, and
    /// are in no file.
    pub background: Vec<Arc<Measure>>,
    /// If any choice that is left to a goal can come up. A pooled case has none.
    pub best_play: Option<Arc<BestPlay>>,
}

impl VariantResult {
    pub fn reported(&self) -> impl Iterator<Item = &Measure> + Clone {
        self.measures.iter().map(Arc::as_ref)
    }

    pub fn measure(&self, metric: &str) -> Option<&Measure> {
        self.reported().find(|measure| measure.metric.name == metric)
    }

    /// As [`VariantResult::measure`], looking first at `place`, where most variants have it.
    pub(crate) fn measure_near(&self, place: usize, metric: &str) -> Option<&Measure> {
        let likely = self.measures.get(place).filter(|measure| measure.metric.name == metric);
        likely.map(Arc::as_ref).or_else(|| self.measure(metric))
    }

    /// The measures, then those in the background.
    pub fn all(&self) -> impl Iterator<Item = &Measure> {
        self.measures.iter().chain(&self.background).map(Arc::as_ref)
    }

    /// As [`VariantResult::measure_near`], among [`VariantResult::all`].
    pub fn any_near(&self, place: usize, metric: &str) -> Option<&Measure> {
        let is_it = |measure: &&Measure| measure.metric.name == metric;
        let likely =
            self.measures.get(place).or_else(|| self.background.get(place - self.measures.len()));
        likely.map(Arc::as_ref).filter(is_it).or_else(|| self.all().find(is_it))
    }
}

/// The name of the case that pools the named ones.
pub const POOLED: &str = "all";

#[derive(Clone, Debug)]
pub struct CaseResult {
    /// Its name, [`POOLED`], or its number from 0.
    pub name: String,
    /// For each axis, an index into its values.
    pub point: Vec<usize>,
    /// Those of the first battle, if they are known and the same under every variant.
    pub odds: Option<Ratio>,
    /// The baseline first.
    pub variants: Vec<VariantResult>,
}

/// A target, judged in one case.
#[derive(Clone, Debug)]
pub struct Judgment {
    pub target: Target,
    /// Index into [`Results::cases`].
    pub case: usize,
    pub measure: Measure,
    /// For a trend: the case before it on the axis, and the metric there.
    pub earlier: Option<(usize, Measure)>,
    pub verdict: Verdict,
}

impl Judgment {
    /// What the bounds are on.
    pub fn value(&self) -> Option<f64> {
        let before = self.earlier.as_ref().map_or(Some(0.0), |(_, own)| Some(own.estimate?.mean));
        Some(self.measure.estimate?.mean - before?)
    }

    /// 0 if the value is within the bounds.
    pub fn missed_by(&self) -> Option<f64> {
        self.value().map(|value| self.target.bounds.gap(value, value))
    }
}

/// Everything that a run of one scenario found.
#[derive(Clone, Debug)]
pub struct Results {
    /// The scenario file's stem.
    pub scenario: String,
    pub title: String,
    /// The scenario's own word to its readers.
    pub note: Option<String>,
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
    /// Those that it is to be written in, which its sentences point to.
    pub formats: Formats,
    /// For standard error.
    pub warnings: Vec<Fault>,
}
