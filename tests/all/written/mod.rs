//! Games in the rules language.

mod commands;
mod known;
mod language;
mod mistakes;

use crtlab::{Error, Method, Options, Report, Scenario, Source};

use crate::support::repo;

/// `files` are beside the scenario, and so are the bundled and the test rules.
pub fn run(scenario: &str, files: &[(&str, &str)], method: Method) -> Result<Report, Error> {
    let folders =
        ["scenarios/rules", "tests/data/written"].map(|own| std::fs::read_dir(repo(own)).unwrap());
    let kept = folders.into_iter().flatten().map(Result::unwrap);
    let kept = kept
        .map(|own| (own.file_name().into_string().unwrap(), std::fs::read(own.path()).unwrap()));
    let own = files
        .iter()
        .copied()
        .chain([("s.toml", scenario)])
        .map(|(name, text)| (name.into(), text.into()));
    let mut options = Options::default();
    (options.method, options.trials) = (Some(method), Some(TRIALS));
    Scenario::read(&Source::memory(kept.chain(own)), "s.toml", &options)?.run()
}

const TRIALS: u64 = 40_000;

/// Each metric's exact mean is as `expected`, and its sampled mean within 5 standard errors.
#[track_caller]
pub fn assert_means(scenario: &str, files: &[(&str, &str)], within: f64, expected: &[(&str, f64)]) {
    let [exact, sampled] = [Method::Exact, Method::MonteCarlo].map(|method| {
        run(scenario, files, method).unwrap_or_else(|error| panic!("{error}\n{scenario}"))
    });
    for &(metric, mean) in expected {
        let [exact, sampled] = [&exact, &sampled].map(|report| {
            let mut rows = report.rows();
            rows.find(|row| row.metric() == metric).expect(metric).estimate().unwrap()
        });
        let noise = 5.0 * exact.std_dev.unwrap() / (TRIALS as f64).sqrt();
        let context = format!("{metric} is not {mean} in\n{scenario}\n{files:?}");
        assert!((exact.mean - mean).abs() <= within, "{}: {context}", exact.mean);
        assert!(
            (sampled.mean - mean).abs() <= noise + within,
            "sampled {}: {context}",
            sampled.mean
        );
    }
}
