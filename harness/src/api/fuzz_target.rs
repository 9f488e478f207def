//! A fuzz target whose engine keeps its scratch from input to input.

use std::path::PathBuf;

use crate::base::error::Error;
use crate::base::lock::Mutex;
use crate::compare::pair::Pair;
use crate::kind::definition::AnyKind;
use crate::kind::origin::Origin;
use crate::kind::registry::Registry;
use crate::runs::gate::Gate;
use crate::runs::log::{Given, Log};
use crate::runs::vet;
use crate::triage::FailedCase;
use crate::triage::examine::Examiner;

/// Like [`fuzz`](crate::fuzz), but with one engine for all inputs, so that stale state shows.
///
/// The fuzzer's own crash file holds only the last input. So a failure is shrunk here, and saved with
/// the earlier cases that it needs.
///
/// ```
/// # use twinstep_harness::{Draw, FuzzTarget, Generator, Property};
/// # let numbers = || Generator::from_fn(|u| u.int(0..=9_u32));
/// # let property = move || Property::new("double", numbers(), |n| n + n, |n| n << 1);
/// let target = FuzzTarget::new(property());
/// target.run(b"one input");
/// target.run(b"the next");
/// ```
pub struct FuzzTarget {
    kind: AnyKind,
    gate: Gate,
    /// The engine, once it has started, and the cases that it has had.
    state: Mutex<Option<(Pair, Log)>>,
}

impl FuzzTarget {
    /// A target for a [`Property`](crate::Property), or for [`AnyKind::of`] a kind.
    pub fn new(kind: impl Into<AnyKind>) -> Self {
        let kind = kind.into();
        Self {
            gate: Gate::new(Registry::default().with_kind(kind.clone())),
            kind,
            state: None.into(),
        }
    }

    /// The folder under which findings are saved, in place of `twinstep-out`.
    #[must_use]
    pub fn out(self, folder: impl Into<PathBuf>) -> Self {
        Self { gate: self.gate.out(folder), ..self }
    }

    /// Makes a case of `bytes`, and compares on it and on its twin.
    ///
    /// # Panics
    /// If the case is not valid, or the two sides do not agree.
    #[track_caller]
    pub fn run(&self, bytes: &[u8]) {
        if let Some(problem) = self.finding(bytes).unwrap_or_else(|error| Some(error.to_string())) {
            panic!("{problem}");
        }
    }

    fn finding(&self, bytes: &[u8]) -> Result<Option<String>, Error> {
        let mut state = self.state.lock();
        let (mut pair, mut log) = match state.take() {
            Some(started) => started,
            None => (self.gate.start_sides()?, Log::default()),
        };
        let origin = || Origin::Stored("a fuzzer's input".to_owned());
        for case in self.kind.decode(bytes)?.iter().flat_map(|case| case.and_twin()) {
            vet::generated(&case, origin)?;
            let entry = case.clone().into();
            if let Some(failure) = pair.judge_entry(&entry)?.failure() {
                let (watch, mut triage) =
                    (self.gate.watch(), self.gate.triage(&pair.engine.greeting.name));
                let mut examiner = Examiner::new(&mut pair, &watch, self.gate.shrink_budget);
                let failed = FailedCase::new(entry, failure, 0, origin());
                triage.admit(failed, &log.whole(), &mut examiner)?;
                triage.sweep();
                return Ok(triage.findings.pop().map(|found| found.in_full()));
            }
            log.push(Given::Stored { bytes: case.data().to_json().len(), case });
        }
        log.trim();
        *state = Some((pair, log));
        Ok(None)
    }
}
