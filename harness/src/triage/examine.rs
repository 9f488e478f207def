//! Examining one failure: how small can it be made, and what does it need?
//!
//! Each step improves an [`Examined`] in place, so what is known survives an interruption, or an
//! engine that will not start again.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::narrow::Narrowing;
use super::recurrence::Effort;
use super::shrink::Shrinker;
use crate::base::error::Error;
use crate::base::job::{Watch, after};
use crate::compare::failure::Failure;
use crate::compare::pair::Pair;
use crate::compare::working::Working;
use crate::evidence::class::Class;
use crate::evidence::recurrence::{Recurrence, Reruns};
use crate::evidence::signature::Features;
use crate::kind::case::Case;
use crate::store::entry::Entry;

/// A failure, and what has been learnt of it.
#[derive(Clone)]
pub struct Examined {
    pub entry: Entry,
    pub failure: Failure,
    pub recurrence: Recurrence,
    pub reruns: Option<Reruns>,
    pub cause: Features,
    /// The features of `cause` that have been taken away, and the failure with them.
    pub needed: Features,
    /// The outline of another case of the same bug, to stand for its own.
    pub outline: Option<BTreeSet<String>>,
    pub shrink_steps: u64,
    pub cut_short: bool,
    /// Whether shrinking has run to its end.
    pub is_minimal: bool,
}

impl Examined {
    pub fn as_seen(entry: &Entry, failure: &Failure) -> Self {
        Self {
            entry: entry.clone(),
            failure: failure.clone(),
            recurrence: Recurrence::Steady,
            reruns: None,
            cause: Features::new(),
            needed: Features::new(),
            is_minimal: false,
            outline: None,
            shrink_steps: 0,
            cut_short: false,
        }
    }
}

/// It borrows one of the run's engines, so that triage never adds a process to those of the jobs.
pub struct Examiner<'a> {
    pub(super) pair: &'a mut Pair,
    pub(super) watch: &'a Watch,
    pub(super) budget: Duration,
    /// How long the latest try on a fresh engine took.
    pub(super) last_try: Duration,
    /// What has excused the very answer that is being classified, now that it has been seen again.
    pub(super) excuse: Option<Arc<str>>,
}

/// How the shrinker tries a smaller case.
#[derive(Clone, Copy)]
struct Trying {
    /// Whether each try gets a fresh engine.
    afresh: bool,
    /// How often the case must pass before it is given up.
    times: u32,
}

impl<'a> Examiner<'a> {
    pub fn new(pair: &'a mut Pair, watch: &'a Watch, budget: Duration) -> Self {
        Self { pair, watch, budget, last_try: Duration::ZERO, excuse: None }
    }

    /// Makes a [classified](Self::classify) failure as small as the budget allows.
    pub fn shrink(&mut self, found: &mut Examined) -> Result<(), Error> {
        if self.budget.is_zero()
            || found.failure.is_against_stored()
            || found.failure.class() == Class::ReferenceFlaky
        {
            return Ok(());
        }
        if found.recurrence == Recurrence::Flaky {
            return self.shrink_flaky(found);
        }
        let budget = self.budget.saturating_mul(found.entry.case.cost());
        let (as_found, deadline) = (found.clone(), after(budget));
        // One engine for every attempt is much quicker, and sound unless it keeps stale state.
        for afresh in [false, true].into_iter().skip(usize::from(!found.entry.history.is_empty())) {
            self.shrink_until(deadline, found, Trying { afresh, times: 1 })?;
            if self.still_recurs(found, &as_found.failure)? {
                return self.narrow_cause(found, deadline);
            }
            *found = as_found.clone();
        }
        self.confirm(found)
    }

    /// Shrinks on one engine and with no reruns, for at most `time`: enough to see which bug it is.
    pub fn shrink_quickly(&mut self, found: &mut Examined, time: Duration) -> Result<(), Error> {
        self.shrink_until(after(time), found, Trying { afresh: false, times: 1 })
    }

    /// Measures how often a failure recurs, well enough to report it.
    pub fn confirm(&mut self, found: &mut Examined) -> Result<(), Error> {
        if found.recurrence == Recurrence::Flaky || !found.failure.can_vary() {
            return Ok(());
        }
        if !self.measure(found)?.all_failed() {
            (found.recurrence, found.cause) = (Recurrence::Flaky, Features::new());
            found.needed.clear();
            self.blame_reference(found, Effort::Full)?;
            self.shrink(found)?;
        }
        Ok(())
    }

