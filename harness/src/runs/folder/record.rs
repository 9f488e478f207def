//! What a run leaves in its folder to be resumed or merged.

use std::collections::BTreeMap;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use twinstep_observe::limits::Invalid;

use super::format_1;
use crate::base::documents::read_at_most;
use crate::base::error::Error;
use crate::base::json::{self, Fields};
use crate::base::text::one_line;
use crate::base::write::{move_aside, remove, write_atomically};
use crate::evidence::Evidence;
use crate::evidence::run::RunId;
use crate::evidence::shard::Shard;
use crate::evidence::summary::Summary;
use crate::evidence::timeline::Timeline;
use crate::store::FINDINGS;
use crate::store::entry::check_format;
use crate::store::read::{CAMPAIGN_FILE, SUMMARY_FILE};

/// The names of a folder's record. Where it has both, they hold the same.
pub const RECORDS: [&str; 2] = [CAMPAIGN_FILE, SUMMARY_FILE];

/// The newest format of an output folder.
const FORMAT: u64 = 2;
/// A record of format 1 grew with its runs. This is room for over ten thousand.
const MAX_BYTES: usize = 1 << 30;
/// No run has had more time than this, or more cases.
const MAX_SECONDS: f64 = 1e10;
const MAX_CASE_NUMBER: u64 = 1 << 53;

#[derive(Clone, Debug, Default)]
pub struct Record {
    pub evidence: Evidence,
    /// Where the folder's campaign goes on from, if it has had one.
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
    /// The kinds on which it was spent. Time spent on others does not count, since tests share a folder.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub kinds: Vec<String>,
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
    /// All that `folder` has on record. It may have been moved since. `warn` hears of each impossible
    /// value that is put right.
    pub fn load(folder: &Path, warn: &dyn Fn(String)) -> Result<Self, Error> {
        let mut whole = Self::default();
        for name in RECORDS {
            let mut earlier = Self::read(folder, &aside(name), warn)?;
            earlier.iter_mut().for_each(|record| record.evidence.supersede_all());
            for record in Self::read(folder, name, warn)?.into_iter().chain(earlier) {
                whole.evidence.join(record.evidence);
                whole.cursor = whole.cursor.or(record.cursor);
            }
        }
        Ok(whole)
    }

    /// Takes the verdict away from a record that cannot be replaced, and keeps what else it knows.
    pub fn set_aside(folder: &Path) {
        RECORDS
            .iter()
            .for_each(|name| drop(move_aside(&folder.join(name), &folder.join(aside(name)))));
    }

    fn read(folder: &Path, name: &str, warn: &dyn Fn(String)) -> Result<Option<Self>, Error> {
        let path = folder.join(name);
        if !path.exists() {
            return Ok(None);
        }
        let refuse = |problem: &dyn ToString| {
            let problem = one_line(&problem.to_string(), 400);
            Error::input(
                path.display(),
                format!(
                    "{problem}. It is left as it is, since it is no record that can be read; move it, or give another --out"
                ),
            )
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
        fn old<T: DeserializeOwned>(fields: &mut Fields, name: &str) -> Result<T, Invalid> {
            let mut value = part(fields, name)?;
            format_1::rename_fields(&mut value);
            json::parse_text(&value.to_string()).map_err(|invalid| invalid.inside(name))
        }
        let fields = &mut fields;
        let evidence = match check_format(fields, FORMAT)? {
            1 => match old::<Option<format_1::Evidence>>(fields, "evidence")? {
                Some(evidence) => evidence.into(),
                None => {
                    let (summary, runs) =
                        (old(fields, "summary")?, part::<Vec<_>>(fields, "runs")?);
                    format_1::of_summary(&runs, summary, part(fields, "timeline")?)
                }
            },
            _ => part::<Evidence>(fields, "evidence")?,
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

    /// Writes it as `name`, and under the other name if the folder has that too.
    pub fn save(&self, folder: &Path, name: &str, summary: &Summary) -> Result<(), Error> {
        let runs = self.evidence.in_order().into_iter();
        let runs = runs.filter(|run| summary.runs.iter().any(|listed| listed.id == run.id));
        let stored = Stored {
            format: FORMAT,
            runs: runs.flat_map(|run| run.ids()).collect(),
            cursor: &self.cursor,
            timeline: self.evidence.timeline(),
            summary,
            evidence: &self.evidence,
        };
        let text = json::readable(&json::to_value(&stored));
        for each in RECORDS.into_iter().filter(|&each| each == name || folder.join(each).exists()) {
            write_atomically(&folder.join(each), &text)?;
        }
        let earlier = RECORDS.map(|name| folder.join(aside(name)));
        earlier.iter().filter(|it| it.exists()).try_for_each(|it| remove(it))
    }
}

fn aside(name: &str) -> String {
    format!(".earlier-{name}")
}
