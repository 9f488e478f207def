//! The night run: guided, resumable, and flat in memory and on disk.
//!
//! The kinds take turns in slices of time. Each slice is a round of the gate, so failures are rerun,
//! shrunk and grouped as in a check, and the record is saved between slices.

mod folder;
mod guide;
mod merge;
mod pool;
mod record;
mod report;

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use folder::{Lock, REPORT, case_files};
use itertools::Itertools;
use pool::Pool;
use record::{Cursor, Record, Sample};

use super::error::Error;
use super::gate::Gate;
use super::gate::check::Seeded;
use super::gate::round::Bounds;
use super::gate::run::Run;
use super::gate::summary::Summary;
use super::job::after;
use super::store::read::CAMPAIGN_FILE;
use super::store::write::write_atomically;
use super::triage::Sighting;
use super::triage::examine::Recurrence;
use super::triage::shelf::{FINDINGS, ORIGINAL};

const SLICE: Duration = Duration::from_secs(1);
const SAVE_EVERY: Duration = Duration::from_secs(1);

impl Gate {
    /// Runs a campaign in the output folder for `duration`, less the time that an interrupted
    /// campaign in that folder has had. The summary covers all that the folder has seen.
    pub fn fuzz(&self, duration: Duration) -> Result<Summary, Error> {
        let kinds = self.registry.select(&self.kinds)?;
        let _lock = Lock::take(&self.out)?;
        let stored = Record::load(&self.out, CAMPAIGN_FILE)?;
        self.progress.begin("fuzz", None);
        let mut run = Run::open(self)?;
        let mut record = stored.unwrap_or_else(|| Record::new(Vec::new(), Summary::default()));
        let cursor = self.cursor(&mut record);
        run.resume(std::mem::take(&mut record.summary));
        run.summary.seed = Some(cursor.seed);
        let (seed, shard, scope) = (cursor.seed, cursor.shard, run.greeting.scope);
        let open =
            |kind| Pool::open(&self.registry, &self.out, Seeded { kind, seed, shard, scope });
        let pools = run.served(kinds).into_iter().map(open).try_collect()?;
        let mut campaign = Campaign { gate: self, run, record, cursor, pools };
        let ended = campaign.take_stock().and_then(|()| campaign.work(duration));
        let saved = campaign.save();
        let Campaign { run, mut record, .. } = campaign;
        record.summary = run.close(ended.and(saved))?;
        self.conclude(record)
    }

    /// Where a campaign or a merge writes its HTML report.
    pub fn report_path(&self) -> PathBuf {
        self.out.join(REPORT)
    }

    fn conclude(&self, record: Record) -> Result<Summary, Error> {
        record.save(&self.out, CAMPAIGN_FILE)?;
        write_atomically(&self.report_path(), &report::render(&record))?;
        Ok(record.summary)
    }

    /// The stored cursor, unless another seed or shard is asked for.
    fn cursor(&self, record: &mut Record) -> Cursor {
        let is_wanted =
            |at: &Cursor| at.shard == self.shard && self.seed.is_none_or(|seed| seed == at.seed);
        record.cursor.take().filter(is_wanted).unwrap_or_else(|| {
            // Small enough to read out, and to survive a JSON reader that has only doubles.
            let fresh = || RandomState::new().hash_one(()) % 1_000_000_000_000;
            let (seed, shard) = (self.seed.unwrap_or_else(fresh), self.shard);
            record.runs.push(format!("campaign {}, shard {shard} of seed {seed}", fresh()));
            Cursor { seed, shard, next: Default::default(), unfinished_seconds: 0.0 }
        })
    }
}

struct Campaign<'a> {
    gate: &'a Gate,
    run: Run<'a>,
    record: Record,
    cursor: Cursor,
    pools: Vec<Pool>,
}

