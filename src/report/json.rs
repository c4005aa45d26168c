//! Results as JSON, streamed with a row on each line.

use std::io::{self, Write};

use serde_json::Value;

use super::manifest::Manifest;
use super::rows::Rows;
use super::{choices, perturb, tables};
use crate::model::Results;

/// An object for one scenario, and an array of them for several. Each also has its own of `notes`, if there are any.
pub fn write(runs: &[Results], notes: &[(&str, Value)], out: &mut dyn Write) -> io::Result<()> {
    let (open, close) = if runs.len() == 1 { ("", "") } else { ("[", "]") };
    write!(out, "{open}")?;
    for (index, results) in runs.iter().enumerate() {
        write!(out, "{}", if index == 0 { "" } else { ",\n" })?;
        let always =
            [tables::SUMMARY, tables::COMPARISON, tables::DISTRIBUTION, tables::EXPECTATIONS];
        let all = always.into_iter().chain(tables::of_studies(results));
        write_object(
            results,
            notes.get(index..=index).unwrap_or_default(),
            all.map(|table| table.of(&runs[index..=index])).chain(choices::rows(results)),
            out,
        )?;
    }
    writeln!(out, "{close}")
}

/// The manifest of `results`, then `notes`, then each table as an array of objects.
pub fn write_object<'a>(
    results: &Results,
    notes: &[(&str, Value)],
    tables: impl IntoIterator<Item = Rows<'a>>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let manifest = serde_json::to_string_pretty(&Manifest::of(results))?;
    write!(out, "{{\n  \"manifest\": {}", manifest.replace('\n', "\n  "))?;
    let redrawn = results.perturbation.as_ref().map(|found| ("perturbation", perturb::json(found)));
    let best_play = choices::json(results).map(|found| ("best_play", found));
    for (name, note) in redrawn.iter().chain(&best_play).chain(notes) {
        write!(out, ",\n  \"{name}\": {note}")?;
    }
    for table in tables {
        write!(out, ",\n  \"{}\": ", table.name)?;
        write_rows(&table, out)?;
    }
    write!(out, "\n}}")
}

fn write_rows(table: &Rows, out: &mut dyn Write) -> io::Result<()> {
    let names = table.headings.iter().map(|(name, _)| serde_json::to_string(name));
    let names = names.collect::<Result<Vec<_>, _>>()?;
    let mut is_empty = true;
    write!(out, "[")?;
    table.each(&mut |row| {
        out.write_all(if std::mem::take(&mut is_empty) { b"\n    " } else { b",\n    " })?;
        for (index, (name, value)) in names.iter().zip(row).enumerate() {
            write!(out, "{}{name}: ", if index == 0 { "{" } else { ", " })?;
            serde_json::to_writer(&mut *out, value)?;
        }
        write!(out, "}}")
    })?;
    write!(out, "{}]", if is_empty { "" } else { "\n  " })
}
