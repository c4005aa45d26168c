//! A document drawn in 100 columns, with styles that a pipe or a file has stripped off.

use anstyle::{AnsiColor, Style};

use super::widths::{
    GAP, WIDTH, dense, indent, panels, total, under_its_value, width, widths, wrap, wrap_name,
};
use super::{Block, Cell, Document, Grid, Line, Passage, Tone};
use crate::model::printable;
use crate::report::escape::directed;

/// A long table has its header again at the first heading after this many lines.
const SCREEN: usize = 40;

const PLAIN: Style = Style::new();
const BOLD: Style = PLAIN.bold();
const FAINT: Style = PLAIN.dimmed();
const YELLOW: Style = AnsiColor::Yellow.on_default();
const CYAN: Style = AnsiColor::Cyan.on_default();

impl Document {
    pub fn terminal(&self) -> String {
        let terms = self.0.iter().flat_map(|block| match block {
            Block::Glossary(_, rows) => &rows[..],
            _ => &[],
        });
        let margin = 2 * GAP + terms.map(|row| width(&row[0])).max().unwrap_or(0);
        let mut page = Page { text: String::new(), lines: 0, margin: margin.min(WIDTH / 2) };
        let mut follows_on = true;
        for block in &self.0 {
            if !follows_on && !matches!(block, Block::Glossary(..)) {
                page.line(PLAIN, "");
            }
            page.block(block);
            follows_on = matches!(block, Block::Title(_) | Block::Chapter(_) | Block::Heading(_));
            if let Block::Title(title) = block
                && self.has_chapters()
            {
                page.line(FAINT, &"═".repeat(width(title).min(WIDTH)));
                follows_on = false;
            }
        }
        directed(&page.text)
    }
}

fn styled(style: Style, text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("{style}{text}{style:#}") }
}

/// The spaces that bring `text` up to `room` columns.
fn padding(text: &str, room: usize) -> String {
    " ".repeat(room.saturating_sub(width(text)))
}

struct Page {
    text: String,
    lines: usize,
    /// Where a glossary's meanings begin.
    margin: usize,
}

impl Page {
    fn line(&mut self, style: Style, text: &str) {
        self.text += &(styled(style, text.trim_end()) + "\n");
        self.lines += 1;
    }

    /// `lead` goes before the first line, and the others are indented to match.
    fn prose(&mut self, style: Style, lead: &str, text: &str) {
        let margin = width(lead);
        for (index, line) in wrap(text, WIDTH.saturating_sub(margin)).iter().enumerate() {
            let start = if index == 0 { lead } else { "" };
            self.line(style, &format!("{start}{}{line}", padding(start, margin)));
        }
    }

    fn block(&mut self, block: &Block) {
        match block {
            Block::Title(text) | Block::Heading(text) => self.prose(BOLD, "", text),
            Block::Chapter(text) => {
                self.prose(BOLD, "", text);
                self.line(FAINT, &"─".repeat(width(text).min(WIDTH)));
            }
            Block::Paragraph(text) | Block::Help(text) => self.prose(PLAIN, "", text),
            Block::Lines(lines) => lines.iter().for_each(|line| self.line(PLAIN, &printable(line))),
            Block::Notice(text, cure) => {
                self.prose(YELLOW, "", text);
                self.prose(YELLOW, "", cure);
            }
            Block::Bullets(items) => items.iter().for_each(|item| self.prose(PLAIN, "- ", item)),
            Block::Outline(items) => {
                for (item, further) in items {
                    self.prose(PLAIN, "- ", item);
                    further.iter().for_each(|own| self.prose(PLAIN, "  - ", own));
                }
            }
            Block::Lists(lists) => {
                for (name, items) in lists {
                    self.prose(BOLD, "", name);
                    items.iter().for_each(|item| self.prose(PLAIN, "  - ", item));
                }
            }
            Block::Grid(grid) => {
                let dense = dense(grid);
                let grid = dense.as_ref().unwrap_or(grid);
                for (index, columns) in panels(grid).iter().enumerate() {
                    if index > 0 {
                        self.line(PLAIN, "");
                    }
                    self.panel(grid, columns, &widths(grid, columns));
                }
            }
            Block::Printed(rows) | Block::Chart(rows) => self.printed(rows),
            Block::Glossary(columns, rows) => rows.iter().for_each(|row| self.term(columns, row)),
            Block::Columns(names, passages) => self.columns(names, passages),
        }
    }

