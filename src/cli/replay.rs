//! `crtlab replay`

use std::path::PathBuf;

use super::console::{self, Exit};
use super::flags::{self, Changes, Format};
use super::watch::watched;
use crate::model::{Error, counted, limits, listed};
use crate::report;
use crate::scenario::{Options, Scenario, argument, trial_count};
use crate::study::replay::{self, Found};

/// Tell one trial roll by roll, with the variants side by side
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  crtlab replay leuthen.toml --trial 7
  crtlab replay leuthen.toml --dice 4,2,6 --variants smith
  crtlab replay leuthen.toml --where frederick.killed")]
#[command(mut_args(Format::among([Format::Table, Format::Markdown, Format::Json])))]
pub struct Args {
    /// A scenario file
    scenario: PathBuf,
    /// The very trial that `run` plays under this number, counting from 0 [default: 0]
    #[arg(long, value_name = "N", value_parser = trial, conflicts_with_all = ["dice", "condition"])]
    trial: Option<u64>,
    /// Real dice, in the order in which they are needed, such as 4,2,6
    #[arg(long, value_name = "FACES", num_args = 0..=1, default_missing_value = "")]
    #[arg(allow_negative_numbers = true, conflicts_with_all = ["condition", "seed"])]
    dice: Option<String>,
    /// The first trial that ends with this holding under any variant, such as frederick.killed
    #[arg(long = "where", value_name = "CONDITION")]
    condition: Option<String>,
    /// The trial at which --where begins to look [default: 0]
    #[arg(long, value_name = "N", value_parser = trial, requires = "condition")]
    from: Option<u64>,
    /// How many trials --where looks through [default: the scenario's, or 1M]
    #[arg(long, value_name = "N", value_parser = trial_count)]
    trials: Option<u64>,
    /// A case's name, or its number in a sweep [default: the first]
    #[arg(long)]
    case: Option<String>,
    #[command(flatten)]
    changes: Changes,
    /// What is printed
    #[arg(long)]
    format: Format,
}

fn trial(text: &str) -> Result<u64, String> {
    let number = if text.parse() == Ok(0) { Ok(0) } else { trial_count(text) };
    let wanted = || format!("trials are numbered from 0 to {}", limits::TRIALS - 1);
    number.ok().filter(|&number| number < limits::TRIALS).ok_or_else(wanted)
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    let options = Options { trials: args.trials, ..args.changes.options() };
    let scenario = flags::load(&args.scenario, &options)?;
    console::warn(&scenario.warnings);
    let case = args.case.as_ref().map(|case| replay::case(&scenario, &argument("--case", case)));
    let case = case.transpose()?.unwrap_or(0);
    let replay = match (&args.dice, &args.condition) {
        (Some(dice), _) => replay::with_dice(&scenario, case, &argument("--dice", dice))?,
        (None, None) => replay::trial(&scenario, case, args.trial.unwrap_or(0), None)?,
        (None, Some(condition)) => {
            match search(&scenario, case, condition, args.from.unwrap_or(0))? {
                Some(found) => replay::trial(&scenario, case, found.trial, Some(found))?,
                None => return Ok(Exit::Found),
            }
        }
    };
    match args.format {
        Format::Json => console::print(&report::replay::json(&replay))?,
        format => console::show(&report::replay::document(&replay), format)?,
    }
    Ok(Exit::Done)
}

/// Says so if there is no such trial.
fn search(
    scenario: &Scenario,
    case: usize,
    condition: &str,
    from: u64,
) -> Result<Option<Found>, Error> {
    let trials = from..limits::TRIALS.min(from + scenario.trials);
    let count = trials.end - from;
    let found = watched(&scenario.stem, (Some(count), "trials"), |control| {
        replay::find(scenario, case, &argument("--where", condition), trials, control)
    })?;
    if found.is_none() {
        let variants: Vec<&str> = scenario.variants.iter().map(|variant| &*variant.name).collect();
        let others = if scenario.cases.count() > 1 { ", or another --case" } else { "" };
        console::note(format_args!(
            "No trial was found where \"{condition}\": it was not seen in {} from trial {from}, \
             under {}. It may be impossible, or need more --trials{others}.",
            counted(count, "trial"),
            listed(&variants)
        ));
    }
    Ok(found)
}
