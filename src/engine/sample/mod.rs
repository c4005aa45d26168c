//! Monte Carlo: rolls each trial's own dice, a block of trials at a time.
//!
//! No rule is called for each trial. A rule is run once for each input that it meets, on every
//! roll, and the result is kept as a decision graph that trials then walk by table look-ups.
//! A small plan is compiled whole ([`fused`]); any other, phase by phase as it goes ([`lanes`]).

mod fused;
mod graph;
mod index;
mod kernel;
mod lanes;
mod layout;
mod lookup;
mod stage;
mod tally;
mod totals;
mod vector;

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::Control;
use super::dice::{BLOCK, Tray};
use crate::model::{Counts, Plan};
use fused::Fused;
use lanes::Lanes;
use tally::{EndingTally, ValueTally};

pub use totals::totals;
pub use vector::{NO_VALUE, Values};

/// Bytes of decision graphs that one thread keeps. Past that, rules are called directly.
const CACHE_BYTES: usize = 48 << 20;

/// Plays blocks of trials under every variant, and counts.
trait Tally {
    /// Counts the first `trials` trials of the block that `tray` is turned to.
    fn play(&mut self, tray: &mut Tray, trials: usize);
    fn counts(self) -> Vec<Counts>;
}

/// Plays `trials`, which begin at a block's start, under each plan, the first the baseline.
/// Gives each plan's counts, and where the trials played end: sooner only if it was stopped.
pub fn sample(
    plans: &[Plan],
    seed: u64,
    trials: Range<u64>,
    threads: usize,
    control: Control,
) -> (Vec<Counts>, u64) {
    let run = Run { seed, trials, threads, control };
    match Fused::all(plans, run.trials.end - run.trials.start) {
        Some(fused) => run.spread(|| EndingTally::new(plans, &fused)),
        None => run.spread(|| ValueTally::new(plans, CACHE_BYTES)),
    }
}

struct Run<'a> {
    seed: u64,
    trials: Range<u64>,
    threads: usize,
    control: Control<'a>,
}

impl Run<'_> {
    /// Threads take blocks in order and finish each one that they take, so the trials played
    /// are always the first so many.
    fn spread<T: Tally>(&self, new_tally: impl Fn() -> T + Sync) -> (Vec<Counts>, u64) {
        let Range { start, end } = self.trials;
        let next = AtomicU64::new(start);
        let work = |_| {
            let (mut tally, mut tray) = (new_tally(), Tray::new(self.seed));
            let (mut unreported, mut reported) = (0, 0);
            while !self.control.is_stopped() {
                let first = next.fetch_add(BLOCK as u64, Ordering::Relaxed);
                if first >= end {
                    break;
                }
                let trials = (end - first).min(BLOCK as u64);
                tray.turn_to(first / BLOCK as u64);
                tally.play(&mut tray, trials as usize);
                unreported += trials;
                // Often at first, in case blocks are slow; then seldom enough to cost nothing.
                if unreported >= (reported / 64).min(64 * BLOCK as u64) {
                    reported += unreported;
                    (self.control.progress)(std::mem::take(&mut unreported));
                }
            }
            (self.control.progress)(unreported);
            tally.counts()
        };
        let threads = self.threads.min((end - start).div_ceil(BLOCK as u64) as usize).max(1);
        let parts: Vec<Vec<Counts>> =
            (0..threads).into_par_iter().with_max_len(1).map(work).collect();
        let counts = parts.into_iter().reduce(Counts::merge_each).unwrap_or_default();
        (counts, next.into_inner().min(end))
    }
}

/// The counts by each fast path that applies, to be tested against the plain engine: phase by
/// phase with room for its graphs and with hardly any, and compiled whole.
#[cfg(test)]
pub fn sample_every_way(plans: &[Plan], seed: u64, trials: u64) -> Vec<Vec<Counts>> {
    let run = Run { seed, trials: 0..trials, threads: 2, control: Control::NONE };
    let fused: Option<Vec<Fused>> =
        plans.iter().map(|plan| Fused::of(&plan.program, 5_000)).collect();
    let by_phase = [CACHE_BYTES, 4_000].map(|bytes| run.spread(|| ValueTally::new(plans, bytes)).0);
    by_phase
        .into_iter()
        .chain(fused.map(|fused| run.spread(|| EndingTally::new(plans, &fused)).0))
        .collect()
}

/// Hands `visit` every metric's value in each of `trials`, which begin at a block's start: a
/// block at a time, with its first trial, the plan's index, and a column for each metric.
pub fn each_block<B>(
    plans: &[Plan],
    seed: u64,
    trials: Range<u64>,
    mut visit: impl FnMut(u64, usize, &[&[i64]]) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let mut tray = Tray::new(seed);
    let mut players: Vec<Lanes> =
        plans.iter().map(|plan| Lanes::new(plan, CACHE_BYTES / plans.len())).collect();
    let mut columns: Vec<Values> = Vec::new();
    for first in trials.clone().step_by(BLOCK) {
        let count = (trials.end - first).min(BLOCK as u64) as usize;
        tray.turn_to(first / BLOCK as u64);
        for (index, (plan, lanes)) in plans.iter().zip(&mut players).enumerate() {
            lanes.play(&mut tray);
            columns.resize(plan.gauges.len(), [0; BLOCK]);
            let gauges = plan.gauges.iter().zip(&mut columns);
            gauges.for_each(|(gauge, values)| lanes.read(gauge, values));
            let columns = &columns.iter().map(|values| &values[..count]).collect::<Vec<_>>();
            visit(first, index, columns)?;
        }
    }
    ControlFlow::Continue(())
}
