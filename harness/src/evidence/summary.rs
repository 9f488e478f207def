//! The result of a run, as `--json` prints it and an output folder keeps it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Evidence;
use super::finding::Finding;
use super::life::MendedFinding;
use super::run::Audited;
use super::tally::KindTally;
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
    /// How far the numbers in a field of each name were allowed to differ.
    #[serde(default)]
    pub tolerances: BTreeMap<String, f64>,
    /// The failures that a baseline or a known finding excused, in groups.
    #[serde(default)]
    pub known: Vec<Finding>,
    /// Where the known cases that the engine now passes were read.
    #[serde(default)]
    pub mended: Vec<String>,
    /// The folder's findings that have a [life](Finding::life), and that are mended. The latest come first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mended_findings: Vec<MendedFinding>,
    /// The finite domains that were run, and whether each was exhausted.
    #[serde(default)]
    pub domains: Vec<DomainSummary>,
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
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RunSummary {
    /// What tells it from every other run.
    pub id: String,
    /// The name of the engine that answered in it.
    pub engine: String,
    /// The label that was given to that engine's build.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub build: Option<String>,
    /// How many cases it compared, twins included.
    pub compared: u64,
    /// Whether its counts are in the totals. A repeat's are not, nor those of an earlier engine.
    pub counted: bool,
    /// Whether a later run went on from it. A pass never rests on such a run.
    pub resumed: bool,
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
    pub compared: u64,
    pub failed: u64,
    pub excused: u64,
    pub unsupported: u64,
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
