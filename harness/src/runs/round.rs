//! A round: a stretch of cases that the workers share, after which its failures are triaged in order.
//!
//! Rounds keep memory flat however long a run is, and make the findings independent of the threads.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, MutexGuard};
use std::time::{Duration, Instant};

use super::check::Seeded;
use super::folder::ledger::Ledger;
use super::gate::Gate;
use crate::base::error::Error;
use crate::base::job::{Watch, is_past};
use crate::base::lock::Mutex;
use crate::evidence::variety::Census;
use crate::kind::case::Case;
use crate::kind::origin::Origin;
use crate::kind::trace::Trace;
use crate::store::entry::Entry;
use crate::triage::Triage;

/// The most cases that are sent to an engine ahead of its answers, twins and echoes aside, unless it asks for batches.
const MAX_BLOCK: u64 = 32;
/// The most items in a round, for each job.
const ROUND_PER_JOB: u64 = 1_024;

/// One case to compare.
pub struct Item {
    pub entry: Entry,
    /// The case's number within its kind.
    pub index: u64,
    /// The length of a stored case's text. A case with none is generated, and has its twin compared.
    pub stored_bytes: Option<usize>,
    /// Whether it is a mutation, which only the reference may know to be invalid.
    pub is_mutation: bool,
}

/// Where a round's cases come from.
pub trait Source: Send + Sync {
    /// The same number always gives the same item.
    fn item(&self, number: u64) -> Result<Item, Error>;

    /// Where that item's case came from.
    fn origin(&self, number: u64) -> Origin;

    /// The item's case with one input changed, for the engine to get straight after it.
    fn echo(&self, _item: &Item) -> Option<Case> {
        None
    }

    /// Itself, if its items are a seed's.
    fn seeded(&self) -> Option<&Seeded> {
        None
    }

    /// Whether traces should say which rules fired together.
    fn wants_turns(&self) -> bool {
        false
    }

    /// Whether its cases stand for others, so that their twins and the rules that they fire matter.
    fn is_sample(&self) -> bool {
        true
    }

    /// Hears of each case on which both sides agreed.
    fn agreed(&self, _case: &Case, _trace: &Trace) {}
}

/// The numbers of the items that are still to be compared.
pub struct Backlog {
    /// Those that no worker has had.
    pub fresh: Range<u64>,
    /// Those that a worker has handed back, the lowest last.
    returned: Vec<Range<u64>>,
}

impl Backlog {
    pub fn new(fresh: Range<u64>) -> Self {
        Self { fresh, returned: Vec::new() }
    }

    pub fn len(&self) -> u64 {
        let all = self.returned.iter().chain([&self.fresh]);
        all.map(|range| range.end.saturating_sub(range.start)).sum()
    }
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

/// What the workers of a run have in common.
#[derive(Clone, Copy)]
pub struct Shared<'a> {
    pub gate: &'a Gate,
    pub ledger: &'a Ledger,
    pub watch: &'a Watch,
    pub triage: &'a Triage<'a>,
    /// How varied each kind's generated cases have been so far.
    pub census: &'a BTreeMap<&'static str, Census>,
    /// Whether a greeting has bounds.
    pub is_bounded: bool,
}

pub struct Round<'a> {
    pub run: Shared<'a>,
    pub source: &'a Arc<dyn Source>,
    bounds: Bounds,
    backlog: Mutex<&'a mut Backlog>,
    end: u64,
    block: u64,
    closed: AtomicBool,
    lost_us: AtomicU64,
}

impl<'a> Round<'a> {
    pub fn new(
        run: Shared<'a>,
        source: &'a Arc<dyn Source>,
        backlog: &'a mut Backlog,
        bounds: Bounds,
        batch: Option<usize>,
    ) -> Self {
        let (jobs, Range { start, end }) = (run.gate.jobs as u64, backlog.fresh.clone());
        let batch = batch.map(|cases| cases as u64);
        // Starting a round's threads takes as long as a thousand skimmed cases.
        let usual = ROUND_PER_JOB * if run.skimmable(&**source).is_some() { 16 } else { 1 };
        let per_job =
            batch.map_or(usual, |batch| ROUND_PER_JOB.max(2 * batch).next_multiple_of(batch));
        let end = end.min(start.saturating_add(per_job * jobs));
        let block = batch.unwrap_or((end.saturating_sub(start) / (4 * jobs)).clamp(1, MAX_BLOCK));
        let (backlog, closed, lost_us) = (backlog.into(), false.into(), 0.into());
        Self { run, source, bounds, backlog, end, block, closed, lost_us }
    }

    fn backlog(&self) -> MutexGuard<'_, &'a mut Backlog> {
        self.backlog.lock()
    }

    /// The next block. Blocks are handed out in order, so those begun are a prefix of the round.
    pub fn claim(&self) -> Option<Range<u64>> {
        if self.closed.load(Relaxed) || is_past(self.bounds.close_at) || self.is_called_off() {
            return None;
        }
        let mut backlog = self.backlog();
        backlog.returned.pop().or_else(|| {
            let block = backlog.fresh.start..self.end.min(backlog.fresh.start + self.block);
            (!block.is_empty()).then_some(block).inspect(|block| backlog.fresh.start = block.end)
        })
    }

    /// Takes back the part of a block that a worker did not get to.
    pub fn hand_back(&self, rest: Range<u64>) {
        let returned = &mut self.backlog().returned;
        returned.extend((!rest.is_empty()).then_some(rest));
        returned.sort_by_key(|range| std::cmp::Reverse(range.start));
    }

    /// Hands out no more blocks, so that something new is triaged soon.
    pub fn close(&self) {
        self.closed.store(true, Relaxed);
    }

    /// Whether blocks that have been begun are to be left too.
    pub fn is_called_off(&self) -> bool {
        // Something new does not wait for a block of time-outs.
        const DELAY: Duration = Duration::from_secs(1);
        self.run.watch.is_over()
            || is_past(self.bounds.call_off_at)
            || self.bounds.may_lose.is_some_and(|allowed| self.lost() > allowed)
            || self.closed.load(Relaxed) && self.lost() > DELAY
    }

    pub fn lose(&self, time: Duration) {
        self.lost_us.fetch_add(time.as_micros() as u64, Relaxed);
    }

    pub fn lost(&self) -> Duration {
        Duration::from_micros(self.lost_us.load(Relaxed))
    }
}
