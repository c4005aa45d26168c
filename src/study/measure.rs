//! An engine's counts or odds to estimates and differences.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::case_plans::{CasePlans, is_reported};
use super::shelf::Shelf;
use crate::engine::exact::Odds;
use crate::model::{
    BestPlay, CaseResult, Fault, Histogram, Kind, Measure, Metric, Pairing, Plan, Possible, Ratio,
    Remark, RuleSet, Scale, Share, VariantResult,
};
use crate::scenario::Scenario;
use crate::stats;

/// What results say of a case besides its figures, so that its plans need not be kept.
pub struct Described {
    name: String,
    point: Vec<usize>,
    odds: Option<Ratio>,
    variants: Vec<(Arc<RuleSet>, Arc<Metrics>)>,
    advice: Vec<Option<Arc<BestPlay>>>,
    /// Metrics that are measured, and not reported.
    pub unreported: Arc<BTreeSet<String>>,
}

/// A plan's, each the catalog's own copy.
#[derive(Clone, PartialEq, Eq)]
struct Metrics(Vec<Arc<Metric>>);

impl std::hash::Hash for Metrics {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.iter().for_each(|metric| Arc::as_ptr(metric).hash(state));
    }
}

/// What the trials so far have given for one metric under one variant.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Tallied {
    pub histogram: Histogram,
    pub pairing: Option<Pairing>,
    pub possible: Possible,
}

/// One copy of each description.
#[derive(Default)]
pub struct Catalog {
    metrics: Shelf<Metric>,
    lists: Shelf<Metrics>,
    rules: Shelf<RuleSet>,
    unreported: Shelf<BTreeSet<String>>,
    notes: Mutex<Notes>,
}

/// What is gathered from all cases.
#[derive(Default)]
pub struct Notes {
    /// Caveats on the comparison.
    pub remarks: BTreeSet<&'static str>,
    /// As [`Plan::overflows`].
    pub overflows: FxHashMap<String, Vec<Fault>>,
}

/// The odds, if all have the same.
pub fn agreed(mut all: impl Iterator<Item = Option<Ratio>>) -> Option<Ratio> {
    let first = all.next()?;
    first.filter(|_| all.all(|other| other == first))
}

impl Catalog {
    pub fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn describe(&self, scenario: &Scenario, case: &CasePlans) -> Described {
        self.notes().overflows.extend(case.plans.iter().flat_map(|plan| plan.overflows.clone()));
        let remarks = || case.plans.iter().flat_map(|plan| &plan.remarks);
        let is_opposed =
            |own: &&Remark| remarks().any(|other| other.text == own.text && other.side != own.side);
        self.notes().remarks.extend(remarks().filter(is_opposed).map(|remark| remark.text));
        let unreported = case.plans.iter().flat_map(|plan| {
            let all = plan.metrics.iter().chain(&plan.ratios);
            all.filter(|own| !is_reported(scenario, plan, own)).map(|own| own.name.clone())
        });
        let variants = case.plans.iter().zip(&case.rules).map(|(plan, rules)| {
            let metrics = Metrics(self.metrics.share_each(plan.metrics.iter().map(Cow::Borrowed)));
            (self.rules.share(Cow::Borrowed(rules)), self.lists.share(Cow::Owned(metrics)))
        });
        Described {
            name: case.case.name.clone(),
            point: case.case.point.clone(),
            odds: agreed(case.plans.iter().map(|plan| plan.odds)),
            variants: variants.collect(),
            advice: case.advice.clone(),
            unreported: self.unreported.share(Cow::Owned(unreported.collect())),
        }
    }
}

