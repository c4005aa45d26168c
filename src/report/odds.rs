//! The table that answers a player's question: chosen figures, with a column for each variant
//! or each choice.

use super::document::{Block, Cell, Grid, Group, Line};
use super::figure::Figure;
use super::story::settled;
use crate::model::results::VariantResult;

/// A metric as one row shows it.
#[derive(Clone, Default)]
pub struct Item {
    label: String,
    metric: String,
    /// The metric that counts its occasions, if it is given for each.
    per: Option<&'static str>,
    is_chance: bool,
    /// Also given as "1 in N", however common it is.
    is_risk: bool,
    /// Left out where it is 0 in every column.
    is_optional: bool,
    indented: bool,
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

    /// The metrics that a run must keep to show `items`.
    pub fn metrics(items: &[Item]) -> Vec<String> {
        let names = items.iter().flat_map(|item| item.per.into_iter().chain([&*item.metric]));
        names.map(str::to_owned).collect()
    }

    /// 0 if there was nothing to count.
    pub fn mean(&self, result: &VariantResult) -> f64 {
        self.figure(result).map_or(0.0, |figure| figure.value)
    }

    pub fn text(&self, result: &VariantResult) -> String {
        let Some(figure) = self.figure(result) else { return "-".to_owned() };
        match if self.is_risk { figure.one_in() } else { figure.rarity() } {
            Some(one_in) => format!("{} ({one_in})", figure.short()),
            None => figure.short(),
        }
    }

    fn figure(&self, result: &VariantResult) -> Option<Figure> {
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

/// A table being filled.
pub struct Sheet<'a> {
    columns: &'a [VariantResult],
    grid: Grid,
    /// The trials behind any figure that was sampled.
    trials: Option<u64>,
}

impl<'a> Sheet<'a> {
    /// With a column for each variant.
    pub fn of(columns: &'a [VariantResult]) -> Self {
        Sheet::named(columns.iter().map(|column| column.rules.name.clone()).collect(), columns)
    }

    pub fn named(mut names: Vec<String>, columns: &'a [VariantResult]) -> Self {
        names.insert(0, String::new());
        Sheet { columns, grid: Grid { header: names, ..Grid::default() }, trials: None }
    }

    pub fn part(&mut self, heading: &str, items: &[Item]) {
        self.grid.groups.push(Group { heading: heading.to_owned(), lines: Vec::new() });
        items.iter().for_each(|item| self.add(item, self.columns));
    }

    /// Adds to the last part a row whose figures come from `columns`.
    pub fn add(&mut self, item: &Item, columns: &[VariantResult]) {
        let figures = || columns.iter().filter_map(|column| item.figure(column));
        let is_shown = figures().any(|figure| !item.is_optional || figure.value != 0.0);
        let Some(group) = self.grid.groups.last_mut().filter(|_| is_shown) else { return };
        let cells = columns.iter().map(|column| Cell::from(item.text(column))).collect();
        group.lines.push(Line { label: item.label.clone(), indented: item.indented, cells });
        self.trials = self.trials.or(figures().find_map(|figure| figure.trials));
    }

    /// The table, unless it is empty, and a word on any figure that is not exact.
    pub fn blocks(mut self) -> Vec<Block> {
        self.grid.groups.retain(|group| !group.lines.is_empty());
        if self.grid.groups.is_empty() {
            return Vec::new();
        }
        let note = self.trials.map(|trials| {
            let unseen = Figure { trials: Some(trials), ..Figure::exact(0.0, true) };
            format!("This table has sampled figures. What was {unseen} may still be possible.")
        });
        [Block::Grid(self.grid)].into_iter().chain(note.map(Block::Paragraph)).collect()
    }
}