    fn printed(&mut self, rows: &[Vec<String>]) {
        let widest = |at: usize| rows.iter().filter_map(|row| row.get(at)).map(|c| width(c)).max();
        let rooms: Vec<usize> = (0..).map_while(widest).collect();
        for row in rows {
            let cell =
                |(text, room): (&String, &usize)| printable(text) + &padding(text, room + GAP);
            self.line(PLAIN, &row.iter().zip(&rooms).map(cell).collect::<String>());
        }
    }

    fn term(&mut self, columns: &[&str], row: &[String]) {
        let name = format!("  {}  ", printable(&row[0]));
        self.prose(PLAIN, &format!("{name}{}", padding(&name, self.margin)), &row[1]);
        let facts = columns.iter().zip(row).skip(2).filter(|(_, fact)| !fact.is_empty());
        let facts: Vec<_> = facts.map(|(name, fact)| format!("{name}: {fact}.")).collect();
        self.prose(PLAIN, &" ".repeat(self.margin), &facts.join(" "));
    }

    fn columns(&mut self, names: &[String], passages: &[Passage]) {
        let names: Vec<_> = names.iter().map(|name| vec![(Tone::Strong, name.clone())]).collect();
        self.abreast(&names);
        for passage in passages {
            self.line(FAINT, &"─".repeat(WIDTH));
            self.prose(BOLD, "", &passage.heading);
            passage.rows.iter().for_each(|cells| self.abreast(cells));
        }
    }

    /// Cells of equal width, in which a wrapped line's further lines are indented.
    fn abreast(&mut self, cells: &[Vec<(Tone, String)>]) {
        const RULE: &str = " │ ";
        let room = (WIDTH - width(RULE) * (cells.len() - 1)) / cells.len();
        let wrapped = |(tone, text): &(Tone, String)| {
            let style = [PLAIN, CYAN, BOLD][*tone as usize];
            let parts = wrap(text, if width(text) <= room { room } else { room - GAP });
            parts.into_iter().enumerate().map(move |(index, part)| {
                let hang = if index == 0 { 0 } else { GAP };
                " ".repeat(hang) + &styled(style, &part) + &padding(&part, room - hang)
            })
        };
        let cells: Vec<Vec<String>> =
            cells.iter().map(|cell| cell.iter().flat_map(wrapped).collect()).collect();
        let blank = " ".repeat(room);
        for at in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
            let parts: Vec<&str> = cells.iter().map(|c| &**c.get(at).unwrap_or(&blank)).collect();
            self.line(PLAIN, &parts.join(RULE));
        }
    }

    fn panel(&mut self, grid: &Grid, columns: &[usize], widths: &[usize]) {
        let mut header_at = None;
        let mut rows_left: usize = grid.groups.iter().map(|group| group.lines.len()).sum();
        for group in &grid.groups {
            if header_at.is_none_or(|at| self.lines - at > SCREEN && rows_left > SCREEN / 4) {
                if header_at.replace(self.lines).is_some() {
                    self.line(PLAIN, "");
                }
                self.header(grid, columns, widths);
            }
            rows_left -= group.lines.len();
            self.prose(BOLD, "", &group.heading);
            for line in &group.lines {
                let indent = indent(!group.heading.is_empty(), line);
                if line.cells.is_empty() {
                    self.prose(PLAIN, &indent, &line.label);
                } else {
                    self.row(line, &indent, columns, widths);
                }
            }
        }
    }

    fn header(&mut self, grid: &Grid, columns: &[usize], widths: &[usize]) {
        let names = std::iter::once(0).chain(columns.iter().map(|column| column + 1));
        let mut names: Vec<_> =
            names.zip(widths).map(|(at, &width)| wrap_name(&grid.header[at], width)).collect();
        let height = names.iter().map(Vec::len).max().unwrap_or(0);
        for name in &mut names {
            name.splice(..0, vec![String::new(); height - name.len()]);
        }
        aligned(&names, widths).iter().for_each(|line| self.line(BOLD, line));
        self.line(FAINT, &"─".repeat(total(widths)));
    }

    fn row(&mut self, line: &Line, indent: &str, columns: &[usize], widths: &[usize]) {
        let label = wrap_name(&line.label, widths[0].saturating_sub(indent.len()));
        let label: Vec<String> = label.iter().map(|part| format!("{indent}{part}")).collect();
        let parts = |label: Vec<String>, of: &dyn Fn(&Cell, usize) -> Vec<String>| {
            let cells = columns.iter().zip(&widths[1..]).map(|(&column, &width)| {
                line.cells.get(column).map(|cell| of(cell, width)).unwrap_or_default()
            });
            aligned(&std::iter::once(label).chain(cells).collect::<Vec<_>>(), widths)
        };
        // The values stand by the label's last line, so that their changes are right below them.
        let (above, last) = label.split_at(label.len().saturating_sub(1));
        above.iter().for_each(|text| self.line(PLAIN, text));
        for text in parts(last.to_vec(), &|cell, room| {
            [fitted(&cell.text, room), fitted(&cell.note, room)].concat()
        }) {
            self.line(PLAIN, &text);
        }
        for text in parts(vec![], &|cell, room| fitted(&under_its_value(cell), room)) {
            self.line(CYAN, &text);
        }
    }
}

