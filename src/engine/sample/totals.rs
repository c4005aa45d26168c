//! Each metric's total in each batch of trials, from which any sum of means gets its error.

use std::ops::{ControlFlow, Range};

use super::fused::Fused;
use super::{NO_VALUE, each_block};
use crate::engine::Control;
use crate::engine::dice::{BLOCK, Tray};
use crate::model::Plan;

/// For each metric and batch, the total of its values and the trials in which it has one.
pub type Totals = Vec<Vec<(i128, u64)>>;

/// Plays the first `trials` in batches of `size`. `None` if it is stopped.
pub fn totals(plan: &Plan, seed: u64, trials: u64, size: u64, control: Control) -> Option<Totals> {
    let plans = std::slice::from_ref(plan);
    let mut totals = vec![vec![(0, 0); trials.div_ceil(size) as usize]; plan.metrics.len()];
    let Some(fused) = Fused::all(plans, trials).and_then(|mut all| all.pop()) else {
        let _: ControlFlow<()> =
            each_block(plans, seed, 0..trials, control, |first, _, columns| {
                for (batches, values) in totals.iter_mut().zip(columns) {
                    for (batch, lanes) in pieces(first, values.len(), size) {
                        let (total, count) = sum(&values[lanes]);
                        batches[batch].0 += i128::from(total);
                        batches[batch].1 += count;
                    }
                }
                ControlFlow::Continue(())
            });
        return (!control.is_stopped()).then_some(totals);
    };
    let (mut tray, mut endings) = (Tray::new(seed), [0; BLOCK]);
    let mut seen = vec![0_u64; fused.endings.len()];
    for first in (0..trials).step_by(BLOCK) {
        if control.is_stopped() {
            return None;
        }
        tray.turn_to(first / BLOCK as u64);
        fused.play(&mut tray, &mut endings);
        for (batch, lanes) in pieces(first, (trials - first).min(BLOCK as u64) as usize, size) {
            let end = first + lanes.end as u64;
            endings[lanes].iter().for_each(|&ending| seen[ending as usize] += 1);
            if end < trials && !end.is_multiple_of(size) {
                continue;
            }
            for (ending, times) in seen.iter_mut().enumerate().filter(|(_, times)| **times > 0) {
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

/// The batches that `count` trials from `first` fall in, each with its part of those trials.
fn pieces(first: u64, count: usize, size: u64) -> impl Iterator<Item = (usize, Range<usize>)> {
    let end = first + count as u64;
    (first / size..end.div_ceil(size)).map(move |batch| {
        let lane = |trial: u64| (trial.clamp(first, end) - first) as usize;
        (batch as usize, lane(batch * size)..lane((batch + 1) * size))
    })
}

/// The total of the values that there are, and their number.
fn sum(values: &[i64]) -> (i64, u64) {
    let (mut total, mut count) = (0, 0);
    for &value in values {
        total += if value == NO_VALUE { 0 } else { value };
        count += u64::from(value != NO_VALUE);
    }
    (total, count)
}
