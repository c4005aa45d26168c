//! How wide each column of a table is on a terminal, and how text is wrapped to fit.

use textwrap::core::{Word, display_width};
use textwrap::{Options, WordSeparator};

use super::{Cell, Grid, Group, Line};
use crate::model::printable;

pub const WIDTH: usize = 100;
/// Between columns, and for each level of indent.
pub const GAP: usize = 2;
/// Labels wrap at the first width if they must, and at the second in any case.
const LABEL_WIDTHS: (usize, usize) = (22, 44);
/// Likewise for the other columns.
const COLUMN_WIDTHS: (usize, usize) = (16, 40);
/// A name may be broken after any of these.
const BREAKS: &[char] = &[' ', '+', '-', '_'];

pub fn indent(has_heading: bool, line: &Line) -> String {
    " ".repeat(GAP * (usize::from(has_heading) + usize::from(line.indented)))
}

pub fn total(widths: &[usize]) -> usize {
    widths.iter().sum::<usize>() + GAP * (widths.len() - 1)
}

/// The narrowest that a column can well be, the width at which its notes do not wrap, and that
/// at which its name does not either.
fn needs(grid: &Grid, column: usize) -> [usize; 3] {
    let lines = grid.groups.iter().flat_map(|group| &group.lines);
    let cells = lines.filter_map(|line| line.cells.get(column));
    let widest = |of: fn(&Cell) -> usize| cells.clone().map(of).max().unwrap_or(0).max(1);
    let content = widest(|cell| width(&cell.text).max(width(&under_its_value(cell))));
    let pieces = widest(|cell| widest_piece(&cell.note).max(width(&cell.note) / 2 + 2));
    let name = &grid.header[column + 1];
    // A long name gets room enough to take about three lines.
    let least = content.max(pieces).max(widest_piece(name)).max(width(name) / 3);
    let with_notes = least.min(COLUMN_WIDTHS.0).max(widest(|cell| width(&cell.note)));
    let whole = with_notes.max(content).max(width(name));
    [least.min(COLUMN_WIDTHS.0), with_notes.min(COLUMN_WIDTHS.1), whole.min(COLUMN_WIDTHS.1)]
}

fn widest_piece(text: &str) -> usize {
    text.split_inclusive(BREAKS).map(|piece| width(piece.trim_end())).max().unwrap_or(0)
}

fn label_needs(grid: &Grid) -> (usize, usize) {
    let labels = grid.groups.iter().flat_map(|group| {
        let rows = group.lines.iter().filter(|line| !line.cells.is_empty());
        rows.map(|line| indent(!group.heading.is_empty(), line).len() + width(&line.label))
    });
    let longest = labels.max().unwrap_or(0).max(width(&grid.header[0])).max(1);
    // A sweep's rows name a key, its values and the odds.
    let most = LABEL_WIDTHS.1 + if grid.is_dense { 16 } else { 0 };
    (longest.min(LABEL_WIDTHS.0), longest.min(most))
}

/// A cell's change, with a space under the value's `%`, so that their digits line up.
pub fn under_its_value(cell: &Cell) -> String {
    let is_chance = cell.text.ends_with(|last: char| !last.is_ascii_digit());
    format!("{}{}", cell.change, if is_chance && !cell.change.is_empty() { " " } else { "" })
}

/// The grid with each change beside its value, if it asks for that and then fits one panel.
pub fn dense(grid: &Grid) -> Option<Grid> {
    let lines = || grid.groups.iter().flat_map(|group| &group.lines);
    let room =
        |at: usize| lines().filter_map(|line| Some(width(&line.cells.get(at)?.change))).max();
    let rooms: Vec<usize> = (0..).map_while(room).filter(|_| grid.is_dense).collect();
    let cell = |(cell, &room): (&Cell, &usize)| match room {
        0 => cell.clone(),
        _ => Cell {
            text: format!("{} {:>room$}", cell.text, cell.change),
            note: cell.note.clone(),
            ..Cell::default()
        },
    };
    let line = |line: &Line| Line {
        label: line.label.clone(),
        cells: line.cells.iter().zip(&rooms).map(cell).collect(),
        ..*line
    };
    let group = |own: &Group| Group {
        heading: own.heading.clone(),
        lines: own.lines.iter().map(line).collect(),
    };
    let dense = Grid {
        header: grid.header.clone(),
        groups: grid.groups.iter().map(group).collect(),
        ..*grid
    };
    let needed = (0..rooms.len()).map(|at| needs(&dense, at)[0]).collect::<Vec<_>>();
    let is_whole =
        dense.groups.iter().flat_map(|group| &group.lines).all(|line| {
            line.cells.iter().zip(&needed).all(|(cell, &room)| width(&cell.text) <= room)
        });
    let fits = total(&[&[label_needs(grid).1.min(LABEL_WIDTHS.1)], &needed[..]].concat()) <= WIDTH;
    (grid.is_dense && is_whole && fits).then_some(dense)
}

