//! A table's file as it was typed, to change cell by cell. Its title, notes and separator stay.

use super::file;
use super::grid::clean;
use super::kind::check_worked_out;
use super::likeness::STAND_IN_MARK;
use super::rewrite::{no_formula, text_of};
use super::shape::Axis;
use crate::model::Fault;

/// Each sheet of any table file: its name, which a text file lacks, and its cells as CSV.
pub fn as_csv(name: &str, bytes: &[u8]) -> Result<Vec<(String, String)>, Fault> {
    let grids = file::grids(name, bytes)?;
    check_worked_out(grids.iter().flat_map(|grid| grid.lines.iter().flatten()), name)?;
    Ok(grids.iter().map(|grid| (grid.tab.clone(), text_of(grid))).collect())
}

/// Rows and columns are those of a spreadsheet, blank ones included, from 0.
pub struct Typed {
    lines: Vec<Vec<String>>,
    separator: u8,
}

impl Default for Typed {
    fn default() -> Typed {
        Typed { lines: Vec::new(), separator: b',' }
    }
}

impl Typed {
    pub fn of(text: &str) -> Typed {
        let (text, separator) = file::separated(text);
        let mut lines = Vec::new();
        for (row, record) in file::records(&text, separator) {
            lines.resize(row as usize, Vec::new());
            lines.push(record.iter().map(String::from).collect());
        }
        Typed { lines, separator }
    }

    /// Its rows and columns.
    pub fn size(&self) -> (usize, usize) {
        (self.lines.len(), self.lines.iter().map(Vec::len).max().unwrap_or(0))
    }

    pub fn get(&self, row: usize, column: usize) -> String {
        self.lines
            .get(row)
            .and_then(|line| line.get(column))
            .map_or_else(String::new, |own| clean(own))
    }

    /// It grows to hold the cell.
    pub fn set(&mut self, row: usize, column: usize, text: &str) {
        let text = clean(text);
        if self.get(row, column) != text {
            self.lines.resize(self.lines.len().max(row + 1), Vec::new());
            let line = &mut self.lines[row];
            line.resize(line.len().max(column + 1), String::new());
            line[column] = no_formula(&text);
        }
    }

    /// Puts a blank row before the row `at`, or removes that.
    pub fn change_rows(&mut self, at: usize, adds: bool) {
        let blank = vec![String::new(); self.size().1];
        change(&mut self.lines, at, adds.then_some(blank));
    }

    pub fn change_columns(&mut self, at: usize, adds: bool) {
        // A title or a note, alone on its line, is in no column.
        for line in self.lines.iter_mut().filter(|line| line.len() > 1) {
            change(line, at, adds.then(String::new));
        }
    }

    fn places(&self) -> impl Iterator<Item = (usize, usize)> {
        let lines = self.lines.iter().enumerate();
        lines.flat_map(|(row, line)| (0..line.len()).map(move |column| (row, column)))
    }

    /// The cell that marks it as made from a stand-in.
    pub fn mark(&self) -> Option<(usize, usize)> {
        self.places().find(|&(row, column)| self.get(row, column).ends_with(STAND_IN_MARK))
    }

    pub fn set_mark(&mut self, is_stand_in: bool) {
        while let Some((row, column)) = self.mark() {
            if is_stand_in {
                return;
            }
            self.set(row, column, self.get(row, column).trim_end_matches(STAND_IN_MARK));
        }
        if is_stand_in {
            let corner =
                self.places().find(|&(row, column)| Axis::ROLLS.is_label(&self.get(row, column)));
            let (row, column) = corner.unwrap_or_default();
            self.set(row, column, &format!("{} {STAND_IN_MARK}", self.get(row, column)));
        }
    }

    pub fn text(&self) -> String {
        let line = |cells: &Vec<String>| {
            if cells.concat().is_empty() && cells.len() < 2 {
                return "\n".into();
            }
            let mut writer =
                csv::WriterBuilder::new().delimiter(self.separator).from_writer(Vec::new());
            writer.write_record(cells).expect("memory can be written to");
            String::from_utf8_lossy(&writer.into_inner().expect("memory can be written to"))
                .into_owned()
        };
        self.lines.iter().map(line).collect()
    }
}

fn change<T>(all: &mut Vec<T>, at: usize, new: Option<T>) {
    match new {
        Some(new) if at <= all.len() => all.insert(at, new),
        None if at < all.len() => drop(all.remove(at)),
        _ => {}
    }
}
