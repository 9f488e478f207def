//! The night run: guided, resumable, and flat in memory and on disk.
//!
//! The kinds take turns in slices of time. Each slice is a round of the gate, so failures are rerun,
//! shrunk and grouped as in a check. A thread of its own saves the record, so that goes on while the
//! run waits for an engine.

mod guide;
mod pool;
mod pulse;

use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use itertools::Itertools;

use self::pool::Pool;
use self::pulse::Pulse;
use super::check::Seeded;
use super::folder::ledger::Ledger;
use super::folder::record::Cursor;
use super::gate::Gate;
use super::round::{Backlog, Bounds};
use super::run::Run;
use crate::base::error::Error;
use crate::base::job::after;
use crate::evidence::run::{Duty, Plan};

const SLICE: Duration = Duration::from_secs(1);
/// The least time past its end in which a campaign may finish what it has begun.
const LEAST_OVERTIME: Duration = Duration::from_secs(5);

impl Gate {
    pub(crate) fn fuzz_in(&self, ledger: &Ledger, duration: Duration) -> Result<(), Error> {
        let cursor = self.cursor(self.enter_folder(ledger, true)?);
        ledger.book().cursor = Some(cursor.clone());
        let plan = Plan::Campaign { seed: cursor.seed, shard: cursor.shard };
        self.begin(ledger, plan, self.campaign_duties())?;
        // The folder's findings stand even if nothing starts.
        self.owe_saved_cases(ledger, |_| true)?;
        self.meet_sides()?.fuzz_from(ledger, &cursor, duration)
    }

    fn campaign_duties(&self) -> Vec<Duty> {
        self.registry
            .select(&self.kinds)
            .iter()
            .flatten()
            .map(|kind| self.duty(kind.name))
            .collect()
    }

    fn fuzz_from(&self, ledger: &Ledger, cursor: &Cursor, duration: Duration) -> Result<(), Error> {
        let kinds = self.registry.select(&self.kinds)?;
        ledger.book().run.duties = self.campaign_duties();
        self.progress.begin("fuzz", None);
        let run = Run::open(self, ledger)?;
        let (seed, shard, scope) = (cursor.seed, cursor.shard, &run.greeting.scope);
        let open = |kind| Pool::open(&run, Seeded { kind, seed, shard, scope: scope.clone() });
        let pools = run.served(kinds, seed)?.into_iter().map(open).try_collect()?;
        Campaign { run, pools }.work(cursor.unfinished_seconds, duration)
    }

    /// The stored cursor, unless another seed or shard is asked for.
    fn cursor(&self, stored: Option<Cursor>) -> Cursor {
        let is_wanted =
            |at: &Cursor| at.shard == self.shard && self.seed.is_none_or(|seed| seed == at.seed);
        let kinds = self
            .registry
            .select(&self.kinds)
            .iter()
            .flatten()
            .map(|it| it.name.to_owned())
            .collect_vec();
        let mut cursor = stored.filter(is_wanted).unwrap_or_else(|| {
            // Small enough to read out, and to survive a JSON reader that has only doubles.
            let fresh = || RandomState::new().hash_one(()) % 1_000_000_000_000;
            let (seed, shard) = (self.seed.unwrap_or_else(fresh), self.shard);
            Cursor {
                seed,
                shard,
                next: Default::default(),
                unfinished_seconds: 0.0,
                kinds: Vec::new(),
            }
        });
        if !cursor.kinds.is_empty() && cursor.kinds != kinds {
            cursor.unfinished_seconds = 0.0;
        }
        Cursor { kinds, ..cursor }
    }
}

struct Campaign<'a> {
    run: Run<'a>,
    pools: Vec<Pool>,
}

impl Campaign<'_> {
    fn work(&mut self, had: f64, duration: Duration) -> Result<(), Error> {
        let (gate, ledger) = (self.run.gate, self.run.ledger);
        // One that was cut off on the finishing line, or is now asked for less, starts over.
        let had =
            Some(Duration::from_secs_f64(had)).filter(|&had| had < duration).unwrap_or_default();
        let left = duration - had;
        let overtime =
            gate.program_timeout().saturating_add(gate.shrink_budget).max(LEAST_OVERTIME);
        self.run.end_by(after(left.saturating_add(overtime)));
        let pairs = self.pairs().into();
        let pulse = Pulse { gate, ledger, start: Instant::now(), had, left, pairs };
        pulse.record();
        let ended = thread::scope(|scope| {
            let (alive, stopped) = mpsc::channel();
            let saver = scope.spawn(|| pulse.keep_saving(stopped));
            let worked = self.take_turns(&pulse, overtime, || saver.is_finished());
            drop(alive);
            worked.and(saver.join().unwrap_or_else(|cause| std::panic::resume_unwind(cause)))
        });
        pulse.record();
        if pulse.start.elapsed() >= left || self.pools.iter().all(|pool| pool.left == 0) {
            ledger.book().cursor.iter_mut().for_each(|cursor| cursor.unfinished_seconds = 0.0);
        }
        match ended {
            Err(Error::Interrupted) if !gate.progress.interrupted() => {
                let why = "the campaign's time ran out while it was waiting for the engine";
                Err(Error::Unverified(why.to_owned()))
            }
            ended => ended,
        }
    }

    fn take_turns(
        &mut self,
        pulse: &Pulse,
        overtime: Duration,
        cannot_save: impl Fn() -> bool,
    ) -> Result<(), Error> {
        // The saved failures may have half of the overtime for nothing, and then half of the time.
        self.run
            .retest(&self.run.watch.until(after((pulse.left / 2).saturating_add(overtime / 2))))?;
        let time = pulse.left.saturating_sub(pulse.start.elapsed().saturating_sub(overtime / 2));
        let end = after(time);
        // Even a very short campaign gets round to every kind.
        let slice = SLICE.min(time / (2 * self.pools.len().max(1) as u32));
        for turn in (0..self.pools.len()).cycle() {
            let close_at = after(slice).min(end);
            let bounds =
                Bounds { close_at: Some(close_at), call_off_at: Some(end), may_lose: None };
            while Instant::now() < close_at && self.pools[turn].left > 0 && self.run.goes_on()? {
                self.round(turn, bounds)?;
            }
            pulse.pairs.store(self.pairs(), Relaxed);
            let is_done = Instant::now() >= end || self.pools.iter().all(|pool| pool.left == 0);
            if is_done || !self.run.goes_on()? || cannot_save() {
                break;
            }
        }
        Ok(())
    }

    /// Compares some of one kind's next cases.
    fn round(&mut self, turn: usize, bounds: Bounds) -> Result<(), Error> {
        let (pool, ledger) = (&mut self.pools[turn], self.run.ledger);
        let kind = pool.kind().name;
        let next = ledger.book().cursor.as_ref().and_then(|at| at.next.get(kind).copied());
        let next = next.unwrap_or_default();
        // A short campaign has its first cases in the pool in time to mutate them.
        let most = if next == 0 { pool.left.div_ceil(4) } else { pool.left };
        let mut backlog = Backlog::new(next..next + most);
        let ended = self.run.round(&pool.source(), &mut backlog, bounds);
        pool.left -= most - backlog.len();
        if let Some(cursor) = &mut ledger.book().cursor {
            cursor.next.insert(kind.to_owned(), backlog.fresh.start);
        }
        ended.and(pool.keep_news())
    }

    fn pairs(&self) -> u64 {
        self.pools.iter().map(Pool::pairs).sum()
    }
}