/// The columns of each panel: as few panels as fit, evenly filled.
pub fn panels(grid: &Grid) -> Vec<Vec<usize>> {
    panels_of(grid, |column| needs(grid, column)[0])
}

/// The parts of a name that stay on one line on paper.
pub fn printed_words(name: &str) -> impl Iterator<Item = &str> {
    name.split_inclusive([' ', '+'])
}

/// As [`panels`], for paper.
pub fn printed_panels(grid: &Grid) -> Vec<Vec<usize>> {
    let word = |column: usize| printed_words(&grid.header[column + 1]).map(width).max();
    panels_of(grid, |column| {
        needs(grid, column)[0].max(word(column).unwrap_or(0).min(COLUMN_WIDTHS.1))
    })
}

fn panels_of(grid: &Grid, least: impl Fn(usize) -> usize) -> Vec<Vec<usize>> {
    let count = grid.header.len() - 1;
    let least: Vec<usize> = (0..count).map(least).collect();
    let label = label_needs(grid).0;
    let fits = |panel: &Vec<usize>| {
        label + panel.iter().map(|&column| GAP + least[column]).sum::<usize>() <= WIDTH
    };
    let others: Vec<usize> = (grid.repeated..count).collect();
    let cut = |size: usize| -> Vec<Vec<usize>> {
        others.chunks(size).map(|part| (0..grid.repeated).chain(part.to_vec()).collect()).collect()
    };
    let mut cuts = (1..=others.len()).map(|panels| cut(others.len().div_ceil(panels)));
    cuts.find(|panels| panels.iter().all(fits))
        .unwrap_or_else(|| if others.is_empty() { vec![(0..count).collect()] } else { cut(1) })
}

/// For the labels and then each of `columns`. Spare room goes to notes, labels and names in turn.
pub fn widths(grid: &Grid, columns: &[usize]) -> Vec<usize> {
    let (least_label, whole_label) = label_needs(grid);
    let needs: Vec<[usize; 3]> = columns.iter().map(|&column| needs(grid, column)).collect();
    let mut widths = vec![least_label];
    widths.extend(needs.iter().map(|needs| needs[0]));
    for level in [1, 2] {
        // Columns widen together, so that they wrap alike.
        let wider: Vec<usize> =
            [widths[0]].into_iter().chain(needs.iter().map(|needs| needs[level])).collect();
        if total(&wider) <= WIDTH {
            widths = wider;
        }
        widths[0] = whole_label.min(widths[0] + WIDTH.saturating_sub(total(&widths)));
    }
    widths
}

/// Columns on the screen.
pub fn width(text: &str) -> usize {
    display_width(&printable(text))
}

/// Printable lines no wider than `most`.
pub fn wrap(text: &str, most: usize) -> Vec<String> {
    lines(text, Options::new(most).word_separator(WordSeparator::AsciiSpace))
}

/// As [`wrap`], for text that may be one long name.
pub fn wrap_name(text: &str, most: usize) -> Vec<String> {
    let words =
        WordSeparator::Custom(|line| Box::new(line.split_inclusive(BREAKS).map(Word::from)));
    lines(text, Options::new(most).word_separator(words))
}

fn lines(text: &str, options: Options) -> Vec<String> {
    let (text, options) =
        (printable(text), options.word_splitter(textwrap::WordSplitter::NoHyphenation));
    let lines = textwrap::wrap(&text, options).into_iter().filter(|_| !text.is_empty());
    lines.map(|line| line.trim_end().to_owned()).collect()
}
