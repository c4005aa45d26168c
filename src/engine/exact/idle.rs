//! Passes over the rest of a long loop once nothing is changing, as when its battle is over.

use super::layer::{Picture, Solver, Total};

/// If one pass moves less chance than this, so does each later one.
const VANISHING: f64 = 1e-40;

impl Solver<'_> {
    /// Called as the pass `number` begins. `last` is as in `Stage::Pass`: that pass is always
    /// played, to settle the totals.
    pub fn skip_if_still(&mut self, number: u32, last: usize) {
        const FEW_STAGES: usize = 200;
        let last = self.slice.stages.len() - last;
        if let Some(mut moved) = self.pictures.remove(&last) {
            self.picture().into_iter().for_each(|(key, now)| *moved.entry(key).or_default() -= now);
            if moved.values().map(|own| own.abs()).sum::<f64>() < VANISHING {
                self.idle_until = last;
            }
        } else if number >= 16 && number.is_power_of_two() && last > self.stage + FEW_STAGES {
            self.pictures.insert(last, self.picture());
        }
    }

    fn picture(&self) -> Picture {
        let state = |at: usize| {
            let mut values: Vec<_> =
                self.columns.iter().copied().zip(self.states.row(at).iter().copied()).collect();
            values.sort_unstable();
            values
        };
        let mut picture: Picture = self
            .chances
            .iter()
            .enumerate()
            .map(|(at, &chance)| ((state(at), None), chance))
            .collect();
        for (metric, (.., total)) in self.totals.iter().enumerate() {
            let Total::Running(marginal) = total else { continue };
            for (at, run) in marginal.runs().into_iter().enumerate() {
                let totals = (run.lowest..)
                    .zip(run.chances)
                    .filter(|&(_, chance)| chance > VANISHING * VANISHING);
                picture.extend(
                    totals.map(|(total, chance)| ((state(at), Some((metric, total))), chance)),
                );
            }
        }
        picture
    }
}
