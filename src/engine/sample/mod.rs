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
mod queue;
mod sharing;
mod stage;
mod tally;
mod totals;
mod vector;

use std::ops::{ControlFlow, Range};

use rayon::prelude::*;

use super::Control;
use super::dice::{BLOCK, Tray};
use super::rows::Rows;
use crate::model::{Counts, Plan, Program};
use fused::Fused;
use lanes::Lanes;
use queue::Queue;
use tally::{EndingTally, ValueTally};

pub use totals::{Batches, Totals};
pub use vector::{NO_VALUE, Values};

/// Bytes of decision graphs that one thread keeps. Past that, rules are called directly.
const CACHE_BYTES: usize = 48 << 20;

/// Plays blocks of trials under every variant, and counts.
trait Tally {
    /// Plays a block of the queue's, to which `tray` is turned. Tells whether it was counted.
    fn play(&mut self, tray: &mut Tray, block: &Range<u64>, queue: &Queue) -> bool;
    fn counts(self) -> Vec<Counts>;
}

/// Plays `trials`, which begin at a block's start, under each plan, the first the baseline.
/// Gives each plan's counts, and where the trials played end: sooner only if it was stopped,
/// or something overflowed.
pub fn sample(
    plans: &[Plan],
    seed: u64,
    trials: Range<u64>,
    threads: usize,
    control: Control,
) -> (Vec<Counts>, u64) {
    let run = Run { seed, trials, threads: threads.min(room_for_threads(plans)), control };
    match Fused::all(plans, run.trials.end - run.trials.start) {
        Some(fused) => run.spread(|| EndingTally::new(plans, &fused)),
        None => run.spread(|| ValueTally::new(plans, CACHE_BYTES)),
    }
}

/// Each thread has a block's state and each phase's graph to itself. That matters only where
/// thousands of steps are written out.
fn room_for_threads(plans: &[Plan]) -> usize {
    const ALL_THREADS: usize = 1 << 30;
    let bytes = |plan: &Plan| 400 * plan.program.start.len() + 1000 * plan.program.phases.len();
    ALL_THREADS / plans.iter().map(bytes).sum::<usize>().max(1)
}

/// Every state in which a trial can end, if they are quickly listed.
pub(super) fn endings(program: &Program) -> Option<Rows> {
    Fused::of(program, 20_000).map(|fused| fused.endings)
}

struct Run<'a> {
    seed: u64,
    trials: Range<u64>,
    threads: usize,
    control: Control<'a>,
}

impl Run<'_> {
    fn spread<T: Tally>(&self, new_tally: impl Fn() -> T + Sync) -> (Vec<Counts>, u64) {
        let Range { start, end } = self.trials;
        let queue = Queue::new(start..end, self.control);
        let work = |_| {
            let (mut tally, mut tray) = (new_tally(), Tray::new(self.seed));
            let (mut unreported, mut reported) = (0, 0);
            while let Some(block) = queue.take() {
                tray.turn_to(block.start / BLOCK as u64);
                tally.play(&mut tray, &block, &queue);
                unreported += block.end - block.start;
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
        (counts, queue.reached())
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

/// Shows `visit` each block of `trials`, which begin at a block's start, until it is stopped: the
/// block's first trial, the plan's index, and a column of values for each metric.
pub fn each_block<B>(
    plans: &[Plan],
    seed: u64,
    trials: Range<u64>,
    control: Control,
    mut visit: impl FnMut(u64, usize, &[&[i64]]) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let (mut tray, queue) = (Tray::new(seed), Queue::new(trials, control));
    let (mut players, mut columns) = (Lanes::for_each(plans, CACHE_BYTES), Vec::new());
    while let Some(block) = queue.take() {
        tray.turn_to(block.start / BLOCK as u64);
        if players.iter_mut().all(|lanes| lanes.play(&mut tray, &|| control.is_stopped())) {
            show(plans, &players, &block, &mut columns, &mut visit)?;
        }
    }
    ControlFlow::Continue(())
}

/// As [`sample`] on one thread, showing `visit` each block that is counted.
pub fn sample_showing<B>(
    plans: &[Plan],
    seed: u64,
    trials: Range<u64>,
    control: Control,
    mut visit: impl FnMut(u64, usize, &[&[i64]]) -> ControlFlow<B>,
) -> ControlFlow<B, (Vec<Counts>, u64)> {
    let (mut tray, queue) = (Tray::new(seed), Queue::new(trials, control));
    let (mut tally, mut columns) = (ValueTally::new(plans, CACHE_BYTES), Vec::new());
    while let Some(block) = queue.take() {
        tray.turn_to(block.start / BLOCK as u64);
        if tally.play(&mut tray, &block, &queue) {
            show(plans, &tally.players, &block, &mut columns, &mut visit)?;
            (control.progress)(block.end - block.start);
        }
    }
    ControlFlow::Continue((tally.counts(), queue.reached()))
}

/// `columns` is room to work in.
fn show<B>(
    plans: &[Plan],
    players: &[Lanes],
    block: &Range<u64>,
    columns: &mut Vec<Values>,
    visit: &mut impl FnMut(u64, usize, &[&[i64]]) -> ControlFlow<B>,
) -> ControlFlow<B> {
    for (index, (plan, lanes)) in plans.iter().zip(players).enumerate() {
        columns.resize(plan.gauges.len(), [0; BLOCK]);
        plan.gauges.iter().zip(&mut *columns).for_each(|(gauge, values)| lanes.read(gauge, values));
        let played = columns.iter().map(|values| &values[..(block.end - block.start) as usize]);
        visit(block.start, index, &played.collect::<Vec<_>>())?;
    }
    ControlFlow::Continue(())
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

    use super::*;
    use crate::model::{Builder, Gauge, amount};

    #[test]
    fn a_stop_gives_up_the_block_under_way() {
        static STOP: AtomicBool = AtomicBool::new(false);
        static LAST_PASS: AtomicU64 = AtomicU64::new(0);
        let mut plan = Builder::default();
        let passes = plan.slot(0);
        plan.repeat(100_000, |plan| {
            plan.phase().updates([passes]).rule(move |play| {
                play.add(passes, 1);
                LAST_PASS.fetch_max(play.get(passes) as u64, Ordering::Relaxed);
                STOP.fetch_or(play.get(passes) == 50, Ordering::Relaxed);
            });
        });
        plan.metric(&Arc::default(), &amount("passes", "", ""), Gauge::sum([passes]));
        let control = Control { stop: &STOP, ..Control::NONE };
        let (_, reached) = sample(&[plan.plan], 1, 0..20, 1, control);
        assert_eq!((reached, LAST_PASS.load(Ordering::Relaxed)), (0, 50));
    }
}
