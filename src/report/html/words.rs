//! What a chart tells the pointer.

use crate::model::{CaseResult, Figure};
use crate::report::overview::{Overview, Row, RowFigure, View};

pub const NO_VALUE: &str = "nothing to count";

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

    /// Stands where there is no [`CaseView::change`].
    pub fn no_change(reading: &RowFigure) -> &'static str {
        match reading.difference {
            None => "not compared",
            Some(difference) if difference.value == 0.0 => "no difference",
            Some(_) => "within noise",
        }
    }

    /// The value, its interval and its difference from the baseline, a line for each.
    pub fn in_full(&self, row: &Row, variant: usize, reading: &RowFigure) -> Vec<String> {
        let names = self.overview.variants();
        let Some(figure) = reading.figure else {
            return vec![names[variant].to_owned(), NO_VALUE.to_owned()];
        };
        let basis = row.basis_after_figure().filter(|_| figure.value > 0.0).unwrap_or_default();
        let mut lines =
            vec![names[variant].to_owned(), format!("{}: {figure} {basis}", row.label())];
        let estimate = row.measure(self.case, variant).and_then(|measure| measure.estimate);
        let interval = estimate.and_then(|estimate| estimate.interval);
        let interval = interval.filter(|(low, high)| row.view == View::Trial && low < high);
        lines.extend(interval.map(|ends| format!("95% interval {}", figure.range(ends))));
        if variant > 0 {
            let change = self.change(reading).map(|change| change.change());
            let change = change.unwrap_or_else(|| CaseView::no_change(reading).to_owned());
            lines.push(format!("against {}: {change}", names[0]));
        }
        lines
    }

    /// A line for each of the first `most` variants: `smith: 33.3% (+16.7 points)`.
    pub fn by_variant(&self, readings: &[RowFigure], most: usize) -> Vec<String> {
        let line = |(name, reading): (&str, &RowFigure)| {
            let value = reading.figure.map_or(NO_VALUE.to_owned(), |figure| figure.short());
            let change = self.change(reading).map(|change| format!(" ({})", change.change()));
            format!("{name}: {value}{}", change.unwrap_or_default())
        };
        self.overview.variants().into_iter().zip(readings).take(most).map(line).collect()
    }
}
