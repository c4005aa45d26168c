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
    pub const NONE: Watch<'static> =
        Watch { stop: Control::NONE.stop, clock: Control::NONE.clock, progress: &|_| {} };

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
        check_size(scenario)?;
        let noun = if scenario.method == Method::Exact { "case" } else { "trial" };
        self.over(Some(scenario.workload()), noun, |control| {
            study::run(scenario, Effort::default(), control)
        })
    }
}

pub(super) fn check_size(scenario: &Scenario) -> Result<(), Fault> {
    let rows = study::foreseen_rows(scenario);
    if rows <= limits::WORKBENCH_ROWS {
        return Ok(());
    }
    let (rows, limit) = (grouped(rows), grouped(limits::WORKBENCH_ROWS));
    let cause = format!("this has {rows} figures to find, over the workbench's limit of {limit}");
    Err(Fault::general(
        cause,
        "sweep fewer values, or keep fewer metrics; or save it, and use `crtlab run`",
    ))
}
