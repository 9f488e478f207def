//! A run in progress: its workers and its triage, which add what they learn to its ledger. A check,
//! a replay and a campaign differ only in the rounds that they ask of it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::folder::ledger::Ledger;
use super::gate::Gate;
use super::round::{Backlog, Bounds, Round, Shared, Source};
use super::supervise::Supervisor;
use super::vet;
use super::worker::Worker;
use crate::base::error::Error;
use crate::base::job::{Watch, on_threads};
use crate::compare::pair::Pair;
use crate::model::any_kind::AnyKind;
use crate::model::evidence::run::Ending;
use crate::model::tally::KindTally;
use crate::subjects::protocol::Greeting;
use crate::triage::Triage;
use crate::triage::examine::Examiner;

pub struct Run<'a> {
    pub gate: &'a Gate,
    pub ledger: &'a Ledger,
    pub greeting: Greeting,
    pub triage: Triage<'a>,
    pub watch: Watch,
    workers: Vec<Worker>,
    supervisor: Supervisor<'a>,
    /// Whether the engine fails on everything, so that its failures need not be told apart.
    pub is_hopeless: bool,
}

impl<'a> Run<'a> {
    /// Starts the engine, and records what it says of itself.
    pub fn open(gate: &'a Gate, ledger: &'a Ledger) -> Result<Self, Error> {
        gate.registry.select(&gate.kinds)?.iter().try_for_each(vet::declarations)?;
        let pair = gate.start_engine()?;
        let greeting = pair.engine.greeting.clone();
        let mut workers = (0..gate.jobs).map(|_| Worker::default()).collect_vec();
        workers[0].pair = Some(pair);
        let record = &mut ledger.book().run;
        record.engine = Some(greeting.name.clone());
        record.unknown_kinds = greeting.unknown_kinds(&gate.registry.kind_names());
        record.duties.iter_mut().for_each(|duty| duty.served = greeting.serves(&duty.kind));
        let (triage, watch) = (gate.triage(&greeting.name), gate.watch());
        let supervisor = Supervisor::new(gate, ledger);
        Ok(Self { gate, ledger, greeting, triage, watch, workers, supervisor, is_hopeless: false })
    }

    /// Those of `kinds` that the engine lists, if their cases of `seed` can be saved. Each gets a row
    /// of counts.
    pub fn served(&self, mut kinds: Vec<AnyKind>, seed: u64) -> Result<Vec<AnyKind>, Error> {
        kinds.retain(|kind| self.greeting.serves(kind.name));
        let (scope, is_program) = (&self.greeting.scope, self.gate.engine.is_program());
        kinds.iter().try_for_each(|kind| vet::types(kind, seed, scope, is_program))?;
        self.ledger.book().run.tallies = kinds.iter().map(KindTally::new).collect();
        Ok(kinds)
    }

    /// From `deadline` on, nothing waits for the engine any more.
    pub fn end_by(&mut self, deadline: Instant) {
        self.watch = self.watch.until(deadline);
        let pairs = self.workers.iter_mut().flat_map(|worker| &mut worker.pair);
        pairs.for_each(|pair| pair.set_watch(&self.watch));
    }

    /// Whether to go on with further cases. An interruption is an error.
    pub fn goes_on(&self) -> Result<bool, Error> {
        if self.gate.progress.interrupted() {
            return Err(Error::Interrupted);
        }
        if self.has_failed_fast() {
            self.ledger.book().run.ending = Ending::FailedFast;
        }
        Ok(!self.has_failed_fast())
    }

    pub fn has_failed_fast(&self) -> bool {
        self.gate.fail_fast && !self.triage.findings.is_empty()
    }

    /// How many cases the engine has answered in time, and how many it has not.
    pub fn answers_and_losses(&self) -> (u64, u64) {
        self.workers.iter().fold((0, 0), |sum, it| (sum.0 + it.answers, sum.1 + it.losses))
    }

    /// Compares the first items of `backlog`, and gives the time that was lost to the engine.
    pub fn round(
        &mut self,
        source: &Arc<dyn Source>,
        backlog: &mut Backlog,
        bounds: Bounds,
    ) -> Result<Duration, Error> {
        let busy = backlog.len().min(self.workers.len() as u64) as usize;
        let (gate, ledger) = (self.gate, self.ledger);
        let shared = Shared { gate, ledger, watch: &self.watch, triage: &self.triage };
        let round = Round::new(shared, source, backlog, bounds);
        let work = |worker: &mut Worker, in_flight| {
            let done = std::iter::from_fn(|| round.claim())
                .try_for_each(|block| worker.work(&round, block, &in_flight));
            done.inspect_err(|_| round.close())
        };
        let jobs = self.workers[..busy].iter_mut().enumerate().map(|(job, worker)| {
            let in_flight = self.supervisor.in_flight(job);
            (job, || work(worker, in_flight))
        });
        let jobs = jobs.collect_vec();
        let results = self.supervisor.run(jobs);
        let lost = round.lost();
        self.take_tallies();
        let sorted = self.sort_out();
        results.into_iter().try_for_each(|result| result).and(sorted).map(|()| lost)
    }

