//! The result of a run, as `--json` prints it and an output folder keeps it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Evidence;
use super::audit::Audited;
use super::finding::{Finding, as_text};
use super::life::MendedFinding;
use super::run::{Ending, Plan, RunRecord};
use super::tally::{KindTally, total};
use crate::base::error::Status;

/// What a run compared and what it found.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use = "a divergence is in the summary, and is not an error"]
pub struct Summary {
    /// The name of the engine under test.
    pub engine: String,
    /// The seed, where cases were generated from one.
    pub seed: Option<u64>,
    /// How many cases were compared, twins included.
    pub compared: u64,
    /// How many were not compared, because a side declined them or they were outside a greeting.
    pub unsupported: u64,
    /// How many of those the engine declined, although the reference answers them.
    #[serde(default)]
    pub declined: u64,
    /// How many distinct cases of each kind were generated and compared. The count stops at 1,000.
    #[serde(default)]
    pub distinct: BTreeMap<String, u64>,
    /// The bounds that the greetings put on the cases.
    #[serde(default)]
    pub bounds: Vec<String>,
    /// The failures in the output folder that this run neither owed nor ran, by their files' names.
    #[serde(default)]
    pub not_run_again: Vec<String>,
    /// How long it took.
    pub seconds: f64,
    /// The distinct bugs.
    pub findings: Vec<Finding>,
    /// The counts of each kind.
    pub kinds: Vec<KindTally>,
    /// The kinds that were left out because the engine does not list them.
    pub kinds_not_served: Vec<String>,
    /// The inputs that were refused, each with its place and the reason.
    pub errors: Vec<String>,
    /// Why a pass would mean too little: what was not compared, or not exercised.
    pub shortfalls: Vec<String>,
    /// What went wrong without changing the result, such as a finding that could not be saved.
    pub warnings: Vec<String>,
    /// The runs that it is made of: several after a resume or a merge.
    #[serde(default)]
    pub runs: Vec<RunSummary>,
    /// The kinds that the engine lists, and that are not known here.
    #[serde(default)]
    pub unknown_kinds: Vec<String>,
    /// How many files in the replayed folders were not read.
    #[serde(default)]
    pub passed_over: u64,
    /// The name of the program that stood as the reference, if one did.
    #[serde(default)]
    pub reference: Option<String>,
    /// The fields of the outcomes that were not compared.
    #[serde(default)]
    pub left_out: Vec<String>,
    /// The kinds that were not run, since they have none of the fields that were asked for.
    #[serde(default)]
    pub kinds_left_out: Vec<String>,
    /// The kinds that no run was asked to test.
    #[serde(default)]
    pub kinds_not_asked: Vec<String>,
    /// How far the numbers in a field of each name were allowed to differ.
    #[serde(default)]
    pub tolerances: BTreeMap<String, f64>,
    /// The failures that a baseline or a known finding excused, in groups.
    #[serde(default)]
    pub known: Vec<Finding>,
    /// Where the known and the saved cases that the engine now passes were read.
    #[serde(default)]
    pub mended: Vec<String>,
    /// The folder's findings that have a [life](Finding::life), and that are mended. The latest come first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mended_findings: Vec<MendedFinding>,
    /// The finite domains that were run, and whether each was exhausted.
    #[serde(default)]
    pub domains: Vec<DomainSummary>,
    /// The run's `report.html`, if it has written one.
    #[serde(default, serialize_with = "as_text", skip_serializing_if = "Option::is_none")]
    pub report: Option<PathBuf>,
    /// The first few of the files that were not read.
    #[serde(skip)]
    pub(crate) passed_over_files: Vec<String>,
    /// Among how many cases of each kind the distinct ones were counted.
    #[serde(skip)]
    pub(crate) sampled: BTreeMap<String, u64>,
    /// The unit-ticks, if it is an audit's.
    #[serde(skip)]
    pub(crate) audited: Option<Audited>,
    /// How each kind stands.
    #[serde(skip)]
    #[doc(hidden)]
    pub outcomes: Vec<KindOutcome>,
    /// What it was worked out from.
    #[serde(skip)]
    pub(crate) evidence: Option<Arc<Evidence>>,
}