impl Described {
    /// `tallies` has one for each variant and metric.
    pub fn sampled(&self, tallies: &[Vec<Arc<Tallied>>], trials: u64) -> CaseResult {
        self.case(|variant, index, metric| {
            let side = |variant: usize, index: usize| {
                (&tallies[variant][index].histogram, tallies[variant][index].possible)
            };
            let difference = tallies[variant][index].pairing.as_ref().and_then(|pairing| {
                let partner = self.partner(index, &metric)?;
                let is_alike = self.variants[0].1.0[partner].kind == metric.kind;
                let kind = if is_alike { metric.kind } else { Kind::Amount };
                stats::difference(kind, [side(0, partner), side(variant, index)], pairing)
            });
            Measure { difference, ..sampled(metric, side(variant, index), trials) }
        })
    }

    pub fn exact(&self, plans: &[Plan], odds: &[Vec<Odds>]) -> CaseResult {
        let mut case = self.case(|variant, index, metric| {
            exact(metric, &odds[variant][index], plans[variant].gauges[index].scale)
        });
        let (baseline, others) = case.variants.split_at_mut(1);
        for (index, measure) in others.iter_mut().flat_map(|v| v.measures.iter_mut().enumerate()) {
            let before = self.partner(index, &measure.metric);
            let both =
                before.and_then(|at| baseline[0].measures[at].estimate).zip(measure.estimate);
            Arc::make_mut(measure).difference =
                both.map(|(a, b)| stats::exact_difference(a.mean, b.mean));
        }
        case
    }

    /// `measure` takes the indexes of a variant and of its metric.
    fn case(&self, measure: impl Fn(usize, usize, Arc<Metric>) -> Measure) -> CaseResult {
        let variants = self.variants.iter().enumerate().map(|(variant, (rules, metrics))| {
            let mut measures: Vec<Arc<Measure>> = Vec::with_capacity(metrics.0.len());
            for (index, metric) in metrics.0.iter().enumerate() {
                // A step's metrics follow the one that counts its occasions.
                let count =
                    |per: &str| measures.iter().rfind(|count| count.metric.name == *per)?.estimate;
                let occasions = metric.per.as_deref().and_then(count).map(|count| count.mean);
                measures
                    .push(Measure { occasions, ..measure(variant, index, metric.clone()) }.into());
            }
            let best_play = self.advice[variant].clone();
            VariantResult { rules: rules.clone(), measures, background: Vec::new(), best_play }
        });
        CaseResult {
            name: self.name.clone(),
            point: self.point.clone(),
            odds: self.odds,
            variants: variants.collect(),
        }
    }

    /// The baseline's metric of the same name, which is nearly always at the same index.
    fn partner(&self, index: usize, metric: &Metric) -> Option<usize> {
        let baseline = &self.variants[0].1.0;
        let is_same = |at: &usize| baseline.get(*at).is_some_and(|own| own.name == metric.name);
        [index].into_iter().chain(0..baseline.len()).find(is_same)
    }
}

fn sampled(
    metric: Arc<Metric>,
    (histogram, possible): (&Histogram, Possible),
    all_trials: u64,
) -> Measure {
    let trials = histogram.trials();
    let share = |&(value, count): &(i64, u64)| Share {
        value,
        count: Some(count),
        probability: count as f64 / trials as f64,
    };
    Measure {
        estimate: stats::estimate(metric.kind, histogram, possible),
        trials: Some(trials),
        counted: trials as f64 / all_trials as f64,
        occasions: None,
        shares: histogram.0.iter().map(share).collect(),
        difference: None,
        metric,
    }
}

fn exact(metric: Arc<Metric>, odds: &Odds, scale: Scale) -> Measure {
    let total: f64 = odds.iter().map(|(_, chance)| chance).sum();
    let shares: Vec<Share> = odds
        .iter()
        .map(|&(value, chance)| Share { value, count: None, probability: chance / total })
        .collect();
    Measure {
        metric,
        estimate: stats::exact_estimate(&shares),
        trials: None,
        counted: if scale == Scale::Given { total.min(1.0) } else { 1.0 },
        occasions: None,
        shares,
        difference: None,
    }
}
