//! What a campaign, or a check, leaves in its folder to be resumed or merged.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::harness::error::Error;
use crate::harness::gate::Shard;
use crate::harness::gate::summary::Summary;
use crate::harness::json;
use crate::harness::store::entry::check_format;
use crate::harness::store::text::read_text;
use crate::harness::store::write::write_atomically;
use crate::harness::text::one_line;
use crate::harness::triage::shelf::FINDINGS;

/// The newest format of an output folder.
const FORMAT: u64 = 1;
/// A timeline that grows past this is thinned, so that the record stays small.
const MAX_SAMPLES: usize = 400;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    format: u64,
    /// Names for the runs that it counts, so that a merge counts none twice.
    pub runs: Vec<String>,
    /// Where generating goes on from. A check and a merge have nothing to go on with.
    pub cursor: Option<Cursor>,
    pub timeline: Vec<Sample>,
    pub summary: Summary,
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

/// How far a campaign had come at one moment.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Sample {
    pub seconds: f64,
    pub compared: u64,
    /// Rules fired, and margins of boundaries landed on.
    pub covered: u64,
    /// Pairs of rules that fired in one turn.
    pub pairs: u64,
    pub findings: u64,
}

impl Record {
    pub fn new(runs: Vec<String>, summary: Summary) -> Self {
        Self { format: FORMAT, runs, cursor: None, timeline: Vec::new(), summary }
    }

    /// Reads the record called `name` in `folder`, which may have been moved since it was written.
    pub fn load(folder: &Path, name: &str) -> Result<Option<Self>, Error> {
        let path = folder.join(name);
        if !path.exists() {
            return Ok(None);
        }
        let refuse = |problem: &dyn ToString| {
            Error::input(path.display(), one_line(&problem.to_string(), 400))
        };
        let text = read_text(&path)?;
        check_format(&mut json::fields(&text).map_err(|e| refuse(&e))?, FORMAT)
            .map_err(|e| refuse(&e))?;
        let mut record: Self =
            json::parse(&mut serde_json::Deserializer::from_str(&text)).map_err(|e| refuse(&e))?;
        record
            .summary
            .findings
            .iter_mut()
            .for_each(|finding| finding.relocate(&folder.join(FINDINGS)));
        Ok(Some(record))
    }

    pub fn save(&self, folder: &Path, name: &str) -> Result<(), Error> {
        write_atomically(&folder.join(name), &json::readable(&json::to_value(self)))
    }

    /// Adds a sample, keeping the early ones, where coverage moves, closer than the late ones.
    pub fn sample(&mut self, sample: Sample) {
        const GROWTH: f64 = 1.03;
        if let [.., before, last] = self.timeline[..]
            && (last.seconds < before.seconds * GROWTH || self.timeline.len() >= MAX_SAMPLES)
        {
            self.timeline.pop();
        }
        self.timeline.push(sample);
    }
}
