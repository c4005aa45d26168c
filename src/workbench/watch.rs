//! The line between a long request and whoever waits for it.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use serde_json::json;

use crate::engine::Control;
use crate::model::{Error, Fault, Method, Results, counted, grouped, limits};
use crate::scenario::Scenario;
use crate::study::{self, Effort};

#[derive(Clone, Copy)]
pub struct Watch<'a> {
    pub stop: &'a AtomicBool,
    /// The time since the request came.
    pub clock: &'a (dyn Fn() -> Duration + Sync),
    /// Called often, and from any thread.
    pub progress: &'a (dyn Fn(Progress) + Sync),
    pub room: Room,
}

/// The largest run that is begun.
#[derive(Clone, Copy)]
pub struct Room {
    rows: u64,
    /// Of every case and variant together.
    trials: u64,
    /// Whose limit it is, and what can do more.
    words: [&'static str; 2],
}

impl Room {
    pub const COMPUTER: Room = Room {
        rows: limits::WORKBENCH_ROWS,
        trials: u64::MAX,
        words: ["the workbench", "save it, and use `crtlab run`"],
    };
    #[cfg(any(web, clippy))]
    pub const PHONE: Room = Room {
        rows: limits::PHONE_ROWS,
        trials: limits::PHONE_TRIALS,
        words: ["a phone", "export it, and use `crtlab serve` or `crtlab run` on a computer"],
    };

    pub(super) fn check(self, scenario: &Scenario) -> Result<(), Fault> {
        let trials = scenario.workload().saturating_mul(scenario.variants.len() as u64);
        let sizes = [
            (
                study::foreseen_rows(scenario),
                self.rows,
                "figures to find",
                "sweep fewer values, or keep fewer metrics",
            ),
            (trials, self.trials, "trials to play", "use fewer trials, cases or variants"),
        ];
        let Some((size, limit, what, cure)) =
            sizes.into_iter().find(|(size, limit, ..)| size > limit)
        else {
            return Ok(());
        };
        let [whose, instead] = self.words;
        let cause = format!(
            "this has {} {what}, over {whose}'s limit of {}",
            grouped(size),
            grouped(limit)
        );
        Err(Fault::general(cause, format!("{cure}; or {instead}")))
    }
}

#[derive(Clone, Copy)]
pub struct Progress {
    done: u64,
    total: Option<u64>,
    noun: &'static str,
}

impl Progress {
    pub fn json(self) -> String {
        let share = self.total.map(|total| self.done as f64 / total.max(1) as f64);
        let words = format!("{} played", counted(self.done, self.noun));
        json!({ "progress": { "share": share, "words": words } }).to_string()
    }
}

impl Watch<'_> {
    pub const NONE: Watch<'static> = Watch {
        stop: Control::NONE.stop,
        clock: Control::NONE.clock,
        progress: &|_| {},
        room: Room::COMPUTER,
    };

    /// Does `work`, which tells of each `noun` that it plays. Work that was stopped has no result.
    pub(super) fn over<T>(
        self,
        total: Option<u64>,
        noun: &'static str,
        work: impl FnOnce(Control) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let done = AtomicU64::new(0);
        let progress = |more| {
            (self.progress)(Progress {
                done: done.fetch_add(more, Ordering::Relaxed) + more,
                total,
                noun,
            });
        };
        let control =
            Control { stop: self.stop, clock: self.clock, progress: &progress, ..Control::NONE };
        let outcome = work(control);
        if control.is_stopped() { Err(Error::stopped()) } else { outcome }
    }

    pub(super) fn run(self, scenario: &Scenario) -> Result<Results, Error> {
        self.run_with(scenario, Effort::default())
    }

    pub(super) fn run_with(self, scenario: &Scenario, effort: Effort) -> Result<Results, Error> {
        self.room.check(scenario)?;
        let noun = if scenario.method == Method::Exact { "case" } else { "trial" };
        self.over(Some(scenario.workload()), noun, |control| study::run(scenario, effort, control))
    }
}
