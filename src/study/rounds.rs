//! Samples every case in rounds, so that whenever a run stops all have had the same trials.

use std::time::Duration;

use rayon::prelude::*;

use super::case_plans::CasePlans;
use super::measure::Described;
use crate::engine::Control;
use crate::engine::dice::BLOCK;
use crate::engine::sample::sample;
use crate::model::{Counts, Error};
use crate::scenario::Scenario;

pub struct Rounds<'a> {
    scenario: &'a Scenario,
    control: Control<'a>,
    describe: &'a (dyn Fn(&CasePlans) -> Described + Sync),
    /// Each case, with each variant's counts; empty before the first round.
    pub cases: Vec<(Described, Vec<Counts>)>,
    pub trials: u64,
    /// How many trials the next round of a sweep plays.
    stride: u64,
}

/// One case's part of a round.
struct Round {
    /// In the first round alone.
    described: Option<Described>,
    counts: Vec<Counts>,
    reached: u64,
}

impl<'a> Rounds<'a> {
    pub fn new(
        scenario: &'a Scenario,
        control: Control<'a>,
        describe: &'a (dyn Fn(&CasePlans) -> Described + Sync),
    ) -> Self {
        Rounds {
            scenario,
            control,
            describe,
            cases: Vec::new(),
            trials: 0,
            stride: 16 * BLOCK as u64,
        }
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
            let Some(played) = played.into_iter().collect::<Option<Vec<_>>>() else { break };
            let reached = played[0].reached;
            if reached == self.trials || played.iter().any(|own| own.reached != reached) {
                break;
            }
            for (case, Round { described, counts, .. }) in played.into_iter().enumerate() {
                match described {
                    Some(described) => self.cases.push((described, counts)),
                    None => {
                        let all = &mut self.cases[case].1;
                        *all = Counts::merge_each(std::mem::take(all), counts);
                    }
                }
            }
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

    /// `None` for each case that was not begun.
    fn round(&self, end: u64) -> Result<Vec<Option<Round>>, Error> {
        let (scenario, cases, threads) =
            (self.scenario, self.scenario.cases.count(), rayon::current_num_threads());
        let play = |case, threads| {
            if cases > 1 && self.control.is_stopped() {
                return Ok(None);
            }
            let case = CasePlans::of(scenario, case)?;
            let (counts, reached) =
                sample(&case.plans, scenario.seed, self.trials..end, threads, self.control);
            Ok(Some(Round {
                described: self.cases.is_empty().then(|| (self.describe)(&case)),
                counts,
                reached,
            }))
        };
        if cases >= 4 * threads {
            (0..cases).into_par_iter().with_max_len(1).map(|case| play(case, 1)).collect()
        } else {
            (0..cases).map(|case| play(case, threads)).collect()
        }
    }
}
