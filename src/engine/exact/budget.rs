//! How far the engine goes before it gives up.

use crate::engine::Control;
use crate::model::limits;

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub bytes: usize,
    /// In units of about a nanosecond, for each group of metrics.
    pub work: u64,
    /// The work is for all of a plan's groups together.
    pub is_for_all: bool,
}

impl Budget {
    pub const FULL: Budget =
        Budget { bytes: limits::EXACT_BYTES, work: limits::EXACT_WORK, is_for_all: false };
    /// About what sampling would cost a study that plays many times over.
    pub const CHEAP: Budget = Budget { work: 20_000_000, ..Budget::FULL };

    /// With no more room than any number of threads may each take at once.
    pub fn small(self) -> Budget {
        Budget { bytes: self.bytes.min(24 << 20), ..self }
    }
}

/// What is left of a budget.
pub struct Meter<'a> {
    pub left: Budget,
    pub control: Control<'a>,
}

impl Meter<'_> {
    /// Takes `work`, and `bytes` for good. `None` if either has run out, or the run is stopped.
    /// Work that runs out is left at 0, which tells the two apart.
    pub fn spend(&mut self, work: usize, bytes: usize) -> Option<()> {
        let left = self.left.work.checked_sub(work as u64);
        self.left.work = left.unwrap_or(0);
        left?;
        self.left.bytes = self.left.bytes.checked_sub(bytes)?;
        (!self.control.is_stopped()).then_some(())
    }

    /// Whether there is room for `bytes` that are held only for a while.
    pub fn fits(&self, bytes: usize) -> Option<()> {
        (bytes <= self.left.bytes).then_some(())
    }
}

#[derive(Clone, Debug)]
pub enum Unsolved {
    /// The budget ran out at this step: its room, with this many states, or else its work.
    TooLarge {
        step: String,
        states: Option<usize>,
    },
    Stopped,
}
