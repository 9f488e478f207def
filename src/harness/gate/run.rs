//! A run in progress: its workers, its findings and its counts. A check, a replay and a campaign
//! differ only in the rounds that they ask of it.

use std::ops::Range;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::Gate;
use super::round::{Bounds, Round, Source};
use super::summary::Summary;
use super::tally::KindTally;
use super::worker::Worker;
use crate::harness::erased::KindRef;
use crate::harness::error::Error;
use crate::harness::job::on_threads;
use crate::harness::subject::protocol::Greeting;
use crate::harness::triage::Triage;

/// The most tickets in a round, for each job.
const ROUND_PER_JOB: u64 = 1_024;
/// An engine that hangs on every tenth case would take days to get through the gate. A stage is
/// given up after this many time-outs' worth of hangs and restarts.
const TIMEOUTS_TO_LOSE: u32 = 12;
const LEAST_TO_LOSE: Duration = Duration::from_secs(120);

pub struct Run<'a> {
    pub gate: &'a Gate,
    pub greeting: Greeting,
    pub triage: Triage<'a>,
    /// All but the findings and the time.
    pub summary: Summary,
    workers: Vec<Worker>,
    start: Instant,
}

impl<'a> Run<'a> {
    /// Starts the engine.
    pub fn open(gate: &'a Gate) -> Result<Self, Error> {
        let start = Instant::now();
        let subject = gate.start_engine()?;
        let greeting = subject.greeting().clone();
        let mut workers = (0..gate.jobs).map(|_| Worker::default()).collect_vec();
        workers[0].subject = Some(subject);
        let summary = Summary { engine: greeting.name.clone(), ..Summary::default() };
        Ok(Self { gate, triage: gate.triage(&greeting.name), greeting, summary, workers, start })
    }

    /// Those of `kinds` that the engine lists. The summary gets a row for each, and names the rest.
    pub fn served(&mut self, kinds: Vec<KindRef>) -> Vec<KindRef> {
        let (served, left): (Vec<_>, Vec<_>) =
            kinds.into_iter().partition(|k| self.greeting.serves(k.name));
        self.summary.kinds_not_served = left.iter().map(|kind| kind.name.to_owned()).collect();
        served.iter().for_each(|kind| self.summary.absorb(KindTally::new(kind)));
        served
    }

    /// Whether the run is to end before its cases do.
    pub fn is_over(&self) -> bool {
        self.gate.progress.interrupted() || self.gate.fail_fast && !self.triage.findings.is_empty()
    }

    /// Compares `count` tickets, unless the run ends first or the engine wastes too much time.
    pub fn stage(&mut self, name: &str, source: &dyn Source, count: u64) -> Result<(), Error> {
        let mut may_lose =
            self.gate.engine.timeout().saturating_mul(TIMEOUTS_TO_LOSE).max(LEAST_TO_LOSE);
        let mut next = 0;
        while next < count && !self.is_over() {
            let bounds = Bounds { may_lose: Some(may_lose), ..Bounds::default() };
            let lost;
            (next, lost) = self.round(source, next..count, bounds)?;
            may_lose = may_lose.saturating_sub(lost);
            if may_lose.is_zero() {
                let why = "the engine's hangs and restarts were taking too long";
                self.summary.shortfalls.push(format!("{name}: stopped early, because {why}"));
                break;
            }
        }
        Ok(())
    }

    /// Compares the first of `tickets`, and gives the next ticket and the time lost to the engine.
    pub fn round(
        &mut self,
        source: &dyn Source,
        tickets: Range<u64>,
        bounds: Bounds,
    ) -> Result<(u64, Duration), Error> {
        let end =
            tickets.end.min(tickets.start.saturating_add(ROUND_PER_JOB * self.gate.jobs as u64));
        let round = Round::new(self.gate, source, &self.triage, tickets.start..end, bounds);
        let busy = self.workers.len().min((end - tickets.start) as usize);
        let results = on_threads(&mut self.workers[..busy], |worker| {
            let done = std::iter::from_fn(|| round.claim())
                .try_for_each(|block| worker.work(&round, block));
            done.inspect_err(|_| round.close())
        });
        let reached = (round.reached(), round.lost());
        let sorted = self.sort_out();
        results.into_iter().try_for_each(|result| result).and(sorted).map(|()| reached)
    }

    fn sort_out(&mut self) -> Result<(), Error> {
        let mut seen = Vec::new();
        for (number, worker) in self.workers.iter_mut().enumerate() {
            worker.tallies.drain(..).for_each(|tally| self.summary.absorb(tally));
            seen.extend(worker.seen.drain(..).map(|seen| (number, seen)));
        }
        seen.sort_by_key(|(_, seen)| seen.ticket);
        seen.truncate(if self.gate.fail_fast { 1 } else { usize::MAX });
        for (worker, seen) in seen {
            self.triage.admit(seen.sighting, &self.workers[worker].log[seen.earlier])?;
        }
        self.gate.progress.doing("");
        self.workers.iter_mut().for_each(Worker::trim_log);
        self.triage.sweep();
        let unsaved =
            self.triage.shelf.take_errors().into_iter().map(|e| format!("not saved: {e}"));
        self.summary.warnings.extend(unsaved);
        Ok(())
    }

    /// Goes on from the counts and the findings of an earlier run.
    pub fn resume(&mut self, earlier: Summary) {
        self.summary.seconds = earlier.seconds;
        earlier.kinds.into_iter().for_each(|tally| self.summary.absorb(tally));
        self.triage.findings = earlier.findings;
    }

    pub fn seconds(&self) -> f64 {
        self.summary.seconds + self.start.elapsed().as_secs_f64()
    }

    /// The summary as it stands.
    pub fn so_far(&self) -> Summary {
        Summary {
            seconds: self.seconds(),
            findings: self.triage.findings.clone(),
            ..self.summary.clone()
        }
    }

    /// The summary, given how the work ended. An engine that will not start again cuts a run short,
    /// but what it had found stands.
    pub fn close(self, ended: Result<(), Error>) -> Result<Summary, Error> {
        let mut summary = self.so_far();
        match ended {
            Err(Error::Unverified(why)) => summary.shortfalls.push(why),
            other => other?,
        }
        summary.require_comparisons(self.gate.max_unsupported);
        Ok(summary)
    }
}
