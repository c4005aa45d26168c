//! A draft to files in the folder; and unsaved work, kept there until then.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use serde_json::{Value, json};

use super::Writer;
use super::draft::{Draft, digest};
use super::files::{TABLES, ends_in, is_text};
use crate::model::{Error, Fault, FaultKind, Place, Source, limits};
use crate::table::{export, is_workbook, lines_of};

/// The folder of unsaved work.
const UNSAVED: &str = ".crtlab-unsaved";

/// The digest of each file as the page last saw it in the folder.
pub type Seen = BTreeMap<String, String>;

/// A file of the folder, for the page. A workbook has no text.
pub fn on_disk(bytes: &[u8]) -> Value {
    json!({ "digest": digest(bytes), "text": (!is_workbook(bytes)).then(|| lines_of(bytes)) })
}

/// Writes nothing if any file has changed since it was seen, and tells what those hold now.
pub fn save(folder: &Source, writer: &Writer, draft: &Draft, seen: &Seen) -> Result<Value, Error> {
    let (mut files, mut saved, mut changed) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
    for (name, text) in &draft.files {
        let path = Path::new(name);
        check_path(folder, path)?;
        let unread = |error| {
            let cause = format!("nothing was saved, since this cannot be read: {error}");
            Fault::new(Place::file(path), cause, "save under another name")
                .of(FaultKind::Unwritable)
        };
        let old = folder.has(path).then(|| folder.read(path)).transpose().map_err(unread)?;
        match old {
            Some(old) if lines_of(&old) == *text => drop(saved.insert(name, on_disk(&old))),
            Some(old) if seen.get(name) != Some(&digest(&old)) => {
                drop(changed.insert(name, on_disk(&old)))
            }
            _ => {
                let bytes = file_bytes(path, text, &old.unwrap_or_default());
                saved.insert(name, json!({ "digest": digest(&bytes), "text": text }));
                files.push((path.to_owned(), Some(bytes)));
            }
        }
    }
    if !changed.is_empty() {
        return Ok(json!({ "saved": {}, "changed": changed }));
    }
    writer(&files)?;
    Ok(json!({ "saved": saved, "changed": {} }))
}

fn check_path(folder: &Source, path: &Path) -> Result<(), Fault> {
    // A colon names a drive or a stream on Windows.
    let is_plain = |part| matches!(part, Component::Normal(name) if !name.to_string_lossy().starts_with('.') && !name.to_string_lossy().contains([':', '\\']));
    let (cause, cure) = if folder.leads_out(path) {
        (
            "this lies outside the workbench's folder",
            "start `crtlab serve` on a folder that holds it",
        )
    } else if !path.components().all(is_plain) || !is_text(path) {
        (
            "the workbench writes only scenarios, tables and rules, and no hidden file",
            "use a plain name that ends in .toml, .csv or .rules",
        )
    } else {
        return Ok(());
    };
    Err(Fault::new(Place::file(path), cause, cure).of(FaultKind::Unwritable))
}

/// With the line ends of the file that it replaces.
fn file_bytes(path: &Path, text: &str, old: &[u8]) -> Vec<u8> {
    let text = if ends_in(path, &TABLES) { export::file_text(text) } else { text.into() };
    if old.windows(2).any(|pair| pair == b"\r\n") { text.replace('\n', "\r\n") } else { text }
        .into()
}

pub fn keep(
    folder: &Source,
    writer: &Writer,
    path: &str,
    work: Option<Value>,
) -> Result<Value, Error> {
    let file: PathBuf = [UNSAVED, &format!("{}.json", digest(path.as_bytes()))].iter().collect();
    let bytes = work.map(|work| work.to_string().into_bytes());
    if folder.leads_out(&file)
        || bytes.as_ref().is_some_and(|own| own.len() as u64 > limits::FILE_BYTES)
    {
        return Err(
            Fault::general("this work cannot be kept in the folder unsaved", "save it").into()
        );
    }
    writer(&[(file, bytes)])?;
    Ok(json!({}))
}

pub fn kept(folder: &Source) -> Vec<Value> {
    const MOST: usize = 200;
    let files = folder.list(Path::new(UNSAVED)).unwrap_or_default().into_iter().take(MOST);
    files.filter_map(|file| serde_json::from_slice(&folder.read(&file).ok()?).ok()).collect()
}
