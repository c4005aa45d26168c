//! What to say of many cases, where there is no room for all of each.

use std::collections::HashMap;

use super::{Overview, Row, RowFigure};
use crate::model::{CaseResult, Difference, Figure, Topic, settled};
use crate::stats;

impl Overview<'_> {
    /// For each variant, the row's average over those of `cases` in which it has a value.
    pub fn average(&self, row: &Row, cases: &[&CaseResult]) -> Vec<RowFigure> {
        let mut by_case: Vec<_> = cases.iter().map(|case| self.read_all(row, case)).collect();
        if by_case.len() == 1 {
            return by_case.remove(0);
        }
        // Cases share dice, so their errors need not cancel.
        let figure = |variant: usize| {
            let figures = by_case.iter().filter_map(|readings| readings[variant].figure);
            let value = settled(mean(figures.clone().map(|figure| figure.value))?);
            let std_error = mean(figures.clone().filter_map(|figure| figure.std_error));
            Some(Figure { value, std_error, ..figures.clone().next()? })
        };
        let figures: Vec<_> = (0..self.variants().len()).map(figure).collect();
        let difference = |variant: usize| {
            let differences = by_case.iter().filter_map(|readings| readings[variant].difference);
            let std_error = mean(differences.filter_map(|difference| difference.std_error))?;
            let (before, after) = (figures[0]?.value, figures[variant]?.value);
            if self.results.trials.is_none() {
                return Some(stats::exact_difference(before, after));
            }
            // It counts as more than noise only if some case bears that out.
            let cases =
                by_case.iter().filter_map(|readings| readings[variant].difference?.p_adjusted);
            let least = cases.fold(1.0, f64::min) * by_case.len() as f64;
            let difference = stats::tested(after - before, std_error);
            Some(Difference { p_adjusted: difference.p_value.map(|p| p.max(least)), ..difference })
        };
        (0..figures.len())
            .map(|variant| RowFigure { figure: figures[variant], difference: difference(variant) })
            .collect()
    }

    /// The results, those that say the most case by case first: questions, then the first row of
    /// each topic, then the second.
    pub fn leading_rows(&self, cases: &[&CaseResult]) -> Vec<&Row> {
        let mut turns = HashMap::new();
        let mut rows: Vec<&Row> = self.rows().filter(|row| row.is_result).collect();
        let has_rates = |row: &Row| {
            self.rows()
                .any(|other| other.per_occasion && other.metric.subject == row.metric.subject)
        };
        rows.sort_by_cached_key(|row| {
            let (topic, is_flat) = (row.metric.topic, !self.varies(row, cases));
            let is_minor = is_flat || (!row.per_occasion && has_rates(row));
            let turn = turns.entry((is_minor, topic, row.metric.subject.is_step)).or_insert(0);
            *turn += 1;
            (is_flat, is_minor, topic != Topic::Question, *turn, topic)
        });
        rows
    }

    /// The `chosen` rows in their usual order, each after the one that counts it, if that varies.
    pub fn with_counts(&self, chosen: &[&Row], cases: &[&CaseResult]) -> Vec<&Row> {
        let comes = |row: &&Row| {
            chosen.iter().any(|&lead| std::ptr::eq(lead, *row))
                || chosen.iter().any(|lead| row.counts(lead)) && self.varies(row, cases)
        };
        self.rows().filter(comes).collect()
    }

    fn varies(&self, row: &Row, cases: &[&CaseResult]) -> bool {
        let readings = cases.iter().flat_map(|case| self.read_all(row, case));
        !readings.map(|reading| reading.figure.map(|f| f.value)).is_sorted_by(|a, b| a == b)
    }
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}
