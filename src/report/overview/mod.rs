//! What a report says about a run, in words a player knows, apart from how it is drawn.

mod cases;
mod findings;
mod headlines;
mod notices;
mod regions;
mod row;
mod survey;
mod targets;

use std::sync::Arc;

use crate::model::{CaseResult, POOLED, Results, Subject, capitalized};

pub use findings::Finding;
pub use headlines::share;
pub use notices::{LUCK, STAND_IN_CURE, method_line, stand_in_notice, stand_ins, stand_ins_notice};
pub use row::{Row, RowFigure};
pub use targets::{by_how_much, is_pooled, mean_figure, target_blocks, verdict_word};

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
        let survey::Choice { sections, always_zero, unshown } = survey::choose(results, everything);
        Overview { results, cases, sections, always_zero, unshown }
    }

    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.sections.iter().flat_map(|section| &section.rows)
    }

    /// Their names as they were typed, the baseline first.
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

    /// `red.strength = 13`, for each axis.
    pub fn settings(&self, case: &CaseResult) -> Vec<String> {
        let axes = self.axis_names().into_iter().zip(&self.results.axes).zip(&case.point);
        axes.map(|((name, axis), &at)| format!("{name} = {}", axis.values[at])).collect()
    }

    /// `red.strength = 13, battle.terrain = clear (odds 1:2)`; empty without a sweep.
    pub fn place(&self, case: &CaseResult) -> String {
        let odds = case.odds.filter(|_| !case.point.is_empty());
        self.settings(case).join(", ")
            + &odds.map(|odds| format!(" (odds {odds})")).unwrap_or_default()
    }
}
