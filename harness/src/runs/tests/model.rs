//! The model: it knows only which runs a folder has heard of, and which of them left a failure.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use itertools::Itertools;

use super::engines::Edit;
use super::{FOLDERS, Job};
use crate::base::error::Status;
use crate::base::kill::Changes;
use crate::model::store::read::{CAMPAIGN_FILE, SUMMARY_FILE};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct ModelRun {
    job: Job,
    /// Whether it got to its last case.
    has_finished: bool,
    /// Whether the engine answered each kind.
    has_compared: bool,
}

/// What one record knows. Runs and their failures go by the number of their step.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Known {
    runs: BTreeMap<usize, ModelRun>,
    superseded: BTreeSet<usize>,
    findings: BTreeSet<usize>,
    /// Failures that were saved, and never got into a record.
    strays: BTreeSet<usize>,
    settled: BTreeSet<usize>,
}

impl Known {
    fn with(mut self, other: &Self) -> Self {
        self.runs.extend(&other.runs);
        self.superseded.extend(&other.superseded);
        self.findings.extend(&other.findings);
        self.strays.extend(&other.strays);
        self.settled.extend(&other.settled);
        self
    }

    pub fn verdict(&self, is_merge: bool) -> Status {
        let current = self.runs.iter().filter(|(step, _)| !self.superseded.contains(step));
        let current = current.collect_vec();
        let is_done = |job| current.iter().any(|(_, run)| run.job == job && run.has_finished);
        let is_made_up_for =
            |job| job != Job::Campaign && (is_done(job) || is_done(Job::WholeCheck));
        let owes = |(step, run): &(&usize, &ModelRun)| match run.has_finished {
            true => !run.has_compared || self.findings.contains(step),
            false => !is_made_up_for(run.job),
        };
        let lacks_a_half = is_done(Job::FirstHalf) != is_done(Job::SecondHalf);
        if !self.findings.is_subset(&self.settled) {
            Status::Diverged
        } else if !self.strays.is_subset(&self.settled)
            || current.iter().any(owes)
            || is_merge && lacks_a_half && !is_done(Job::WholeCheck)
        {
            Status::Unverified
        } else {
            Status::Agreed
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct ModelFolder {
    pub campaign: Known,
    check: Known,
    /// Its own strays, which neither record has heard of.
    disk: Known,
}

impl ModelFolder {
    fn all(&self) -> Known {
        self.campaign.clone().with(&self.check).with(&self.disk)
    }

    /// Each state in which a run can leave it, with the run's own verdict.
    pub fn after_run(
        &self,
        step: usize,
        job: Job,
        edit: Edit,
        disk: &Changes,
    ) -> Vec<(Self, Status)> {
        let is_record =
            |file: &PathBuf| file.ends_with(CAMPAIGN_FILE) || file.ends_with(SUMMARY_FILE);
        if !disk.made.iter().any(is_record) {
            return vec![(self.clone(), Status::Unverified)];
        }
        let was_killed = disk.lost.iter().any(is_record);
        let is_wrong = matches!(edit, Edit::Wrong | Edit::Flaky);
        let has_saved = disk.made.iter().any(|file| file.parent().unwrap().ends_with("findings"));
        let perhaps = |it: bool| if was_killed && it { vec![false, true] } else { vec![it] };
        let all = self.all();
        let mut states = Vec::new();
        for (has_finding, has_mended) in
            itertools::iproduct!(perhaps(is_wrong), perhaps(edit == Edit::Right))
        {
            let run = ModelRun {
                job,
                has_finished: !was_killed && !matches!(edit, Edit::Absent | Edit::Interrupted),
                has_compared: edit != Edit::Declining,
            };
            let mut own = Known { runs: [(step, run)].into(), ..Known::default() };
            own.findings.extend(has_finding.then_some(step));
            let mut next = self.clone();
            next.disk.strays.extend((has_saved && !has_finding).then_some(step));
            let record = if job == Job::Campaign { &mut next.campaign } else { &mut next.check };
            record.superseded.extend(record.runs.keys());
            record.strays.extend(&all.strays);
            record.settled.extend(&all.settled);
            if has_mended {
                record.settled.extend(all.findings.union(&all.strays));
            }
            *record = record.clone().with(&own);
            let verdict = if job == Job::Campaign { &*record } else { &own }.verdict(false);
            states.push((next, verdict));
        }
        states
    }
}

pub type World = [ModelFolder; FOLDERS];

pub fn merged(world: &World, from: &[usize], into: &ModelFolder) -> Known {
    let own = into.campaign.clone().with(&into.disk);
    from.iter().fold(own, |whole, &folder| whole.with(&world[folder].all()))
}
