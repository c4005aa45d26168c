//! Deals blocks out to threads, so that the trials counted are always the first so many.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::engine::Control;
use crate::engine::dice::BLOCK;

pub struct Queue<'a> {
    next: AtomicU64,
    end: u64,
    is_closed: AtomicBool,
    control: Control<'a>,
    marks: Mutex<Marks>,
}

struct Marks {
    /// Where the last block that was counted ends.
    counted: u64,
    /// Where the first that was given up begins.
    given_up: u64,
}

impl<'a> Queue<'a> {
    pub fn new(Range { start, end }: Range<u64>, control: Control<'a>) -> Self {
        let marks = Mutex::new(Marks { counted: start, given_up: end });
        Queue { next: AtomicU64::new(start), end, is_closed: false.into(), control, marks }
    }

    /// The trials of the next block, unless the run is over or stopped.
    pub fn take(&self) -> Option<Range<u64>> {
        let next = || self.next.fetch_add(BLOCK as u64, Ordering::Relaxed);
        let is_over = self.control.is_stopped() || self.is_closed.load(Ordering::Relaxed);
        let first = (!is_over).then(next).filter(|&first| first < self.end)?;
        Some(first..self.end.min(first + BLOCK as u64))
    }

    /// Deals no more, since the run is going to be refused.
    pub fn close(&self) {
        self.is_closed.store(true, Ordering::Relaxed);
    }

    /// A stopped run gives up a block under way, unless a later one has been counted.
    pub fn gives_up(&self, block: &Range<u64>) -> bool {
        self.control.is_stopped() && {
            let mut marks = self.marks();
            let is_last = marks.counted <= block.start;
            if is_last {
                marks.given_up = marks.given_up.min(block.start);
            }
            is_last
        }
    }

    /// Whether to count a block that could have been given up: not if an earlier one was.
    pub fn counts(&self, block: &Range<u64>) -> bool {
        let mut marks = self.marks();
        let counts = block.start < marks.given_up;
        if counts {
            marks.counted = marks.counted.max(block.end);
        }
        counts
    }

    /// Where the trials that were counted end, once every thread is done.
    pub fn reached(&self) -> u64 {
        self.marks().given_up.min(self.next.load(Ordering::Relaxed))
    }

    fn marks(&self) -> MutexGuard<'_, Marks> {
        self.marks.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn a_stop_leaves_no_gap_among_the_blocks_counted() {
        let stop = AtomicBool::new(false);
        let queue = Queue::new(0..10_000, Control { stop: &stop, ..Control::NONE });
        let [first, second, third, fourth] = [(); 4].map(|()| queue.take().unwrap());
        assert!(queue.counts(&second) && !queue.gives_up(&third));
        stop.store(true, Ordering::Relaxed);
        assert!(!queue.gives_up(&first) && queue.gives_up(&third));
        assert!(queue.counts(&first) && !queue.counts(&fourth));
        assert_eq!((queue.take(), queue.reached()), (None, 2048));
    }
}
