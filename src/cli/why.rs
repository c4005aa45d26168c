//! `crtlab why`

use std::path::PathBuf;

use super::console::{self, Exit};
use super::flags::{self, Changes, Engine, Format};
use super::signals;
use super::watch::{unless_stopped, watched};
use crate::engine::Control;
use crate::model::{Error, Fault, Formats, same};
use crate::report;
use crate::scenario::Scenario;
use crate::store::{Folder, write_csv};
use crate::study::why::{self, Choice};

/// Tell which of a variant's rules make its difference from the baseline
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  crtlab why leuthen.toml --variant smith",
    mut_arg("variants", |variants| variants.hide(true)),
    mut_arg("metrics", |metrics| metrics.help(METRICS_HELP))
)]
#[command(mut_args(Format::among(Format::PRINTED)))]
pub struct Args {
    /// A scenario file
    scenario: PathBuf,
    /// The variant to explain; the scenario need not list it
    #[arg(long, value_name = "V")]
    variant: String,
    /// What to compare it with [default: the scenario's first variant]
    #[arg(long, value_name = "V")]
    baseline: Option<String>,
    /// Explain just this case, by its name or number [default: every case; of a sweep over 64
    /// points, those where a metric differs most]
    #[arg(long, value_name = "CASE")]
    case: Option<String>,
    /// Explain every case, however large the sweep
    #[arg(long, conflicts_with = "case")]
    every_case: bool,
    /// Orders to sample, in pairs, where more than 8 settings differ
    #[arg(long, value_name = "N", default_value_t = why::ORDERS, value_parser = clap::value_parser!(u16).range(8..=2_000))]
    orders: u16,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    engine: Engine,
    /// Where the scenario's folder of results is; why.csv and why.parquet go into that
    #[arg(long, value_name = "DIR", default_value = "reports")]
    out: PathBuf,
    /// Also write them as an Excel workbook, why.xlsx
    #[arg(long)]
    xlsx: bool,
    /// What is printed: the largest parts to read, or all of them as CSV or JSON
    #[arg(long)]
    format: Format,
}

const METRICS_HELP: &str =
    "Explain the metrics that match, such as \"*.killed\" (may be repeated) [default: headlines]";

pub fn run(args: &Args) -> Result<Exit, Error> {
    args.engine.start()?;
    let scenario = args.load()?;
    signals::catch_interrupts();
    let folder = Folder::prepare_beside(&args.out, &scenario.stem, report::why::NAME)?;
    let folder = folder.stopping(signals::is_interrupted);
    let workbook = args.xlsx.then_some("why.xlsx");
    folder.check_free(&[&["why.csv", "why.parquet"], workbook.as_slice()].concat())?;
    let choice = match &args.case {
        Some(name) => Choice::Case(name.clone()),
        None if args.every_case => Choice::Every,
        None => Choice::Largest,
    };
    let orders = usize::from(args.orders).next_multiple_of(2);
    let explain = |control: Control| why::explain(&scenario, &choice, orders, control);
    let Some(found) = unless_stopped(watched(&scenario.stem, (None, "rule sets"), explain))? else {
        console::note(format_args!("{}: stopped before there was a result", scenario.stem));
        return Ok(Exit::Interrupted);
    };
    // What was found is shown even if it could not be saved.
    let table = report::why::table(&found);
    let save = || {
        if let Some(file) = workbook {
            console::warn(&folder.write_workbook(
                file,
                &found.results,
                std::slice::from_ref(&table),
            )?);
        }
        folder.write_table(table.name, &table, Formats::USUAL)?;
        Ok(folder.commit()?)
    };
    let saved = unless_stopped(save());
    match args.format {
        Format::Csv => console::print_with(|out| write_csv(&table, out)),
        Format::Json => console::print_with(|out| {
            report::json::write_object(&found.results, &[], [table], out)?;
            writeln!(out)
        }),
        format => console::show(&report::why::document(&found), format),
    }?;
    console::warn(&found.results.warnings);
    let Some(path) = saved? else {
        console::note(format_args!("{}: stopped while its files were written", scenario.stem));
        return Ok(Exit::Interrupted);
    };
    let files =
        if args.xlsx { "why.csv, why.parquet and why.xlsx" } else { "why.csv and why.parquet" };
    console::note(format_args!("Wrote {files} in {}", path.display()));
    Ok(Exit::Done)
}

impl Args {
    /// The scenario with two variants: the baseline, and the one to explain.
    fn load(&self) -> Result<Scenario, Error> {
        let baseline = match &self.baseline {
            Some(name) => name.clone(),
            None => flags::load(&self.scenario, &self.changes.options())?.variants[0].name.clone(),
        };
        if same(&baseline, &self.variant) {
            let cause = format!("`{baseline}` is the baseline, so it has no difference to explain");
            return Err(Fault::general(cause, "name another --variant or --baseline").into());
        }
        let mut options = self.engine.options(&self.changes);
        options.variants = vec![baseline, self.variant.clone()];
        let mut scenario = flags::load(&self.scenario, &options)?;
        scenario.warnings.extend(self.engine.unheeded(&scenario));
        Ok(scenario)
    }
}
