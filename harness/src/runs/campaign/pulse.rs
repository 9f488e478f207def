//! What a campaign does every second, whatever else it is doing: it saves, and says where it stands.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use crate::base::error::Error;
use crate::base::text::counted;
use crate::evidence::timeline::Sample;
use crate::runs::folder::ledger::Ledger;
use crate::runs::gate::Gate;

const SAVE_EVERY: Duration = Duration::from_secs(1);
/// A save that fails loses nothing if a later one succeeds, so a few in a row do not end the night.
const FAILURES_TO_BEAR: u32 = 3;

pub struct Pulse<'a> {
    pub gate: &'a Gate,
    pub ledger: &'a Ledger,
    pub start: Instant,
    /// The time spent before this run, and the time left at its start.
    pub had: Duration,
    pub left: Duration,
    pub pairs: AtomicU64,
}

impl Pulse<'_> {
    pub fn keep_saving(&self, stopped: Receiver<()>) -> Result<(), Error> {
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

    pub fn record(&self) {
        let (spent, pairs) = (self.start.elapsed(), self.pairs.load(Relaxed));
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
        let left = Duration::from_secs(self.left.saturating_sub(spent).as_secs());
        self.gate.progress.standing(&format!(
            "{} left, {} compared, {:.0}/s, coverage {covered}/{all} and {pairs} pairs, {}",
            humantime::format_duration(left),
            summary.compared,
            compared as f64 / seconds.max(1e-3),
            counted(findings, "finding"),
        ));
    }
}
