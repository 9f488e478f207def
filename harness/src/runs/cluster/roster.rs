//! The agents that a driver has: who is there, who counts, and who has which slice.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use itertools::Itertools;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::identity::Identity;
use super::slices::Key;
use super::vote;
use super::wire::{Context, Link, Opening, Order, Parcel, Reply, Stop, Task};
use crate::base::error::Error;
use crate::base::text::one_line;
use crate::runs::folder::ledger::Ledger;
use crate::runs::gate::Gate;
use crate::triage::memory::Memory;

const LOOK_EVERY: Duration = Duration::from_millis(100);
/// How long to wait for better workers, if there have only been ones that do not count.
const GRACE: Duration = Duration::from_secs(5);
/// How long a vote waits for slow workers, and the end of a run for its engines' last words.
const FOR_STRAGGLERS: Duration = Duration::from_secs(20);
/// An agent that ends so many times before it has opened is not just unlucky.
const TRIES_TO_OPEN: u32 = 3;

/// An agent's place: the address of its worker, and the number of a thread there.
pub type Seat = (String, u32);
/// The files of a pool at one time.
pub type Snapshot = Arc<Vec<Arc<Parcel>>>;
/// The reply to an order, or why there will be none.
pub type Outcome = (Key, Result<Reply, String>);

/// A line from the relay.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Event {
    /// How many threads each worker has now.
    Workers(BTreeMap<String, u32>),
    Reply(Seat, Box<RawValue>),
    Lost(Seat, String),
    /// Why the cluster cannot be reached.
    Failed(String),
}

#[derive(Default)]
struct Agent {
    state: State,
    failures_to_open: u32,
    /// What it is at, or holds.
    key: Option<Key>,
    /// The version of the memory that it has, and each stage's pool.
    version: Option<u64>,
    pools: HashMap<usize, Snapshot>,
}

#[derive(Default)]
enum State {
    #[default]
    Absent,
    Opening,
    /// It waits until it is known which engine counts.
    Open(Box<Opening>),
    Fit,
    /// With its identity, if it is the others that it differs from.
    Unfit(Option<Identity>),
}

pub struct Roster<'a> {
    gate: &'a Gate,
    ledger: &'a Ledger,
    link: &'a Link,
    events: Receiver<String>,
    job: String,
    /// What the driver has of the engine itself.
    own: Identity,
    standard: Option<Identity>,
    /// The most workers that have had it at one time.
    most_in_favour: usize,
    agents: BTreeMap<Seat, Agent>,
    /// Why the first that does not count does not.
    refusal: Option<Error>,
    /// How long to do without an agent, and since when there has been none.
    patience: Duration,
    alone_since: Instant,
}

