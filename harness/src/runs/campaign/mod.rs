//! The night run: guided, resumable, and flat in memory and on disk.
//!
//! The kinds take turns in slices of time. Each slice is a round of the gate, so failures are rerun,
//! shrunk and grouped as in a check.

pub mod guide;
pub mod pool;
pub mod pulse;
pub mod shelf;

use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use itertools::Itertools;

use self::pool::Pool;
use self::pulse::Pulse;
use self::shelf::Shelf;
use super::folder::ledger::Ledger;
use super::folder::record::Cursor;
use super::gate::Gate;
use super::round::{Backlog, Bounds};
use super::run::Run;
use super::stage::Stage;
use crate::base::error::Error;
use crate::base::job::after;
use crate::evidence::run::{Duty, Plan};

pub const SLICE: Duration = Duration::from_secs(1);

impl Gate {
    pub(super) fn begin_campaign(&self, ledger: &Ledger) -> Result<(), Error> {
        let cursor = self.cursor(self.enter_folder(ledger, true)?);
        let plan = Plan::Campaign { seed: cursor.seed, shard: cursor.shard };
        ledger.book().cursor = Some(cursor.clone());
        self.begin(ledger, plan, self.campaign_duties())?;
        ledger.book().run.first_cases = Some(cursor.next);
        // The folder's findings stand even if nothing starts.
        self.owe_saved_cases(ledger, |_| true)
    }

    fn campaign_duties(&self) -> Vec<Duty> {
        self.registry
            .select(&self.kinds)
            .iter()
            .flatten()
            .map(|kind| self.duty(kind.name))
            .collect()
    }

    pub(super) fn open_campaign<'a>(
        &'a self,
        ledger: &'a Ledger,
    ) -> Result<(Run<'a>, Vec<Stage>), Error> {
        let kinds = self.registry.select(&self.kinds)?;
        ledger.book().run.duties = self.campaign_duties();
        self.progress.begin("fuzz", None);
        let run = Run::open(self, ledger)?;
        let stages =
            run.seeded_stages(kinds, |_| self.cases.unwrap_or(u64::MAX).min(u64::MAX / 2))?;
        Ok((run, stages))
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

/// One kind's part in a campaign.
struct Course {
    pool: Pool,
    shelf: Shelf,
    /// How many more cases the campaign is to take from it.
    left: u64,
}

impl Run<'_> {
    pub(super) fn campaign(&mut self, stages: &[Stage], duration: Duration) -> Result<(), Error> {
        let open = |stage: &Stage| {
            let (mut pool, mut shelf) =
                (Pool::new(stage), Shelf::open(&self.gate.out, stage.kind.name, self.ledger));
            let needless = pool.take_up(self, &shelf.files)?;
            shelf.remove(&needless).map(|()| Course { pool, shelf, left: stage.count })
        };
        let mut courses: Vec<_> = stages.iter().map(open).try_collect()?;
        let pulse = Pulse::new(self.gate, self.ledger, duration);
        self.end_by(after(pulse.until_overdue()));
        pulse.pairs.store(pairs(&courses), Relaxed);
        pulse.beat_during(|| self.take_turns(&mut courses, &pulse))
    }

    /// Says whether every kind has had all its cases.
    fn take_turns(&mut self, courses: &mut [Course], pulse: &Pulse) -> Result<bool, Error> {
        self.retest(&self.watch.until(after(pulse.for_saved_cases())))?;
        let time = pulse.for_new_cases();
        let (end, slice) = (
            after(time),
            pulse.slice(courses.len(), SLICE.min(time / courses.len().max(1) as u32)),
        );
        let is_spent = |courses: &[Course]| courses.iter().all(|course| course.left == 0);
        for turn in (0..courses.len()).cycle() {
            let close_at = after(slice).min(end);
            let bounds =
                Bounds { close_at: Some(close_at), call_off_at: Some(end), may_lose: None };
            while Instant::now() < close_at && courses[turn].left > 0 && self.goes_on()? {
                self.take_turn(&mut courses[turn], bounds)?;
            }
            pulse.pairs.store(pairs(courses), Relaxed);
            if Instant::now() >= end || is_spent(courses) || !self.goes_on()? || pulse.has_stopped()
            {
                break;
            }
        }
        Ok(is_spent(courses))
    }

    /// Compares some of one kind's next cases, and keeps those that did something new.
    fn take_turn(
        &mut self,
        Course { pool, shelf, left }: &mut Course,
        bounds: Bounds,
    ) -> Result<(), Error> {
        let kind = pool.kind().name;
        let next = self.ledger.book().next_case(kind);
        // A short campaign has its first cases in the pool in time to mutate them.
        let most = if next == 0 { left.div_ceil(4) } else { *left };
        let mut backlog = Backlog::new(next..next + most);
        let compared = self.compare(&pool.source(), &mut backlog, bounds);
        *left -= most - backlog.len();
        // Triage can take long, and a run that resumes this one must not count these cases again.
        if let Some(cursor) = &mut self.ledger.book().cursor {
            cursor.next.insert(kind.to_owned(), backlog.fresh.start);
        }
        let ended = self.end_round(compared);
        let kept = pool.take_news().iter().try_for_each(|news| shelf.add(&news.text));
        ended.and(kept)?;
        pool.take_up(self, &shelf.files).map(drop)
    }
}

fn pairs(courses: &[Course]) -> u64 {
    courses.iter().map(|course| course.pool.pairs()).sum()
}
