//! Whether the generated cases of a kind differ enough, and hold enough, to test anything.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::base::digest::Digest;

/// Distinct cases are counted up to this many.
pub const ENOUGH_DISTINCT: u64 = 1_000;

/// A smaller run may be alike by chance.
pub const LEAST_TO_JUDGE: u64 = 20;

/// What is known of the first cases that a run compared.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Variety {
    pub sampled: u64,
    /// How many more were generated among them, and were not compared.
    skipped: u64,
    pub distinct: u64,
    /// In a sum of shards, how many cases the one with the most distinct ones sampled.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    among: Option<u64>,
    /// The commonest case, and how often it came.
    commonest: (Digest, u64),
    /// In how many nothing happened: bounds left the rules nothing to act on, or a game's state never changed.
    idle: u64,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_of_games: bool,
}

impl Variety {
    /// Why a pass on these cases would be empty, if it would.
    pub fn vacuity(&self) -> Option<String> {
        let (sampled, repeats) = (self.sampled, self.commonest.1);
        if sampled == 0 || sampled.saturating_add(self.skipped) < LEAST_TO_JUDGE {
            None
        } else if self.idle == sampled && self.is_of_games {
            Some("its state never changes in any game".to_owned())
        } else if self.idle == sampled {
            Some("the greeting's bounds leave its rules nothing to act on".to_owned())
        } else {
            (repeats as f64 > 0.95 * sampled as f64)
                .then(|| format!("one case is {repeats} of the {sampled} that were compared"))
        }
    }

    /// How many cases were distinct, and of how many.
    pub fn distinct_of(&self) -> (u64, u64) {
        (self.distinct, self.among.unwrap_or(self.sampled))
    }

    /// Takes in another shard's cases. The distinct ones may be the same, so they do not add up.
    pub fn absorb(&mut self, other: &Self) {
        let (distinct, among) = self.distinct_of().max(other.distinct_of());
        (self.distinct, self.among) = (distinct, Some(among));
        self.sampled = self.sampled.saturating_add(other.sampled);
        self.skipped = self.skipped.saturating_add(other.skipped);
        self.idle = self.idle.saturating_add(other.idle);
        self.is_of_games |= other.is_of_games;
        if self.commonest.0 == other.commonest.0 {
            self.commonest.1 = self.commonest.1.saturating_add(other.commonest.1);
        } else if self.commonest.1 < other.commonest.1 {
            self.commonest = other.commonest;
        }
    }
}

/// Counts a kind's cases until their variety is beyond doubt.
#[derive(Default, Serialize, Deserialize)]
pub struct Census {
    counts: HashMap<Digest, u64>,
    pub variety: Variety,
}

impl Census {
    pub fn is_open(&self) -> bool {
        const MOST_SAMPLED: u64 = 20_000;
        let Variety { sampled, distinct, commonest: (_, repeats), idle, .. } = self.variety;
        let is_varied = distinct == ENOUGH_DISTINCT && 10 * repeats <= 9 * sampled;
        !is_varied && sampled < MOST_SAMPLED || idle == sampled
    }

    /// Counts a generated case, which is `None` if it was not compared.
    pub fn count(&mut self, case: Option<Digest>, is_idle: bool) {
        if !self.is_open() {
            return;
        }
        let variety = &mut self.variety;
        let Some(case) = case else { return variety.skipped += 1 };
        variety.sampled += 1;
        variety.idle += u64::from(is_idle);
        if variety.distinct < ENOUGH_DISTINCT || self.counts.contains_key(&case) {
            let count = self.counts.entry(case).or_default();
            *count += 1;
            if *count > variety.commonest.1 {
                variety.commonest = (case, *count);
            }
            variety.distinct = self.counts.len() as u64;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn variety(cases: impl IntoIterator<Item = u64>) -> Variety {
        let mut census = Census::default();
        cases.into_iter().for_each(|case| census.count(Some(Digest::of(case.to_string())), false));
        census.variety
    }

    #[test]
    fn one_case_may_be_95_in_100_and_no_more() {
        let with_others = |others| variety((0..100).map(|it: u64| it.min(others)));
        assert_eq!(with_others(5).vacuity(), None);
        assert!(with_others(4).vacuity().is_some());
        assert_eq!(variety([7; 19]).vacuity(), None);
        assert!(variety([7; 20]).vacuity().is_some());
    }

    #[test]
    fn a_thousand_distinct_cases_do_not_hide_one_that_is_nearly_all() {
        let rare = variety((0..100_000).map(|it| if it % 25 == 0 { it } else { 0 }));
        assert!(rare.vacuity().is_some());
        assert_eq!(variety(0..100_000).sampled, ENOUGH_DISTINCT);
    }

    #[test]
    fn shards_that_are_each_too_small_to_judge_are_judged_together() {
        let mut whole = variety([7; 10]);
        whole.absorb(&variety([7; 10]));
        assert!(whole.vacuity().is_some());
    }
}
