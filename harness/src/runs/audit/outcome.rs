//! The result of an audit, as `--json` prints it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use super::tally::Example;
use crate::base::error::Status;
use crate::base::text::one_line;
use crate::evidence::audit::{Audited, ListedMiss, Reading, Situation};
use crate::evidence::finding::{Finding, as_text};
use crate::evidence::summary::{RunSummary, Summary};

/// For some fields of a log, how many misses have each value.
pub type Groupings = BTreeMap<String, BTreeMap<String, u64>>;

/// What an audit found.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Audit {
    /// The unit-ticks in which the log has what the law has.
    pub exact: u64,
    /// Those, and the misses.
    pub judged: u64,
    /// The other unit-ticks, by the reason.
    pub not_judged: BTreeMap<String, u64>,
    /// The judged unit-ticks of each situation. One unit-tick can be in several.
    pub situations: Vec<Situation>,
    /// The groups of misses, the largest first, after any failure of the engine.
    pub findings: Vec<AuditFinding>,
    /// The misses and the failures that are excused, in groups.
    pub known: Vec<AuditFinding>,
    /// The known findings of which these logs have no miss.
    pub mended: Vec<String>,
    /// Other ways to read the logs, under which many misses go away.
    pub readings: Vec<Reading>,
    /// The share of the judged unit-ticks that had to be exact or known.
    pub at_least: f64,
    /// How many logs were read.
    pub logs: u64,
    /// How many ticks they have.
    pub ticks: u64,
    /// How many files in the folders were no logs.
    pub passed_over: u64,
    /// The engine that was compared with the reference on the logs' ticks.
    pub engine: String,
    /// On how many ticks it was.
    pub compared: u64,
    /// The fields that were compared in no unit-tick.
    pub left_out: Vec<String>,
    /// How far the numbers in each field could differ.
    pub tolerances: BTreeMap<String, f64>,
    /// The refusals of input.
    pub errors: Vec<String>,
    /// Why too little was verified for a pass.
    pub shortfalls: Vec<String>,
    /// What went wrong without changing the result.
    pub warnings: Vec<String>,
    /// How long it took.
    pub seconds: f64,
    /// What was run.
    pub runs: Vec<RunSummary>,
    /// Its `report.html`, if it has written one.
    #[serde(serialize_with = "as_text")]
    pub report: Option<PathBuf>,
    /// Each miss, in the order of the logs. A warning says so if there are too many to list.
    pub misses: Arc<[ListedMiss]>,
    /// The verdict on its record.
    #[serde(skip)]
    pub(crate) summary: Summary,
}

/// Misses that have one cause, or the ticks on which the engine fails. The details are the first one's.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AuditFinding {
    /// `miss`, or the [class](crate::Class) of the engine's failure.
    pub class: String,
    /// The part of the law that is to blame.
    pub cause: String,
    /// How many there are.
    pub count: u64,
    /// How many have each value of [some of the log's fields](crate::Gate::by).
    pub by: Groupings,
    /// The tick.
    pub tick: u64,
    /// The unit.
    pub id: Option<u64>,
    /// The first field that differs.
    pub field: String,
    /// Both values of that field.
    pub summary: String,
    /// The log and its line.
    pub seen_in: String,
    /// Where it is saved.
    #[serde(serialize_with = "as_text")]
    pub file: Option<PathBuf>,
    /// The page that draws it.
    #[serde(serialize_with = "as_text")]
    pub page: Option<PathBuf>,
    /// What excuses them: a known finding, or the baseline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub known_as: Option<String>,
}

impl AuditFinding {
    pub(super) fn new(finding: &Finding, first: &Example, by: Groupings) -> Self {
        let Finding { count, field, summary, file, page, known_as, cause, .. } = finding.clone();
        let class = if finding.is_miss() { "miss".to_owned() } else { finding.class.to_string() };
        let (cause, seen_in) = (cause.unwrap_or_default(), one_line(&first.place, 4_096));
        let (tick, id) = (first.tick.tick, first.id);
        Self { class, cause, count, by, tick, id, field, summary, seen_in, file, page, known_as }
    }
}

impl Audit {
    pub(super) fn new(summary: Summary, [findings, known]: [Vec<AuditFinding>; 2]) -> Self {
        let Summary {
            engine,
            compared,
            mended,
            passed_over,
            tolerances,
            seconds,
            errors,
            shortfalls,
            warnings,
            runs,
            report,
            audited,
            ..
        } = summary.clone();
        let Audited {
            exact,
            judged,
            reasons,
            situations,
            readings,
            at_least,
            logs,
            ticks,
            left_out,
            misses,
            ..
        } = audited.unwrap_or_default();
        Self {
            exact,
            judged,
            not_judged: reasons,
            situations,
            findings,
            known,
            mended,
            readings,
            at_least,
            logs,
            ticks,
            passed_over,
            engine,
            compared,
            left_out,
            tolerances,
            errors,
            shortfalls,
            warnings,
            seconds,
            runs,
            report,
            misses,
            summary,
        }
    }

    /// The exit status.
    pub fn status(&self) -> Status {
        self.summary.status()
    }

    /// The result in a line.
    pub fn verdict(&self) -> String {
        self.summary.verdict()
    }
}