/// Text that fits keeps the spaces that line it up.
fn fitted(text: &str, room: usize) -> Vec<String> {
    if !text.is_empty() && width(text) <= room {
        vec![printable(text)]
    } else {
        wrap_name(text, room)
    }
}

/// The lines of one row, given the lines of each of its cells. All but the label align right.
fn aligned(cells: &[Vec<String>], widths: &[usize]) -> Vec<String> {
    let line = |at: usize| {
        let texts = cells.iter().map(|lines| lines.get(at).map_or("", String::as_str));
        let padded = texts.zip(widths).enumerate().map(|(column, (text, &room))| match column {
            0 => text.to_owned() + &padding(text, room),
            _ => padding(text, GAP + room) + text,
        });
        padded.collect()
    };
    (0..cells.iter().map(Vec::len).max().unwrap_or(0)).map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::super::Group;
    use super::*;

    fn draw(names: &[&str], cell: &Cell) -> String {
        let cells = vec![cell.clone(); names.len()];
        let line = Line { label: "wins".into(), indented: false, cells };
        let header = [""].iter().chain(names).map(|name| name.to_string()).collect();
        let groups = vec![Group { heading: "Battle".into(), lines: vec![line] }];
        let page =
            Document(vec![Block::Grid(Grid { header, repeated: 1, groups, is_dense: false })])
                .terminal();
        anstream::adapter::strip_str(&page).to_string()
    }

    #[test]
    fn a_change_stands_under_its_value() {
        let cell = Cell { text: "16.7%".into(), note: String::new(), change: "+1.0".into() };
        let expected = [
            "        original  日本語",
            "────────────────────────",
            "Battle",
            "  wins     16.7%   16.7%",
            "           +1.0    +1.0",
        ];
        assert_eq!(draw(&["original", "日本語"], &cell).lines().collect::<Vec<_>>(), expected);
    }

    #[test]
    fn many_long_names_are_cut_into_panels_that_repeat_the_baseline() {
        let long = ["new-crt+enemy-losses+percentile-losses+new-bv", &"x".repeat(300)];
        let names = [&["original"][..], &long.repeat(5)].concat();
        let page = draw(&names, &"1%".to_owned().into());
        assert!(page.lines().all(|line| width(line) <= WIDTH), "{page}");
        let panels = page.matches("original").count();
        assert!(panels > 1);
        assert_eq!(page.matches("1%").count(), 10 + panels);
    }

    #[test]
    fn control_characters_do_not_reach_the_terminal() {
        let page = Document(vec![Block::Paragraph("a\x1b[2J\rb".into())]).terminal();
        assert_eq!(page, "a [2J b\n");
    }
}
