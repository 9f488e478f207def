//! Small random changes to a generator's draws.

use super::mutate::nudged;
use crate::edit::draws::{Choice, Draw, Unstructured};

/// `draws` with one change. `donor` are those of another case, to take parts from.
pub fn mutate(u: &mut Unstructured, draws: &mut Vec<Choice>, donor: &[Choice]) -> Option<()> {
    let at = u.int(0..=draws.len().checked_sub(1)?);
    let Choice { value, least, span, site } = draws[at];
    let alike = |u: &mut Unstructured, draws: &[Choice]| {
        let places = Vec::from_iter((0..draws.len()).filter(|&it| draws[it].site == site));
        (!places.is_empty()).then(|| u.pick(&places))
    };
    let (sibling, gift) = (alike(u, draws)?, alike(u, donor));
    match u.int(0..=9) {
        0 | 1 => draws[at].value = least.wrapping_add(u.int(0..=span) as i128),
        2 => draws[at].value = least.wrapping_add(u.pick(&[0, span]) as i128),
        3 => draws[at].value = draws[sibling].value,
        4 => drop(draws.splice(at.., donor[gift?..].iter().copied())),
        // From one draw of a site to another is a whole number of entries.
        5 => drop(draws.drain(at.min(sibling)..at.max(sibling))),
        6 => drop(draws.splice(at..at, draws[at.min(sibling)..at.max(sibling)].to_vec())),
        _ => draws[at].value = nudged(u, value, Some(draws[sibling].value)),
    }
    Some(())
}
