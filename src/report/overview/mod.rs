//! What a report says about a run, in words a player knows, apart from how it is drawn.

mod cases;
mod findings;
mod notices;
mod row;
mod targets;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::model::{
    CaseResult, Kind, Metric, POOLED, ROUNDING, Results, Subject, Topic, capitalized,
};

pub use cases::Spread;
pub use notices::{STAND_IN_CURE, method_line, stand_in_notice, stand_ins, stand_ins_notice};
pub use row::{Row, RowFigure, View};
pub use targets::{target_sentences, verdict_word};

pub struct Overview<'a> {
    pub results: &'a Results,
    /// The cases that speak for the run: the pooled ones if there are named cases, else all.
    pub cases: Vec<&'a CaseResult>,
    /// The scenario's questions, then its steps, then its things.
    pub sections: Vec<Section>,
    /// Metrics that would have a row, but are 0 in every case and variant.
    pub always_zero: Vec<&'a str>,
    /// How many others have no row for not being headlines.
    pub unshown: usize,
}

/// The rows about one step or thing.
pub struct Section {
    pub subject: Arc<Subject>,
    pub rows: Vec<Row>,
}

impl Section {
    /// `Battle leuthen: prussians attack austrians`, `Leader keith`, `Questions`.
    pub fn heading(&self) -> String {
        let Subject { id, noun, caption, .. } = &*self.subject;
        let mut heading = capitalized(noun);
        if id.key() != noun {
            heading += &format!(" {id}");
        }
        if caption.is_empty() { heading } else { format!("{heading}: {caption}") }
    }
}

impl<'a> Overview<'a> {
    /// Tells of the headlines, unless the user chose the metrics.
    pub fn new(results: &'a Results) -> Self {
        Overview::telling(results, results.chosen_metrics)
    }

    /// Tells of `everything`, or of the headlines alone.
    pub fn telling(results: &'a Results, everything: bool) -> Self {
        let speaks = |case: &&CaseResult| !results.named_cases || case.name == POOLED;
        let mut cases: Vec<_> = results.cases.iter().filter(speaks).collect();
        if cases.is_empty() {
            // A run that was cut short may have no pooled case.
            cases.extend(&results.cases);
        }
        let surveys = survey(results);
        let everything =
            everything || !surveys.iter().any(|s| s.metric.headline && s.is_worth_a_row());
        let (told, untold): (Vec<&Survey>, Vec<&Survey>) =
            surveys.iter().partition(|survey| everything || survey.metric.headline);
        let (told, zero): (Vec<_>, Vec<_>) = told.into_iter().partition(|s| s.is_worth_a_row());
        let sections = sections(&told, &surveys, results.chosen_metrics);
        let counts = sections.iter().flat_map(|section| &section.rows);
        let with_row: HashSet<&str> = counts.map(|row| row.metric.name.as_str()).collect();
        let is_unshown = |s: &&&Survey| s.is_worth_a_row() && !with_row.contains(&*s.metric.name);
        let unshown = untold.iter().filter(is_unshown).count();
        let always_zero = zero.iter().map(|survey| survey.metric.name.as_str()).collect();
        Overview { results, cases, sections, always_zero, unshown }
    }

    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.sections.iter().flat_map(|section| &section.rows)
    }

    /// Their names, the baseline first.
    pub fn variants(&self) -> Vec<&'a str> {
        self.results.cases[0].variants.iter().map(|variant| variant.rules.label.as_str()).collect()
    }

    /// What `row` shows for one variant in one case.
    pub fn read(&self, row: &Row, case: &CaseResult, variant: usize) -> RowFigure {
        row.read(case, variant, self.results.trials)
    }

    /// As [`Overview::read`] for each variant, with the digits that all of them support.
    pub fn read_all(&self, row: &Row, case: &CaseResult) -> Vec<RowFigure> {
        let read = |variant| self.read(row, case, variant);
        let mut readings: Vec<RowFigure> = (0..case.variants.len()).map(read).collect();
        let errors = readings.iter().filter_map(|reading| reading.figure?.std_error);
        let widest = errors.fold(0.0, f64::max);
        for reading in &mut readings {
            reading.figure = reading.figure.map(|figure| figure.beside(widest));
        }
        readings
    }

    /// The axes by the ends of their keys, as far as those tell them apart: `prussians.strength`.
    pub fn axis_names(&self) -> Vec<&'a str> {
        let keys = || self.results.axes.iter().map(|axis| axis.label.as_str());
        let short =
            |key: &'a str| key.split_once('.').map(|(_, rest)| rest).filter(|r| r.contains('.'));
        let name = |key: &'a str| match short(key) {
            Some(rest) if keys().filter(|&other| short(other) == Some(rest)).count() == 1 => rest,
            _ => key,
        };
        keys().map(name).collect()
    }

    /// A case's value on each axis.
    pub fn point(&self, case: &CaseResult) -> Vec<String> {
        let places = self.results.axes.iter().zip(&case.point);
        places.map(|(axis, &index)| axis.values[index].to_string()).collect()
    }

    /// `prussians.strength = 13, leuthen.terrain = clear`; empty without a sweep.
    pub fn place(&self, case: &CaseResult) -> String {
        let pairs = self.axis_names().into_iter().zip(self.point(case));
        pairs.map(|(name, value)| format!("{name} = {value}")).collect::<Vec<_>>().join(", ")
    }
}

