//! The differences that matter. At millions of trials nearly all are more than noise, so they are
//! ranked by size.

use rayon::prelude::*;

use super::regions::{Cut, Region};
use super::{Overview, Row, RowFigure};
use crate::model::{CaseResult, Figure, Metric, POOLED, Topic};

/// What one variant does to one row, where it does the most.
pub struct Finding<'a> {
    pub row: &'a Row,
    pub variant: usize,
    pub effect: Effect<'a>,
    /// In a sweep: where it goes the other way, if that matters too.
    pub opposite: Option<Effect<'a>>,
    /// The size of the change, weighed by how much of the run it concerns.
    weight: f64,
}

pub struct Effect<'a> {
    pub region: Region<'a>,
    pub before: Figure,
    pub after: Figure,
    pub change: Figure,
}

impl<'a> Effect<'a> {
    /// The case nearest to the region's middle, among those that show the effect.
    fn typical(&self, overview: &Overview, row: &Row, variant: usize) -> &'a CaseResult {
        let cases = &self.region.cases;
        let middle = |axis: usize| {
            cases.iter().map(|case| case.point[axis] as f64).sum::<f64>() / cases.len() as f64
        };
        let middle: Vec<f64> = (0..cases[0].point.len()).map(middle).collect();
        let distance = |case: &CaseResult| -> f64 {
            let axes = case.point.iter().zip(&middle).zip(&overview.results.axes);
            axes.map(|((&at, middle), axis)| {
                ((at as f64 - middle) / axis.values.len() as f64).powi(2)
            })
            .sum()
        };
        let shows = |case: &&&CaseResult| {
            let change = overview.read(row, case, variant).change_among(overview.cases.len());
            change.is_some_and(|change| change.value / self.change.value >= 0.5)
        };
        let nearest = cases.iter().filter(shows).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        nearest.unwrap_or(&cases[0])
    }
}

impl<'a> Finding<'a> {
    pub fn typical_case(&self, overview: &Overview) -> &'a CaseResult {
        self.effect.typical(overview, self.row, self.variant)
    }

    /// Sorts questions first, then chances, then amounts, and each from the largest down. Exact
    /// ties keep their order, whatever their rounding.
    pub fn rank(&self) -> impl Ord + use<> {
        (!self.row.is_question(), !self.row.is_chance, -(self.weight * 1e9).round() as i128)
    }

    /// Whether it only says again what `told` has: another outcome of the same step, another fate
    /// of the same leader, another harm to the same side, or the same figures under another name.
    fn repeats(&self, told: &Finding) -> bool {
        let (own, other) = (&self.row.metric, &told.row.metric);
        let side = |metric: &Metric| {
            metric.harm.map(|(side, _)| side).filter(|_| metric.topic != Topic::Outcome)
        };
        let is_related = own.subject == other.subject && side(own) == side(other);
        let is_kin = is_related
            && (own.topic, self.row.per_occasion) == (other.topic, told.row.per_occasion);
        let (before, earlier) = (self.effect.before, told.effect.before);
        let starts_alike = !before.is_certain()
            && [before.value, 1.0 - before.value]
                .iter()
                .any(|own| (own - earlier.value).abs() < 1e-9);
        let is_as_large =
            (self.effect.change.value.abs() - told.effect.change.value.abs()).abs() < 1e-9;
        let is_echo =
            is_as_large && if own.subject == other.subject { is_related } else { starts_alike };
        !self.row.is_question() && self.row.is_chance == told.row.is_chance && (is_kin || is_echo)
    }
}

