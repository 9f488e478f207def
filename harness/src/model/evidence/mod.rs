//! What runs have established, and the one function that makes a verdict of it.
//!
//! A check, a replay and a campaign each add a [`RunRecord`]. Runs only add: a failure
//! stays until a later run *settles* it, and a run stays until a later one supersedes it. So joining
//! two bodies of evidence is a union, in which order and repeats cannot matter.

mod exhaustion;
mod floors;
pub mod run;
mod shards;
mod shortfalls;
pub mod timeline;
mod verdict;

pub use floors::Floors;
pub use verdict::Claim;

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use self::run::{RunId, RunRecord};
use super::finding::Finding;
use crate::base::json;

/// A file in the folder of findings, as one run left it. The same file left by another run is
/// another failure, so that mending one engine says nothing of another.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SavedCase {
    pub run: RunId,
    pub file: String,
}

/// A failure that no later run has settled.
pub struct OpenFailure<'a> {
    pub run: &'a RunId,
    pub files: Vec<String>,
    /// What the run made of it, unless it was killed first.
    pub finding: Option<&'a Finding>,
}

impl OpenFailure<'_> {
    /// Whether it has no file but those in `files`.
    pub fn is_among(&self, files: &BTreeSet<String>) -> bool {
        self.files.iter().all(|file| files.contains(file))
    }

    /// What must be settled for it to be.
    pub fn cases(&self) -> impl Iterator<Item = SavedCase> {
        self.files.iter().map(|file| SavedCase { run: self.run.clone(), file: file.clone() })
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Evidence {
    pub runs: BTreeMap<RunId, RunRecord>,
    /// Runs that a later campaign went on from. Their counts stay in the totals, but earn no pass.
    pub resumed: BTreeSet<RunId>,
    /// Checks that a later one in the same folder stands in for.
    pub replaced: BTreeSet<RunId>,
    /// Cases that were found on disk with no record of them.
    pub strays: BTreeSet<SavedCase>,
    /// Cases that a later run has seen pass, or has taken into a finding of its own.
    pub settled: BTreeSet<SavedCase>,
}

impl Evidence {
    pub fn of(run: RunRecord) -> Self {
        Self { runs: [(run.id.clone(), run)].into(), ..Self::default() }
    }

    /// Takes in all that `other` knows.
    pub fn join(&mut self, other: Self) {
        other.runs.into_values().for_each(|run| self.add(run));
        self.resumed.extend(other.resumed);
        self.replaced.extend(other.replaced);
        self.strays.extend(other.strays);
        self.settled.extend(other.settled);
    }

    /// Takes in a run. Of two records of one run, the later holds all that the earlier does.
    pub fn add(&mut self, run: RunRecord) {
        match self.runs.entry(run.id.clone()) {
            Entry::Vacant(vacant) => drop(vacant.insert(run)),
            Entry::Occupied(mut known) => {
                // Only an edited copy can differ at one revision, and its text then breaks the tie.
                let by_text = || json::to_line(&run).cmp(&json::to_line(known.get()));
                if run.revision.cmp(&known.get().revision).then_with(by_text).is_gt() {
                    known.insert(run);
                }
            }
        }
    }

    /// Makes way for a campaign's next run, in a folder that knows `folder`.
    pub fn resume(&mut self, folder: &Self) {
        self.resumed.extend(self.runs.keys().cloned());
        self.learn_of(folder);
    }

    /// What is kept of earlier checks when another is run in their folder: only their failures.
    pub fn replaced_by_a_check(mut self, folder: &Self) -> Self {
        self.replaced.extend(self.runs.keys().cloned());
        self.learn_of(folder);
        self.strays = self.open_strays().cloned().collect();
        self.runs.retain(|_, run| folder.open_findings(run).next().is_some());
        self.runs.values_mut().for_each(|run| run.tallies.clear());
        self
    }

    fn learn_of(&mut self, folder: &Self) {
        self.strays.extend(folder.open_strays().cloned());
        self.settled.extend(folder.settled.iter().cloned());
    }

    /// Settles each failure of which `run` has all the files in findings of its own.
    pub fn settle_repeats(&mut self, run: &RunRecord) {
        let own = Finding::files_of(&run.findings);
        let mut repeats = self.open_failures();
        repeats.retain(|open| open.is_among(&own));
        let cases = Vec::from_iter(repeats.iter().flat_map(OpenFailure::cases));
        self.settled.extend(cases);
    }

    /// Drops the failures whose files a user has deleted. They are not settled, so they still stand
    /// in any other folder that has them.
    pub fn forget(&mut self, deleted: &[SavedCase]) {
        for case in deleted {
            self.strays.remove(case);
            if let Some(run) =
                self.runs.get_mut(&case.run).filter(|_| self.replaced.contains(&case.run))
            {
                run.findings.retain(|finding| !finding.file_names().contains(&case.file));
            }
        }
    }

    /// Whether `other` has nothing to add to the counts.
    pub fn has_runs_of(&self, other: &Self) -> bool {
        let is_known =
            |run: &RunRecord| self.runs.get(&run.id).is_some_and(|r| r.revision >= run.revision);
        other.runs.values().all(is_known)
    }

    /// Whether the verdict rests on this run's comparisons.
    pub fn is_current(&self, run: &RunId) -> bool {
        !self.resumed.contains(run) && !self.replaced.contains(run)
    }

    fn is_settled(&self, run: &RunId, file: &str) -> bool {
        self.settled.contains(&SavedCase { run: run.clone(), file: file.to_owned() })
    }

    /// The findings of `run` that stand. One is settled only when every one of its files is.
    pub fn open_findings<'a>(&'a self, run: &'a RunRecord) -> impl Iterator<Item = &'a Finding> {
        run.findings.iter().filter(|finding| {
            let files = finding.file_names();
            files.is_empty() || files.iter().any(|file| !self.is_settled(&run.id, file))
        })
    }

    /// The strays that are not settled, nor owned up to by a later record of their run.
    pub fn open_strays(&self) -> impl Iterator<Item = &SavedCase> {
        self.strays.difference(&self.settled).filter(|stray| {
            self.runs.get(&stray.run).is_none_or(|run| !run.saved.contains(&stray.file))
        })
    }

    /// Every failure that stands, the findings first.
    pub fn open_failures(&self) -> Vec<OpenFailure<'_>> {
        let findings = self.in_order().into_iter().flat_map(|run| {
            self.open_findings(run).map(|finding| OpenFailure {
                run: &run.id,
                files: finding.file_names(),
                finding: Some(finding),
            })
        });
        let strays = self.open_strays().map(|SavedCase { run, file }| OpenFailure {
            run,
            files: vec![file.clone()],
            finding: None,
        });
        findings.chain(strays).collect()
    }

    /// The name of every file that it accounts for.
    pub fn known_files(&self) -> BTreeSet<String> {
        let of_runs = self.runs.values().flat_map(|run| {
            Finding::files_of(&run.findings).into_iter().chain(run.saved.iter().cloned())
        });
        of_runs.chain(self.strays.union(&self.settled).map(|case| case.file.clone())).collect()
    }

    /// The runs, in an order that depends on nothing but themselves.
    pub fn in_order(&self) -> Vec<&RunRecord> {
        let mut runs: Vec<_> = self.runs.values().collect();
        runs.sort_by_key(|run| (run.plan.as_check(), run.started));
        runs
    }

    /// Follows the findings' files to `folder`, where they have been moved or copied.
    pub fn relocate(&mut self, folder: &Path) {
        let findings = self.runs.values_mut().flat_map(|run| &mut run.findings);
        findings.for_each(|finding| finding.relocate(folder));
    }
}
