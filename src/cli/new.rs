//! `crtlab new`

use std::fs;
use std::path::{Path, PathBuf};

use super::console::{self, Exit, shown};
use super::flags::{disk, path_from};
use crate::games::GAMES;
use crate::model::{Error, Fault};
use crate::scenario::{EXAMPLES, Example, Games, argument};
use crate::store::{unwritable, write_text};
use crate::table::stem;

/// Write a commented scenario: an example, or a first one for a table of yours
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  crtlab new --list\n  crtlab new leuthen\n  crtlab new risk.rules\n  crtlab new --from my-table.csv"
)]
pub struct Args {
    /// Which one; or a bundled game's rules, as risk.rules [default: leuthen]
    example: Option<String>,
    /// Write one for this combat table, with a guess at its dice and codes
    #[arg(long, value_name = "TABLE", conflicts_with = "example")]
    from: Option<String>,
    /// List the examples, and write nothing
    #[arg(long, conflicts_with_all = ["example", "from", "out", "force"])]
    list: bool,
    /// The folder to write into [default: the current one]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace files that are there already
    #[arg(long)]
    force: bool,
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    if args.list {
        console::print(&list())?;
        return Ok(Exit::Done);
    }
    let folder = args.out.clone().unwrap_or_default();
    let rules = args.example.as_deref().filter(|name| Games::is_file(name));
    let all = match (&args.from, rules) {
        (Some(table), _) => vec![first_scenario(table, &folder)?],
        (_, Some(name)) => vec![bundled_rules(name, &folder)?],
        _ => {
            let example = args.example.as_deref().map_or(Ok(&EXAMPLES[0]), Example::find)?;
            example.files.iter().map(|&(path, text)| (folder.join(path), text.into())).collect()
        }
    };
    let files = all.iter();
    let (kept, fresh): (Vec<_>, Vec<_>) =
        files.partition(|(path, text)| fs::read(path).is_ok_and(|old| old == text.as_bytes()));
    // Checked before any is written, so that a refusal leaves nothing half made.
    if let Some((path, _)) = fresh.iter().find(|(path, _)| !args.force && path.exists()) {
        let cause = "a different file of this name is there already, and was left as it is";
        let cure = "choose another folder with --out, or replace it with --force";
        return Err(unwritable(path, cause, cure).into());
    }
    for (path, text) in &fresh {
        let made = path.parent().map_or(Ok(()), fs::create_dir_all);
        made.and_then(|()| write_text(path, text, args.force)).map_err(|error| {
            let cure = "choose a folder that you can write to, with --out";
            unwritable(path, format!("cannot write the scenario: {error}"), cure)
        })?;
    }
    let wrote = fresh.iter().map(|(path, _)| format!("Wrote {}\n", shown(path)));
    let kept = kept.iter().map(|(path, _)| format!("{} is there already\n", shown(path)));
    let check = args
        .from
        .as_ref()
        .map(|_| "Check each line marked as a guess against the game's rules.\n".to_owned());
    let command = if all[0].1.lines().any(|line| line == "[tune]") { "tune" } else { "run" };
    let next = match rules {
        Some(_) => format!(
            "Next: change it, and name it in a scenario as game = {:?}\n",
            all[0].0.file_name().unwrap_or_default()
        ),
        None => format!("Next: crtlab {command} {}\n", shown(&all[0].0)),
    };
    console::print(&wrote.chain(kept).chain(check).chain([next]).collect::<String>())?;
    Ok(Exit::Done)
}

/// The path in `folder`, and the text, of the rules of the game that `given` is named after.
fn bundled_rules(given: &str, folder: &Path) -> Result<(PathBuf, String), Fault> {
    let all: Vec<_> = GAMES.built_in.iter().filter_map(|game| game.rules.as_ref()).collect();
    let names: Vec<&str> = all.iter().map(|rules| &*rules.source.name).collect();
    let rules = &all[argument("EXAMPLE", given).choice("rules file", &names)?].source;
    Ok((folder.join(&rules.name), rules.text.clone()))
}

/// Its path in `folder`, and its text. It is named after the table's file, or its sheet.
fn first_scenario(table: &str, folder: &Path) -> Result<(PathBuf, String), Error> {
    let text = GAMES.first_scenario(&disk(), table, &path_from(folder, table))?;
    let name = table.rsplit('#').next().filter(|_| !Path::new(table).is_file()).unwrap_or(table);
    Ok((folder.join(stem(Path::new(name)) + ".toml"), text))
}

fn list() -> String {
    let width = EXAMPLES.iter().map(|example| example.name.len()).max().unwrap_or(0);
    let line = |example: &Example| {
        format!("{:width$}  {}\n", example.name, example.key("title").unwrap_or_default())
    };
    EXAMPLES.iter().map(line).collect()
}
