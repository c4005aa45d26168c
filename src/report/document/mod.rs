//! What every command has to say, apart from how it is drawn: on a terminal, as Markdown or as
//! HTML. All text is given plain, and each form escapes it.

mod html;
mod markdown;
mod terminal;
mod widths;

pub use html::html;

use std::collections::BTreeSet;

#[derive(Debug, Default)]
pub struct Document(pub Vec<Block>);

impl Document {
    pub fn push(&mut self, block: Block) {
        self.0.push(block);
    }

    fn has_chapters(&self) -> bool {
        self.0.iter().any(|block| matches!(block, Block::Chapter(_)))
    }
}

#[derive(Debug)]
pub enum Block {
    Title(String),
    /// In a long document, a heading over other headings.
    Chapter(String),
    Heading(String),
    Paragraph(String),
    /// A paragraph with code between backticks.
    Help(String),
    /// Lines that are never wrapped, such as those that name files.
    Lines(Vec<String>),
    /// A caveat, and what to do about it. The cure has commands between backticks.
    Notice(String, &'static str),
    Bullets(Vec<String>),
    /// Bullets that may each have further ones under them.
    Outline(Vec<(String, Vec<String>)>),
    /// Lists that each have a name.
    Lists(Vec<(String, Vec<String>)>),
    Grid(Grid),
    /// A game's table as it is printed, or a plain list in columns. The first row is the header.
    Printed(Vec<Vec<String>>),
    /// Short marks in rows and columns, each of which has a label. A page shades them.
    Chart(Vec<Vec<String>>),
    /// The columns' names, and rows of a name, its meaning and any further facts, as for `Help`.
    Glossary(&'static [&'static str], Vec<Vec<String>>),
    /// Accounts of the same events, side by side: their names, and each part of them.
    Columns(Vec<String>, Vec<Passage>),
}

#[derive(Debug)]
pub struct Passage {
    pub heading: String,
    /// Each row has a list of lines for each column.
    pub rows: Vec<Vec<Vec<(Tone, String)>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Roll,
    Strong,
}

/// The pieces of a text, each with whether it is between backticks.
pub fn code_pieces(text: &str) -> impl Iterator<Item = (&str, bool)> {
    text.split('`').zip([false, true].into_iter().cycle())
}

/// Which of a chart's options a mark stands for, from 1; 0 for a blank, a tie or a doubt.
pub fn shade(rows: &[Vec<String>], mark: &str) -> usize {
    let marks = rows[1..].iter().flat_map(|row| &row[1..]).map(String::as_str);
    let marks: BTreeSet<&str> = marks.filter(|own| !["", "=", "?"].contains(own)).collect();
    marks.iter().position(|own| *own == mark).map_or(0, |at| at + 1)
}

/// A table whose first column labels its rows.
#[derive(Debug, Default)]
pub struct Grid {
    /// For every column, the labels' included.
    pub header: Vec<String>,
    /// The columns after the labels that are repeated where a wide table is cut into panels.
    pub repeated: usize,
    pub groups: Vec<Group>,
    /// On a terminal, each change stands beside its value if there is room.
    pub is_dense: bool,
}

/// Rows under one heading, which may be empty.
#[derive(Debug, Default)]
pub struct Group {
    pub heading: String,
    pub lines: Vec<Line>,
}

/// A row. One with no cells is a caption for those below it.
#[derive(Debug, Default)]
pub struct Line {
    pub label: String,
    pub indented: bool,
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug, Default)]
pub struct Cell {
    pub text: String,
    /// Goes after the text: `(1 in 2,500)`.
    pub note: String,
    /// Goes last, and stands out: `+16.7`.
    pub change: String,
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Cell { text, ..Cell::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn users_text_stays_text_in_every_form() {
        let text = || "<i>\x1b[5m".to_owned();
        let passage = Passage { heading: text(), rows: vec![vec![vec![(Tone::Roll, text())]]] };
        let mut page = Document(vec![Block::Help(text()), Block::Lines(vec![text()])]);
        page.push(Block::Printed(vec![vec![text()]]));
        page.push(Block::Glossary(&["Name", "Meaning"], vec![vec!["a".into(), text()]]));
        page.push(Block::Columns(vec![text()], vec![passage]));
        assert_eq!(page.terminal().matches("<i> [5m").count(), 7);
        assert_eq!(page.markdown().matches("&lt;i&gt;").count(), 7);
        assert_eq!(html(&page.0).matches("&#60;i&#62;").count(), 7);
    }
}
