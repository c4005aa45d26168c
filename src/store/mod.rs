//! All that is written to disk: polars frames, the folder of results, baselines and single files.

pub mod baseline;
mod file;
mod folder;
mod frames;
mod inputs;
mod record;
mod staging;
mod swap;
mod trials;
mod turn;
#[cfg(feature = "cli")]
mod workbook;

use std::fs::{self, File};
use std::io;
use std::path::Path;

use crate::model::{Fault, FaultKind, Place};

pub use file::{PendingFiles, replace_all, write_text};
pub use folder::Folder;
pub use frames::{frame, write_csv};
pub use trials::TrialsWriter;
#[cfg(feature = "cli")]
pub use workbook::workbook;

/// That `path` could not be written, with the cure that fits the cause.
fn write_fault(path: &Path, error: &io::Error) -> Fault {
    use io::ErrorKind::{AlreadyExists, FileTooLarge, NotADirectory, QuotaExceeded, StorageFull};
    let cure = match error.kind() {
        StorageFull | QuotaExceeded | FileTooLarge => "make room, or choose another --out",
        AlreadyExists | NotADirectory => "move what is in the way, or choose another --out",
        // EMFILE and ENFILE, which have no kind.
        _ if cfg!(unix) && matches!(error.raw_os_error(), Some(23 | 24)) => {
            "too many files are open: raise `ulimit -n`"
        }
        _ => {
            "close it in any program that has it open, such as Excel; check that you may write there; or choose another --out"
        }
    };
    unwritable(path, format!("cannot write: {error}"), cure)
}

pub fn unwritable(path: &Path, cause: impl Into<String>, cure: &str) -> Fault {
    Fault::new(Place::file(path), cause, cure).of(FaultKind::Unwritable)
}

/// Its error names the file.
fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to).map_err(|error| {
        let name = from.file_name().unwrap_or_default().display();
        io::Error::new(error.kind(), format!("`{name}` cannot be replaced: {error}"))
    })
}

/// Waits until a file is on the disk, since a full one may show only now.
fn sync(file: &File) -> io::Result<()> {
    file.sync_data().or_else(|error| if is_loss(&error) { Err(error) } else { Ok(()) })
}

/// Whether a failed sync means that data is lost. Network shares often just refuse to be asked.
fn is_loss(error: &io::Error) -> bool {
    use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    // EIO, and ERROR_IO_DEVICE.
    let device_failed = if cfg!(windows) { 1117 } else { 5 };
    matches!(error.kind(), StorageFull | QuotaExceeded | FileTooLarge)
        || error.raw_os_error() == Some(device_failed)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_cannot_be_synced_is_no_loss_but_a_full_disk_is() {
        let refuses = File::options().write(true).open("/dev/null").unwrap();
        assert!(refuses.sync_data().is_err() && sync(&refuses).is_ok());
        // EIO and ENOSPC.
        assert!([5, 28].map(io::Error::from_raw_os_error).iter().all(is_loss));
    }
}
