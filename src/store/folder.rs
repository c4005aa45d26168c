//! A report's folder. Files are written aside, and take the old ones' place only once all are whole.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::inputs::{self, Copies, Files};
use super::record::{self, RUN, Record};
use super::staging::Staging;
use super::turn::Turn;
use super::{frames, swap, sync, write_fault};
use crate::model::{Fault, FaultKind, Formats, Results};
use crate::report::document::Block;
use crate::report::manifest::{self, Manifest};
use crate::report::rows::Rows;
use crate::report::{html, tables};
use crate::scenario::{Scenario, Tables};

/// Files on their way to `OUT/NAME/`. Dropped before [`Folder::commit`], it leaves no trace.
pub struct Folder {
    path: PathBuf,
    set: &'static str,
    staging: Staging,
    copies: Copies,
    pub(super) is_stopped: fn() -> bool,
}

impl Folder {
    /// For a run, whose files replace all that crtlab has written there. It fails now if they
    /// could not be written later.
    pub fn prepare(out: &Path, name: &str, formats: Formats) -> Result<Folder, Fault> {
        let folder = Folder::prepare_beside(out, name, RUN)?;
        let mut files = manifest::files(formats, &folder.wide_name(formats));
        files.push(manifest::FILE.into());
        folder.check_free(&files)?;
        Ok(folder)
    }

    /// For a further `set` of files, which replace only earlier ones of that set.
    pub fn prepare_beside(out: &Path, name: &str, set: &'static str) -> Result<Folder, Fault> {
        let path = out.join(name);
        if !record::is_plain_name(name) {
            let cause = format!("`{name}` cannot be the name of a report's folder");
            return Err(Fault::general(cause, "rename the scenario file").of(FaultKind::Unwritable));
        }
        let staging = Staging::new(out).map_err(|error| write_fault(out, &error))?;
        check_writable(&path).map_err(|error| write_fault(&path, &error))?;
        Ok(Folder { path, set, staging, copies: Copies::default(), is_stopped: || false })
    }

    /// From now on writing gives up, with nothing replaced, once `is_stopped` says so.
    pub fn stopping(self, is_stopped: fn() -> bool) -> Folder {
        Folder { is_stopped, ..self }
    }

    /// Starts one of the files.
    pub fn create(&self, file: &str) -> Result<File, Fault> {
        File::create(self.staging.files().join(file)).map_err(|error| self.fault(file, &error))
    }

    /// Writes one of the files from start to end.
    pub(super) fn write(
        &self,
        file: &str,
        content: impl FnOnce(&mut dyn io::Write) -> io::Result<()>,
    ) -> Result<(), Fault> {
        let mut out = io::BufWriter::new(self.create(file)?);
        let written = content(&mut out).and_then(|()| io::Write::flush(&mut out));
        written.map_err(|error| self.fault(file, &error))
    }

    /// Writes `NAME.csv` and `NAME.parquet`, if they are among the `formats`.
    pub fn write_table(&self, name: &str, table: &Rows, formats: Formats) -> Result<(), Fault> {
        let file = |ending| format!("{name}.{ending}");
        let create =
            |is_wanted: bool, ending| is_wanted.then(|| self.create(&file(ending))).transpose();
        let (mut csv, parquet) = (create(formats.csv, "csv")?, create(formats.parquet, "parquet")?);
        if csv.is_none() && parquet.is_none() {
            return Ok(());
        }
        let written =
            frames::write(&table.until(self.is_stopped), csv.as_mut().map(|own| own as _), parquet);
        written.map_err(|error| self.fault(&file("*"), &error))
    }

    /// Folders are older than the wide table, so a `wide.csv` in one may be the user's.
    fn wide_name(&self, formats: Formats) -> String {
        let is_free = |name: &String| self.check_free(&formats.files_of(name)).is_ok();
        numbered(tables::WIDE).find(is_free).expect("a folder cannot hold every name")
    }

    /// Writes and commits a run's files. One that was cut short goes to `NAME.partial`.
    pub fn save(mut self, results: &Results, scenario: &Scenario) -> Result<PathBuf, Fault> {
        if !results.finished {
            self.path.set_file_name(format!("{}.partial", results.scenario));
        }
        let copy = |folder: &str| scenario.copy(folder, results.trials, &[]);
        Ok(self.save_with(results, scenario, Vec::new(), copy)?.0)
    }

