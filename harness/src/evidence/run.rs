//! The record of one run: what it was to do, which engine answered, what failed, and how it ended.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::time::SystemTime;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Floors;
use super::audit::Audited;
use super::finding::Finding;
use super::saved::Rerun;
use super::shard::Shard;
use super::tally::{KindTally, total};
use super::timeline::Timeline;
use super::variety::Variety;
use crate::base::digest::Digest;
use crate::kind::finite::DomainId;
use crate::kind::terms::Terms;

pub type RunId = String;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RunRecord {
    pub id: RunId,
    /// It grows each time that the record is saved.
    pub revision: u64,
    /// Milliseconds since 1970, but later than all that its folder knew, whatever the clock says.
    pub started: u64,
    pub plan: Plan,
    /// That of Twinstep.
    pub version: String,
    /// The command line that began it, as far as that may be stored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub invocation: Option<String>,
    /// The time that a campaign had left when it began.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub planned_seconds: Option<f64>,
    /// The number of a campaign's first case of each kind, unless that is 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_cases: Option<BTreeMap<String, u64>>,
    /// How the engine was called, as far as that may be stored.
    pub command: String,
    /// The digest of the whole of that command.
    pub command_digest: Digest,
    /// The label that the user gave to the engine's build.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub build: Option<String>,
    /// On a cluster, the digest of the command, of the files that it names and of the greetings.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub identity: Option<Digest>,
    /// The name in the engine's greeting, once it has given one.
    pub engine: Option<String>,
    /// The name in the greeting of a program that stood as the reference.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
    #[serde(skip_serializing_if = "Terms::is_exact")]
    pub terms: Terms,
    /// The bounds in the greetings.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bounds: Vec<String>,
    /// The names in `--fields` that no outcome has had so far.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub unmet_fields: BTreeSet<String>,
    /// The kinds that were not run, since they have none of the fields that were asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub kinds_left_out: Vec<String>,
    /// The kinds that were not asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub kinds_not_asked: Vec<String>,
    pub duties: Vec<Duty>,
    pub max_unsupported: f64,
    pub ending: Ending,
    pub seconds: f64,
    pub findings: Vec<Finding>,
    /// The failures that were excused, in groups.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub known: Vec<Finding>,
    /// Where the known cases that it passes were read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mended: Vec<String>,
    /// The saved cases that it has yet to run again, by their files' names.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub owed: BTreeSet<String>,
    /// Those that it has run again, and that have not become findings of its own.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub reran: BTreeMap<String, Rerun>,
    pub unknown_kinds: Vec<String>,
    pub passed_over: u64,
    pub passed_over_files: Vec<String>,
    /// The inputs that were refused.
    pub errors: Vec<String>,
    /// What it had to leave undone, other than by ending.
    pub shortfalls: Vec<String>,
    pub warnings: Vec<String>,
    pub timeline: Timeline,
    pub tallies: Vec<KindTally>,
    /// That of each kind's generated cases.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub variety: BTreeMap<String, Variety>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Plan {
    Check {
        seed: u64,
        shard: Shard,
    },
    /// A check of a finite domain.
    Exhaust {
        domain: DomainId,
        shard: Shard,
    },
    Campaign {
        seed: u64,
        shard: Shard,
    },
    #[default]
    Replay,
    Audit(Audited),
    /// Runs of which only the sum is known, each with its own plan.
    Joined(Vec<(RunId, Plan)>),
}

/// The numbered cases that the shards of a check share out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Series<'a> {
    Seed(u64),
    Domain(&'a DomainId),
}

impl fmt::Display for Series<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Seed(seed) => write!(f, "seed {seed}"),
            Self::Domain(it) => write!(f, "domain {} (version {})", it.name, it.fingerprint),
        }
    }
}

/// A kind that a run was asked to test.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Duty {
    pub kind: String,
    /// Whether it was asked for by name. If not, an engine may leave it out.
    pub named: bool,
    /// False once the engine has greeted without it.
    pub served: bool,
    /// How many cases the whole check has, over all its shards.
    pub cases: Option<u64>,
    pub floors: Option<Floors>,
    /// The least share of a check's cases that must have each of these labels.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub shares: BTreeMap<String, f64>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    /// It is still going, or it was killed.
    #[default]
    Unknown,
    Finished,
    /// It stopped at its first finding, as it was asked to.
    FailedFast,
    Interrupted,
    /// It could not go on, for this reason.
    Stopped(String),
}

impl Plan {
    pub fn as_check(&self) -> Option<(Series<'_>, Shard)> {
        match self {
            Self::Check { seed, shard } => Some((Series::Seed(*seed), *shard)),
            Self::Exhaust { domain, shard } => Some((Series::Domain(domain), *shard)),
            _ => None,
        }
    }

    /// The share that it has of a larger job, unless it is all of one.
    pub fn shard(&self) -> Option<Shard> {
        match self {
            Self::Check { shard, .. }
            | Self::Exhaust { shard, .. }
            | Self::Campaign { shard, .. } => Some(*shard).filter(|&shard| shard != Shard::WHOLE),
            _ => None,
        }
    }

    /// Itself, or the first of the plans that it stands for.
    pub fn first(&self) -> &Self {
        match self {
            Self::Joined(parts) => parts.first().map_or(self, |(_, plan)| plan),
            _ => self,
        }
    }