impl Overview<'_> {
    /// For each variant, a finding for each row that it moves, by rank. The baseline has none.
    pub fn findings(&self) -> Vec<Vec<Finding<'_>>> {
        let (cuts, variants) = (self.cuts(), self.variants().len());
        let mut all: Vec<Vec<Finding>> = (0..variants).map(|_| Vec::new()).collect();
        // A ratio speaks for its parts.
        let rows = || self.rows().filter(|row| Metric::whole_of(&row.metric.name).is_none());
        let of_row = |row| {
            let readings: Vec<_> = self.cases.iter().map(|case| self.read_all(row, case)).collect();
            (1..variants)
                .filter_map(|variant| self.finding(row, variant, &readings, &cuts))
                .collect::<Vec<_>>()
        };
        let compared: Vec<&Row> = rows().filter(|_| variants > 1).collect();
        for finding in compared.into_par_iter().flat_map_iter(of_row).collect::<Vec<_>>() {
            all[finding.variant].push(finding);
        }
        for (variant, own) in all.iter_mut().enumerate().skip(1) {
            if own.is_empty() && self.results.named_cases {
                own.extend(rows().filter_map(|row| self.in_one_named_case(row, variant)));
            }
            own.sort_by_key(Finding::rank);
        }
        all
    }

    fn finding<'a>(
        &'a self,
        row: &'a Row,
        variant: usize,
        readings: &[Vec<RowFigure>],
        cuts: &[Cut],
    ) -> Option<Finding<'a>> {
        let change = |readings: &Vec<RowFigure>| {
            let own = readings[variant];
            own.difference
                .map(|_| own.change_among(self.cases.len()).map_or(0.0, |change| change.value))
        };
        let changes: Vec<Option<f64>> = readings.iter().map(change).collect();
        let effect = |way: f64| {
            let signed: Vec<_> = changes.iter().map(|change| change.map(|own| way * own)).collect();
            let (region, score) = self.region(cuts, &signed)?;
            Some((
                self.effect(row, variant, region).filter(|own| way * own.change.value > 0.0)?,
                score,
            ))
        };
        let mut effects: Vec<_> = [1.0, -1.0].into_iter().filter_map(effect).collect();
        effects.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut effects = effects.into_iter();
        let (effect, score) = effects.next()?;
        let opposite =
            effects.next().filter(|(_, own)| 4.0 * own >= score).map(|(effect, _)| effect);
        let cases = &effect.region.cases;
        let share =
            cases.iter().map(|case| row.weight(case, 0) + row.weight(case, variant)).sum::<f64>();
        let weight = score / (self.cases.len() as f64).sqrt() * share / (2 * cases.len()) as f64;
        Some(Finding { row, variant, effect, opposite, weight })
    }

    fn effect<'a>(&self, row: &Row, variant: usize, region: Region<'a>) -> Option<Effect<'a>> {
        let readings = self.average(row, &region.cases);
        let (before, after) = (readings[0].figure?, readings[variant].figure?);
        Some(Effect { region, before, after, change: readings[variant].change()? })
    }

    /// Effects in several named cases may cancel out.
    fn in_one_named_case<'a>(&'a self, row: &'a Row, variant: usize) -> Option<Finding<'a>> {
        let named = self.results.cases.iter().filter(|case| case.name != POOLED);
        let size = |case: &'a CaseResult| {
            let change = self.read(row, case, variant).change_among(self.results.cases.len())?;
            Some((case, change.value.abs()))
        };
        let (case, weight) = named.filter_map(size).rev().max_by(|a, b| a.1.total_cmp(&b.1))?;
        let place = if case.point.is_empty() {
            String::new()
        } else {
            format!(", where {}", self.place(case))
        };
        let region =
            Region { cases: vec![case], words: format!("in the case {}{place}", case.name) };
        Some(Finding {
            row,
            variant,
            effect: self.effect(row, variant, region)?,
            opposite: None,
            weight,
        })
    }
}

/// At `most` of a variant's findings that each say something new. Questions leave room for
/// another result, and the largest amount has the last place if there are three.
pub fn headlines<'a, 'b>(findings: &'b [Finding<'a>], most: usize) -> Vec<&'b Finding<'a>> {
    /// More would tell of the same troops again.
    const AMOUNTS: usize = 2;
    let mut fresh: Vec<&Finding> = Vec::new();
    for finding in findings {
        if !fresh.iter().any(|told| finding.repeats(told)) {
            fresh.push(finding);
        }
    }
    let (questions, others): (Vec<&Finding>, Vec<_>) =
        fresh.into_iter().partition(|own| own.row.is_question());
    let (chances, amounts): (Vec<_>, Vec<_>) =
        others.into_iter().partition(|own| own.row.is_chance);
    let questions = &questions[..questions.len().min((most - 1).max(1))];
    let left = most - questions.len();
    let for_chances = chances.len().min(left - usize::from(left > 2 && !amounts.is_empty()));
    let others = chances[..for_chances].iter().chain(amounts.iter().take(AMOUNTS)).take(left);
    questions.iter().chain(others).copied().collect()
}
