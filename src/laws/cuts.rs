//! What to take off a case, boldest first, for the shrinkers of every law.

use std::iter::successors;

/// `most`, its half, its quarter, and so on to 1.
pub fn halvings(most: i64) -> impl Iterator<Item = i64> {
    successors(Some(most), |amount| Some(amount / 2)).take_while(|&amount| amount > 0)
}

/// Cuts that leave 1, 2, 4 and so on of `length`, and then the halvings of half of it.
pub fn cuts_of(length: i64) -> impl Iterator<Item = i64> {
    let kept = successors(Some(1), |kept| Some(kept * 2)).take_while(move |&kept| kept < length);
    kept.map(move |kept| length - kept).chain(halvings(length / 2))
}
