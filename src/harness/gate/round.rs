//! A round: a stretch of cases that the workers share, after which its failures are triaged in order.
//!
//! Rounds keep memory flat however long a run is, and make the findings independent of the threads.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::Gate;
use crate::harness::case::Case;
use crate::harness::observe::trace::Trace;
use crate::harness::store::entry::Entry;
use crate::harness::triage::Triage;

/// The most cases that are sent to an engine ahead of its answers, twins aside.
const MAX_BLOCK: u64 = 32;

/// One case to compare.
pub struct Ticket {
    pub entry: Entry,
    /// The case's number within its kind.
    pub index: u64,
    /// Whether to compare its twin too.
    pub with_twin: bool,
}

/// Where a round's cases come from.
pub trait Source: Sync {
    fn ticket(&self, number: u64) -> Ticket;

    /// Where that ticket's case came from, for a report.
    fn describe(&self, number: u64) -> String;

    /// Whether traces should say which rules fired together.
    fn wants_turns(&self) -> bool {
        false
    }

    /// Hears of each case on which both sides agreed.
    fn agreed(&self, _case: &Case, _trace: &Trace) {}
}

/// When a round ends, other than by running out of cases.
#[derive(Clone, Copy, Default)]
pub struct Bounds {
    /// From then on no new block is begun.
    pub close_at: Option<Instant>,
    /// From then on no new case is.
    pub call_off_at: Option<Instant>,
    /// Nor once this much time has gone on hangs and restarts.
    pub may_lose: Option<Duration>,
}

pub struct Round<'a> {
    pub gate: &'a Gate,
    pub source: &'a dyn Source,
    pub triage: &'a Triage<'a>,
    bounds: Bounds,
    next: AtomicU64,
    end: u64,
    block: u64,
    closed: AtomicBool,
    lost_us: AtomicU64,
}

impl<'a> Round<'a> {
    pub fn new(
        gate: &'a Gate,
        source: &'a dyn Source,
        triage: &'a Triage<'a>,
        tickets: Range<u64>,
        bounds: Bounds,
    ) -> Self {
        let block = ((tickets.end - tickets.start) / (4 * gate.jobs as u64)).clamp(1, MAX_BLOCK);
        let (next, end) = (tickets.start.into(), tickets.end);
        Self {
            gate,
            source,
            triage,
            bounds,
            next,
            end,
            block,
            closed: false.into(),
            lost_us: 0.into(),
        }
    }

    /// The next block. Blocks are handed out in order, so those begun are a prefix of the round.
    pub fn claim(&self) -> Option<Range<u64>> {
        if self.closed.load(Relaxed) || is_past(self.bounds.close_at) || self.is_called_off() {
            return None;
        }
        let start = self.next.fetch_add(self.block, Relaxed);
        (start < self.end).then(|| start..self.end.min(start + self.block))
    }

    /// The first ticket that no block holds.
    pub fn reached(&self) -> u64 {
        self.next.load(Relaxed).min(self.end)
    }

    /// Hands out no more blocks, so that something new is triaged soon.
    pub fn close(&self) {
        self.closed.store(true, Relaxed);
    }

    pub fn is_called_off(&self) -> bool {
        self.gate.progress.interrupted()
            || is_past(self.bounds.call_off_at)
            || self.bounds.may_lose.is_some_and(|allowed| self.lost() >= allowed)
    }

    pub fn lose(&self, time: Duration) {
        if !time.is_zero() {
            self.lost_us.fetch_add(time.as_micros() as u64, Relaxed);
        }
    }

    pub fn lost(&self) -> Duration {
        Duration::from_micros(self.lost_us.load(Relaxed))
    }
}

fn is_past(moment: Option<Instant>) -> bool {
    moment.is_some_and(|moment| Instant::now() >= moment)
}
