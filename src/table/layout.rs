//! Finds a table in a grid: among titles and notes, either way up, with one or two columns to
//! a cell. A line or column that could be part of the table is kept, to be read or refused:
//! leaving it out would be a silent misreading.

use std::collections::HashSet;

use super::grid::{Cell, Grid};
use super::leftovers::Found;
use super::ranges;
use super::shape::{Shape, is_name, readings};
use super::sheet::Sheet;
use super::span::Span;
use super::tiers::Stack;
use super::wording::{
    DICE, NOTES, Side, has_word, is_prose, side, with_digits, without_side, words,
};
use crate::model::Fault;

/// How far into a grid its headings may be.
const MARGIN: usize = 60;

/// The likeliest reading of a grid as a table of that shape, and how well it fits.
pub fn find(grid: &Grid, shape: Shape) -> Option<(i64, Sheet)> {
    let sample = grid.sample();
    let mut best: Option<(i64, bool, usize)> = None;
    for (turned, lines) in [(false, &sample.lines), (true, &sample.turned())] {
        let width = lines.first()?.len();
        let labeled =
            |at: usize| lines.iter().take(MARGIN).any(|l| shape.rows.is_label(&l[at].text));
        // A result such as `DR` looks like a label too, so labels must not crowd out the edges.
        // Rolls on the right may have notes beyond them; names there would be the notes themselves.
        let right = width.saturating_sub(if shape.rows.fits.is_some() { 3 } else { 1 }).max(3);
        let labels = (3..right).filter(|&at| labeled(at)).take(3);
        for stub in (0..width.min(3)).chain(labels).chain(right..width) {
            if let Some((score, _)) = (Search { lines, shape, stub }).sheet(&grid.name)
                && best.is_none_or(|best| score > best.0)
            {
                best = Some((score, turned, stub));
            }
        }
    }
    let (_, turned, stub) = best?;
    let lines = if turned { &grid.turned() } else { &grid.lines };
    Search { lines, shape, stub }.sheet(&grid.name)
}

/// One guess at a table's place: which way up, and which column holds the rows' headings.
#[derive(Clone, Copy)]
struct Search<'a> {
    lines: &'a [Vec<Cell>],
    shape: Shape,
    stub: usize,
}

/// A column of the table: its heading, and the grid's columns that hold its cells.
struct Column {
    heading: Cell,
    parts: Vec<usize>,
}

impl<'a> Search<'a> {
    fn sheet(self, name: &str) -> Option<(i64, Sheet)> {
        let mut sheet = Sheet::new(name, self.shape);
        let (top, rivals) = self.header().unzip();
        let stack = top.map(|top| Stack::around(self.lines, top, self.stub, self.shape));
        let mut header = match &stack {
            Some(stack) => stack.header(),
            None if self.shape.columns.fits.is_some() => return None,
            None => self.lines[0].iter().map(|cell| Cell { text: "".into(), ..*cell }).collect(),
        };

        let lacks_corner = top.is_some_and(|top| self.lacks_corner(top));
        if lacks_corner {
            header[self.stub..].rotate_right(1);
        }
        let mut start = stack.as_ref().map_or(0, |stack| stack.place.end);
        let beside = [Some(start), start.checked_sub(2)].into_iter().flatten();
        let sides = beside.filter(|&at| self.names_sides(at)).min_by_key(|&at| at != start);
        start += usize::from(sides == Some(start));
        let mut corners =
            [top, sides].into_iter().flatten().map(|at| &self.lines[at][self.stub].text);
        let labeled = corners.any(|corner| self.shape.rows.is_label(corner));
        let body = self.body(start, &header);
        let beside = self.label_beside(&body);
        let labeled = labeled || beside.is_some();
        let columns = self.columns(&header, &body, sides.map(|at| &self.lines[at][..]), &sheet);
        if body.is_empty() || columns.is_empty() {
            return None;
        }
        if let Some(stack) = &stack {
            let parts: Vec<&[usize]> = columns.iter().map(|column| &column.parts[..]).collect();
            sheet.tiers = stack.tiers(&parts);
            let is_used = |at: &usize| stack.place.contains(at) && stack.is_all_used(&sheet.tiers);
            if let Some(rival) = rivals.into_iter().flatten().find(|at| !is_used(at)) {
                self.doubt_header(&self.lines[rival], &header, &sheet);
            }
        }
        let above = &self.lines[..top.unwrap_or(0)];
        if let Some(line) = above.iter().find(|line| self.is_full_row(line, columns.len())) {
            let cause = "this looks like a row of a table, but is above the headings";
            let cure = "keep one table to a sheet, with its headings first";
            sheet.faults.add(Fault::new(sheet.place_of(&line[self.stub]), cause, cure));
        }
        let kept = columns.iter().flat_map(|column| column.parts.clone()).collect();
        let found =
            Found { shape: self.shape, header: &header, body: &body, stub: self.stub, kept };
        sheet.warnings.borrow_mut().extend(found.doubts(&self.lines[start..], lacks_corner, name));
        for line in &body {
            sheet.rows.push(line[self.stub].clone());
            sheet.cells.push(columns.iter().map(|column| joined(line, &column.parts)).collect());
        }
        sheet.corner.clone_from(beside.unwrap_or(&header[self.stub].text));
        sheet.columns = columns.into_iter().map(|column| column.heading).collect();
        if self.shape.rolls_in_cells && !ranges::are_in_cells(&sheet) {
            return None;
        }
        Some((self.score(&sheet)? + 2 * i64::from(labeled), sheet))
    }

