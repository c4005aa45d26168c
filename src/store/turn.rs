//! Keeps other runs out of a folder. Windows cannot lock a folder, so a file in it is locked, and
//! taken away again afterwards.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

const NAME: &str = ".crtlab-lock";

/// Lasts until it is dropped.
pub struct Turn {
    file: File,
    path: PathBuf,
}

impl Turn {
    /// Waits for any other run. `None` if there is no such folder, or its disk has no locks.
    pub fn take(folder: &Path) -> Option<Turn> {
        const ATTEMPTS: usize = 1000;
        let path = folder.join(NAME);
        for _ in 0..ATTEMPTS {
            let file = File::options().write(true).create(true).truncate(false).open(&path).ok()?;
            if file.lock().is_err() {
                let _ = fs::remove_file(&path);
                return None;
            } else if file.metadata().ok()?.len() == 0 {
                return Some(Turn { file, path });
            }
        }
        None
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        // Its length tells whoever waits on this file that it is no longer the folder's.
        let _ = fs::remove_file(&self.path).and_then(|()| self.file.set_len(1));
    }
}