    fn take_tallies(&mut self) {
        let tallies = &mut self.ledger.book().run.tallies;
        let new = self.workers.iter_mut().flat_map(|worker| worker.tallies.drain(..));
        new.for_each(|tally| tally.add_to(tallies));
        let order = self.gate.registry.kind_names();
        tallies.sort_by_key(|tally| order.iter().position(|&name| name == tally.kind));
    }

    /// Triages the round's failures in the order of their cases.
    fn sort_out(&mut self) -> Result<(), Error> {
        let mut seen = Vec::new();
        for (number, worker) in self.workers.iter_mut().enumerate() {
            seen.extend(worker.seen.drain(..).map(|seen| (number, seen)));
        }
        seen.sort_by_key(|(_, seen)| seen.item);
        seen.truncate(if self.gate.fail_fast { 1 } else { usize::MAX });
        let (mut ended, mut watch, mut lenders) = (Ok(()), self.watch.clone(), Vec::new());
        let has_failures = !seen.is_empty();
        for (number, seen) in seen {
            let alike = || self.triage.with_symptom(&seen.failed).filter(|_| self.is_hopeless);
            if let Some(place) = self.triage.place_of(&seen.failed).or_else(alike) {
                self.triage.count(place, seen.failed);
                continue;
            }
            let Worker { pair, log, .. } = &mut self.workers[number];
            let pair = pair.as_mut().expect("it was this engine that failed");
            let mut examiner = Examiner::new(pair, &watch, self.gate.shrink_budget);
            let known = self.triage.findings.len();
            let admit =
                || self.triage.admit(seen.failed, &log.stretch(seen.earlier), &mut examiner);
            let admitted = self.supervisor.run_one(number, admit);
            lenders.push(number);
            if admitted.is_err() {
                // The others are still recorded, as they were seen.
                watch = watch.until(Instant::now());
            }
            ended = ended.and(admitted);
            if self.triage.findings.len() > known {
                ended = ended.and(self.publish());
            }
        }
        for number in lenders.into_iter().unique() {
            let worker = &mut self.workers[number];
            worker.pair.iter_mut().for_each(|pair| pair.reset());
            worker.log.restart();
        }
        self.workers.iter_mut().for_each(|worker| worker.log.trim());
        if has_failures { ended.and(self.end_triage()) } else { ended }
    }

    fn publish(&self) -> Result<(), Error> {
        let mut book = self.ledger.book();
        book.set_findings(&self.triage.findings);
        book.save()
    }

    /// Records that no failure waits for triage, and only then removes the spare files.
    pub fn end_triage(&self) -> Result<(), Error> {
        self.gate.progress.doing("");
        let mut book = self.ledger.book();
        for error in self.triage.files.take_errors() {
            book.run.warn(format!("not saved: {error}"));
        }
        let is_news = book.set_findings(&self.triage.findings) | !book.untriaged.is_empty();
        book.untriaged.clear();
        if is_news {
            book.save()?;
        }
        if book.is_open() {
            self.triage.sweep();
        }
        Ok(())
    }

    /// Lends out the first engine and the triage, before or after the rounds.
    pub fn with_engine<T: Send>(
        &mut self,
        work: impl FnOnce(&mut Pair, &mut Triage) -> T + Send,
    ) -> T {
        let worker = &mut self.workers[0];
        let pair = worker.pair.as_mut().expect("the first engine has started");
        pair.in_flight = self.supervisor.in_flight(0);
        let result = self.supervisor.run_one(0, || work(pair, &mut self.triage));
        pair.set_watch(&self.watch);
        pair.reset();
        worker.log.restart();
        result
    }
}

impl Drop for Run<'_> {
    fn drop(&mut self) {
        let mut pairs = self.workers.drain(..).flat_map(|worker| worker.pair).collect_vec();
        // Processes end alike, so one warning stands for all.
        let warning =
            on_threads(&mut pairs, |pair| pair.engine.finish()).into_iter().flatten().next();
        warning.into_iter().for_each(|warning| self.ledger.warn(warning));
    }
}
