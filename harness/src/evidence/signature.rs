//! Telling whether two failures come from one bug, without seeing the engine's code.
//!
//! A *feature* is a rule that the reference fired, or a boundary that it met exactly, while it worked
//! out the value that differs. While a case shrinks, the features that its bug needs stay, and the
//! others come and go. Those that stay are the failure's *cause*. Two failures are taken for one bug
//! if the rarest features of their causes match.
//!
//! A kind with no rules has no features. There the shrunk case itself stands for the cause, and two
//! failures are taken for one bug if their shrunk cases have the same [`outline`](crate::kind::facets::outline).

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::class::Symptom;
use crate::kind::case::Case;
use crate::kind::facets::shrinks_to;

/// The names of rules and, after an `=`, of boundaries. Campaigns store them, so they are not numbers.
pub type Features = BTreeSet<String>;

/// What one shrunk case showed of a bug.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Signature {
    pub kind: String,
    pub symptom: Symptom,
    /// Every field that was wrong beside the first.
    pub fields: BTreeSet<String>,
    pub cause: Features,
    /// The features of `cause` that most cases lack, the rarest first.
    pub rare_features: Vec<String>,
    /// What tells its case from those of other bugs, where features cannot.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outline: Option<BTreeSet<String>>,
    /// The shrunk case, where it stands for the cause.
    #[serde(skip)]
    pub example: Option<Case>,
}

impl Signature {
    /// Whether a failure with this symptom and these features has the whole cause.
    pub fn covers(&self, symptom: &Symptom, features: &Features) -> bool {
        self.symptom == *symptom && self.cause.is_subset(features)
    }

    /// Whether the case that it has, if any, is a part of `case`.
    pub fn is_within(&self, case: &Case) -> bool {
        self.example
            .as_ref()
            .is_none_or(|example| shrinks_to(&case.data().to_value(), &example.data().to_value()))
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
            (None, None) => alike && self.outline.iter().zip(&other.outline).all(|(a, b)| a == b),
            (Some(ours), Some(theirs)) if ours == theirs => true,
            (Some(ours), Some(theirs)) => {
                alike && (other.cause.contains(ours) || self.cause.contains(theirs))
            }
            _ => false,
        }
    }
}
