//! How much of a user's table is still a stand-in's.

use super::grid::Grid;
use super::kind::BuiltIn;
use crate::model::{Fault, Place};

/// In a table's corner, it says that the table was made from a stand-in.
pub const STAND_IN_MARK: &str = "(stand-in)";
pub const MARKED_CORNER: &str = "roll (stand-in)";

pub(super) fn is_marked(grid: &Grid) -> bool {
    grid.lines.iter().flatten().any(|cell| cell.text.ends_with(STAND_IN_MARK))
}

#[derive(Clone, Copy)]
pub(super) struct Likeness {
    pub ours: &'static BuiltIn,
    cells: usize,
    pub differing: usize,
}

impl Likeness {
    /// From [`Table::agreement`](super::Table::agreement). `None` if no cell was compared.
    pub fn of(ours: &'static BuiltIn, agreement: &[bool]) -> Option<Likeness> {
        let differing = agreement.iter().filter(|agrees| !**agrees).count();
        (!agreement.is_empty()).then_some(Likeness { ours, cells: agreement.len(), differing })
    }

    /// That of the stand-in as it ships, which needs no comparing.
    pub fn itself(ours: &'static BuiltIn) -> Likeness {
        Likeness { ours, cells: 0, differing: 0 }
    }

    pub fn is_copy(self) -> bool {
        self.differing == 0
    }

    /// For a table that has lost the mark although nine cells in ten are ours.
    pub fn warning(self, origin: &str) -> Option<Fault> {
        let Likeness { ours: BuiltIn { name, .. }, cells, differing } = self;
        (!self.is_copy() && 10 * differing <= cells).then(|| {
            let same = cells - differing;
            let cause = format!(
                "{same} of {cells} cells still equal the stand-in `{name}`, but the table \
                     counts as your own and its results are not marked"
            );
            let cure = "check it against the printed table; `crtlab table lint` lists the cells";
            Fault::new(Place::file(origin), cause, cure)
        })
    }
}
