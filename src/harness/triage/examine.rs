//! Examining one failure: does it recur, on what, and how small can it be made?

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::acquit::needed_marks;
use crate::harness::case::Case;
use crate::harness::compare::{Failure, Rival, Verdict, judge_entry};
use crate::harness::error::Error;
use crate::harness::job::{Progress, after};
use crate::harness::observe::working::{Marks, Working};
use crate::harness::shrink::Shrinker;
use crate::harness::store::entry::Entry;
use crate::harness::subject::Engine;

/// How many fresh engines must fail for a failure to count as steady…
const RERUNS: usize = 6;
/// …unless they are slow to start or to hang, when fewer do.
const RERUN_TIME: Duration = Duration::from_secs(5);

/// Whether a failure comes back on a fresh engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Recurrence {
    /// Every time, on the case alone.
    Steady,
    /// Every time, but only after certain earlier cases.
    NeedsHistory,
    /// It comes and goes.
    Flaky,
}

/// A failure after examination.
pub struct Examined {
    pub entry: Entry,
    pub failure: Failure,
    pub recurrence: Recurrence,
    pub cause: Marks,
    pub shrink_steps: u64,
    pub cut_short: bool,
}

pub struct Examiner<'a> {
    pub engine: &'a Engine,
    pub budget: Duration,
    pub progress: &'a dyn Progress,
}

impl Examiner<'_> {
    /// Reruns and shrinks `entry`, which failed after the engine had been given `earlier`.
    pub fn examine(
        &self,
        entry: &Entry,
        failure: &Failure,
        earlier: &[Case],
    ) -> Result<Examined, Error> {
        let as_seen = |entry: &Entry, recurrence| Examined {
            entry: entry.clone(),
            failure: failure.clone(),
            recurrence,
            cause: Marks::new(),
            shrink_steps: 0,
            cut_short: false,
        };
        if matches!(failure, Failure::Differs(Rival::Stored, _)) {
            // The stored outcome belongs to this very case.
            return Ok(as_seen(entry, Recurrence::Steady));
        }
        self.progress.doing("rerunning on a fresh engine");
        let alone = Entry::from(entry.case.clone());
        let history = if entry.history.is_empty() { earlier } else { &entry.history };
        let with_history = Entry { history: history.to_vec(), ..alone.clone() };
        let found = if self.recurs(&alone, failure)? {
            as_seen(&alone, Recurrence::Steady)
        } else if !history.is_empty() && self.recurs(&with_history, failure)? {
            as_seen(&with_history, Recurrence::NeedsHistory)
        } else {
            return Ok(as_seen(&alone, Recurrence::Flaky));
        };
        if self.budget.is_zero() { Ok(found) } else { self.shrink(found) }
    }

    /// The first of the one-step parts of the failing frame that fails on its own, examined.
    pub fn failing_step(&self, whole: &Examined) -> Result<Option<Examined>, Error> {
        let worth_it = whole.recurrence == Recurrence::Steady && !self.budget.is_zero();
        let Some(frame) = whole.failure.site().frame.filter(|_| worth_it) else { return Ok(None) };
        let steps = whole.entry.case.law().steps(frame);
        let mut subject = None;
        for step in steps.into_iter().filter(|step| step.law().validate().is_ok()).map(Entry::from)
        {
            let subject = match &mut subject {
                Some(subject) => subject,
                unstarted => unstarted.insert(self.engine.start()?),
            };
            if let Some(failure) = judge_entry(&mut **subject, &step)?.failure() {
                return self.examine(&step, &failure, &[]).map(Some);
            }
        }
        Ok(None)
    }

    /// How `entry` fails on an engine that has seen nothing else.
    pub fn afresh(&self, entry: &Entry) -> Result<Option<Failure>, Error> {
        Ok(judge_entry(&mut *self.engine.start()?, entry)?.failure())
    }

    /// Whether a fresh engine takes `entry` and agrees on it.
    pub fn passes(&self, entry: &Entry) -> Result<bool, Error> {
        Ok(matches!(judge_entry(&mut *self.engine.start()?, entry)?, Verdict::Agreed))
    }

    fn recurs(&self, entry: &Entry, failure: &Failure) -> Result<bool, Error> {
        let start = Instant::now();
        for _ in 0..RERUNS {
            if self.afresh(entry)?.is_none_or(|again| again.symptom() != failure.symptom()) {
                return Ok(false);
            }
            if start.elapsed() > RERUN_TIME || self.progress.interrupted() {
                break;
            }
        }
        Ok(true)
    }

    fn shrink(&self, found: Examined) -> Result<Examined, Error> {
        let deadline = after(self.budget);
        if found.recurrence == Recurrence::Steady {
            // One engine for every attempt is much quicker, and sound unless it keeps stale state.
            let mut subject = self.engine.start()?;
            let mut attempt = |entry: &Entry| Ok(judge_entry(&mut *subject, entry)?.failure());
            let shrunk = self.shrink_with(&found, deadline, &mut attempt)?;
            if shrunk.shrink_steps == 0 || self.recurs(&shrunk.entry, &shrunk.failure)? {
                if shrunk.cause.is_empty() || shrunk.cut_short {
                    return Ok(shrunk);
                }
                self.progress.doing("narrowing down the cause");
                let cause = needed_marks(&shrunk, &mut *subject, deadline)?;
                return Ok(Examined { cause, ..shrunk });
            }
        }
        let shrunk = self.shrink_with(&found, deadline, &mut |entry| self.afresh(entry))?;
        let holds = self.recurs(&shrunk.entry, &shrunk.failure)?;
        Ok(if holds { shrunk } else { Examined { recurrence: Recurrence::Flaky, ..found } })
    }

    fn shrink_with(
        &self,
        found: &Examined,
        deadline: Instant,
        attempt: crate::harness::shrink::Attempt,
    ) -> Result<Examined, Error> {
        let is_telling = found.recurrence == Recurrence::Steady;
        let mut cause =
            if is_telling { marks(&found.entry.case, &found.failure) } else { Marks::new() };
        let mut shrinker =
            Shrinker::new(found.entry.clone(), found.failure.clone(), deadline, self.progress);
        shrinker.run(attempt, &mut |case, failure| cause = &cause & &marks(case, failure))?;
        let Shrinker { entry, failure, steps, cut_short, .. } = shrinker;
        Ok(Examined {
            entry,
            failure,
            recurrence: found.recurrence,
            cause,
            shrink_steps: steps,
            cut_short,
        })
    }
}

/// The marks at the site of a difference. Other failures have no site, and are told by symptom.
pub fn marks(case: &Case, failure: &Failure) -> Marks {
    failure.difference().map(|found| Working::at(case, found.site(), 1).marks()).unwrap_or_default()
}
