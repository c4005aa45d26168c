//! Any text as a scenario; played too, both ways, if it is valid.

#![no_main]

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::time::Duration;

use crtlab::{Method, Options, Scenario, Source};

const TABLE: &str = "Die,1:1,2:1\n1-2,Dr,DR\n3-4,1/0,EX\n5-6,-,DE";

/// A valid scenario may take hours, and must stop when it is asked to.
fn play(scenario: &Scenario) {
    let (stop, (done, wait)) = (&AtomicBool::new(false), mpsc::channel::<()>());
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let _ = wait.recv_timeout(Duration::from_millis(20));
            stop.store(true, Ordering::Relaxed);
        });
        let report = scenario.run_with(stop, |_| {});
        drop(done);
        for estimate in
            report.iter().flat_map(|report| report.rows().filter_map(|row| row.estimate()))
        {
            let (low, high) = estimate.interval.unwrap_or((estimate.mean, estimate.mean));
            let slack = 1e-9 * estimate.mean.abs();
            assert!(low - slack <= estimate.mean && estimate.mean <= high + slack, "{estimate:?}");
        }
    });
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut options = Options::default();
    options.trials = Some(5);
    options.method =
        Some(if text.len().is_multiple_of(2) { Method::Exact } else { Method::MonteCarlo });
    let source = Source::memory([("fuzz.toml", text), ("t.csv", TABLE)]);
    match Scenario::read(&source, "fuzz.toml", &options) {
        Ok(scenario) => play(&scenario),
        Err(error) => assert!(error.to_string().starts_with("error: ")),
    }
});
