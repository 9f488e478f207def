//! A run in progress: its workers and its triage, which add what they learn to its ledger. A check,
//! a replay and a campaign differ only in the rounds that they ask of it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::folder::ledger::Ledger;
use super::gate::Gate;
use super::round::{Backlog, Bounds, Round, Shared, Source};
use super::sides::has_nothing_to_compare;
use super::supervise::Supervisor;
use super::vet;
use super::worker::Worker;
use crate::base::error::Error;
use crate::base::job::{Watch, on_threads};
use crate::compare::failure::Failure;
use crate::compare::pair::Pair;
use crate::model::any_kind::AnyKind;
use crate::model::evidence::run::Ending;
use crate::model::finding::Finding;
use crate::model::tally::KindTally;
use crate::model::terms::Terms;
use crate::subjects::engine::Engine;
use crate::subjects::fault::Side;
use crate::subjects::protocol::Greeting;
use crate::triage::examine::Examiner;
use crate::triage::{FailedCase, Triage};

pub struct Run<'a> {
    pub gate: &'a Gate,
    pub ledger: &'a Ledger,
    /// What both sides take.
    pub greeting: Greeting,
    pub engine_greeting: Greeting,
    terms: Terms,
    pub triage: Triage<'a>,
    pub watch: Watch,
    workers: Vec<Worker>,
    supervisor: Supervisor<'a>,
    /// Whether the engine fails on everything, so that its failures need not be told apart.
    pub is_hopeless: bool,
}

impl<'a> Run<'a> {
    /// Starts both sides, records what they say of themselves, and learns the known bugs.
    pub fn open(gate: &'a Gate, ledger: &'a Ledger) -> Result<Self, Error> {
        let kinds = gate.registry.select(&gate.kinds)?;
        kinds.iter().try_for_each(vet::declarations)?;
        let pair = gate.start_sides()?;
        let (greeting, engine_greeting, terms) =
            (pair.greeting(), pair.engine.greeting.clone(), pair.terms.clone());
        let is_empty =
            |kind: &&AnyKind| !gate.kinds.is_empty() && has_nothing_to_compare(kind, &terms);
        if let Some(kind) = kinds.iter().find(is_empty) {
            return Err(Error::Usage(format!(
                "the outcome of `{}` has none of the fields that are compared",
                kind.name
            )));
        }
        {
            let record = &mut ledger.book().run;
            (record.engine, record.reference) =
                (Some(greeting.name.clone()), pair.against().map(str::to_owned));
            record.terms = terms.clone();
            record.unknown_kinds = engine_greeting.unknown_kinds(&gate.registry.kind_names());
            record.duties.iter_mut().for_each(|duty| duty.served = greeting.serves(&duty.kind));
            let unknown = gate.unknown_field(terms.fields.iter().flatten());
            for complaint in
                unknown.into_iter().chain(greeting.scope.unknown_choices(&gate.registry.kinds))
            {
                record.warn(format!("in the greeting: {complaint}"));
            }
        }
        let mut workers = (0..gate.jobs).map(|_| Worker::default()).collect_vec();
        workers[0].pair = Some(pair);
        let (triage, watch) = (gate.triage(&greeting.name), gate.watch());
        let supervisor = Supervisor::new(gate, ledger);
        let mut run = Self {
            gate,
            ledger,
            greeting,
            engine_greeting,
            terms,
            triage,
            watch,
            workers,
            supervisor,
            is_hopeless: false,
        };
        run.learn_known_bugs().map(|()| run)
    }

    /// Those of `kinds` that both sides list, if their cases of `seed` can be saved. Each gets a row
    /// of counts.
    pub fn served(&self, mut kinds: Vec<AnyKind>, seed: u64) -> Result<Vec<AnyKind>, Error> {
        kinds.retain(|kind| self.greeting.serves(kind.name) && !self.leaves_out(kind));
        let (scope, is_program) = (
            &self.greeting.scope,
            self.gate.against.iter().chain([&self.gate.engine]).any(Engine::is_program),
        );
        for kind in &kinds {
            vet::types(kind, seed, scope, is_program)?;
            vet::generator(kind, seed, scope)?
                .into_iter()
                .for_each(|warning| self.ledger.warn(warning));
        }
        self.ledger.book().run.tallies = kinds.iter().map(KindTally::new).collect();
        Ok(kinds)
    }