    /// As [`Folder::save`], with `first` at the top of the page. `copy` gives the scenario to write and
    /// its tables, given their folder's name. It also tells what that scenario is called.
    pub fn save_with(
        mut self,
        results: &Results,
        scenario: &Scenario,
        first: Vec<Block>,
        copy: impl Fn(&str) -> (String, Tables),
    ) -> Result<(PathBuf, String), Fault> {
        let real = |folder: &Path| fs::canonicalize(folder.join(".")).ok();
        let is_at_home = real(&self.path).is_some_and(|own| Some(own) == real(&scenario.folder));
        self.copies.running = is_at_home.then(|| format!("{}.toml", scenario.stem));
        let (_, tables) = copy("tables");
        let tables: Files =
            tables.iter().map(|(path, bytes)| (path.as_str(), &bytes[..])).collect();
        let (text, _) = copy(&self.add_copy("tables", "", &tables)?);
        let name = self.add_copy(&results.scenario, ".toml", &vec![("", text.as_bytes())])?;
        let formats = results.formats;
        let page = || {
            self.write(html::FILE, |out| {
                html::write_page(results, scenario, Some(&name), first, out)
            })
        };
        let wide = self.wide_name(formats);
        let table = |table: &Rows| {
            self.write_table(
                if table.name == tables::WIDE { &wide } else { table.name },
                table,
                formats,
            )
        };
        let (tables, page) = rayon::join(
            || tables::of_files(results).iter().try_for_each(table),
            || formats.html.then(page).transpose(),
        );
        tables.and(page)?;
        let files = Some(manifest::files(formats, &wide));
        self.write(manifest::FILE, |out| Manifest { files, ..Manifest::of(results) }.write(out))?;
        Ok((self.commit()?, name))
    }

    /// Writes `files` under the first name that no file of the user's has, and gives that name. If
    /// one of theirs has just this content, it serves.
    fn add_copy(&mut self, stem: &str, ending: &str, files: &Files) -> Result<String, Fault> {
        for name in numbered(stem).map(|stem| stem + ending) {
            if files.is_empty() {
                return Ok(name);
            }
            if self.check_free(&[&name]).is_ok() {
                for (path, bytes) in files {
                    let file =
                        if path.is_empty() { name.clone() } else { format!("{name}/{path}") };
                    let folder = self.staging.files().join(&file).with_file_name("");
                    fs::create_dir_all(folder).map_err(|error| self.fault(&file, &error))?;
                    let mut out = self.create(&file)?;
                    io::Write::write_all(&mut out, bytes)
                        .and_then(|()| sync(&out))
                        .map_err(|error| self.fault(&file, &error))?;
                }
                self.copies.names.push(name.clone());
                return Ok(name);
            } else if inputs::digest_at(&self.path(&name)) == Some(inputs::digest(files)) {
                return Ok(name);
            }
        }
        unreachable!("a folder cannot hold every name")
    }

    /// Where `file` will be.
    pub fn path(&self, file: &str) -> PathBuf {
        self.path.join(file)
    }

    /// Puts the files in place, and gives the folder's path. If the old ones cannot be replaced, as
    /// when one is open in Excel, the new ones are kept beside them, and the fault says where.
    pub fn commit(self) -> Result<PathBuf, Fault> {
        let staged = self.staging.files();
        let files = swap::names_in(&staged).map_err(|error| self.fault("", &error))?;
        for file in files.into_iter().filter(|file| !self.copies.names.contains(file)) {
            let synced =
                File::options().write(true).open(staged.join(&file)).and_then(|own| sync(&own));
            synced.map_err(|error| self.fault(&file, &error))?;
            if (self.is_stopped)() {
                return Err(Fault::stopped());
            }
        }
        let Err(error) = swap::install(&staged, &self.path, self.set, &self.copies) else {
            return Ok(self.path);
        };
        let mut fault = write_fault(&self.path, &error);
        let spare = numbered("new")
            .take(1000)
            .map(|ending| self.path.with_added_extension(ending))
            .find(|path| path.symlink_metadata().is_err());
        if let Some(spare) =
            spare.filter(|spare| swap::install(&staged, spare, self.set, &self.copies).is_ok())
        {
            fault.cause += &format!(
                ". Nothing there has changed, and the new results are kept in {}",
                spare.display()
            );
        }
        Err(fault)
    }

    fn fault(&self, file: &str, error: &io::Error) -> Fault {
        if (self.is_stopped)() { Fault::stopped() } else { write_fault(&self.path(file), error) }
    }

    /// Fails if any of `files` would take the place of one of the user's.
    pub fn check_free(&self, files: &[impl AsRef<str>]) -> Result<(), Fault> {
        let _turn = Turn::take(&self.path);
        let free = Record::read(&self.path)
            .sparing(&self.path, self.copies.running.as_deref())
            .check_free(&self.path, files);
        free.map_err(|error| write_fault(&self.path, &error))
    }
}

