//! What each cell of a table may hold. Cells are counted column by column, and a result is its
//! place in a list.

use super::check::Score;
use crate::table::Order;

/// A result that a cell may be changed to.
#[derive(Clone, Copy)]
pub struct Edit {
    pub result: usize,
    /// How unlike the draft's it is.
    pub strain: u32,
    /// The fewest changes in an orderly table that has this one.
    pub needs: u32,
}

impl Edit {
    pub fn cost(self) -> Score {
        Score { changes: 1, strain: self.strain, ..Score::default() }
    }
}

#[derive(Clone)]
pub struct Leeway {
    pub draft: Vec<usize>,
    /// For each cell, the gentlest first.
    pub edits: Vec<Vec<Edit>>,
    pub order: Order,
}

impl Leeway {
    /// The `open` cells may hold any of `results`, as far as the others leave room.
    pub fn new(
        draft: Vec<usize>,
        order: Order,
        open: &[bool],
        results: &[usize],
        strain: impl Fn(usize, usize) -> u32,
    ) -> Leeway {
        let mut leeway = Leeway { draft, edits: Vec::new(), order };
        let edits = |cell: usize| {
            let was = leeway.draft[cell];
            let edit = |&result: &usize| {
                let moved = (open[cell] && result != was)
                    .then(|| leeway.dragged(&leeway.draft, cell, result))?;
                let is_free = moved.iter().all(|&own| open[own]);
                is_free.then(|| Edit {
                    result,
                    strain: strain(was, result),
                    needs: moved.len() as u32,
                })
            };
            let mut edits: Vec<Edit> = results.iter().filter_map(edit).collect();
            edits.sort_by_key(|edit| (edit.needs, edit.strain));
            edits
        };
        leeway.edits = (0..open.len()).map(edits).collect();
        leeway
    }

    /// With only the edits that `keep` accepts, given each one's cell and its rank there.
    pub fn only(&self, keep: impl Fn(usize, usize, &Edit) -> bool) -> Leeway {
        let mut narrow = self.clone();
        for (cell, edits) in narrow.edits.iter_mut().enumerate() {
            let mut ranks = 0..;
            edits.retain(|edit| ranks.next().is_some_and(|rank| keep(cell, rank, edit)));
        }
        narrow
    }

    pub fn is_open(&self, cell: usize) -> bool {
        !self.edits[cell].is_empty()
    }

    /// Whether two neighbors may hold these results. The draft's own disorder may stay.
    #[inline]
    pub fn fits(&self, one: (usize, usize), other: (usize, usize)) -> bool {
        self.order.holds(one, other)
            || (self.draft[one.0] == one.1 && self.draft[other.0] == other.1)
    }

    /// Whether `cell` of `table` is in order with its neighbors.
    pub fn is_orderly_at(&self, table: &[usize], cell: usize) -> bool {
        self.order
            .neighbors(cell)
            .all(|(other, _)| self.fits((cell, table[cell]), (other, table[other])))
    }

    /// What it costs for `cell` to hold `result`, if it may.
    pub fn cost_at(&self, cell: usize, result: usize) -> Option<Score> {
        let edit =
            || self.edits[cell].iter().find(|edit| edit.result == result).map(|edit| edit.cost());
        if result == self.draft[cell] { Some(Score::default()) } else { edit() }
    }

    /// All that a cell may hold, the draft's first.
    pub fn results(&self, cell: usize) -> impl Iterator<Item = usize> + '_ {
        [self.draft[cell]].into_iter().chain(self.edits[cell].iter().map(|edit| edit.result))
    }

    /// The gentlest result for a cell of `table` that is dragged along by `edit`: as far as that goes, and
    /// no way back from where the cell is.
    pub fn beside(
        &self,
        table: &[usize],
        cell: usize,
        (edited, result): (usize, usize),
    ) -> Option<usize> {
        let rows = self.order.rows;
        let is_better = if cell / rows == edited / rows {
            (cell > edited) == self.order.is_high_good
        } else {
            cell > edited
        };
        let is_past = |own: usize, other: usize| {
            if is_better { self.order.allows(other, own) } else { self.order.allows(own, other) }
        };
        self.results(cell).find(|&own| is_past(own, result) && is_past(own, table[cell]))
    }

    /// The cells in which `table` differs from the draft.
    pub fn changed<'a>(&'a self, table: &'a [usize]) -> impl Iterator<Item = usize> + 'a {
        (0..table.len()).filter(|&cell| table[cell] != self.draft[cell])
    }

    pub fn cost(&self, table: &[usize]) -> Score {
        self.changed(table)
            .map(|cell| self.cost_at(cell, table[cell]).expect("an edit that is allowed"))
            .sum()
    }

    /// `cell`, and the cells of `table` that cannot stay as they are if it holds `result`.
    pub fn dragged(&self, table: &[usize], cell: usize, result: usize) -> Vec<usize> {
        let mut moved = vec![cell];
        for way in [false, true] {
            let mut open = vec![cell];
            while let Some(from) = open.pop() {
                for (other, _) in
                    self.order.neighbors(from).filter(|&(_, is_better)| is_better == way)
                {
                    if !self.order.holds((from, result), (other, table[other]))
                        && !moved.contains(&other)
                    {
                        moved.push(other);
                        open.push(other);
                    }
                }
            }
        }
        moved
    }
}
