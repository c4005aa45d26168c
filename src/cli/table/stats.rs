//! `crtlab table stats`

use std::path::PathBuf;

use crate::cli::console::{Exit, print_with, show, warn};
use crate::cli::flags::{self, Changes, Format};
use crate::model::Error;
use crate::model::limits::MODIFIER;
use crate::report::columns;
use crate::store::write_csv;
use crate::study::columns::by_column;

/// Tell what a roll comes to in each column of a scenario's table, and what +1 or a shift is worth
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  crtlab new brief
  crtlab table stats brief.toml")]
#[command(mut_args(Format::among([Format::Table, Format::Csv, Format::Markdown])))]
pub struct Args {
    /// A scenario file, which says what the results do and who fights
    scenario: PathBuf,
    #[command(flatten)]
    changes: Changes,
    /// Add this to the roll, in place of the battle's own `modifier`
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(i64).range(-MODIFIER..MODIFIER))]
    modifier: i64,
    /// What is printed
    #[arg(long)]
    format: Format,
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    let scenario = flags::load(&args.scenario, &args.changes.options())?;
    let tables = by_column(&scenario, args.modifier)?;
    match args.format {
        Format::Csv => print_with(|out| write_csv(&columns::rows(&tables), out))?,
        format => show(&columns::document(&scenario.title, &tables, args.modifier), format)?,
    }
    warn(&scenario.warnings);
    Ok(Exit::Done)
}
