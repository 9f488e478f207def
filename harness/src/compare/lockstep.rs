//! Comparing two outcomes a frame at a time. Frames are dropped as they go, so memory does not grow
//! with an outcome's length, and nothing is worked out past the first difference.

use super::difference::Difference;
use super::failure::{Counterpart, Failure};
use crate::base::panic::catch;
use crate::model::case::{Case, Frame, Frames};
use crate::model::terms::{Extent, Terms};
use crate::subjects::fault::{Fault, Side};

/// The comparison of outcomes of one case.
pub struct Lockstep<'a> {
    case: &'a Case,
    terms: &'a Terms,
    pub extent: Extent,
}

impl<'a> Lockstep<'a> {
    pub fn new(case: &'a Case, terms: &'a Terms) -> Self {
        Self { case, terms, extent: Extent::default() }
    }

    /// The first way in which `theirs` fails to agree with the trusted outcome, `ours`. `agreed`
    /// sees each of our frames before that.
    pub fn first_failure(
        &mut self,
        counterpart: Counterpart,
        mut ours: Frames,
        mut theirs: Frames,
        mut agreed: impl FnMut(&Frame),
    ) -> Option<Failure> {
        let is_engines = matches!(counterpart, Counterpart::Engine | Counterpart::Vector);
        let their_side = if is_engines { Side::Engine } else { Side::Reference };
        for number in 0.. {
            let frames = match (catch(|| ours.next()), catch(|| theirs.next())) {
                (Err(panic), _) => {
                    return Some(Failure::Fault(Side::Reference, Fault::panic(panic)));
                }
                (_, Err(panic)) => return Some(Failure::Fault(their_side, Fault::panic(panic))),
                (Ok(ours), Ok(theirs)) => [ours, theirs],
            };
            let judged = match &frames {
                [None, None] => break,
                [Some(ours), Some(theirs)] => {
                    let reconciled = self.terms.reconcile(ours, theirs, &mut self.extent);
                    match self.case.agree(ours, &reconciled) {
                        Ok(()) => {
                            agreed(ours);
                            continue;
                        }
                        Err(disagreement) => Some((reconciled, disagreement)),
                    }
                }
                _ => None,
            };
            let difference = Difference::between(self.case, number, frames, judged);
            return Some(Failure::Differs(counterpart, Box::new(difference)));
        }
        None
    }
}

/// Frames that are all there already.
pub fn frames_in(outcome: &[Frame]) -> Frames<'_> {
    Box::new(outcome.iter().cloned())
}
