//! Splitting a run over machines that never talk to each other.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Every `N`th case of a run. It is written `I/N`; shards may be numbered from 1 or from 0, since
/// `0/N` is `N/N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    first: u64,
    step: u64,
}

impl Shard {
    /// All of a run.
    pub const WHOLE: Self = Self { first: 0, step: 1 };

    /// The index of this shard's case `number`.
    pub(crate) fn index(self, number: u64) -> u64 {
        number.wrapping_mul(self.step).wrapping_add(self.first)
    }

    /// How many of `cases` are this shard's.
    pub(crate) fn share_of(self, cases: u64) -> u64 {
        cases.saturating_sub(self.first).div_ceil(self.step)
    }

    /// How many shards its run is split into.
    pub(crate) fn siblings(self) -> u64 {
        self.step
    }

    /// Whether each case of `other` is one of its own.
    pub(crate) fn contains(self, other: Self) -> bool {
        other.step.is_multiple_of(self.step) && other.first % self.step == self.first
    }

    /// The shards of a run in `parts` that make up this one; none unless they fit it exactly.
    pub(crate) fn split(self, parts: u64) -> impl Iterator<Item = Self> {
        let count = if parts.is_multiple_of(self.step) { parts / self.step } else { 0 };
        (0..count).map(move |number| Self { first: self.index(number), step: parts })
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text
            .split_once('/')
            .and_then(|(i, n)| Some((i.parse::<u32>().ok()?, n.parse::<u32>().ok()?)));
        match numbers.map(|(i, n)| (u64::from(i), u64::from(n))) {
            Some((which, step @ 1..)) if which <= step => {
                Ok(Self { first: (which + step - 1) % step, step })
            }
            _ => Err("expected I/N with I from 1 to N, such as 2/8".to_owned()),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.first + 1, self.step)
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn shards_numbered_either_way_cover_each_case_once() {
        for numbers in [1..=3, 0..=2] {
            let shards = numbers.map(|which| format!("{which}/3").parse::<Shard>().unwrap());
            let cases =
                shards.flat_map(|shard| (0..shard.share_of(10)).map(move |n| shard.index(n)));
            assert_eq!(cases.sorted().collect_vec(), (0..10).collect_vec());
        }
    }

    #[test]
    fn a_shard_outside_its_run_is_refused() {
        for text in ["4/3", "0/0", "1", "a/b", "-1/2"] {
            assert!(text.parse::<Shard>().is_err(), "{text}");
        }
    }
}