    /// Headings that fit, minus those that do not. Rows that count up one by one break a tie.
    fn score(self, sheet: &Sheet) -> Option<i64> {
        let tally = |headings: &[Cell], fits: &dyn Fn(&str) -> bool| {
            let good: HashSet<&str> =
                headings.iter().map(|h| &*h.text).filter(|t| fits(t)).collect();
            (!good.is_empty()).then_some(2 * good.len() as i64 - headings.len() as i64)
        };
        let rows = tally(&sheet.rows, &|text| self.fits_row(text))?;
        let columns = match self.shape.columns.fits {
            Some(_) => tally(&sheet.columns, &|text| self.fits_column(text))?,
            None => 2 - sheet.width() as i64,
        };
        let spans: Vec<Span> = sheet.rows.iter().filter_map(|row| Span::parse(&row.text)).collect();
        // On a d66, 21 follows 16.
        let strides = |a: Span| [1, if a.to > 10 && a.to % 10 == 6 { 5 } else { 1 }];
        let meet =
            |a: Span, b: Span| strides(a).iter().any(|&by| a.to.checked_add(by) == Some(b.from));
        let steps = spans.windows(2).filter(|p| meet(p[0], p[1]) || meet(p[1], p[0])).count();
        Some(rows + columns + i64::from(2 * steps >= sheet.height()))
    }

    fn fits_row(self, text: &str) -> bool {
        self.shape.rows.fits.map_or_else(|| text.contains(char::is_alphabetic), |fits| fits(text))
    }

    fn fits_column(self, text: &str) -> bool {
        match self.shape.columns.fits {
            Some(fits) => fits(text) || self.shape.pairs && fits(&without_side(text).0),
            None => words(text).any(|word| word.chars().count() >= 3),
        }
    }

    /// The cells of a line that hold something, other than its heading.
    fn filled(self, line: &[Cell]) -> impl Iterator<Item = &Cell> {
        let others = line.iter().enumerate().filter(move |&(at, _)| at != self.stub);
        others.map(|(_, cell)| cell).filter(|cell| !cell.is_blank())
    }

    fn is_full_row(self, line: &[Cell], width: usize) -> bool {
        self.shape.rows.fits.is_some_and(|fits| fits(&line[self.stub].text))
            && 2 * self.filled(line).filter(|cell| !is_prose(&cell.text)).count() > width
    }

    /// The line of column headings: of those that could be, the one that rows follow. With it,
    /// the lines above that could be too.
    fn header(self) -> Option<(usize, Vec<usize>)> {
        let fitting = |at: usize| {
            let corner = &self.lines[at][self.stub].text;
            let is_taken = match self.shape.rows.fits {
                Some(fits) => fits(corner),
                None if self.shape.rolls_in_cells => ranges::has_range(&self.lines[at]),
                None => {
                    self.shape.columns.fits.is_some_and(|fits| fits(corner))
                        && !self.shape.rows.is_label(corner)
                }
            };
            let count = self.filled(&self.lines[at]).filter(|c| self.fits_column(&c.text)).count();
            if is_taken && !self.lacks_corner(at) { 0 } else { count }
        };
        let counts: Vec<usize> = (0..self.lines.len().min(MARGIN)).map(fitting).collect();
        let most = *counts.iter().max()?;
        let likely = || (0..counts.len()).filter(|&at| counts[at] > 0 && 2 * counts[at] >= most);
        let top = likely().min_by_key(|&at| {
            let next = self.lines.get(at + 1 + usize::from(self.names_sides(at + 1)));
            let leads = next.is_some_and(|line| self.fits_row(&line[self.stub].text));
            (!leads, !self.shape.rows.is_label(&self.lines[at][self.stub].text))
        })?;
        let is_rival =
            |&at: &usize| self.shape.columns.fits.is_some() && at < top && counts[at] > 2;
        Some((top, likely().filter(is_rival).collect()))
    }

