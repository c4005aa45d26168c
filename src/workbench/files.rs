//! The files that the workbench deals in: finding them, and moving them to another device.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use serde_json::{Value, json};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::draft::{file_stem, name_of, numbered};
use crate::model::{Error, Fault, Place, Source, limits};
use crate::report::manifest;
use crate::scenario::{self, Games, node};
use crate::table::{BuiltIn, Examiner, as_csv, is_called, lines_of, stem, unpack};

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

/// What was found in a file. Nothing is saved yet.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Import {
    files: BTreeMap<String, String>,
    set_ups: Vec<String>,
    skipped: Vec<String>,
}

/// An export is taken as it is, faults and all. A scenario, a rules file or a table must be readable.
pub fn import(games: &Games, name: &str, base64: &str) -> Result<Import, Error> {
    let (path, bytes, mut found) = (Path::new(name), decoded(base64)?, Import::default());
    if ends_in(path, &["zip"]) {
        found.add_export(path, &bytes)?;
    } else if ends_in(path, &TEXTS) {
        let source = Source::memory([(name, &*bytes)]);
        match Games::is_file(name) {
            true => drop(games.find(&node(name), &source, Path::new(""))?),
            false => drop(scenario::parse(path, &scenario::read(&source, path)?)?),
        }
        found.files.insert(name.into(), lines_of(&bytes));
    } else {
        found.add_tables(games, name, &bytes)?;
    }
    match found.files.iter().find(|(_, text)| text.len() as u64 > limits::FILE_BYTES) {
        Some((name, _)) => Err(Fault::new(
            Place::file(Path::new(name)),
            "this is over the limit of 1 MB for a file",
            "leave it out",
        )
        .into()),
        None => Ok(found),
    }
}

impl Import {
    fn add_export(&mut self, path: &Path, zip: &[u8]) -> Result<(), Fault> {
        let damaged = |_| {
            Fault::new(
                Place::file(path),
                "this is damaged, or too large for an export",
                "export it again",
            )
        };
        for (name, bytes) in unpack(zip).map_err(damaged)?.files() {
            let is_hidden = name.split('/').any(|part| part.starts_with('.'));
            if name == SET_UPS {
                self.set_ups = lines_of(bytes).lines().map(String::from).collect();
            } else if is_text(Path::new(&*name)) && !is_hidden {
                self.files.insert(name.into(), lines_of(bytes));
            } else if !name.ends_with('/') {
                self.skipped.push(name.into());
            }
        }
        Ok(())
    }

    /// A sheet of a workbook that is no table, and is not named as one, is skipped.
    fn add_tables(&mut self, games: &Games, name: &str, bytes: &[u8]) -> Result<(), Error> {
        let sheets = as_csv(name, bytes)?;
        let known = || games.built_in.iter().flat_map(|game| game.tables);
        // The kind of table that only users bring.
        let open = known().find(|own| !own.ships());
        let (is_alone, mut refusal) = (sheets.len() == 1, None);
        for (tab, csv) in sheets {
            let names = [if is_alone { stem(Path::new(name)) } else { tab.clone() }, tab];
            // A browser calls a second download `siege (1).csv`.
            let is_named = |ours: &&BuiltIn| {
                names.iter().any(|own| is_called(own.split(" (").next().unwrap_or(own), ours.name))
            };
            let ours = known().filter(|own| own.ships()).find(is_named);
            let stem = ours
                .map_or_else(|| file_stem(&names[0]), |own| format!("{OWN_TABLES}/{}", own.name));
            let file =
                numbered(&stem, |own| !self.files.contains_key(&format!("{own}.csv"))) + ".csv";
            let library = games.library(&Source::memory([(&file, &*csv)]), Vec::new());
            let examined = Examiner { library: &library, kind: ours.or(open).map(|own| own.kind) }
                .examine(&file);
            match examined.map_err(Error::from).and_then(|mut all| all.swap_remove(0).outcome) {
                Ok(_) => drop(self.files.insert(file, csv)),
                Err(error) if ours.is_some() => return Err(error),
                Err(error) => {
                    self.skipped.push(names[0].clone());
                    refusal.get_or_insert(error);
                }
            }
        }
        refusal.filter(|_| self.files.is_empty()).map_or(Ok(()), Err)
    }
}
