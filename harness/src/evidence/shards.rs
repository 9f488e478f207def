//! How the runs of a merge fit together: which repeat others, and which shards are missing.

use std::cmp::Reverse;

use itertools::Itertools;

use super::run::{Duty, Ending, RunRecord};
use super::shard::Shard;
use super::tally::KindTally;

/// Whether `later` did all that `run` set out to do and did not finish, on the same engine.
pub fn makes_up_for(later: &RunRecord, run: &RunRecord) -> bool {
    let Some((series, shard)) = run.plan.as_check() else { return false };
    let is_done = |duty: &Duty| {
        later.duty(&duty.kind).is_some_and(|done| {
            done.cases >= duty.cases && (done.served || run.engine.is_none() && !duty.named)
        })
    };
    (later.ending == Ending::Finished && run.ending != Ending::Finished)
        && later.plan.series() == Some(series)
        && later.plan.shards().iter().any(|ours| ours.contains(shard))
        && (later.command_digest, &later.build) == (run.command_digest, &run.build)
        && (run.engine.is_none() || run.tests_the_same(later))
        && run.errors.is_empty()
        && run.findings.is_empty()
        && !run.duties.is_empty()
        && run.duties.iter().filter(|duty| duty.served || duty.named).all(is_done)
}

/// Whether two campaigns on one engine have some of their numbered cases in common.
pub fn overlap(one: &RunRecord, other: &RunRecord) -> bool {
    let numbers = |run: &RunRecord, kind: &String| {
        let first = run.first_cases.as_ref()?.get(kind).copied().unwrap_or(0);
        Some(first..first.saturating_add(run.tally(kind)?.cases))
    };
    let mut both =
        one.tallies.iter().filter_map(|it| numbers(one, &it.kind).zip(numbers(other, &it.kind)));
    one.plan == other.plan
        && one.tests_the_same(other)
        && both.any(|(ours, theirs)| ours.start.max(theirs.start) < ours.end.min(theirs.end))
}

/// The tallies of `runs`, less those of a check whose cases another check of that engine has too.
pub fn without_repeats<'a>(runs: &[&'a RunRecord]) -> Vec<(&'a RunRecord, &'a KindTally)> {
    let checks = runs
        .iter()
        .map(|run| run.plan.series().map(|series| (series, run.plan.shards())))
        .collect_vec();
    let all = runs
        .iter()
        .zip(&checks)
        .flat_map(|(&run, check)| run.tallies.iter().map(move |tally| (run, tally, check)));
    let all = all.collect_vec();
    let rank = |place: usize| {
        let (_, tally, check) = all[place];
        (
            tally.cases,
            check.as_ref().map(|it| Reverse(it.1[0].siblings())),
            tally.compared,
            Reverse(place),
        )
    };
    let is_repeat = |ours: usize| {
        let (run, tally, Some((series, shards))) = all[ours] else { return false };
        all.iter().enumerate().any(|(theirs, &(other, more, check))| {
            let Some((their_series, their_shards)) = check else { return false };
            // The shards in a sum have all been finished.
            let end = || match their_shards[..] {
                [shard] => shard.index(more.cases),
                _ => other.duty(&more.kind).and_then(|duty| duty.cases).unwrap_or(0),
            };
            (their_series, &more.kind) == (series, &tally.kind)
                && other.tests_the_same(run)
                && rank(theirs) > rank(ours)
                && shards.iter().all(|&shard| their_shards.iter().any(|it| it.contains(shard)))
                && run.plan.share_of(end()) >= tally.cases
        })
    };
    (0..all.len())
        .filter(|&place| !is_repeat(place))
        .map(|place| (all[place].0, all[place].1))
        .collect()
}

/// The shards that `present` lacks, of the coarsest split among them. There can be very many.
pub fn missing(present: &[Shard]) -> impl Iterator<Item = Shard> {
    let parts = present.iter().map(|shard| shard.siblings()).min();
    let parts = parts.filter(|_| !is_covered(Shard::WHOLE, present));
    let all = parts.into_iter().flat_map(|parts| Shard::WHOLE.split(parts));
    all.filter(move |&shard| !is_covered(shard, present))
}

/// Whether `present` has `shard`: within a larger one, or as several smaller ones.
pub fn is_covered(shard: Shard, present: &[Shard]) -> bool {
    let finer = present.iter().map(|other| other.siblings()).unique();
    let mut finer =
        finer.filter(|&parts| parts > shard.siblings() && parts.is_multiple_of(shard.siblings()));
    present.iter().any(|other| other.contains(shard))
        || finer.any(|parts| shard.split(parts).all(|part| is_covered(part, present)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn missing_of(present: &str) -> String {
        let present = present.split(' ').map(|it| it.parse::<Shard>().unwrap()).collect_vec();
        missing(&present).take(3).join(" ")
    }

    #[test]
    fn a_shard_can_be_part_of_a_larger_one_or_made_of_smaller_ones() {
        assert_eq!(missing_of("1/4 2/4"), "3/4 4/4");
        assert_eq!(missing_of("1/2 2/4 4/4"), "");
        assert_eq!(missing_of("1/2 2/4"), "2/2");
        assert_eq!(missing_of("1/2 2/3"), "2/2");
        assert_eq!(missing_of("1/1 7/4000000000"), "");
        assert_eq!(missing_of("2/4000000000"), "1/4000000000 3/4000000000 4/4000000000");
    }
}
