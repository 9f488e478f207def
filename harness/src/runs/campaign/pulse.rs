//! A campaign's clock, and what it does every second on a thread of its own, so that this goes on
//! while the run waits for an engine: it saves, and says where it stands.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use crate::base::error::Error;
use crate::base::lock::Mutex;
use crate::base::text::counted;
use crate::evidence::timeline::Sample;
use crate::runs::folder::ledger::Ledger;
use crate::runs::gate::Gate;

const SAVE_EVERY: Duration = Duration::from_secs(1);
/// A save that fails loses nothing if a later one succeeds, so a few in a row do not end the night.
const FAILURES_TO_BEAR: u32 = 3;

/// The least time past its end in which a campaign may finish what it has begun.
const LEAST_OVERTIME: Duration = Duration::from_secs(5);

pub struct Pulse<'a> {
    gate: &'a Gate,
    ledger: &'a Ledger,
    /// Time that does not count moves it on.
    pub start: Mutex<Instant>,
    /// The time spent before this run, and the time left at its start.
    had: Duration,
    planned: Duration,
    overtime: Duration,
    pub pairs: AtomicU64,
    has_stopped: AtomicBool,
}

impl<'a> Pulse<'a> {
    /// Starts the clock of a campaign that is to have `duration`, with what it has had already.
    pub fn new(gate: &'a Gate, ledger: &'a Ledger, duration: Duration) -> Self {
        let had =
            ledger.book().cursor.as_ref().map(|at| Duration::from_secs_f64(at.unfinished_seconds));
        // One that was cut off on the finishing line, or is now asked for less, starts over.
        let had = had.filter(|&had| had < duration).unwrap_or_default();
        let overtime =
            gate.program_timeout().saturating_add(gate.shrink_budget).max(LEAST_OVERTIME);
        let (start, planned) = (Mutex::new(Instant::now()), duration - had);
        ledger.book().run.planned_seconds = Some(planned.as_secs_f64());
        Self {
            gate,
            ledger,
            start,
            had,
            planned,
            overtime,
            pairs: 0.into(),
            has_stopped: false.into(),
        }
    }

    fn spent(&self) -> Duration {
        self.start.lock().elapsed()
    }

    pub fn left(&self) -> Duration {
        self.planned.saturating_sub(self.spent())
    }

    /// How much longer the campaign may wait for an engine.
    pub fn until_overdue(&self) -> Duration {
        self.planned.saturating_add(self.overtime).saturating_sub(self.spent())
    }

    #[cfg(feature = "cli")]
    pub fn is_overdue(&self, by: Duration) -> bool {
        self.spent().saturating_sub(by) > self.planned.saturating_add(self.overtime)
    }

    /// How long each of so many kinds has at a time. Even a very short campaign gets round to all.
    pub fn slice(&self, kinds: usize, usual: Duration) -> Duration {
        usual.min(self.planned / (2 * kinds.max(1) as u32))
    }

    /// The saved failures may have half of the overtime for nothing, and then half of the time.
    pub fn for_saved_cases(&self) -> Duration {
        (self.planned / 2).saturating_add(self.overtime / 2)
    }

    /// What is left once those have been run.
    pub fn for_new_cases(&self) -> Duration {
        self.planned.saturating_sub(self.spent().saturating_sub(self.overtime / 2))
    }

    /// Whether the record can no longer be saved.
    pub fn has_stopped(&self) -> bool {
        self.has_stopped.load(Relaxed)
    }

    /// Does the campaign's `work`, which says whether it has run out of cases.
    pub fn beat_during(&self, work: impl FnOnce() -> Result<bool, Error>) -> Result<(), Error> {
        self.record();
        let ended = thread::scope(|scope| {
            let (alive, stopped) = mpsc::channel();
            let saver = scope.spawn(|| {
                self.keep_saving(stopped).inspect_err(|_| self.has_stopped.store(true, Relaxed))
            });
            let worked = work();
            drop(alive);
            let saved = saver.join().unwrap_or_else(|cause| std::panic::resume_unwind(cause));
            worked.and_then(|is_spent| saved.map(|()| is_spent))
        });
        self.record();
        if self.left().is_zero() || matches!(ended, Ok(true)) {
            self.ledger.book().cursor.iter_mut().for_each(|cursor| cursor.unfinished_seconds = 0.0);
        }
        match ended {
            Err(Error::Interrupted) if !self.gate.progress.interrupted() => {
                let why = "the campaign's time ran out while it was waiting for the engine";
                Err(Error::Unverified(why.to_owned()))
            }
            ended => ended.map(drop),
        }
    }

    fn keep_saving(&self, stopped: Receiver<()>) -> Result<(), Error> {
        let (mut pause, mut failures) = (SAVE_EVERY, 0);
        while stopped.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
            let start = Instant::now();
            self.record();
            match self.ledger.book().save() {
                Ok(()) => failures = 0,
                Err(_) if failures < FAILURES_TO_BEAR => failures += 1,
                Err(error) => return Err(error),
            }
            // The record of a campaign that was resumed very often is not worth more of the night.
            pause = SAVE_EVERY.max(start.elapsed() * if failures == 0 { 20 } else { 0 });
        }
        Ok(())
    }

    fn record(&self) {
        let (spent, pairs) = (self.spent(), self.pairs.load(Relaxed));
        let mut book = self.ledger.book();
        let summary = book.summary();
        let (compared, findings) = (book.run.compared(), summary.findings.len() as u64);
        let (covered, all) = summary.coverage();
        let seconds = spent.as_secs_f64();
        book.run.timeline.push(Sample { seconds, compared, covered, pairs, findings });
        if let Some(cursor) = &mut book.cursor {
            cursor.unfinished_seconds = self.had.as_secs_f64() + seconds;
        }
        drop(book);
        let left = Duration::from_secs(self.left().as_secs());
        self.gate.progress.standing(&format!(
            "{} left, {} compared, {:.0}/s, coverage {covered}/{all} and {pairs} pairs, {}",
            humantime::format_duration(left),
            summary.compared,
            compared as f64 / seconds.max(1e-3),
            counted(findings, "finding"),
        ));
    }
}
