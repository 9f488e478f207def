//! The oracle: does this case pass?
//!
//! Outcomes are compared a frame at a time and dropped as they go, so memory does not grow with a
//! battle's length, and nothing is worked out past the first difference.

mod difference;
mod failure;
pub mod panic;

pub use difference::Difference;
pub use failure::{Breach, Failure, Rival, Side};
use twinstep_reference::observe::Observer;

use super::case::{Case, Frame, Frames};
use super::error::Error;
use super::store::entry::Entry;
use super::subject::{Answer, Subject};
use panic::catch;

/// What came of one case.
#[derive(Clone, Debug)]
pub enum Verdict {
    Agreed,
    Unsupported(String),
    Failed(Failure),
}

impl Verdict {
    pub fn failure(self) -> Option<Failure> {
        match self {
            Self::Failed(failure) => Some(failure),
            _ => None,
        }
    }
}

/// Compares the subject's answer to `case` with the reference's. `agreed` sees each common frame.
pub fn judge(
    subject: &mut dyn Subject,
    case: &Case,
    observer: &mut dyn Observer,
    agreed: impl FnMut(&Frame),
) -> Result<Verdict, Error> {
    let verdict = match subject.answer(case)? {
        Answer::Unsupported(why) => Verdict::Unsupported(why),
        Answer::Failed(failure) => Verdict::Failed(failure),
        Answer::Frames(theirs) => {
            let ours = lazily(move || case.law().reference(observer));
            in_step(case, Rival::Engine, ours, theirs, agreed)
                .map_or(Verdict::Agreed, Verdict::Failed)
        }
    };
    if matches!(verdict, Verdict::Failed(Failure::Panicked(Side::Engine, _))) {
        subject.forget();
    }
    Ok(verdict)
}

/// Everything that is asked of a stored case: its history is played, the subject is compared, and
/// the reference is held to the stored outcome and to the law's symmetry.
pub fn judge_entry(subject: &mut dyn Subject, entry: &Entry) -> Result<Verdict, Error> {
    play(subject, &entry.history)?;
    let verdict = judge(subject, &entry.case, &mut (), |_| {})?;
    Ok(audit(entry).map_or(verdict, Verdict::Failed))
}

/// Has the subject work through `history`, for the state that this leaves in it.
pub fn play(subject: &mut dyn Subject, history: &[Case]) -> Result<(), Error> {
    history.iter().for_each(|case| subject.send(case));
    history.iter().try_for_each(|case| subject.outcome(case).map(drop))
}

/// How the reference itself fails on a stored case, if it does.
pub fn audit(entry: &Entry) -> Option<Failure> {
    let case = &entry.case;
    let unlike_stored = entry.outcome.as_ref().and_then(|stored| {
        in_step(case, Rival::Stored, reference(case), Box::new(stored.iter().cloned()), |_| {})
    });
    unlike_stored.or_else(|| asymmetry(case))
}

/// How the reference breaks the symmetry that the law promises for `case`, if it does.
///
/// An engine needs no such check of its own: it equals the reference on the case and on the twin,
/// or that is a finding already.
pub fn asymmetry(case: &Case) -> Option<Failure> {
    let twin = case.law().twin().filter(|twin| twin.exact)?;
    let mirrored = reference(case).map(|frame| case.law().mirror(&frame));
    in_step(&twin.case, Rival::Twin, Box::new(mirrored), reference(&twin.case), |_| {})
}

/// The reference's outcome, with no one observing.
pub fn reference(case: &Case) -> Frames<'_> {
    // A box of nothing is no allocation, so nothing leaks.
    lazily(move || case.law().reference(Box::leak(Box::new(()))))
}

/// Puts off `start` until the first frame is wanted, so that all of a side's work, and so any
/// panic, happens in `next`.
pub fn lazily<'a>(start: impl FnOnce() -> Frames<'a> + 'a) -> Frames<'a> {
    Box::new(std::iter::once_with(start).flatten())
}

fn in_step(
    case: &Case,
    rival: Rival,
    mut ours: Frames,
    mut theirs: Frames,
    mut agreed: impl FnMut(&Frame),
) -> Option<Failure> {
    let their_side = if rival == Rival::Engine { Side::Engine } else { Side::Reference };
    for frame in 0.. {
        match (catch(|| ours.next()), catch(|| theirs.next())) {
            (Err(panic), _) => return Some(Failure::Panicked(Side::Reference, panic)),
            (_, Err(panic)) => return Some(Failure::Panicked(their_side, panic)),
            (Ok(None), Ok(None)) => break,
            (Ok(Some(ours)), Ok(Some(theirs))) if ours == theirs => agreed(&ours),
            (Ok(ours), Ok(theirs)) => {
                let difference = Difference::between(case, frame, [ours, theirs]);
                return Some(Failure::Differs(rival, Box::new(difference)));
            }
        }
    }
    None
}
