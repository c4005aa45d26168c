//! The answer to a player's quick question, and the advice that goes with it.

use std::collections::BTreeMap;

use super::digits::Digits;
use super::fault::Fault;
use super::figure::{Figure, settled};
use super::lists::find_or_insert;
use super::results::{Results, VariantResult};

/// A question as it was asked, and all that came of it.
pub struct Answered {
    /// Each that was given, with its text.
    pub inputs: BTreeMap<String, String>,
    pub results: Results,
    pub answer: Answer,
    pub advice: Vec<Advice>,
}

impl Answered {
    pub fn warnings(&self) -> Vec<Fault> {
        [&self.results.warnings[..], &self.answer.warnings].concat()
    }
}

#[derive(Default)]
pub struct Answer {
    /// What the question takes for granted, if that needs saying.
    pub preface: Option<String>,
    /// What the rules make of it before a die is rolled.
    pub reasons: Vec<String>,
    pub sheet: Sheet,
    /// Inputs that the rules did not take as they were given.
    pub warnings: Vec<Fault>,
    /// The scenario's goals have only whole numbers, so they count so many parts for each of the player's units.
    pub goal_parts: Option<i64>,
}

/// A choice that the rules offer, weighed by playing it each way.
#[derive(Default)]
pub struct Advice {
    /// For a program: `column_shift`.
    pub topic: &'static str,
    /// The variant that it is for, unless its sheet has a column for each.
    pub variant: Option<String>,
    pub heading: String,
    pub verdict: Option<String>,
    /// The column of its sheet that it recommends.
    pub best: Option<usize>,
    pub sheet: Sheet,
}

/// A metric as one row shows it.
#[derive(Clone, Default)]
pub struct Item {
    pub label: String,
    pub metric: String,
    /// The metric that counts its occasions, if it is given for each.
    per: Option<&'static str>,
    is_chance: bool,
    /// Also given as "1 in N", however common it is.
    is_risk: bool,
    /// Left out where it is 0 in every column.
    is_optional: bool,
    pub indented: bool,
    /// Its label among the few figures that a phone keeps in sight, if it is one of them.
    brief: Option<String>,
}

impl Item {
    pub fn amount(label: impl Into<String>, metric: impl Into<String>) -> Self {
        Item { label: label.into(), metric: metric.into(), ..Item::default() }
    }

    pub fn chance(label: impl Into<String>, metric: impl Into<String>) -> Self {
        Item { is_chance: true, ..Item::amount(label, metric) }
    }

    pub fn risk(label: impl Into<String>, metric: impl Into<String>) -> Self {
        Item { is_risk: true, ..Item::chance(label, metric) }
    }

    pub fn per(self, occasions: &'static str) -> Self {
        Item { per: Some(occasions), ..self }
    }

    pub fn if_ever(self) -> Self {
        Item { is_optional: true, ..self }
    }

    pub fn indented(self) -> Self {
        Item { indented: true, ..self }
    }

    pub fn in_brief(self, label: impl Into<String>) -> Self {
        Item { brief: Some(label.into()), ..self }
    }

    pub fn labelled(self, label: &str) -> Self {
        Item { label: label.to_owned(), ..self }
    }

    /// The metrics that a run must keep to show it.
    pub fn metrics(&self) -> impl Iterator<Item = &str> {
        self.per.into_iter().chain([&*self.metric])
    }

    /// 0 if there was nothing to count.
    pub fn mean(&self, result: &VariantResult) -> f64 {
        self.figure(result).map_or(0.0, |figure| figure.value)
    }

    /// The figure, and as `1 in N` if it is given so too.
    pub fn words(&self, figure: Option<Figure>, digits: Digits) -> (String, Option<String>) {
        let Some(figure) = figure else { return ("-".to_owned(), None) };
        (digits.text(figure), if self.is_risk { figure.one_in() } else { figure.rarity() })
    }

    pub fn text(&self, figure: Option<Figure>, digits: Digits) -> String {
        match self.words(figure, digits) {
            (text, Some(one_in)) => format!("{text} ({one_in})"),
            (text, None) => text,
        }
    }

    pub fn figure(&self, result: &VariantResult) -> Option<Figure> {
        let measure = result.measure(&self.metric)?;
        let occasions = match self.per {
            Some(per) => Some(result.measure(per)?.estimate?.mean).filter(|&mean| mean > 0.0)?,
            None => 1.0,
        };
        let estimate = measure.estimate?;
        Some(Figure {
            value: settled(estimate.mean / occasions),
            std_error: estimate.std_error.map(|error| error / occasions),
            is_chance: self.is_chance,
            trials: measure.trials,
        })
    }
}

