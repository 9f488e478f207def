//! Cutting a run's stages into slices, and keeping those that do not count yet.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::roster::Snapshot;
use super::wire::{Compared, Outline, Parcel, Reply};
use crate::base::error::Error;
use crate::base::text::one_line;
use crate::evidence::shard::Shard;
use crate::runs::campaign::guide::Gain;
use crate::runs::campaign::shelf::{Shelf, pass_over};
use crate::runs::folder::ledger::Ledger;

/// Nothing is known of an engine's speed before a stage's first slice.
const FIRST_SIZE: u64 = 16;
/// Work that so many agents were lost on, one after another, is the cause of it.
const MOST_LOSSES: u32 = 8;

/// A piece of work, in the order in which one machine would do it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Key {
    #[default]
    Known,
    /// A campaign's saved cases.
    RetestFirst,
    /// A stage, and the number of a first case.
    Slice(usize, u64),
    /// A check's saved cases.
    RetestLast,
}

#[derive(Default)]
pub struct Part {
    /// The number after a slice's last case.
    pub end: u64,
    /// The pool that its cases are made from, so that they are the same each time.
    pub pool: Option<Snapshot>,
    pub state: State,
    /// The version of the memory that it was sent with, and its reply.
    pub version: u64,
    pub reply: Option<Box<Reply>>,
    /// Whether an agent was lost on it, or on a slice that it was a part of; and how many on it alone.
    pub is_suspect: bool,
    losses: u32,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum State {
    #[default]
    Waiting,
    Out,
    Done,
    Held,
    InTurn,
}

impl Part {
    pub fn start_over(&mut self) {
        (self.state, self.reply) = (State::Waiting, None);
    }

    /// Whether it has counted failures toward findings that have changed since.
    pub fn is_stale(&self, version: u64) -> bool {
        self.version != version
            && self.reply.iter().flat_map(|it| &it.counts).any(|(count, _)| *count > 0)
    }
}

/// How far one stage has been cut.
pub struct Course {
    pub stage: Outline,
    /// The numbers of the cases that are in no slice yet.
    pub next: u64,
    pub end: u64,
    size: u64,
    pub pool: Option<SharedPool>,
}

#[derive(Default)]
pub struct Slices {
    pub courses: Vec<Course>,
    pub parts: BTreeMap<Key, Part>,
    /// The course of the next slice.
    turn: usize,
}

impl Slices {
    pub fn add_course(&mut self, stage: Outline, next: u64, end: u64, pool: Option<SharedPool>) {
        self.courses.push(Course { stage, next, end, size: FIRST_SIZE, pool });
    }

    /// Cuts a slice for one of so many agents. A campaign's kinds take turns.
    pub fn cut(&mut self, agents: usize) -> Option<Key> {
        let mut order = (self.turn..self.courses.len()).chain(0..self.turn);
        let at = order.find(|&at| self.courses[at].next < self.courses[at].end)?;
        let course = &mut self.courses[at];
        let size = course
            .size
            .min(course.stage.count.div_ceil(2 * agents as u64))
            .next_multiple_of(course.stage.batch);
        let (key, pool) =
            (Key::Slice(at, course.next), course.pool.as_ref().map(|it| it.snapshot.clone()));
        course.next = course.end.min(course.next.saturating_add(size));
        self.turn = at + usize::from(pool.is_some());
        self.parts.insert(key, Part { end: course.next, pool, ..Part::default() });
        Some(key)
    }

    /// Ends the slice at `key` after its first `done` cases, and makes another of the rest.
    pub fn split(&mut self, key: Key, done: u64) {
        if let (Key::Slice(course, start), Some(part)) = (key, self.parts.get_mut(&key))
            && (1..part.end - start).contains(&done)
        {
            let rest = Part {
                end: part.end,
                pool: part.pool.clone(),
                is_suspect: part.is_suspect,
                ..Part::default()
            };
            (part.end, part.losses) = (start + done, 0);
            self.parts.insert(Key::Slice(course, start + done), rest);
        }
    }

    /// Sizes a course's slices to take `time`, going by this one.
    pub fn pace(
        &mut self,
        course: usize,
        Compared { done, time: taken, .. }: &Compared,
        time: Duration,
    ) {
        let (course, size) =
            (&mut self.courses[course], *done as f64 * time.div_duration_f64(*taken));
        course.size = (size as u64).clamp(1, course.size.max(done.saturating_mul(8)));
    }

    /// Has the work at `key` done again. A slice is halved, so that a case which ends its agent is found.
    pub fn lose(&mut self, key: Key, why: &str, shard: Shard) -> Result<(), Error> {
        let Some(part) = self.parts.get_mut(&key) else { return Ok(()) };
        part.start_over();
        (part.is_suspect, part.losses) = (true, part.losses + 1);
        let what = match key {
            Key::Slice(_, start) if part.end - start > 1 => {
                let half = (part.end - start) / 2;
                self.split(key, half);
                return Ok(());
            }
            _ if part.losses < MOST_LOSSES => return Ok(()),
            Key::Slice(course, start) => {
                format!("case {} of {}", shard.index(start), self.courses[course].stage.name)
            }
            Key::Known => "the known cases".to_owned(),
            Key::RetestFirst | Key::RetestLast => "the saved cases".to_owned(),
        };
        Err(Error::Unverified(format!(
            "gave up on {what}, after {MOST_LOSSES} workers were lost there: {}",
            one_line(why, 600)
        )))
    }

    pub fn first_in(&self, state: State) -> Option<Key> {
        self.parts.iter().find(|(_, part)| part.state == state).map(|(key, _)| *key)
    }
}

/// One kind's pool, for all the agents.
pub struct SharedPool {
    out: PathBuf,
    shelf: Shelf,
    snapshot: Snapshot,
    /// Many agents find each new thing at once, and one case of it is enough.
    gains: HashSet<Gain>,
}

impl SharedPool {
    pub fn open(out: &Path, kind: &str, ledger: &Ledger) -> Self {
        let (shelf, gains) = (Shelf::open(out, kind, ledger), HashSet::new());
        let mut pool = Self { out: out.to_owned(), shelf, snapshot: Snapshot::default(), gains };
        pool.take_snapshot(ledger);
        pool
    }

    pub fn learn(&mut self, compared: &mut Compared, ledger: &Ledger) -> Result<(), Error> {
        let mut has_changed = !compared.needless.is_empty();
        self.shelf.remove(&compared.needless.iter().map(|it| self.out.join(it)).collect_vec())?;
        for news in compared.news.drain(..) {
            let before = self.gains.len();
            self.gains.extend(news.gains);
            if self.gains.len() > before {
                self.shelf.add(&news.text)?;
                has_changed = true;
            }
        }
        if has_changed {
            self.take_snapshot(ledger);
        }
        Ok(())
    }

    fn take_snapshot(&mut self, ledger: &Ledger) {
        let read = HashMap::<_, _>::from_iter(self.snapshot.iter().map(|it| (&it.path, it)));
        let parcel = |file: &PathBuf| {
            let path = file.strip_prefix(&self.out).unwrap_or(file).to_string_lossy().into_owned();
            let known = read.get(&path).map(|&it| it.clone());
            known.or_else(|| {
                Parcel::of(path, file).map(Arc::new).map_err(|it| pass_over(ledger, &it)).ok()
            })
        };
        self.snapshot = Arc::new(self.shelf.files.iter().filter_map(parcel).collect());
    }
}
