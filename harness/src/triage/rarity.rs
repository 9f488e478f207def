//! How rare each rule and boundary is, since a rare one says most about a bug.

use std::collections::HashMap;

use itertools::Itertools;

use crate::compare::working::marks_by_turn;
use crate::model::any_kind::KindRef;
use crate::model::generate::Scope;
use crate::model::signature::Marks;

/// A mark that is in more than this share of all turns tells nothing.
const COMMONPLACE: f64 = 0.3;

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
