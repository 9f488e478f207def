//! What makes a case worth keeping. It looks only at the reference, so it suits an engine in any language.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use twinstep_observe::{MAX_BOUNDARIES, MAX_RULES};

use crate::kind::trace::{NEVER, Nearness, RuleSet, Trace};

/// A program's own kind can have facets without end.
const MAX_TRAITS: usize = 4_096;

/// One thing that a case can be the first to reach.
#[derive(PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Gain {
    /// Two rules in one turn, or one rule twice.
    Pair(usize, usize),
    /// One side of a boundary, and how near.
    Nearness(usize, u8),
    /// A boundary, and one of its margins.
    Landing(usize, u8),
    Facet(String),
}

/// All that the cases of one kind have reached so far.
pub struct Guide {
    /// For each rule, those that have fired in a turn with it, itself included.
    together: Vec<RuleSet>,
    nearness: Nearness,
    landed: [u8; MAX_BOUNDARIES],
    facets: BTreeSet<String>,
}

impl Default for Guide {
    fn default() -> Self {
        let together = vec![RuleSet::default(); MAX_RULES];
        Self {
            together,
            nearness: [[NEVER; 3]; MAX_BOUNDARIES],
            landed: [0; MAX_BOUNDARIES],
            facets: BTreeSet::new(),
        }
    }
}

impl Guide {
    /// Whether the trace has a new rule, pair of rules or facet, or is nearer to a boundary by a half or more.
    pub fn is_new(&self, trace: &Trace) -> bool {
        let has_new_pair =
            |turn: &RuleSet| turn.indices().any(|rule| !self.together[rule].includes(turn));
        let ours = self.nearness.as_flattened();
        trace.turns.iter().flatten().any(has_new_pair)
            || self.facets.len() < MAX_TRAITS && !trace.facets.is_subset(&self.facets)
            || trace.nearness.as_flattened().iter().zip(ours).any(|(theirs, ours)| theirs < ours)
            || trace.landed.iter().zip(self.landed).any(|(theirs, ours)| theirs & !ours != 0)
    }

    /// Gives what was new in the trace.
    pub fn learn(&mut self, trace: &Trace) -> Vec<Gain> {
        let facets = trace.facets.iter().filter(|&facet| self.facets.insert(facet.clone()));
        let mut gains = Vec::from_iter(facets.cloned().map(Gain::Facet));
        for turn in trace.turns.iter().flatten() {
            for rule in turn.indices() {
                let new = turn.indices().filter(|&other| !self.together[rule].contains(other));
                gains.extend(new.map(|other| Gain::Pair(rule, other)));
                self.together[rule].extend(turn);
            }
        }
        let sides = self.nearness.as_flattened_mut().iter_mut().zip(trace.nearness.as_flattened());
        for (side, (ours, &theirs)) in sides.enumerate() {
            gains.extend((theirs < *ours).then_some(Gain::Nearness(side, theirs)));
            *ours = theirs.min(*ours);
        }
        for (boundary, (ours, theirs)) in self.landed.iter_mut().zip(trace.landed).enumerate() {
            let new = (0..8).filter(|margin| (theirs & !*ours) >> margin & 1 == 1);
            gains.extend(new.map(|margin| Gain::Landing(boundary, margin)));
            *ours |= theirs;
        }
        gains
    }

    /// How many pairs of different rules have fired in one turn.
    pub fn pairs(&self) -> u64 {
        self.together.iter().map(|with| with.len().saturating_sub(1)).sum::<u64>() / 2
    }
}

#[cfg(test)]
mod tests {
    use twinstep_observe::Observer;
    use twinstep_observe::{boundaries, fire, rules};

    use super::*;

    rules! { RULES { A = "a", "1", "a"; B = "b", "1", "b"; } }
    boundaries! { BOUNDARIES { EDGE = "edge", "1", "x < y"; } }

    fn learns(guide: &mut Guide, events: impl FnOnce(&mut Trace)) -> bool {
        let kind = crate::Property::new("any", crate::Generator::from_fn(|_| ()), |()| (), |()| ());
        let mut trace = Trace::new(&kind.into(), true);
        events(&mut trace);
        let is_new = guide.is_new(&trace);
        assert_eq!(guide.learn(&trace).is_empty(), !is_new);
        is_new
    }

    #[test]
    fn two_rules_are_new_again_when_they_share_a_turn() {
        let mut guide = Guide::default();
        let apart = |trace: &mut Trace| {
            fire!(trace, A);
            trace.turn(Some(1));
            fire!(trace, B);
        };
        assert!(learns(&mut guide, apart));
        assert!(!learns(&mut guide, apart));
        assert_eq!(guide.pairs(), 0);
        assert!(learns(&mut guide, |trace| RULES.iter().for_each(|rule| trace.fired(rule, &[]))));
        assert_eq!(guide.pairs(), 1);
    }

    #[test]
    fn only_a_nearer_approach_or_a_new_side_is_new() {
        let mut guide = Guide::default();
        let news = [100, 101, 40, 100, -500, 1, 0, 1]
            .map(|margin| learns(&mut guide, |trace| trace.compared(BOUNDARIES[0], margin, 0)));
        assert_eq!(news, [true, false, true, false, true, true, true, false]);
    }
}
