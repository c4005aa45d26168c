//! A table's headings and cells, which know their place in the file.

use std::cell::{OnceCell, RefCell};

use super::dates::{Date, Order, Time};
use super::grid::Cell;
use super::shape::Shape;
use super::span::{Span, whole};
use super::tiers::Tier;
use super::wording::with_digits;
use crate::model::{Error, Fault, Faults, Place};

pub(super) const AS_TEXT: &str =
    "format the cells as Text and type them again, or type an apostrophe first: '1-2";

/// Which of a table's two sets of headings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Along {
    Rows,
    Columns,
}

/// A table the right way up, without its title and notes. Rows and columns are counted from 0
/// in the file's order, and all text has been through [`clean`](super::clean). A getter that
/// gives `None` has kept a fault, so read on: all are reported together.
pub struct Sheet {
    pub(super) name: String,
    pub(super) shape: Shape,
    pub(super) corner: String,
    pub(super) rows: Vec<Cell>,
    pub(super) columns: Vec<Cell>,
    pub(super) cells: Vec<Vec<Cell>>,
    /// Every line of column headings, if there are several.
    pub(super) tiers: Vec<Tier>,
    /// It was printed with only the rolls that have some effect.
    pub omits_misses: bool,
    /// It was printed with the rolls in its cells, so its rows are of our making.
    pub was_turned: bool,
    pub(super) faults: Faults,
    pub(super) warnings: RefCell<Vec<Fault>>,
    /// How the spreadsheet read dates, if the headings show it.
    pub(super) order: OnceCell<Order>,
    month_typed_first: OnceCell<Option<bool>>,
    /// Each cell that was a date or a time, with what it was read as.
    recovered: RefCell<Vec<String>>,
}

impl Sheet {
    pub(super) fn new(name: &str, shape: Shape) -> Sheet {
        Sheet {
            name: name.to_owned(),
            shape,
            corner: String::new(),
            rows: Vec::new(),
            columns: Vec::new(),
            cells: Vec::new(),
            tiers: Vec::new(),
            omits_misses: false,
            was_turned: false,
            faults: Faults::default(),
            warnings: RefCell::default(),
            order: OnceCell::new(),
            month_typed_first: OnceCell::new(),
            recovered: RefCell::default(),
        }
    }

    /// Each line of column headings, from the top, by its name, as a sheet with nothing else in
    /// it. A lone line has no name.
    pub fn tiers(&self) -> Vec<(&str, Sheet)> {
        if self.tiers.is_empty() {
            return vec![("", self.headed(self.columns.clone()))];
        }
        self.tiers.iter().map(|tier| (&*tier.name, self.headed(tier.headings.clone()))).collect()
    }

    /// A sheet with only these of the column headings, to try a reading on.
    pub fn part(&self, columns: &[usize]) -> Sheet {
        self.headed(columns.iter().map(|&at| self.columns[at].clone()).collect())
    }

    fn headed(&self, columns: Vec<Cell>) -> Sheet {
        Sheet { columns, ..Sheet::new(&self.name, self.shape) }
    }

    /// Keeps the faults and the warnings of reading a part of it.
    pub fn take_in(&self, part: Sheet) {
        self.faults.extend(&part.take_faults());
        self.warnings.borrow_mut().extend(part.warnings.take());
        self.recovered.borrow_mut().extend(part.recovered.take());
        if let Some(&order) = part.order.get() {
            self.order.get_or_init(|| order);
        }
    }

    pub fn take_faults(&self) -> Vec<Fault> {
        self.faults.take()
    }

    pub fn height(&self) -> usize {
        self.rows.len()
    }

    pub fn width(&self) -> usize {
        self.columns.len()
    }

    /// The text of a heading.
    pub fn heading(&self, along: Along, index: usize) -> &str {
        &self.headings(along)[index].text
    }

    /// The text of a cell; empty if it is blank. Two columns to a cell are joined as `a/b`.
    pub fn text(&self, row: usize, column: usize) -> &str {
        &self.cells[row][column].text
    }

    /// Whether over half of the cells pass a test.
    pub fn mostly(&self, test: impl Fn(&str) -> bool) -> bool {
        let passed = self.cells.iter().flatten().filter(|cell| test(&cell.text)).count();
        2 * passed > self.height() * self.width()
    }

    /// What `read` makes of each row and column. It is called for all, even if one fails.
    pub fn each_cell<T>(&self, read: impl Fn(usize, usize) -> Option<T>) -> Option<Vec<Vec<T>>> {
        let row = |row| (0..self.width()).map(|column| read(row, column)).collect::<Vec<_>>();
        let rows: Vec<_> = (0..self.height()).map(row).collect();
        rows.into_iter().map(|row| row.into_iter().collect()).collect()
    }

