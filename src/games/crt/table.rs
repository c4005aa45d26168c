//! A combat results table as it is printed: its cells are text, until a scenario defines them.

use super::columns::{Column, Measure};
use super::dice::Dice;
use crate::games::d66;
use crate::model::Fault;
use crate::table::{
    Along, Axis, Columns, Edit, Finding, Kind, Odds, Others, Printed, Scale, Shape, Sheet, Span,
    Summary, Table,
};

pub static KIND: Kind = Kind::of::<ResultsTable>(
    "crt",
    Shape { rows: Axis::ROLLS, columns: Axis::COMBAT, pairs: true },
    "head the columns with odds, percentages, differences or strengths, and the rows with rolls",
);

/// Characters in a cell.
const LONGEST: usize = 60;
/// Different cells in a table: each is a metric.
const DIFFERENT: usize = 500;
pub const IN_DOUBT: &str = "the headings could be odds, percentages, differences or strengths";
pub const SAY_WHICH: &str = "say which in the rule set: `columns = \"strength\"` for a fire table, \
    or \"odds\", \"percent\" or \"difference\"";

#[derive(Clone, Debug)]
pub struct ResultsTable {
    /// What the headings measure, unless they leave it in doubt.
    pub measure: Option<Measure>,
    columns: Vec<Column>,
    /// Headings such as `1-2` and `3-4`, taken for ranges, as the odds that they may be instead.
    as_odds: Option<Vec<Column>>,
    /// The headings were taken for odds, but are lone numbers such as `0.5` and `1/2`.
    are_numbers: bool,
    /// Lowest first. Only a d66's have gaps between them.
    rows: Vec<(Span, Vec<String>)>,
}

impl ResultsTable {
    /// The columns, if the headings can be read as `measure`.
    pub fn columns(&self, measure: Measure) -> Option<&[Column]> {
        match (self.measure == Some(Measure::Odds), measure == Measure::Odds) {
            (false, true) => self.as_odds.as_deref(),
            (true, false) if !self.are_numbers => None,
            _ => Some(&self.columns),
        }
    }

    /// A roll past the first or last row reads that row.
    pub fn cell(&self, column: usize, roll: i64) -> &str {
        let row = self.rows.partition_point(|(span, _)| span.from <= roll).saturating_sub(1);
        &self.rows[row].1[column]
    }

    pub fn has_row(&self, roll: i64) -> bool {
        self.rows.iter().any(|(span, _)| span.contains(roll))
    }

    /// From the lowest roll that it prints to the highest.
    pub fn rolls(&self) -> Span {
        let [first, last] = [0, self.rows.len() - 1].map(|row| self.rows[row].0.printed());
        Span { from: first.from, to: last.to }
    }

    /// Whether it has a column for each of these numbers, and no other.
    pub fn is_headed_by(&self, numbers: &[i64]) -> bool {
        let headings = self.columns.iter().map(|column| column.heading.parse().ok());
        headings.eq(numbers.iter().copied().map(Some))
    }

    pub fn is_for_d66(&self) -> bool {
        self.rows.windows(2).any(|pair| pair[0].0.to + 1 < pair[1].0.from)
    }

    /// The dice that its rows look made for.
    pub fn likely_dice(&self) -> Option<Dice> {
        let Span { from, to } = self.rolls();
        let die = |sides: i64, from_zero| Dice::Sum { count: 1, sides: sides as u8, from_zero };
        Some(match (from, to) {
            (11, 66) => Dice::D66,
            _ if self.is_for_d66() => Dice::D66,
            (2..=4, 10..=12) if self.has_row(2) && self.has_row(12) => Dice::d6(2),
            (3, 18) => Dice::d6(3),
            (0, 9 | 99) => die(to + 1, true),
            (1, 10 | 12 | 20 | 100) => die(to, false),
            (..=1, 6..=8) => Dice::d6(1),
            _ => return None,
        })
    }

