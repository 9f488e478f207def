//! Telling whether two failures have one cause, without seeing the engine's code.
//!
//! While a case shrinks, the rules and boundaries that its bug needs are in the reference's working
//! at every step, and the others come and go. What stays is the failure's *cause*, and the rarest
//! mark of that is its *tell*. Two failures with a tell in common are taken for one bug. So are two
//! whose failing frames, posed as one-step cases, have a tell in common.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// The names of the rules that fired and, after an `=`, of the boundaries that were met exactly.
/// They are names, not indices, because a campaign stores them.
pub type Marks = BTreeSet<String>;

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
