//! The counts of an audit. Adding two is the same in either order.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::collections::BTreeSet;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use itertools::Itertools;

use super::earliest::{Earliest, Order};
use crate::base::digest::Digest;
use crate::base::text::one_line;
use crate::compare::failure::Failure;
use crate::evidence::audit::{Audited, ListedMiss, Reading, Situation};
use crate::evidence::tally::KindTally;
use crate::kind::log_format::{LoggedTick, Vocabulary};
use crate::store::answers::MAX_ANSWERS;
use crate::store::ticks::Written;

/// A log may name situations of its own without end, so only the first so many names are kept.
const MAX_SITUATIONS: usize = 64;
/// The most readings that are named.
const MAX_READINGS: usize = 3;
/// So that memory does not grow with a log, so many misses are listed, and so much text of their ticks is drawn.
const MAX_LISTED: usize = 50_000;
const MAX_DRAWN_BYTES: usize = 8 << 20;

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
    /// The misses of each tick.
    pub listed: Earliest<Vec<ListedMiss>, MAX_LISTED>,
    /// The ticks that have one, each after its header's line.
    pub drawn: Earliest<(usize, LoggedTick), MAX_DRAWN_BYTES>,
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
    pub order: Order,
    pub place: String,
    pub tick: LoggedTick,
    pub written: Written,
    /// `None` for a miss.
    pub failure: Option<Failure>,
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
    /// Puts its counts of the unit-ticks in a record.
    pub fn count_into(&self, audited: &mut Audited, vocabulary: Vocabulary) {
        (audited.exact, audited.judged) = (self.all.exact, self.all.judged);
        (audited.logs, audited.ticks) = (self.logs, self.ticks);
        audited.not_judged = self.not_judged.values().sum();
        let is_excused =
            |(cause, _): &(&Cause, _)| cause.miss.is_some() && cause.excused_by.is_some();
        audited.excused = self.groups.iter().filter(is_excused).map(|(_, it)| it.count).sum();
        let reasons = vocabulary.reasons.iter().map(|reason| (reason, &0)).chain(&self.not_judged);
        audited.reasons = reasons.map(|(&reason, &count)| (reason.to_owned(), count)).collect();
        let mut situations = self.situations.clone();
        for (place, &name) in vocabulary.situations.iter().enumerate() {
            situations.entry((place, name.into())).or_default();
        }
        for ((_, name), Counts { exact, judged }) in situations {
            audited.situations.push(Situation { name: one_line(&name, 40), exact, judged });
        }
        let fields = vocabulary.fields.iter().enumerate();
        let left_out = fields.filter(|(at, _)| self.all.judged > 0 && self.fields >> at & 1 == 0);
        audited.left_out = left_out.map(|(_, &name)| name.to_owned()).collect();
        let helps =
            |it: &Trial| it.mended >= 2 && 4 * it.mended >= it.misses && it.mended > 2 * it.broken;
        let helpful = self.readings.iter().filter(|(_, trial)| helps(trial));
        let best =
            helpful.sorted_by_key(|(_, it)| Reverse(it.mended - it.broken)).take(MAX_READINGS);
        for (&reading, &Trial { misses: tried, mended, broken }) in best {
            audited.readings.push(Reading { reading: reading.to_owned(), tried, mended, broken });
        }
    }
    pub fn add(&mut self, mut other: Self) {
        self.logs += other.logs;
        self.passed_over += other.passed_over;
        self.ticks += other.ticks;
        self.engine.absorb(other.engine);
        self.excepted.append(&mut other.excepted);
        self.all.add(other.all);
        self.listed.add(other.listed);
        self.drawn.add(other.drawn);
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
