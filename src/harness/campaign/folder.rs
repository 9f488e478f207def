//! A campaign's folder, held by one run at a time.
//!
//! ```text
//! campaign.json   the record: counts, findings, and where to go on from
//! findings/       each finding's minimised and original case
//! pool/KIND/      the cases that are kept for mutation
//! report.html
//! ```
//!
//! Every file is replaced in one step, and a case is written before the record that names it.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::harness::error::Error;
use crate::harness::store::write::UNFINISHED;

pub const POOL: &str = "pool";
pub const REPORT: &str = "report.html";

/// The right to write in a folder. The system takes it back however the process ends.
pub struct Lock(#[expect(dead_code, reason = "it is held for its lock")] File);

impl Lock {
    /// Takes `folder`, making it if need be, and clears away what a killed run left half written.
    pub fn take(folder: &Path) -> Result<Self, Error> {
        fs::create_dir_all(folder).map_err(Error::io(folder))?;
        let path = folder.join(".lock");
        let file =
            File::options().create(true).append(true).open(&path).map_err(Error::io(&path))?;
        file.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Error::input(
                folder.display(),
                "another run is using this folder; give each its own --out, and `merge` them",
            ),
            TryLockError::Error(cause) => Error::io(&path)(cause),
        })?;
        for found in WalkDir::new(folder).max_depth(3).into_iter().flatten() {
            if found.file_name().as_encoded_bytes().starts_with(UNFINISHED.as_bytes()) {
                fs::remove_file(found.path()).map_err(Error::io(found.path()))?;
            }
        }
        Ok(Self(file))
    }
}

/// The case files under `folder`, which need not exist.
pub fn case_files(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    if folder.is_dir() {
        crate::harness::store::read::files_in(folder, vec!["json"]).collect()
    } else {
        Ok(Vec::new())
    }
}
