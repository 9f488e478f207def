//! The counts of one kind: what was compared, and what of the law it exercised.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::base::json::path::count;
use crate::kind::case::Case;
use crate::kind::definition::AnyKind;
use crate::kind::game::GameTwin;
use crate::kind::trace::Trace;

/// Reasons beyond this many are counted together.
const MAX_REASONS: usize = 12;

/// What a run did with one kind.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct KindTally {
    /// The kind's name.
    pub kind: String,
    /// Cases put to the engine, twins aside.
    pub cases: u64,
    /// Cases and twins that were compared.
    pub compared: u64,
    /// Those of them that failed.
    pub failed: u64,
    /// Those failures that a baseline or a known finding excused.
    #[serde(default)]
    pub excused: u64,
    /// Those excused failures in which the engine gave no outcome at all.
    #[serde(default)]
    pub(crate) excused_faults: u64,
    /// How long comparing them took, summed over the jobs.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(crate) seconds: f64,
    /// Cases and twins that were not compared.
    pub unsupported: u64,
    /// Those of them that the engine did not owe: see [`declined`](Self::declined).
    #[serde(default)]
    pub(crate) not_owed: u64,
    /// How many of those there were for each reason.
    pub reasons: BTreeMap<String, u64>,
    /// The fields of its outcomes that were not compared.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub left_out: BTreeSet<String>,
    /// Echoes on which both sides agreed. An echo counts in `compared` only if it fails.
    #[serde(default)]
    pub echoes: u64,
    /// Twins whose outcome must be, and was, the mirror image of their original's.
    pub exact_twins: u64,
    /// Twins whose outcome need not be.
    pub free_twins: u64,
    /// Those of them whose outcome was not: the law's bias.
    pub biased_twins: u64,
    /// For a simulation, the ticks that agreed in each twin that it has.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub ticks: BTreeMap<GameTwin, u64>,
    /// Cases that were generated and discarded, which `cases` leaves out.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub discarded: u64,
    /// How many cases had each label.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub labels: BTreeMap<String, u64>,
    /// With [statistics](crate::Gate::statistics), how many cases had 0 values, 1, 2 to 3, 4 to 7 and so on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sizes: Vec<u64>,
    /// How many cases fired each rule.
    pub rules: Vec<RuleTally>,
    /// How many cases landed on each margin of each boundary.
    pub boundaries: Vec<MarginTally>,
}

/// How many cases fired a rule.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RuleTally {
    /// The rule's name.
    pub name: String,
    /// The number of cases.
    pub cases: u64,
    /// What the rule is, if no case fired it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub about: Option<About>,
}

/// How many cases landed at one distance from a boundary.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MarginTally {
    /// The boundary's name.
    pub name: String,
    /// Its left side less its right.
    pub margin: i64,
    /// The number of cases.
    pub cases: u64,
    /// What the boundary is, if no case landed there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub about: Option<About>,
}

/// A rule or a boundary, as its law declares it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct About {
    /// The section of the law's page that states it.
    pub section: Cow<'static, str>,
    /// What that says.
    pub says: Cow<'static, str>,
}

/// Counts further `cases` that reached a rule or a margin, which then needs no description.
fn reach((sum, about): (&mut u64, &mut Option<About>), cases: u64) {
    if cases > 0 {
        (*sum, *about) = (sum.saturating_add(cases), None);
    }
}

/// Counts are read from files that people edit, so no sum of them may overflow.
pub(crate) fn total(counts: impl IntoIterator<Item = u64>) -> u64 {
    counts.into_iter().fold(0, u64::saturating_add)
}

fn is_zero<T: Default + PartialEq>(amount: &T) -> bool {
    *amount == T::default()
}

fn add(sum: &mut u64, count: u64) {
    *sum = sum.saturating_add(count);
}

impl KindTally {
    pub(crate) fn new(kind: &AnyKind) -> Self {
        let about = |section: &'static str, says: &'static str| {
            Some(About { section: section.into(), says: says.into() })
        };
        let rules = kind.rules.listed.iter().map(|it| RuleTally {
            name: it.name.to_owned(),
            cases: 0,
            about: about(it.section, it.says),
        });
        let boundaries = kind.boundaries.listed.iter().flat_map(|it| {
            it.margins.iter().map(|&margin| MarginTally {
                name: it.name.to_owned(),
                margin,
                cases: 0,
                about: about(it.section, it.says),
            })
        });
        let (rules, boundaries) = (rules.collect(), boundaries.collect());
        let labels = kind.labels.iter().map(|label| (label.name.clone(), 0)).collect();
        Self { kind: kind.name.to_owned(), rules, boundaries, labels, ..Self::default() }
    }

    /// Counts a case that is put to the engine. The tally must be as [`new`](Self::new) made it.
    pub(crate) fn count_case(&mut self, case: &Case, with_size: bool) {
        (self.cases, self.discarded) = (self.cases + 1, self.discarded + case.discards());
        for label in case.kind().labels.iter().filter(|label| (label.applies)(case)) {
            self.labels.get_mut(&label.name).into_iter().for_each(|count| *count += 1);
        }
        if with_size {
            let values = count(&case.data().to_value()) - 1;
            self.add_size((usize::BITS - values.leading_zeros()) as usize, 1);
        }
    }

