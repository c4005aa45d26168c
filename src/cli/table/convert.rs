//! `crtlab table convert`

use std::path::PathBuf;

use super::{Lookup, notice, only_table, owned};
use crate::cli::console::{Exit, note, print, show, shown, warn};
use crate::cli::flags::Format;
use crate::model::{Error, Fault, Figure};
use crate::report::document::{Block, Document};
use crate::store::{unwritable, write_text};
use crate::table::{Conversion, Nearness, export};

/// Make the nearest table on other dice, and tell how near it is
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  crtlab table convert my-crt.csv --dice 2d6 --out my-crt-2d6.csv")]
#[command(mut_args(Format::among([Format::Table, Format::Csv, Format::Markdown])))]
pub struct Args {
    /// A built-in table's name, a file, or BOOK.xlsx#SHEET
    table: String,
    /// The new table's dice, such as 2d6, 1d10 or d66
    #[arg(long)]
    dice: String,
    /// The table's present dice [default: told from its rows]
    #[arg(long, value_name = "DICE")]
    from: Option<String>,
    /// Write the new table to this CSV file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Overwrite that file if it is there
    #[arg(long, requires = "out")]
    force: bool,
    /// What is printed: the table and how near it is, or the table alone as CSV
    #[arg(long)]
    format: Format,
    #[command(flatten)]
    lookup: Lookup,
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    let library = args.lookup.surveyed()?;
    let old = only_table(&args.lookup.examiner(&library)?, &args.table)?.loaded;
    warn(&[old.warnings.clone(), old.table.faults_in_use()].concat());
    let (new, conversion) = old.on_dice(library.known(), args.from.as_deref(), &args.dice)?;
    let csv = new.csv().unwrap_or_else(|| export::printed_csv(&new.marked()));
    if let Some(path) = &args.out {
        if !path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("csv")) {
            return Err(Fault::general(
                format!("{} would hold CSV", shown(path)),
                "give it the ending .csv",
            )
            .into());
        } else if !args.force && path.symlink_metadata().is_ok() {
            return Err(Fault::general(
                format!("{} already exists", shown(path)),
                "choose another name, or overwrite it with --force",
            )
            .into());
        }
        write_text(path, &export::file_text(&csv), args.force).map_err(|error| {
            unwritable(
                path,
                format!("cannot write the table: {error}"),
                "choose a folder that you can write to",
            )
        })?;
    }

    let [from, to] = &conversion.dice;
    let mut notes =
        vec![format!("The nearest table on {to} to this one on {from}. {}", summary(&conversion))];
    notes.extend(
        conversion
            .drops_rows
            .then(|| format!("Rows that {from} reaches only with a modifier are left out.")),
    );
    let is_other_kind = old.table.dice().is_some();
    notes.extend(is_other_kind.then(|| {
        format!(
            "Its own game rolls only {from}, so start a scenario for it with `crtlab new --from`."
        )
    }));
    notes.extend(notice(&new).map(|notice| format!("This is {notice}.")));
    if args.format == Format::Csv {
        notes.iter().for_each(|line| note(format_args!("note: {line}")));
        print(&csv)?;
    } else {
        let header = ["column", "off by", "the result that moves most"].map(String::from).to_vec();
        let page = vec![
            Block::Help(notes.join(" ")),
            Block::Printed(new.marked().lines().map(owned).collect()),
            Block::Printed(
                [header].into_iter().chain(conversion.columns.iter().map(line)).collect(),
            ),
            Block::Help(format!(
                "A column is off by the most that the chance of any set of its results changes. A +1 is not worth the same on {to}: `crtlab table stats` tells."
            )),
        ];
        show(&Document(page), args.format)?;
    }
    args.out.iter().for_each(|path| note(format_args!("Wrote {}", shown(path))));
    Ok(Exit::Done)
}

fn points(distance: f64) -> String {
    if distance < 1e-9 {
        "0".into()
    } else {
        Figure::exact(distance, true).change().trim_start_matches('+').into()
    }
}

fn summary(conversion: &Conversion) -> String {
    let distances = || conversion.columns.iter().map(Nearness::distance);
    match distances().fold(0.0, f64::max) {
        ..1e-9 => "Every result keeps its chance exactly.".into(),
        worst => {
            let mean = distances().sum::<f64>() / conversion.columns.len() as f64;
            format!(
                "A column is off by {} on average, and by {} at most.",
                points(mean),
                points(worst)
            )
        }
    }
}

fn line(column: &Nearness) -> Vec<String> {
    let size = |[was, now]: &[f64; 2]| ((was - now).abs() * 1e9).round() as u64;
    let chance = |value: f64| Figure::exact(value, true).short();
    let most = column
        .chances
        .iter()
        .rev()
        .max_by_key(|(_, both)| size(both))
        .filter(|(_, both)| size(both) > 0);
    let lost = column
        .chances
        .iter()
        .filter(|own| own.1[1] == 0.0 && Some(*own) != most)
        .map(|(result, _)| format!("; {result} is gone"));
    let most =
        most.map(|(result, [was, now])| format!("{result}: {} → {}", chance(*was), chance(*now)));
    vec![column.column.clone(), points(column.distance()), most.into_iter().chain(lost).collect()]
}
