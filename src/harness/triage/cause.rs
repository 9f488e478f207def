//! Telling whether two failures have one cause, without seeing the engine's code.
//!
//! While a case shrinks, the rules and boundaries that its bug needs are in the reference's working
//! at every step, and the others come and go. What stays is the failure's *cause*, and the rarest
//! mark of that is its *tell*. Two failures with a tell in common are taken for one bug. So are two
//! whose failing frames, posed as one-step cases, have a tell in common.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::harness::erased::KindRef;
use crate::harness::generate::Scope;
use crate::harness::observe::working::{Marks, marks_by_turn};

/// A mark that is in more than this share of all turns tells nothing.
const COMMONPLACE: f64 = 0.3;

/// What one shrunk case showed of a bug.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Witness {
    pub kind: String,
    pub symptom: String,
    /// Every field that was wrong beside the first.
    pub fields: BTreeSet<String>,
    pub cause: Marks,
    /// The marks of `cause` that are not commonplace, the rarest first.
    pub tells: Vec<String>,
}

impl Witness {
    /// Whether a failure with this symptom and these marks needs no other explanation.
    pub fn covers(&self, symptom: &str, marks: &Marks) -> bool {
        self.symptom == symptom && self.cause.is_subset(marks)
    }

    /// Like [`covers`](Self::covers), asking only for the tell.
    pub fn resembles(&self, symptom: &str, marks: &Marks) -> bool {
        self.symptom == symptom && self.tells.first().is_none_or(|tell| marks.contains(tell))
    }

    pub fn is_same_bug(&self, other: &Self) -> bool {
        let alike = self.symptom == other.symptom || !self.fields.is_disjoint(&other.fields);
        match (self.tells.first(), other.tells.first()) {
            _ if self.kind != other.kind => false,
            (None, None) => alike,
            (Some(ours), Some(theirs)) if ours == theirs => true,
            (Some(ours), Some(theirs)) => {
                alike && (other.cause.contains(ours) || self.cause.contains(theirs))
            }
            _ => false,
        }
    }
}

/// How often each mark is in a turn, on a fixed sample of a kind's cases.
pub struct Rarity(HashMap<String, f64>);

impl Rarity {
    pub fn measure(kind: KindRef) -> Self {
        const FULL_SIZE_FROM: u64 = 100;
        const FRAMES: usize = 100;
        let sample = FULL_SIZE_FROM..FULL_SIZE_FROM + if kind.framed { 40 } else { 400 };
        let cases = sample.map(|index| kind.seeded(0, index, &Scope::default()));
        let turns = cases.flat_map(|case| marks_by_turn(&case, FRAMES)).collect_vec();
        let total = turns.len() as f64;
        let counts = turns.into_iter().flatten().counts();
        Self(counts.into_iter().map(|(mark, count)| (mark, count as f64 / total)).collect())
    }

    pub fn tells(&self, cause: &Marks) -> Vec<String> {
        let share = |mark: &String| self.0.get(mark).copied().unwrap_or_default();
        let telling = cause.iter().filter(|mark| share(mark) <= COMMONPLACE);
        telling.sorted_by(|a, b| share(a).total_cmp(&share(b))).cloned().collect()
    }
}
