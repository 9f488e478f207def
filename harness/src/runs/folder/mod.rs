//! An output folder.
//!
//! ```text
//! campaign.json   the record of a campaign or a merge
//! summary.json    the record of a check
//! findings/       each finding's minimised and original case
//! pages/          each finding's page, which shows both outcomes
//! pool/KIND/      the cases that a campaign keeps for mutation
//! running-*.json  the case that an engine in the run's own process is working on
//! report.html     the verdict and an index of the findings
//! ```
//!
//! Every file is replaced in one step, and a run writes a case before the record that names it. So
//! the worst that a kill leaves is a case that no record names, which is taken for a failure.

pub mod ledger;
pub mod record;
mod summary_only;

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use walkdir::WalkDir;

use self::record::Record;
use crate::base::error::Error;
use crate::base::write::{UNFINISHED, remove};
use crate::model::evidence::run::{Plan, RunRecord};
use crate::model::evidence::{Evidence, SavedCase};
use crate::model::store::read::{CASE_EXTENSIONS, files_in};
use crate::model::store::{FINDINGS, journal, name_of};

pub const POOL: &str = "pool";
pub const REPORT: &str = "report.html";

/// The right to write in a folder. The system takes it back however the process ends.
pub struct Lock(File);

impl Lock {
    /// Takes `folder`, making it if need be, and clears away what a killed run left half written.
    pub fn take(folder: &Path) -> Result<Self, Error> {
        fs::create_dir_all(folder).map_err(Error::io(folder))?;
        let path = folder.join(".lock");
        // Windows cannot lock a file that is open only for appending.
        let file = File::options().create(true).write(true).truncate(false).open(&path);
        let file = file.map_err(Error::io(&path))?;
        file.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Error::input(
                folder.display(),
                "another run is using this folder; give each its own --out, and `merge` them",
            ),
            TryLockError::Error(cause) => Error::io(&path)(cause),
        })?;
        for found in WalkDir::new(folder).max_depth(3).into_iter().flatten() {
            if found.file_name().as_encoded_bytes().starts_with(UNFINISHED.as_bytes()) {
                remove(found.path())?;
            }
        }
        Ok(Self(file))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing is not enough: a child that another thread is just starting has the file too.
        let _ = self.0.unlock();
    }
}

/// The case files under `folder`, which need not exist.
pub fn case_files(folder: &Path) -> impl Iterator<Item = Result<PathBuf, Error>> + use<> {
    folder.is_dir().then(|| files_in(folder, CASE_EXTENSIONS.to_vec())).into_iter().flatten()
}

/// The evidence in a record that a run can do without, since its failures' files are still there.
pub fn load_or_warn(folder: &Path, name: &str, warn: &dyn Fn(String)) -> Evidence {
    let record = Record::load(folder, name, warn).inspect_err(|e| warn(format!("not read: {e}")));
    record.ok().flatten().unwrap_or_default().evidence
}

/// The saved cases in `folder` of which `known` says nothing, put down to its latest run. That
/// includes a case on which a run died. It is an error if they cannot all be listed.
pub fn strays(
    folder: &Path,
    known: &Evidence,
    warn: &dyn Fn(String),
) -> Result<Vec<SavedCase>, Error> {
    journal::recover(folder, warn)?;
    let latest = known.runs.values().max_by_key(|run| run.started).map(|run| run.id.clone());
    let run = latest.unwrap_or_else(|| RunRecord::new(Plan::Replay).id);
    let (findings, names) = (folder.join(FINDINGS), known.known_files());
    let files = case_files(&findings).filter_ok(|file| file.parent() == Some(&findings));
    let unknown = files.map_ok(|file| name_of(&file)).filter_ok(|name| !names.contains(name));
    unknown.map_ok(|file| SavedCase { run: run.clone(), file }).collect()
}
