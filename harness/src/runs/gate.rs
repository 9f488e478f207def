//! A run's settings: what to test, and how.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Duration;

use itertools::Itertools;

use super::folder::ledger::{Home, Ledger};
use super::folder::record::Cursor;
use super::folder::{Folder, saved};
use super::known::Known;
use crate::base::digest::Digest;
use crate::base::error::Error;
use crate::base::job::{Progress, Watch};
use crate::base::lock::Mutex;
use crate::base::text::one_line;
use crate::evidence::replay_command::ReplayCommand;
use crate::evidence::run::{Duty, Plan, RunRecord};
use crate::evidence::shard::Shard;
use crate::kind::law::Kind;
use crate::kind::registry::Registry;
use crate::kind::terms::Terms;
use crate::store::entry::FoundOn;
use crate::store::read::{CAMPAIGN_FILE, SUMMARY_FILE};
use crate::subjects::engine::{Engine, Wording};
use crate::subjects::fault::Side;
use crate::subjects::process::Timeouts;
use crate::subjects::running::Running;
use crate::triage::Triage;

/// Compares an engine with the reference. Choose the settings, then [`check`](Self::check),
/// [`replay`](Self::replay), [`fuzz`](Self::fuzz) or [`shrink`](Self::shrink).
#[derive(Clone)]
#[must_use]
pub struct Gate {
    pub(crate) registry: Registry,
    pub(crate) engine: Engine,
    pub(crate) against: Option<Engine>,
    /// That reference, if it has been started to hear its greeting, until a job takes it.
    pub(crate) met: Arc<Mutex<Option<Running>>>,
    /// The same for the engine.
    pub(crate) met_engine: Arc<Mutex<Option<Running>>>,
    pub(crate) terms: Terms,
    pub(crate) baseline: Option<Engine>,
    pub(crate) known: Vec<PathBuf>,
    /// What those folders record, once a run has read them.
    pub(crate) known_answers: Known,
    pub(crate) build: Option<String>,
    pub(crate) excepted: Vec<String>,
    pub(crate) grouped_by: Vec<String>,
    pub(crate) kinds: Vec<String>,
    pub(crate) cases: Option<u64>,
    pub(crate) seed: Option<u64>,
    pub(crate) jobs: usize,
    pub(crate) shard: Shard,
    pub(crate) out: PathBuf,
    /// Whether the user chose that folder.
    pub(crate) is_out_named: bool,
    /// Whether it is run from the command line, and not from a test that others may run beside.
    pub(crate) is_command: bool,
    pub(crate) shrink_budget: Duration,
    pub(crate) max_unsupported: f64,
    pub(crate) fail_fast: bool,
    pub(crate) timeout: Duration,
    pub(crate) progress: Arc<dyn Progress>,
    /// Tells the run's caller how it ended, which a run that is stuck can do too.
    pub(crate) caller: Option<Sender<Result<(), Error>>>,
    pub(crate) regressions: Option<PathBuf>,
    pub(crate) statistics: bool,
    /// How the user calls this program, if it has Twinstep's command line.
    pub(crate) program: Option<String>,
    /// That command line, as far as it may be stored.
    pub(crate) invocation: Option<String>,
}

