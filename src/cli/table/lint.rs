//! `crtlab table lint`

use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::{Lookup, stand_in_notice};
use crate::cli::console::{Exit, print};
use crate::cli::flags::{disk, expanded};
use crate::model::{Error, Fault, Faults, Place, counted, distinct};
use crate::table::{BuiltIn, Examined, Examiner, Printed, holders};

/// Look for gaps, overlaps and typing errors in tables
///
/// Exits 1 if there is an error. Warnings alone exit 0.
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  crtlab table lint my-tables
  crtlab table lint my-crt.csv")]
pub struct Args {
    /// Folders, files, BOOK.xlsx#SHEET, or built-in tables' names [default: the tables in use]
    #[arg(value_name = "TABLE")]
    names: Vec<String>,
    #[command(flatten)]
    lookup: Lookup,
}

#[derive(Default)]
struct Report {
    tables: usize,
    errors: Vec<Fault>,
    warnings: Vec<Fault>,
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    let mut report = Report::default();
    let library = args.lookup.library(None);
    report.warnings = library.survey()?;
    let examiner = args.lookup.examiner(&library)?;
    if args.names.is_empty() {
        let shipped = examiner.library.shipped();
        shipped.for_each(|table| report.add(examiner.built_in(table), &examiner));
    }
    let faults = Faults::default();
    for name in &expanded(&args.names)? {
        // A table is checked against the others that it is kept with.
        let library = args.lookup.library(home(Path::new(name), library.known()));
        let examiner = Examiner { library: &library, ..examiner };
        for table in faults.keep(examiner.examine(name)).unwrap_or_default() {
            report.add(table, &examiner);
        }
        if Path::new(name).is_dir() {
            report.warnings.extend(library.survey().unwrap_or_default());
            let shipped = examiner.library.shipped();
            let refused = shipped.filter_map(|table| examiner.built_in(table).outcome.err());
            report.errors.extend(refused.flat_map(|error| error.faults));
        }
    }
    faults.check()?;
    let exit = if report.errors.is_empty() { Exit::Done } else { Exit::Found };
    print(&report.text())?;
    Ok(exit)
}

/// The tables folder that `path` is, or is a part of.
fn home(path: &Path, known: &[&BuiltIn]) -> Option<PathBuf> {
    if path.is_dir() {
        return Some(path.to_owned());
    }
    let folder = path.parent().filter(|_| path.is_file())?;
    holders(&disk(), folder, known).contains(&path.to_owned()).then(|| folder.to_owned())
}

impl Report {
    fn add(&mut self, table: Examined, examiner: &Examiner) {
        self.tables += 1;
        let (kind, loaded) = match table.outcome {
            Ok(read) => read,
            Err(error) => return self.errors.extend(error.faults),
        };
        self.warnings.extend(loaded.warnings.iter().cloned());
        self.errors.extend(loaded.table.faults_in_use());
        let whole = Place::file(&table.label);
        for finding in loaded.table.lint(&|name| examiner.library.other(name)) {
            let place = match &*finding.spot {
                "" => whole.clone(),
                spot => Place::spot(&table.label, format!(" ({spot})"), None),
            };
            let list = if finding.is_error { &mut self.errors } else { &mut self.warnings };
            list.push(Fault::new(place, finding.cause, finding.cure));
        }
        if let Some(ours) = loaded.copy_of() {
            let cause = format!("every cell still equals {}", stand_in_notice(ours));
            return self.warnings.push(Fault::new(whole, cause, "type the printed table over it"));
        }
        let printed = loaded.table.printed();
        let stand_ins = examiner.library.shipped().filter(|ours| {
            ours.stand_in
                && ours.kind.name == kind.name
                && table.called.is_none_or(|t| t.name == ours.name)
        });
        let shared = stand_ins.map(|ours| (shared(&printed, &ours.table().printed()), ours.name));
        if let Some(((count @ 1.., spots), name)) = shared.max() {
            let all = printed.rows.len() * printed.columns.len();
            let cause =
                format!("{count} of {all} cells still equal the stand-in `{name}`: {spots}");
            let cure = "check that none was skipped, since results will not be marked as resting on a \
                 stand-in; some cells agree by chance";
            self.warnings.push(Fault::new(whole, cause, cure));
        }
    }

    fn text(self) -> String {
        const SHOWN: usize = 100;
        let mut text = String::new();
        let mut totals = vec![counted(self.tables, "table")];
        for (noun, faults) in
            [("error", distinct(self.errors)), ("warning", distinct(self.warnings))]
        {
            for fault in faults.iter().take(SHOWN) {
                let _ = write!(text, "{noun}: {fault}\n\n");
            }
            if faults.len() > SHOWN {
                let _ = write!(text, "... and {} more\n\n", faults.len() - SHOWN);
            }
            totals.push(counted(faults.len(), noun));
        }
        format!("{text}Checked {}: {}.\n", totals[0], totals[1..].join(", "))
    }
}

/// How many cells two tables agree in, and which: `column 66-99, roll -2 to 3, 7`.
fn shared(theirs: &Printed, ours: &Printed) -> (usize, String) {
    let ours = ours.cells();
    let (mut count, mut spots) = (0, Vec::new());
    for (at, column) in theirs.columns.iter().enumerate() {
        let agrees = |(row, cells): &(String, Vec<String>)| {
            ours.get(&(row.as_str(), column.as_str())) == Some(&cells[at].as_str())
        };
        let runs = theirs.rows.split(|row| !agrees(row)).filter(|run| !run.is_empty());
        let runs: Vec<String> = runs
            .inspect(|run| count += run.len())
            .map(|run| match run {
                [first, .., last] => format!("{} to {}", first.0, last.0),
                _ => run[0].0.clone(),
            })
            .collect();
        if !runs.is_empty() {
            let column =
                if theirs.columns.len() > 1 { format!("column {column}, ") } else { "".into() };
            spots.push(format!("{column}{} {}", theirs.corner, runs.join(", ")));
        }
    }
    (count, spots.join("; "))
}
