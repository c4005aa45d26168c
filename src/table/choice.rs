//! Chooses among the shapes that one kind of table may have.

use super::grid::Grid;
use super::layout;
use super::shape::Shape;
use super::sheet::Sheet;

/// What a grid was found to hold.
pub struct Found {
    /// How well its headings fit.
    pub fit: i64,
    /// False for a layout that many a list of notes has too.
    pub is_telling: bool,
    pub sheet: Sheet,
}

/// Some part of an ordinary table may look like another layout by chance, so that layout must
/// also account for as much of the grid.
pub fn choose(grid: &Grid, usual: Shape, others: &[Shape]) -> Option<Found> {
    let find = |shape: Shape, is_telling| {
        layout::find(grid, shape).map(|(fit, sheet)| Found { fit, is_telling, sheet })
    };
    let best = |with_ranges: bool| {
        let shapes = others.iter().filter(|shape| shape.rolls_in_cells == with_ranges);
        shapes.filter_map(|&shape| find(shape, with_ranges)).max_by_key(|found| found.fit)
    };
    let plain = match (find(usual, true), best(false)) {
        (Some(usual), Some(other)) => {
            let (own, theirs) = (&usual.sheet, &other.sheet);
            let holds_it = own.height() >= theirs.height() && own.width() >= theirs.width();
            Some(if holds_it || usual.fit >= other.fit { usual } else { other })
        }
        (usual, other) => usual.or(other),
    };
    let size = |found: &Found| (found.sheet.height() + 1) * (found.sheet.width() + 1);
    best(true).filter(|ranges| 4 * size(ranges) >= 3 * plain.as_ref().map_or(0, size)).or(plain)
}