impl Gate {
    /// A gate for every kind of `registry`.
    pub fn new(registry: Registry) -> Self {
        Self {
            registry,
            engine: Engine::default(),
            against: None,
            met: Arc::default(),
            met_engine: Arc::default(),
            terms: Terms::default(),
            baseline: None,
            known: Vec::new(),
            known_answers: Known::default(),
            build: None,
            excepted: Vec::new(),
            grouped_by: Vec::new(),
            kinds: Vec::new(),
            cases: None,
            seed: None,
            jobs: std::thread::available_parallelism().map_or(1, Into::into),
            shard: Shard::WHOLE,
            out: "twinstep-out".into(),
            is_out_named: false,
            is_command: false,
            shrink_budget: Duration::from_secs(30),
            max_unsupported: 0.0,
            fail_fast: false,
            progress: Arc::new(()),
            timeout: Timeouts::default().case,
            caller: None,
            regressions: None,
            statistics: false,
            program: None,
            invocation: None,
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

    /// What stands as the reference, in place of each kind's own. A program that greets with
    /// `generates` brings its kinds, which then replace those of the registry.
    pub fn against(self, reference: Engine) -> Self {
        Self { against: Some(reference), met: Arc::default(), ..self }
    }

    /// Compares only the fields of an outcome that have these names; all of them if there is none.
    pub fn fields(mut self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        let names = BTreeSet::from_iter(names.into_iter().map(Into::into));
        self.terms.fields = Vec::from_iter((!names.is_empty()).then_some(names));
        self
    }

    /// Lets the numbers in the fields with this name differ by up to `most`.
    pub fn tolerance(mut self, name: impl Into<String>, most: f64) -> Self {
        self.terms.tolerances.insert(name.into(), most);
        self
    }

    /// The engine as it was when its bugs were accepted. A failure is listed, and does not fail the run,
    /// if this gives the same wrong outcome for that case in every frame, or crashes in the same way.
    pub fn baseline(self, engine: Engine) -> Self {
        Self { baseline: Some(engine), ..self }
    }

    /// Names the engine's build in the record, with a commit for example. Shards of one check must agree on it.
    pub fn build(self, label: impl AsRef<str>) -> Self {
        Self { build: Some(one_line(label.as_ref(), 100)), ..self }
    }

    /// Has an [audit](Self::audit) leave unjudged the unit-ticks that a log labels with this situation.
    pub fn except(mut self, situation: impl Into<String>) -> Self {
        self.excepted.push(situation.into());
        self
    }

    /// Has each finding of an [audit](Self::audit) count its misses by this field of the log, in place of
    /// by those of a unit's fields that hold text.
    pub fn by(mut self, field: impl Into<String>) -> Self {
        self.grouped_by.push(field.into());
        self
    }

    /// Adds an earlier run's output folder, or its `findings/`. The very answers that that run recorded,
    /// to the very same cases, are listed and do not fail this one. For other cases use a [baseline](Self::baseline).
    pub fn known(mut self, path: impl Into<PathBuf>) -> Self {
        self.known.push(path.into());
        self
    }

    /// Only the kinds with these names; all of them if there is none.
    pub fn kinds(self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { kinds: names.into_iter().map(Into::into).collect(), ..self }
    }

    /// How many cases of each kind to generate, in place of [`Kind::CASES`]. A campaign ends after so many.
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

    /// The folder for the findings, the record and the report, in place of `twinstep-out`. A check then
    /// also runs the cases that are saved there.
    pub fn out(self, folder: impl Into<PathBuf>) -> Self {
        Self { out: folder.into(), is_out_named: true, ..self }
    }

    /// The folder in which [`assert`](Self::assert) keeps the minimised case of each finding, to be committed.
    /// Unless [`out`](Self::out) is given, it is `twinstep-regressions`.
    pub fn regressions(self, folder: impl Into<PathBuf>) -> Self {
        Self { regressions: Some(folder.into()), ..self }
    }

    /// Whether to count the sizes of the cases, and have [`assert`](Self::assert) print them with the labels.
    pub fn statistics(self, statistics: bool) -> Self {
        Self { statistics, ..self }
    }

    /// How long one failure may be shrunk, in place of 30 s. Zero is not at all.
    pub fn shrink_budget(self, shrink_budget: Duration) -> Self {
        Self { shrink_budget, ..self }
    }

    /// The share of a kind's cases that the engine may decline, in place of none.
    pub fn max_unsupported(self, max_unsupported: f64) -> Self {
        Self { max_unsupported, ..self }
    }

    /// Whether to stop at the first finding.
    pub fn fail_fast(self, fail_fast: bool) -> Self {
        Self { fail_fast, ..self }
    }

    /// How long a kind's own engine may take for a case, in place of 10 s, on top of 200 times what the
    /// reference takes. After twice that it has hung. Unless it is [isolated](crate::Property::isolated),
    /// the run then ends with that finding, and leaves the engine's thread behind.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, engine: self.engine.timed(timeout), ..self }
    }

    /// Who hears how the run is going.
    pub fn progress(self, progress: Arc<dyn Progress>) -> Self {
        Self { progress, ..self }
    }

    pub(crate) fn watch(&self) -> Watch {
        Watch { progress: self.progress.clone(), ..Watch::default() }
    }

    pub(crate) fn triage(&self, engine_name: &str) -> Triage<'_> {
        let replay_command = self.replay_command(Wording::Runnable);
        let mut triage =
            Triage::new(&*self.progress, self.found_on(engine_name), &self.out, replay_command);
        triage.is_beside_program = self.against.is_some();
        triage.terms = self.terms.clone();
        triage
    }

    pub(crate) fn found_on(&self, engine_name: &str) -> FoundOn {
        let flags = shell_words::join(self.flags(Wording::Stored));
        let against = self.against.as_ref().map(|it| it.command_line(Wording::Stored));
        let against = against.map(|it| {
            if it.is_empty() { "a subject in the caller's process".to_owned() } else { it }
        });
        FoundOn { engine: engine_name.to_owned(), flags, against, field: None }
    }

    pub(crate) fn selects(&self, kind: &str) -> bool {
        self.kinds.is_empty() || self.kinds.iter().any(|name| name == kind)
    }

