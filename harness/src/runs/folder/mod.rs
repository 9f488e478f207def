//! An output folder.
//!
//! ```text
//! campaign.json   its record, once a campaign or a merge has run there
//! summary.json    the same record, once any other command has
//! report.html     the verdict and an index of the findings
//! misses.csv      the misses, if the last run was an audit that had any
//! findings/       each finding's minimised and original case, and the last run's wrong answers
//! pages/          each finding's page, which shows both outcomes, and the last run's sketches
//! pool/KIND/      the cases that a campaign keeps for mutation
//! running-*.json  the case that an engine in the run's own process is working on
//! ```
//!
//! Every file is replaced in one step, and a run writes a case before the record that names it. So
//! the worst that a kill leaves is a case that no record names, which is taken for a failure.

mod excused;
mod format_1;
pub mod ledger;
pub mod lock;
mod misses;
pub mod record;
pub mod saved;
pub mod sketches;

use std::path::{Path, PathBuf};

use self::lock::Lock;
use self::record::{Cursor, RECORDS, Record};
use crate::base::error::Error;
use crate::base::lock::Mutex;
use crate::base::write::{empty, refuse_unless_ours, write_report};
use crate::evidence::summary::Summary;
use crate::evidence::{Claim, Evidence};
use crate::store::REPORT;
use crate::store::read::{CASE_EXTENSIONS, files_in};

pub const POOL: &str = "pool";

/// How every one of our reports starts its title.
const REPORT_MARK: &str = "<title>Twinstep: ";

/// Makes the text of [`REPORT`].
pub type RenderReport = fn(&Summary) -> String;

/// A folder that a run has taken, and whose record and report are now that run's to write.
pub struct Folder {
    path: PathBuf,
    /// The name under which this command's users look for the record.
    record_name: &'static str,
    lock: Lock,
    /// Where the folder's campaign is, for a run that is none.
    cursor: Option<Cursor>,
    /// Whether the record there is still an earlier run's.
    is_stale: bool,
}

impl Folder {
    /// Whether a run has left a record or a report at `path`.
    pub fn is_in_use(path: &Path) -> bool {
        RECORDS.iter().chain([&REPORT]).any(|name| path.join(name).exists())
    }

    /// Takes the folder, alone or beside other runs that share it, and gives what it knows.
    pub fn take(
        path: &Path,
        record_name: &'static str,
        is_shared: bool,
        warn: &dyn Fn(String),
    ) -> Result<(Self, Record), Error> {
        refuse_unless_ours(&path.join(REPORT), REPORT_MARK)?;
        let lock = Lock::take(path, is_shared)?;
        empty(&path.join(REPORT));
        let record = Record::load(path, warn)?;
        let cursor = record.cursor.clone();
        Ok((Self { path: path.to_owned(), record_name, lock, cursor, is_stale: true }, record))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_shared(&self) -> bool {
        self.lock.is_shared()
    }

    /// Replaces the record and the report, and gives the evidence in them. In a shared folder they speak
    /// for all the runs that overlap.
    pub fn save(
        &mut self,
        mut record: Record,
        claim: Claim,
        render: RenderReport,
    ) -> Result<Evidence, Error> {
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = self.lock.is_shared().then(|| TURN.lock());
        if self.lock.is_shared() {
            let others = Record::load(&self.path, &drop)?;
            record.evidence.outlast(&others.evidence);
            record.evidence.join(others.evidence);
            saved::forget_deleted(&mut record.evidence, &self.path, record.cursor.is_some());
            self.cursor = others.cursor;
        }
        record.cursor = record.cursor.or_else(|| self.cursor.clone());
        let summary = record.evidence.summary(claim);
        self.write(&record, &summary, render).map(|()| record.evidence)
    }

    /// Like [`save`](Self::save), with this verdict.
    pub fn write(
        &mut self,
        record: &Record,
        summary: &Summary,
        render: RenderReport,
    ) -> Result<(), Error> {
        if let Err(error) = record.save(&self.path, self.record_name, summary) {
            if self.is_stale {
                Record::set_aside(&self.path);
            }
            return Err(error);
        }
        self.is_stale = false;
        write_report(&self.path.join(REPORT), render(summary))?;
        misses::write(&self.path, summary.audited.as_ref().map_or(&[], |it| &it.misses))
    }
}

/// The case files under `folder`, which need not exist.
pub fn case_files(folder: &Path) -> impl Iterator<Item = Result<PathBuf, Error>> + use<> {
    folder.is_dir().then(|| files_in(folder, CASE_EXTENSIONS.to_vec())).into_iter().flatten()
}
