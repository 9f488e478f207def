//! Which finding a failure belongs to, as far as that can be told without examining it.

use std::cmp::Reverse;

use super::{FailedCase, Triage};
use crate::model::finding::Finding;
use crate::model::recurrence::Recurrence;
use crate::model::signature::Signature;

/// After this many signatures, a finding takes any failure that has its rarest feature.
const SIGNATURES_ENOUGH: usize = 4;
/// After this many failures with one symptom have been examined, the rest join the nearest finding.
const MAX_EXAMINED: usize = 16;
/// A failure that joins a known bug fails no run, so that takes this many.
const MAX_EXAMINED_FOR_KNOWN: usize = 64;
/// Failures with no features are told apart by their messages or their cases, which vary without end.
const MAX_FEATURELESS_FINDINGS: usize = 5;

impl Triage<'_> {
    /// The position of the finding that `failed` belongs to, if it need not be examined.
    pub fn place_of(&self, failed: &FailedCase) -> Option<usize> {
        let FailedCase { symptom, features, entry, .. } = failed;
        let explains = |&(at, signature): &(usize, &Signature)| {
            let is_settled = self.findings[at].signatures.len() >= SIGNATURES_ENOUGH
                && signature.outline.is_none();
            signature.covers(symptom, features) && signature.is_within(&entry.case)
                || is_settled && signature.resembles(symptom, features)
        };
        // Of several that explain it, the most specific does so best.
        let best = self
            .signatures_for(failed)
            .filter(explains)
            .min_by_key(|(_, it)| Reverse(it.rare_features.len()));
        self.known_case(failed).or(best.map(|(at, _)| at)).or_else(|| self.nearest(failed))
    }

    /// The nearest finding, once enough failures like this one have been examined.
    fn nearest(&self, failed: &FailedCase) -> Option<usize> {
        let FailedCase { symptom, features, entry, .. } = failed;
        let examined =
            self.examined.get(&(entry.case.kind_name(), symptom.clone())).copied().unwrap_or(0);
        let is_spent = examined >= MAX_EXAMINED || self.has_enough_like(failed);
        let may_join = |&(at, signature): &(usize, &Signature)| match self.findings[at].is_known() {
            true => examined >= MAX_EXAMINED_FOR_KNOWN && signature.symptom == *symptom,
            false => is_spent,
        };
        let distance = |(_, it): &(_, &Signature)| {
            (it.symptom != *symptom, it.cause.difference(features).count())
        };
        self.signatures_for(failed).filter(may_join).min_by_key(distance).map(|(at, _)| at)
    }

    /// Whether there are all the findings that failures like this one may make, with no features to go by.
    pub(super) fn has_enough_like(&self, failed: &FailedCase) -> bool {
        let kind = failed.entry.case.kind();
        let alike = self.peers(failed).filter(|(_, found)| {
            let is_featureless = failed.failure.difference().is_none()
                || !kind.has_rules() && found.has_symptom(&failed.symptom);
            found.kind == kind.name && !found.is_known() && is_featureless
        });
        alike.count() >= MAX_FEATURELESS_FINDINGS
    }

    /// The steady findings of the same class, with their positions.
    fn peers(&self, failed: &FailedCase) -> impl Iterator<Item = (usize, &Finding)> {
        let is_peer = |found: &Finding| {
            found.class() == Some(failed.failure.class()) && found.recurrence == Recurrence::Steady
        };
        self.findings.iter().enumerate().filter(move |(_, found)| is_peer(found))
    }

    fn signatures_for(&self, failed: &FailedCase) -> impl Iterator<Item = (usize, &Signature)> {
        let all = self
            .peers(failed)
            .flat_map(|(at, found)| found.signatures.iter().map(move |it| (at, it)));
        all.filter(|(_, signature)| signature.kind == failed.entry.case.kind_name())
    }

    /// The position of a finding that is not steady, and that `failed` may well belong to.
    pub fn unsteady_like(&self, failed: &FailedCase) -> Option<usize> {
        self.findings.iter().position(|found| {
            found.recurrence != Recurrence::Steady
                && found.kind == failed.entry.case.kind_name()
                && found.class() == Some(failed.failure.class())
                && (!found.is_known() || found.has_symptom(&failed.symptom))
        })
    }

    /// The position of a finding, of any kind, that fails in the same way as `failed`.
    pub fn with_symptom(&self, failed: &FailedCase) -> Option<usize> {
        self.peers(failed).find(|(_, found)| found.has_symptom(&failed.symptom)).map(|(at, _)| at)
    }
}
