//! The gate as the body of a test.

use std::hash::{BuildHasher, RandomState};

use super::isolation::is_child;
use crate::base::error::Error;
use crate::base::error::Status;
use crate::base::panic::with_backtraces;
use crate::base::text::printable;
use crate::base::text::say;
use crate::evidence::class::Class;
use crate::evidence::finding::Finding;
use crate::evidence::summary::Summary;
use crate::runs::gate::Gate;
use crate::runs::goal::Goal;
use crate::store::entry::Entry;
use crate::subjects::engine::Engine;
use crate::subjects::fault::Side;
use crate::subjects::running::NoOutcome;

const SEED: &str = "TWINSTEP_SEED";
const CASES: &str = "TWINSTEP_CASES";
const STATISTICS: &str = "TWINSTEP_STATISTICS";

impl Gate {
    /// For a test: runs the saved cases of its kinds, and then a [`check`](Self::check). Each finding is
    /// added to the [regressions](Self::regressions), and run once more with its output and backtrace.
    ///
    /// Environment variables override the gate's settings: `TWINSTEP_SEED`, a number or `random`;
    /// `TWINSTEP_CASES`; and `TWINSTEP_STATISTICS=1`.
    ///
    /// # Panics
    /// With each finding, minimised, unless everything agrees.
    #[track_caller]
    pub fn assert(&self) {
        if let Err(failure) = self.verdict_of_test() {
            panic!("{failure}");
        }
    }

    pub(super) fn verdict_of_test(&self) -> Result<(), String> {
        if is_child() {
            return Ok(());
        }
        let summary = self.saved_then_generated().map_err(|error| printable(&error.to_string()))?;
        if summary.status() == Status::Agreed {
            return Ok(());
        }
        let mut kept = Vec::new();
        for finding in &summary.findings {
            let Some(Ok(entry)) = finding.file.iter().flat_map(|it| self.registry.read(it)).next()
            else {
                continue;
            };
            kept.extend(self.keep_regression(&entry));
            self.show_again(finding, &entry);
        }
        Err(summary.failure_of_test(&kept))
    }

    /// Runs a failing case once more, so that what it prints stands alone at the end of the test's output.
    fn show_again(&self, finding: &Finding, entry: &Entry) {
        let (side, engine) = match (finding.class, self.engine.with_backtraces()) {
            // Only a child can be given a case that kills its process.
            (Class::Crash, Some(child)) => (Side::Engine, child),
            (Class::Divergence, Some(_)) => (Side::Engine, Engine::default()),
            (Class::Divergence | Class::EnginePanic, None) if !self.engine.is_program() => {
                (Side::Engine, self.engine.clone())
            }
            (Class::ReferencePanic, _) => (Side::Reference, Engine::reference()),
            _ => return,
        };
        eprintln!(
            "\n---- {side} once more, on the failing case of {} ----",
            printable(&finding.kind)
        );
        let cases = entry.history.iter().chain([&entry.case]);
        let outcome = with_backtraces(|| {
            if entry.case.is_game() {
                let gate = Self {
                    engine: if side == Side::Engine { engine } else { Engine::default() },
                    ..self.clone()
                };
                let failure = gate.start_sides().ok()?.judge_entry(entry).ok()?.failure()?;
                return Some(Err(NoOutcome::Failed(failure.fault()?.clone())));
            }
            let mut subject = engine.start(side, &self.registry.kinds, &self.watch()).ok()?;
            cases.map(|case| subject.read(case, |frames| frames.count())).last()?.ok()
        });
        if let Some(Err(NoOutcome::Failed(fault))) = outcome {
            eprintln!("{}\n{}", printable(&fault.describe(side)), printable(&fault.report));
        }
    }

    fn saved_then_generated(&self) -> Result<Summary, Error> {
        let seed = match std::env::var(SEED).as_deref().map(str::trim) {
            Ok("random") => Some(u64::from(RandomState::new().hash_one(()) as u32)),
            _ => number_in(SEED, "a whole number or `random`")?,
        };
        let cases = number_in(CASES, "a whole number")?;
        let statistics = number_in(STATISTICS, "0 or 1")?.map_or(self.statistics, |it| it > 0);
        let gate = Self {
            seed: seed.or(self.seed),
            cases: cases.or(self.cases),
            statistics,
            ..self.clone()
        };
        let summary = gate.recorded(|gate, ledger| gate.pursue(&Goal::Test, ledger))?;
        summary.warnings.iter().for_each(|warning| say(&format!("warning: {warning}")));
        if statistics {
            say(&summary.statistics().join("\n"));
        }
        Ok(summary)
    }
}

fn number_in(variable: &str, expected: &str) -> Result<Option<u64>, Error> {
    let text = std::env::var_os(variable).unwrap_or_default();
    match text.to_string_lossy().trim() {
        "" => Ok(None),
        text => text.parse().map(Some).map_err(|_| {
            Error::Usage(format!("{variable}: expected {expected}, and found `{text}`"))
        }),
    }
}