    /// A cell that holds a whole number, with or without a sign.
    pub fn number(&self, row: usize, column: usize) -> Option<i64> {
        let text = self.text(row, column);
        let number = whole(&text.replace("- ", "-").replace("+ ", "+"));
        if number.is_none() {
            self.unreadable(row, column, "a whole number", "type one, such as 2");
        }
        number
    }

    /// A cell that holds a range such as `11-26`, even if it has become a date. `possible` says
    /// which ranges the table could hold.
    pub fn span(&self, row: usize, column: usize, possible: impl Fn(Span) -> bool) -> Option<Span> {
        let cell = &self.cells[row][column];
        if let Some(date) = Date::parse(&cell.text) {
            let spans = date.spans().into_iter().filter(|&span| possible(span)).collect();
            return self.only_reading(cell, self.place(row, column), spans);
        }
        let span = Span::parse(&cell.text).filter(|&span| possible(span));
        if span.is_none() {
            self.unreadable(row, column, "a roll or a range of rolls", "type one, such as 11-26");
        }
        span
    }

    /// A cell's text, with `1/2` or `10 P` put back if it has become a date or a time. `possible`
    /// says which pairs the table could hold. Read the headings first: they may settle a date.
    pub fn restored(
        &self,
        row: usize,
        column: usize,
        possible: impl Fn(i64, i64) -> bool,
    ) -> Option<String> {
        let cell = &self.cells[row][column];
        let readings = if let Some(time) = Time::parse(&cell.text) {
            time.cell().into_iter().collect()
        } else if let Some(date) = Date::in_cell(&cell.text) {
            let order = self.order.get().copied().or_else(|| date.order(self.month_typed_first()?));
            let pairs = date.readings(order).into_iter();
            pairs.filter(|&(a, b)| possible(a, b)).map(|(a, b)| format!("{a}/{b}")).collect()
        } else {
            return Some(cell.text.clone());
        };
        self.only_reading(cell, self.place(row, column), readings)
    }

    /// A spreadsheet that left `30/10` alone puts the month first, and one that left `10/25`
    /// alone puts the day first.
    fn month_typed_first(&self) -> Option<bool> {
        *self.month_typed_first.get_or_init(|| {
            let pair = |cell: &Cell| {
                let (a, b) = cell.text.split_once('/')?;
                Some((whole(a)?, whole(b)?))
            };
            let pairs: Vec<(i64, i64)> = self.cells.iter().flatten().filter_map(pair).collect();
            let is_date = |month, day| {
                (1..=12).contains(&month) && (1..=if month == 2 { 28 } else { 30 }).contains(&day)
            };
            let left_day_first = pairs.iter().any(|&(day, month)| is_date(month, day));
            let left_month_first = pairs.iter().any(|&(month, day)| is_date(month, day));
            (left_day_first != left_month_first).then_some(left_day_first)
        })
    }

    fn only_reading<T: ToString>(&self, cell: &Cell, place: Place, mut all: Vec<T>) -> Option<T> {
        if all.len() == 1 {
            self.recover(cell, &all[0].to_string());
            return all.pop();
        }
        let mut cause =
            format!("a spreadsheet has made a date or a time, `{}`, of this", cell.text);
        if !all.is_empty() {
            let all: Vec<String> = all.iter().map(T::to_string).collect();
            cause += &format!(": it may have been {}", all.join(" or "));
        }
        self.faults.add(Fault::new(place, cause, AS_TEXT));
        None
    }

    pub(super) fn recover(&self, cell: &Cell, read: &str) {
        self.recovered.borrow_mut().push(format!("`{}` as {read} ({})", cell.text, cell.address()));
    }

    pub(super) fn headings(&self, along: Along) -> &[Cell] {
        match along {
            Along::Rows => &self.rows,
            Along::Columns => &self.columns,
        }
    }

    /// A cell in words: `roll 3, column 100-149`.
    pub fn spot(&self, row: usize, column: usize) -> String {
        let tidy = |cell: &Cell| match Span::parse(&cell.text) {
            Some(span) if cell.text.contains(['[', '%']) => span.to_string(),
            _ => cell.text.chars().take(40).collect(),
        };
        let row = format!("{} {}", self.shape.rows.noun, tidy(&self.rows[row]));
        if self.width() == 1 {
            row
        } else {
            format!("{row}, column {}", tidy(&self.columns[column]))
        }
    }

    pub fn place(&self, row: usize, column: usize) -> Place {
        self.cells[row][column].place(&self.name, &format!(" ({})", self.spot(row, column)))
    }

    pub(super) fn place_of(&self, cell: &Cell) -> Place {
        cell.place(&self.name, "")
    }

