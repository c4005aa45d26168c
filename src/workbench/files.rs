//! The files that the workbench deals in: finding them, and moving them to another device.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::draft::{file_stem, name_of, numbered};
use crate::model::{Fault, Place, Source, limits};
use crate::report::manifest;
use crate::scenario::Games;
use crate::table::{as_csv, is_called, lines_of, stem, unpack};

pub const TEXTS: [&str; 2] = ["toml", "rules"];
pub const TABLES: [&str; 4] = ["csv", "tsv", "tab", "txt"];
/// The folder of the tables that replace built-in ones.
pub const OWN_TABLES: &str = "my-tables";
/// How deep a file may lie and be offered.
pub const LISTED: usize = 3;
/// In an export: the player's set-ups, a link on each line.
const SET_UPS: &str = "set-ups.links";
/// Bytes in an export, so that it can be imported.
const EXPORTED: usize = 4 << 20;

pub fn ends_in(path: &Path, endings: &[&str]) -> bool {
    path.extension()
        .is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

pub fn is_text(path: &Path) -> bool {
    ends_in(path, &TEXTS) || ends_in(path, &TABLES)
}

/// The nearest first. What is hidden, or in a report's folder, is left out.
pub fn within(folder: &Source, depth: usize) -> Vec<PathBuf> {
    const ENTRIES: usize = 5_000;
    let is_worth_a_look = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        !name.starts_with('.') && !["target", "node_modules"].contains(&&*name)
    };
    let (mut level, mut files) = (vec![PathBuf::new()], Vec::new());
    for _ in 0..depth {
        let inside = level.iter().flat_map(|own| folder.list(own).unwrap_or_default());
        let (folders, others): (Vec<_>, Vec<_>) =
            inside.filter(is_worth_a_look).take(ENTRIES).partition(|path| folder.is_folder(path));
        level = folders.into_iter().filter(|own| !folder.has(&own.join(manifest::FILE))).collect();
        files.extend(others);
    }
    files
}

pub fn decoded(base64: &str) -> Result<Vec<u8>, Fault> {
    BASE64_STANDARD
        .decode(base64)
        .map_err(|_| Fault::general("the file did not arrive whole", "try again"))
}

/// A zip of the folder's scenarios, tables and rules, as the command line reads them.
pub fn export(folder: &Source, set_ups: &[String]) -> Result<Value, Fault> {
    const DEPTH: usize = 12;
    let (mut files, mut size) = (vec![(SET_UPS.to_owned(), set_ups.join("\n").into_bytes())], 0);
    for path in
        within(folder, DEPTH).into_iter().filter(|own| is_text(own) && !folder.leads_out(own))
    {
        let fault = |cause: String| {
            Fault::new(
                Place::file(&path),
                cause,
                "start the workbench on a folder that has only your game's files",
            )
        };
        let bytes =
            folder.read(&path).map_err(|error| fault(format!("cannot export this: {error}")))?;
        size += bytes.len();
        if size > EXPORTED || bytes.len() as u64 > limits::FILE_BYTES {
            return Err(fault(format!(
                "an export holds at most {} MB, and 1 MB in a file",
                EXPORTED >> 20
            )));
        }
        files.push((name_of(&path), bytes));
    }
    let zipped = || -> zip::result::ZipResult<_> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in &files {
            zip.start_file(
                name,
                SimpleFileOptions::default().compression_method(CompressionMethod::Stored),
            )?;
            zip.write_all(bytes)?;
        }
        zip.finish()
    };
    let zip =
        zipped().map_err(|error| Fault::general(format!("cannot export: {error}"), "try again"))?;
    Ok(json!({ "name": "crtlab-export.zip", "base64": BASE64_STANDARD.encode(zip.into_inner()) }))
}

/// The files and set-ups in an export, a scenario, a rules file or a table. Nothing is saved yet.
pub fn import(games: &Games, name: &str, base64: &str) -> Result<Value, Fault> {
    let (path, bytes) = (Path::new(name), decoded(base64)?);
    let (mut files, mut set_ups, mut skipped) = (BTreeMap::new(), Vec::new(), Vec::new());
    if ends_in(path, &["zip"]) {
        let damaged = |_| {
            Fault::new(
                Place::file(path),
                "this is damaged, or too large for an export",
                "export it again",
            )
        };
        for (name, bytes) in unpack(&bytes).map_err(damaged)?.files() {
            let is_hidden = name.split('/').any(|part| part.starts_with('.'));
            match name {
                _ if name == SET_UPS => {
                    set_ups = lines_of(bytes).lines().map(String::from).collect()
                }
                _ if is_text(Path::new(&*name)) && !is_hidden => {
                    drop(files.insert(name.into_owned(), lines_of(bytes)))
                }
                _ => skipped.extend((!name.ends_with('/')).then_some(name.into_owned())),
            }
        }
    } else if ends_in(path, &TEXTS) {
        files.insert(name.into(), lines_of(&bytes));
    } else {
        let sheets = as_csv(name, &bytes)?;
        let is_alone = sheets.len() == 1;
        for (tab, csv) in sheets {
            let names = [if is_alone { stem(path) } else { tab.clone() }, tab];
            let mut ours =
                games.built_in.iter().flat_map(|game| game.tables).filter(|own| own.ships());
            let file = match ours.find(|own| names.iter().any(|name| is_called(name, own.name))) {
                Some(ours) => format!("{OWN_TABLES}/{}", ours.name),
                None => file_stem(&names[0]),
            };
            let free = numbered(&file, |own| !files.contains_key(&format!("{own}.csv")));
            files.insert(free + ".csv", csv);
        }
    }
    if let Some((name, _)) = files.iter().find(|(_, text)| text.len() as u64 > limits::FILE_BYTES) {
        return Err(Fault::new(
            Place::file(Path::new(name)),
            "this is over the limit of 1 MB for a file",
            "leave it out",
        ));
    }
    Ok(json!({ "files": files, "setUps": set_ups, "skipped": skipped }))
}
