//! Checks on the reference itself: against what is stored with a case, and against its own twin.

use super::failure::{Counterpart, Failure};
use super::lockstep::{Lockstep, frames_in};
use crate::kind::case::{Case, Frames};
use crate::kind::terms::Terms;
use crate::store::entry::Entry;

/// How a reference, whose `outcome` this is, differs from what is stored with a case: from a stored
/// outcome on the first terms, or from a recording on the second.
pub fn unlike_stored<'a>(
    entry: &'a Entry,
    [of_outcome, of_recording]: [&Terms; 2],
    outcome: impl Fn() -> Frames<'a>,
) -> Option<Failure> {
    let unlike = |terms, other, theirs| {
        let mut lockstep = Lockstep::new(&entry.case, terms);
        lockstep.reads_on = true;
        lockstep.first_failure(other, outcome(), theirs, |_| {})
    };
    let stored = || unlike(of_outcome, Counterpart::Stored, frames_in(entry.outcome.as_ref()?));
    let recorded =
        || unlike(of_recording, Counterpart::Recorded, entry.recording.as_ref()?.over(outcome()));
    stored().or_else(recorded)
}

/// How the reference breaks the symmetry that the law promises for `case`, if it does.
///
/// An engine needs no such check of its own: it agrees with the reference on the case and on the
/// twin, or that is a finding already.
pub fn asymmetry(case: &Case) -> Option<Failure> {
    let twin = case.twin().filter(|twin| twin.exact)?.case;
    let mirrored = Box::new(case.outcome().map(|frame| (case.kind().mirror)(case, &frame)));
    Lockstep::new(&twin, &Terms::default()).first_failure(
        Counterpart::Twin,
        mirrored,
        twin.outcome(),
        |_| {},
    )
}
