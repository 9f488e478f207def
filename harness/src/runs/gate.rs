//! A run's settings: what to test, and how.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;

use super::folder::ledger::Ledger;
use crate::base::error::{Error, Status};
use crate::base::job::{Progress, Watch};
use crate::compare::pair::Pair;
use crate::model::evidence::run::{Duty, Plan, RunRecord};
use crate::model::kind::Kind;
use crate::model::registry::Registry;
use crate::model::replay_command::ReplayCommand;
use crate::model::shard::Shard;
use crate::subjects::engine::Engine;
use crate::subjects::process::Timeouts;
use crate::triage::Triage;

/// Reports on a run that `ended` with a hang, and gives the status to exit with.
pub type LastReport = Arc<dyn Fn(Result<(), Error>) -> Status + Send + Sync>;

/// Compares an engine with the reference. Choose the settings, then [`check`](Self::check),
/// [`replay`](Self::replay), [`fuzz`](Self::fuzz) or [`shrink`](Self::shrink).
#[derive(Clone)]
#[must_use]
pub struct Gate {
    pub(crate) registry: Registry,
    pub(crate) engine: Engine,
    pub(crate) kinds: Vec<String>,
    pub(crate) cases: Option<u64>,
    pub(crate) seed: Option<u64>,
    pub(crate) jobs: usize,
    pub(crate) shard: Shard,
    pub(crate) out: PathBuf,
    pub(crate) shrink_budget: Duration,
    pub(crate) max_unsupported: f64,
    pub(crate) fail_fast: bool,
    pub(crate) timeout: Duration,
    pub(crate) progress: Arc<dyn Progress>,
    /// How to report a hang in this process, if not on standard error.
    pub(crate) last_report: Option<LastReport>,
    /// How the user calls this program, if it has Twinstep's command line.
    pub(crate) program: Option<String>,
}

impl Gate {
    /// A gate for every kind of `registry`.
    pub fn new(registry: Registry) -> Self {
        Self {
            registry,
            engine: Engine::default(),
            kinds: Vec::new(),
            cases: None,
            seed: None,
            jobs: std::thread::available_parallelism().map_or(1, Into::into),
            shard: Shard::WHOLE,
            out: "twinstep-out".into(),
            shrink_budget: Duration::from_secs(30),
            max_unsupported: 0.5,
            fail_fast: false,
            progress: Arc::new(()),
            timeout: Timeouts::default().case,
            last_report: None,
            program: None,
        }
    }

    /// A gate for the one kind `K`.
    pub fn of<K: Kind>() -> Self {
        Self::new(Registry::of::<K>())
    }

    /// The implementation under test, in place of each kind's own.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Only the kinds with these names; all of them if there is none.
    pub fn kinds(self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { kinds: names.into_iter().map(Into::into).collect(), ..self }
    }

    /// How many cases of each kind to generate, in place of [`Kind::CASES`].
    pub fn cases(self, cases: u64) -> Self {
        Self { cases: Some(cases), ..self }
    }

    /// The seed, in place of [`DEFAULT_SEED`](crate::DEFAULT_SEED) for a check and a fresh one for a campaign.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// How many engines run at once, in place of one for each core.
    pub fn jobs(self, jobs: usize) -> Self {
        Self { jobs: jobs.max(1), ..self }
    }

    /// Only this share of the generated cases.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// The folder under which findings are saved, in place of `twinstep-out`.
    pub fn out(self, folder: impl Into<PathBuf>) -> Self {
        Self { out: folder.into(), ..self }
    }

    /// How long one failure may be shrunk, in place of 30 s. Zero is not at all.
    pub fn shrink_budget(self, shrink_budget: Duration) -> Self {
        Self { shrink_budget, ..self }
    }

    /// The share of a kind's cases that may be unsupported, in place of 0.5.
    pub fn max_unsupported(self, max_unsupported: f64) -> Self {
        Self { max_unsupported, ..self }
    }

    /// Whether to stop at the first finding.
    pub fn fail_fast(self, fail_fast: bool) -> Self {
        Self { fail_fast, ..self }
    }

    /// How long an engine in this process may take for a case, in place of 10 s, on top of 200 times
    /// what the reference takes. After twice that it has hung. A thread cannot be stopped, so its case
    /// is then saved and reported, and the process exits.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Who hears how the run is going.
    pub fn progress(self, progress: Arc<dyn Progress>) -> Self {
        Self { progress, ..self }
    }

    pub(crate) fn check_canaries(&self) -> Result<(), Error> {
        let known = self.registry.canaries().into_iter().map(|(name, _)| name).collect_vec();
        if let Some(name) = self.engine.canary_names().iter().find(|n| !known.contains(&n.as_str()))
        {
            let known = known.join(", ");
            return Err(Error::Usage(format!("unknown canary `{name}`, expected one of {known}")));
        }
        Ok(())
    }

    pub(crate) fn watch(&self) -> Watch {
        Watch { progress: self.progress.clone(), deadline: None }
    }

    pub(crate) fn start_engine(&self) -> Result<Pair, Error> {
        self.check_canaries()?;
        self.progress.doing("starting the engine");
        Pair::start(&self.engine, &self.watch()).inspect(|_| self.progress.doing(""))
    }

    /// Starts an engine beside one that is running.
    pub(crate) fn start_further_engine(&self, watch: &Watch) -> Result<Pair, Error> {
        Pair::start(&self.engine, watch).map_err(|error| match error {
            Error::Unverified(why) => Error::Unverified(
                why + "\nIt started once. If only one of it can run at a time, use --jobs 1.",
            ),
            other => other,
        })
    }

    pub(crate) fn triage(&self, engine_name: &str) -> Triage<'_> {
        let replay_command = Box::new(|file: &Path| self.replay_command(file));
        Triage::new(&*self.progress, engine_name, &self.out, replay_command)
    }

    pub(crate) fn duty(&self, kind: &str) -> Duty {
        Duty::new(kind, !self.kinds.is_empty())
    }

    /// Opens the record of a run of this gate.
    pub(crate) fn begin(&self, ledger: &Ledger, plan: Plan, duties: Vec<Duty>) {
        let (command, max_unsupported) = (self.engine.command_line(), self.max_unsupported);
        ledger.book().begin(RunRecord { command, duties, max_unsupported, ..RunRecord::new(plan) });
    }

    /// The command that replays `file` on this engine, where there is a command line.
    pub(crate) fn replay_command(&self, file: &Path) -> Option<String> {
        let (program, flags) = (self.program.clone()?, self.engine.flags());
        Some(ReplayCommand { program, file: file.to_owned(), flags }.to_string())
    }
}
