//! A long run's progress bar.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle};

use super::signals::STOP;
use crate::engine::Control;
use crate::model::{Error, FaultKind, Method, printable};
use crate::scenario::Scenario;

/// What one run of the scenario reports as progress in all, and what that counts.
pub fn workload(scenario: &Scenario) -> (Option<u64>, &'static str) {
    (Some(scenario.workload()), if scenario.method == Method::Exact { "cases" } else { "trials" })
}

/// Does `work` with a bar on standard error, if that is a terminal and the work takes a while.
/// With no `total`, it shows the count and the rate.
pub fn watched<T>(
    label: &str,
    (total, unit): (Option<u64>, &'static str),
    work: impl FnOnce(Control) -> T,
) -> T {
    const PATIENCE: Duration = Duration::from_millis(500);
    let template = match total {
        Some(_) => "{msg} {wide_bar} {percent}%  {rate}  {eta} left",
        None => "{msg} {human_pos} so far  {rate}",
    };
    let rate = move |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        let _ = write!(out, "{} {unit}/s", HumanCount(state.per_sec() as u64));
    };
    let style = ProgressStyle::with_template(template)
        .expect("the template is valid")
        .with_key("rate", rate);
    let label = printable(label);
    let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden())
        .with_style(style)
        .with_message(label);
    let (began, shown) = (Instant::now(), AtomicBool::new(false));
    let progress = |more| {
        if began.elapsed() > PATIENCE && !shown.swap(true, Ordering::Relaxed) {
            bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        bar.inc(more);
    };
    let outcome = work(Control {
        stop: &STOP,
        progress: &progress,
        clock: &|| began.elapsed(),
        ..Control::NONE
    });
    bar.finish_and_clear();
    outcome
}

/// `None` if it was stopped before there was a result.
pub fn unless_stopped<T>(outcome: Result<T, Error>) -> Result<Option<T>, Error> {
    match outcome {
        Err(error) if error.is(FaultKind::Stopped) => Ok(None),
        outcome => outcome.map(Some),
    }
}
