//! Exchanges a folder's old files for new ones, by renames alone.
//!
//! All the old files leave before any new one arrives, so the folder never holds both. The
//! manifest leaves first and arrives last, so a folder that has one is whole. Nothing is deleted
//! until the end, so an exchange that is cut short can be undone.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use super::inputs::Copies;
use super::record::{self, Record};
use super::rename;
use super::staging::is_older;
use super::turn::Turn;
use crate::report::manifest;

/// The workplace inside the folder, and what it holds.
const SWAP: &str = ".crtlab-swap";
/// The new files that have yet to arrive. Removing it completes the exchange.
const NEW: &str = "new";
/// The old files, while they are leaving.
const LEAVING: &str = "leaving";
/// The old files, once all have left.
const LEFT: &str = "left";
/// The names of all the new files, one a line.
const LIST: &str = "list";

/// Makes the files in `staged` the `set` of `folder`. If it cannot, they are in `staged` still.
pub fn install(staged: &Path, folder: &Path, set: &str, copies: &Copies) -> io::Result<()> {
    let files = names_in(staged)?;

    if folder.symlink_metadata().is_err() {
        let mut record = Record::default();
        record.replace(set, &files);
        record.note_copies(staged, &copies.names);
        fs::write(staged.join(record::NAME), record.to_json()?)?;
        match fs::rename(staged, folder) {
            Err(_) if folder.is_dir() => fs::remove_file(staged.join(record::NAME))?,
            outcome => return outcome,
        }
    }
    let swap = Swap::open(folder)?;
    let moves = swap.load(staged, &files, set, copies);
    let done = moves.and_then(|moves| moves.iter().try_for_each(|(from, to)| rename(from, to)));
    let done = done.and_then(|()| fs::remove_dir(swap.path.join(NEW)));
    // What cannot be cleared away now is left to the next run.
    let _ = swap.close();
    done
}

/// Finds out whether files can be exchanged in `folder`, without changing any.
pub fn rehearse(folder: &Path) -> io::Result<()> {
    Swap::open(folder)?.close()
}

pub fn names_in(folder: &Path) -> io::Result<Vec<String>> {
    let entries = fs::read_dir(folder)?;
    let names = entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    let mut names = names.collect::<io::Result<Vec<_>>>()?;
    names.sort();
    Ok(names)
}

struct Swap<'a> {
    folder: &'a Path,
    path: PathBuf,
    turn: Option<Turn>,
}

impl<'a> Swap<'a> {
    fn open(folder: &'a Path) -> io::Result<Self> {
        let swap = Swap { folder, path: folder.join(SWAP), turn: Turn::take(folder) };
        if swap.path.symlink_metadata().is_ok_and(|found| found.is_dir()) {
            if swap.turn.is_none() && !is_older(&swap.path, Duration::from_mins(1)) {
                return Err(io::Error::other("another run is writing there"));
            }
            swap.close()?;
        }
        fs::create_dir(&swap.path)?;
        Ok(swap)
    }

    /// Brings the new files in, and gives the renames that exchange them.
    fn load(
        &self,
        staged: &Path,
        files: &[String],
        set: &str,
        copies: &Copies,
    ) -> io::Result<Vec<(PathBuf, PathBuf)>> {
        let (new, leaving) = (self.path.join(NEW), self.path.join(LEAVING));
        let mut record = Record::read(self.folder).sparing(self.folder, copies.running.as_deref());
        record.check_free(self.folder, files)?;
        let mut old = record.replace(set, files);
        record.note_copies(staged, &copies.names);
        fs::create_dir(&new)?;
        fs::create_dir(&leaving)?;
        for file in files {
            duplicate(&staged.join(file), &new.join(file))?;
        }
        fs::write(new.join(record::NAME), record.to_json()?)?;
        let files = manifest_last(names_in(&new)?);
        fs::write(self.path.join(LIST), files.join("\n"))?;
        old.extend(self.folder.join(record::NAME).is_file().then(|| record::NAME.to_owned()));

        let leave = |file: &String| (self.folder.join(file), leaving.join(file));
        let mut moves: Vec<_> = manifest_last(old).iter().rev().map(leave).collect();
        moves.push((leaving, self.path.join(LEFT)));
        moves.extend(files.iter().map(|file| (new.join(file), self.folder.join(file))));
        Ok(moves)
    }

    /// Undoes the exchange unless it is complete, and clears the workplace away.
    fn close(&self) -> io::Result<()> {
        let [new, leaving, left] = [NEW, LEAVING, LEFT].map(|name| self.path.join(name));
        if new.is_dir() && left.is_dir() {
            let list = fs::read_to_string(self.path.join(LIST))?;
            for file in list.lines().rev().filter(|file| record::is_plain_name(file)) {
                if !new.join(file).exists() && self.folder.join(file).exists() {
                    fs::rename(self.folder.join(file), new.join(file))?;
                }
            }
            fs::rename(&left, &leaving)?;
        }
        if leaving.is_dir() {
            for file in manifest_last(names_in(&leaving)?) {
                fs::rename(leaving.join(&file), self.folder.join(&file))?;
            }
        }
        fs::remove_dir_all(&self.path)
    }
}

fn duplicate(from: &Path, to: &Path) -> io::Result<()> {
    if from.is_dir() {
        fs::create_dir(to)?;
        return names_in(from)?
            .iter()
            .try_for_each(|name| duplicate(&from.join(name), &to.join(name)));
    }
    // The folder may be on another disk, or on one that has no links.
    fs::hard_link(from, to).or_else(|_| fs::copy(from, to).map(drop))
}

fn manifest_last(mut files: Vec<String>) -> Vec<String> {
    files.sort_by_key(|file| file == manifest::FILE);
    files
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::folder::tests::listing;

    fn stage(path: PathBuf, files: &[&str], content: &str) -> PathBuf {
        fs::create_dir(&path).unwrap();
        files.iter().for_each(|file| fs::write(path.join(file), content).unwrap());
        path
    }

    #[test]
    fn a_kill_after_any_rename_mixes_nothing_and_is_undone() {
        // Three old files and the record leave, the mark is set, and as many new ones arrive.
        for done in 0..=9 {
            let desk = tempfile::tempdir().unwrap();
            let folder = desk.path().join("s");
            let old = stage(desk.path().join("1"), &["a", "manifest.json", "z"], "old");
            install(&old, &folder, record::RUN, &Copies::default()).unwrap();
            let before = listing(&folder);

            let new = stage(desk.path().join("2"), &["a", "manifest.json", "y"], "new");
            let swap = Swap::open(&folder).unwrap();
            let moves =
                swap.load(&new, &names_in(&new).unwrap(), record::RUN, &Copies::default()).unwrap();
            assert_eq!(moves.len(), 9);
            moves[..done].iter().for_each(|(from, to)| fs::rename(from, to).unwrap());
            drop(swap);

            let cut = listing(&folder).join(" ");
            assert!(!(cut.contains("=old") && cut.contains("=new")), "{cut}");
            assert_eq!(cut.contains("manifest"), done == 0 || done == 9, "{cut}");
            rehearse(&folder).unwrap();
            assert_eq!(listing(&folder), before);
            Record::read(&folder).check_free(&folder, &["a", "z"]).unwrap();
            assert_eq!(listing(&new), ["a=new", "manifest.json=new", "y=new"]);
        }
    }
}
