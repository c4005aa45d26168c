//! The chance of being in one state with each of some consecutive totals.

#[derive(Clone, Default)]
pub struct Run {
    pub lowest: i64,
    pub chances: Vec<f64>,
}

impl Run {
    pub fn one(total: i64, chance: f64) -> Run {
        Run { lowest: total, chances: vec![chance] }
    }

    pub fn chance(&self) -> f64 {
        self.chances.iter().sum()
    }

    /// Takes in `other` with this `chance`, and with `added` to its totals. Tells how many
    /// totals it has gained; `None` if that would be over `most`.
    pub fn add(&mut self, other: &Run, chance: f64, added: i64, most: usize) -> Option<usize> {
        if other.chances.is_empty() {
            return Some(0);
        }
        let (lowest, before) = (other.lowest + added, self.chances.len());
        if before == 0 {
            self.lowest = lowest;
        }
        let under = (self.lowest - lowest).max(0) as usize;
        let start = (lowest - self.lowest).max(0) as usize;
        let length = (before + under).max(start + other.chances.len());
        if length > before {
            (length - before <= most).then_some(())?;
            self.chances.splice(0..0, std::iter::repeat_n(0.0, under));
            self.chances.resize(length, 0.0);
            self.lowest -= under as i64;
        }
        let sums = self.chances[start..].iter_mut().zip(&other.chances);
        sums.for_each(|(sum, part)| *sum += part * chance);
        Some(length - before)
    }

    /// Drops from both ends the totals that have under this `share` of its chance.
    pub fn trim(&mut self, share: f64) {
        let least = share * self.chance();
        let last = self.chances.iter().rposition(|&chance| chance > least);
        self.chances.truncate(last.map_or(0, |last| last + 1));
        let first = self.chances.iter().take_while(|&&chance| chance <= least).count();
        self.chances.drain(..first);
        self.lowest += first as i64;
    }
}
