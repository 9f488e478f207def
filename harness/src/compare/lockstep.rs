//! Comparing two outcomes a frame at a time. Frames are dropped as they go, so memory does not grow
//! with an outcome's length, and nothing is worked out past the first difference.

use super::difference::Difference;
use super::failure::{Counterpart, Failure, Side};
use crate::base::panic::catch;
use crate::model::case::{Case, Frame, Frames};
use crate::subjects::fault::Fault;

/// The first way in which `theirs` fails to agree with the reference's outcome, `ours`. `agreed`
/// sees each of our frames before that.
pub fn first_failure(
    case: &Case,
    counterpart: Counterpart,
    mut ours: Frames,
    mut theirs: Frames,
    mut agreed: impl FnMut(&Frame),
) -> Option<Failure> {
    let their_side =
        if counterpart == Counterpart::Engine { Side::Engine } else { Side::Reference };
    for number in 0.. {
        let frames = match (catch(|| ours.next()), catch(|| theirs.next())) {
            (Err(panic), _) => return Some(Failure::Fault(Side::Reference, Fault::panic(panic))),
            (_, Err(panic)) => return Some(Failure::Fault(their_side, Fault::panic(panic))),
            (Ok(ours), Ok(theirs)) => [ours, theirs],
        };
        let disagreement = match &frames {
            [None, None] => break,
            [Some(ours), Some(theirs)] => match case.agree(ours, theirs) {
                Ok(()) => {
                    agreed(ours);
                    continue;
                }
                Err(disagreement) => Some(disagreement),
            },
            _ => None,
        };
        let difference = Difference::between(case, number, frames, disagreement);
        return Some(Failure::Differs(counterpart, Box::new(difference)));
    }
    None
}
