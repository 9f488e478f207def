//! What runs have established, and the one function that makes a verdict of it.
//!
//! Failures carry over, and passes never do. A verdict rests on the *current* runs alone: a folder's
//! last, or the last of each folder of a merge. When a run is superseded, its failures become
//! [saved cases](saved), which later runs owe. Joining evidence is a union, in which
//! order and repeats cannot matter. Of two entries for one file the later stands, and a run counts
//! as later than all that its folder knew, whatever the clock says.

pub mod audit;
pub mod class;
mod exhaustion;
pub mod finding;
mod floors;
pub mod life;
pub mod recurrence;
pub mod replay_command;
pub mod run;
pub mod saved;
pub mod shard;
mod shards;
mod shortfalls;
pub mod signature;
pub mod summary;
mod sums;
pub mod tally;
pub mod timeline;
pub mod variety;
mod verdict;

pub use floors::Floors;
pub use verdict::Claim;

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use self::life::Builds;
use self::run::{Plan, RunId, RunRecord};
use self::saved::{SavedCase, SavedCases};
use crate::base::json;
use crate::evidence::finding::Finding;
use crate::store::name_of;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Evidence {
    /// The current runs, and superseded campaigns, whose counts stay in the totals of a resumed one.
    pub runs: BTreeMap<RunId, RunRecord>,
    /// Runs that a later one has followed in their folder. They earn no pass.
    pub superseded: BTreeSet<RunId>,
    pub saved: SavedCases,
    #[serde(default, skip_serializing_if = "Builds::is_empty")]
    pub builds: Builds,
}

impl Evidence {
    pub fn of(run: RunRecord) -> Self {
        Self { runs: [(run.id.clone(), run)].into(), ..Self::default() }
    }

    /// Takes in all that `other` knows.
    pub fn join(&mut self, other: Self) {
        other.runs.into_values().for_each(|run| self.add(run));
        other.saved.0.into_iter().for_each(|(file, case)| self.saved.put(file, case));
        self.builds.join(other.builds);
        self.supersede(other.superseded);
    }

    /// Of two records of one run, the later holds all that the earlier does.
    fn add(&mut self, run: RunRecord) {
        match self.runs.entry(run.id.clone()) {
            Entry::Vacant(vacant) => drop(vacant.insert(run)),
            Entry::Occupied(mut known) => {
                // Only a superseded or an edited copy can differ at one revision.
                let by_text = || json::to_line(&run).cmp(&json::to_line(known.get()));
                if run.revision.cmp(&known.get().revision).then_with(by_text).is_gt() {
                    known.insert(run);
                }
            }
        }
    }

    /// Leaves of these runs only their failures, and a campaign's counts.
    pub fn supersede(&mut self, runs: impl IntoIterator<Item = RunId>) {
        self.superseded.extend(runs);
        let past = self.runs.values_mut().filter(|run| self.superseded.contains(&run.id));
        for run in past.sorted_by_key(|run| run.started) {
            self.saved.learn_from(run);
            self.builds.learn_from(run);
            run.keep_only_counts();
        }
        self.runs.retain(|id, run| {
            !self.superseded.contains(id)
                || matches!(run.plan, Plan::Campaign { .. } | Plan::Joined(_))
                    && run.plan.series().is_none()
        });
        self.sum_the_past();
    }

    /// Has each of its failing runs that `others` have superseded stand again, under a new name. A run
    /// that began later, in a folder that they share, must not have the last word on one that still goes on.
    pub fn outlast(&mut self, others: &Self) {
        let is_overtaken =
            |run: &&mut RunRecord| !run.findings.is_empty() && !others.is_current(&run.id);
        let overtaken = self
            .runs
            .values_mut()
            .filter(|run| !self.superseded.contains(&run.id))
            .filter(is_overtaken);
        let renamed = Vec::from_iter(overtaken.map(|run| {
            let mut again = RunRecord { started: others.latest().saturating_add(1), ..run.clone() };
            while !others.is_current(&again.id) {
                again.id += ", going on";
            }
            again
        }));
        renamed.into_iter().for_each(|run| self.add(run));
    }

    /// Makes way for the folder's next run.
    pub fn supersede_all(&mut self) {
        self.supersede(self.runs.keys().cloned().collect_vec());
    }

    /// The latest moment that it knows of.
    pub fn latest(&self) -> u64 {
        let starts = self.runs.values().map(|run| run.started);
        starts.chain(self.saved.0.values().map(|case| case.as_of)).max().unwrap_or_default()
    }

    /// Whether the verdict rests on this run's comparisons.
    pub fn is_current(&self, run: &RunId) -> bool {
        !self.superseded.contains(run)
    }

    pub fn current(&self) -> impl Iterator<Item = &RunRecord> {
        self.in_order().into_iter().filter(|run| self.is_current(&run.id))
    }

    /// The saved cases that last failed, and of which no current run has anything newer to say.
    pub fn standing(&self) -> Vec<(&String, &SavedCase)> {
        let current = self.current().collect_vec();
        let in_findings =
            BTreeSet::from_iter(current.iter().flat_map(|run| Finding::files_of(&run.findings)));
        let stands = |(file, case): &(&String, &SavedCase)| {
            let has_rerun =
                |run: &&RunRecord| run.started > case.as_of && run.reran.contains_key(*file);
            !case.is_mended && !in_findings.contains(*file) && !current.iter().any(has_rerun)
        };
        self.saved.0.iter().filter(stands).collect()
    }

    /// The name of every file that it accounts for.
    pub fn known_files(&self) -> BTreeSet<String> {
        let of_runs = self.runs.values().flat_map(|run| Finding::files_of(&run.findings));
        of_runs.chain(self.saved.0.keys().cloned()).collect()
    }

    /// The name of every page that a report of it can link to.
    pub fn known_pages(&self) -> BTreeSet<String> {
        let findings = self.current().flat_map(|run| run.findings.iter().chain(&run.known));
        let carried = self.saved.0.values().flat_map(|case| &case.finding);
        let misses = self.current().flat_map(|run| run.plan.audited()).flat_map(|it| &*it.misses);
        let pages = findings.chain(carried).map(|it| &it.page).chain(misses.map(|it| &it.page));
        pages.flatten().dedup().map(|page| name_of(page)).collect()
    }

    /// The runs, in an order that depends on nothing but themselves.
    pub fn in_order(&self) -> Vec<&RunRecord> {
        self.runs.values().sorted_by_key(|run| (run.plan.first().as_check(), run.started)).collect()
    }

    /// Follows the findings' files to `folder`, where they have been moved or copied.
    pub fn relocate(&mut self, folder: &Path) {
        let findings =
            self.runs.values_mut().flat_map(|run| run.findings.iter_mut().chain(&mut run.known));
        let carried = self.saved.0.values_mut().flat_map(|case| &mut case.finding);
        findings.chain(carried).for_each(|finding| finding.relocate(folder));
    }
}