    /// Keeps a fault of one cell.
    pub fn refuse(&self, row: usize, column: usize, cause: impl Into<String>, cure: &str) {
        self.faults.add(Fault::new(self.place(row, column), cause, cure));
    }

    /// Keeps the fault of a cell that is blank, or is not `wanted`.
    pub fn unreadable(&self, row: usize, column: usize, wanted: &str, cure: &str) {
        let text = self.text(row, column);
        let cause = match text {
            "" => format!("the cell is blank, and needs {wanted}"),
            _ => format!("cannot read `{text}` as {wanted}"),
        };
        self.refuse(row, column, cause, particular_cure(text).unwrap_or(cure));
    }

    /// Keeps a fault of one heading.
    pub fn refuse_heading(&self, along: Along, index: usize, cause: impl Into<String>, cure: &str) {
        let heading = &self.headings(along)[index];
        let has_modifier = ["(+", "(-"].iter().any(|sign| heading.text.contains(sign));
        let apart =
            "take what is in brackets out of the heading, and give that modifier in the scenario";
        let cure = particular_cure(&heading.text).or(has_modifier.then_some(apart)).unwrap_or(cure);
        self.faults.add(Fault::new(self.place_of(heading), cause, cure));
    }

    /// Keeps a warning about one heading.
    pub fn doubt_heading(&self, along: Along, index: usize, cause: impl Into<String>, cure: &str) {
        let place = self.place_of(&self.headings(along)[index]);
        self.warnings.borrow_mut().push(Fault::new(place, cause, cure));
    }

    /// Keeps a fault of the table as a whole.
    pub fn refuse_table(&self, cause: impl Into<String>, cure: &str) {
        self.faults.add(Fault::new(Place::file(&self.name), cause, cure));
    }

    /// The words over the rows' headings, such as `2d6`.
    pub fn corner(&self) -> &str {
        &self.corner
    }

    /// Its headings and its cells.
    pub(super) fn all_cells(&self) -> impl Iterator<Item = &Cell> {
        let tiers = self.tiers.iter().flat_map(|tier| &tier.headings);
        self.columns.iter().chain(&self.rows).chain(self.cells.iter().flatten()).chain(tiers)
    }

    /// Warns of each row and column that the spreadsheet does not show.
    pub(super) fn doubt_hidden(&self) {
        let rows = self.rows.iter().zip(&self.cells).map(|(row, cells)| ("row", row, &cells[0]));
        let columns = self.columns.iter().zip(&self.cells[0]).map(|(a, b)| ("column", a, b));
        for (line, heading, first) in rows.chain(columns) {
            if heading.is_hidden && first.is_hidden {
                let cause = format!(
                    "the {line} `{}` is hidden, and is read as part of the table",
                    heading.text
                );
                let cure = "show it again in the spreadsheet; delete it if it is not meant";
                self.warnings.borrow_mut().push(Fault::new(self.place_of(heading), cause, cure));
            }
        }
    }

    /// What a game read from the sheet, with the warnings; or else every fault.
    pub(super) fn finish<T>(self, table: Option<T>) -> Result<(T, Vec<Fault>), Error> {
        const LISTED: usize = 12;
        let table = self.faults.finish(table)?;
        let (mut warnings, mut recovered) = (self.warnings.take(), self.recovered.take());
        if recovered.len() > LISTED {
            let more = format!("and {} more", recovered.len() - LISTED);
            recovered.splice(LISTED.., [more]);
        }
        if !recovered.is_empty() {
            let read = recovered.join(", ");
            let cause =
                format!("recovered what a spreadsheet had turned into dates or times: read {read}");
            let cure = format!("if that is wrong, {AS_TEXT}");
            warnings.push(Fault::new(Place::file(self.name), cause, cure));
        }
        Ok((table, warnings))
    }
}

/// The cure for text that was spoiled in a known way.
fn particular_cure(text: &str) -> Option<&'static str> {
    let digit = |c: char| c.is_ascii_digit();
    let beside = |letters: [char; 2]| {
        let chars: Vec<char> = text.chars().collect();
        chars.windows(2).any(|pair| digit(pair[0]) && letters.contains(&pair[1]))
    };
    if text.starts_with(['#', '=']) || text.starts_with("Err:") {
        Some("a spreadsheet took it for a formula: type it again with an apostrophe first")
    } else if text.contains(['?', '\u{fffd}']) {
        Some("a sign may have been lost in saving: type it again with plain -, <= or >=")
    } else if beside(['O', 'o']) && !text.contains("or") {
        Some("it has the letter O: type the digit 0")
    } else if text.contains(digit) && whole(text).is_none() && whole(&with_digits(text)).is_some() {
        Some("it has a letter that looks like a digit: type 1 for l or I, and 0 for O")
    } else {
        None
    }
}
