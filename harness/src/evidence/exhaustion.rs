//! Whether runs have exhausted a finite domain. Nothing else may say that they have.

use itertools::Itertools;

use super::run::{Ending, Plan, RunRecord};
use super::shard::Shard;
use super::shards;
use super::summary::DomainSummary;
use super::verdict::Runs;
use crate::kind::finite::DomainId;

impl Runs<'_> {
    /// How each domain stands, on each engine that was run through it.
    pub fn domains(&self) -> Vec<DomainSummary> {
        let parts = self.current.iter().filter_map(|&run| match run.plan.first() {
            Plan::Exhaust { domain, .. } if run.engine.is_some() => {
                Some(((domain, run.test_name()), run))
            }
            _ => None,
        });
        let groups = parts.into_group_map().into_iter().sorted_by(|a, b| a.0.cmp(&b.0));
        let standing = |((domain, engine), parts): ((&DomainId, String), Vec<_>)| DomainSummary {
            name: domain.name.clone(),
            cases: domain.cases,
            engine,
            exhausted: is_exhausted(domain, &parts),
        };
        groups.map(standing).collect()
    }
}

/// One failure outweighs any number of runs in which its case passed.
fn is_exhausted(domain: &DomainId, parts: &[&RunRecord]) -> bool {
    let has_failed = |run: &RunRecord| {
        !run.findings.is_empty() || run.tallies.iter().any(|tally| tally.failed > 0)
    };
    let done = parts.iter().filter(|run| has_compared(run, run.plan.share_of(domain.cases)));
    domain.cases > 0
        && !parts.iter().any(|run| has_failed(run))
        && shards::is_covered(Shard::WHOLE, &done.flat_map(|run| run.plan.shards()).collect_vec())
}

/// Whether the run came to its end, and both sides answered each of `share` cases.
fn has_compared(run: &RunRecord, share: u64) -> bool {
    run.ending == Ending::Finished
        && matches!(&run.tallies[..], [tally] if (tally.cases, tally.compared) == (share, share))
}
