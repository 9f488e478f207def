//! Which finding a failure belongs to, as far as that can be told without examining it.

use std::cmp::Reverse;

use super::{FailedCase, Triage};
use crate::evidence::class::Class;
use crate::evidence::finding::Finding;
use crate::evidence::recurrence::Recurrence;
use crate::evidence::signature::Signature;

/// After this many signatures, a finding takes any failure that has its rarest feature.
const SIGNATURES_ENOUGH: usize = 4;
/// After this many failures with one symptom have been examined, the rest join the nearest finding.
const MAX_EXAMINED: usize = 16;
/// The keys of an outcome's maps can make a field of every case, so a kind has only so many findings.
const MAX_FINDINGS: usize = 8;
const MAX_FINDINGS_WITH_RULES: usize = 24;
const MAX_FINDINGS_OF_A_TWIN: usize = 3;
/// Failures with no features are told apart by their messages or their cases, which vary without end.
const MAX_FEATURELESS_FINDINGS: usize = 5;

use crate::kind::game::GameTwin;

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
        best.map(|(at, _)| at)
            .or_else(|| self.nearest(failed))
            .or_else(|| self.flaky_reference(failed))
    }

    /// The nearest finding, once enough failures like this one have been examined.
    fn nearest(&self, failed: &FailedCase) -> Option<usize> {
        let FailedCase { symptom, features, .. } = failed;
        let examined = self.lessons.examined.get(&failed.sort()).copied().unwrap_or(0);
        let is_spent = examined >= MAX_EXAMINED || self.has_enough_like(failed);
        let distance = |(_, it): &(_, &Signature)| {
            (it.symptom != *symptom, it.cause.difference(features).count())
        };
        self.signatures_for(failed).filter(|_| is_spent).min_by_key(distance).map(|(at, _)| at)
    }

    /// Whether there are all the findings that failures like this one may make.
    pub(super) fn has_enough_like(&self, failed: &FailedCase) -> bool {
        let kind = failed.entry.case.kind();
        let of_kind = || self.peers(failed).filter(|(_, found)| found.kind == kind.name);
        let is_featureless = |(_, found): &(_, &Finding)| {
            failed.failure.difference().is_none()
                || !kind.has_rules() && found.has_symptom(&failed.symptom)
        };
        // A game that has parted from its twin soon differs in field after field.
        if failed.failure.difference().is_some_and(|it| it.twin.is_some()) {
            return of_kind().count() >= MAX_FINDINGS_OF_A_TWIN;
        }
        let most = if kind.has_rules() { MAX_FINDINGS_WITH_RULES } else { MAX_FINDINGS };
        of_kind().filter(is_featureless).count() >= MAX_FEATURELESS_FINDINGS
            || of_kind().count() >= most
    }

    /// The steady findings of the same class, with their positions.
    fn peers(&self, failed: &FailedCase) -> impl Iterator<Item = (usize, &Finding)> {
        let is_peer = |found: &Finding| {
            found.class == failed.failure.class()
                && failed.failure.difference().is_none_or(|it| it.twin == found.twin)
                && found.recurrence == Recurrence::Steady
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
                && found.class == failed.failure.class()
                && [failed.failure.twin(), Some(GameTwin::Repeat)].contains(&found.twin)
        })
    }

    /// The position of the finding that says that the reference is flaky, if `failed` may be due to that.
    fn flaky_reference(&self, failed: &FailedCase) -> Option<usize> {
        let is_it = |found: &Finding| {
            found.class == Class::ReferenceFlaky && found.kind == failed.entry.case.kind_name()
        };
        self.findings.iter().position(is_it).filter(|_| failed.failure.class() == Class::Divergence)
    }

    /// The position of a finding, of any kind, that fails in the same way as `failed`.
    pub fn with_symptom(&self, failed: &FailedCase) -> Option<usize> {
        self.peers(failed).find(|(_, found)| found.has_symptom(&failed.symptom)).map(|(at, _)| at)
    }
}
