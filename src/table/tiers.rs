//! Several lines of column headings over one table, each with a name such as a terrain's.

use std::collections::HashSet;
use std::ops::Range;

use super::grid::Cell;
use super::shape::{Shape, is_name};
use super::wording::{has_word, is_dash, side};

const COLUMN: [&str; 2] = ["column", "col"];

/// One line of headings. It has a cell for each of the table's columns, which may be blank.
pub struct Tier {
    pub name: String,
    pub headings: Vec<Cell>,
}

/// Lines of headings that follow one another in a grid.
pub struct Stack<'a> {
    pub place: Range<usize>,
    lines: Vec<&'a [Cell]>,
    shape: Shape,
    stub: usize,
}

impl<'a> Stack<'a> {
    /// Those around the line `top`, in a grid whose rows are headed in the column `stub`.
    pub fn around(grid: &'a [Vec<Cell>], top: usize, stub: usize, shape: Shape) -> Stack<'a> {
        let fits = |cell: &&Cell| shape.columns.fits.is_some_and(|fits| fits(&cell.text));
        let is_tier = |line: &&Vec<Cell>| {
            let filled = || line.iter().filter(|cell| !cell.is_nothing());
            let fitting = filled().filter(fits).count();
            shape.tiers
                && !shape.rows.fits.is_some_and(|fits| fits(&line[stub].text))
                && filled().any(|cell| name(cell).is_some())
                && fitting >= 2
                && 2 * fitting >= filled().count()
        };
        // Such as `Column, A, B, C` under the odds.
        let is_caption = |line: &&Vec<Cell>| {
            let label = &line[stub].text;
            let mut others = line.iter().filter(|cell| !cell.is_blank() && cell.text != *label);
            shape.tiers
                && (has_word(label, &COLUMN) || shape.rows.is_label(label))
                && others.clone().any(|cell| side(&cell.text).is_none())
                && others.all(|cell| is_name(&cell.text))
        };
        let mut place = top - grid[..top].iter().rev().take_while(is_tier).count()
            ..top + 1 + grid[top + 1..].iter().take_while(is_tier).count();
        let mut lines: Vec<&[Cell]> = grid[place.clone()].iter().map(|line| &line[..]).collect();
        let only_counts = |line: &[Cell]| {
            let numbers = line.iter().filter(fits).zip(1..);
            numbers.clone().all(|(cell, number)| cell.text == number.to_string())
                && (line.iter().any(|cell| has_word(&cell.text, &COLUMN))
                    || place.len() > 2 && shape.rows.is_label(&line[stub].text))
        };
        if !lines.iter().all(|line| only_counts(line)) {
            lines.retain(|line| !only_counts(line));
        }
        place.end += grid[place.end..].iter().take(1).filter(is_caption).count();
        Stack { place, lines, shape, stub }
    }

    /// The last line, with its gaps filled from those above.
    pub fn header(&self) -> Vec<Cell> {
        let last = self.lines[self.lines.len() - 1];
        let cell = |at: usize| {
            let mut cells = self.lines.iter().rev().map(|line| &line[at]);
            let filled = cells.find(|cell| !cell.is_nothing());
            filled.filter(|_| at != self.stub).unwrap_or(&last[at]).clone()
        };
        (0..last.len()).map(cell).collect()
    }

    /// `parts` has the grid's columns for each of the table's. None if there is one line, or
    /// if their names do not tell them apart.
    pub fn tiers(&self, parts: &[&[usize]]) -> Vec<Tier> {
        let tier = |line: &&[Cell]| {
            let outside = (0..line.len()).filter(|at| !parts.iter().any(|own| own.contains(at)));
            let names = outside.filter_map(|at| name(&line[at]));
            let own = names.min_by_key(|text| self.shape.rows.is_label(text));
            let heading = |own: &&[usize]| {
                let cell = own.iter().map(|&at| &line[at]).find(|cell| !cell.is_blank());
                let cell = cell.unwrap_or(&line[own[0]]).clone();
                if is_dash(&cell.text) { Cell { text: String::new(), ..cell } } else { cell }
            };
            let headings = parts.iter().map(heading).collect();
            Tier { name: own.unwrap_or_default().into(), headings }
        };
        let tiers: Vec<Tier> = self.lines.iter().map(tier).collect();
        let names: HashSet<String> = tiers.iter().map(|tier| tier.name.to_lowercase()).collect();
        if tiers.len() > 1 && names.len() == tiers.len() { tiers } else { Vec::new() }
    }

    /// Whether no line is passed over, given what came of [`Stack::tiers`].
    pub fn is_all_used(&self, tiers: &[Tier]) -> bool {
        self.lines.len() == 1 || !tiers.is_empty()
    }
}

/// A cell's text without footnote marks, if it is a name.
fn name(cell: &Cell) -> Option<&str> {
    Some(cell.text.trim_matches(['*', '†', '‡', ':', ' '])).filter(|text| is_name(text))
}