    fn doubt_header(self, rival: &[Cell], header: &[Cell], sheet: &Sheet) {
        if let Some((unused, used)) = self.filled(rival).next().zip(self.filled(header).next()) {
            let cause =
                format!("these look like headings too, but those at {} are used", used.address());
            let cure = match self.shape.tiers {
                true => {
                    "keep only the headings that are meant; or, if each line is for a \
                         terrain, name that at its start"
                }
                false => "keep only the headings that are meant",
            };
            sheet.warnings.borrow_mut().push(Fault::new(sheet.place_of(unused), cause, cure));
        }
    }

    /// Whether a line of headings begins one cell early, over the rows' own headings.
    fn lacks_corner(self, at: usize) -> bool {
        let width = |line: &[Cell]| line.iter().rposition(|cell| !cell.is_blank()).unwrap_or(0);
        let line = &self.lines[at];
        let full =
            |line: &&Vec<Cell>| self.is_full_row(line, width(line).saturating_sub(self.stub));
        let mut below = self.lines[at + 1..].iter().take(MARGIN).filter(full).peekable();
        self.shape.columns.fits.is_some()
            && self.fits_column(&line[self.stub].text)
            && !self.lines[..at].iter().any(|above| self.filled(above).count() > 2)
            && below.peek().is_some()
            && below.all(|row| width(row) == width(line) + 1)
    }

    /// Whether a line reads `Att, Def, Att, Def`.
    fn names_sides(self, at: usize) -> bool {
        self.shape.pairs
            && self.lines.get(at).is_some_and(|line| {
                let named = self.filled(line).filter(|cell| side(&cell.text).is_some()).count();
                !self.fits_row(&line[self.stub].text)
                    && named >= 2
                    && 2 * named > self.filled(line).count()
            })
    }

