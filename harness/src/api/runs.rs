//! Each run from start to end: its work, its verdict and its page.

use std::path::Path;
use std::time::Duration;

use crate::base::error::Error;
use crate::evidence::summary::Summary;
use crate::report::html as report;
use crate::runs::audit::{Audit, Auditing};
use crate::runs::folder::ledger::Ledger;
use crate::runs::gate::Gate;
use crate::runs::goal::Goal;

impl Gate {
    /// Generates cases and their twins, compares, and shrinks and saves what fails.
    ///
    /// A run of at least a kind's default count must also exercise that kind's whole law.
    pub fn check(&self) -> Result<Summary, Error> {
        self.recorded(move |gate, ledger| gate.pursue(&Goal::Check, ledger))
    }

    /// Like [`check`](Self::check), on every case of the [domain](crate::Kind::domains) called `name`
    /// and on no twins. [`Summary::domains`] says whether that exhausted it, which one
    /// [shard](Self::shard) or its first [cases](Self::cases) do not. The seed plays no part, and no
    /// case may be unsupported.
    pub fn exhaust(&self, name: &str) -> Result<Summary, Error> {
        let name = name.to_owned();
        self.recorded(move |gate, ledger| gate.pursue(&Goal::Exhaust(name), ledger))
    }

    /// Compares on the cases and vectors in files, JSON Lines files and folders. A vector's stored
    /// outcome must agree too. An entry that is refused is listed, and the rest are still compared.
    pub fn replay(&self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Summary, Error> {
        let paths = Vec::from_iter(paths.into_iter().map(|path| path.as_ref().to_owned()));
        self.recorded(move |gate, ledger| gate.replay_in(ledger, paths))
    }

    /// Runs a campaign in the output folder for `duration`, less the time that an interrupted
    /// campaign in that folder has had. The summary has all the folder's findings, and the counts of
    /// all its runs on an engine of this name. It passes only on what this run has compared.
    pub fn fuzz(&self, duration: Duration) -> Result<Summary, Error> {
        self.recorded(move |gate, ledger| gate.pursue(&Goal::Fuzz(duration), ledger))
    }

    /// Audits the logs in files and folders, and holds the engine to each of their ticks too. It passes
    /// if the share `at_least` of the judged unit-ticks is exact, so 1 allows no miss.
    ///
    /// The gate's jobs, output folder, fields, tolerances and excuses apply.
    pub fn audit(&self, paths: impl IntoIterator<Item: AsRef<Path>>, at_least: f64) -> Audit {
        let (auditing, ledger) =
            (Auditing::new(self.clone(), at_least), Ledger::new(report::render, |_| {}));
        let paths = Vec::from_iter(paths.into_iter().map(|path| path.as_ref().to_owned()));
        auditing.conclude(&ledger, &auditing.run(&ledger, &paths))
    }

    /// Joins `folders` in the output folder. Counts add up, and findings of one bug become one. Neither
    /// the order nor a repeat changes the result. Of what the output folder knew, only failures count.
    ///
    /// A folder that cannot be read is an error, but the others are joined first.
    pub fn merge(&self, folders: impl IntoIterator<Item: AsRef<Path>>) -> Result<Summary, Error> {
        let (summary, refusals) = self.join_folders(folders, report::render)?;
        refusals.into_iter().next().map_or(Ok(summary), Err)
    }

    /// The verdict on `run`. An interruption cuts a run short, and so does an engine that will not
    /// start again, but what it had found stands.
    pub(super) fn recorded(
        &self,
        run: impl FnOnce(&Self, &Ledger) -> Result<(), Error> + Send + 'static,
    ) -> Result<Summary, Error> {
        if super::isolation::is_child() {
            return Ok(Summary::default());
        }
        let ledger = std::sync::Arc::new(Ledger::new(report::render, |_| {}));
        let ended = self.attend(&ledger, run);
        let summary = ledger.book().close(&ended);
        let has_started = ledger.book().run.engine.is_some();
        match ended {
            Ok(()) | Err(Error::Interrupted) => Ok(summary),
            Err(Error::Unverified(_)) if has_started => Ok(summary),
            Err(error) => Err(error),
        }
    }
}
