//! The hidden folder in which a run writes its files. Its owner locks a file in it, which is how
//! later runs tell one in use from one that a kill left behind.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

const PREFIX: &str = ".crtlab-staging-";
const LOCK: &str = "lock";

pub struct Staging {
    path: PathBuf,
    /// The folders made to hold it, innermost first.
    made: Vec<PathBuf>,
    lock: Option<File>,
}

impl Staging {
    pub fn new(out: &Path) -> io::Result<Staging> {
        const ATTEMPTS: usize = 8;
        let out = std::path::absolute(Path::new(".").join(out))?;
        remove_abandoned(&out);
        // Another run may tidy the folder away in the instant before it is locked.
        for _ in 1..ATTEMPTS {
            match Staging::attempt(&out) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                outcome => return outcome,
            }
        }
        Staging::attempt(&out)
    }

    fn attempt(out: &Path) -> io::Result<Staging> {
        let missing = out.ancestors().take_while(|folder| folder.symlink_metadata().is_err());
        let made = missing.map(Path::to_owned).collect();
        fs::create_dir_all(out)?;
        let builder = tempfile::Builder::new().prefix(PREFIX).disable_cleanup(true).clone();
        let path = builder.make_in(out, |path| fs::create_dir(path))?.path().to_owned();
        let mut staging = Staging { lock: None, path, made };
        // Some network disks have no locks.
        let _ = staging.lock.insert(File::create(staging.path.join(LOCK))?).lock();
        fs::create_dir(staging.files())?;
        Ok(staging)
    }

    /// The folder that holds the files.
    pub fn files(&self) -> PathBuf {
        self.path.join("files")
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        // Windows may not remove a file that is open.
        self.lock = None;
        let _ = fs::remove_dir_all(&self.path);
        for folder in &self.made {
            let _ = fs::remove_dir(folder);
        }
    }
}

/// Without locks, age is the only sign that a folder's owner has gone.
pub fn is_older(folder: &Path, age: Duration) -> bool {
    let modified = fs::metadata(folder).and_then(|metadata| metadata.modified());
    modified.is_ok_and(|time| time.elapsed().is_ok_and(|elapsed| elapsed > age))
}

fn remove_abandoned(out: &Path) {
    const WEEK: Duration = Duration::from_hours(7 * 24);
    for entry in fs::read_dir(out).into_iter().flatten().flatten() {
        let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
        if !is_folder || !entry.file_name().to_string_lossy().starts_with(PREFIX) {
            continue;
        }
        let handle = File::options().write(true).open(entry.path().join(LOCK));
        let abandoned = match handle.as_ref().map(File::try_lock) {
            Ok(Ok(())) => true,
            Ok(Err(TryLockError::WouldBlock)) => false,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                is_older(&entry.path(), Duration::from_mins(1))
            }
            _ => is_older(&entry.path(), WEEK),
        };
        if abandoned {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
