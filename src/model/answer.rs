//! The answer to a player's quick question, and the advice that goes with it.

use super::digits::Digits;
use super::fault::Fault;
use super::figure::{Figure, settled};
use super::results::VariantResult;

#[derive(Default)]
pub struct Answer {
    /// What the question takes for granted, if that needs saying.
    pub preface: Option<String>,
    /// What the rules make of it before a die is rolled.
    pub reasons: Vec<String>,
    pub sheet: Sheet,
    /// Inputs that the rules did not take as they were given.
    pub warnings: Vec<Fault>,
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

    pub fn text(&self, figure: Option<Figure>, digits: Digits) -> String {
        let Some(figure) = figure else { return "-".to_owned() };
        match if self.is_risk { figure.one_in() } else { figure.rarity() } {
            Some(one_in) => format!("{} ({one_in})", digits.text(figure)),
            None => digits.text(figure),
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

/// Chosen figures, with a column for each variant or each choice.
#[derive(Default)]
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
        let rows = items.iter().filter_map(|item| row(item, &self.results));
        self.parts.push((heading.to_owned(), rows.collect()));
    }

    /// Adds to the last part a row whose figures come from other `results`.
    pub fn add(&mut self, item: &Item, results: &[VariantResult]) {
        self.parts.last_mut().expect("a row goes in a part").1.extend(row(item, results));
    }

    /// Those that have any rows.
    pub fn parts(&self) -> impl Iterator<Item = &(String, Vec<SheetRow>)> {
        self.parts.iter().filter(|(_, rows)| !rows.is_empty())
    }
}

fn row(item: &Item, results: &[VariantResult]) -> Option<SheetRow> {
    let figures: Vec<_> = results.iter().map(|result| item.figure(result)).collect();
    let is_shown = figures.iter().flatten().any(|figure| !item.is_optional || figure.value != 0.0);
    is_shown.then(|| (item.clone(), figures))
}