    /// The series of a check, or of a sum of its shards.
    pub fn series(&self) -> Option<Series<'_>> {
        let (series, _) = self.first().as_check()?;
        self.parts()
            .iter()
            .all(|it| it.as_check().is_some_and(|it| it.0 == series))
            .then_some(series)
    }

    /// The shards that it has of that series.
    pub fn shards(&self) -> Vec<Shard> {
        self.parts().into_iter().filter_map(|it| Some(it.as_check()?.1)).collect()
    }

    /// How many of a check's `cases` are its own.
    pub fn share_of(&self, cases: u64) -> u64 {
        total(self.shards().into_iter().map(|shard| shard.share_of(cases)))
    }

    pub fn audited(&self) -> Option<&Audited> {
        match self {
            Self::Audit(audited) => Some(audited),
            _ => None,
        }
    }

    pub fn is_campaign(&self) -> bool {
        matches!(self.first(), Self::Campaign { .. })
    }

    pub fn is_exhaustive(&self) -> bool {
        matches!(self.first(), Self::Exhaust { .. })
    }

    /// Whether its cases are made, and not read.
    pub fn generates(&self) -> bool {
        self.is_campaign() || self.first().as_check().is_some()
    }

    pub fn seed(&self) -> Option<u64> {
        match self {
            Self::Check { seed, .. } | Self::Campaign { seed, .. } => Some(*seed),
            Self::Exhaust { .. } | Self::Replay | Self::Audit(_) => None,
            Self::Joined(parts) => common(parts.iter().map(|(_, plan)| plan.seed())),
        }
    }

    /// The plans of the runs that it stands for.
    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Joined(parts) => parts.iter().map(|(_, plan)| plan).collect(),
            plan => vec![plan],
        }
    }
}

/// What puts ids in the order in which their runs began. Those of older versions are shorter.
pub fn age_order(id: &str) -> (usize, &str) {
    let unique = id.split([' ', ',']).nth(1).unwrap_or_default();
    (unique.len(), unique)
}

/// The seed that all have, if they do.
pub fn common(mut seeds: impl Iterator<Item = Option<u64>>) -> Option<u64> {
    seeds.all_equal_value().ok().flatten()
}

impl Duty {
    pub fn new(kind: &str, named: bool) -> Self {
        Self {
            kind: kind.to_owned(),
            named,
            served: true,
            cases: None,
            floors: None,
            shares: BTreeMap::new(),
        }
    }
}

impl RunRecord {
    /// A run that begins now.
    pub fn new(plan: Plan) -> Self {
        let started = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
        let unique =
            format!("{started:011x}{:012x}", RandomState::new().hash_one(SystemTime::now()) >> 16);
        let id = match &plan {
            Plan::Check { shard, .. } => format!("check {unique}, shard {shard}"),
            Plan::Exhaust { domain, shard } => {
                format!("check {unique}, shard {shard} of the domain {}", domain.name)
            }
            Plan::Campaign { seed, shard } => {
                format!("campaign {unique}, shard {shard} of seed {seed}")
            }
            Plan::Replay | Plan::Audit(_) | Plan::Joined(_) => format!("run {unique}"),
        };
        Self { id, started, plan, version: env!("CARGO_PKG_VERSION").to_owned(), ..Self::default() }
    }

    pub(super) fn keep_only_counts(&mut self) {
        (self.findings, self.owed, self.reran, self.variety) = Default::default();
        (self.errors, self.shortfalls, self.warnings, self.mended) = Default::default();
    }

    /// The ids of the runs that it stands for.
    pub fn ids(&self) -> Vec<&RunId> {
        match &self.plan {
            Plan::Joined(parts) if !parts.is_empty() => parts.iter().map(|(id, _)| id).collect(),
            _ => vec![&self.id],
        }
    }

    /// What reports call its engine.
    pub fn engine_name(&self) -> &str {
        self.engine.as_deref().unwrap_or(&self.command)
    }

    /// Two programs may greet alike, so the parts of a proof must have been called alike too.
    fn binding_command(&self) -> Option<&str> {
        Some(self.command.as_str()).filter(|it| self.plan.is_exhaustive() && !it.is_empty())
    }

    /// Whether both put the same question: one engine, against one reference, on the same terms.
    pub fn tests_the_same(&self, other: &Self) -> bool {
        let call = |run: &Self| run.plan.is_exhaustive().then_some(run.command_digest);
        (&self.engine, &self.build, &self.reference, &self.terms, call(self))
            == (&other.engine, &other.build, &other.reference, &other.terms, call(other))
            && self.identity.zip(other.identity).is_none_or(|(ours, theirs)| ours == theirs)
    }

    /// That question, in words.
    pub fn test_name(&self) -> String {
        let against = self.reference.iter().map(|name| format!("against {name}"));
        [self.engine_name().to_owned()]
            .into_iter()
            .chain(self.build.iter().map(|label| format!("build {label}")))
            .chain(against)
            .chain(self.terms.flags())
            .chain(self.binding_command().map(|command| format!("({command})")))
            .join(" ")
    }

    pub fn duty(&self, kind: &str) -> Option<&Duty> {
        self.duties.iter().find(|duty| duty.kind == kind)
    }

    pub fn tally(&self, kind: &str) -> Option<&KindTally> {
        self.tallies.iter().find(|tally| tally.kind == kind)
    }

    pub fn compared(&self) -> u64 {
        total(self.tallies.iter().map(|tally| tally.compared))
    }

    /// How many of its failures were not excused.
    pub fn unexcused(&self) -> u64 {
        total(self.tallies.iter().map(|tally| tally.failed.saturating_sub(tally.excused)))
    }

    /// Notes a warning once. A night has room for only so many.
    pub fn warn(&mut self, warning: String) {
        const MAX_WARNINGS: usize = 100;
        if self.warnings.len() < MAX_WARNINGS && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}
