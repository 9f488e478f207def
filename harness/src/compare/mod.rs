//! The oracle: does this case pass?
//!
//! Outcomes are compared a frame at a time and dropped as they go, so memory does not grow with a
//! battle's length, and nothing is worked out past the first difference.

pub mod difference;
pub mod explain;
pub mod failure;
pub mod working;

use twinstep_observe::Observer;

use self::difference::Difference;
use self::failure::{Failure, Rival, Side};
use crate::base::error::Error;
use crate::base::panic::catch;
use crate::model::case::{Case, Frame, Frames};
use crate::model::store::entry::Entry;
use crate::subjects::{Answer, Subject};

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
    let compare = |theirs| {
        let ours = lazily(move || case.law().reference(observer));
        in_step(case, Rival::Engine, ours, theirs, agreed)
    };
    let verdict = match subject.answer(case)? {
        Answer::Unsupported(why) => Verdict::Unsupported(why),
        Answer::Failed(failure) => Verdict::Failed(failure),
        Answer::Frames(theirs) => compare(theirs).map_or(Verdict::Agreed, Verdict::Failed),
        Answer::Late(theirs, slow) => Verdict::Failed(compare(theirs).unwrap_or(slow)),
    };
    if matches!(verdict, Verdict::Failed(Failure::Panicked(Side::Engine, _))) {
        subject.reset();
    }
    Ok(verdict)
}

/// Everything that is asked of a stored case: its history is played, the subject is compared, and
/// the reference is held to what is stored with the case and to the law's symmetry.
pub fn judge_entry(subject: &mut dyn Subject, entry: &Entry) -> Result<Verdict, Error> {
    let verdict = match play(subject, &entry.history)? {
        Some((_, failure)) => Verdict::Failed(failure),
        None => judge(subject, &entry.case, &mut (), |_| {})?,
    };
    Ok(audit(entry).map_or(verdict, Verdict::Failed))
}

/// The subject's answer to a stored case, or how it failed on the way there.
pub fn answer_after_history<'a>(
    subject: &'a mut dyn Subject,
    entry: &'a Entry,
) -> Result<Answer<'a>, Error> {
    match play(subject, &entry.history)? {
        Some((_, failure)) => Ok(Answer::Failed(failure)),
        None => subject.answer(&entry.case),
    }
}

/// Has a fresh subject work through `history`, for the state that this leaves in it. The answers
/// are not compared. If the subject does not get through, this gives the case's place and why.
pub fn play(
    subject: &mut dyn Subject,
    history: &[Case],
) -> Result<Option<(usize, Failure)>, Error> {
    const SENT_AHEAD: usize = 256;
    if !history.is_empty() {
        subject.reset();
    }
    for (at, case) in history.iter().enumerate() {
        if at % SENT_AHEAD == 0 {
            history[at..].iter().take(SENT_AHEAD).for_each(|case| subject.send(case));
        }
        let failure = match subject.answer(case)? {
            Answer::Frames(frames) => {
                catch(|| frames.count()).err().map(|panic| Failure::Panicked(Side::Engine, panic))
            }
            Answer::Failed(failure) | Answer::Late(_, failure) => Some(failure),
            Answer::Unsupported(_) => None,
        };
        if let Some(failure) = failure {
            subject.reset();
            return Ok(Some((at, failure)));
        }
    }
    Ok(None)
}

/// How the reference itself fails on a stored case, if it does.
pub fn audit(entry: &Entry) -> Option<Failure> {
    let case = &entry.case;
    let unlike = |rival, theirs| in_step(case, rival, reference(case), theirs, |_| {});
    let stored = || unlike(Rival::Stored, Box::new(entry.outcome.as_ref()?.iter().cloned()));
    let recorded = || unlike(Rival::Recorded, entry.recording.as_ref()?.over(reference(case)));
    stored().or_else(recorded).or_else(|| asymmetry(case))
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