    /// Each different cell, in the order of the columns and then of the rolls.
    pub fn texts(&self) -> Vec<&str> {
        let mut seen = std::collections::HashSet::new();
        let column = |at: usize| self.rows.iter().map(move |(_, cells)| cells[at].as_str());
        (0..self.columns.len()).flat_map(column).filter(|text| seen.insert(*text)).collect()
    }

    pub fn edit(&mut self, edit: &Edit) -> Result<(), Fault> {
        let fault = |cause: String, cure: String| Fault::new(edit.place.clone(), cause, cure);
        let are_odds = self.measure == Some(Measure::Odds);
        let named = self.columns.iter().position(|column| column.is_called(&edit.column, are_odds));
        let column = named.ok_or_else(|| {
            let cure = format!("use one of: {}", self.printed().columns.join(", "));
            fault(format!("the table has no column `{}`", edit.column), cure)
        })?;
        let Span { from, to } = edit.roll.printed();
        let is_roll = |roll: i64| !self.is_for_d66() || d66::is_roll(roll);
        if [from, to].into_iter().any(|roll| !self.has_row(roll) || !is_roll(roll)) {
            let cure = format!("use a roll from {} to {}", self.rolls().from, self.rolls().to);
            return Err(fault(format!("the table has no row for roll {}", edit.roll), cure));
        }
        if !(1..=LONGEST).contains(&edit.result.chars().count()) {
            let cause = format!("a result has from 1 to {LONGEST} characters");
            return Err(fault(cause, "write it as the table would, or `-` for no effect".into()));
        }
        // An edit to the last roll printed goes on serving for those past it.
        let Span { from: first, to: last } = self.rolls();
        let roll = Span {
            from: if from == first { i64::MIN } else { edit.roll.from },
            to: if to == last { i64::MAX } else { edit.roll.to },
        };
        self.split_before(roll.from);
        self.split_before(roll.to.saturating_add(1));
        for (_, cells) in self.rows.iter_mut().filter(|(span, _)| roll.contains(span.from)) {
            cells[column].clone_from(&edit.result);
        }
        Ok(())
    }

    /// Makes a row begin at `roll`, if one goes through it.
    fn split_before(&mut self, roll: i64) {
        let is_cut = |(span, _): &(Span, _)| span.from < roll && span.contains(roll);
        if let Some(at) = self.rows.iter().position(is_cut).filter(|_| roll < i64::MAX) {
            self.rows.insert(at, self.rows[at].clone());
            (self.rows[at].0.to, self.rows[at + 1].0.from) = (roll - 1, roll);
        }
    }
}

/// As [`Sheet::combat_columns`], which takes `1-2` beside a lone `1` for overlapping ranges.
fn read_columns(sheet: &Sheet, odds: Option<&[Odds]>) -> Option<Columns> {
    let has = |test: fn(i64) -> bool| {
        odds.is_some_and(|odds| odds.iter().any(|odds| odds.attack == 1000 && test(odds.defense)))
    };
    if has(|defense| defense == 1000) && has(|defense| defense > 1000) {
        return sheet.odds(Along::Columns).map(Columns::Odds);
    }
    sheet.combat_columns()
}

fn read_cell(sheet: &Sheet, row: usize, column: usize) -> Option<String> {
    let text = sheet.restored(row, column, |attacker, defender| attacker.max(defender) <= 20)?;
    let is_spoiled = text.starts_with('=') && text.len() > 1
        || text.starts_with('#') && text.ends_with(['!', '?']) && text.len() > 4
        || text.starts_with("Err:")
        || text == "#N/A"
        || text.contains('\u{fffd}');
    if text.is_empty() || is_spoiled {
        sheet.unreadable(row, column, "a result", "type it as printed, or `-` for no effect");
    } else if text.chars().count() > LONGEST {
        let cause = format!("the cell is over the limit of {LONGEST} characters");
        sheet.refuse(row, column, cause, "use a short code, and define it under [results]");
    }
    Some(text)
}

