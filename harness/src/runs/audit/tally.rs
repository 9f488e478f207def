//! The counts of an audit. Adding two is the same in either order.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::collections::BTreeSet;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use crate::base::digest::Digest;
use crate::evidence::tally::KindTally;
use crate::kind::case::Case;
use crate::store::answers::MAX_ANSWERS;

/// A log may name situations of its own without end, so only the first so many names are kept.
const MAX_SITUATIONS: usize = 64;

#[derive(Default)]
pub struct Tally {
    pub logs: u64,
    pub passed_over: u64,
    pub ticks: u64,
    pub all: Counts,
    /// For one stretch, the header's line of each log in which something was judged.
    pub judged_logs: BTreeSet<usize>,
    /// A bit for each field that has been compared.
    pub fields: u32,
    pub not_judged: BTreeMap<&'static str, u64>,
    /// By name, after the place of that name in the vocabulary.
    pub situations: BTreeMap<(usize, Cow<'static, str>), Counts>,
    pub groups: BTreeMap<Cause, Group>,
    /// The situations that were excepted, and that some unit-tick was in.
    pub excepted: BTreeSet<String>,
    pub readings: BTreeMap<&'static str, Trial>,
    /// How the engine did on the ticks.
    pub engine: KindTally,
    /// Each with the place of its log.
    pub errors: Vec<(usize, String)>,
    pub shortfalls: Vec<(usize, String)>,
    pub warnings: Vec<(usize, String)>,
}

#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub judged: u64,
    pub exact: u64,
}

/// What another reading did to the unit-ticks on which it was tried.
#[derive(Clone, Copy, Default)]
pub struct Trial {
    pub misses: u64,
    pub mended: u64,
    pub broken: u64,
}

/// What the failures of a group have in common.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cause {
    /// The part of the law that the log misses, or `None` where it is the engine that fails.
    pub miss: Option<&'static str>,
    pub excused_by: Option<Arc<str>>,
}

/// Failures that are taken for one, and the first of them.
pub struct Group {
    pub count: u64,
    pub answers: Vec<Digest>,
    pub first: Example,
}

pub struct Example {
    /// The place of its log, and its line.
    pub order: (usize, usize),
    pub place: String,
    pub tick: u64,
    pub case: Case,
    pub id: Option<u64>,
    pub field: String,
    pub summary: String,
}

impl Counts {
    pub fn add(&mut self, other: Self) {
        self.judged += other.judged;
        self.exact += other.exact;
    }
}

impl Group {
    pub fn add(&mut self, other: Self) {
        self.count += other.count;
        self.answers.extend(
            other.answers.iter().take((MAX_ANSWERS + 1).saturating_sub(self.answers.len())),
        );
        if other.first.order < self.first.order {
            self.first = other.first;
        }
    }
}

impl Tally {
    pub fn add(&mut self, mut other: Self) {
        self.logs += other.logs;
        self.passed_over += other.passed_over;
        self.ticks += other.ticks;
        self.engine.absorb(other.engine);
        self.excepted.append(&mut other.excepted);
        self.all.add(other.all);
        self.fields |= other.fields;
        for (reason, count) in other.not_judged {
            *self.not_judged.entry(reason).or_default() += count;
        }
        for (name, counts) in other.situations {
            self.situations.entry(name).or_default().add(counts);
        }
        while self.situations.len() > MAX_SITUATIONS {
            self.situations.pop_last();
        }
        for (cause, group) in other.groups {
            match self.groups.entry(cause) {
                Entry::Vacant(place) => _ = place.insert(group),
                Entry::Occupied(ours) => ours.into_mut().add(group),
            }
        }
        for (reading, theirs) in other.readings {
            let ours = self.readings.entry(reading).or_default();
            ours.misses += theirs.misses;
            ours.mended += theirs.mended;
            ours.broken += theirs.broken;
        }
        self.errors.append(&mut other.errors);
        self.shortfalls.append(&mut other.shortfalls);
        self.warnings.append(&mut other.warnings);
    }
}
