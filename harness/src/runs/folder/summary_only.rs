//! Records that hold a summary and no evidence, as those of release 0.1.0 do.

use crate::base::json;
use crate::base::write::fingerprint;
use crate::model::evidence::Evidence;
use crate::model::evidence::run::{Duty, Ending, Plan, RunId, RunRecord};
use crate::model::evidence::timeline::Timeline;
use crate::model::generate::DEFAULT_SEED;
use crate::model::shard::Shard;
use crate::model::summary::Summary;

/// The evidence that `summary` amounts to, where it is the sum of the runs called `names`.
pub fn evidence(names: &[RunId], summary: Summary, timeline: Timeline) -> Evidence {
    let plan_of = |name: &RunId| plan(name, &summary).unwrap_or_default();
    let (id, plan) = match names {
        [only] => (only.clone(), plan_of(only)),
        _ => (
            format!("runs {}", fingerprint(names.join("\n"))),
            Plan::Joined(names.iter().map(|name| (name.clone(), plan_of(name))).collect()),
        ),
    };
    let served = summary.kinds.iter().map(|tally| Duty::new(&tally.kind, false));
    let unserved = summary
        .kinds_not_served
        .iter()
        .map(|kind| Duty { served: false, ..Duty::new(kind, false) });
    Evidence::of(RunRecord {
        id,
        // A campaign kept its name when it was resumed, and its counts only grew.
        revision: summary.compared.saturating_add(summary.unsupported),
        plan,
        engine: Some(summary.engine),
        duties: served.chain(unserved).collect(),
        // The limit is not known, but the shortfalls say if it was passed.
        max_unsupported: 1.0,
        ending: Ending::Finished,
        seconds: summary.seconds,
        findings: summary.findings,
        errors: summary.errors,
        shortfalls: summary.shortfalls,
        warnings: summary.warnings,
        timeline,
        tallies: summary.kinds,
        ..RunRecord::default()
    })
}

/// The evidence of a check of which there is only the summary.
pub fn of_check(summary: &Summary, shard: Shard) -> Evidence {
    let name = format!("check {}, shard {shard}", fingerprint(json::to_line(summary)));
    evidence(&[name], summary.clone(), Timeline::default())
}

/// Reads `check 321588fa, shard 1/4` or `campaign 348221275859, shard 1/4 of seed 7`.
fn plan(name: &str, summary: &Summary) -> Option<Plan> {
    // A domain's cases are no seed's, and a summary alone cannot show which of them were run.
    if !summary.domains.is_empty() {
        return None;
    }
    let (_, share) = name.split_once(", shard ")?;
    Some(match share.split_once(" of seed ") {
        Some((shard, seed)) => {
            Plan::Campaign { seed: seed.parse().ok()?, shard: shard.parse().ok()? }
        }
        None => {
            Plan::Check { seed: summary.seed.unwrap_or(DEFAULT_SEED), shard: share.parse().ok()? }
        }
    })
}
