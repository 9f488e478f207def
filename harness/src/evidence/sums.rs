//! Keeping a record small, by adding up the runs that need no longer be told apart.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;

use super::Evidence;
use super::finding::Finding;
use super::run::{Plan, RunId, RunRecord, age_order};
use super::shortfalls::owes_nothing;
use crate::base::digest::Digest;
use crate::base::json;

/// A merge keeps so many current runs as they are.
const MOST_CURRENT: usize = 64;
/// So many earlier runs of one campaign are kept as they are.
const MOST_OF_A_CAMPAIGN: usize = 4;
/// So many records are kept of campaigns that no current run goes on with.
const MOST_PAST: usize = 32;
/// So many runs are known to be superseded, beside those whose counts are kept.
const MOST_IDS: usize = 256;

const EARLIER: &str = "earlier runs";

impl Evidence {
    /// Bounds what is kept of superseded runs. No verdict rests on that, and nothing is counted twice.
    pub(super) fn sum_the_past(&mut self) {
        let past = self
            .runs
            .values()
            .filter(|run| !self.is_current(&run.id) && matches!(run.plan, Plan::Campaign { .. }));
        let campaigns = past
            .sorted_by_key(|run| Reverse(run.started))
            .map(|run| (run.campaign(), run.id.clone()));
        for (sum_id, mut ids) in campaigns.into_group_map() {
            // A sum has all the runs that began up to its own `started`.
            let mut sum = self.runs.remove(&sum_id);
            ids.retain(|id| *id != sum_id);
            for (age, id) in ids.iter().enumerate().rev() {
                let is_in_sum =
                    sum.as_ref().is_some_and(|sum| self.runs[id].started <= sum.started);
                let Some(run) = (is_in_sum || age >= MOST_OF_A_CAMPAIGN)
                    .then(|| self.runs.remove(id))
                    .flatten()
                else {
                    continue;
                };
                match &mut sum {
                    Some(_) if is_in_sum => {}
                    Some(sum) => {
                        (sum.started, sum.revision) = (run.started, run.started);
                        sum.absorb(run);
                    }
                    None => {
                        sum = Some(RunRecord { id: sum_id.clone(), revision: run.started, ..run })
                    }
                }
            }
            self.superseded.extend(sum.iter().map(|sum| sum.id.clone()));
            self.runs.extend(sum.map(|sum| (sum_id, sum)));
        }
        let going = self.current().map(RunRecord::campaign).collect_vec();
        let past = self
            .runs
            .values()
            .filter(|run| !self.is_current(&run.id) && !going.contains(&run.campaign()));
        for id in past
            .sorted_by_key(|run| Reverse(run.started))
            .skip(MOST_PAST)
            .map(|run| run.id.clone())
            .collect_vec()
        {
            self.runs.remove(&id);
        }
        let ids = self.superseded.iter().filter(|id| !self.runs.contains_key(*id));
        for id in
            ids.sorted_by_key(|id| Reverse(age_order(id))).skip(MOST_IDS).cloned().collect_vec()
        {
            self.superseded.remove(&id);
        }
    }

    /// Where a merge has many runs, makes one of all those that did their shares of one job.
    pub fn sum_the_finished(&mut self) {
        let is_large = |run: &RunRecord| run.ids().len() > MOST_CURRENT;
        if self.current().count() <= MOST_CURRENT && !self.current().any(is_large) {
            return;
        }
        let finished = self.current().filter(|run| run.plan.generates() && owes_nothing(run));
        let ids = finished
            .sorted_by_key(|run| Reverse(run.ids().len()))
            .map(|run| run.id.clone())
            .collect_vec();
        let mut sums = BTreeMap::<Digest, RunRecord>::new();
        for run in ids.iter().filter_map(|id| self.runs.remove(id)).collect_vec() {
            match sums.get_mut(&run.job()) {
                None => drop(sums.insert(run.job(), run)),
                Some(sum) => self.runs.extend(sum.take_in(run).map(|left| (left.id.clone(), left))),
            }
        }
        self.runs.extend(sums.into_values().map(|sum| (sum.id.clone(), sum)));
    }
}

