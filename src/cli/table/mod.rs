//! `crtlab table`

mod convert;
mod diff;
mod export;
mod lint;
mod show;
mod stats;

use std::path::PathBuf;

use super::console::{Exit, warn};
use super::flags::{default_tables, disk};
use crate::games::GAMES;
use crate::model::{Error, Fault, same, suggest};
use crate::table::{BuiltIn, Examiner, Kind, Library, Loaded, Table, kind_names};

/// Export, show, check, compare and convert tables, and sum up their columns
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  crtlab table export my-tables
  crtlab table lint my-tables
  crtlab table diff crt-original my-tables/crt-original.csv")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Export(export::Args),
    Show(show::Args),
    Lint(lint::Args),
    Diff(diff::Args),
    Stats(stats::Args),
    Convert(convert::Args),
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    match &args.command {
        Command::Export(args) => export::run(args),
        Command::Show(args) => show::run(args),
        Command::Lint(args) => lint::run(args),
        Command::Diff(args) => diff::run(args),
        Command::Stats(args) => stats::run(args),
        Command::Convert(args) => convert::run(args),
    }
}

/// How tables are found and read.
#[derive(clap::Args)]
struct Lookup {
    /// Read files as this kind of table, such as combat or losses [default: told from the name or
    /// the content]
    #[arg(long)]
    kind: Option<String>,
    /// A folder whose files replace the built-in tables of their names [default: $CRTLAB_TABLES]
    #[arg(long, value_name = "DIR")]
    tables: Option<PathBuf>,
}

impl Lookup {
    /// `first` is a folder that wins over the others.
    fn library(&self, first: Option<PathBuf>) -> Library {
        let folders = [first, self.tables.clone(), default_tables()];
        GAMES.library(&disk(), folders.into_iter().flatten().collect())
    }

    /// The usual library, once any doubts about its folders have been told.
    fn surveyed(&self) -> Result<Library, Error> {
        let library = self.library(None);
        warn(&library.survey()?);
        Ok(library)
    }

    fn examiner<'a>(&self, library: &'a Library) -> Result<Examiner<'a>, Fault> {
        let known = library.known();
        let kind = self.kind.as_deref().map(|name| {
            let table =
                known.iter().find(|table| same(table.kind.name, name) || same(table.name, name));
            table.map(|table| table.kind).ok_or_else(|| {
                Fault::general(
                    format!("unknown kind of table `{name}`"),
                    suggest(name, &kind_names(known)),
                )
            })
        });
        Ok(Examiner { library, kind: kind.transpose()? })
    }
}

struct Named {
    label: String,
    kind: &'static Kind,
    loaded: Loaded<dyn Table>,
}

fn only_table(examiner: &Examiner, name: &str) -> Result<Named, Error> {
    let mut tables = examiner.examine(name)?;
    if tables.len() > 1 {
        let labels: Vec<&str> = tables.iter().map(|table| table.label.as_str()).collect();
        let cure = format!("name one of: {}", labels.join(", "));
        return Err(Fault::general(format!("{name} holds several tables"), cure).into());
    }
    let table = tables.remove(0);
    let (kind, loaded) = table.outcome?;
    Ok(Named { label: table.label, kind, loaded })
}

/// What is said of a table that is a stand-in, or was made from one.
fn notice(loaded: &Loaded<dyn Table>) -> Option<String> {
    let made = || "made from a stand-in, and not from the printed table".to_owned();
    loaded.copy_of().map(stand_in_notice).or_else(|| loaded.used.stand_in.then(made))
}

/// What is said wherever a stand-in is shown.
fn stand_in_notice(table: &BuiltIn) -> String {
    format!("the stand-in `{}`: made up, and not the printed {}", table.name, table.title)
}

fn owned(cells: Vec<&str>) -> Vec<String> {
    cells.into_iter().map(str::to_owned).collect()
}
