//! Which engine most workers have.

use std::cmp::Reverse;

use itertools::Itertools;

use super::identity::Identity;
use crate::base::error::Error;
use crate::base::text::some_of;

/// The engine of the most `votes`, unless the `undecided` workers could still change that.
pub fn winner<'a>(
    votes: impl Iterator<Item = (&'a Identity, &'a String)>,
    undecided: usize,
) -> Result<Option<Identity>, Error> {
    let parties = votes.unique().into_group_map().into_iter();
    let parties =
        parties.sorted_by_key(|(_, workers)| (Reverse(workers.len()), workers[0])).collect_vec();
    let runner_up = parties.get(1).map_or(0, |(_, workers)| workers.len());
    match &parties[..] {
        [(first, workers), ..] if workers.len() > runner_up + undecided => {
            Ok(Some((*first).clone()))
        }
        [(first, ours), (second, theirs), ..] if undecided == 0 => Err(Error::Unverified(format!(
            "no engine is that of most workers: {} and {} differ in {}",
            some_of(ours),
            some_of(theirs),
            first.differences(second).join(", ")
        ))),
        _ => Ok(None),
    }
}

/// It is an error if more workers have one other engine than have ever had the chosen one at a time.
pub fn confirm<'a>(
    dissent: impl Iterator<Item = (&'a Identity, &'a String)>,
    most_in_favour: usize,
) -> Result<(), Error> {
    match dissent.unique().into_group_map().into_values().find(|it| it.len() > most_in_favour) {
        Some(workers) => Err(Error::Unverified(format!(
            "most workers now have another engine than the one that was being tested: {}",
            some_of(workers)
        ))),
        None => Ok(()),
    }
}
