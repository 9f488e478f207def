//! Joining the folders of several campaigns or checks.

use std::fs;
use std::path::Path;

use itertools::Itertools;

use super::folder::{Lock, POOL, case_files};
use super::record::{Record, Sample};
use crate::harness::error::Error;
use crate::harness::gate::Gate;
use crate::harness::gate::summary::Summary;
use crate::harness::json::to_line;
use crate::harness::store::read::{CAMPAIGN_FILE, SUMMARY_FILE};
use crate::harness::store::write::{fingerprint, write_atomically};
use crate::harness::triage::shelf::FINDINGS;

impl Gate {
    /// Leaves a check's summary in the output folder, where [`merge`](Self::merge) finds it.
    pub fn save_summary(&self, summary: &Summary) -> Result<(), Error> {
        let run = format!("check {}, shard {}", fingerprint(&to_line(summary)), self.shard);
        Record::new(vec![run], summary.clone()).save(&self.out, SUMMARY_FILE)
    }

    /// Joins `folders` in the output folder, with the campaign that is there already. Counts add up,
    /// findings of one bug become one, and a run that has been counted is not counted again.
    pub fn merge(&self, folders: impl IntoIterator<Item: AsRef<Path>>) -> Result<Summary, Error> {
        let mut parts = Vec::new();
        for folder in folders {
            let folder = folder.as_ref();
            let records = [CAMPAIGN_FILE, SUMMARY_FILE].map(|name| Record::load(folder, name));
            let records: Vec<_> = records.into_iter().flatten_ok().try_collect()?;
            if records.is_empty() {
                let problem = format!(
                    "no {CAMPAIGN_FILE} or {SUMMARY_FILE}: expected the --out of `fuzz` or `check`"
                );
                return Err(Error::input(folder.display(), problem));
            }
            parts.extend(records.into_iter().map(|record| (folder.to_owned(), record)));
        }
        let _lock = Lock::take(&self.out)?;
        let stored = Record::load(&self.out, CAMPAIGN_FILE)?;
        let mut whole = stored.unwrap_or_else(|| Record::new(Vec::new(), Summary::default()));
        for (folder, mut part) in parts {
            [FINDINGS, POOL]
                .iter()
                .try_for_each(|inner| copy(&folder.join(inner), &self.out.join(inner)))?;
            part.summary
                .findings
                .iter_mut()
                .for_each(|found| found.relocate(&self.out.join(FINDINGS)));
            if part.runs.iter().any(|run| whole.runs.contains(run)) {
                self.progress
                    .announce(&format!("{}: its cases are counted already", folder.display()));
                part.summary
                    .findings
                    .retain(|new| !whole.summary.findings.iter().any(|old| old.is_same_bug(new)));
                whole.summary.findings.append(&mut part.summary.findings);
            } else {
                join(&mut whole, part);
            }
        }
        self.conclude(whole)
    }
}

fn join(whole: &mut Record, part: Record) {
    let (ours, theirs) = (&mut whole.summary, part.summary);
    if whole.runs.is_empty() {
        (ours.seed, ours.engine) = (theirs.seed, theirs.engine);
    } else {
        ours.seed = ours.seed.filter(|&seed| Some(seed) == theirs.seed);
        if !ours.engine.split(" and ").contains(theirs.engine.as_str()) {
            ours.engine += &format!(" and {}", theirs.engine);
        }
    }
    ours.seconds += theirs.seconds;
    theirs.kinds.into_iter().for_each(|tally| ours.absorb(tally));
    for (list, more) in [
        (&mut ours.shortfalls, theirs.shortfalls),
        (&mut ours.kinds_not_served, theirs.kinds_not_served),
    ] {
        *list = list.drain(..).chain(more).unique().collect();
    }
    for finding in theirs.findings {
        match ours.findings.iter_mut().find(|known| known.is_same_bug(&finding)) {
            Some(known) => known.absorb(finding),
            None => ours.findings.push(finding),
        }
    }
    whole.runs.extend(part.runs);
    // The runs are laid end to end. Each may reach what the other did not, so coverage is a floor.
    let before = whole.timeline.last().copied();
    for sample in part.timeline {
        whole.sample(before.map_or(sample, |before| Sample {
            seconds: before.seconds + sample.seconds,
            compared: before.compared + sample.compared,
            covered: before.covered.max(sample.covered),
            pairs: before.pairs.max(sample.pairs),
            findings: before.findings.max(sample.findings),
        }));
    }
}

/// Files are named by what they hold, so one that is there already needs no copying.
fn copy(from: &Path, to: &Path) -> Result<(), Error> {
    for file in case_files(from)? {
        let copy = to.join(file.strip_prefix(from).unwrap_or(&file));
        if !copy.exists() {
            write_atomically(&copy, &fs::read_to_string(&file).map_err(Error::io(&file))?)?;
        }
    }
    Ok(())
}
