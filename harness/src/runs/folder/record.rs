//! What a run leaves in its folder to be resumed or merged.

use std::collections::BTreeMap;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use twinstep_observe::limits::Invalid;

use super::summary_only;
use crate::base::documents::read_at_most;
use crate::base::error::Error;
use crate::base::json::{self, Fields};
use crate::base::text::one_line;
use crate::base::write::write_atomically;
use crate::model::evidence::Evidence;
use crate::model::evidence::run::RunId;
use crate::model::evidence::timeline::Timeline;
use crate::model::shard::Shard;
use crate::model::store::FINDINGS;
use crate::model::store::entry::check_format;
use crate::model::summary::Summary;

/// The newest format of an output folder.
const FORMAT: u64 = 1;
/// A record grows with its runs. This is room for over ten thousand.
const MAX_BYTES: usize = 1 << 30;
/// No run has had more time than this, or more cases.
const MAX_SECONDS: f64 = 1e10;
const MAX_CASE_NUMBER: u64 = 1 << 53;

#[derive(Clone, Debug, Default)]
pub struct Record {
    pub evidence: Evidence,
    /// Where generating goes on from. A check and a merge have nothing to go on with.
    pub cursor: Option<Cursor>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cursor {
    pub seed: u64,
    pub shard: Shard,
    /// The number of each kind's next case.
    pub next: BTreeMap<String, u64>,
    /// The time spent since the campaign last ran to its end.
    pub unfinished_seconds: f64,
}

/// The file. Its `runs`, `timeline` and `summary` follow from its evidence, and are there for people
/// and their scripts. They are read only where there is no evidence.
#[derive(Serialize)]
struct Stored<'a> {
    format: u64,
    runs: Vec<&'a RunId>,
    cursor: &'a Option<Cursor>,
    timeline: Timeline,
    summary: &'a Summary,
    evidence: &'a Evidence,
}

impl Record {
    /// Reads the record called `name` in `folder`, which may have been moved since it was written.
    /// `warn` hears of each impossible value that it puts right.
    pub fn load(folder: &Path, name: &str, warn: &dyn Fn(String)) -> Result<Option<Self>, Error> {
        let path = folder.join(name);
        if !path.exists() {
            return Ok(None);
        }
        let refuse = |problem: &dyn ToString| {
            Error::input(path.display(), one_line(&problem.to_string(), 400))
        };
        let text = read_at_most(&path, MAX_BYTES)?;
        let fields = json::fields(&text).map_err(|e| refuse(&e))?;
        let mut record = Self::parse(fields).map_err(|e| refuse(&e))?;
        record.evidence.relocate(&folder.join(FINDINGS));
        record.repair(&|problem| warn(format!("{}: {problem}, so 0 is used", path.display())));
        Ok(Some(record))
    }

    fn parse(mut fields: Fields) -> Result<Self, Invalid> {
        fn part<T: DeserializeOwned>(fields: &mut Fields, name: &str) -> Result<T, Invalid> {
            json::parse_data(json::take(fields, name).unwrap_or(RawValue::NULL))
                .map_err(|invalid| invalid.inside(name))
        }
        let fields = &mut fields;
        check_format(fields, FORMAT)?;
        let evidence = match part::<Option<Evidence>>(fields, "evidence")? {
            Some(evidence) => evidence,
            None => {
                let (summary, runs) = (part(fields, "summary")?, part::<Vec<_>>(fields, "runs")?);
                summary_only::evidence(&runs, summary, part(fields, "timeline")?)
            }
        };
        if let Some((id, _)) = evidence.runs.iter().find(|(id, run)| **id != run.id) {
            return Err(Invalid::new("evidence.runs", format!("`{id}` holds another run")));
        }
        Ok(Self { evidence, cursor: part(fields, "cursor")? })
    }

    /// No verdict rests on a time or on a case's number, so a bad one need not cost a night.
    fn repair(&mut self, warn: &dyn Fn(String)) {
        let repair_time = |field: &str, seconds: &mut f64| {
            if !(0.0..=MAX_SECONDS).contains(seconds) {
                warn(format!("{field}: {seconds:e} is outside 0..={MAX_SECONDS:e}"));
                *seconds = 0.0;
            }
        };
        for run in self.evidence.runs.values_mut() {
            repair_time("seconds", &mut run.seconds);
            run.timeline.0.retain(|sample| (0.0..=MAX_SECONDS).contains(&sample.seconds));
        }
        let Some(cursor) = &mut self.cursor else { return };
        repair_time("cursor.unfinished_seconds", &mut cursor.unfinished_seconds);
        for (kind, next) in cursor.next.iter_mut().filter(|(_, next)| **next > MAX_CASE_NUMBER) {
            warn(format!("cursor.next.{kind}: {next} is outside 0..={MAX_CASE_NUMBER}"));
            *next = 0;
        }
    }

    /// A record of the check that `summary` is of.
    pub fn of_summary(summary: &Summary, shard: Shard) -> Self {
        Self { evidence: summary_only::of_check(summary, shard), cursor: None }
    }

    pub fn save(&self, folder: &Path, name: &str, summary: &Summary) -> Result<(), Error> {
        let runs = self.evidence.in_order();
        let runs = runs.iter().filter(|run| !self.evidence.replaced.contains(&run.id));
        let stored = Stored {
            format: FORMAT,
            runs: runs.flat_map(|run| run.ids()).collect(),
            cursor: &self.cursor,
            timeline: self.evidence.timeline(),
            summary,
            evidence: &self.evidence,
        };
        write_atomically(&folder.join(name), json::readable(&json::to_value(&stored)))
    }
}
