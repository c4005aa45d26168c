//! What to say of many cases, where there is no room for all of each.

use std::collections::HashMap;

use super::{Overview, Row};
use crate::model::{CaseResult, Figure, Topic};

/// One row under one variant, over the cases in which it has a value.
pub struct Spread {
    /// Every case weighs the same.
    pub average: Figure,
    pub lowest: Figure,
    pub highest: Figure,
    /// The cases in which it is above the baseline by more than noise.
    pub higher: u64,
    /// Likewise below.
    pub lower: u64,
}

impl Overview<'_> {
    /// One for each variant.
    pub fn spreads(&self, row: &Row, cases: &[&CaseResult]) -> Vec<Option<Spread>> {
        let by_case: Vec<_> = cases.iter().map(|case| self.read_all(row, case)).collect();
        let spread = |variant: usize| {
            let readings = by_case.iter().map(|readings| readings[variant]);
            let figures = readings.clone().filter_map(|reading| reading.figure);
            let changes = readings.filter_map(|reading| reading.change_among(cases.len()));
            let by_value = |a: &Figure, b: &Figure| a.value.total_cmp(&b.value);
            let (lowest, count) =
                (figures.clone().min_by(by_value)?, figures.clone().count() as f64);
            let value = figures.clone().map(|figure| figure.value).sum::<f64>() / count;
            // Cases share dice, so their errors need not cancel.
            let errors: Option<f64> = figures.clone().map(|figure| figure.std_error).sum();
            Some(Spread {
                average: Figure { value, std_error: errors.map(|sum| sum / count), ..lowest },
                lowest,
                highest: figures.max_by(by_value)?,
                higher: changes.clone().filter(|change| change.value > 0.0).count() as u64,
                lower: changes.filter(|change| change.value < 0.0).count() as u64,
            })
        };
        (0..self.variants().len()).map(spread).collect()
    }

    /// About `most` rows that say the most case by case, in their usual order, and the metrics
    /// left out. Questions come first, then the first row of each topic, then the second.
    pub fn leading_rows(&self, cases: &[&CaseResult], most: usize) -> (Vec<&Row>, Vec<&str>) {
        let varies = |row: &Row| {
            let readings = cases.iter().flat_map(|case| self.read_all(row, case));
            !readings.map(|reading| reading.figure.map(|f| f.value)).is_sorted_by(|a, b| a == b)
        };
        let mut turns = HashMap::new();
        let mut ranked: Vec<_> = (self.rows().filter(|row| row.is_result()))
            .map(|row| {
                let (topic, is_flat) = (row.metric.topic, !varies(row));
                let is_minor = is_flat || (row.basis().is_none() && self.has_rates(row));
                let turn = turns.entry((is_minor, topic, row.metric.subject.is_step)).or_insert(0);
                *turn += 1;
                ((is_flat, is_minor, topic != Topic::Question, *turn, topic), row)
            })
            .collect();
        ranked.sort_by_key(|&(rank, _)| rank);
        ranked.truncate(most);
        let (kept, others): (Vec<&Row>, Vec<&Row>) = self.rows().partition(|&row| {
            let comes_with =
                |lead: &Row| std::ptr::eq(lead, row) || (row.counts(lead) && varies(row));
            ranked.iter().any(|(_, lead)| comes_with(lead))
        });
        let others = others.iter().filter(|row| row.is_result());
        (kept, others.map(|row| row.metric.name.as_str()).collect())
    }

    /// Whether others of its step are told for each occasion, which says more than its totals.
    fn has_rates(&self, row: &Row) -> bool {
        self.rows()
            .any(|other| other.metric.subject == row.metric.subject && other.basis().is_some())
    }
}