/// One run's part in a [`Summary`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct RunSummary {
    /// What tells it from every other run.
    pub id: String,
    /// What it was to do, such as `check, seed 1, shard 2/4`.
    pub plan: String,
    /// The version of Twinstep that ran it. Records of 0.1.0 have none.
    pub version: String,
    /// Its command line, less the words of a program's command that could be secrets.
    pub command: Option<String>,
    /// When it began, in milliseconds since 1970.
    pub started: u64,
    /// How long it took.
    pub seconds: f64,
    /// How long it was to take, if it is a campaign.
    pub planned_seconds: Option<f64>,
    /// `finished`, `failed fast`, `interrupted`, `stopped`, `killed`, or `not ended` if it may still be
    /// going. It is `various` for the sum of a campaign's earlier runs.
    pub ending: String,
    /// The name of the engine that answered in it.
    pub engine: String,
    /// The label that was given to that engine's build.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub build: Option<String>,
    /// How many cases it compared, twins included.
    pub compared: u64,
    /// How many of those failed, excused or not.
    pub failed: u64,
    /// Whether its counts are in the totals. A repeat's are not, nor those of an earlier engine.
    pub counted: bool,
    /// Whether a later run went on from it. A pass never rests on such a run.
    pub resumed: bool,
}

impl RunSummary {
    pub(super) fn of(run: &RunRecord, counted: bool, resumed: bool) -> Self {
        let ending = match run.ending {
            _ if run.is_sum_of_earlier() => "various",
            Ending::Unknown if resumed => "killed",
            Ending::Unknown => "not ended",
            Ending::Finished => "finished",
            Ending::FailedFast => "failed fast",
            Ending::Interrupted => "interrupted",
            Ending::Stopped(_) => "stopped",
        };
        let job = match run.plan.first() {
            Plan::Check { .. } => "check".to_owned(),
            Plan::Exhaust { domain, .. } => format!("check of the domain {}", domain.name),
            Plan::Campaign { .. } => "fuzz".to_owned(),
            Plan::Replay => "replay".to_owned(),
            Plan::Audit(_) => "audit".to_owned(),
            Plan::Joined(_) => "a folder that was not read".to_owned(),
        };
        let plan = [
            Some(job),
            run.plan.seed().map(|seed| format!("seed {seed}")),
            run.plan.shard().map(|shard| format!("shard {shard}")),
            (run.ids().len() > 1).then(|| format!("{} runs together", run.ids().len())),
            run.is_sum_of_earlier().then(|| "earlier runs together".to_owned()),
            run.identity.map(|_| "on a cluster".to_owned()),
        ];
        let is_one = run.ids().len() == 1 && !run.is_sum_of_earlier();
        Self {
            id: run.id.clone(),
            plan: itertools::join(plan.iter().flatten(), ", "),
            version: run.version.clone(),
            command: run.invocation.clone().filter(|_| is_one),
            started: run.started,
            seconds: run.seconds,
            planned_seconds: run.planned_seconds.filter(|_| is_one),
            ending: ending.to_owned(),
            engine: run.engine_name().to_owned(),
            build: run.build.clone(),
            compared: run.compared(),
            failed: total(run.tallies.iter().map(|tally| tally.failed)),
            counted,
            resumed,
        }
    }
}

/// How one engine stands on one [finite domain](crate::FiniteDomain).
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DomainSummary {
    /// The domain's name.
    pub name: String,
    /// How many cases it has.
    pub cases: u64,
    /// The engine, with what it was compared against, on what terms, and how it was called.
    pub engine: String,
    /// Whether every one of its cases was compared on those terms, and agreed.
    pub exhausted: bool,
}

/// How one kind did in the runs on which the verdict rests.
#[derive(Clone, Debug)]
pub struct KindOutcome {
    pub kind: String,
    pub seconds: f64,
    /// Those of the summary's shortfalls that bear on it.
    pub problems: Vec<String>,
}

impl Summary {
    /// How the run ended. Bad input outranks a finding, and a finding outranks a shortfall.
    pub fn status(&self) -> Status {
        if !self.errors.is_empty() {
            Status::BadInput
        } else if !self.findings.is_empty() {
            Status::Diverged
        } else if !self.shortfalls.is_empty() {
            Status::Unverified
        } else {
            Status::Agreed
        }
    }

    /// How many rules and margins of boundaries have been reached, and how many there are.
    pub(crate) fn coverage(&self) -> (u64, u64) {
        let all = self
            .kinds
            .iter()
            .map(|tally| tally.rules.len() + tally.boundaries.len())
            .sum::<usize>();
        let missed =
            self.kinds.iter().map(|tally| tally.unfired().count() + tally.unlanded().count());
        ((all - missed.sum::<usize>()) as u64, all as u64)
    }
}