impl Table for ResultsTable {
    fn read(sheet: &Sheet) -> Option<Self> {
        let headings = || (0..sheet.width()).map(|at| sheet.heading(Along::Columns, at));
        let odds: Option<Vec<Odds>> = headings().map(Odds::parse).collect();
        let columns = read_columns(sheet, odds.as_deref());
        let rolls = sheet.spans(Along::Rows, Scale::Rolls);
        let cells = sheet.each_cell(|row, column| read_cell(sheet, row, column));
        let (measure, (order, columns)): (_, (Vec<usize>, Vec<Column>)) = match columns? {
            Columns::Odds(bands) => {
                let columns = bands.iter().map(|band| (band.index, Column::of_odds(band.value)));
                (Some(Measure::Odds), columns.unzip())
            }
            Columns::Spans(basis, bands) => {
                let measure = basis.map(Measure::of);
                let columns = bands.iter().map(|b| (b.index, Column::of_span(b.value, measure)));
                (measure, columns.unzip())
            }
        };
        let (rolls, cells) = (rolls?, cells?);
        let in_order = |row: &[String]| order.iter().map(|&at| row[at].clone()).collect();
        let odds = odds.map(|odds| order.iter().map(|&at| odds[at]).collect::<Vec<_>>());
        let table = ResultsTable {
            measure,
            columns,
            as_odds: odds
                .filter(|odds| odds.is_sorted_by(|a, b| a.compare(b).is_lt()))
                .map(|odds| odds.into_iter().map(Column::of_odds).collect()),
            are_numbers: headings().all(|text| !text.contains([':', '-']) && !text.contains("to")),
            rows: rolls.iter().map(|band| (band.value, in_order(&cells[band.index]))).collect(),
        };
        if table.texts().len() > DIFFERENT {
            let cause = format!("the table is over the limit of {DIFFERENT} different cells");
            sheet.refuse_table(cause, "keep only the table on its sheet");
        }
        Some(table)
    }

    fn printed(&self) -> Printed {
        Printed {
            corner: "roll",
            columns: self.columns.iter().map(|column| column.heading.clone()).collect(),
            rows: self.rows.iter().map(|(span, cells)| (span.to_string(), cells.clone())).collect(),
        }
    }

    fn lint(&self, _: Others) -> Vec<Finding> {
        let warning = |spot: &str, cause: String, cure: &str| Finding {
            is_error: false,
            spot: spot.into(),
            cause,
            cure: cure.into(),
        };
        let doubt = self.measure.is_none();
        let doubt = doubt.then(|| warning("the headings", IN_DOUBT.into(), SAY_WHICH));
        let missing = d66::rolls().find(|&roll| !self.has_row(roll));
        let missing = missing.filter(|_| self.is_for_d66()).map(|roll| {
            let cause = format!("the rows are those of a d66, but there is none for {roll}");
            warning("the rolls", cause, "cover each roll from 11 to 66")
        });
        doubt.into_iter().chain(missing).collect()
    }

    fn summaries(&self, modifier: i64) -> Vec<Summary> {
        let Some(dice) = self.likely_dice() else { return Vec::new() };
        let (texts, totals) = (self.texts(), dice.totals());
        let column = |(at, column): (usize, &Column)| {
            let chance = |text: &&str| {
                let gives = |total: i64| self.cell(at, dice.roll(total + modifier)) == *text;
                totals.iter().filter(|t| gives(t.0)).fold(0.0, |sum, t| sum + 100.0 * t.1)
            };
            (column.heading.clone(), texts.iter().map(chance).collect())
        };
        let modifier = if modifier == 0 { String::new() } else { format!("{modifier:+}") };
        vec![Summary {
            title: format!("The chance of each result on {dice}{modifier}"),
            figures: texts.iter().map(|text| format!("{text} %")).collect(),
            columns: self.columns.iter().enumerate().map(column).collect(),
        }]
    }
}
