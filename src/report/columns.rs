//! What one roll comes to in each column of a table.

use std::sync::Arc;

use super::document::{Block, Cell, Document, Grid, Group, Line};
use super::overview::{STAND_IN_CURE, stand_ins_notice};
use super::rows::{RowSink, Rows, Type, Value};
use crate::model::{Figure, Kind, Metric, Topic, VariantResult, settled};
use crate::stats::exact_difference;
use crate::study::columns::{ByColumn, Column, exchange};

/// A metric, or the exchange ratio.
struct Item(Option<Arc<Metric>>);

impl Item {
    fn of(&self, result: &VariantResult) -> Option<f64> {
        self.0
            .as_ref()
            .map_or_else(|| exchange(result), |own| Some(result.measure(&own.name)?.estimate?.mean))
    }

    /// What playing `other` adds to a column's own figure.
    fn gain(&self, column: &Column, other: Option<&VariantResult>) -> Option<f64> {
        let (was, now) = (self.of(&column.plain)?, self.of(other?)?);
        Some(settled(exact_difference(was, now).value))
    }

    fn figure(&self, value: f64) -> Figure {
        Figure::exact(
            value,
            self.0.as_ref().is_some_and(|own| own.kind == Kind::Chance || own.yes_no),
        )
    }

    /// It counts one of the table's results, as `ID.result.CELL` does.
    fn is_cell(&self) -> bool {
        self.0.as_ref().is_some_and(|own| own.subject.is_step && own.name.matches('.').count() > 1)
    }

    fn topic(&self) -> Topic {
        self.0.as_ref().map_or(Topic::Loss, |own| own.topic)
    }
}

/// The questions and the fight's figures, leaving out what is always or never so.
fn items(table: &ByColumn) -> Vec<Item> {
    let all = table.columns[0].plain.measures.iter().map(|own| &own.metric);

    let is_told = |own: &&Arc<Metric>| {
        (own.topic == Topic::Question && Metric::whole_of(&own.name).is_none())
            || (own.subject == table.fight && (own.headline || own.yes_no))
    };
    let mut items: Vec<Item> =
        all.filter(is_told).map(|own| Item(Some(own.clone()))).chain([Item(None)]).collect();
    items.retain(|item| {
        let results = || {
            table
                .columns
                .iter()
                .flat_map(|own| [&own.plain, &own.plus_one])
                .filter_map(|own| item.of(own))
        };
        item.topic() == Topic::Question
            || (results().any(|own| own != 0.0)
                && (item.topic() != Topic::Detail || results().any(|own| own != 1.0)))
    });
    items.sort_by_key(|own| (own.topic() != Topic::Question, own.topic() as usize));
    items
}

pub fn document(title: &str, tables: &[ByColumn], modifier: i64) -> Document {
    let stand_ins = tables.iter().flat_map(|own| own.columns[0].plain.rules.stand_ins()).collect();
    let mut blocks = vec![Block::Title(title.into())];
    blocks.extend(stand_ins_notice(stand_ins).map(|own| Block::Notice(own, STAND_IN_CURE)));
    for table in tables {
        let modifier = if modifier == 0 { String::new() } else { format!("{modifier:+}") };
        let against = table
            .against
            .as_ref()
            .map(|own| format!(", against a strength of {own}"))
            .unwrap_or_default();
        let about = format!(
            "One roll of {}{modifier} in \"{}\", where {}{against}. The odds are exact.",
            table.dice, table.fight.id, table.fight.caption
        );
        blocks.extend([
            Block::Heading(format!("Each column under {}", table.variant)),
            Block::Paragraph(about),
            Block::Grid(grid(table)),
        ]);
    }
    blocks.push(Block::Paragraph("The exchange ratio is the attacker's mean losses over the defender's. A change in a chance is in points.".into()));
    Document(blocks)
}

fn grid(table: &ByColumn) -> Grid {
    let items = items(table);
    let line = |label: &str, text: &dyn Fn(&Column) -> Option<String>| {
        let cells =
            table.columns.iter().map(|own| Cell::from(text(own).unwrap_or_else(|| "-".into())));
        Line { label: label.into(), indented: false, cells: cells.collect() }
    };
    let group =
        |heading: &str, are_cells: bool, text: &dyn Fn(&Item, &Column) -> Option<String>| {
            let own = items.iter().filter(|own| own.is_cell() == are_cells);
            let lines = own.map(|item| {
                line(item.0.as_ref().map_or("exchange ratio", |own| &own.label), &|column| {
                    text(item, column)
                })
            });
            Group { heading: heading.into(), lines: lines.collect() }
        };
    let plain = |item: &Item, column: &Column| Some(item.figure(item.of(&column.plain)?).short());
    let gain = |item: &Item, gain: Option<f64>| {
        gain.map(|own| if own == 0.0 { "0".into() } else { item.figure(own).signed() })
    };
    let strengths = table
        .columns
        .iter()
        .any(|own| own.strength.is_some())
        .then(|| line("attacker's strength", &|own| Some(own.strength?.to_string())));
    let mut groups = vec![
        Group { heading: String::new(), lines: strengths.into_iter().collect() },
        group("The chance of each result", true, &plain),
        group("What it comes to", false, &plain),
        group("What +1 on the roll adds", false, &|item, column| {
            gain(item, item.gain(column, Some(&column.plus_one)))
        }),
    ];
    let shifts = table.columns.iter().any(|own| own.shifted.is_some());
    groups.extend(shifts.then(|| {
        group("What a shift to the right adds", false, &|item, column| {
            gain(item, item.gain(column, column.shifted.as_ref()))
        })
    }));
    groups.retain(|own| !own.lines.is_empty());
    let header =
        [String::new()].into_iter().chain(table.columns.iter().map(|own| own.name.clone()));
    Grid { header: header.collect(), groups, ..Grid::default() }
}

pub fn rows(tables: &[ByColumn]) -> Rows<'_> {
    use Type::*;
    let rows = move |index: usize, sink: &mut RowSink| {
        let table = &tables[index];
        let items = items(table);
        for (column, item) in
            table.columns.iter().flat_map(|column| items.iter().map(move |item| (column, item)))
        {
            sink(&[
                Value::Text(&column.plain.rules.name),
                Value::Text(&column.name),
                column.strength.map_or(Value::Null, Value::Integer),
                Value::Text(item.0.as_ref().map_or("exchange_ratio", |own| &own.name)),
                item.of(&column.plain).into(),
                item.gain(column, Some(&column.plus_one)).into(),
                item.gain(column, column.shifted.as_ref()).into(),
                Value::Flag(column.plain.rules.stand_ins().next().is_some()),
            ])?;
        }
        Ok(())
    };
    let headings = [
        ("variant", Text),
        ("column", Text),
        ("attacker_strength", Integer),
        ("metric", Text),
        ("mean", Number),
        ("plus_one", Number),
        ("shift_right", Number),
        ("stand_in", Flag),
    ];
    let sizes = tables.iter().map(|table| table.columns.len()).collect();
    Rows::new("columns", headings.map(|(name, kind)| (name.into(), kind)).into(), sizes, rows)
}
