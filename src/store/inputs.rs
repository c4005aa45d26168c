//! The copies of a scenario and its tables in a report's folder. People edit those, so each is
//! known by its content: once that changes it is theirs, and no run replaces it.

use std::fs;
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::model::hex;

#[derive(Debug, Default)]
pub struct Copies {
    /// The files and folders that a run writes.
    pub names: Vec<String>,
    /// The name of the scenario that is being run, if it is in the report's own folder.
    pub running: Option<String>,
}

/// One file, whose path is empty, or a folder's by their paths, in order.
pub type Files<'a> = Vec<(&'a str, &'a [u8])>;

pub fn digest(files: &Files) -> String {
    let mut hash = Sha256::new();
    for (path, bytes) in files {
        hash.update(format!("{path}\0{}\0", bytes.len()));
        hash.update(bytes);
    }
    hex(&hash.finalize())
}

/// Of what is at `path`. `None` for anything that could be no copy, such as a link or a vast folder.
pub fn digest_at(path: &Path) -> Option<String> {
    let mut found = Vec::new();
    gather(path, String::new(), &mut found)?;
    found.sort();
    Some(digest(&found.iter().map(|(path, bytes)| (path.as_str(), &bytes[..])).collect()))
}

fn gather(path: &Path, name: String, found: &mut Vec<(String, Vec<u8>)>) -> Option<()> {
    const BYTES: u64 = 8 << 20;
    const FILES: usize = 10_000;
    let metadata =
        path.symlink_metadata().ok().filter(|own| own.len() <= BYTES && found.len() < FILES)?;
    if metadata.is_file() {
        found.push((name, fs::read(path).ok()?));
        return Some(());
    }
    metadata.is_dir().then_some(())?;
    for entry in fs::read_dir(path).ok()? {
        let own = entry.ok()?.file_name().into_string().ok()?;
        gather(
            &path.join(&own),
            if name.is_empty() { own } else { format!("{name}/{own}") },
            found,
        )?;
    }
    Some(())
}
