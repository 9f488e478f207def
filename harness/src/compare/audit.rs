//! Checks on the reference itself: against what is stored with a case, and against its own twin.

use super::failure::{Counterpart, Failure};
use super::lockstep::first_failure;
use crate::model::case::Case;
use crate::model::store::entry::Entry;

/// How the reference fails on a stored case, if it does.
pub fn audit(entry: &Entry) -> Option<Failure> {
    let case = &entry.case;
    let unlike = |other, theirs| first_failure(case, other, case.outcome(), theirs, |_| {});
    let stored = || unlike(Counterpart::Stored, Box::new(entry.outcome.as_ref()?.iter().cloned()));
    let recorded = || unlike(Counterpart::Recorded, entry.recording.as_ref()?.over(case.outcome()));
    stored().or_else(recorded).or_else(|| asymmetry(case))
}

/// How the reference breaks the symmetry that the law promises for `case`, if it does.
///
/// An engine needs no such check of its own: it agrees with the reference on the case and on the
/// twin, or that is a finding already.
pub fn asymmetry(case: &Case) -> Option<Failure> {
    let twin = case.twin().filter(|twin| twin.exact)?.case;
    let mirrored = Box::new(case.outcome().map(|frame| case.law().mirror(case, &frame)));
    first_failure(&twin, Counterpart::Twin, mirrored, twin.outcome(), |_| {})
}
