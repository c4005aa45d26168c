//! A single file that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::staging::Staging;
use super::write_fault;
use crate::model::Fault;

/// Dropped before [`PendingFile::commit`], it leaves no trace.
pub struct PendingFile {
    path: PathBuf,
    /// The flag that chose the path.
    flag: &'static str,
    /// Where the path leads, and where the file waits. A device or a pipe is written directly.
    aside: Option<(PathBuf, Staging)>,
}

impl PendingFile {
    /// Fails now if the file could not be written later.
    pub fn new(path: &Path, flag: &'static str) -> Result<PendingFile, Fault> {
        let mut file = PendingFile { path: path.to_owned(), flag, aside: None };
        let names_a_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        if path.is_dir() || names_a_folder || path.file_name().is_none() {
            return Err(file.fault(&io::Error::new(io::ErrorKind::AlreadyExists, "it is a folder")));
        }
        if path.is_file() || !path.exists() {
            let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
            let staging = Staging::new(target.parent().unwrap_or(Path::new("")));
            file.aside = Some((target, staging.map_err(|error| file.fault(&error))?));
            file.write(|_| Ok(()))?;
        }
        Ok(file)
    }

    pub fn write(
        &self,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Fault> {
        let write = || {
            let mut out = io::BufWriter::new(File::create(self.waiting())?);
            content(&mut out)?;
            out.flush()?;
            // A full disk may show only now.
            if self.aside.is_some() { out.get_ref().sync_data() } else { Ok(()) }
        };
        write().map_err(|error| self.fault(&error))
    }

    pub fn commit(self) -> Result<(), Fault> {
        let Some((target, _)) = &self.aside else { return Ok(()) };
        fs::rename(self.waiting(), target).map_err(|error| self.fault(&error))
    }

    fn waiting(&self) -> PathBuf {
        match &self.aside {
            Some((target, staging)) => staging.files().join(target.file_name().unwrap_or_default()),
            None => self.path.clone(),
        }
    }

    fn fault(&self, error: &io::Error) -> Fault {
        let fault = write_fault(&self.path, error);
        Fault { cure: fault.cure.replace("--out", self.flag), ..fault }
    }
}

/// Writes straight to `path`. Without `replace`, even a file that has only just appeared is safe.
pub fn write_text(path: &Path, text: &str, replace: bool) -> io::Result<()> {
    let mut file = if replace { File::create(path) } else { File::create_new(path) }?;
    file.write_all(text.as_bytes())
}