impl<'a> Roster<'a> {
    pub fn new(
        gate: &'a Gate,
        ledger: &'a Ledger,
        (link, events): (&'a Link, Receiver<String>),
        job: String,
        own: Identity,
        patience: Duration,
    ) -> Self {
        link.send("ready\t\t0\t".to_owned());
        let (agents, alone_since) = (BTreeMap::new(), Instant::now());
        Self {
            gate,
            ledger,
            link,
            events,
            job,
            own,
            standard: None,
            most_in_favour: 0,
            agents,
            refusal: None,
            patience,
            alone_since,
        }
    }

    /// Waits until it is known which engine most workers have, and gives the opening of one of them.
    pub fn elect(&mut self) -> Result<Opening, Error> {
        let mut first_vote = None;
        while self.standard.is_none() {
            self.listen()?;
            let votes = self.agents.iter().filter_map(|((worker, _), agent)| match &agent.state {
                State::Open(opening) => Some((&opening.identity, worker)),
                _ => None,
            });
            let mut votes = votes.peekable();
            let is_closed = votes.peek().is_some()
                && first_vote.get_or_insert_with(Instant::now).elapsed() > FOR_STRAGGLERS;
            let undecided =
                self.workers(|it| !is_closed && matches!(it.state, State::Opening)).count();
            self.standard = vote::winner(votes, undecided)?;
        }
        let mut elected = None;
        for seat in self.agents.keys().cloned().collect_vec() {
            if let Some(State::Open(_)) = self.agents.get(&seat).map(|it| &it.state)
                && let State::Open(opening) = self.set(&seat, State::Opening)
            {
                elected = self.admit(&seat, opening).or(elected);
            }
        }
        Ok(*elected.expect("it had a vote"))
    }

    /// The workers that have such an agent.
    fn workers(&self, is_such: impl Fn(&Agent) -> bool) -> impl Iterator<Item = &String> {
        self.agents.iter().filter(move |(_, it)| is_such(it)).map(|((worker, _), _)| worker).dedup()
    }

    /// Has the agents end their engines, and notes what they say of that.
    pub fn dismiss(&mut self) {
        let order = Order {
            task: Task::Finish,
            parcels: Vec::new(),
            memory: None,
            context: Context::default(),
        };
        let (order, start) =
            (serde_json::to_string(&order).expect("an order is plain data"), Instant::now());
        for ((worker, thread), agent) in &mut self.agents {
            let is_free = matches!(agent.state, State::Fit) && agent.key.is_none();
            *agent = Agent { state: State::Unfit(None), ..Agent::default() };
            if is_free {
                self.link.send(format!("ask\t{worker}\t{thread}\t{order}"));
                (agent.state, agent.key) = (State::Fit, Some(Key::default()));
            }
        }
        while self.busy().next().is_some() && start.elapsed() < FOR_STRAGGLERS {
            let Ok(line) = self.events.recv_timeout(FOR_STRAGGLERS / 4) else { return };
            if let Ok(Event::Reply(seat, text)) = serde_json::from_str(&line) {
                let warnings = serde_json::from_str(text.get()).map(|it: Reply| it.record.warnings);
                warnings.into_iter().flatten().for_each(|it| self.ledger.warn(it));
                self.agents.remove(&seat);
            }
        }
    }

    /// The workers from which a reply is awaited.
    pub fn busy(&self) -> impl Iterator<Item = &String> {
        self.workers(|it| it.key.is_some())
    }

    fn set(&mut self, seat: &Seat, state: State) -> State {
        self.agents
            .get_mut(seat)
            .map(|it| std::mem::replace(&mut it.state, state))
            .unwrap_or_default()
    }

    /// Gives the opening back if the agent counts from now on.
    fn admit(&mut self, seat: &Seat, opening: Box<Opening>) -> Option<Box<Opening>> {
        let (own, theirs) = (self.own.missing_from(&opening.identity), &opening.identity);
        let others = self.standard.as_ref().map(|standard| standard.differences(theirs));
        let mut refuse = |whom, what: &[String]| {
            self.refuse(
                seat,
                Error::Unverified(format!("it differs from {whom} in {}", what.join(", "))),
            )
        };
        match others {
            _ if !own.is_empty() => refuse("the driver", &own),
            Some(others) if !others.is_empty() => {
                refuse("the others", &others);
                self.set(seat, State::Unfit(Some(opening.identity)));
            }
            Some(_) => {
                self.set(seat, State::Fit);
                self.most_in_favour = self
                    .most_in_favour
                    .max(self.workers(|it| matches!(it.state, State::Fit)).count());
                return Some(opening);
            }
            None => drop(self.set(seat, State::Open(opening))),
        }
        None
    }

    fn refuse(&mut self, seat: &Seat, why: Error) {
        let warning =
            format!("the worker {} does not count: {}", seat.0, one_line(&why.to_string(), 600));
        if !self.ledger.book().run.warnings.contains(&warning) {
            self.gate.progress.announce(&warning);
            self.ledger.warn(warning);
        }
        self.set(seat, State::Unfit(None));
        self.link.send(format!("close\t{}\t{}\t", seat.0, seat.1));
        self.refusal.get_or_insert(why);
    }

    /// Waits a little for the next line from the relay, and gives what that settles.
    pub fn listen(&mut self) -> Result<Vec<Outcome>, Error> {
        let line = self.events.recv_timeout(LOOK_EVERY);
        self.gate.watch().go_on()?;
        let event = match line {
            Ok(line) => {
                serde_json::from_str(&line).map_err(|it| Error::input("the relay's line", it))?
            }
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => {
                Some(Event::Failed("its relay has ended".to_owned()))
            }
        };
        let outcomes = match event {
            Some(Event::Workers(workers)) => self.take_roll(workers),
            Some(Event::Reply(seat, text)) => {
                let unreadable =
                    |it| format!("its reply cannot be read, so its Twinstep is another: {it}");
                Vec::from_iter(
                    self.hear(&seat, serde_json::from_str(text.get()).map_err(unreadable)),
                )
            }
            Some(Event::Lost(seat, why)) => Vec::from_iter(self.hear(&seat, Err(why))),
            Some(Event::Failed(why)) => {
                return Err(Error::Unverified(format!(
                    "the cluster cannot be reached: {}",
                    one_line(&why, 600)
                )));
            }
            None => Vec::new(),
        };
        let present = self
            .agents
            .values()
            .filter(|it| !matches!(it.state, State::Absent | State::Unfit(_)))
            .count();
        let absent = self.agents.iter_mut().filter(|(_, it)| matches!(it.state, State::Absent));
        for ((worker, thread), agent) in absent.take(self.gate.jobs.saturating_sub(present)) {
            self.link.send(format!("open\t{worker}\t{thread}\t{}", self.job));
            agent.state = State::Opening;
        }
        let dissent = self.agents.iter().filter_map(|((worker, _), agent)| match &agent.state {
            State::Unfit(identity) => Some((identity.as_ref()?, worker)),
            _ => None,
        });
        vote::confirm(dissent, self.most_in_favour)?;
        if self.agents.values().any(|it| matches!(it.state, State::Fit | State::Open(_))) {
            self.alone_since = Instant::now();
        }
        let alone = self.alone_since.elapsed();
        let is_hopeless =
            self.standard.is_none() && present == 0 && alone > GRACE.min(self.patience);
        match self.refusal.take_if(|_| is_hopeless) {
            Some(Error::Unverified(why)) => {
                Err(Error::Unverified(format!("no worker counts: {why}")))
            }
            Some(error) => Err(error),
            None if alone > self.patience.max(LOOK_EVERY * 10) => Err(Error::Unverified(format!(
                "there has been no worker that counts for {}",
                humantime::format_duration(self.patience)
            ))),
            None => Ok(outcomes),
        }
    }

    fn take_roll(&mut self, workers: BTreeMap<String, u32>) -> Vec<Outcome> {
        let mut gone = std::mem::take(&mut self.agents);
        for (worker, threads) in workers {
            for seat in (0..threads).map(|thread| (worker.clone(), thread)) {
                let agent = gone.remove(&seat).unwrap_or_default();
                self.agents.insert(seat, agent);
            }
        }
        gone.into_iter()
            .filter_map(|((worker, _), it)| Some((it.key?, Err(format!("{worker} has gone")))))
            .collect()
    }

    fn hear(&mut self, seat: &Seat, reply: Result<Reply, String>) -> Option<Outcome> {
        let agent = self
            .agents
            .get_mut(seat)
            .filter(|it| matches!(it.state, State::Opening | State::Fit))?;
        let key = agent.key;
        let why = match (reply, key) {
            (Ok(Reply { changes, .. }), _) if !changes.is_empty() => {
                let why = format!("{} changed during the run", changes.join(", "));
                agent.key = None;
                self.refuse(seat, Error::Unverified(why.clone()));
                why
            }
            (Ok(reply), Some(key)) => return Some((key, Ok(reply))),
            (Ok(Reply { opening: Some(opening), .. }), None) => {
                agent.failures_to_open = 0;
                self.admit(seat, opening);
                return None;
            }
            (Ok(Reply { error, .. }), None) => {
                self.refuse(seat, error.map_or(Error::Interrupted, Stop::error));
                return None;
            }
            (Err(why), _) => {
                if key.is_some() {
                    self.ledger.warn(format!(
                        "Twinstep ended on the worker {}, and its work was done again: {}",
                        seat.0,
                        one_line(&why, 600)
                    ));
                }
                *agent = Agent {
                    failures_to_open: agent.failures_to_open + u32::from(key.is_none()),
                    ..Agent::default()
                };
                if agent.failures_to_open == TRIES_TO_OPEN {
                    self.refuse(
                        seat,
                        Error::Unverified(format!("Twinstep did not start there: {why}")),
                    );
                }
                why
            }
        };
        Some((key?, Err(why)))
    }

    /// How many agents count.
    pub fn fit(&self) -> usize {
        self.agents.values().filter(|it| matches!(it.state, State::Fit)).count()
    }

    /// The seat of the agent that has `key`; or, for none, of one that is free.
    pub fn with(&self, key: Option<Key>) -> Option<Seat> {
        let mut fit = self.agents.iter().filter(|(_, it)| matches!(it.state, State::Fit));
        fit.find(|(_, it)| it.key == key).map(|(seat, _)| seat.clone())
    }

    /// Frees the agent that has `key`. One that is `spent` is started afresh.
    pub fn release(&mut self, key: Key, is_spent: bool) {
        for agent in self.agents.values_mut().filter(|it| it.key == Some(key)) {
            agent.key = None;
            if is_spent {
                *agent = Agent::default();
            }
        }
    }

    /// Sends an order, with as much of the memory and of the pool as the agent lacks.
    pub fn send(
        &mut self,
        seat: &Seat,
        key: Key,
        mut order: Order,
        (version, memory): (u64, &Memory),
        pool: Option<&Snapshot>,
    ) {
        let agent = self.agents.get_mut(seat).expect("it was chosen just now");
        agent.key = Some(key);
        order.memory = (agent.version.replace(version) != Some(version)).then(|| memory.clone());
        if let (Task::Compare(slice), Some(pool)) = (&mut order.task, pool) {
            let before = agent.pools.insert(slice.stage, pool.clone());
            if before.as_ref().is_none_or(|before| !Arc::ptr_eq(before, pool)) {
                let had = HashSet::<_>::from_iter(
                    before.iter().flat_map(|it| it.iter()).map(|it| &it.path),
                );
                order.parcels.extend(
                    pool.iter().filter(|it| !had.contains(&it.path)).map(|it| Parcel::clone(it)),
                );
                slice.pool = Some(pool.iter().map(|it| it.path.clone()).collect());
            }
        }
        let order = serde_json::to_string(&order).expect("an order is plain data");
        self.link.send(format!("ask\t{}\t{}\t{order}", seat.0, seat.1));
    }
}
