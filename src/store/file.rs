//! Files that appear whole, and all together or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::staging::Staging;
use super::{rename, sync, unwritable, write_fault};
use crate::model::Fault;

/// Dropped before [`PendingFiles::commit`], they leave no trace.
pub struct PendingFiles {
    /// The flag that chose the paths.
    flag: &'static str,
    /// One for each folder, the newest first: the one that made a folder must go last.
    stagings: Vec<(PathBuf, Staging)>,
    sets: Vec<Vec<Pending>>,
}

struct Pending {
    path: PathBuf,
    /// Where the path leads.
    target: PathBuf,
    waiting: PathBuf,
}

impl PendingFiles {
    pub fn new(flag: &'static str) -> PendingFiles {
        PendingFiles { flag, stagings: Vec::new(), sets: Vec::new() }
    }

    /// Fails now if the files could not be written later. They belong together: the last leaves
    /// first and arrives last, so that not even a kill leaves it beside another run's.
    pub fn add(&mut self, paths: &[&Path]) -> Result<(), Fault> {
        let mut set = Vec::new();
        for &path in paths {
            set.extend(self.stage(path).map_err(|error| self.fault(path, &error))?);
        }
        self.sets.push(set);
        Ok(())
    }

    /// `None` for a device or a pipe, which is written directly.
    fn stage(&mut self, path: &Path) -> io::Result<Option<Pending>> {
        let names_a_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        if path.is_dir() || names_a_folder || path.file_name().is_none() {
            return Err(io::Error::new(io::ErrorKind::AlreadyExists, "it is a folder"));
        } else if path.exists() && !path.is_file() {
            return Ok(None);
        }
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let folder = target.parent().unwrap_or(Path::new(""));
        let known = self.stagings.iter().position(|(known, _)| known == folder);
        if known.is_none() {
            self.stagings.insert(0, (folder.to_owned(), Staging::new(folder)?));
        }
        let own = self.stagings[known.unwrap_or(0)].1.files().join(self.sets.len().to_string());
        fs::create_dir_all(own.join("old"))?;
        let waiting = own.join(target.file_name().unwrap_or_default());
        File::create(&waiting)?;
        Ok(Some(Pending { path: path.to_owned(), target, waiting }))
    }

    /// Writes one of the files that were added.
    pub fn write(
        &self,
        path: &Path,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Fault> {
        let pending = self.sets.iter().flatten().find(|own| own.path == path);
        let write = || {
            let mut out =
                io::BufWriter::new(File::create(pending.map_or(path, |own| &own.waiting))?);
            content(&mut out)?;
            out.flush()?;
            sync(out.get_ref())
        };
        write().map_err(|error| self.fault(path, &error))
    }

    /// If any cannot take its place, all the old ones are put back.
    pub fn commit(self) -> Result<(), Fault> {
        let mut moves: Vec<(&Path, PathBuf, PathBuf)> = Vec::new();
        // A lone file has nothing to be undone for, and one rename replaces it.
        let is_alone = self.sets.iter().flatten().count() == 1;
        for set in &self.sets {
            let old = set.iter().rev().filter(|own| !is_alone && own.target.is_file());
            moves.extend(old.map(|own| {
                let aside = own
                    .waiting
                    .with_file_name("old")
                    .join(own.target.file_name().unwrap_or_default());
                (&*own.path, own.target.clone(), aside)
            }));
            moves.extend(
                set.iter().map(|own| (&*own.path, own.waiting.clone(), own.target.clone())),
            );
        }
        for (done, (path, from, to)) in moves.iter().enumerate() {
            if let Err(error) = rename(from, to) {
                let mut fault = self.fault(path, &error);
                if moves[..done].iter().rev().any(|(_, from, to)| fs::rename(to, from).is_err()) {
                    fault.cause += ", and not every old file could be put back";
                }
                return Err(fault);
            }
        }
        Ok(())
    }

    fn fault(&self, path: &Path, error: &io::Error) -> Fault {
        let fault = write_fault(path, error);
        Fault { cure: fault.cure.replace("--out", self.flag), ..fault }
    }
}

/// Gives each file inside `folder` its bytes, all together. One with none is removed, and so is the
/// folder that it leaves empty.
pub fn replace_all(folder: &Path, files: &[(PathBuf, Option<Vec<u8>>)]) -> Result<(), Fault> {
    let mut pending = PendingFiles::new("folder");
    for (name, bytes) in files {
        let path = folder.join(name);
        let Some(bytes) = bytes else {
            if fs::remove_file(&path).is_ok() {
                let _ = fs::remove_dir(path.with_file_name(""));
            }
            continue;
        };
        if path.metadata().is_ok_and(|old| old.permissions().readonly() || !old.is_file()) {
            let cause = "this is read-only, or is no ordinary file, so nothing was saved";
            return Err(unwritable(
                name,
                cause,
                "allow it to be written, or save under another name",
            ));
        }
        pending.add(&[&path])?;
        pending.write(&path, |out| out.write_all(bytes))?;
    }
    pending.commit()
}

/// Writes straight to `path`. Without `replace`, even a file that has only just appeared is safe.
pub fn write_text(path: &Path, text: &str, replace: bool) -> io::Result<()> {
    let mut file = if replace { File::create(path) } else { File::create_new(path) }?;
    file.write_all(text.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::folder::tests::listing;

    #[test]
    fn a_rename_that_fails_puts_every_old_file_back() {
        for blocked in 0..4 {
            let desk = tempfile::tempdir().unwrap();
            let paths = ["a.csv", "a.json", "b.csv", "b.json"].map(|name| desk.path().join(name));
            paths.iter().for_each(|path| fs::write(path, "old").unwrap());
            let mut files = PendingFiles::new("--baseline");
            paths.chunks(2).for_each(|pair| files.add(&[&pair[0], &pair[1]]).unwrap());
            paths.iter().for_each(|path| files.write(path, |out| out.write_all(b"new")).unwrap());
            // No file can be renamed over a folder.
            fs::remove_file(&paths[blocked])
                .and_then(|()| fs::create_dir(&paths[blocked]))
                .unwrap();
            assert!(files.commit().is_err());
            let mut expected = ["a.csv=old", "a.json=old", "b.csv=old", "b.json=old"];
            expected[blocked] = expected[blocked].trim_end_matches("old");
            assert_eq!(listing(desk.path()), expected);
        }
    }
}