/// What holds of a metric over all cases and variants.
struct Survey<'a> {
    metric: &'a Arc<Metric>,
    /// Where it stands among the measures of the first variant that has it.
    place: usize,
    always_zero: bool,
    always_one: bool,
    /// It is ever an amount, as when only some cases repeat its step.
    is_amount: bool,
    /// Its step does not always run just once.
    per_occasion: bool,
    /// It adds up to more than 1 for each occasion.
    exceeds_occasions: bool,
    /// Its `given` does not always hold.
    is_conditional: bool,
    /// A variant has other occasions than the baseline, and they were sampled.
    occasions_differ: bool,
}

impl Survey<'_> {
    /// A question gets its answer even if that is "never".
    fn is_worth_a_row(&self) -> bool {
        !self.always_zero || self.metric.topic == Topic::Question
    }
}

fn survey(results: &Results) -> Vec<Survey<'_>> {
    let is_one = |number: f64| (number - 1.0).abs() < ROUNDING;
    let (mut surveys, mut known): (Vec<Survey>, HashMap<&str, usize>) = Default::default();
    for case in &results.cases {
        let measures = case.variants.iter().flat_map(|variant| variant.measures.iter().enumerate());
        for (place, measure) in measures {
            let (metric, mut index) = (&measure.metric, place);
            if surveys.get(place).is_none_or(|survey| survey.metric.name != metric.name) {
                index = *known.entry(&metric.name).or_insert(surveys.len());
            }
            if index == surveys.len() {
                surveys.push(Survey {
                    metric,
                    place,
                    always_zero: true,
                    always_one: true,
                    is_amount: false,
                    per_occasion: false,
                    exceeds_occasions: false,
                    is_conditional: false,
                    occasions_differ: false,
                });
            }
            let survey = &mut surveys[index];
            let (mean, spread) = measure.estimate.map_or((0.0, None), |e| (e.mean, e.std_dev));
            let is_fixed = spread.is_none_or(|spread| spread == 0.0);
            survey.always_zero &= is_fixed && mean == 0.0;
            survey.always_one &= is_fixed && mean == 1.0;
            survey.is_amount |= metric.kind == Kind::Amount;
            survey.is_conditional |= !is_one(measure.counted);
            if let Some(occasions) = measure.occasions {
                let is_tally = metric.yes_no && metric.kind == Kind::Amount;
                survey.per_occasion |= is_tally || !is_one(occasions);
                survey.exceeds_occasions |= mean > occasions + ROUNDING;
                let baseline = case.variants[0].measure_near(place, &metric.name);
                survey.occasions_differ |= results.trials.is_some()
                    && baseline.is_some_and(|baseline| baseline.occasions != measure.occasions);
            }
        }
    }
    surveys
}

fn sections(told: &[&Survey], all: &[Survey], chosen: bool) -> Vec<Section> {
    let (mut groups, mut known): (Vec<Vec<&Survey>>, HashMap<&str, usize>) = Default::default();
    for &survey in told {
        let index = *known.entry(survey.metric.subject.id.key()).or_insert(groups.len());
        groups.resize_with(groups.len().max(index + 1), Vec::new);
        groups[index].push(survey);
    }
    groups.sort_by_key(|group| {
        (group[0].metric.topic != Topic::Question, !group[0].metric.subject.is_step)
    });
    let by_name = all.iter().map(|survey| (survey.metric.name.as_str(), survey)).collect();
    let sections = groups.into_iter().map(|mut group| {
        group.sort_by_key(|survey| !survey.metric.headline);
        Section { subject: group[0].metric.subject.clone(), rows: rows(&group, &by_name, chosen) }
    });
    sections.filter(|section| !section.rows.is_empty()).collect()
}

/// A subject's rows: those for each trial, then for each kind of occasion how often it came and
/// what happened in it.
fn rows(group: &[&Survey], by_name: &HashMap<&str, &Survey>, chosen: bool) -> Vec<Row> {
    let mut counts: Vec<&str> = Vec::new();
    for per in group.iter().filter(|s| s.per_occasion).filter_map(|s| s.metric.per.as_deref()) {
        if !counts.contains(&per) {
            counts.push(per);
        }
    }
    // A count that is itself counted, as battles fought are among those offered, comes later.
    counts.sort_by_key(|&count| by_name.get(count).is_none_or(|count| count.metric.per.is_some()));
    let others = || group.iter().filter(|survey| !counts.contains(&survey.metric.name.as_str()));
    let whole = |survey: &Survey| Row::new(survey, View::Trial, !survey.is_amount);

    let mut rows = Vec::new();
    for survey in others().filter(|survey| !survey.per_occasion) {
        let counts_others =
            || group.iter().any(|s| s.metric.per.as_ref() == Some(&survey.metric.name));
        if chosen || !(survey.always_one && counts_others()) {
            rows.push(whole(survey));
            rows.extend(survey.is_conditional.then(|| Row::new(survey, View::Given, true)));
        }
    }
    for &name in &counts {
        let is_within = |s: &&&Survey| s.per_occasion && s.metric.per.as_deref() == Some(name);
        let within: Vec<&&Survey> = others().filter(is_within).collect();
        let count = by_name.get(name);
        match (count, within.first()) {
            (Some(count), _) => rows.push(whole(count)),
            (None, Some(any)) => {
                rows.push(Row::new(any, View::Occasions, group.iter().any(|s| !s.is_amount)));
            }
            (None, None) => {}
        }
        // Without the count's own error, only the totals can be compared.
        let untestable = within.iter().filter(|s| s.occasions_differ && count.is_none());
        rows.extend(untestable.map(|survey| whole(survey)));
        rows.extend(within.iter().map(|survey| {
            let view = View::Occasion { count_place: count.map_or(0, |count| count.place) };
            Row::new(survey, view, survey.metric.yes_no && !survey.exceeds_occasions)
        }));
    }
    rows
}
