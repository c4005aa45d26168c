//! `crtlab check`

use std::path::PathBuf;

use super::console::{self, Exit};
use super::flags::{self, Changes, Engine, Format};
use super::signals;
use super::watch::{unless_stopped, watched, workload};
use crate::engine::Control;
use crate::model::{DICE_VERSION, Error, Fault, Faults, Method, Place, Results, same};
use crate::report::drift::{Baseline, Detail, Entry, Status, page};
use crate::report::junit;
use crate::scenario::Scenario;
use crate::store::PendingFiles;
use crate::store::baseline::Files;
use crate::study::drift::{self, Dice, Key, Relation, Snapshot, Standard};
use crate::study::{self, Effort};

/// Fail if results have drifted from their stored baselines, or miss a target
#[derive(clap::Args)]
#[command(after_help = "Example:\n  crtlab check scenarios/*.toml --update\n  \
                        crtlab check scenarios/*.toml --junit check.xml")]
#[command(mut_args(Format::among([Format::Table, Format::Markdown])))]
pub struct Args {
    /// Scenario files
    #[arg(required = true, value_name = "SCENARIO")]
    scenarios: Vec<PathBuf>,
    /// Write the baselines instead of comparing with them
    #[arg(long)]
    update: bool,
    /// The folder of the baselines
    #[arg(long, value_name = "DIR", default_value = "reports/baselines")]
    baseline: PathBuf,
    /// Let a probability change by this many percentage points [default: the scenario's, or 0]
    #[arg(long, value_name = "POINTS", value_parser = tolerance, allow_negative_numbers = true)]
    tolerance: Option<f64>,
    /// The chance that noise fails the whole command
    #[arg(long, value_name = "RATE", value_parser = alpha, default_value = "0.001")]
    alpha: f64,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    engine: Engine,
    /// What is printed
    #[arg(long)]
    format: Format,
    /// List at most this many moves for each scenario
    #[arg(long, value_name = "N", default_value_t = 20)]
    top: usize,
    /// Also write the findings as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

fn tolerance(text: &str) -> Result<f64, String> {
    let points = text.trim().trim_end_matches('%').trim().parse().ok();
    let points = points.filter(|points| (0.0..100.0).contains(points));
    points.ok_or("write percentage points from 0 to under 100, such as 0.1".into())
}

fn alpha(text: &str) -> Result<f64, String> {
    let (number, whole) = text.trim().strip_suffix('%').map_or((text, 1.0), |rest| (rest, 100.0));
    let rate = number.trim().parse().ok().map(|rate: f64| rate / whole);
    let rate = rate.filter(|&rate| rate > 0.0 && rate < 1.0);
    rate.ok_or("write a chance above 0 and below 1, such as 0.001".into())
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    signals::catch_interrupts();
    let junit = args.junit()?;
    let mut entries = Vec::new();
    let outcome = args.load().and_then(|scenarios| match args.update {
        true => args.update(&scenarios, &mut entries),
        false => args.check(&scenarios, &mut entries),
    });
    let trouble = match &outcome {
        Ok(Exit::Interrupted) => Some("Stopped. No baseline was changed.".to_owned()),
        Ok(_) => None,
        Err(error) => Some(error.to_string()),
    };
    let filed = junit.zip(args.junit.as_ref()).map_or(Ok(()), |(file, path)| {
        file.write(path, |out| junit::write(&entries, trouble.as_deref(), out))?;
        file.commit()
    });
    let warnings: Vec<Fault> = entries.iter().flat_map(|entry| entry.warnings.clone()).collect();
    let mut printed = Ok(());
    if !entries.is_empty() {
        printed = console::show(&page(entries, trouble.is_none()), args.format);
    }
    console::warn(&warnings);
    let exit = outcome?;
    trouble.into_iter().for_each(console::note);
    filed.map_err(Error::from).and(printed).map(|()| exit)
}

impl Args {
    fn junit(&self) -> Result<Option<PendingFiles>, Error> {
        let Some(path) = &self.junit else { return Ok(None) };
        // In `--junit scenarios/*.toml`, the first scenario would be written over.
        let ending = path.extension().unwrap_or_default();
        if ["toml", "csv", "json"].iter().any(|input| ending.eq_ignore_ascii_case(input)) {
            let place = Place::file(path);
            let cause = "--junit names a file that looks like a scenario, a table or a baseline";
            return Err(Fault::new(place, cause, "name one such as check.xml").into());
        }
        let mut file = PendingFiles::new("--junit");
        file.add(&[path])?;
        Ok(Some(file))
    }

    fn load(&self) -> Result<Vec<Scenario>, Error> {
        self.engine.start()?;
        let mut scenarios = flags::load_all(&self.scenarios, &self.engine.options(&self.changes))?;
        for scenario in &mut scenarios {
            if self.engine.metrics.is_empty() && !scenario.check.metrics.is_empty() {
                scenario.filter = scenario.check.metrics.clone();
            }
            scenario.warnings.extend(self.engine.unheeded(scenario));
        }
        Ok(scenarios)
    }

    fn files(&self, scenario: &Scenario) -> Files {
        Files::new(&self.baseline, &scenario.stem)
    }

    /// No baseline is replaced until every new one is whole.
    fn update(&self, scenarios: &[Scenario], entries: &mut Vec<Entry>) -> Result<Exit, Error> {
        let mut pending = PendingFiles::new("--baseline");
        let mut checked = scenarios.iter().filter(|own| !own.check.skip);
        checked.try_for_each(|own| self.files(own).prepare(&mut pending))?;
        let mut written = Vec::new();
        for scenario in scenarios {
            if scenario.check.skip {
                written.push(Entry::skipped(scenario));
                continue;
            }
            let Some(results) = play(scenario)? else { return Ok(Exit::Interrupted) };
            let files = self.files(scenario);
            let outcome = files.write(&pending, &results, signals::is_interrupted);
            if signals::is_interrupted() {
                return Ok(Exit::Interrupted);
            }
            outcome?;
            written.push(Entry::updated(scenario, &results, &files.figures));
        }
        pending.commit()?;
        entries.extend(written);
        Ok(Exit::Done)
    }

    fn check(&self, scenarios: &[Scenario], entries: &mut Vec<Entry>) -> Result<Exit, Error> {
        if self.baseline.is_file() {
            let place = Place::file(&self.baseline);
            let cause = "--baseline takes a folder, and this is a file";
            return Err(Fault::new(place, cause, "name the folder that holds the baselines").into());
        }
        let faults = Faults::default();
        let read =
            |own: &Scenario| (!own.check.skip).then(|| faults.keep(self.files(own).read()))?;
        let baselines: Vec<Option<Baseline>> = scenarios.iter().map(read).collect();
        faults.check()?;
        // Equal shares of the false alarms, so that a large sweep does not blunt the others' tests.
        let sides =
            scenarios.iter().zip(&baselines).filter_map(|(own, old)| Some((own, old.as_ref()?)));
        let noisy = sides.filter(|(own, old)| may_be_noisy(own, old));
        let alpha = self.alpha / noisy.count().max(1) as f64;
        for (scenario, baseline) in scenarios.iter().zip(baselines) {
            let Some(baseline) = baseline else {
                entries.push(Entry::skipped(scenario));
                continue;
            };
            let Some(results) = play(scenario)? else { return Ok(Exit::Interrupted) };
            entries.push(self.compare(scenario, &results, &baseline, alpha)?);
        }
        let fails = entries.iter().any(|entry| entry.status() == Status::Failed);
        Ok(match fails {
            _ if signals::is_interrupted() => Exit::Interrupted,
            true => Exit::Found,
            false => Exit::Done,
        })
    }

    fn compare(
        &self,
        scenario: &Scenario,
        results: &Results,
        baseline: &Baseline,
        alpha: f64,
    ) -> Result<Entry, Fault> {
        let is_narrowed = !self.engine.metrics.is_empty() || !scenario.check.metrics.is_empty();
        let is_asked = |key: &Key| {
            let is_run = || scenario.variants.iter().any(|own| same(&own.name, &key.variant));
            (!is_narrowed || scenario.filter.keeps(&key.metric))
                && (self.changes.variants.is_empty() || is_run())
        };
        let tolerance = self.tolerance.or(scenario.check.tolerance).unwrap_or(0.0) / 100.0;
        let standard = Standard { alpha, tolerance };
        let drift = drift::compare(&baseline.snapshot, &Snapshot::of(results), is_asked, standard);
        let files = self.files(scenario);
        if !drift.is_found() && drift.compared == 0 {
            let cause = "the baseline has none of the variants and metrics that were asked for";
            let cure = "ask for some that it has, or write it again with `--update`";
            return Err(Fault::new(Place::file(&files.figures), cause, cure));
        } else if !drift.is_found() && drift.tolerated == 0 && baseline.is_altered {
            return Err(files.mismatch());
        }
        let detail = Detail { alpha: self.alpha, top: self.top, switches: &scenario.game.switches };
        Ok(Entry::compared(results, baseline, &drift, detail))
    }
}

/// With `auto` it is not yet known which method will be used.
fn may_be_noisy(scenario: &Scenario, baseline: &Baseline) -> bool {
    let dice = Dice { version: DICE_VERSION, seed: scenario.seed, trials: scenario.trials };
    let is_noisy = |dice| Relation::of(baseline.snapshot.dice, dice).is_noisy();
    (scenario.method != Method::Exact && is_noisy(Some(dice)))
        || (scenario.method != Method::MonteCarlo && is_noisy(None))
}

/// `None` if it was stopped: part of a run is no use here.
fn play(scenario: &Scenario) -> Result<Option<Results>, Error> {
    let run = |control: Control| study::run(scenario, Effort::default(), control);
    let results = unless_stopped(watched(&scenario.stem, workload(scenario), run))?;
    Ok(results.filter(|own| own.finished && !signals::is_interrupted()))
}
