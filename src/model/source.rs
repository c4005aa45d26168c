//! The only way in for files.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::limits;

/// Where a scenario and its tables are read from.
#[derive(Clone, Debug)]
pub struct Source(Arc<Files>);

#[derive(Debug)]
enum Files {
    Folder(PathBuf),
    Memory(BTreeMap<PathBuf, Vec<u8>>),
}

impl Source {
    /// The disk, with paths starting from `folder`. A path may lead out of it.
    pub fn folder(folder: impl AsRef<Path>) -> Source {
        Source(Arc::new(Files::Folder(Path::new(".").join(folder))))
    }

    /// These files and no others, each by its path, such as `tables/crt-original.csv`.
    pub fn memory<P: AsRef<Path>, B: Into<Vec<u8>>>(
        files: impl IntoIterator<Item = (P, B)>,
    ) -> Source {
        let files = files.into_iter().map(|(path, bytes)| (direct(path.as_ref()), bytes.into()));
        Source(Arc::new(Files::Memory(files.collect())))
    }

    /// A file's bytes, up to one past the limit on its size.
    pub(crate) fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let file: Box<dyn Read> = match &*self.0 {
            Files::Folder(root) => Box::new(std::fs::File::open(root.join(path))?),
            Files::Memory(files) => Box::new(&files.get(&direct(path)).ok_or_else(absent)?[..]),
        };
        let mut bytes = Vec::new();
        file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes).map(|_| bytes)
    }

    /// What is directly inside a folder, in order.
    pub(crate) fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let mut paths: Vec<PathBuf> = match &*self.0 {
            Files::Folder(root) => {
                let entries = root.join(folder).read_dir()?.flatten();
                entries.map(|entry| folder.join(entry.file_name())).collect()
            }
            Files::Memory(_) if !self.is_folder(folder) => return Err(absent()),
            Files::Memory(files) => {
                let inside = files.keys().filter_map(|path| path.strip_prefix(direct(folder)).ok());
                inside.filter_map(|rest| Some(folder.join(rest.iter().next()?))).collect()
            }
        };
        paths.sort();
        paths.dedup();
        Ok(paths)
    }

    pub(crate) fn has(&self, path: &Path) -> bool {
        match &*self.0 {
            Files::Folder(root) => root.join(path).exists(),
            Files::Memory(files) => files.keys().any(|file| file.starts_with(direct(path))),
        }
    }

    pub(crate) fn is_folder(&self, path: &Path) -> bool {
        match &*self.0 {
            Files::Folder(root) => root.join(path).is_dir(),
            Files::Memory(files) => self.has(path) && !files.contains_key(&direct(path)),
        }
    }

    pub(crate) fn is_file(&self, path: &Path) -> bool {
        self.has(path) && !self.is_folder(path)
    }
}

fn absent() -> io::Error {
    io::Error::new(io::ErrorKind::NotFound, "it is not among the files given")
}

/// The path with no `.`, and no `..` that can be resolved.
fn direct(path: &Path) -> PathBuf {
    let mut direct = PathBuf::new();
    for part in path.components().filter(|&part| part != Component::CurDir) {
        match part {
            Component::ParentDir if direct.file_name().is_some() => drop(direct.pop()),
            part => direct.push(part),
        }
    }
    direct
}

/// The cure for a path from a scenario in which TOML has read `\n` or `\t` as an escape.
pub(crate) fn backslash_cure(path: &str) -> Option<&'static str> {
    let cure = "TOML has taken a \\ here for an escape, as in \\n or \\t: write / between folders";
    path.contains(char::is_control).then_some(cure)
}
