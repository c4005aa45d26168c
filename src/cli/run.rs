//! `crtlab run`

use std::path::{Path, PathBuf};

use super::console::{self, Exit};
use super::flags::{self, Changes, Engine, Format};
use super::watch::{self, unless_stopped, watched, workload};
use crate::engine::Control;
use crate::model::{Error, Fault, Method, Results, grouped, limits};
use crate::report::html;
use crate::scenario::Scenario;
use crate::store::{Folder, TrialsWriter};
use crate::study::{self, Effort};

/// Play scenarios under each rule variant, and compare the results
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  crtlab run leuthen.toml --variants original,smith --trials 10M"
)]
#[command(mut_args(Format::among(Format::PRINTED)))]
pub struct Args {
    /// Scenario files
    #[arg(required = true, value_name = "SCENARIO")]
    scenarios: Vec<PathBuf>,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    engine: Engine,
    /// Sample until every chance, and every difference of chances, is known to ± this many
    /// percentage points, such as 0.05%; --trials is then the most that it may take
    #[arg(long, value_name = "POINTS", value_parser = precision, conflicts_with = "exact")]
    precision: Option<f64>,
    /// Where each scenario's folder of results goes
    #[arg(long, value_name = "DIR", default_value = "reports")]
    out: PathBuf,
    /// What is printed: the comparison, the summary as CSV, or everything as JSON
    #[arg(long)]
    format: Format,
    /// Also write every trial to trials.parquet
    #[arg(long, conflicts_with = "exact")]
    keep_trials: bool,
    /// Open report.html in the browser
    #[arg(long)]
    open: bool,
    /// Redraw the stand-in tables this many times, such as 200, and tell which differences
    /// hold on all of them
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    perturb: Option<u32>,
}

/// Percentage points to a probability.
fn precision(text: &str) -> Result<f64, String> {
    // Finer than this would take more trials than the limit.
    const FINEST: f64 = 0.0001;
    match text.trim().trim_end_matches('%').trim().parse::<f64>() {
        Ok(points) if (FINEST..=100.0).contains(&points) => Ok(points / 100.0),
        _ => Err(format!("write percentage points from {FINEST}%, such as 0.05%")),
    }
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    args.engine.start()?;
    let scenarios = args.load()?;
    watch::catch_interrupts();
    let prepare = |scenario: &Scenario| Folder::prepare(&args.out, &scenario.stem);
    let folders: Vec<Folder> = scenarios.iter().map(prepare).collect::<Result<_, _>>()?;

    let (mut all, mut written, mut outcome) = (Vec::new(), Vec::new(), Ok(Exit::Done));
    for (scenario, folder) in scenarios.iter().zip(folders) {
        match args.study(scenario, &folder) {
            Ok(Some(mut results)) => {
                args.redraw(scenario, &mut results);
                let saved = folder.save(&results).map_err(Error::from);
                all.push(results);
                outcome = saved.map(|path| written.push(path)).map(|()| Exit::Done);
            }
            Ok(None) => {
                console::note(format_args!("{}: stopped before there was a result", scenario.stem))
            }
            Err(failure) => outcome = Err(failure),
        }
        if outcome.is_err() || watch::is_interrupted() {
            break;
        }
    }
    // What was found is shown even if it could not be saved, or a later scenario failed.
    if !all.is_empty() {
        console::show_runs(&all, args.format)?;
    }
    for (results, path) in all.iter().zip(written) {
        console::warn(&results.warnings);
        match results.trials.filter(|_| !results.finished) {
            Some(trials) => {
                let (trials, path) = (grouped(trials), path.display());
                console::note(format_args!("Stopped after {trials} trials, which are in {path}"));
            }
            None => console::note(format_args!("Wrote {}", path.display())),
        }
        if args.open {
            open_page(&path.join(html::FILE));
        }
    }
    outcome.map(|exit| if watch::is_interrupted() { Exit::Interrupted } else { exit })
}

/// The results are safe by now, so a missing browser is no failure.
fn open_page(page: &Path) {
    if let Err(error) = open::that_detached(page) {
        let cause = format!("cannot open {}: {error}", page.display());
        console::warn(&[Fault::general(cause, "open it from your browser")]);
    }
}

impl Args {
    fn load(&self) -> Result<Vec<Scenario>, Error> {
        let mut options = self.engine.options(&self.changes);
        if self.precision.is_some() {
            options.method.get_or_insert(Method::MonteCarlo);
            options.trials.get_or_insert(limits::TRIALS);
        }
        let mut scenarios = flags::load_all(&self.scenarios, &options)?;
        for scenario in &mut scenarios {
            if scenario.method == Method::Exact && (self.keep_trials || self.precision.is_some()) {
                let cause = format!(
                    "`{}` is solved exactly, so it has no trials to keep or to narrow",
                    scenario.stem
                );
                return Err(Fault::general(cause, "add `--method monte-carlo`").into());
            }
            scenario.warnings.extend(self.engine.unheeded(scenario));
        }
        Ok(scenarios)
    }

    /// `None` if it was stopped before there was anything to report.
    fn study(&self, scenario: &Scenario, folder: &Folder) -> Result<Option<Results>, Error> {
        if !self.keep_trials {
            return self.play(scenario);
        }
        // Keeping trials is far slower than counting them, so it comes first and is what Ctrl-C
        // stops; only --precision must run before it, to find how many there are.
        let mut goal = scenario.clone();
        if self.precision.is_some() {
            match self.play(scenario)? {
                Some(Results { finished: true, trials: Some(trials), .. }) => goal.trials = trials,
                stopped => return Ok(stopped),
            }
        }
        let mut kept = goal.clone();
        kept.trials = keep_trials(&goal, folder)?;
        let results = unless_stopped(study::run(&kept, Effort::default(), Control::NONE))?;
        Ok(results.map(|results| Results { finished: kept.trials == goal.trials, ..results }))
    }

    fn redraw(&self, scenario: &Scenario, results: &mut Results) {
        if let Some(draws) = self.perturb.map(u64::from).filter(|_| results.finished) {
            watched(&scenario.stem, (Some(draws), "tables"), |control| {
                study::perturb(scenario, results, draws, control);
            });
        }
    }

    fn play(&self, scenario: &Scenario) -> Result<Option<Results>, Error> {
        let (total, unit) = workload(scenario);
        let effort = Effort { precision: self.precision, ..Effort::default() };
        let load = (total.filter(|_| self.precision.is_none()), unit);
        unless_stopped(watched(&scenario.stem, load, |control| {
            study::run(scenario, effort, control)
        }))
    }
}

/// Writes `trials.parquet`, and tells how many trials of each case it holds.
fn keep_trials(scenario: &Scenario, folder: &Folder) -> Result<u64, Error> {
    let mut writer = TrialsWriter::new(folder, scenario)?;
    let kept = watched(&scenario.stem, workload(scenario), |control| {
        study::trials::stream(scenario, control, |block| Ok(writer.push(block)?))
    })?;
    writer.finish()?;
    Ok(kept)
}
