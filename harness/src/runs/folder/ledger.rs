//! The evidence of a run while it goes on.
//!
//! Any thread may add to it or close it, so a run that is stuck can still be saved and reported.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use super::record::{Cursor, Record};
use super::{Lock, REPORT};
use crate::base::error::Error;
use crate::base::write::remove;
use crate::model::evidence::run::{Ending, Plan, RunRecord};
use crate::model::evidence::{Claim, Evidence};
use crate::model::finding::Finding;
use crate::model::store::read::{CAMPAIGN_FILE, SUMMARY_FILE};
use crate::model::summary::Summary;

#[derive(Default)]
pub struct Ledger(Mutex<Book>);

/// What a [`Ledger`] guards.
#[derive(Default)]
pub struct Book {
    pub run: RunRecord,
    /// Failures that are on disk, and wait for triage.
    pub untriaged: Vec<Finding>,
    pub cursor: Option<Cursor>,
    /// What earlier runs left in the record.
    pub earlier: Evidence,
    home: Option<Home>,
    start: Option<Instant>,
    is_closed: bool,
}

/// Where the record is kept.
pub enum Home {
    Campaign(PathBuf, #[expect(dead_code, reason = "it is held until the run has ended")] Lock),
    Check(PathBuf),
    /// A check's, in a folder that is not made until there is a finding.
    CheckIfFailed(PathBuf),
}

impl Ledger {
    pub fn book(&self) -> MutexGuard<'_, Book> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn warn(&self, warning: String) {
        self.book().run.warn(warning);
    }
}

impl Book {
    /// Starts the run's record and its clock.
    pub fn begin(&mut self, run: RunRecord) {
        let warnings = std::mem::take(&mut self.run.warnings);
        (self.run, self.start) = (RunRecord { warnings, ..run }, Some(Instant::now()));
    }

    /// From now on the record is saved, with `earlier` in it. Its first version says that the run
    /// has not ended, and the last run's report goes, so that no earlier pass outlives a kill.
    pub fn keep(&mut self, home: Home, earlier: Evidence) -> Result<(), Error> {
        (self.home, self.earlier) = (Some(home), earlier);
        let removed = self.report_folder().map_or(Ok(()), |folder| remove(&folder.join(REPORT)));
        self.run.warnings.extend(removed.err().map(|error| format!("not removed: {error}")));
        self.save()
    }

    /// Records the findings as triage has them now, and says whether they have other files.
    pub fn set_findings(&mut self, findings: &[Finding]) -> bool {
        let before =
            [std::mem::take(&mut self.run.known), std::mem::take(&mut self.run.findings)].concat();
        (self.run.known, self.run.findings) = findings.iter().cloned().partition(Finding::is_known);
        let files = Finding::files_of(findings);
        let is_news = files != Finding::files_of(&before);
        self.run.saved.extend(files);
        is_news
    }

    pub fn add_untriaged(&mut self, finding: Finding) {
        self.run.saved.extend(finding.file_names());
        self.untriaged.push(finding);
    }

    fn run_so_far(&self) -> RunRecord {
        let mut run = self.run.clone();
        run.seconds = self.start.map_or(0.0, |start| start.elapsed().as_secs_f64());
        let triaged = Finding::files_of(&run.findings);
        let is_waiting = |it: &&Finding| !it.file_names().iter().any(|name| triaged.contains(name));
        run.findings.extend(self.untriaged.iter().filter(is_waiting).cloned());
        run
    }

    /// The record, and the verdict on it. A campaign answers for its earlier runs' failures too.
    fn standing(&self) -> (Record, Summary) {
        let (run, mut evidence) = (self.run_so_far(), self.earlier.clone());
        evidence.add(run.clone());
        let summary = match self.run.plan {
            Plan::Campaign { .. } => evidence.summary(Claim::Run),
            _ => Evidence::of(run).summary(Claim::Run),
        };
        (Record { evidence, cursor: self.cursor.clone() }, summary)
    }

    pub fn summary(&self) -> Summary {
        self.standing().1
    }

    /// Saves the record, where it has a home. Only a campaign cannot do without.
    pub fn save(&mut self) -> Result<(), Error> {
        if self.is_closed {
            return Ok(());
        }
        self.run.revision = self.run.revision.saturating_add(1);
        let has_failed = !self.run.findings.is_empty() || !self.untriaged.is_empty();
        if let Some(Home::CheckIfFailed(folder)) = self.home.as_ref().filter(|_| has_failed) {
            // The failure may yet turn out to be known, and the record must then say so.
            self.home = Some(Home::Check(folder.clone()));
        }
        let (folder, name) = match &self.home {
            Some(Home::Campaign(folder, _)) => (folder, CAMPAIGN_FILE),
            Some(Home::Check(folder)) => (folder, SUMMARY_FILE),
            _ => return Ok(()),
        };
        let (record, summary) = self.standing();
        match record.save(folder, name, &summary) {
            Err(error) if name == SUMMARY_FILE => {
                // On a full disk, no record is better than that of an earlier check.
                let _ = remove(&folder.join(name));
                self.run.warn(format!("not saved: {error}"));
                Ok(())
            }
            saved => saved,
        }
    }

    /// Whether the record can still change.
    pub fn is_open(&self) -> bool {
        !self.is_closed
    }

    /// The folder whose report is this run's to write. A check leaves a campaign's alone.
    pub fn report_folder(&self) -> Option<&Path> {
        match self.home.as_ref()? {
            Home::Campaign(folder, _) => Some(folder),
            Home::Check(folder) if !folder.join(CAMPAIGN_FILE).exists() => Some(folder),
            Home::Check(_) | Home::CheckIfFailed(_) => None,
        }
    }

    /// Records how the run ended, saves it, and gives the verdict. Nothing is saved after this.
    pub fn close(&mut self, ended: &Result<(), Error>) -> Summary {
        match ended {
            Ok(()) if self.run.ending == Ending::Unknown => self.run.ending = Ending::Finished,
            Ok(()) => {}
            Err(Error::Interrupted) => self.run.ending = Ending::Interrupted,
            Err(Error::Unverified(why)) => self.run.ending = Ending::Stopped(why.clone()),
            Err(error) => {
                self.run.ending = Ending::Stopped("the run ended on an error".to_owned());
                self.run.errors.push(error.to_string());
            }
        }
        if self.run.plan.as_check().is_some() {
            // Otherwise the record would grow each time that one failing check is run again.
            self.earlier.settle_repeats(&self.run);
        }
        if let Err(error) = self.save() {
            self.run.errors.push(error.to_string());
        }
        self.is_closed = true;
        self.summary()
    }
}
