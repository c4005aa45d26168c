//! The library's public face: load a scenario, run it, read the results.

use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use crate::engine::Control;
use crate::games::GAMES;
use crate::model::{Difference, Error, Estimate, Measure, Method, Results, Share, Source};
use crate::scenario::{self, Options};
use crate::study::{self, Effort};
use crate::workbench::{Watch, Workbench};

/// A scenario that has been read and checked.
#[derive(Clone)]
pub struct Scenario(scenario::Scenario);

impl Scenario {
    /// Reads the scenario at `path`, and the tables that it names, from `source`.
    ///
    /// # Errors
    ///
    /// With every fault found, each with its place, cause and cure.
    pub fn read(
        source: &Source,
        path: impl AsRef<Path>,
        options: &Options,
    ) -> Result<Scenario, Error> {
        scenario::Scenario::read(source, path.as_ref(), options, &GAMES).map(Scenario)
    }

    /// As [`Scenario::read`], from the disk.
    #[cfg(feature = "files")]
    pub fn load(path: impl AsRef<Path>, options: &Options) -> Result<Scenario, Error> {
        Scenario::read(&Source::folder(""), path, options)
    }

    /// As [`Scenario::load`], as if `text` were the file at `path`.
    #[cfg(feature = "files")]
    pub fn parse(path: impl AsRef<Path>, text: &str, options: &Options) -> Result<Scenario, Error> {
        let (path, disk) = (path.as_ref(), Source::folder(""));
        let root = scenario::parse(path, text)?;
        scenario::Scenario::from_tree(&disk, path, root, options, &GAMES).map(Scenario)
    }

    /// The same scenario with other dice, without reading it and its tables again.
    #[must_use]
    pub fn with_seed(&self, seed: u64) -> Scenario {
        let mut scenario = self.clone();
        scenario.0.seed = seed;
        scenario
    }

    /// Plays every case under each variant, on the current rayon thread pool. The results do
    /// not depend on the number of threads.
    ///
    /// # Errors
    ///
    /// If a case of a sweep is invalid, or the scenario is too large for the exact method.
    pub fn run(&self) -> Result<Report, Error> {
        self.report(Control::NONE)
    }

    /// As [`Scenario::run`], telling `progress` the share that is done, from 0 to 1. Once `stop`
    /// is set, it gives the trials finished so far: see [`Report::is_finished`].
    ///
    /// # Errors
    ///
    /// Also if it is stopped before there is a result, as an exact run always is.
    pub fn run_with(
        &self,
        stop: &AtomicBool,
        progress: impl Fn(f64) + Sync,
    ) -> Result<Report, Error> {
        let (total, done) = (self.0.workload() as f64, AtomicU64::new(0));
        let progress =
            |more| progress((done.fetch_add(more, Ordering::Relaxed) + more) as f64 / total);
        let control = Control { stop, progress: &progress, ..Control::NONE };
        self.report(control)
    }

    fn report(&self, control: Control) -> Result<Report, Error> {
        Ok(Report(study::run(&self.0, Effort::default(), control)?, self.clone()))
    }
}

/// What a run found.
#[derive(Clone)]
pub struct Report(Results, #[cfg_attr(not(feature = "files"), expect(dead_code))] Scenario);

// It never changes, and its scenario is only read, so a panic leaves nothing half done.
impl std::panic::UnwindSafe for Report {}
impl std::panic::RefUnwindSafe for Report {}

impl std::fmt::Debug for Report {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Report").field(&self.0).finish_non_exhaustive()
    }
}

impl Report {
    /// How the numbers were found.
    pub fn method(&self) -> Method {
        self.0.method
    }

    /// False if the run was stopped, and has fewer trials than were asked for.
    pub fn is_finished(&self) -> bool {
        self.0.finished
    }