    pub(crate) fn duty(&self, kind: &str) -> Duty {
        Duty::new(kind, !self.kinds.is_empty())
    }

    /// Has a replay or an audit of `paths` use the folder `name` within the default one, if that has a
    /// running campaign or any of those files. Looking into a finding must not replace the report that lists it.
    #[cfg(feature = "cli")]
    pub(crate) fn aside(self, name: &str, paths: &[PathBuf]) -> Self {
        use super::folder::lock::is_held_alone;
        use crate::base::write::real;

        let out = real(&self.out);
        let is_taken = || is_held_alone(&out) || paths.iter().any(|it| real(it).starts_with(&out));
        if !self.is_out_named && is_taken() {
            Self { out: self.out.join(name), ..self }
        } else {
            self
        }
    }

    /// Takes the output folder for a run, and reads what it knows. That is all of the past from now on.
    ///
    /// A command has it to itself for a campaign, or if it names the folder. Tests run side by side, so
    /// for one it takes both. Other runs share it.
    pub(crate) fn enter_folder(
        &self,
        ledger: &Ledger,
        is_campaign: bool,
    ) -> Result<Option<Cursor>, Error> {
        self.refuse_own_folder_as_known()?;
        if !(is_campaign || self.is_out_named || Folder::is_in_use(&self.out)) {
            let home = if self.is_command { Home::AtLast } else { Home::IfFailed };
            ledger.book().home = home(self.out.clone());
            return Ok(None);
        }
        let is_alone = match self.is_command {
            true => is_campaign || self.is_out_named,
            false => is_campaign && self.is_out_named,
        };
        let name = if is_campaign { CAMPAIGN_FILE } else { SUMMARY_FILE };
        match Folder::take(&self.out, name, !is_alone, &|warning| ledger.warn(warning)) {
            Ok((folder, mut record)) => {
                record.evidence.supersede_all();
                saved::forget_deleted(&mut record.evidence, &self.out, is_campaign);
                let mut book = ledger.book();
                (book.home, book.earlier) = (Home::In(folder), record.evidence);
                Ok(record.cursor)
            }
            Err(error) if is_campaign && is_alone => Err(error),
            Err(error @ Error::Input { .. }) if self.is_command => Err(error),
            // No verdict but a campaign's hangs on its folder.
            Err(error) => {
                ledger.warn(format!("no record is kept: {error}"));
                Ok(None)
            }
        }
    }

    /// Opens the record of a run of this gate. Its first version says that the run has not ended, so
    /// that no earlier pass outlives a kill.
    pub(crate) fn begin(
        &self,
        ledger: &Ledger,
        plan: Plan,
        duties: Vec<Duty>,
    ) -> Result<(), Error> {
        let command = |wording| {
            let parts = [
                self.engine.command_line(wording),
                shell_words::join(self.comparison_flags(wording)),
            ];
            parts.iter().filter(|part| !part.is_empty()).join(" ")
        };
        let mut book = ledger.book();
        book.begin(RunRecord {
            command: command(Wording::Stored),
            command_digest: Digest::of(command(Wording::Portable)),
            build: self.build.clone(),
            invocation: self.invocation.clone(),
            duties,
            max_unsupported: self.max_unsupported,
            ..RunRecord::new(plan)
        });
        book.save()
    }

    /// The flags that choose the two sides, and how they are compared.
    fn flags(&self, wording: Wording) -> Vec<String> {
        [self.engine.flags(Side::Engine, wording), self.comparison_flags(wording)].concat()
    }

    /// The flags that say what the engine is compared with, and how.
    fn comparison_flags(&self, wording: Wording) -> Vec<String> {
        self.against
            .iter()
            .flat_map(|it| it.flags(Side::Reference, wording))
            .chain(self.terms.flags())
            .collect()
    }

    /// The longest that a program may take for a case; zero if neither side is one.
    pub(crate) fn program_timeout(&self) -> Duration {
        self.against.iter().map(Engine::timeout).fold(self.engine.timeout(), Duration::max)
    }

    /// The command that replays a file on this engine, where there is a command line.
    pub(crate) fn replay_command(&self, wording: Wording) -> Option<ReplayCommand> {
        let program =
            if wording == Wording::Whole { self.program.clone()? } else { self.program_name()? };
        let (mut flags, timeout) = (self.flags(wording), self.program_timeout());
        if ![Duration::ZERO, Timeouts::default().case].contains(&timeout) {
            flags.extend(["--timeout".to_owned(), timeout.as_secs_f64().to_string()]);
        }
        Some(ReplayCommand { program, flags })
    }

    /// How the user calls this program, without its folder.
    pub(crate) fn program_name(&self) -> Option<String> {
        Some(Path::new(self.program.as_ref()?).file_name()?.to_string_lossy().into_owned())
    }
}
