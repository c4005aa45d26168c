//! Plays any game: sampled, exact or replayed; and finds its best choices. Knows no game.

/// Compiles each function for AVX-512, for AVX2 and for any machine, and picks one at run time.
macro_rules! vectorized {
    ($($function:item)*) => {$(
        #[multiversion::multiversion(targets(
            "x86_64+avx512f+avx512bw+avx512dq+avx512vl+bmi1+bmi2+popcnt",
            "x86_64+avx2+bmi1+bmi2+popcnt",
        ))]
        $function
    )*};
}

pub mod best;
pub mod dice;
pub mod exact;
mod explore;
mod groups;
pub mod plain;
pub mod possible;
mod rows;
pub mod sample;
pub mod stalemate;

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// A long run's line to whoever started it.
#[derive(Clone, Copy)]
pub struct Control<'a> {
    /// Set to ask the run to stop.
    pub stop: &'a AtomicBool,
    /// Set once another part of the run has failed, so that this one need not go on.
    pub failed: &'a AtomicBool,
    /// Told of each further number of trials done.
    pub progress: &'a (dyn Fn(u64) + Sync),
    /// The time since the run began, to pace it. One that stands still will do.
    pub clock: &'a (dyn Fn() -> Duration + Sync),
}

impl Control<'_> {
    /// For a run that nobody watches.
    pub const NONE: Control<'static> = {
        static NEVER: AtomicBool = AtomicBool::new(false);
        Control { stop: &NEVER, failed: &NEVER, progress: &|_| {}, clock: &|| Duration::ZERO }
    };

    pub fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed) || self.failed.load(Ordering::Relaxed)
    }
}