    /// One row for each case, variant and metric, in the order of `summary.csv`.
    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        let results = &self.0;
        results.cases.iter().enumerate().flat_map(move |(case, result)| {
            result.variants.iter().enumerate().flat_map(move |(variant, result)| {
                result.measures.iter().map(move |measure| Row { results, case, variant, measure })
            })
        })
    }

    /// The row of a variant and metric in the first case, which without a sweep or named cases
    /// is the only one.
    pub fn get(&self, variant: &str, metric: &str) -> Option<Row<'_>> {
        let first_case = self.rows().take_while(|row| row.case == 0);
        first_case.into_iter().find(|row| row.variant() == variant && row.metric() == metric)
    }

    /// One of the tables that [`Report::write`] writes, by its name, such as `summary` or `wide`.
    /// Its text is in polars' global categories. The column `stand_ins` belongs with its figures.
    ///
    /// # Errors
    ///
    /// If the report has no such table.
    #[cfg(feature = "files")]
    pub fn frame(&self, table: &str) -> Result<polars::frame::DataFrame, Error> {
        use crate::model::{Fault, listed};
        let all = crate::report::tables::of_files(&self.0);
        let rows = all.iter().find(|own| own.name == table).ok_or_else(|| {
            let names: Vec<&str> = all.iter().map(|own| own.name).collect();
            Fault::general(
                format!("the report has no table `{table}`"),
                format!("it has {}", listed(&names)),
            )
        })?;
        let failed = |error| {
            Fault::general(format!("cannot build `{table}`: {error}"), "keep fewer metrics")
        };
        Ok(crate::store::frame(rows).map_err(failed)?)
    }

    /// Anything doubtful in the scenario or its tables, as text for the user.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.0.warnings.iter().map(ToString::to_string)
    }

    /// Writes the tables, the manifest, the page and the scenario into `out/STEM/`, as `crtlab run` does.
    ///
    /// # Errors
    ///
    /// If they cannot be written. An earlier report there is then left as it was.
    #[cfg(feature = "files")]
    pub fn write(&self, out: impl AsRef<Path>) -> Result<(), Error> {
        crate::store::Folder::prepare(out.as_ref(), &self.0.scenario, self.0.formats)?
            .save(&self.0, &self.1.0)?;
        Ok(())
    }
}

/// One metric under one variant in one case.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    results: &'a Results,
    case: usize,
    variant: usize,
    measure: &'a Measure,
}

impl<'a> Row<'a> {
    /// The case's name, or its number from 0.
    pub fn case(&self) -> &'a str {
        &self.results.cases[self.case].name
    }

    /// Each key that the scenario sweeps over, with its value in this case.
    pub fn axes(&self) -> impl Iterator<Item = (&'a str, String)> + use<'a> {
        let places = self.results.axes.iter().zip(&self.results.cases[self.case].point);
        places.map(|(axis, &place)| (axis.key.as_str(), axis.values[place].to_string()))
    }

    /// The variant's name.
    pub fn variant(&self) -> &'a str {
        &self.results.cases[self.case].variants[self.variant].rules.name
    }

    /// The stand-in tables that this figure may rest on. Show them wherever you show it.
    pub fn stand_ins(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.results.cases[self.case].variants[self.variant].rules.stand_ins()
    }

    /// The metric's name, such as `frederick.killed`.
    pub fn metric(&self) -> &'a str {
        &self.measure.metric.name
    }

    /// `None` for a question whose `given` never held.
    pub fn estimate(&self) -> Option<Estimate> {
        self.measure.estimate
    }

    /// From the baseline. `None` for the baseline itself, and where either side has no mean.
    pub fn difference(&self) -> Option<Difference> {
        self.measure.difference
    }

    /// Each value that came up, in rising order.
    pub fn distribution(&self) -> &'a [Share] {
        &self.measure.shares
    }
}

/// Answers one of the workbench's requests, with an empty folder that cannot be written to.
pub fn workbench_for_benchmark(request: &str) -> String {
    let (folder, write) = (Source::memory([("", ""); 0]), Box::new(|_: &[_]| Ok(())));
    Workbench::new(&GAMES, folder, String::new(), write).answer(request, Watch::NONE)
}
