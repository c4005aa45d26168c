//! A baseline on disk: `STEM.csv` in the form of `distribution.csv`, and `STEM.manifest.json`.

mod manifest;
mod rows;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::{PendingFiles, unwritable, write_csv};
use crate::model::{Fault, Place, Results};
use crate::report::drift::Baseline;
use crate::report::tables;
use manifest::BaselineManifest;

const RESTORE: &str =
    "restore both files from version control, or write them again with `--update`";

/// Where one scenario's baseline is.
pub struct Files {
    pub figures: PathBuf,
    manifest: PathBuf,
}

impl Files {
    pub fn new(folder: &Path, stem: &str) -> Files {
        let file = |ending: &str| folder.join(format!("{stem}.{ending}"));
        Files { figures: file("csv"), manifest: file("manifest.json") }
    }

    pub fn read(&self) -> Result<Baseline, Fault> {
        let figures = File::open(&self.figures).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => Fault::new(
                Place::file(&self.figures),
                "there is no baseline",
                "write one with `--update`, or name the folder that has it with `--baseline`",
            ),
            _ => damaged(Place::file(&self.figures), error),
        })?;
        let text = fs::read_to_string(&self.manifest).map_err(|error| error.to_string());
        let stored = text.and_then(|text| BaselineManifest::parse(&text)).map_err(|why| {
            let cause = format!("cannot read the baseline's manifest: {why}");
            Fault::new(Place::file(&self.manifest), cause, RESTORE)
        })?;
        let snapshot = rows::read(figures, &self.figures, &stored)?;
        let is_altered = manifest::digest(&snapshot) != stored.baseline.digest;
        Ok(Baseline { manifest: stored.manifest, snapshot, is_altered })
    }

    /// An altered baseline may show drift, but cannot vouch for a run.
    pub fn mismatch(&self) -> Fault {
        let cause = "the baseline's figures are not those that its manifest was written with";
        Fault::new(Place::file(&self.figures), cause, RESTORE)
    }

    /// Fails now if the files could not be written later.
    pub fn prepare(&self, pending: &mut PendingFiles) -> Result<(), Fault> {
        if self.figures.is_file() && !self.manifest.exists() && !self.begins_as_a_baseline() {
            let cause = "cannot write: a file that is not a baseline is in the way";
            return Err(unwritable(&self.figures, cause, "move it, or choose another --baseline"));
        }
        pending.add(&[&self.figures, &self.manifest])
    }

    /// Writes aside what was prepared, and gives up once `is_stopped` says so.
    pub fn write(
        &self,
        pending: &PendingFiles,
        results: &Results,
        is_stopped: fn() -> bool,
    ) -> Result<(), Fault> {
        let table = tables::DISTRIBUTION.of(std::slice::from_ref(results));
        pending.write(&self.figures, |out| write_csv(&table.until(is_stopped), out))?;
        pending.write(&self.manifest, |out| BaselineManifest::of(results).write(out))
    }

    fn begins_as_a_baseline(&self) -> bool {
        let mut start = Vec::new();
        let read = File::open(&self.figures).and_then(|file| file.take(32).read_to_end(&mut start));
        read.is_ok()
            && (start.is_empty() || String::from_utf8_lossy(&start).contains("scenario,case,"))
    }
}

fn damaged(place: Place, why: impl std::fmt::Display) -> Fault {
    Fault::new(place, format!("the baseline is damaged: {why}"), RESTORE)
}
