//! All that is written to disk: polars frames, the folder of results, baselines and single files.

pub mod baseline;
mod file;
mod folder;
mod frames;
mod record;
mod staging;
mod swap;
mod trials;

use std::io;
use std::path::Path;

use crate::model::{Fault, FaultKind, Place};

pub use file::{PendingFile, write_text};
pub use folder::Folder;
pub use frames::write_csv;
pub use trials::TrialsWriter;

/// That `path` could not be written, with the cure that fits the cause.
fn write_fault(path: &Path, error: &io::Error) -> Fault {
    use io::ErrorKind::{AlreadyExists, FileTooLarge, NotADirectory, QuotaExceeded, StorageFull};
    let cure = match error.kind() {
        StorageFull | QuotaExceeded | FileTooLarge => "make room, or choose another --out",
        AlreadyExists | NotADirectory => "move what is in the way, or choose another --out",
        _ => "check that you may write there and no program holds it, or choose another --out",
    };
    unwritable(path, format!("cannot write: {error}"), cure)
}

pub fn unwritable(path: &Path, cause: impl Into<String>, cure: &str) -> Fault {
    Fault::new(Place::file(path), cause, cure).of(FaultKind::Unwritable)
}
