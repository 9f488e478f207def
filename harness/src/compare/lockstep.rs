//! Comparing two outcomes a frame at a time. Frames are dropped as they go, so memory does not grow
//! with an outcome's length.

use super::difference::Difference;
use super::failure::{Counterpart, Failure};
use crate::base::digest::Digest;
use crate::base::panic::{Panic, catch};
use crate::kind::agreement::Disagreement;
use crate::kind::case::{Case, Frame, Frames};
use crate::kind::terms::{Extent, Terms};
use crate::subjects::fault::{Fault, Side};

/// An outcome with more frames than this past the reference's last may be endless.
const MAX_SURPLUS_FRAMES: usize = 4_096;

/// The comparison of outcomes of one case.
pub struct Lockstep<'a> {
    case: &'a Case,
    terms: &'a Terms,
    pub extent: Extent,
    /// Whether to go on past the first difference, for a digest of all that is wrong.
    pub reads_on: bool,
}

/// Two frames of one number, and why they do not agree if both are there.
type Disagreeing = ([Option<Frame>; 2], Option<(Frame, Disagreement)>);

enum Step {
    Ended,
    Agreed(Frame),
    Differs(Disagreeing),
    /// The trusted side panicked, if this is true, and otherwise the other.
    Panicked(bool, Panic),
}

impl<'a> Lockstep<'a> {
    pub fn new(case: &'a Case, terms: &'a Terms) -> Self {
        Self { case, terms, extent: Extent::default(), reads_on: false }
    }

    /// The first way in which `theirs` fails to agree with the trusted outcome, `ours`. `agreed`
    /// sees each of our frames before that.
    pub fn first_failure(
        &mut self,
        counterpart: Counterpart,
        ours: Frames,
        theirs: Frames,
        mut agreed: impl FnMut(&Frame),
    ) -> Option<Failure> {
        let is_engines = matches!(counterpart, Counterpart::Engine | Counterpart::Vector);
        let (mut ours, mut theirs) = (ours.fuse(), theirs.fuse());
        for number in 0.. {
            let (frames, judged) = match self.step(&mut ours, &mut theirs) {
                Step::Ended => break,
                Step::Agreed(frame) => {
                    agreed(&frame);
                    continue;
                }
                Step::Differs(disagreeing) => disagreeing,
                Step::Panicked(is_ours, panic) => {
                    let side = if is_ours || !is_engines { Side::Reference } else { Side::Engine };
                    return Some(Failure::Fault(side, Fault::panic(panic)));
                }
            };
            let first = self.reads_on.then(|| (frames.clone(), judged.clone()));
            let wrong_frames =
                first.and_then(|first| self.wrong_frames(number, first, &mut ours, &mut theirs));
            let mut difference = Difference::between(self.case, number, frames, judged);
            difference.wrong_frames = wrong_frames;
            return Some(Failure::Differs(counterpart, Box::new(difference)));
        }
        None
    }

    fn step(
        &mut self,
        ours: &mut dyn Iterator<Item = Frame>,
        theirs: &mut dyn Iterator<Item = Frame>,
    ) -> Step {
        match (catch(|| ours.next()), catch(|| theirs.next())) {
            (Err(panic), _) => Step::Panicked(true, panic),
            (_, Err(panic)) => Step::Panicked(false, panic),
            (Ok(None), Ok(None)) => Step::Ended,
            (Ok(Some(ours)), Ok(Some(theirs))) => {
                let reconciled = self.terms.reconcile(&ours, &theirs, &mut self.extent);
                match self.case.agree(&ours, &reconciled) {
                    Ok(()) => Step::Agreed(ours),
                    Err(why) => {
                        Step::Differs(([Some(ours), Some(theirs)], Some((reconciled, why))))
                    }
                }
            }
            (Ok(ours), Ok(theirs)) => Step::Differs(([ours, theirs], None)),
        }
    }

    /// The digest of the `first` wrong frame and of each later one, with their numbers. There is none
    /// where it could not tell this outcome from every other.
    fn wrong_frames(
        &mut self,
        from: usize,
        first: Disagreeing,
        ours: &mut dyn Iterator<Item = Frame>,
        theirs: &mut dyn Iterator<Item = Frame>,
    ) -> Option<Digest> {
        let kind = self.case.kind();
        let text = |frame: &Frame| kind.canonical_json(frame.data());
        // JSON can leave out the very field that is wrong.
        if let ([Some(ours), _], Some((reconciled, _))) = &first
            && text(ours) == text(reconciled)
        {
            return None;
        }
        let (mut digest, mut step, mut surplus) = (Digest::default(), Step::Differs(first), 0);
        for number in from as u64.. {
            match step {
                Step::Ended => break,
                Step::Agreed(_) => {}
                Step::Panicked(true, _) => return None,
                Step::Panicked(false, panic) => {
                    return Some(
                        digest
                            .and(number.to_le_bytes())
                            .and(Fault::panic(panic).digest()?.to_string()),
                    );
                }
                Step::Differs(([_, None], _)) => return Some(digest.and(number.to_le_bytes())),
                Step::Differs(([ours, Some(theirs)], judged)) => {
                    surplus += usize::from(ours.is_none());
                    if surplus > MAX_SURPLUS_FRAMES {
                        return None;
                    }
                    let frame = judged.map_or(theirs, |(reconciled, _)| reconciled);
                    digest = digest.and(number.to_le_bytes()).and(text(&frame));
                }
            }
            step = self.step(ours, theirs);
        }
        Some(digest)
    }
}

/// Frames that are all there already.
pub fn frames_in(outcome: &[Frame]) -> Frames<'_> {
    Box::new(outcome.iter().cloned())
}
