//! How rare each rule and boundary is, since a rare one says most about a bug.

use std::collections::HashMap;

use itertools::Itertools;

use crate::compare::working::features_by_turn;
use crate::evidence::signature::Features;
use crate::kind::definition::AnyKind;
use crate::kind::scope::Scope;

/// A feature that is in more than this share of all turns says nothing of a bug.
const COMMONPLACE: f64 = 0.3;

/// How often each feature is in a turn, on a fixed sample of a kind's cases.
pub struct Rarity(HashMap<String, f64>);

impl Rarity {
    pub fn measure(kind: &AnyKind) -> Self {
        const FULL_SIZE_FROM: u64 = 100;
        const FRAMES: usize = 100;
        let sample = FULL_SIZE_FROM..FULL_SIZE_FROM + if kind.framed { 40 } else { 400 };
        let cases = sample.flat_map(|index| kind.seeded(0, index, &Scope::default()));
        let turns = cases.flat_map(|case| features_by_turn(&case, FRAMES)).collect_vec();
        let total = turns.len() as f64;
        let counts = turns.into_iter().flatten().counts();
        Self(counts.into_iter().map(|(feature, count)| (feature, count as f64 / total)).collect())
    }

    /// The features of `cause` that are not commonplace, the rarest first.
    pub fn rare_features(&self, cause: &Features) -> Vec<String> {
        let share = |feature: &String| self.0.get(feature).copied().unwrap_or_default();
        let rare = cause.iter().filter(|feature| share(feature) <= COMMONPLACE);
        rare.sorted_by(|a, b| share(a).total_cmp(&share(b))).cloned().collect()
    }
}