    /// Whether `kind` has none of the fields that are compared. The record then says so, and owes it nothing.
    pub fn leaves_out(&self, kind: &AnyKind) -> bool {
        let is_left_out = has_nothing_to_compare(kind, &self.terms);
        if is_left_out {
            let record = &mut self.ledger.book().run;
            record.duties.retain(|duty| duty.kind != kind.name);
            record.kinds_left_out.push(kind.name.to_owned());
        }
        is_left_out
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
        self.gate.fail_fast && !self.triage.findings.iter().all(Finding::is_known)
    }

    /// How many cases the engine has answered in time, and how many it has not.
    pub fn answers_and_losses(&self) -> (u64, u64) {
        self.workers.iter().fold((0, 0), |sum, it| (sum.0 + it.answers, sum.1 + it.losses))
    }

    /// The side to blame for most of the cases that were not answered.
    pub fn losing_side(&self) -> Side {
        let by_reference: u64 = self.workers.iter().map(|it| it.losses_by_reference).sum();
        if 2 * by_reference > self.answers_and_losses().1 { Side::Reference } else { Side::Engine }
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
        let round = Round::new(shared, source, backlog, bounds, self.greeting.batch);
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
            worker.has_news = false;
        }
        seen.sort_by_key(|(_, seen)| seen.item);
        let partial = self.partial_side(seen.iter().map(|(_, seen)| &seen.failed));
        // Shrinking such an answer would restart the program for each try, and show nothing.
        let budget = if partial.is_some() { Duration::ZERO } else { self.gate.shrink_budget };
        let (mut ended, mut watch, mut lenders) = (Ok(()), self.watch.clone(), Vec::new());
        let has_failures = !seen.is_empty();
        for (number, mut seen) in seen {
            if self.has_failed_fast() {
                break;
            }
            let alike = || self.triage.with_symptom(&seen.failed).filter(|_| self.is_hopeless);
            let place = self.triage.place_of(&seen.failed).or_else(alike);
            seen.failed.doubted = place
                .filter(|&place| ended.is_ok() && self.triage.doubts(place, &seen.failed, budget));
            if let Some(place) = place.filter(|_| seen.failed.doubted.is_none()) {
                self.triage.count(place, seen.failed);
                continue;
            }
            let Worker { pair, log, .. } = &mut self.workers[number];
            let pair = pair.as_mut().expect("it was this engine that failed");
            let mut examiner = Examiner::new(pair, &watch, budget);
            let before = self.triage.findings.len();
            let earlier = log.stretch(seen.earlier, &seen.batch[seen.rest_of_batch..]);
            let admit = || self.triage.admit(seen.failed, &earlier, &mut examiner);
            let admitted = self.supervisor.run_one(number, admit);
            drop(earlier);
            lenders.push(number);
            if admitted.is_err() {
                // The others are still recorded, as they were seen.
                watch = watch.until(Instant::now());
            }
            ended = ended.and(admitted);
            if self.triage.findings.len() > before {
                ended = ended.and(self.publish());
            }
        }
        for number in lenders.into_iter().unique() {
            let worker = &mut self.workers[number];
            worker.pair.iter_mut().for_each(|pair| pair.reset());
            worker.log.restart();
        }
        self.workers.iter_mut().for_each(|worker| worker.log.trim());
        let ended = if has_failures { ended.and(self.end_triage()) } else { ended };
        let why = |side| {
            format!("stopped early, because the answers of {side} lack a field; see `fields`")
        };
        ended.and(partial.map_or(Ok(()), |side| Err(Error::Unverified(why(side)))))
    }

    /// The side of which nearly every answer to some kind has lacked a field. One with no entry in a list lacks none.
    fn partial_side<'f>(&self, failures: impl Iterator<Item = &'f FailedCase>) -> Option<Side> {
        let lacking = failures.filter_map(|failed| match &failed.failure {
            Failure::Fault(side, fault) if fault.lacks_field => {
                Some((failed.entry.case.kind_name(), *side))
            }
            _ => None,
        });
        let record = &self.ledger.book().run;
        let is_most = |kind, count: u64| {
            count > 1 && record.tally(kind).is_some_and(|tally| 4 * count >= 3 * tally.compared)
        };
        lacking
            .counts()
            .into_iter()
            .find(|&((kind, _), count)| is_most(kind, count as u64))
            .map(|((_, side), _)| side)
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
        // Processes end alike, so one job's warnings stand for all.
        let warnings = on_threads(&mut pairs, Pair::finish).into_iter().max_by_key(Vec::len);
        warnings.into_iter().flatten().for_each(|warning| self.ledger.warn(warning));
    }
}
