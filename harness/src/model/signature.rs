//! Telling whether two failures come from one bug, without seeing the engine's code.
//!
//! A *feature* is a rule that the reference fired, or a boundary that it met exactly, while it worked
//! out the value that differs. While a case shrinks, the features that its bug needs stay, and the
//! others come and go. Those that stay are the failure's *cause*. Two failures are taken for one bug
//! if the rarest features of their causes match.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::class::Symptom;

/// The names of rules and, after an `=`, of boundaries. Campaigns store them, so they are not numbers.
pub type Features = BTreeSet<String>;

/// What one shrunk case showed of a bug.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signature {
    pub kind: String,
    pub symptom: Symptom,
    /// Every field that was wrong beside the first.
    pub fields: BTreeSet<String>,
    pub cause: Features,
    /// The features of `cause` that most cases lack, the rarest first.
    #[serde(rename = "tells")]
    pub rare_features: Vec<String>,
}

impl Signature {
    /// Whether a failure with this symptom and these features has the whole cause.
    pub fn covers(&self, symptom: &Symptom, features: &Features) -> bool {
        self.symptom == *symptom && self.cause.is_subset(features)
    }

    /// Like [`covers`](Self::covers), asking only for the rarest feature.
    pub fn resembles(&self, symptom: &Symptom, features: &Features) -> bool {
        let rarest = self.rare_features.first();
        self.symptom == *symptom && rarest.is_none_or(|rarest| features.contains(rarest))
    }

    pub fn is_same_bug(&self, other: &Self) -> bool {
        let alike = self.symptom == other.symptom || !self.fields.is_disjoint(&other.fields);
        match (self.rare_features.first(), other.rare_features.first()) {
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
