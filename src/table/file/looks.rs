//! What a workbook says of a sheet besides its values, and what that does to its cells.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;

use crate::table::grid::{CELLS, Cell};

/// A row and a column, from 0.
pub type Spot = (u32, u32);

#[derive(Default)]
pub struct Looks {
    /// The rows and the columns of each merged cell.
    pub merged: Vec<[Range<u32>; 2]>,
    /// The rows, and the columns, that are hidden, in rising order.
    pub hidden: [Vec<Range<u32>>; 2],
    pub formulas: HashSet<Spot>,
    /// Numbers that are shown as percentages, where calamine does not tell.
    pub percentages: HashSet<Spot>,
}

impl Looks {
    /// The cells as the spreadsheet shows them. `None` if merged cells cover too many.
    pub fn shown(&self, cells: Vec<Cell>) -> Option<Vec<Cell>> {
        let mut cells = self.fill_merged(cells)?;
        for cell in &mut cells {
            let hides = |(ranges, at): (&Vec<Range<u32>>, u32)| {
                ranges
                    .get(ranges.partition_point(|own| own.end <= at))
                    .is_some_and(|own| own.start <= at)
            };
            cell.is_hidden = self.hidden.iter().zip([cell.row, cell.column]).any(hides);
        }
        Some(cells)
    }

    /// A merged cell fills its range, but makes no row or column of its own. One that has its
    /// rows or its columns to itself is a title or a note, and stays one cell.
    fn fill_merged(&self, cells: Vec<Cell>) -> Option<Vec<Cell>> {
        let (mut rows, mut columns) = (Lines::new(), Lines::new());
        for cell in &cells {
            rows.entry(cell.row).or_default().insert(cell.column);
            columns.entry(cell.column).or_default().insert(cell.row);
        }
        let mut all: BTreeMap<Spot, Cell> =
            cells.into_iter().map(|cell| ((cell.row, cell.column), cell)).collect();
        let mut room = 4 * CELLS;
        for [down, across] in self.merged.iter().filter(|area| !area.iter().any(Range::is_empty)) {
            let (rows, columns) = (rows.range(down.clone()), columns.range(across.clone()));
            room = room.checked_sub((rows.clone().count() + 1) * (columns.clone().count() + 1))?;
            let reaches_out = |line: &BTreeSet<u32>, own: &Range<u32>| {
                line.first().into_iter().chain(line.last()).any(|at| !own.contains(at))
            };
            let is_in_table = rows.clone().any(|(_, line)| reaches_out(line, across))
                && columns.clone().any(|(_, line)| reaches_out(line, down));
            let first = (down.start, across.start);
            let content = all.get(&first).cloned().filter(|_| is_in_table);
            let spots = rows.flat_map(|(&row, _)| columns.clone().map(move |(&at, _)| (row, at)));
            for (row, column) in spots.filter(|&spot| spot != first) {
                // What a merged cell covers is not shown.
                all.remove(&(row, column));
                all.extend(
                    content.clone().map(|cell| ((row, column), Cell { row, column, ..cell })),
                );
            }
        }
        Some(all.into_values().collect())
    }
}

/// Each row or column that holds something, with where along it.
type Lines = BTreeMap<u32, BTreeSet<u32>>;
