//! The right to write in a folder. The system takes it back however the process ends.

use std::fs::{self, File, TryLockError};
use std::path::Path;

use walkdir::WalkDir;

use crate::base::error::Error;
use crate::base::write::{UNFINISHED, remove};

pub const LOCK: &str = ".lock";

pub struct Lock {
    file: File,
    is_shared: bool,
}

impl Lock {
    /// Takes `folder`, making it if need be. A sole owner clears away what a killed run left half written.
    pub fn take(folder: &Path, is_shared: bool) -> Result<Self, Error> {
        fs::create_dir_all(folder).map_err(Error::io(folder))?;
        let path = folder.join(LOCK);
        // Windows cannot lock a file that is open only for appending.
        let file = File::options().create(true).read(true).write(true).truncate(false).open(&path);
        let file = file.map_err(Error::io(&path))?;
        match if is_shared { file.try_lock_shared() } else { file.try_lock() } {
            Err(TryLockError::WouldBlock) => {
                let problem =
                    "another run is using this folder; give each its own --out, and `merge` them";
                return Err(Error::input(folder.display(), problem));
            }
            Ok(()) if !is_shared => remove_unfinished(folder)?,
            // Some network file systems have no locks, and a run there must still go on.
            Ok(()) | Err(TryLockError::Error(_)) => {}
        }
        Ok(Self { file, is_shared })
    }

    pub fn is_shared(&self) -> bool {
        self.is_shared
    }
}

/// Whether a run has `folder` to itself just now.
#[cfg(feature = "cli")]
pub fn is_held_alone(folder: &Path) -> bool {
    let file = File::open(folder.join(LOCK));
    file.is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

fn remove_unfinished(folder: &Path) -> Result<(), Error> {
    let all = WalkDir::new(folder).max_depth(3).into_iter();
    // A folder within this one may be another run's.
    let own = all.filter_entry(|it| it.depth() == 0 || !it.path().join(LOCK).exists()).flatten();
    let mut left =
        own.filter(|it| it.file_name().as_encoded_bytes().starts_with(UNFINISHED.as_bytes()));
    left.try_for_each(|found| remove(found.path()))
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing is not enough: a child that another thread is just starting has the file too.
        let _ = self.file.unlock();
    }
}
