//! The only way in for files.

use std::collections::btree_map::{BTreeMap, Entry};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::limits;

/// Where a scenario and its tables are read from.
#[derive(Clone, Debug)]
pub struct Source(Arc<Files>);

#[derive(Debug)]
enum Files {
    Folder(PathBuf),
    /// A folder, by its canonical path, that no path may lead out of.
    Inside(PathBuf),
    Memory(BTreeMap<PathBuf, Vec<u8>>),
    /// Files in memory, over others. Each of those is read once, and kept.
    Over {
        top: Source,
        under: Source,
        kept: Mutex<BTreeMap<PathBuf, Vec<u8>>>,
    },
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

    /// The disk inside `folder`. What lies outside it, by a path or by a link, cannot be read.
    pub(crate) fn inside(folder: &Path) -> io::Result<Source> {
        let root = folder.canonicalize()?;
        root.read_dir()?;
        Ok(Source(Arc::new(Files::Inside(root))))
    }

    /// These files, and under them those of `under`.
    pub(crate) fn over(self, under: &Source) -> Source {
        Source(Arc::new(Files::Over { top: self, under: under.clone(), kept: Mutex::default() }))
    }

    /// What has been read so far from under the files of [`Source::over`].
    pub(crate) fn read_under(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        match &*self.0 {
            Files::Over { kept, .. } => kept.lock().unwrap_or_else(PoisonError::into_inner).clone(),
            _ => BTreeMap::new(),
        }
    }

    /// Whether `path`, which need not exist, leaves the folder of [`Source::inside`].
    pub(crate) fn leads_out(&self, path: &Path) -> bool {
        let Files::Inside(root) = &*self.0 else { return false };
        let mut place = root.clone();
        for part in direct(path).components() {
            let Component::Normal(name) = part else { return true };
            place.push(name);
            if place.is_symlink() && !place.canonicalize().is_ok_and(|to| to.starts_with(root)) {
                return true;
            }
        }
        false
    }

    /// Where `path` is on the disk. Inside a folder, `..` is resolved before any link is followed.
    fn on_disk(&self, root: &Path, path: &Path) -> io::Result<PathBuf> {
        let outside = "it lies outside the folder that the workbench was started on";
        match &*self.0 {
            Files::Inside(_) if self.leads_out(path) => Err(io::Error::other(outside)),
            Files::Inside(_) => Ok(root.join(direct(path))),
            _ => Ok(root.join(path)),
        }
    }

    /// A file's bytes, up to one past the limit on its size.
    pub(crate) fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let file: Box<dyn Read> = match &*self.0 {
            // Opening a pipe would wait for ever.
            Files::Inside(_) if self.has(path) && !self.leads_out(path) && !self.is_plain(path) => {
                return Err(io::Error::other("it is not an ordinary file"));
            }
            Files::Folder(root) | Files::Inside(root) => {
                Box::new(std::fs::File::open(self.on_disk(root, path)?)?)
            }
            Files::Memory(files) => Box::new(&files.get(&direct(path)).ok_or_else(absent)?[..]),
            Files::Over { top, .. } if top.is_file(path) => return top.read(path),
            Files::Over { under, kept, .. } => {
                return match kept.lock().unwrap_or_else(PoisonError::into_inner).entry(direct(path))
                {
                    Entry::Occupied(known) => Ok(known.get().clone()),
                    Entry::Vacant(place) => Ok(place.insert(under.read(path)?).clone()),
                };
            }
        };
        let mut bytes = Vec::new();
        file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes).map(|_| bytes)
    }

    fn is_plain(&self, path: &Path) -> bool {
        matches!(&*self.0, Files::Inside(root) if root.join(direct(path)).is_file())
    }

    /// What is directly inside a folder, in order.
    pub(crate) fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let mut paths: Vec<PathBuf> = match &*self.0 {
            Files::Folder(root) | Files::Inside(root) => {
                let entries = self.on_disk(root, folder)?.read_dir()?.flatten();
                entries.map(|entry| folder.join(entry.file_name())).collect()
            }
            Files::Memory(_) if !self.is_folder(folder) => return Err(absent()),
            Files::Memory(files) => {
                let inside = files.keys().filter_map(|path| path.strip_prefix(direct(folder)).ok());
                inside.filter_map(|rest| Some(folder.join(rest.iter().next()?))).collect()
            }
            Files::Over { top, under, .. } => match top.list(folder) {
                Ok(own) => [own, under.list(folder).unwrap_or_default()].concat(),
                Err(_) => under.list(folder)?,
            },
        };
        paths.sort();
        paths.dedup();
        Ok(paths)
    }

    /// What is outside a folder is taken to be there, unseen, so that reading it tells why it cannot be read.
    pub(crate) fn has(&self, path: &Path) -> bool {
        match &*self.0 {
            Files::Folder(root) | Files::Inside(root) => {
                self.on_disk(root, path).map_or(true, |path| path.exists())
            }
            Files::Memory(files) => files.keys().any(|file| file.starts_with(direct(path))),
            Files::Over { top, under, .. } => top.has(path) || under.has(path),
        }
    }

    pub(crate) fn is_folder(&self, path: &Path) -> bool {
        match &*self.0 {
            Files::Folder(root) | Files::Inside(root) => {
                self.on_disk(root, path).map_or(path.extension().is_none(), |path| path.is_dir())
            }
            Files::Memory(files) => self.has(path) && !files.contains_key(&direct(path)),
            Files::Over { top, under, .. } => {
                if top.has(path) { top } else { under }.is_folder(path)
            }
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
pub(crate) fn direct(path: &Path) -> PathBuf {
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
