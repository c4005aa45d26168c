//! Which metrics get a row, in what order, and how each is best read.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::{Row, Section};
use crate::model::{Kind, Metric, ROUNDING, Results, Topic};

/// What holds of a metric over all cases and variants.
pub struct Survey<'a> {
    pub metric: &'a Arc<Metric>,
    /// Where it stands among the measures of the first variant that has it.
    pub place: usize,
    /// It is in the files, and not only measured for another's sake.
    pub is_reported: bool,
    always_zero: bool,
    always_one: bool,
    /// It is ever an amount, as when only some cases repeat its step.
    is_amount: bool,
    /// Its step does not always run just once.
    per_occasion: bool,
    /// It adds up to more than 1 for each occasion.
    exceeds_occasions: bool,
    /// Its `given` does not always hold.
    pub is_conditional: bool,
}

impl Survey<'_> {
    /// A question gets its answer even if that is "never".
    fn is_worth_a_row(&self) -> bool {
        !self.always_zero || self.metric.topic == Topic::Question
    }
}

/// As the fields of [`Overview`](super::Overview).
pub struct Choice<'a> {
    pub sections: Vec<Section>,
    pub always_zero: Vec<&'a str>,
    pub unshown: usize,
}

pub fn choose(results: &Results, everything: bool) -> Choice<'_> {
    let surveys = survey(results);
    let reported = || surveys.iter().filter(|survey| survey.is_reported);
    let everything = everything || !reported().any(|s| s.metric.headline && s.is_worth_a_row());
    let (told, untold): (Vec<&Survey>, Vec<&Survey>) =
        reported().partition(|survey| everything || survey.metric.headline);
    let (told, zero): (Vec<_>, Vec<_>) = told.into_iter().partition(|s| s.is_worth_a_row());
    let sections = sections(&told, &surveys, results.chosen_metrics);
    let counts = sections.iter().flat_map(|section| &section.rows);
    let with_row: HashSet<&str> = counts.map(|row| row.metric.name.as_str()).collect();
    let is_unshown = |s: &&&Survey| s.is_worth_a_row() && !with_row.contains(&*s.metric.name);
    let unshown = untold.iter().filter(is_unshown).count();
    let always_zero = zero.iter().map(|survey| survey.metric.name.as_str()).collect();
    Choice { sections, always_zero, unshown }
}

fn survey(results: &Results) -> Vec<Survey<'_>> {
    let is_one = |number: f64| (number - 1.0).abs() < ROUNDING;
    let (mut surveys, mut known): (Vec<Survey>, HashMap<&str, usize>) = Default::default();
    for variant in results.cases.iter().flat_map(|case| &case.variants) {
        for (place, measure) in variant.all().enumerate() {
            let (metric, mut index) = (&measure.metric, place);
            if surveys.get(place).is_none_or(|survey| survey.metric.name != metric.name) {
                index = *known.entry(&metric.name).or_insert(surveys.len());
            }
            if index == surveys.len() {
                surveys.push(Survey {
                    metric,
                    place,
                    is_reported: place < variant.measures.len(),
                    always_zero: true,
                    always_one: true,
                    is_amount: false,
                    per_occasion: false,
                    exceeds_occasions: false,
                    is_conditional: false,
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
    let whole = |survey: &Survey| Row::new(survey, false, !survey.is_amount);

    let mut rows = Vec::new();
    for survey in others().filter(|survey| !survey.per_occasion) {
        let counts_others =
            || group.iter().any(|s| s.metric.per.as_ref() == Some(&survey.metric.name));
        if chosen || !(survey.always_one && counts_others()) {
            rows.push(whole(survey));
            let condition = by_name.get(&*Metric::condition_of(&survey.metric.name));
            rows.extend(condition.filter(|_| survey.is_conditional).map(|own| whole(own)));
        }
    }
    for &name in &counts {
        rows.extend(by_name.get(name).map(|count| whole(count)));
        let within = others().filter(|s| s.per_occasion && s.metric.per.as_deref() == Some(name));
        rows.extend(within.map(|s| Row::new(s, true, s.metric.yes_no && !s.exceeds_occasions)));
    }
    rows
}