    /// The lines from `start` on that are rows, sound or not.
    fn body(self, start: usize, header: &[Cell]) -> Vec<&'a [Cell]> {
        let width = self.filled(header).filter(|cell| self.fits_column(&cell.text)).count().max(1);
        let mut body = Vec::new();
        let mut in_table = true;
        for (at, line) in self.lines.iter().enumerate().skip(start) {
            let stub = &line[self.stub];
            let filled = self.filled(line).count();
            let headings = self.filled(header).map(|cell| &cell.text);
            let repeats_header =
                filled > 0 && self.filled(line).map(|cell| &cell.text).eq(headings);
            let follows = at == start || in_table && stub.touches(&self.lines[at - 1][self.stub]);
            let plain = self.filled(line).filter(|cell| !is_prose(&cell.text)).count();
            let is_note = is_prose(&stub.text) || has_word(&stub.text, &NOTES);
            in_table = match self.shape.rows.fits {
                Some(fits) if fits(&stub.text) => follows || 2 * plain > width,
                _ if repeats_header => continue,
                None if self.has_number(line) => !NOTES.contains(&&*stub.text.to_lowercase()),
                None => plain > 0 && follows && !is_note,
                Some(_) => {
                    let numbered = stub.text.contains(|c: char| c.is_ascii_digit());
                    let spoiled = stub.text.starts_with(['#', '=']) && !stub.text.contains("# ");
                    // A sentence that its commas split does not fill a wide table's every column.
                    let filled_in = width > 2 && plain >= width && !has_word(&stub.text, &NOTES);
                    let counted = follows && stub.text.starts_with(|c: char| c.is_ascii_digit());
                    let headed = spoiled || counted || !is_note && (follows || numbered);
                    filled_in || 2 * plain > width && headed
                }
            };
            if in_table {
                body.push(&line[..]);
            }
        }
        body
    }

    /// A label that stands alone beside the rows' headings, as one over the columns does when turned.
    fn label_beside(self, body: &[&'a [Cell]]) -> Option<&'a String> {
        let at = self.stub.checked_sub(1)?;
        let mut texts = body.iter().map(|line| &line[at].text).filter(|text| !text.is_empty());
        let label =
            texts.next().filter(|text| has_word(text, &DICE) && self.shape.rows.is_label(text))?;
        texts.all(|text| text == label).then_some(label)
    }

    fn has_number(self, line: &[Cell]) -> bool {
        self.filled(line).any(|cell| Span::parse(&cell.text).is_some())
    }

    /// The columns that are the table's, sound or not.
    fn columns(
        self,
        header: &[Cell],
        body: &[&[Cell]],
        sides: Option<&[Cell]>,
        sheet: &Sheet,
    ) -> Vec<Column> {
        let mut kept: Vec<usize> = Vec::new();
        let mut edge = self.stub;
        // Left of the rows' headings are labels, unless those headings come last.
        let is_filled = |at: usize| {
            let plain = |line: &&[Cell]| !line[at].is_blank() && !is_prose(&line[at].text);
            !has_word(&header[at].text, &NOTES) && body.iter().any(plain)
        };
        let goes_on = (self.stub + 1..header.len()).any(is_filled);
        let is_margin = |at: usize| at < self.stub && goes_on;
        for (at, heading) in header.iter().enumerate().filter(|&(at, _)| at != self.stub) {
            let cells = || body.iter().map(|line| &line[at]).filter(|cell| !cell.is_blank());
            let differs = body.iter().find(|line| line[at].text != line[self.stub].text);
            let closed = self.shape.columns.fits.is_some();
            let numbered = heading.text.starts_with(|c: char| c.is_ascii_digit());
            let is_slip =
                closed && heading.text.len() > 1 && self.fits_column(&with_digits(&heading.text));
            let repeats_rows =
                differs.is_none() && (!numbered && !is_slip || self.repeats_label(header, at));
            let keep = if closed && self.fits_column(&heading.text) {
                true
            } else if repeats_rows || is_margin(at) || has_word(&heading.text, &NOTES) {
                false
            } else if let Some(line) = differs.filter(|_| self.repeats_label(header, at)) {
                if readings(&line[at].text) != readings(&line[self.stub].text) {
                    let cause =
                        format!("the row is headed `{}` at its start", line[self.stub].text);
                    let place = sheet.place_of(&line[at]);
                    sheet.faults.add(Fault::new(place, cause, "make the two agree"));
                }
                false
            } else {
                let first = kept.is_empty() && cells().next().is_some();
                let adjoins = body.first().is_some_and(|line| line[at].touches(&line[edge]));
                let plain = cells().filter(|cell| !is_prose(&cell.text)).count();
                first || plain > 0 && adjoins || 2 * plain > body.len() && self.shape.pairs
            };
            if keep {
                kept.push(at);
                edge = at;
            }
        }
        let single = |&at: &usize| Column { heading: header[at].clone(), parts: vec![at] };
        self.paired(header, &kept, sides).unwrap_or_else(|| kept.iter().map(single).collect())
    }

    fn repeats_label(self, header: &[Cell], at: usize) -> bool {
        !header[at].is_blank() && header[at].text == header[self.stub].text
    }

    /// The columns two by two, if each two share a heading.
    fn paired(
        self,
        header: &[Cell],
        kept: &[usize],
        sides: Option<&[Cell]>,
    ) -> Option<Vec<Column>> {
        let (pairs, []) = kept.as_chunks::<2>() else { return None };
        let pair = |&[left, right]: &[usize; 2]| {
            let ((first, marked), (second, _)) =
                (without_side(&header[left].text), without_side(&header[right].text));
            let (at, text) = if first.is_empty() { (right, &second) } else { (left, &first) };
            let swapped = marked.or_else(|| side(&sides?[left].text)) == Some(Side::Defender);
            // `A` and `B` are two names, though `A` could be the attacker.
            let is_pair =
                !is_name(text) && (first.is_empty() != second.is_empty() || first == second);
            let text =
                if text.is_empty() { joined(header, &[left, right]).text } else { text.clone() };
            is_pair.then(|| Column {
                heading: Cell { text, ..header[at] },
                parts: if swapped { vec![right, left] } else { vec![left, right] },
            })
        };
        pairs.iter().map(pair).collect::<Option<_>>().filter(|_| self.shape.pairs)
    }
}

fn joined(line: &[Cell], parts: &[usize]) -> Cell {
    let texts: Vec<&str> = parts.iter().map(|&at| line[at].text.as_str()).collect();
    let text = if texts.iter().all(|text| text.is_empty()) { "".into() } else { texts.join("/") };
    let is_unworked = parts.iter().any(|&at| line[at].is_unworked);
    Cell { text, is_unworked, ..line[parts[0]] }
}
