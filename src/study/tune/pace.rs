//! When a search must stop. Each part has a set amount of work, so that what it finds does not depend on
//! the machine unless the time runs out.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::engine::Control;

pub struct Pace<'a> {
    pub control: Control<'a>,
    pub deadline: Duration,
    was_cut: AtomicBool,
}

impl<'a> Pace<'a> {
    pub fn until(deadline: Duration, control: Control<'a>) -> Self {
        Pace { control, deadline, was_cut: AtomicBool::new(false) }
    }

    pub fn is_over(&self) -> bool {
        let is_over = self.control.is_stopped() || (self.control.clock)() >= self.deadline;
        if is_over {
            self.was_cut.store(true, Ordering::Relaxed);
        }
        is_over
    }

    /// Whether any work was left undone for want of time.
    pub fn was_cut(&self) -> bool {
        self.was_cut.load(Ordering::Relaxed)
    }

    /// Units of some tens of nanoseconds.
    pub fn allow(&self, work: u64) -> Allowance<'_> {
        Allowance { pace: self, left: work }
    }
}

pub struct Allowance<'a> {
    pace: &'a Pace<'a>,
    left: u64,
}

impl Allowance<'_> {
    /// `None` once it is spent.
    #[inline]
    pub fn spend(&mut self, work: usize) -> Option<()> {
        const BETWEEN_LOOKS: u32 = 16;
        let had = self.left;
        self.left = had.saturating_sub(work as u64);
        if had >> BETWEEN_LOOKS != self.left >> BETWEEN_LOOKS && self.pace.is_over() {
            self.left = 0;
        }
        (self.left > 0).then_some(())
    }
}
