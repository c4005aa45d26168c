//! Looks over what the search for a table left out, and warns of whatever could be part of it.

use std::collections::HashSet;

use super::grid::Cell;
use super::shape::Shape;
use super::wording::{NOTES, has_word, is_prose};
use crate::model::Fault;

/// Where in a grid a table was found.
pub struct Found<'a> {
    pub shape: Shape,
    pub header: &'a [Cell],
    pub body: &'a [&'a [Cell]],
    /// The column of the rows' headings, and those of the cells.
    pub stub: usize,
    pub kept: Vec<usize>,
}

impl Found<'_> {
    /// `lines` are all those under the headings, in the file `name`.
    pub fn doubts(&self, lines: &[Vec<Cell>], lacks_corner: bool, name: &str) -> Vec<Fault> {
        const MOST: usize = 12;
        let left_out = |line: &str, cell: &Cell| {
            let cause = format!("this {line} looks like part of the table, but is left out");
            let cure = format!(
                "if it belongs, head it like the other {line}s, beside them; if not, head it \
                 `Notes`, or delete it"
            );
            Fault::new(cell.place(name, ""), cause, cure)
        };
        let columns = self.columns_left_out().map(|cell| left_out("column", cell));
        let rows = self.rows_left_out(lines).map(|cell| left_out("row", cell));
        let mut doubts: Vec<Fault> = columns.take(MOST).chain(rows.take(MOST)).collect();
        if lacks_corner && self.kept.last().is_some_and(|&last| self.could_head_rows(last)) {
            let noun = self.shape.rows.noun;
            let cause = format!(
                "there is one heading too few, so each {noun} is taken from the start of its \
                 line, though it could be at the end"
            );
            let cure = format!("add the heading `{noun}` where it belongs");
            doubts.push(Fault::new(self.body[0][self.stub].place(name, ""), cause, cure));
        }
        doubts
    }

    fn texts(&self, column: usize) -> impl Iterator<Item = &str> {
        self.body.iter().map(move |line| line[column].text.as_str())
    }

    fn could_head_rows(&self, column: usize) -> bool {
        let fitting =
            self.texts(column).filter(|text| self.shape.rows.fits.is_some_and(|fits| fits(text)));
        fitting.collect::<HashSet<_>>().len() == self.body.len()
    }

    /// The heading of each.
    fn columns_left_out(&self) -> impl Iterator<Item = &Cell> {
        let kept: HashSet<usize> = self.kept.iter().copied().chain([self.stub]).collect();
        let is_doubtful = move |&(at, heading): &(usize, &Cell)| {
            let plain = || self.texts(at).filter(|text| !text.is_empty() && !is_prose(text));
            let is_numbered = heading.text.contains(|c: char| c.is_ascii_digit());
            let is_label = heading.text == self.header[self.stub].text && !heading.is_blank()
                || self.shape.rows.is_label(&heading.text);
            let repeats_rows = heading.is_blank() && self.texts(at).eq(self.texts(self.stub));
            // Such as a merged cell that says `Die roll` all the way down.
            let is_caption = heading.is_blank() && plain().collect::<HashSet<_>>().len() == 1;
            let is_aside =
                is_label || repeats_rows || is_caption || has_word(&heading.text, &NOTES);
            !kept.contains(&at)
                && !is_aside
                && plain().count() > if is_numbered { 0 } else { self.body.len() / 2 }
        };
        self.header.iter().enumerate().filter(is_doubtful).map(|(_, heading)| heading)
    }

    /// Lines with cells such as the table has, by the cell where each would be headed.
    fn rows_left_out<'a>(&'a self, lines: &'a [Vec<Cell>]) -> impl Iterator<Item = &'a Cell> {
        let spot = |line: &[Cell]| (line[self.stub].row, line[self.stub].column);
        let taken: HashSet<_> = self.body.iter().map(|line| spot(line)).collect();
        let known: HashSet<&str> = self.kept.iter().flat_map(|&at| self.texts(at)).collect();
        let is_doubtful = move |line: &&Vec<Cell>| {
            let heading = &line[self.stub].text;
            let is_alike = |&&at: &&usize| {
                let text = line[at].text.as_str();
                !text.is_empty() && known.contains(text) && text != self.header[at].text
            };
            let is_headed = self.shape.rows.fits.is_some_and(|fits| {
                fits(heading) || heading.starts_with(|c: char| c.is_ascii_digit())
            });
            !taken.contains(&spot(line))
                && !has_word(heading, &NOTES)
                && self.kept.iter().filter(is_alike).count()
                    > if is_headed { 0 } else { self.kept.len() / 2 }
        };
        lines.iter().filter(is_doubtful).map(|line| &line[self.stub])
    }
}
