//! `crtlab table diff`

use std::collections::HashSet;

use super::{Lookup, notice, only_table, owned};
use crate::cli::console::{Exit, show, warn};
use crate::cli::flags::Format;
use crate::model::limits::MODIFIER;
use crate::model::{Error, Fault, Faults, for_count};
use crate::report::document::{Block, Document};
use crate::table::{Printed, Summary};

/// Show the cells in which two tables differ, and what that does to each column
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  crtlab table diff crt-original crt-new
  crtlab table diff crt-original my-crt.csv --modifier 2")]
pub struct Args {
    /// The table before: a built-in table's name, a file, or BOOK.xlsx#SHEET
    a: String,
    /// The table after
    b: String,
    /// Add this to the die when working out what each column comes to
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(i64).range(-MODIFIER..=MODIFIER))]
    modifier: i64,
    #[command(flatten)]
    lookup: Lookup,
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    let library = args.lookup.surveyed()?;
    let examiner = args.lookup.examiner(&library)?;
    let faults = Faults::default();
    let [a, b] = [&args.a, &args.b].map(|name| faults.keep(only_table(&examiner, name)));
    let (a, b) = faults.finish(a.zip(b))?;
    if a.kind.name != b.kind.name {
        let cause = format!(
            "{} is a table of the kind `{}`, and {} of the kind `{}`",
            a.label, a.kind.name, b.label, b.kind.name
        );
        return Err(
            Fault::general(cause, "name two tables of one kind, or give it with --kind").into()
        );
    }
    let mut names = Vec::new();
    for (letter, side) in [("A", &a), ("B", &b)] {
        warn(&side.loaded.warnings);
        let notice = notice(&side.loaded);
        let notice = notice.map_or(String::new(), |notice| format!(", {notice}"));
        names.push(format!("{letter}: {}{notice}", side.label));
    }
    let page = if a.loaded.used.hash == b.loaded.used.hash {
        vec![Block::Lines(names), Block::Paragraph("The tables are the same.".into())]
    } else {
        let are_ours = a.loaded.used.stand_in && b.loaded.used.stand_in;
        names.extend(a.kind.caveat.filter(|_| are_ours).map(String::from));
        let mut page = vec![Block::Lines(names)];
        page.extend(cells(&a.loaded.table.printed(), &b.loaded.table.printed()));
        let [before, after] = [&a, &b].map(|side| side.loaded.table.summaries(args.modifier));
        page.extend(before.iter().zip(&after).flat_map(|(before, after)| figures(before, after)));
        page
    };
    show(&Document(page), Format::Table)?;
    Ok(Exit::Done)
}

/// The rows and columns that only one table has, and the cells that differ.
fn cells(a: &Printed, b: &Printed) -> Vec<Block> {
    fn headings(table: &Printed) -> [Vec<&str>; 2] {
        let rows = table.rows.iter().map(|row| row.0.as_str()).collect();
        [rows, table.columns.iter().map(String::as_str).collect()]
    }
    let mut told = Vec::new();
    for (letter, own, other) in [("A", a, b), ("B", b, a)] {
        let pairs = headings(own).into_iter().zip(headings(other));
        for (noun, (mut own, other)) in ["Rows", "Columns"].into_iter().zip(pairs) {
            let other: HashSet<&str> = other.into_iter().collect();
            own.retain(|heading| !other.contains(heading));
            if !own.is_empty() {
                told.push(format!("{noun} only in {letter}: {}", own.join(", ")));
            }
        }
    }
    let (after, mut shared, mut lines) = (b.cells(), 0, vec![vec!["column", a.corner, "A", "B"]]);
    for (at, column) in a.columns.iter().enumerate() {
        for (row, cells) in &a.rows {
            let Some(&new) = after.get(&(row.as_str(), column.as_str())) else { continue };
            shared += 1;
            if cells[at] != new {
                lines.push(vec![column, row, &cells[at], new]);
            }
        }
    }
    let count = lines.len() - 1;
    told.push(match count {
        0 => format!("None of the {shared} cells that both have differs."),
        _ => format!("{count} of {shared} cells {}.", for_count(count, "differs", "differ")),
    });
    let differing = (count > 0).then(|| Block::Printed(lines.into_iter().map(owned).collect()));
    [Block::Lines(told)].into_iter().chain(differing).collect()
}

/// Each column's figures, as `A -> B` where they differ.
fn figures(a: &Summary, b: &Summary) -> [Block; 2] {
    let of = |summary: &Summary, heading: &str, figure: &str| {
        let at = summary.figures.iter().position(|name| name == figure)?;
        summary.columns.iter().find(|column| column.0 == heading).map(|column| column.1[at])
    };
    let only_b = b.columns.iter().filter(|new| a.columns.iter().all(|old| old.0 != new.0));
    let names: Vec<&String> =
        a.figures.iter().chain(b.figures.iter().filter(|name| !a.figures.contains(name))).collect();
    let mut lines = vec![
        ["column"].into_iter().chain(names.iter().map(|n| n.as_str())).map(String::from).collect(),
    ];
    for (heading, _) in a.columns.iter().chain(only_b) {
        let figure = |name: &&String| match (of(a, heading, name), of(b, heading, name)) {
            (Some(old), Some(new)) if (old - new).abs() < 1e-9 => format!("{old:.1}"),
            (Some(old), Some(new)) if (old - new).abs() < 0.1 => format!("{old:.2} -> {new:.2}"),
            (old, new) => [old, new]
                .map(|value| value.map_or("none".into(), |v| format!("{v:.1}")))
                .join(" -> "),
        };
        lines.push(
            [heading.clone()].into_iter().chain(names.iter().map(figure)).collect::<Vec<_>>(),
        );
    }
    let titles = match a.title == b.title {
        true => vec![a.title.clone()],
        false => vec![format!("A: {}", a.title), format!("B: {}", b.title)],
    };
    [Block::Lines(titles), Block::Printed(lines)]
}