/// Chosen figures, with a column for each variant, choice or plan.
#[derive(Clone, Default)]
pub struct Sheet {
    pub names: Vec<String>,
    results: Vec<VariantResult>,
    /// Rows under each heading, which may be empty.
    parts: Vec<(String, Vec<SheetRow>)>,
}

pub type SheetRow = (Item, Vec<Option<Figure>>);

impl Sheet {
    /// With a column for each variant.
    pub fn of(results: &[VariantResult]) -> Self {
        Sheet::named(results.iter().map(|result| result.rules.label.clone()).collect(), results)
    }

    pub fn named(names: Vec<String>, results: &[VariantResult]) -> Self {
        Sheet { names, results: results.to_vec(), parts: Vec::new() }
    }

    pub fn part(&mut self, heading: &str, items: &[Item]) {
        let rows = items.iter().map(|item| row(item, &self.results));
        self.parts.push((heading.to_owned(), rows.collect()));
    }

    /// Adds to the last part a row whose figures come from other `results`.
    pub fn add(&mut self, item: &Item, results: &[VariantResult]) {
        let (item, figures) = row(item, results);
        self.put(item, figures);
    }

    /// Adds to the last part a row of any figures.
    pub fn put(
        &mut self,
        item: Item,
        figures: impl IntoIterator<Item = impl Into<Option<Figure>>>,
    ) {
        let row = (item, figures.into_iter().map(Into::into).collect());
        self.parts.last_mut().expect("a row goes in a part").1.push(row);
    }

    /// The rows that are shown, under each heading that has any.
    pub fn parts(&self) -> impl Iterator<Item = (&str, Vec<&SheetRow>)> {
        let is_shown = |(item, figures): &&SheetRow| {
            figures.iter().flatten().any(|figure| !item.is_optional || figure.value != 0.0)
        };
        let parts = self
            .parts
            .iter()
            .map(move |(heading, rows)| (&**heading, Vec::from_iter(rows.iter().filter(is_shown))));
        parts.filter(|(_, rows)| !rows.is_empty())
    }

    pub fn figures(&self) -> impl Iterator<Item = Figure> {
        self.parts().flat_map(|(_, rows)| rows).flat_map(|row| &row.1).flatten().copied()
    }

    pub fn digits(&self) -> Digits {
        Digits::of(self.figures())
    }

    /// The rows that are marked for it, or else the first few. Its heading tells of any that are left out.
    pub fn in_brief(&self) -> Sheet {
        const ROWS: usize = 5;
        let marked = |(item, figures): &SheetRow| {
            Some((item.clone().labelled(item.brief.as_ref()?), figures.clone()))
        };
        let mut rows: Vec<SheetRow> =
            self.parts().flat_map(|(_, rows)| rows).filter_map(marked).collect();
        if rows.is_empty() {
            rows = self.parts().take(1).flat_map(|(_, rows)| rows).cloned().collect();
        }
        let rest = format!("and {} more", rows.len().saturating_sub(ROWS));
        let heading = if rows.len() > ROWS { rest } else { String::new() };
        rows.truncate(ROWS);
        Sheet { names: self.names.clone(), results: Vec::new(), parts: vec![(heading, rows)] }
    }

    /// The rows of all the `sheets`. Each of `columns` is a name, a sheet and a column there.
    pub fn side_by_side(sheets: &[&Sheet], columns: &[(String, usize, usize)]) -> Sheet {
        let mut parts: Vec<(String, Vec<SheetRow>)> = Vec::new();
        for (own, sheet) in sheets.iter().enumerate() {
            let mut next_part = 0;
            for (heading, rows) in &sheet.parts {
                let part = find_or_insert(
                    &mut parts,
                    &mut next_part,
                    |own| own.0 == *heading,
                    (heading.clone(), Vec::new()),
                );
                let mut next = 0;
                for (item, figures) in rows {
                    let is_same = |(known, _): &SheetRow| {
                        (&known.label, &known.metric) == (&item.label, &item.metric)
                    };
                    let row = find_or_insert(
                        &mut part.1,
                        &mut next,
                        is_same,
                        (item.clone(), vec![None; columns.len()]),
                    );
                    for (cell, &(_, _, column)) in
                        row.1.iter_mut().zip(columns).filter(|(_, from)| from.1 == own)
                    {
                        *cell = figures[column];
                    }
                }
            }
        }
        Sheet {
            names: columns.iter().map(|own| own.0.clone()).collect(),
            results: Vec::new(),
            parts,
        }
    }
}

fn row(item: &Item, results: &[VariantResult]) -> SheetRow {
    (item.clone(), results.iter().map(|result| item.figure(result)).collect())
}
