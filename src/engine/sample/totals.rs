//! Each metric's total in each batch of trials, from which any sum of means gets its error.

use std::ops::Range;
use std::sync::atomic::{AtomicI32, Ordering};

use super::fused::Fused;
use super::lanes::Lanes;
use super::{CACHE_BYTES, vector};
use crate::engine::Control;
use crate::engine::dice::{BLOCK, Tray};
use crate::model::Plan;

/// For each metric and batch, the total of its values and the trials in which it has one.
pub type Totals = Vec<Vec<(i128, u64)>>;

/// Plays the same trials under many plans of one scenario.
pub struct Batches<'a> {
    seed: u64,
    trials: u64,
    size: u64,
    control: Control<'a>,
    /// How many more plans have been too large to compile whole than have not.
    too_large: AtomicI32,
}

impl<'a> Batches<'a> {
    /// The first `trials`, in batches of `size`.
    pub fn new(seed: u64, trials: u64, size: u64, control: Control<'a>) -> Self {
        Batches { seed, trials, size, control, too_large: AtomicI32::new(0) }
    }

    /// The totals of each plan; `None` if it is stopped. A plan that can be shown to do the same as
    /// the last that was played is not played, so give those that are likely to together.
    pub fn totals(&self, plans: &[Plan]) -> Option<Vec<Totals>> {
        let (mut all, mut last): (Vec<Totals>, Option<(usize, Lanes)>) = Default::default();
        for plan in plans {
            let twin =
                last.as_mut().and_then(|(at, lanes)| lanes.would_repeat(plan).then_some(*at));
            all.push(if let Some(twin) = twin {
                all[twin].clone()
            } else if let Some(fused) = self.compile(plan) {
                self.by_endings(plan, &fused)?
            } else {
                let lanes = &mut last.insert((all.len(), Lanes::new(plan, CACHE_BYTES))).1;
                self.by_values(plan, lanes)?
            });
        }
        Some(all)
    }

    /// It decides only the speed, so it may depend on the order in which threads come.
    fn compile(&self, plan: &Plan) -> Option<Fused> {
        const ENOUGH_TRIES: i32 = 8;
        (self.too_large.load(Ordering::Relaxed) < ENOUGH_TRIES).then_some(())?;
        let fused =
            Fused::all(std::slice::from_ref(plan), self.trials).and_then(|mut all| all.pop());
        self.too_large.fetch_add(if fused.is_some() { -1 } else { 1 }, Ordering::Relaxed);
        fused
    }

    fn empty(&self, plan: &Plan) -> Totals {
        vec![vec![(0, 0); self.trials.div_ceil(self.size) as usize]; plan.metrics.len()]
    }

    /// Each block's first trial, and how many it has.
    fn blocks(&self) -> impl Iterator<Item = (u64, usize)> {
        (0..self.trials)
            .step_by(BLOCK)
            .map(|first| (first, (self.trials - first).min(BLOCK as u64) as usize))
    }

    fn by_values(&self, plan: &Plan, lanes: &mut Lanes) -> Option<Totals> {
        let (mut totals, mut tray, mut values) =
            (self.empty(plan), Tray::new(self.seed), [0; BLOCK]);
        for (first, count) in self.blocks() {
            tray.turn_to(first / BLOCK as u64);
            lanes.play(&mut tray, &|| self.control.is_stopped()).then_some(())?;
            for (batches, gauge) in totals.iter_mut().zip(&plan.gauges) {
                lanes.read(gauge, &mut values);
                for (batch, lanes) in pieces(first, count, self.size) {
                    let (total, count) = vector::sum_present(&values[lanes]);
                    batches[batch].0 += i128::from(total);
                    batches[batch].1 += count;
                }
            }
        }
        Some(totals)
    }

    fn by_endings(&self, plan: &Plan, fused: &Fused) -> Option<Totals> {
        let (mut totals, mut tray, mut endings) =
            (self.empty(plan), Tray::new(self.seed), [0; BLOCK]);
        let mut seen = vec![0_u64; fused.endings.len()];
        for (first, count) in self.blocks() {
            if self.control.is_stopped() {
                return None;
            }
            tray.turn_to(first / BLOCK as u64);
            fused.play(&mut tray, &mut endings);
            for (batch, lanes) in pieces(first, count, self.size) {
                let end = first + lanes.end as u64;
                endings[lanes].iter().for_each(|&ending| seen[ending as usize] += 1);
                if end < self.trials && !end.is_multiple_of(self.size) {
                    continue;
                }
                for (ending, times) in seen.iter_mut().enumerate().filter(|(_, times)| **times > 0)
                {
                    let (state, times) = (fused.endings.row(ending), std::mem::take(times));
                    for (batches, gauge) in totals.iter_mut().zip(&plan.gauges) {
                        if let Some(value) = gauge.read(|slot| state[slot.index()]) {
                            batches[batch].0 += i128::from(value) * i128::from(times);
                            batches[batch].1 += times;
                        }
                    }
                }
            }
        }
        Some(totals)
    }
}

/// The batches that `count` trials from `first` fall in, each with its part of those trials.
fn pieces(first: u64, count: usize, size: u64) -> impl Iterator<Item = (usize, Range<usize>)> {
    let end = first + count as u64;
    (first / size..end.div_ceil(size)).map(move |batch| {
        let lane = |trial: u64| (trial.clamp(first, end) - first) as usize;
        (batch as usize, lane(batch * size)..lane((batch + 1) * size))
    })
}