impl RunRecord {
    /// Whether it stands for a campaign's earlier runs, which may have ended in any way.
    pub(super) fn is_sum_of_earlier(&self) -> bool {
        self.id.starts_with(EARLIER)
    }
    /// The id of the sum of its campaign's earlier runs.
    fn campaign(&self) -> RunId {
        format!(
            "{EARLIER} {}",
            Digest::of(json::to_line(&(self.plan.first(), self.test_name(), self.identity)))
        )
    }

    /// What the runs in one sum have in common.
    fn job(&self) -> Digest {
        let split = self
            .plan
            .first()
            .as_check()
            .map(|(series, shard)| (series.to_string(), shard.siblings()));
        let question = (
            self.test_name(),
            self.command_digest,
            self.identity,
            &self.bounds,
            self.max_unsupported,
        );
        Digest::of(json::to_line(&(
            split,
            question,
            &self.duties,
            &self.reran,
            &self.kinds_left_out,
        )))
    }

    /// Adds a run of the same job, or gives it back if it has to stand on its own.
    fn take_in(&mut self, run: Self) -> Option<Self> {
        let parts = self.plan.parts();
        let is_repeat = run.plan.as_check().is_some() && parts.contains(&&run.plan);
        if self.ids().contains(&&run.id) || is_repeat && run.findings.is_empty() {
            return None;
        } else if is_repeat || matches!(run.plan, Plan::Joined(_)) {
            return Some(run);
        }
        let mut parts = match std::mem::take(&mut self.plan) {
            Plan::Joined(parts) => parts,
            plan => vec![(self.id.clone(), plan)],
        };
        parts.push((run.id.clone(), run.plan.clone()));
        (self.id, self.plan) =
            (format!("runs {}", Digest::of(&self.id).and(&run.id)), Plan::Joined(parts));
        // A case that it ran again is not mended by that if it has failed since.
        self.started = self.started.min(run.started);
        self.absorb(run);
        None
    }

    /// Adds another run's counts and findings.
    fn absorb(&mut self, other: Self) {
        self.seconds += other.seconds;
        self.timeline.append(&other.timeline);
        other.tallies.into_iter().for_each(|tally| tally.add_to(&mut self.tallies));
        other.warnings.into_iter().for_each(|warning| self.warn(warning));
        other
            .variety
            .into_iter()
            .for_each(|(kind, it)| self.variety.entry(kind).or_default().absorb(&it));
        for excused in other.known {
            match self.known.iter_mut().find(|it| it.excuse_group() == excused.excuse_group()) {
                Some(group) => group.add(excused.count, []),
                None => self.known.push(excused),
            }
        }
        let own = self.findings.len();
        for finding in other.findings {
            match self.findings[..own].iter_mut().find(|it| it.is_same_bug(&finding)) {
                Some(bug) => bug.absorb(Finding {
                    inherited: finding.file_names().into_iter().collect(),
                    ..finding
                }),
                None => self.findings.push(finding),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::evidence::shard::Shard;

    #[test]
    fn the_past_stops_growing_and_is_forgotten_from_its_oldest_end() {
        let (mut evidence, mut ids) = (Evidence::default(), Vec::new());
        for seed in 0..400 {
            let id = format!("campaign {seed:023x}, shard 1/1");
            ids.push(id.clone());
            let plan = Plan::Campaign { seed, shard: Shard::WHOLE };
            evidence.join(Evidence::of(RunRecord {
                id,
                started: seed,
                plan,
                ..RunRecord::default()
            }));
            evidence.supersede_all();
        }
        assert!(evidence.runs.keys().eq(&ids[400 - MOST_PAST..]));
        assert!(evidence.superseded.iter().eq(&ids[400 - MOST_PAST - MOST_IDS..]));
    }
}
