//! What makes a table orderly: which of two results is no worse for the attacker, and which of two
//! cells should hold it.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

/// Cells are counted column by column, and results by their place in a list.
#[derive(Clone)]
pub struct Order {
    pub rows: usize,
    pub ranked: Range<usize>,
    pub is_high_good: bool,
    /// Whether the second result is at least as good as the first.
    allows: Vec<Vec<bool>>,
}

impl Order {
    /// The designer's `listed` results come first, from worst to best; then their `merits`; then
    /// what the table's `cells` show most often. Nothing overrules what came before it.
    pub fn new(
        cells: &[usize],
        rows: usize,
        ranked: Range<usize>,
        listed: &[usize],
        merits: &[Option<Vec<f64>>],
    ) -> Order {
        let count = merits.len();
        let allows = (0..count).map(|a| (0..count).map(|b| a == b).collect()).collect();
        let mut order = Order { rows, ranked, is_high_good: true, allows };
        listed.windows(2).for_each(|pair| order.add(pair[0], pair[1]));
        let mut ties = Vec::new();
        for (a, b) in (0..count).flat_map(|a| (0..count).map(move |b| (a, b))) {
            let Some((worse, better)) = merits[a].as_ref().zip(merits[b].as_ref()) else {
                continue;
            };
            if worse == better {
                ties.extend((!listed.contains(&a) || !listed.contains(&b)).then_some((a, b)));
            } else if worse.iter().zip(better).all(|(worse, better)| worse <= better) {
                order.add(a, b);
            }
        }
        ties.into_iter().for_each(|(a, b)| order.join(a, b));

        let across =
            (0..cells.len()).filter_map(|cell| Some((cells[order.left_of(cell)?], cells[cell])));
        order.learn(across.collect());
        let down = || {
            (0..cells.len())
                .filter(|cell| cell % rows > 0)
                .map(|cell| (cells[cell - 1], cells[cell]))
        };

        order.is_high_good = !order.is_against(down());
        order
            .learn(down().map(|(a, b)| if order.is_high_good { (a, b) } else { (b, a) }).collect());
        order
    }

    /// Under which any table is orderly.
    pub fn waived(self) -> Order {
        Order { allows: vec![vec![true; self.allows.len()]; self.allows.len()], ..self }
    }

    #[inline]
    pub fn allows(&self, worse: usize, better: usize) -> bool {
        self.allows[worse][better]
    }

    /// Whether more of these pairs of results have the better first than the worse.
    pub fn is_against(&self, pairs: impl Iterator<Item = (usize, usize)>) -> bool {
        pairs.map(|(a, b)| i32::from(self.allows(a, b)) - i32::from(self.allows(b, a))).sum::<i32>()
            < 0
    }

    /// The cell at the next worse odds.
    pub fn left_of(&self, cell: usize) -> Option<usize> {
        let column = cell / self.rows;
        (column > self.ranked.start && column < self.ranked.end).then(|| cell - self.rows)
    }

    /// The cells beside a cell, each with whether it should be the better for the attacker.
    #[inline]
    pub fn neighbors(&self, cell: usize) -> impl Iterator<Item = (usize, bool)> + use<> {
        let (row, right) = (cell % self.rows, cell + self.rows);
        let all = [
            (row > 0).then(|| (cell - 1, !self.is_high_good)),
            (row + 1 < self.rows).then_some((cell + 1, self.is_high_good)),
            self.left_of(cell).map(|left| (left, false)),
            self.left_of(right).map(|_| (right, true)),
        ];
        all.into_iter().flatten()
    }

    /// Whether two neighbors, each a cell and its result, are in order.
    #[inline]
    pub fn holds(&self, one: (usize, usize), other: (usize, usize)) -> bool {
        let (first, second) = if one.0 < other.0 { (one, other) } else { (other, one) };
        match self.is_high_good || second.0 - first.0 == self.rows {
            true => self.allows(first.1, second.1),
            false => self.allows(second.1, first.1),
        }
    }

    /// The commonest pairs first, so that a slip in the table teaches nothing.
    fn learn(&mut self, pairs: Vec<(usize, usize)>) {
        let mut counts = BTreeMap::new();
        pairs.into_iter().for_each(|pair| *counts.entry(pair).or_insert(0) += 1);
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|&(_, count)| Reverse(count));
        counts.into_iter().for_each(|((worse, better), _)| self.add(worse, better));
    }

    fn add(&mut self, worse: usize, better: usize) {
        if !self.allows(better, worse) {
            self.join(worse, better);
        }
    }

    fn join(&mut self, worse: usize, better: usize) {
        if self.allows(worse, better) {
            return;
        }
        let beyond = self.allows[better].clone();
        for row in self.allows.iter_mut().filter(|row| row[worse]) {
            row.iter_mut().zip(&beyond).for_each(|(own, more)| *own |= more);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_shows_its_own_order_and_which_rolls_are_good() {
        // Three columns of three, in which a low roll is good: 0 is worst and 3 best.
        let order = Order::new(&[1, 0, 0, 2, 1, 0, 3, 2, 1], 3, 0..3, &[], &[const { None }; 4]);
        assert!(!order.is_high_good && order.allows(0, 3) && !order.allows(2, 1));
        assert!(order.holds((0, 2), (1, 1)) && !order.holds((0, 1), (1, 2)));
        assert!(order.holds((3, 2), (0, 1)) && !order.holds((3, 1), (0, 2)));
    }

    #[test]
    fn a_list_overrules_merits_and_merits_overrule_the_table() {
        let merits = [0.0, 1.0, 2.0].map(|merit| Some(vec![merit]));
        let order = Order::new(&[2, 0], 1, 0..2, &[2, 1], &merits);
        assert!(order.allows(2, 1) && !order.allows(1, 2));
        assert!(order.allows(0, 2) && !order.allows(2, 0));
    }
}