    fn add_size(&mut self, bits: usize, cases: u64) {
        self.sizes.resize(self.sizes.len().max(bits + 1), 0);
        add(&mut self.sizes[bits], cases);
    }

    /// The tally of `kind` in `tallies`, which is added if it is not there.
    pub(crate) fn of<'a>(tallies: &'a mut Vec<Self>, kind: &AnyKind) -> &'a mut Self {
        let at = tallies.iter().position(|tally| tally.kind == kind.name).unwrap_or_else(|| {
            tallies.push(Self::new(kind));
            tallies.len() - 1
        });
        &mut tallies[at]
    }

    /// Counts one case's trace. The tally must be as [`new`](Self::new) made it for `kind`.
    pub(crate) fn record(&mut self, kind: &AnyKind, trace: &Trace) {
        for (rule, tally) in kind.rules.listed.iter().zip(&mut self.rules) {
            let has_fired = kind.rules.number(rule).is_some_and(|it| trace.rules.contains(it));
            reach((&mut tally.cases, &mut tally.about), has_fired.into());
        }
        let landed = kind.boundaries.listed.iter().flat_map(|boundary| {
            let landed = kind.boundaries.number(boundary).map_or(0, |it| trace.landed[it]);
            (0..boundary.margins.len()).map(move |which| landed >> which & 1)
        });
        for (hit, tally) in landed.zip(&mut self.boundaries) {
            reach((&mut tally.cases, &mut tally.about), hit.into());
        }
    }

    /// Counts a case that was compared, and failed. A `fault` left the engine without an outcome.
    pub(crate) fn count_failure(&mut self, is_excused: bool, is_fault: bool) {
        (self.compared, self.failed) = (self.compared + 1, self.failed + 1);
        self.excused += u64::from(is_excused);
        self.excused_faults += u64::from(is_excused && is_fault);
    }

    pub(crate) fn decline(&mut self, reason: String, count: u64) {
        add(&mut self.unsupported, count);
        let has_room = self.reasons.len() < MAX_REASONS || self.reasons.contains_key(&reason);
        let reason = if has_room { reason } else { "other reasons".into() };
        add(self.reasons.entry(reason).or_default(), count);
    }

    /// Adds another tally of the same kind, by name, since it may be another version's.
    pub(crate) fn absorb(&mut self, other: Self) {
        self.seconds = (self.seconds + other.seconds).clamp(0.0, f64::MAX);
        add(&mut self.cases, other.cases);
        add(&mut self.compared, other.compared);
        add(&mut self.failed, other.failed);
        add(&mut self.excused, other.excused);
        add(&mut self.excused_faults, other.excused_faults);
        add(&mut self.not_owed, other.not_owed);
        add(&mut self.echoes, other.echoes);
        add(&mut self.discarded, other.discarded);
        other
            .ticks
            .into_iter()
            .for_each(|(twin, ticks)| add(self.ticks.entry(twin).or_default(), ticks));
        other
            .labels
            .into_iter()
            .for_each(|(name, count)| add(self.labels.entry(name).or_default(), count));
        other.sizes.into_iter().enumerate().for_each(|(bits, cases)| self.add_size(bits, cases));
        add(&mut self.exact_twins, other.exact_twins);
        add(&mut self.free_twins, other.free_twins);
        add(&mut self.biased_twins, other.biased_twins);
        self.left_out.extend(other.left_out);
        other.reasons.into_iter().for_each(|(reason, count)| self.decline(reason, count));
        for theirs in other.rules {
            match self.rules.iter_mut().find(|ours| ours.name == theirs.name) {
                Some(ours) => reach((&mut ours.cases, &mut ours.about), theirs.cases),
                None => self.rules.push(theirs),
            }
        }
        for theirs in other.boundaries {
            let is_same =
                |ours: &&mut MarginTally| ours.margin == theirs.margin && ours.name == theirs.name;
            match self.boundaries.iter_mut().find(is_same) {
                Some(ours) => reach((&mut ours.cases, &mut ours.about), theirs.cases),
                None => self.boundaries.push(theirs),
            }
        }
    }

    /// Adds it to the tally of its kind in `tallies`.
    pub(crate) fn add_to(self, tallies: &mut Vec<Self>) {
        match tallies.iter_mut().find(|ours| ours.kind == self.kind) {
            Some(ours) => ours.absorb(self),
            None => tallies.push(self),
        }
    }

    /// How many cases the engine declined that are within its greeting, and that the reference answers.
    pub fn declined(&self) -> u64 {
        self.unsupported.saturating_sub(self.not_owed)
    }

    /// The rules that no case fired.
    pub fn unfired(&self) -> impl Iterator<Item = &str> {
        self.rules.iter().filter(|rule| rule.cases == 0).map(|rule| rule.name.as_str())
    }

    /// The margins on which no case landed, such as `goal.reach -1`.
    pub fn unlanded(&self) -> impl Iterator<Item = String> {
        let missed = self.boundaries.iter().filter(|margin| margin.cases == 0);
        missed.map(|MarginTally { name, margin, .. }| format!("{name} {margin:+}"))
    }
}
