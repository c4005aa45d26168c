//! What a chart tells the pointer.

use crate::model::{CaseResult, Figure};
use crate::report::overview::{Overview, Row, RowFigure};

/// One case as the charts read it.
#[derive(Clone, Copy)]
pub struct CaseView<'a> {
    pub overview: &'a Overview<'a>,
    pub case: &'a CaseResult,
    /// How many cases it is one of, each with its chance of a false finding.
    pub among: usize,
}

impl CaseView<'_> {
    pub fn read(&self, row: &Row) -> Vec<RowFigure> {
        self.overview.read_all(row, self.case)
    }

    pub fn change(&self, reading: &RowFigure) -> Option<Figure> {
        reading.change_among(self.among)
    }

    /// Stands where a variant has no [`CaseView::change`].
    pub fn no_change(row: &Row, names: &[&str], readings: &[RowFigure], variant: usize) -> String {
        let only = |variant: usize| format!("{} only under {}", row.occasion(), names[variant]);
        match (readings[variant].difference, readings[0].figure, readings[variant].figure) {
            (Some(difference), ..) if difference.value == 0.0 => "no difference".into(),
            (Some(_), ..) => "no clear difference".into(),
            (None, Some(_), None) => only(0),
            (None, None, Some(_)) => only(variant),
            (None, ..) => "nothing to compare".into(),
        }
    }

    /// The value, its interval and its difference from the baseline, a line for each.
    pub fn in_full(&self, row: &Row, variant: usize, reading: &RowFigure) -> Vec<String> {
        let names = self.overview.variants();
        let Some(figure) = reading.figure else {
            return vec![names[variant].to_owned(), row.absence()];
        };
        let basis = if figure.is_certain() {
            row.basis().map(|basis| format!("({basis})")).unwrap_or_default()
        } else {
            row.basis_after(&figure)
        };
        let mut lines =
            vec![names[variant].to_owned(), format!("{}: {figure} {basis}", row.label())];
        let interval = row.interval(self.case, variant);
        lines.extend(interval.map(|ends| format!("95% sure to be from {}", figure.range(ends))));
        if variant > 0 {
            let change = self.change(reading).map(|change| change.change());
            let change = change
                .unwrap_or_else(|| CaseView::no_change(row, &names, &self.read(row), variant));
            lines.push(format!("against {}: {change}", names[0]));
        }
        lines
    }

    /// A line for each of the first `most` variants: `smith: 33.3% (+16.7 points)`.
    pub fn by_variant(&self, row: &Row, readings: &[RowFigure], most: usize) -> Vec<String> {
        let line = |(name, reading): (&str, &RowFigure)| {
            let value = reading.figure.map_or_else(|| row.absence(), |figure| figure.short());
            let change = self.change(reading).map(|change| format!(" ({})", change.change()));
            format!("{name}: {value}{}", change.unwrap_or_default())
        };
        self.overview.variants().into_iter().zip(readings).take(most).map(line).collect()
    }
}
