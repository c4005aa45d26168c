//! One line of a comparison: a metric, and the way that it is best read.

use std::sync::Arc;

use super::survey::Survey;
use crate::model::{CaseResult, Difference, Figure, Kind, Measure, Metric, Topic, plural, settled};
use crate::scenario::GOALS;
use crate::stats::Rate;

#[derive(Clone, Debug)]
pub struct Row {
    pub metric: Arc<Metric>,
    /// It is read for each occasion, so that a skipped battle does not read as a defeat. Otherwise
    /// it is the metric's mean, as the files have it.
    pub per_occasion: bool,
    /// Shown as a percentage.
    pub is_chance: bool,
    /// False where it is there only to say how often another row counts.
    pub is_result: bool,
    is_conditional: bool,
    place: usize,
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

    /// As [`RowFigure::change`], for one picked from among many `cases`.
    pub fn change_among(&self, cases: usize) -> Option<Figure> {
        let difference @ Difference { value, std_error, .. } = self.difference?;
        let is_real = difference.is_real_among(cases) && value != 0.0;
        is_real.then_some(Figure { value, std_error, ..self.figure? })
    }
}

impl Row {
    pub(super) fn new(survey: &Survey, per_occasion: bool, is_chance: bool) -> Self {
        let &Survey { metric, place, is_reported, is_conditional, .. } = survey;
        Row {
            metric: metric.clone(),
            per_occasion,
            is_chance,
            is_result: is_reported,
            is_conditional,
            place,
        }
    }

    /// The metric's mean, as the files have it.
    pub fn whole(metric: &Arc<Metric>) -> Self {
        let (metric, is_chance) = (metric.clone(), metric.kind == Kind::Chance);
        Row {
            metric,
            per_occasion: false,
            is_chance,
            is_result: true,
            is_conditional: false,
            place: 0,
        }
    }

    /// One of the scenario's own, and not how often its condition holds.
    pub fn is_question(&self) -> bool {
        self.metric.topic == Topic::Question && self.is_result
    }

    /// Within its section: `attacker wins`, `fought (how many times)`.
    pub fn label(&self) -> String {
        let is_tally = self.metric.yes_no && !self.is_chance && !self.per_occasion;
        format!("{}{}", self.metric.label, if is_tally { " (how many times)" } else { "" })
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

    /// Over a chart or a table: `leuthen: attacker wins`.
    pub fn title(&self) -> String {
        match self.metric.topic {
            Topic::Question if self.metric.subject.noun == GOALS => self.label(),
            Topic::Question => format!("question: {}", self.label()),
            _ => format!("{}: {}", self.metric.subject.id, self.label()),
        }
    }

    /// What its figures are taken over, if not trials: `per battle fought`.
    pub fn basis(&self) -> Option<String> {
        let (noun, count) = (&self.metric.subject.noun, self.count_name());
        self.per_occasion.then(|| match count.strip_suffix('s') {
            _ if count == "ran" => "each time it takes place".to_owned(),
            Some(one) => format!("per {one}"),
            None => format!("per {noun} {count}"),
        })
    }

    /// What a figure is taken over, to follow it: `of the battles fought`, `of the trials`.
    pub fn basis_after(&self, figure: &Figure) -> String {
        let (noun, count) = (&self.metric.subject.noun, self.count_name());
        match self.basis() {
            _ if self.metric.is_ratio => "as a ratio of averages".into(),
            basis if !self.is_chance => basis.unwrap_or_else(|| "on average".into()),
            Some(_) if count == "ran" => "of the times that it takes place".into(),
            Some(_) if count.ends_with('s') => format!("of the {count}"),
            Some(_) => format!("of the {} {count}", plural(noun)),
            None if self.is_conditional => "of those times".into(),
            None if figure.trials.is_some() => "of the trials".into(),
            None => "of the time".into(),
        }
    }

    /// What must happen for it to have a figure: `battle fought`.
    pub fn occasion(&self) -> String {
        let noun = &self.metric.subject.noun;
        match self.count_name() {
            _ if self.is_conditional => "condition met".into(),
            _ if !self.per_occasion => "measured".into(),
            "ran" => format!("{noun} played"),
            count if count.ends_with('s') => format!("{count} played"),
            count => format!("{noun} {count}"),
        }
    }

    /// Why it may have no figure: `no battle fought`.
    pub fn absence(&self) -> String {
        match self.per_occasion {
            _ if self.is_conditional => "condition never met".into(),
            true => format!("no {}", self.occasion()),
            false => "not in play".into(),
        }
    }

    /// Whether it says how many occasions or trials `other` is taken over.
    pub fn counts(&self, other: &Row) -> bool {
        match other.per_occasion {
            true => other.metric.per.as_ref() == Some(&self.metric.name),
            false => {
                other.is_conditional && Metric::condition_of(&other.metric.name) == self.metric.name
            }
        }
    }

    pub fn measure<'a>(&self, case: &'a CaseResult, variant: usize) -> Option<&'a Measure> {
        case.variants[variant].any_near(self.place, &self.metric.name)
    }

    /// The 95% interval of its figure, if that is sampled.
    pub fn interval(&self, case: &CaseResult, variant: usize) -> Option<(f64, f64)> {
        let measure = self.measure(case, variant)?;
        let ends = match self.per_occasion {
            true => Rate::of(&case.variants[variant], measure).interval(),
            false => measure.estimate?.interval,
        };
        ends.filter(|(low, high)| low < high)
    }

    /// The share of trials that it speaks of.
    pub(super) fn weight(&self, case: &CaseResult, variant: usize) -> f64 {
        let of = |own: &Measure| own.occasions.filter(|_| self.per_occasion).unwrap_or(own.counted);
        self.measure(case, variant).map_or(0.0, of).min(1.0)
    }

    /// `trials` is the run's, or `None` if it is exact.
    pub(super) fn read(&self, case: &CaseResult, variant: usize, trials: Option<u64>) -> RowFigure {
        let Some(measure) = self.measure(case, variant) else { return RowFigure::default() };
        let (is_chance, trials) = (self.is_chance, trials.and(measure.trials).or(trials));
        if !self.per_occasion {
            let figure = measure.estimate.map(|e| Figure {
                value: e.mean,
                std_error: e.std_error,
                is_chance,
                trials,
            });
            return RowFigure { figure, difference: measure.difference };
        }
        let own = Rate::of(&case.variants[variant], measure);
        let seen =
            trials.zip(own.occasions()).map(|(trials, each)| (trials as f64 * each).round() as u64);
        let figure = own.value().map(|value| Figure {
            value: settled(value),
            std_error: own.std_error(),
            is_chance,
            trials: seen,
        });
        let difference = (variant > 0).then(|| own.minus_baseline(case, variant, self.place));
        RowFigure { figure, difference: difference.flatten() }
    }

    /// `fought`, for a metric that is counted per `leuthen.fought`.
    fn count_name(&self) -> &str {
        self.metric.per.as_deref().and_then(|per| per.rsplit('.').next()).unwrap_or_default()
    }
}
