//! An edited table as a file, laid out as the one that it was read from.

use super::export::{csv_text, printed_csv, unmistakable};
use super::file;
use super::grid::Grid;
use super::kind::{Kind, Printed, Table};
use super::library::Loaded;
use super::likeness::{MARKED_CORNER, STAND_IN_MARK, is_marked};
use super::shape::Axis;

impl Loaded<dyn Table> {
    /// The table in its standard form, with the mark that it needs to be known for a stand-in.
    pub fn marked(&self) -> Printed {
        let mut printed = self.table.printed();
        if self.used.stand_in && self.copy_of().is_none() && printed.corner == "roll" {
            printed.corner = MARKED_CORNER;
        }
        printed
    }

    /// CSV that reads as this table; `None` if none was found.
    pub fn csv(&self) -> Option<String> {
        let (kind, grid) = (self.origin.0, &self.origin.1);
        let wanted = self.table.printed();
        let standard = printed_csv(&wanted);
        // Several lines of headings are printed under a line of numbers.
        let unnumbered = standard.split_once('\n').map(|(_, rest)| rest.to_owned());
        let plain =
            [Some(standard), unnumbered].into_iter().flatten().filter_map(|text| grid_of(&text));
        patched(kind, grid, &wanted).into_iter().chain(plain).find_map(|mut grid| {
            if self.used.stand_in && !is_marked(&grid) {
                let mut cells = grid.lines.iter().flatten();
                let (at, width) = (
                    cells.position(|own| Axis::ROLLS.is_label(&own.text)).unwrap_or(0),
                    grid.lines[0].len(),
                );
                let corner = &mut grid.lines[at / width][at % width].text;
                *corner = format!("{corner} {STAND_IN_MARK}").trim().into();
            }
            let text = text_of(&grid);
            (read(kind, &grid_of(&text)?)? == wanted).then_some(text)
        })
    }
}

pub(super) fn grid_of(text: &str) -> Option<Grid> {
    file::grids("table.csv", text.as_bytes()).ok()?.pop()
}

fn read(kind: &Kind, grid: &Grid) -> Option<Printed> {
    Some(kind.read(grid).ok()?.0.printed())
}

/// The grid with other results in its cells. A table may be turned, reversed or among notes, so each
/// cell is found by trying it.
fn patched(kind: &Kind, grid: &Grid, wanted: &Printed) -> Option<Grid> {
    const MOST_TRIES: usize = 20_000;
    let (mut grid, mut tries) = (grid.clone(), 0..MOST_TRIES);
    let mut printed = read(kind, &grid)?;
    let headings = |table: &Printed| table.rows.iter().map(|row| row.0.clone()).collect::<Vec<_>>();
    (printed.columns == wanted.columns && headings(&printed) == headings(wanted)).then_some(())?;
    for (row, (_, cells)) in wanted.rows.iter().enumerate() {
        for (column, result) in cells.iter().enumerate() {
            let was = std::mem::replace(&mut printed.rows[row].1[column], result.clone());
            if was == *result {
                continue;
            }
            let width = grid.lines[0].len();
            let mut places: Vec<_> =
                (0..grid.lines.len() * width).map(|at| (at / width, at % width)).collect();
            places.sort_by_key(|&(line, at)| {
                (grid.lines[line][at].text != was, line.abs_diff(row + 1) + at.abs_diff(column + 1))
            });
            places.into_iter().zip(&mut tries).find(|&((line, at), _)| {
                let old = std::mem::replace(&mut grid.lines[line][at].text, result.clone());
                let is_it = read(kind, &grid).as_ref() == Some(&printed);
                if !is_it {
                    grid.lines[line][at].text = old;
                }
                is_it
            })?;
        }
    }
    Some(grid)
}

/// A cell stays as it was typed, unless a spreadsheet would take it for a formula.
pub(super) fn no_formula(text: &str) -> String {
    if text.starts_with(['=', '+', '-', '@']) { unmistakable(text) } else { text.into() }
}

pub(super) fn text_of(grid: &Grid) -> String {
    let mut lines: Vec<Vec<String>> = Vec::new();
    for (at, line) in grid.lines.iter().enumerate() {
        let is_apart = at > 0 && line[0].row > grid.lines[at - 1][0].row + 1;
        lines.extend(is_apart.then(|| vec![String::new(); line.len()]));
        let mut cells = Vec::new();
        for (at, cell) in line.iter().enumerate() {
            cells.extend((at > 0 && !cell.touches(&line[at - 1])).then(String::new));
            cells.push(no_formula(&cell.text));
        }
        lines.push(cells);
    }
    csv_text(lines.into_iter())
}