impl Campaign<'_> {
    /// Drops the findings that the engine no longer has, so that they hide no new bug, and triages
    /// the cases that a killed run saved but did not get to.
    fn take_stock(&mut self) -> Result<(), Error> {
        let (gate, triage) = (self.gate, &mut self.run.triage);
        let mut mended = Vec::new();
        for finding in triage.findings.iter().filter(|found| found.recurrence != Recurrence::Flaky)
        {
            let entry =
                finding.file.as_ref().and_then(|file| gate.registry.read(file).next()?.ok());
            if entry.map(|entry| triage.examiner.passes(&entry)).transpose()? == Some(true) {
                gate.progress.announce(&format!("mended since the last run: {}", finding.title()));
                mended.push(finding.file.clone());
            }
        }
        let known = triage.findings.iter().filter_map(|found| found.original.clone()).collect_vec();
        triage.findings.retain(|finding| !mended.contains(&finding.file));
        let is_stray =
            |file: &PathBuf| file.to_string_lossy().ends_with(ORIGINAL) && !known.contains(file);
        for file in case_files(&gate.out.join(FINDINGS))?.into_iter().filter(is_stray) {
            let Some(entry) = gate.registry.read(&file).next().transpose()? else { continue };
            if let Some(failure) = triage.examiner.afresh(&entry)? {
                let source = entry.note.clone().unwrap_or_else(|| file.display().to_string());
                triage.admit(Sighting::new(entry.case.into(), failure, 0, source), &[])?;
            }
        }
        triage.sweep();
        self.save()
    }

    fn work(&mut self, duration: Duration) -> Result<(), Error> {
        let had = Duration::try_from_secs_f64(self.cursor.unfinished_seconds).unwrap_or_default();
        // One that was cut off on the finishing line, or is now asked for less, starts over.
        let had = if had < duration { had } else { Duration::ZERO };
        let (start, end) = (Instant::now(), after(duration - had));
        let (compared_before, mut saved_at) = (self.run.summary.compared, start);
        // Even a very short campaign gets round to every kind.
        let slice = SLICE.min((duration - had) / (2 * self.pools.len().max(1) as u32));
        for turn in (0..self.pools.len()).cycle() {
            if Instant::now() >= end || self.run.is_over() {
                break;
            }
            let findings_before = self.run.triage.findings.len();
            self.slice(turn, after(slice), end)?;
            self.cursor.unfinished_seconds = (had + start.elapsed()).as_secs_f64();
            if saved_at.elapsed() >= SAVE_EVERY || self.run.triage.findings.len() > findings_before
            {
                self.save()?;
                saved_at = Instant::now();
            }
            let pace = (self.run.summary.compared - compared_before) as f64
                / start.elapsed().as_secs_f64();
            self.show(end.saturating_duration_since(Instant::now()), pace);
        }
        if Instant::now() >= end {
            self.cursor.unfinished_seconds = 0.0;
        }
        Ok(())
    }

    fn slice(&mut self, turn: usize, close_at: Instant, end: Instant) -> Result<(), Error> {
        let pool = &mut self.pools[turn];
        let next = self.cursor.next.entry(pool.seeded.kind.name.to_owned()).or_default();
        let bounds = Bounds { close_at: Some(close_at), call_off_at: Some(end), may_lose: None };
        let findings_before = self.run.triage.findings.len();
        while Instant::now() < close_at.min(end)
            && !self.run.is_over()
            && self.run.triage.findings.len() == findings_before
        {
            (*next, _) = self.run.round(pool, *next..u64::MAX / 2, bounds)?;
            pool.keep_news()?;
        }
        Ok(())
    }

    fn sample(&self) -> Sample {
        let summary = &self.run.summary;
        Sample {
            seconds: self.run.seconds(),
            compared: summary.compared,
            covered: summary.coverage().0,
            pairs: self.pools.iter().map(Pool::pairs).sum(),
            findings: self.run.triage.findings.len() as u64,
        }
    }

    fn save(&mut self) -> Result<(), Error> {
        self.record.sample(self.sample());
        self.record.cursor = Some(self.cursor.clone());
        self.record.summary = self.run.so_far();
        self.record.save(&self.gate.out, CAMPAIGN_FILE)
    }

    fn show(&self, left: Duration, pace: f64) {
        let Sample { compared, covered, pairs, findings, .. } = self.sample();
        let left = humantime::format_duration(Duration::from_secs(left.as_secs()));
        self.gate.progress.standing(&format!(
            "{left} left, {compared} compared, {pace:.0}/s, coverage {covered}/{} and {pairs} pairs, {}",
            self.run.summary.coverage().1,
            super::text::counted(findings, "finding"),
        ));
    }
}
