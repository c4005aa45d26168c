//! Flags that several commands share.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ValueEnum};

use crate::games::GAMES;
use crate::model::{Error, Fault, FaultKind, Faults, Method, Source};
use crate::scenario::{Options, Scenario, trial_count};

/// What a scenario is played with.
#[derive(clap::Args, Clone, Default)]
pub struct Changes {
    /// Run these variants in place of the scenario's; the first is the baseline
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub variants: Vec<String>,
    /// Change any key of the scenario, such as forces.prussians.strength=15 (may be repeated)
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// A folder of your own tables; wins over the scenario's `tables` and CRTLAB_TABLES
    #[arg(long, value_name = "DIR")]
    pub tables: Option<PathBuf>,
    /// Picks the dice [default: the scenario's, or 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

impl Changes {
    pub fn options(&self) -> Options {
        Options {
            variants: self.variants.clone(),
            set: self.set.clone(),
            seed: self.seed,
            tables: self.tables.clone(),
            default_tables: default_tables(),
            ..Options::default()
        }
    }
}

/// The folder that `CRTLAB_TABLES` names.
pub fn default_tables() -> Option<PathBuf> {
    std::env::var_os("CRTLAB_TABLES").filter(|folder| !folder.is_empty()).map(Into::into)
}

/// How the numbers are found.
#[derive(clap::Args, Clone, Default)]
pub struct Engine {
    /// Trials in each case, such as 50000, 10M or 1e7 [default: the scenario's, or 1M]
    #[arg(long, value_name = "N", value_parser = trial_count)]
    pub trials: Option<u64>,
    /// Weigh every outcome instead of sampling
    #[arg(long, conflicts_with = "method")]
    pub exact: bool,
    /// In place of the scenario's `method`; auto is exact if that is quick
    #[arg(long, ignore_case = true)]
    pub method: Option<MethodFlag>,
    /// Keep only the metrics that match, such as "*.killed" (may be repeated)
    #[arg(long, value_name = "GLOB")]
    pub metrics: Vec<String>,
    /// Threads to use; results do not depend on it [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

#[derive(clap::ValueEnum, Clone, Copy, PartialEq, Eq)]
pub enum MethodFlag {
    #[value(alias = "monte_carlo", alias = "sampled")]
    MonteCarlo,
    Exact,
    Auto,
}

impl Engine {
    pub fn options(&self, changes: &Changes) -> Options {
        let method = match self.method {
            Some(MethodFlag::MonteCarlo) => Some(Method::MonteCarlo),
            Some(MethodFlag::Auto) => Some(Method::Auto),
            method => (self.exact || method.is_some()).then_some(Method::Exact),
        };
        Options { trials: self.trials, method, metrics: self.metrics.clone(), ..changes.options() }
    }

    /// Starts the threads. Call it once, before any work.
    pub fn start(&self) -> Result<(), Fault> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0).into());
        let refused = |error| {
            Fault::general(format!("cannot start the threads: {error}"), "ask for fewer --threads")
        };
        pool.build_global().map_err(refused)
    }

    /// Warns if `--trials` can have no effect.
    pub fn unheeded(&self, scenario: &Scenario) -> Option<Fault> {
        let cause =
            format!("`{}` is solved exactly, so --trials has no effect on it", scenario.stem);
        (self.trials.is_some() && scenario.method == Method::Exact)
            .then(|| Fault::general(cause, "`--method monte-carlo` samples it"))
    }
}

/// Each command takes some of these.
#[derive(ValueEnum, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Table,
    Csv,
    Json,
    #[value(alias = "md")]
    Markdown,
    Xlsx,
}

impl Format {
    pub const PRINTED: [Format; 4] = [Format::Table, Format::Csv, Format::Json, Format::Markdown];

    /// Lets `--format` take these, the first by default.
    pub fn among<const N: usize>(formats: [Format; N]) -> impl Fn(Arg) -> Arg {
        let names = formats.map(|format| format.to_possible_value().expect("none is hidden"));
        let usual = names[0].get_name().to_owned();
        let parser = PossibleValuesParser::new(names).try_map(|name| Format::from_str(&name, true));
        let limit = move |arg: Arg| arg.value_parser(parser.clone()).default_value(&usual);
        move |arg| match arg.get_id() == "format" {
            true => limit(arg).required(false).ignore_case(true),
            false => arg,
        }
    }
}

/// The command line's paths start from the working directory.
pub fn disk() -> Source {
    Source::folder("")
}

/// The files that each name with `*` or `?` in it matches, as cmd and PowerShell leave that to the
/// program. Other arguments, such as `--metrics *.killed`, must not be expanded.
pub fn expanded<T: AsRef<Path> + From<String> + Clone>(names: &[T]) -> Result<Vec<T>, Fault> {
    let mut all = Vec::new();
    for name in names {
        let path = name.as_ref();
        let pattern = path.to_str().filter(|text| text.contains(['*', '?']) && !path.exists());
        let Some(pattern) = pattern else {
            all.push(name.clone());
            continue;
        };
        let options = glob::MatchOptions {
            case_sensitive: !cfg!(windows),
            require_literal_leading_dot: true,
            ..Default::default()
        };
        let found = glob::glob_with(&pattern.replace('[', "[[]"), options).into_iter().flatten();
        let before = all.len();
        // Excel keeps a lock file beside a workbook that is open.
        let is_lock = |path: &PathBuf| {
            path.file_name().is_some_and(|own| own.as_encoded_bytes().starts_with(b"~$"))
        };
        all.extend(
            found
                .flatten()
                .filter(|path| !is_lock(path))
                .map(|path| path.display().to_string().into()),
        );
        if all.len() == before {
            let cure = "check the folder and the ending; `*` stands for any part of one name";
            return Err(Fault::general(format!("no file matches {pattern}"), cure)
                .of(FaultKind::Unreadable));
        }
    }
    Ok(all)
}

pub fn load(path: &Path, options: &Options) -> Result<Scenario, Error> {
    Scenario::read(&disk(), path, options, &GAMES)
}

/// Loads them all, or reports the faults of all. Their results are filed by stem, so no two may
/// share one, even on a disk that ignores case.
pub fn load_all(paths: &[PathBuf], options: &Options) -> Result<Vec<Scenario>, Error> {
    let (faults, paths) = (Faults::default(), expanded(paths)?);
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    for (index, path) in paths.iter().enumerate() {
        if let Some(twin) = paths[..index].iter().find(|other| stem(other) == stem(path)) {
            let cause = format!(
                "{} and {} have one stem, so their results would go to one place",
                twin.display(),
                path.display()
            );
            faults.add(Fault::general(
                cause,
                "rename one, or give each a command and a folder of its own",
            ));
        }
    }
    let scenarios = paths.iter().filter_map(|path| faults.keep(load(path, options))).collect();
    faults.finish(Some(scenarios))
}

/// A path that starts from here, for a scenario in `folder`: from that if it lies inside it, and
/// otherwise from the root.
pub fn path_from(folder: &Path, written: &str) -> String {
    let (Ok(full), Ok(folder)) = (std::path::absolute(written), std::path::absolute(folder)) else {
        return written.to_owned();
    };
    let from_folder = full.strip_prefix(&folder).unwrap_or(&full).to_string_lossy();
    if from_folder.is_empty() { "." } else { &from_folder }.into()
}
