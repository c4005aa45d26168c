//! The list of the files in a folder that crtlab wrote. It touches no others.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use super::inputs;
use crate::report::manifest::{self, Manifest};

pub const NAME: &str = ".crtlab";

/// The set of files that replaces every other set.
pub const RUN: &str = "run";

const COPY: &str = "copy ";

/// What a run wrote, if its manifest has no list.
const FIRST_FILES: [&str; 7] = [
    "summary.csv",
    "summary.parquet",
    "comparison.csv",
    "comparison.parquet",
    "distribution.csv",
    "distribution.parquet",
    crate::report::html::FILE,
];

/// Each file, with the set that it belongs to; or for a copy of the run's input, [`COPY`] and its digest.
#[derive(Debug, Default)]
pub struct Record(BTreeMap<String, String>);

impl Record {
    pub fn read(folder: &Path) -> Record {
        let listed = fs::read(folder.join(NAME)).ok();
        let mut record = match listed.and_then(|bytes| serde_json::from_slice(&bytes).ok()) {
            Some(files) => Record(files),
            None => Record::from_manifest(folder),
        };
        record.0.retain(|file, owner| {
            is_plain_name(file)
                && match owner.strip_prefix(COPY) {
                    Some(digest) => {
                        inputs::digest_at(&folder.join(file)).is_some_and(|own| own == digest)
                    }
                    None => folder.join(file).is_file(),
                }
        });
        record
    }

    /// A report that was copied without its hidden files is still known by its manifest.
    fn from_manifest(folder: &Path) -> Record {
        let text = fs::read_to_string(folder.join(manifest::FILE)).unwrap_or_default();
        let mut record = Record::default();
        if let Ok(Manifest { files, .. }) = Manifest::parse(&text) {
            let mut files = files.unwrap_or_else(|| FIRST_FILES.map(String::from).into());
            files.push(manifest::FILE.into());
            record.replace(RUN, &files);
        }
        record
    }

    /// Leaves to the user the copy called `scenario`, which is being run, and the folders of tables.
    pub fn sparing(mut self, folder: &Path, scenario: Option<&str>) -> Record {
        self.0.retain(|file, _| {
            scenario.is_none_or(|own| own != file && !folder.join(file).is_dir())
        });
        self
    }

    pub fn to_json(&self) -> io::Result<Vec<u8>> {
        Ok(serde_json::to_vec_pretty(&self.0)?)
    }

    /// Fails if writing `files` would overwrite something that is not ours.
    pub fn check_free(&self, folder: &Path, files: &[impl AsRef<str>]) -> io::Result<()> {
        let is_foreign = |file: &&str| {
            !self.0.contains_key(*file) && folder.join(file).symlink_metadata().is_ok()
        };
        match files.iter().map(AsRef::as_ref).find(is_foreign) {
            None => Ok(()),
            Some(file) => Err(io::Error::new(
                io::ErrorKind::AlreadyExists,
                format!("the folder has a `{file}` that crtlab did not write"),
            )),
        }
    }

    /// Makes `files` the whole of `set`, and gives the files that must go.
    pub fn replace(&mut self, set: &str, files: &[impl AsRef<str>]) -> Vec<String> {
        let goes = |file: &String, owner: &mut String| {
            set == RUN || owner == set || files.iter().any(|new| new.as_ref() == file)
        };
        let old = self.0.extract_if(.., goes).map(|(file, _)| file).collect();
        self.0.extend(files.iter().map(|file| (file.as_ref().to_owned(), set.to_owned())));
        old
    }

    /// Notes the content of each of `copies`, which are in `folder`.
    pub fn note_copies(&mut self, folder: &Path, copies: &[String]) {
        for copy in copies {
            let digest = inputs::digest_at(&folder.join(copy)).unwrap_or_default();
            self.0.insert(copy.clone(), format!("{COPY}{digest}"));
        }
    }
}

/// Whether `name` names something directly inside a folder.
pub fn is_plain_name(name: &str) -> bool {
    Path::new(name).file_name().is_some_and(|last| last == name)
}
