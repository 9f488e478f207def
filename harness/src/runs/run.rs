//! A run in progress: its workers and its triage, which add what they learn to its ledger. A check,
//! a replay and a campaign differ only in the rounds that they ask of it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use itertools::Itertools;

use super::folder::ledger::Ledger;
use super::gate::Gate;
use super::round::{Backlog, Bounds, Round, Shared, Source};
use super::sides::has_nothing_to_compare;
use super::stage::Toll;
use super::supervise::Supervisor;
use super::vet;
use super::worker::Worker;
use crate::base::error::Error;
use crate::base::job::{Watch, on_threads};
use crate::compare::pair::Pair;
use crate::evidence::run::Ending;
use crate::evidence::tally::KindTally;
use crate::evidence::variety::Census;
use crate::kind::definition::AnyKind;
use crate::kind::terms::Terms;
use crate::subjects::engine::Engine;
use crate::subjects::protocol::Greeting;
use crate::triage::Triage;

pub struct Run<'a> {
    pub gate: &'a Gate,
    pub ledger: &'a Ledger,
    /// What both sides take.
    pub greeting: Greeting,
    pub engine_greeting: Greeting,
    terms: Terms,
    pub triage: Triage<'a>,
    pub watch: Watch,
    pub workers: Vec<Worker>,
    pub supervisor: Supervisor<'a>,
    pub census: BTreeMap<&'static str, Census>,
    /// How many cases of the kind at hand have been compared, beside those in its record.
    pub compared_elsewhere: u64,
    /// Whether the engine fails on everything, so that its failures need not be told apart.
    pub is_hopeless: bool,
}

impl<'a> Run<'a> {
    /// Starts both sides, and records what they say of themselves.
    pub fn open(gate: &'a Gate, ledger: &'a Ledger) -> Result<Self, Error> {
        let kinds = gate.registry.select(&gate.kinds)?;
        kinds.iter().try_for_each(vet::declarations)?;
        let mut pair = gate.start_sides()?;
        pair.takes_answers = true;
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
            (record.terms, record.bounds) = (terms.clone(), greeting.scope.bounds());
            record.unmet_fields = gate.unproven_fields();
            let names = gate.registry.kind_names().into_iter();
            record.kinds_not_asked = names.filter(|it| !gate.selects(it)).map(Into::into).collect();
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
        Ok(Self {
            compared_elsewhere: 0,
            gate,
            ledger,
            greeting,
            engine_greeting,
            terms,
            triage,
            watch,
            workers,
            supervisor,
            census: BTreeMap::new(),
            is_hopeless: false,
        })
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
        self.watch = self.gate.watch().until(deadline);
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

    /// Ends a round that was `compared` so, by triaging its failures.
    pub fn end_round(&mut self, compared: Result<Toll, Error>) -> Result<Toll, Error> {
        self.take_census();
        let sorted = self.sort_out();
        compared.and_then(|toll| sorted.map(|()| toll))
    }

    /// Begins a round: compares the first items of `backlog`, and leaves the failures and the samples
    /// with the workers.
    pub fn compare(
        &mut self,
        source: &Arc<dyn Source>,
        backlog: &mut Backlog,
        bounds: Bounds,
    ) -> Result<Toll, Error> {
        let busy = backlog.len().min(self.workers.len() as u64) as usize;
        let (gate, ledger) = (self.gate, self.ledger);
        let (census, is_bounded) = (&self.census, self.greeting.scope != Default::default());
        let shared =
            Shared { gate, ledger, watch: &self.watch, triage: &self.triage, census, is_bounded };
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
        let mut toll = Toll { lost: round.lost(), ..Toll::default() };
        self.workers.iter_mut().for_each(|worker| toll += std::mem::take(&mut worker.toll));
        self.take_tallies();
        results.into_iter().try_for_each(|result| result).map(|()| toll)
    }

    fn take_census(&mut self) {
        let record = &mut self.ledger.book().run;
        let sampled = self.workers.iter_mut().flat_map(|worker| worker.sampled.drain(..));
        for (kind, cases) in &sampled.sorted_by_key(|it| it.number).chunk_by(|it| it.kind) {
            let census = self.census.entry(kind).or_default();
            census.variety.is_of_games =
                self.gate.registry.kind(kind).is_ok_and(|it| it.simulated.is_some());
            cases.for_each(|it| census.count(it.case, it.is_idle));
            record.variety.insert(kind.to_owned(), census.variety.clone());
        }
    }

    fn take_tallies(&mut self) {
        let record = &mut self.ledger.book().run;
        for pair in self.workers.iter().flat_map(|worker| &worker.pair) {
            record.unmet_fields.retain(|name| !pair.extent.met.contains(name));
        }
        let tallies = &mut record.tallies;
        let new = self.workers.iter_mut().flat_map(|worker| worker.tallies.drain(..));
        new.for_each(|tally| tally.add_to(tallies));
        let order = self.gate.registry.kind_names();
        tallies.sort_by_key(|tally| order.iter().position(|&name| name == tally.kind));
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
