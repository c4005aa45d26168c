//! Samples every case in rounds, so that whenever a run stops all have had the same trials.

use std::time::Duration;

use rayon::prelude::*;

use super::contest::Contest;
use crate::engine::Control;
use crate::engine::dice::BLOCK;
use crate::engine::sample::sample;
use crate::model::counts::Counts;
use crate::model::fault::Error;
use crate::scenario::Scenario;

pub struct Rounds<'a> {
    scenario: &'a Scenario,
    control: Control<'a>,
    /// For each case and variant; empty before the first round.
    pub counts: Vec<Vec<Counts>>,
    pub trials: u64,
    /// How many trials the next round of a sweep plays.
    stride: u64,
}

impl<'a> Rounds<'a> {
    pub fn new(scenario: &'a Scenario, control: Control<'a>) -> Self {
        Rounds { scenario, control, counts: Vec::new(), trials: 0, stride: 16 * BLOCK as u64 }
    }

    /// Plays on to `goal` trials, unless it is stopped. Only the last goal may end within a block.
    pub fn play_to(&mut self, goal: u64) -> Result<(), Error> {
        while self.trials < goal && !self.control.is_stopped() {
            // One case can stop at any block. Several can stop only between rounds.
            let is_alone = self.scenario.cases.count() == 1;
            let end = if is_alone || goal - self.trials < 2 * self.stride {
                goal
            } else {
                self.trials + self.stride
            };
            let began = (self.control.clock)();
            let played = self.round(end)?;
            let reached = played.first().map_or(0, |&(_, reached)| reached);
            if reached == self.trials || played.iter().any(|&(_, own)| own != reached) {
                break;
            }
            let more = played.into_iter().map(|(counts, _)| counts);
            self.counts = match std::mem::take(&mut self.counts) {
                earlier if earlier.is_empty() => more.collect(),
                earlier => earlier
                    .into_iter()
                    .zip(more)
                    .map(|(all, more)| Counts::merge_each(all, more))
                    .collect(),
            };
            self.trials = reached;
            self.pace(began);
        }
        Ok(())
    }

    /// Each round sets every case up again, and a stop loses the round under way; so rounds
    /// grow with the run. Their sizes cannot change the results.
    fn pace(&mut self, began: Duration) {
        let now = (self.control.clock)();
        let (wanted, took) = ((now / 2).max(Duration::from_secs(3)), now - began);
        self.stride *= wanted.div_duration_f64(took).clamp(2.0, 32.0) as u64;
        self.stride = self.stride.min(1 << 40);
    }

    /// Each case's counts, and how far it got.
    fn round(&self, end: u64) -> Result<Vec<(Vec<Counts>, u64)>, Error> {
        let (scenario, cases, threads) =
            (self.scenario, self.scenario.cases.count(), rayon::current_num_threads());
        let play = |case, threads| {
            if cases > 1 && self.control.is_stopped() {
                return Ok((Vec::new(), self.trials));
            }
            Ok(sample(
                &Contest::of(scenario, case)?.plans,
                scenario.seed,
                self.trials..end,
                threads,
                self.control,
            ))
        };
        if cases >= 4 * threads {
            (0..cases).into_par_iter().with_max_len(1).map(|case| play(case, 1)).collect()
        } else {
            (0..cases).map(|case| play(case, threads)).collect()
        }
    }
}
