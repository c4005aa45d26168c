//! `crtlab run`

use std::path::{Path, PathBuf};

use super::console::{self, Exit};
use super::flags::{self, Changes, Engine, Format};
use super::signals;
use super::watch::{unless_stopped, watched, workload};
use crate::model::{Error, Fault, Formats, Method, Results, grouped, limits};
use crate::report::manifest::{self, Manifest};
use crate::report::{html, tables};
use crate::scenario::Scenario;
use crate::store::{Folder, TrialsWriter};
use crate::study::trials::{self, Block, Keep};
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
    /// The kinds of file to write; the manifest and the scenario's copy always are
    #[arg(
        long,
        value_name = "A,B",
        value_delimiter = ',',
        ignore_case = true,
        default_value = "csv,parquet,html"
    )]
    files: Vec<FileKind>,
    /// Also write every trial to trials.parquet
    #[arg(long, conflicts_with = "exact")]
    keep_trials: bool,
    /// Also write the results as an Excel workbook, STEM.xlsx
    #[arg(long)]
    xlsx: bool,
    /// Open report.html in the browser
    #[arg(long)]
    open: bool,
    /// Redraw the stand-in tables this many times, such as 200, and tell which differences
    /// hold on all of them
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    perturb: Option<u32>,
}

#[derive(clap::ValueEnum, Clone, Copy, PartialEq, Eq)]
enum FileKind {
    Csv,
    Parquet,
    Html,
    Xlsx,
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
    signals::catch_interrupts();
    // Each is tried now, and made again in its turn: hundreds would run out of open files.
    scenarios.iter().try_for_each(|scenario| args.folder(scenario).map(drop))?;

    let (mut all, mut written, mut outcome) = (Vec::new(), Vec::new(), Ok(Exit::Done));
    for scenario in &scenarios {
        let saved = args
            .study(scenario)
            .and_then(|(results, folder)| args.save(scenario, all.push_mut(results), folder));
        let is_whole = all.last().is_some_and(|results| results.finished);
        match unless_stopped(saved) {
            Ok(Some(path)) => written.push(path),
            Ok(None) => {
                let when = if all.len() > written.len() {
                    "while its files were written"
                } else {
                    "before there was a result"
                };
                console::note(format_args!(
                    "{}: stopped {when}; any earlier report is as it was",
                    scenario.stem
                ));
                outcome = Ok(Exit::Interrupted);
                break;
            }
            Err(failure) => {
                outcome = Err(failure);
                break;
            }
        }
        if !is_whole {
            outcome = Ok(Exit::Interrupted);
            break;
        }
    }
    // What was found is shown even if it could not be saved, or a later scenario failed.
    if !all.is_empty() {
        console::show_runs(&all, args.format)?;
    }
    for (index, results) in all.iter().enumerate() {
        console::warn(&results.warnings);
        let Some(path) = written.get(index) else { continue };
        match results.trials.filter(|_| !results.finished) {
            Some(trials) => {
                let (trials, path) = (grouped(trials), path.display());
                console::note(format_args!("Stopped after {trials} trials, which are in {path}"));
            }
            None => console::note(format_args!("Wrote {}", path.display())),
        }
        if let Some(megabytes) = large_csv(path) {
            console::note(format_args!(
                "Its CSV files take {} MB. `--files parquet,html` leaves them out; Parquet has the same figures.",
                grouped(megabytes)
            ));
        }
        args.method_note(&scenarios[index], results).into_iter().for_each(console::note);
        if args.open {
            open_page(&path.join(html::FILE));
        }
    }
    outcome
}

/// The megabytes that a report's own CSV files take, if they are many.
fn large_csv(folder: &Path) -> Option<u64> {
    let size = |file: &String| std::fs::metadata(folder.join(file)).map_or(0, |own| own.len());
    let text = std::fs::read_to_string(folder.join(manifest::FILE)).ok()?;
    let files = Manifest::parse(&text).ok()?.files?;
    let bytes: u64 = files.iter().filter(|file| file.ends_with(".csv")).map(size).sum();
    Some(bytes / 1_000_000).filter(|&megabytes| megabytes >= 50)
}

/// The results are safe by now, so a missing browser is no failure.
pub(super) fn open_page(page: &Path) {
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

    /// Why it was sampled, or that it need not have been.
    fn method_note(&self, scenario: &Scenario, results: &Results) -> Option<&'static str> {
        let needs_trials = self.keep_trials || self.precision.is_some();
        if results.method == Method::Exact || !results.finished || needs_trials {
            return None;
        }
        let is_chosen = self.engine.method.is_some() || scenario.names_its_method();
        match scenario.method {
            Method::Auto => Some("It was sampled, since exact odds would not have been quick."),
            _ => (!is_chosen && study::method::is_instant(scenario)).then_some(
                "With `--exact`, this scenario is solved at once, with no margin of error.",
            ),
        }
    }

    fn workbook(&self, stem: &str) -> Option<String> {
        (self.xlsx || self.files.contains(&FileKind::Xlsx)).then(|| format!("{stem}.xlsx"))
    }

    fn formats(&self) -> Formats {
        let has = |kind| self.files.contains(&kind);
        Formats {
            csv: has(FileKind::Csv),
            parquet: has(FileKind::Parquet),
            html: has(FileKind::Html) || self.open,
        }
    }

    fn folder(&self, scenario: &Scenario) -> Result<Folder, Fault> {
        let folder = Folder::prepare(&self.out, &scenario.stem, self.formats())?;
        folder.check_free(self.workbook(&scenario.stem).as_deref().as_slice())?;
        Ok(folder)
    }

    fn study(&self, scenario: &Scenario) -> Result<(Results, Folder), Error> {
        let folder = self.folder(scenario)?;
        let (total, unit) = workload(scenario);
        let effort = Effort { precision: self.precision, ..Effort::default() };
        let load = (total.filter(|_| self.precision.is_none()), unit);
        let mut results = watched(&scenario.stem, load, |control| {
            if !self.keep_trials {
                return study::run(scenario, effort, control);
            }
            let metrics = trials::metrics(scenario, control)?;
            let mut writer = TrialsWriter::new(&folder, scenario, &metrics)?;
            let keep: &mut Keep = &mut |block: &Block| Ok(writer.push(block)?);
            let results = study::run_keeping(scenario, effort, control, Some(keep))?;
            writer.finish()?;
            Ok(results)
        })?;
        results.formats = self.formats();
        if let Some(draws) = self.perturb.map(u64::from).filter(|_| results.finished) {
            watched(&scenario.stem, (Some(draws), "tables"), |control| {
                study::perturb(scenario, &mut results, draws, control);
            });
        }
        Ok((results, folder))
    }

    /// A run that was stopped is written all the same, beside the last report. One that was not
    /// may yet be, and then replaces nothing.
    fn save(
        &self,
        scenario: &Scenario,
        results: &mut Results,
        mut folder: Folder,
    ) -> Result<PathBuf, Error> {
        if results.finished {
            folder = folder.stopping(signals::is_interrupted);
        } else {
            console::note("Writing what there is so far. Ctrl-C again gives that up.");
        }
        if let Some(file) = self.workbook(&results.scenario) {
            let all = tables::of_workbook(results);
            let warnings = folder.write_workbook(&file, results, &all)?;
            drop(all);
            results.warnings.extend(warnings);
        }
        Ok(folder.save(results, scenario)?)
    }
}
