//! One line of a comparison: a metric, and the way that it is best read.

use std::sync::Arc;

use super::Survey;
use crate::model::{CaseResult, Difference, Figure, Kind, Measure, Metric, Topic, plural, settled};
use crate::stats::Rate;

#[derive(Clone, Debug)]
pub struct Row {
    pub metric: Arc<Metric>,
    pub view: View,
    /// Shown as a percentage.
    pub is_chance: bool,
    place: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    /// The metric's mean, as the files have it.
    Trial,
    /// Its mean for each occasion, so that a skipped battle does not read as a defeat.
    Occasion { count_place: usize },
    /// How many occasions it had, where the metric that counts them was not kept.
    Occasions,
    /// How often a question's `given` holds.
    Given,
}

/// What a row shows for one variant in one case.
#[derive(Clone, Copy, Debug, Default)]
pub struct RowFigure {
    /// `None` if the variant lacks the metric, or nothing counted.
    pub figure: Option<Figure>,
    /// From the baseline, noise or not.
    pub difference: Option<Difference>,
}

impl RowFigure {
    /// The difference, if it is more than noise.
    pub fn change(&self) -> Option<Figure> {
        self.change_among(1)
    }

    /// As [`RowFigure::change`], for one picked from among many `cases`, each of which has a
    /// chance of a false finding.
    pub fn change_among(&self, cases: usize) -> Option<Figure> {
        let difference = self.difference?;
        let p_adjusted = difference.p_adjusted.map(|p| p * cases as f64);
        let Difference { value, std_error, .. } = difference;
        let is_real = Difference { p_adjusted, ..difference }.is_real() && value != 0.0;
        is_real.then_some(Figure { value, std_error, ..self.figure? })
    }
}

impl Row {
    pub(super) fn new(survey: &Survey, view: View, is_chance: bool) -> Self {
        Row { metric: survey.metric.clone(), view, is_chance, place: survey.place }
    }

    /// The metric's mean, as the files have it.
    pub fn whole(metric: &Arc<Metric>) -> Self {
        let is_chance = metric.kind == Kind::Chance;
        Row { metric: metric.clone(), view: View::Trial, is_chance, place: 0 }
    }

    /// Within its section: `attacker wins`, `fought (times a trial)`.
    pub fn label(&self) -> String {
        let label = match self.view {
            View::Trial | View::Occasion { .. } => &self.metric.label,
            View::Occasions if self.count_name() == "ran" => "takes place",
            View::Occasions => self.count_name(),
            View::Given => "its condition holds",
        };
        let is_tally = match self.view {
            View::Trial => self.metric.yes_no,
            View::Occasions => true,
            View::Occasion { .. } | View::Given => false,
        };
        format!("{label}{}", if is_tally && !self.is_chance { " (times a trial)" } else { "" })
    }

    /// On its own: `"attacker wins" in leuthen`, `"killed" for keith`.
    pub fn name(&self) -> String {
        let subject = &self.metric.subject;
        match subject.is_step {
            _ if self.metric.topic == Topic::Question => format!("\"{}\"", self.label()),
            true if subject.id.key() == subject.noun => {
                format!("\"{}\" in the {}", self.label(), subject.id)
            }
            true => format!("\"{}\" in {}", self.label(), subject.id),
            false => format!("\"{}\" for {}", self.label(), subject.id),
        }
    }

    /// What its figures are taken over, if not trials: `per battle fought`.
    pub fn basis(&self) -> Option<String> {
        let (noun, count) = (&self.metric.subject.noun, self.count_name());
        matches!(self.view, View::Occasion { .. }).then(|| match count.strip_suffix('s') {
            _ if count == "ran" => "each time it takes place".to_owned(),
            Some(one) => format!("per {one}"),
            None => format!("per {noun} {count}"),
        })
    }

    /// As [`Row::basis`], to follow a figure: `67% of the battles fought`.
    pub fn basis_after_figure(&self) -> Option<String> {
        let (noun, count) = (&self.metric.subject.noun, self.count_name());
        self.basis().map(|basis| match count {
            _ if !self.is_chance => basis,
            "ran" => "of the times that it takes place".to_owned(),
            _ if count.ends_with('s') => format!("of the {count}"),
            _ => format!("of the {} {count}", plural(noun)),
        })
    }

    /// Whether it shows the metric, and not how often that counts.
    pub fn is_result(&self) -> bool {
        matches!(self.view, View::Trial | View::Occasion { .. })
    }

    /// Whether it says how many occasions or trials `other` is taken over.
    pub fn counts(&self, other: &Row) -> bool {
        let per = other.metric.per.as_ref().filter(|_| other.basis().is_some());
        match self.view {
            View::Trial => per == Some(&self.metric.name),
            View::Occasions => per == self.metric.per.as_ref(),
            View::Given => self.metric.name == other.metric.name,
            View::Occasion { .. } => false,
        }
    }

    pub fn measure<'a>(&self, case: &'a CaseResult, variant: usize) -> Option<&'a Measure> {
        case.variants[variant].measure_near(self.place, &self.metric.name)
    }

    /// `trials` is the run's, or `None` if it is exact.
    pub(super) fn read(&self, case: &CaseResult, variant: usize, trials: Option<u64>) -> RowFigure {
        let Some(measure) = self.measure(case, variant) else { return RowFigure::default() };
        let figure =
            |value, std_error| Figure { value, std_error, is_chance: self.is_chance, trials };
        // The count's spread was not kept. That of independent occasions will do to choose digits.
        let count = |value: f64| {
            let variance = if self.is_chance { value * (1.0 - value).max(0.0) } else { value };
            figure(settled(value), Some(trials.map_or(0.0, |n| (variance / n as f64).sqrt())))
        };
        let (figure, difference) = match self.view {
            View::Trial => {
                let whole = measure.estimate.map(|e| figure(e.mean, e.std_error));
                let trials = trials.and(measure.trials).or(trials);
                (whole.map(|whole| Figure { trials, ..whole }), measure.difference)
            }
            View::Occasions => (measure.occasions.map(count), None),
            View::Given => (Some(count(measure.counted)), None),
            View::Occasion { count_place } => {
                let rate = |variant: usize| {
                    let per = self.metric.per.as_deref()?;
                    let count = case.variants[variant].measure_near(count_place, per);
                    Some(Rate { total: self.measure(case, variant)?, count })
                };
                let Some(own) = rate(variant) else { return RowFigure::default() };
                let tests = (case.variants.len() - 1) * case.variants[variant].measures.len();
                let baseline = rate(0).filter(|_| variant > 0);
                (
                    own.value().map(|value| figure(settled(value), own.std_error())),
                    baseline.and_then(|baseline| own.minus(&baseline, trials, tests)),
                )
            }
        };
        RowFigure { figure, difference }
    }

    /// `fought`, for a metric that is counted per `leuthen.fought`.
    fn count_name(&self) -> &str {
        self.metric.per.as_deref().and_then(|per| per.rsplit('.').next()).unwrap_or_default()
    }
}
