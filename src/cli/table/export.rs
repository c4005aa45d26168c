//! `crtlab table export`

use std::path::PathBuf;

use crate::cli::console::{Exit, show, shown, warn};
use crate::cli::flags::{Format, disk};
use crate::games::{self, GAMES};
use crate::model::{Error, Fault, Faults, same, suggest};
use crate::report::document::{Block, Document};
use crate::store::{PendingFiles, unwritable};
use crate::table::{BuiltIn, WORKBOOK, export, holders};

/// Write the built-in tables to a folder, to type your own over them
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  crtlab table export my-tables
  crtlab table export my-tables --format xlsx --game frederick")]
#[command(mut_args(Format::among([Format::Csv, Format::Xlsx])))]
pub struct Args {
    /// The folder to write to, or the name of an .xlsx file
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// A CSV file for each table, or one workbook whose cells stay as you type them
    #[arg(long)]
    format: Format,
    /// The same as --format xlsx
    #[arg(long, conflicts_with = "format")]
    xlsx: bool,
    /// Write only this game's tables
    #[arg(long)]
    game: Option<String>,
    /// Overwrite files that are already there
    #[arg(long)]
    force: bool,
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    let tables = chosen(args.game.as_deref())?;
    let names_file =
        args.folder.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("xlsx"));
    let folder = args.folder.parent().filter(|_| names_file).unwrap_or(&args.folder);
    let files = if names_file || args.xlsx || args.format == Format::Xlsx {
        let path =
            if names_file { args.folder.clone() } else { folder.join(format!("{WORKBOOK}.xlsx")) };
        let bytes = export::workbook(&tables)
            .map_err(|error| unwritable(&path, format!("cannot write the tables: {error}"), ""))?;
        vec![(path, bytes)]
    } else {
        tables.iter().map(|t| (folder.join(format!("{}.csv", t.name)), export::csv(t))).collect()
    };
    let is_written = |path: &PathBuf| files.iter().any(|file| file.0 == *path);
    let rivals = holders(&disk(), folder, &tables).into_iter().filter(|path| !is_written(path));
    let rivals = listed(rivals).map(|names| {
        let cause = format!("the folder has some of these tables in another form: {names}");
        Fault::general(cause, "keep one file for each table, or export to another folder")
    });
    if !args.force {
        let faults = Faults::default();
        let existing =
            files.iter().map(|file| file.0.clone()).filter(|p| p.symlink_metadata().is_ok());
        if let Some(names) = listed(existing) {
            let cause = format!("nothing was written, since these already exist: {names}");
            faults
                .add(Fault::general(cause, "export to another folder, or overwrite with --force"));
        }
        rivals.iter().for_each(|fault| faults.add(fault.clone()));
        faults.check()?;
    }
    write_all(&files)?;
    warn(rivals.as_slice());

    let line = |(at, table): (usize, &&BuiltIn)| {
        let place = match &files[..] {
            [(book, _)] if book.extension().is_some_and(|ending| ending != "csv") => {
                format!("{}#{}", book.display(), table.name)
            }
            _ => files[at].0.display().to_string(),
        };
        vec![place, format!("{}{}", table.title, if table.stand_in { " (stand-in)" } else { "" })]
    };
    let given = shown(&args.folder);
    let next = vec![
        format!(
            "Type the printed tables over these, then check them with `crtlab table lint {given}`"
        ),
        format!("and use them with `--tables {given}`."),
    ];
    let written = Block::Printed(tables.iter().enumerate().map(line).collect());
    show(&Document(vec![written, Block::Lines(next)]), Format::Table)?;
    Ok(Exit::Done)
}

fn chosen(game: Option<&str>) -> Result<Vec<&'static BuiltIn>, Fault> {
    let shipped = games::tables().filter(|table| table.ships());
    let Some(name) = game else { return Ok(shipped.collect()) };
    let games = || GAMES.built_in.iter().filter(|game| game.tables.iter().any(BuiltIn::ships));
    let game = games().find(|game| same(&game.name, name)).ok_or_else(|| {
        let names: Vec<&str> = games().map(|game| &*game.name).collect();
        Fault::general(
            format!("no game called `{name}` has built-in tables"),
            suggest(name, &names),
        )
    })?;
    Ok(game.tables.iter().filter(|table| table.ships()).collect())
}

fn listed(paths: impl Iterator<Item = PathBuf>) -> Option<String> {
    let names: Vec<String> = paths.map(|path| path.display().to_string()).collect();
    (!names.is_empty()).then(|| names.join(", "))
}

/// No file takes its place until all are on the disk.
fn write_all(files: &[(PathBuf, Vec<u8>)]) -> Result<(), Fault> {
    let mut pending = PendingFiles::new("folder");
    for (path, bytes) in files {
        pending.add(&[path])?;
        pending.write(path, |out| out.write_all(bytes))?;
    }
    pending.commit()
}