    /// The first of the one-step parts of the failing frame that fails on its own, examined.
    pub fn failing_step(&mut self, whole: &Examined) -> Result<Option<Examined>, Error> {
        let worth_it = whole.recurrence == Recurrence::Steady
            && !self.budget.is_zero()
            && !whole.failure.is_against_vector();
        let Some(frame) = whole.failure.site().frame.filter(|_| worth_it) else { return Ok(None) };
        let steps = (whole.entry.case.kind().steps)(&whole.entry.case, frame);
        for step in steps.into_iter().filter(|step| step.validate().is_ok()).map(Entry::from) {
            if let Some(failure) = self.pair.judge_entry(&step)?.failure() {
                let mut found = Examined::as_seen(&step, &failure);
                self.classify(&mut found, &Vec::new())?;
                self.shrink(&mut found)?;
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn measure(&mut self, found: &mut Examined) -> Result<Reruns, Error> {
        self.watch.progress.doing("measuring how often it recurs");
        let reruns = found.reruns.get_or_insert_default();
        self.rerun(&found.entry, &found.failure, Effort::Full, reruns).map(|()| *reruns)
    }

    fn still_recurs(&mut self, shrunk: &mut Examined, first: &Failure) -> Result<bool, Error> {
        // A late answer that has used up the budget is not waited for once more.
        if shrunk.shrink_steps == 0 || shrunk.cut_short && shrunk.failure.class() == Class::Slow {
            return Ok(true);
        }
        let reruns = shrunk.reruns.insert(Reruns::default());
        self.rerun(&shrunk.entry, &shrunk.failure, Effort::Quick, reruns)?;
        if shrunk.failure.is_hang() {
            // It was seen in haste, and has now taken as long as the first.
            shrunk.failure = first.clone();
        }
        Ok(reruns.all_failed())
    }

    fn narrow_cause(&mut self, found: &mut Examined, deadline: Instant) -> Result<(), Error> {
        if !found.cause.is_empty() && !found.cut_short {
            self.watch.progress.doing("narrowing down the cause");
            let narrowing = Narrowing::of(found, self.pair, &self.watch.until(deadline))?;
            found.cause = narrowing.cause(&found.cause);
            found.needed = narrowing.needed(&found.cause);
        }
        Ok(())
    }

    /// Shrinks by repeating each try until the failure would hardly have stayed away.
    fn shrink_flaky(&mut self, found: &mut Examined) -> Result<(), Error> {
        const RISK: f64 = 0.02;
        const MOST_TRIES: u32 = 1_000;
        let (as_found, fresh) = (found.clone(), found.reruns.unwrap_or_default());
        let deadline = after(self.budget);
        // A failure that comes and goes within one engine needs no new one for each try.
        let warm = self.repeat(&found.entry, &found.failure, MOST_TRIES / 2, 8)?;
        let trying = match (warm.failed > 1 && !warm.all_failed(), fresh.failed > 0) {
            (true, _) => Trying { afresh: false, times: warm.tries_to_see(RISK).min(MOST_TRIES) },
            (_, true) => Trying { afresh: true, times: fresh.tries_to_see(RISK).max(4) },
            _ => return Ok(()),
        };
        self.shrink_until(deadline, found, trying)?;
        if found.shrink_steps > as_found.shrink_steps {
            found.reruns = None;
            let shrunk = self.measure(found)?;
            if shrunk.failed == 0 && fresh.failed > 0 {
                *found = as_found;
            } else if shrunk.all_failed() && shrunk.of == Effort::Full.tries() {
                found.recurrence = Recurrence::Steady;
                return self.shrink(found);
            }
        }
        Ok(())
    }

    fn shrink_until(
        &mut self,
        deadline: Instant,
        found: &mut Examined,
        trying: Trying,
    ) -> Result<(), Error> {
        /// How long a smaller case has to show that it does not hang. The last one then gets the whole time-out.
        const HASTE: Duration = Duration::from_millis(100);
        let haste = (found.failure.is_hang() && !trying.afresh).then_some(HASTE);
        let (watch, symptom) =
            (Watch { haste, ..self.watch.until(deadline) }, found.failure.symptom());
        let has_cause = found.recurrence == Recurrence::Steady;
        let mut cause =
            if has_cause { features(&found.entry.case, &found.failure) } else { Features::new() };
        self.pair.reset();
        self.pair.set_watch(&watch);
        let is_independent = has_cause && !trying.afresh && !found.failure.is_loss();
        let batch = self.pair.batch().filter(|_| is_independent).unwrap_or(1);
        let mut attempt = |entries: &[Entry]| {
            for _ in 0..trying.times {
                watch.go_on()?;
                if trying.afresh {
                    self.pair.reset();
                }
                if let Some(first) =
                    self.pair.first_to_fail(entries, |it| it.symptom() == symptom)?
                {
                    return Ok(Some(first));
                }
            }
            Ok(None)
        };
        let mut shrinker = Shrinker::new(found.entry.clone(), found.failure.clone(), &watch, batch);
        let ended = shrinker.run(&mut attempt, &mut |case, failure| {
            if !cause.is_empty() {
                cause = &cause & &features(case, failure);
            }
        });
        self.pair.set_watch(self.watch);
        (found.entry, found.failure, found.cause) = (shrinker.entry, shrinker.failure, cause);
        found.shrink_steps += shrinker.steps;
        (found.cut_short, found.is_minimal) = (ended.is_err(), ended.is_ok());
        match ended {
            // The end of the budget is no error, but the end of the run is.
            Err(Error::Interrupted) => {
                self.pair.reset();
                self.watch.go_on()
            }
            ended => ended,
        }
    }
}

/// The features at the site of a difference. Other failures have no site, and so none.
pub fn features(case: &Case, failure: &Failure) -> Features {
    failure
        .difference()
        .map(|found| Working::at(case, found.site(), 1).features())
        .unwrap_or_default()
}
