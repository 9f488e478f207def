//! A finding's life in its folder: on which builds it came, went and came back.

use std::collections::BTreeMap;
use std::path::PathBuf;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Evidence;
use super::finding::Finding;
use super::run::{Ending, RunRecord};
use super::saved::{SavedCase, SavedCases};
use crate::base::digest::fingerprint;
use crate::base::text::file_name;

/// One run in a folder's history.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Moment {
    /// When it began, in milliseconds since 1970.
    pub at: u64,
    /// The [label](crate::Gate::build) of its build.
    pub build: Option<String>,
}

/// What a folder remembers of a finding, from the first run with a [label](crate::Gate::build) on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Life {
    /// The first run that saw it.
    pub first_seen: Moment,
    /// It stays the same from run to run, whatever becomes of the finding's cases.
    pub name: String,
    /// The last run in which its cases passed. Until one has, it is the last run of another build that
    /// tested its kind and did not see it.
    pub last_passed: Option<Moment>,
    /// The last run that found it mended.
    pub mended: Option<Moment>,
    /// The last run that found it back.
    pub returned: Option<Moment>,
}

/// A finding whose cases all pass now.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MendedFinding {
    /// As in the [`Finding`].
    pub kind: String,
    /// As in the [`Finding`].
    pub field: String,
    /// The name of its minimised case's file.
    pub file: PathBuf,
    /// When it came and went.
    pub life: Life,
}

impl Moment {
    pub(super) fn of(run: &RunRecord) -> Self {
        Self { at: run.started, build: run.build.clone() }
    }
}

/// The last two builds on which each kind was tested to the end. One of them may be today's.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Builds(BTreeMap<String, Vec<Moment>>);

impl Builds {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn join(&mut self, other: Self) {
        for (kind, moments) in other.0 {
            let all = self.0.remove(&kind).into_iter().flatten().chain(moments).sorted().rev();
            self.0.insert(kind, all.unique_by(|it| it.build.clone()).take(2).collect());
        }
    }

    pub fn learn_from(&mut self, run: &RunRecord) {
        if run.build.is_some() && run.ending == Ending::Finished && run.plan.generates() {
            let tested = run.tallies.iter().filter(|it| it.compared > 0 && it.excused == 0);
            self.join(Self(tested.map(|it| (it.kind.clone(), vec![Moment::of(run)])).collect()));
        }
    }
}

impl SavedCases {
    /// The cases of `finding`, if all are mended.
    fn mended_cases(&self, finding: &Finding) -> Option<Vec<&SavedCase>> {
        let cases = finding.file_names().iter().filter_map(|file| self.0.get(file)).collect_vec();
        cases.iter().all(|case| case.is_mended).then_some(cases)
    }

    /// The life of a saved finding that is mended.
    fn life_if_mended(&self, finding: &Finding) -> Option<Life> {
        let (cases, life) = (self.mended_cases(finding)?, finding.life.clone()?);
        let mended = cases.iter().filter_map(|it| it.first_pass.clone()).max();
        Some(Life {
            mended,
            last_passed: cases.iter().filter_map(|it| it.last_pass.clone()).min(),
            ..life
        })
    }
}

impl Evidence {
    /// The life of a finding of `run`, which follows all the runs that this knows.
    pub fn life_of(&self, finding: &Finding, run: &RunRecord) -> Option<Life> {
        let (files, now) = (finding.file_names(), Moment::of(run));
        let earlier =
            files.iter().filter_map(|file| self.saved.finding_of(file)).unique_by(|it| &it.file);
        let carried = earlier.filter_map(|it| match self.saved.life_if_mended(it) {
            Some(life) => Some(Life { returned: Some(now.clone()), ..life }),
            None => it.life.clone(),
        });
        carried.min().or_else(|| {
            let name = format!(
                "{}-{}",
                file_name(&finding.kind),
                fingerprint(files.first().unwrap_or(&finding.summary))
            );
            // A run with no label may have seen it first.
            let unlabelled = files
                .iter()
                .filter_map(|file| self.saved.0.get(file))
                .filter(|it| it.belongs_to.is_some())
                .map(|it| it.as_of)
                .min();
            let mut builds = self.builds.0.get(&finding.kind).into_iter().flatten();
            let last_passed =
                builds.find(|it| unlabelled.is_none() && it.build != run.build).cloned();
            let first_seen = unlabelled.map_or(now, |at| Moment { at, build: None });
            let life = Life { first_seen, name, last_passed, mended: None, returned: None };
            (run.build.is_some() && !finding.is_miss()).then_some(life)
        })
    }

    /// The findings with a life that are mended, the latest first.
    pub(super) fn mended_findings(&self) -> Vec<MendedFinding> {
        if self.saved.0.values().flat_map(|case| &case.finding).all(|it| it.life.is_none()) {
            return Vec::new();
        }
        let (mut saved, mut mended) = (self.saved.clone(), Vec::<(&Finding, Life)>::new());
        self.current().sorted_by_key(|run| run.started).for_each(|run| saved.learn_from(run));
        let all = saved
            .0
            .values()
            .flat_map(|case| &case.finding)
            .filter_map(|it| Some((it, saved.life_if_mended(it)?)));
        for (finding, life) in all.sorted_by(|a, b| a.1.cmp(&b.1)) {
            // Each shard of a night has had its own case of one bug.
            if !mended.iter().any(|it| {
                it.1.first_seen.build == life.first_seen.build && it.0.is_same_bug(finding)
            }) {
                mended.push((finding, life));
            }
        }
        let listed =
            mended.into_iter().sorted_by(|a, b| b.1.mended.cmp(&a.1.mended)).map(|(it, life)| {
                let file = it.file_names().into_iter().take(1).collect();
                MendedFinding { kind: it.kind.clone(), field: it.field.clone(), file, life }
            });
        listed.collect()
    }
}
