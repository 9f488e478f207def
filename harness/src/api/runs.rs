//! Each run from start to end: its work, its verdict and its page.

use std::path::Path;
use std::time::Duration;

use crate::base::error::Error;
use crate::model::summary::Summary;
use crate::report::campaign as report;
use crate::runs::campaign::Length;
use crate::runs::check::Folder;
use crate::runs::folder::ledger::Ledger;
use crate::runs::gate::Gate;
use crate::runs::merge::Merged;

impl Gate {
    /// Generates cases and their twins, compares, and shrinks and saves what fails.
    ///
    /// A run of at least a kind's default count must also exercise that kind's whole law.
    pub fn check(&self) -> Result<Summary, Error> {
        self.recorded(|ledger| self.check_in(ledger, Folder::Findings))
    }

    /// Like [`check`](Self::check), on every case of the [domain](crate::Kind::domains) called `name`
    /// and on no twins. [`Summary::domains`] says whether that exhausted it, which one
    /// [shard](Self::shard) or its first [cases](Self::cases) do not. The seed plays no part, and no
    /// case may be unsupported.
    pub fn exhaust(&self, name: &str) -> Result<Summary, Error> {
        self.recorded(|ledger| self.exhaust_in(ledger, name, Folder::Findings))
    }

    /// Compares on the cases and vectors in files, JSON Lines files and folders. A vector's stored
    /// outcome must agree too. An entry that is refused is listed, and the rest are still compared.
    pub fn replay(&self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Summary, Error> {
        self.recorded(|ledger| self.replay_in(ledger, paths))
    }

    /// Runs a campaign in the output folder for `duration`, less the time that an interrupted
    /// campaign in that folder has had. The summary has all the folder's findings, and the counts of
    /// all its runs on an engine of this name. It passes only on what this run has compared.
    pub fn fuzz(&self, duration: Duration) -> Result<Summary, Error> {
        self.recorded(|ledger| self.fuzz_in(ledger, Length::Time(duration)))
    }

    /// Joins `folders` in the output folder, with the campaign that is there already. Counts add up,
    /// and findings of one bug become one. Neither the order nor a repeat changes the result.
    ///
    /// A folder that cannot be read is an error, but the others are joined first.
    pub fn merge(&self, folders: impl IntoIterator<Item: AsRef<Path>>) -> Result<Summary, Error> {
        let (summary, refusals) = self.merge_readable(folders)?;
        refusals.into_iter().next().map_or(Ok(summary), Err)
    }

    /// The merge of those `folders` that can be read, and why the others cannot.
    pub(crate) fn merge_readable(
        &self,
        folders: impl IntoIterator<Item: AsRef<Path>>,
    ) -> Result<(Summary, Vec<Error>), Error> {
        let Merged { summary, refusals, lock: _lock } = self.join_folders(folders)?;
        report::write(&self.out, &summary).map(|()| (summary, refusals))
    }

    /// Closes the record of a run that `ended` so, and gives the verdict on it.
    pub(crate) fn conclude(ledger: &Ledger, ended: &Result<(), Error>) -> Summary {
        let mut book = ledger.book();
        let mut summary = book.close(ended);
        let written = book.report_folder().map(|folder| report::write(folder, &summary));
        // A check's verdict does not hang on its folder.
        let problems = if book.run.plan.as_check().is_some() {
            &mut summary.warnings
        } else {
            &mut summary.errors
        };
        problems.extend(written.and_then(Result::err).map(|error| error.to_string()));
        summary
    }

    /// The verdict on `run`. An interruption cuts a run short, and so does an engine that will not
    /// start again, but what it had found stands.
    fn recorded(&self, run: impl FnOnce(&Ledger) -> Result<(), Error>) -> Result<Summary, Error> {
        let ledger = Ledger::default();
        let ended = run(&ledger);
        let summary = Self::conclude(&ledger, &ended);
        let has_started = ledger.book().run.engine.is_some();
        match ended {
            Ok(()) | Err(Error::Interrupted) => Ok(summary),
            Err(Error::Unverified(_)) if has_started => Ok(summary),
            Err(error) => Err(error),
        }
    }
}
