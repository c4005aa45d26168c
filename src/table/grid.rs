//! The cells of one sheet, whatever it was saved as.

use std::collections::BTreeSet;

use unicode_normalization::UnicodeNormalization;

use super::wording::is_dash;
use crate::model::{Fault, Place, grouped};

/// The most cells in a sheet, leaving out its blank rows and columns.
pub const CELLS: usize = 250_000;

/// Only a note has more characters. Cutting it short keeps the search for the table quick.
const LONGEST: usize = 300;

/// A cell's cleaned text, and where it is in the file, counting from 0.
#[derive(Clone, Debug, Default)]
pub struct Cell {
    pub text: String,
    pub row: u32,
    pub column: u32,
    /// Its row or its column is hidden in a workbook.
    pub is_hidden: bool,
    /// It is a formula that no spreadsheet has worked out, so its text means nothing.
    pub is_unworked: bool,
}

impl Cell {
    pub fn new(text: String, row: u32, column: u32) -> Cell {
        Cell { text, row, column, ..Cell::default() }
    }

    pub fn is_blank(&self) -> bool {
        self.text.is_empty()
    }

    /// Blank, or only a dash.
    pub fn is_nothing(&self) -> bool {
        self.is_blank() || is_dash(&self.text)
    }

    /// As a spreadsheet names it: `E7`.
    pub fn address(&self) -> String {
        let mut letters = String::new();
        let mut rest = u64::from(self.column) + 1;
        while rest > 0 {
            letters.insert(0, char::from(b'A' + ((rest - 1) % 26) as u8));
            rest = (rest - 1) / 26;
        }
        format!("{letters}{}", u64::from(self.row) + 1)
    }

    /// In the file or sheet `name`, with `more` words after its address.
    pub fn place(&self, name: &str, more: &str) -> Place {
        Place::spot(name, format!(", cell {}{more}", self.address()), Some((self.row, self.column)))
    }

    /// Whether no blank row or column lies between the two.
    pub fn touches(&self, other: &Cell) -> bool {
        self.row.abs_diff(other.row) <= 1 && self.column.abs_diff(other.column) <= 1
    }
}

/// A rectangle of cells with no blank row or column.
#[derive(Clone, Debug)]
pub struct Grid {
    /// The file, and the sheet if the file has several.
    pub name: String,
    /// The sheet's own name; empty in a text file.
    pub tab: String,
    pub lines: Vec<Vec<Cell>>,
}

impl Grid {
    /// `cells` are those that hold something, in any order.
    pub fn new(name: String, tab: String, cells: Vec<Cell>) -> Result<Grid, Fault> {
        let used = |place: fn(&Cell) -> u32| -> Vec<u32> {
            cells.iter().map(place).collect::<BTreeSet<_>>().into_iter().collect()
        };
        let (rows, columns) = (used(|cell| cell.row), used(|cell| cell.column));
        if rows.len().saturating_mul(columns.len()) > CELLS {
            return Err(too_large(&name));
        }
        let blank = |row| columns.iter().map(move |&column| Cell::new("".into(), row, column));
        let mut lines: Vec<Vec<Cell>> = rows.iter().map(|&row| blank(row).collect()).collect();
        for mut cell in cells {
            if let Some((cut, _)) = cell.text.char_indices().nth(LONGEST) {
                cell.text.replace_range(cut.., "...");
            }
            let line = rows.partition_point(|&row| row < cell.row);
            let place = columns.partition_point(|&column| column < cell.column);
            lines[line][place] = cell;
        }
        Ok(Grid { name, tab, lines })
    }

    /// Enough of the top left corner to tell what a sheet is, however large.
    pub fn sample(&self) -> Grid {
        const SIDE: usize = 80;
        let lines =
            self.lines.iter().take(SIDE).map(|line| line.iter().take(SIDE).cloned().collect());
        Grid { name: self.name.clone(), tab: self.tab.clone(), lines: lines.collect() }
    }

    /// The same cells with rows for columns.
    pub fn turned(&self) -> Vec<Vec<Cell>> {
        let width = self.lines.first().map_or(0, Vec::len);
        (0..width).map(|at| self.lines.iter().map(|line| line[at].clone()).collect()).collect()
    }
}

pub fn too_large(name: &str) -> Fault {
    let cause = format!("the sheet is over the limit of {} cells or 1 MB of text", grouped(CELLS));
    Fault::new(Place::file(name), cause, "copy the table alone to the top of a new file")
}

/// Text with one spelling for each dash, space and sign, and without the marks that make a
/// spreadsheet keep it as text.
pub fn clean(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for c in text.nfc() {
        match c {
            '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{fe58}' | '\u{fe63}' => plain.push('-'),
            '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{feff}' => {}
            '\u{ad}' => {}
            '≥' | '⩾' | '≧' => plain.push_str(">="),
            '≤' | '⩽' | '≦' => plain.push_str("<="),
            '⁄' | '∕' => plain.push('/'),
            '∶' => plain.push(':'),
            '…' => plain.push_str("..."),
            '’' | '‘' => plain.push('\''),
            '“' | '”' => plain.push('"'),
            '\u{ff01}'..='\u{ff5e}' => plain.push(char::from((c as u32 - 0xfee0) as u8)),
            _ if c.is_control() => plain.push(' '),
            _ => plain.push(c),
        }
    }
    let plain = plain.trim();
    let quoted = plain.strip_prefix('=').unwrap_or(plain).strip_prefix('"');
    let bare = quoted.and_then(|rest| rest.strip_suffix('"')).unwrap_or(plain);
    let bare = bare.strip_prefix('\'').map_or(bare, |rest| rest.trim_end_matches('\''));
    bare.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_are_lettered_as_in_a_spreadsheet() {
        let at = |column| Cell { column, row: 6, ..Cell::default() }.address();
        assert_eq!([at(0), at(25), at(26), at(16_383)], ["A7", "Z7", "AA7", "XFD7"]);
    }

    #[test]
    fn typography_and_text_marks_are_removed() {
        assert_eq!(clean(" −2\u{a0} or\nless "), "-2 or less");
        assert_eq!([clean("=\"1-2\""), clean("'1–2"), clean("１－２")], ["1-2"; 3]);
    }
}
