//! Samples every case in rounds, so that whenever a run stops all have had the same trials.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use rayon::prelude::*;

use super::case_plans::CasePlans;
use super::measure::{Described, Tallied};
use super::shelf::Shelf;
use super::trials::{self, Keep};
use crate::engine::Control;
use crate::engine::dice::{BLOCK, Tray};
use crate::engine::plain::{self, Seeded};
use crate::engine::sample::sample;
use crate::model::{Counts, Error, Fault, Histogram, Pairing, Plan, Possible};
use crate::scenario::Scenario;

/// With what each variant's metrics could be. `None` if it is stopped.
type Describe<'a> = dyn Fn(&CasePlans) -> Option<(Described, Vec<Vec<Possible>>)> + Sync + 'a;

/// For each variant and metric.
type Tallies = Vec<Vec<Arc<Tallied>>>;

pub struct Rounds<'a> {
    scenario: &'a Scenario,
    advises: bool,
    control: Control<'a>,
    describe: &'a Describe<'a>,
    /// Each case, with its tallies; empty before the first round.
    pub cases: Vec<(Described, Tallies)>,
    pub trials: u64,
    /// How many trials the next round of a sweep plays.
    stride: u64,
}

/// One case's part of a round.
struct Round {
    /// In the first round alone.
    described: Option<Described>,
    /// Of the earlier rounds too.
    tallies: Tallies,
    reached: u64,
}

impl<'a> Rounds<'a> {
    pub fn new(
        scenario: &'a Scenario,
        advises: bool,
        control: Control<'a>,
        describe: &'a Describe<'a>,
    ) -> Self {
        Rounds {
            scenario,
            advises,
            control,
            describe,
            cases: Vec::new(),
            trials: 0,
            stride: 16 * BLOCK as u64,
        }
    }

    /// Plays on to `goal` trials, unless it is stopped. Only the last goal may end within a block.
    pub fn play_to(&mut self, goal: u64, mut keep: Option<&mut Keep>) -> Result<(), Error> {
        while self.trials < goal && !self.control.is_stopped() {
            // One case can stop at any block. Several can stop only between rounds.
            let cases = self.scenario.cases.count();
            let end = if cases == 1 {
                goal
            } else if keep.is_some() {
                // Not paced by the clock, since it decides the order of the rows.
                goal.min(self.trials + ((1 << 17) / cases).max(1).next_multiple_of(BLOCK) as u64)
            } else if goal - self.trials < 2 * self.stride {
                goal
            } else {
                self.trials + self.stride
            };
            let began = (self.control.clock)();
            let played = self.round(end, keep.as_deref_mut())?;
            let Some(played) = played.into_iter().collect::<Option<Vec<_>>>() else { break };
            let reached = played[0].reached;
            if reached == self.trials || played.iter().any(|own| own.reached != reached) {
                break;
            }
            for (case, Round { described, tallies, .. }) in played.into_iter().enumerate() {
                match described {
                    Some(described) => self.cases.push((described, tallies)),
                    None => self.cases[case].1 = tallies,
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

    /// `None` for each case that was stopped before it began.
    fn round(&self, end: u64, keep: Option<&mut Keep>) -> Result<Vec<Option<Round>>, Error> {
        let (scenario, control, trials) = (self.scenario, self.control, self.trials..end);
        let (cases, threads) = (scenario.cases.count(), rayon::current_num_threads());
        let shelf = &Shelf::default();
        let play = |case, threads| {
            self.play(case, shelf, |case| {
                Ok(sample(&case.plans, scenario.seed, trials.clone(), threads, control))
            })
        };
        if let Some(keep) = keep {
            let mut kept =
                |case: &CasePlans| trials::play(scenario, case, trials.clone(), control, keep);
            (0..cases).map(|case| self.play(case, shelf, &mut kept)).collect()
        } else if cases >= 4 * threads {
            (0..cases).into_par_iter().with_max_len(1).map(|case| play(case, 1)).collect()
        } else {
            (0..cases).map(|case| play(case, threads)).collect()
        }
    }

    fn play(
        &self,
        index: usize,
        shelf: &Shelf<Tallied>,
        sample: impl FnOnce(&CasePlans) -> Result<(Vec<Counts>, u64), Error>,
    ) -> Result<Option<Round>, Error> {
        if self.control.is_stopped() {
            return Ok(None);
        }
        let advises = self.advises && self.cases.is_empty();
        let case = match CasePlans::with(self.scenario, index, advises, self.control) {
            Err(_) if self.control.is_stopped() => return Ok(None),
            case => case?,
        };
        if self.cases.is_empty() {
            case.plans.iter().try_for_each(|plan| try_one(plan, self.scenario.seed))?;
        }
        let (described, possible) = match self.cases.is_empty().then(|| (self.describe)(&case)) {
            Some(None) => return Ok(None),
            described => described.flatten().unzip(),
        };
        let (counts, reached) = sample(&case)?;
        for (plan, counts) in case.plans.iter().zip(&counts) {
            plan.check_overflows(|metric| {
                counts.histograms[metric].0.last().map_or(0, |last| last.0)
            })?;
        }
        let tallies =
            counts.into_iter().enumerate().map(|(variant, Counts { histograms, pairings })| {
                let tallied = |(metric, (mut histogram, mut pairing)): (
                    usize,
                    (Histogram, Option<Pairing>),
                )| {
                    let possible = match &possible {
                        Some(first) => first[variant][metric],
                        None => {
                            let before = &self.cases[index].1[variant][metric];
                            histogram.merge(&before.histogram);
                            pairing
                                .iter_mut()
                                .zip(&before.pairing)
                                .for_each(|(own, before)| own.merge(before));
                            before.possible
                        }
                    };
                    Cow::Owned(Tallied { histogram, pairing, possible })
                };
                shelf.share_each(
                    histograms
                        .into_iter()
                        .zip(pairings)
                        .enumerate()
                        .map(tallied)
                        .collect::<Vec<_>>(),
                )
            });
        Ok(Some(Round { described, tallies: tallies.collect(), reached }))
    }
}

/// A loop that runs away is refused far sooner in the first trial alone than in a block of them.
fn try_one(plan: &Plan, seed: u64) -> Result<(), Fault> {
    if !plan.program.has_open_loops() {
        return Ok(());
    }
    let state = plain::play(&plan.program, &mut Seeded::new(&mut Tray::new(seed), 0));
    plan.check_ending(&state.expect("seeded dice never give up"))
}
