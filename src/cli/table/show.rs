//! `crtlab table show`

use super::{Lookup, notice, owned};
use crate::cli::console::{Exit, note, print, show, warn};
use crate::cli::flags::{Format, expanded};
use crate::model::{Error, Faults, printable};
use crate::report::document::{Block, Document};
use crate::table::{Examiner, export};

/// Print a table as it was understood, or list the built-in tables
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  crtlab table show crt-original
  crtlab table show my-crt.xlsx")]
#[command(mut_args(Format::among([Format::Table, Format::Csv])))]
pub struct Args {
    /// A built-in table's name, a file, BOOK.xlsx#SHEET, or a folder
    #[arg(value_name = "TABLE")]
    names: Vec<String>,
    /// Lined up for reading, or as CSV
    #[arg(long)]
    format: Format,
    #[command(flatten)]
    lookup: Lookup,
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    let library = args.lookup.surveyed()?;
    let examiner = args.lookup.examiner(&library)?;
    if args.names.is_empty() {
        return list(&examiner);
    }
    let faults = Faults::default();
    let names = expanded(&args.names)?;
    let found = names.iter().filter_map(|name| faults.keep(examiner.examine(name))).flatten();
    let tables: Vec<_> = found.filter_map(|t| Some((t.label, faults.keep(t.outcome)?))).collect();
    faults.check()?;
    let (mut texts, mut page) = (Vec::new(), Document::default());
    for (label, (kind, loaded)) in &tables {
        warn(&[loaded.warnings.clone(), loaded.table.faults_in_use()].concat());
        let mut title = format!("Read as a table of the kind `{}`.", kind.name);
        if tables.len() > 1 {
            title = format!("{}: a table of the kind `{}`.", printable(label), kind.name);
        } else if loaded.used.origin != "built-in" && *label != args.names[0] {
            note(format_args!("note: read from {label}"));
        }
        let notice = notice(loaded).map(|notice| format!("This is {notice}."));
        let printed = loaded.marked();
        if args.format == Format::Csv {
            notice.inspect(|notice| note(format_args!("note: {notice}")));
            texts.push(export::printed_csv(&printed));
        } else {
            page.push(Block::Lines([title].into_iter().chain(notice).collect()));
            page.push(Block::Printed(printed.lines().map(owned).collect()));
        }
    }
    print(&texts.join("\n"))?;
    show(&page, Format::Table)?;
    Ok(Exit::Done)
}

/// Each built-in table, and where it is read from.
fn list(examiner: &Examiner) -> Result<Exit, Error> {
    let faults = Faults::default();
    let mut lines = vec![["table", "kind", "from", "what it is"].map(String::from).to_vec()];
    for table in examiner.library.shipped() {
        if let Some((kind, loaded)) = faults.keep(examiner.built_in(table).outcome) {
            let what =
                format!("{}{}", table.title, if loaded.used.stand_in { " (stand-in)" } else { "" });
            lines.push(vec![table.name.into(), kind.name.into(), loaded.used.origin, what]);
        }
    }
    faults.check()?;
    show(&Document(vec![Block::Printed(lines)]), Format::Table)?;
    Ok(Exit::Done)
}
