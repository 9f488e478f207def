//! What one case touched: its rules, how near it came to each boundary, and which rules fired together.

use std::collections::BTreeSet;

use twinstep_observe::{Boundary, MAX_BOUNDARIES, MAX_RULES, Observer, Rule, Value};

use super::definition::AnyKind;
use super::facets::facets;
use crate::edit::data::AnyData;

/// A set of one law's rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RuleSet([u64; MAX_RULES / 64]);

impl RuleSet {
    pub fn insert(&mut self, index: usize) {
        self.0[index / 64] |= 1 << (index % 64);
    }

    pub fn contains(&self, index: usize) -> bool {
        self.0[index / 64] & (1 << (index % 64)) != 0
    }

    pub fn indices(self) -> impl Iterator<Item = usize> {
        self.0.into_iter().enumerate().flat_map(|(word, bits)| {
            std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)))
                .take_while(|&bits| bits != 0)
                .map(move |bits| word * 64 + bits.trailing_zeros() as usize)
        })
    }

    pub fn extend(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(ours, theirs)| *ours |= theirs);
    }

    pub fn includes(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).all(|(ours, theirs)| theirs & !ours == 0)
    }

    pub fn len(&self) -> u64 {
        self.0.iter().map(|bits| u64::from(bits.count_ones())).sum()
    }
}

/// For each boundary, the least distance seen below it, on it and above it, in bits; or `NEVER`.
pub type Nearness = [[u8; 3]; MAX_BOUNDARIES];
pub const NEVER: u8 = u8::MAX;

/// The most margins of one boundary.
pub const MAX_MARGINS: usize = u8::BITS as usize;

/// Rules and boundaries are known here by the kind's own numbers for them.
pub struct Trace {
    kind: AnyKind,
    pub rules: RuleSet,
    /// For each boundary, a bit for each of its margins that was landed on.
    pub landed: [u8; MAX_BOUNDARIES],
    pub nearness: Nearness,
    /// The boundaries that have had all their margins. An inner loop's soon have, and then cost little.
    spent: [bool; MAX_BOUNDARIES],
    /// The rules of each turn, where a campaign wants them. The last is the turn under way.
    pub turns: Option<Vec<RuleSet>>,
    /// For a kind that fires no rules, the facets of the case and its outcome.
    pub facets: BTreeSet<String>,
}

impl Trace {
    pub fn new(kind: &AnyKind, with_turns: bool) -> Self {
        Self {
            kind: kind.clone(),
            rules: RuleSet::default(),
            landed: [0; MAX_BOUNDARIES],
            nearness: [[NEVER; 3]; MAX_BOUNDARIES],
            spent: [false; MAX_BOUNDARIES],
            turns: with_turns.then(|| vec![RuleSet::default()]),
            facets: BTreeSet::new(),
        }
    }

    /// Notes the facets of a case or a frame, if they are what guides a campaign.
    pub fn note(&mut self, data: &dyn AnyData) {
        if self.turns.is_some() && !self.kind.has_rules() {
            self.facets.extend(facets(&data.to_value()));
        }
    }
}

impl Observer for Trace {
    fn turn(&mut self, _: Option<u64>) {
        // Most turns of a long case repeat a recent one.
        const RECENT: usize = 32;
        let Some(turns) = &mut self.turns else { return };
        let ended =
            turns.pop().filter(|ended| !turns.iter().rev().take(RECENT).any(|t| t == ended));
        turns.extend(ended.into_iter().chain([RuleSet::default()]));
    }

    fn fired(&mut self, rule: &'static Rule, _: &[(&'static str, Value)]) {
        let Some(number) = self.kind.rules.number(rule) else { return };
        self.rules.insert(number);
        if let Some(turn) = self.turns.as_mut().and_then(|turns| turns.last_mut()) {
            turn.insert(number);
        }
    }

    fn compared(&mut self, boundary: &'static Boundary, left: i64, right: i64) {
        let number = self.kind.boundaries.number(boundary);
        let Some(number) = number.filter(|&number| !self.spent[number]) else { return };
        let margin = left.saturating_sub(right);
        // Only a campaign cares how near a miss was.
        if self.turns.is_none() && !boundary.margins.contains(&margin) {
            return;
        }
        let bits = (u64::BITS - margin.unsigned_abs().leading_zeros()) as u8;
        let nearest = &mut self.nearness[number][(margin.signum() + 1) as usize];
        // A margin is the nearest that can be attained, so a farther one than before is not it.
        if bits <= *nearest {
            *nearest = bits;
            if let Some(which) =
                boundary.margins.iter().take(MAX_MARGINS).position(|&wanted| wanted == margin)
            {
                self.landed[number] |= 1 << which;
                self.spent[number] =
                    self.landed[number].count_ones() as usize == boundary.margins.len();
            }
        }
    }
}