/// `stem`, `stem-2`, `stem-3` and so on.
fn numbered(stem: &str) -> impl Iterator<Item = String> {
    (1..).map(move |number| if number == 1 { stem.into() } else { format!("{stem}-{number}") })
}

/// Also undoes whatever a killed run left half done there.
fn check_writable(path: &Path) -> io::Result<()> {
    match fs::symlink_metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        Err(error) => Err(error),
        Ok(_) if !path.is_dir() => {
            Err(io::Error::new(io::ErrorKind::NotADirectory, "it is not a folder"))
        }
        Ok(_) => swap::rehearse(path),
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// Every file under `folder` that is not the record, as `name=content`.
    pub fn listing(folder: &Path) -> Vec<String> {
        let names = swap::names_in(folder).unwrap().into_iter().filter(|name| name != record::NAME);
        let content = |name: &str| fs::read_to_string(folder.join(name)).unwrap_or_default();
        names.map(|name| format!("{name}={}", content(&name))).collect()
    }

    fn fill(folder: Folder, files: &[&str], content: &str) -> Folder {
        for file in files {
            folder.write(file, |out| out.write_all(content.as_bytes())).unwrap();
        }
        folder
    }

    #[test]
    fn a_second_set_is_replaced_alone_and_goes_with_the_next_run() {
        let out = tempfile::tempdir().unwrap();
        let run = || Folder::prepare(out.path(), "s", Formats::USUAL).unwrap();
        let why = || Folder::prepare_beside(out.path(), "s", "why").unwrap();
        let path = fill(run(), &["a", "b"], "1").commit().unwrap();
        fs::write(path.join("mine"), "0").unwrap();
        fill(why(), &["x", "y"], "2").commit().unwrap();
        fill(why(), &["x"], "3").commit().unwrap();
        assert_eq!(listing(&path), ["a=1", "b=1", "mine=0", "x=3"]);
        fill(run(), &["a"], "4").commit().unwrap();
        assert_eq!(listing(&path), ["a=4", "mine=0"]);
        assert_eq!(listing(out.path()), ["s="]);
    }

    #[test]
    fn a_folder_that_is_dropped_leaves_no_trace() {
        let desk = tempfile::tempdir().unwrap();
        drop(fill(
            Folder::prepare(&desk.path().join("new/out"), "s", Formats::USUAL).unwrap(),
            &["a"],
            "1",
        ));
        assert_eq!(listing(desk.path()), [""; 0]);
    }

    #[test]
    fn results_that_cannot_take_their_place_are_kept_beside_it() {
        let out = tempfile::tempdir().unwrap();
        let folder =
            fill(Folder::prepare(out.path(), "s", Formats::USUAL).unwrap(), &["a", "b"], "1");
        fs::create_dir(out.path().join("s")).unwrap();
        fs::write(out.path().join("s/b"), "mine").unwrap();
        fs::create_dir(out.path().join("s.new")).unwrap();
        let cause = folder.commit().unwrap_err().cause;
        assert!(cause.contains("`b`") && cause.ends_with("s.new-2"), "{cause}");
        assert_eq!(listing(&out.path().join("s")), ["b=mine"]);
        assert_eq!(listing(&out.path().join("s.new-2")), ["a=1", "b=1"]);
    }

    #[test]
    fn a_stop_while_files_are_written_replaces_nothing() {
        let out = tempfile::tempdir().unwrap();
        let run = |content| {
            fill(Folder::prepare(out.path(), "s", Formats::USUAL).unwrap(), &["a"], content)
        };
        let path = run("1").commit().unwrap();
        assert_eq!(run("2").stopping(|| true).commit().unwrap_err().kind, FaultKind::Stopped);
        assert_eq!([listing(out.path()), listing(&path)], [["s="], ["a=1"]]);
    }

    #[test]
    fn runs_at_once_leave_the_files_of_one() {
        let out = tempfile::tempdir().unwrap();
        std::thread::scope(|scope| {
            for run in ["1", "2", "3", "4"] {
                let out = out.path();
                scope.spawn(move || {
                    for _ in 0..5 {
                        let folder = Folder::prepare(out, "s", Formats::USUAL).unwrap();
                        fill(folder, &[run, "a", "summary.csv"], run).commit().unwrap();
                    }
                });
            }
        });
        let run = fs::read_to_string(out.path().join("s/a")).unwrap();
        let expected = [&run, "a", "summary.csv"].map(|file| format!("{file}={run}"));
        assert_eq!(listing(&out.path().join("s")), expected);
    }

    #[test]
    fn a_name_cannot_lead_out_of_the_folder() {
        let out = tempfile::tempdir().unwrap();
        for name in ["..", ".", "", "a/b"] {
            assert!(Folder::prepare(out.path(), name, Formats::USUAL).is_err(), "{name}");
        }
    }
}
