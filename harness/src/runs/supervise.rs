//! Running engines on threads of their own, while the calling thread looks out for an endless loop.
//!
//! A thread cannot be stopped. So when an engine in this process hangs, its case is saved, the run's
//! caller is told, and the run's threads are left behind.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use itertools::Itertools;

use super::folder::ledger::Ledger;
use super::gate::Gate;
use crate::base::error::Error;
use crate::base::text::say;
use crate::compare::failure::Failure;
use crate::compare::in_flight::{InFlight, Sample, UnderWay, Witness};
use crate::kind::origin::Origin;
use crate::subjects::fault::{Fault, Side};
use crate::subjects::process::SLOWNESS;
use crate::triage::FailedCase;

/// Time is counted in looks, so that none passes while the process is stopped.
const LOOK_EVERY: Duration = Duration::from_millis(50);
/// A busy machine can hold up any case, however short the time-out is.
const LEAST_TIMEOUT: Duration = Duration::from_secs(1);

/// What shrinks a failure that takes its process with it.
const REMEDY: &str = "`Property::isolated` shrinks such a case";

impl Gate {
    /// Does a run on a thread of its own, and waits until it has ended or its engine has hung.
    pub(crate) fn attend(
        &self,
        ledger: &Arc<Ledger>,
        run: impl FnOnce(&Self, &Ledger) -> Result<(), Error> + Send + 'static,
    ) -> Result<(), Error> {
        let (caller, ended) = mpsc::channel();
        let (gate, ledger) =
            (Self { caller: Some(caller.clone()), ..self.clone() }, ledger.clone());
        let work = move || {
            let ended = run(&gate, &ledger);
            drop(gate);
            drop(caller.send(ended));
        };
        let thread = engine_thread().spawn(work).expect("a thread can be started");
        ended.recv().unwrap_or_else(|_| {
            std::panic::resume_unwind(thread.join().expect_err("it has not told"))
        })
    }
}

/// A thread with as much stack as a main thread, since an engine that works there must work here.
pub fn engine_thread() -> thread::Builder {
    let asked = std::env::var("RUST_MIN_STACK").ok().and_then(|bytes| bytes.parse().ok());
    thread::Builder::new().stack_size(asked.unwrap_or(0).max(8 << 20))
}

pub struct Supervisor<'a> {
    gate: &'a Gate,
    ledger: &'a Ledger,
    /// Dropped before the files that it would show.
    witness: Witness,
    /// That of each job, if the engine is in this process.
    in_flight: Vec<Arc<InFlight>>,
}

/// How long one case has taken so far.
#[derive(Clone, Default)]
struct Spent {
    count: u64,
    reference: Duration,
    engine: Duration,
}

impl<'a> Supervisor<'a> {
    pub fn new(gate: &'a Gate, ledger: &'a Ledger) -> Self {
        let jobs = 0..if gate.engine.is_program() { 0 } else { gate.jobs };
        let in_flight = jobs.map(|_| Arc::new(InFlight::new(&gate.out))).collect_vec();
        let files = in_flight.iter().filter(|_| !gate.is_command).filter_map(|it| it.file());
        let witness = Witness::new(
            &format!("The process died in a run of Twinstep. {REMEDY}. Under way:"),
            files.collect(),
        );
        Self { gate, ledger, witness, in_flight }
    }

    /// Where `job` is to say which case it is at, if the engine is in this process.
    pub fn in_flight(&self, job: usize) -> Option<Arc<InFlight>> {
        self.in_flight.get(job).cloned()
    }

    /// Runs each piece of work, which comes with the number of its job, and gives the results in order.
    pub fn run<T: Send>(
        &self,
        work: impl IntoIterator<Item = (usize, impl FnOnce() -> T + Send)>,
    ) -> Vec<T> {
        thread::scope(|scope| {
            let (alive, all_ended) = mpsc::channel::<()>();
            let threads = work.into_iter().map(|(job, work)| {
                let alive = alive.clone();
                let work = move || {
                    let _alive = alive;
                    work()
                };
                self.thread(job).spawn_scoped(scope, work).expect("a thread can be started")
            });
            let threads = threads.collect_vec();
            drop(alive);
            let mut spent = vec![Spent::default(); self.in_flight.len()];
            while all_ended.recv_timeout(LOOK_EVERY) == Err(RecvTimeoutError::Timeout) {
                self.in_flight.iter().zip(&mut spent).for_each(|(it, spent)| self.look(it, spent));
            }
            let results = threads.into_iter().map(|thread| thread.join());
            results.map(|it| it.unwrap_or_else(|cause| std::panic::resume_unwind(cause))).collect()
        })
    }

    pub fn run_one<T: Send>(&self, job: usize, work: impl FnOnce() -> T + Send) -> T {
        self.run([(job, work)]).remove(0)
    }

    /// All that Rust prints of a stack overflow is the thread's name, so the name says where to look.
    fn thread(&self, job: usize) -> thread::Builder {
        let builder = engine_thread();
        match self.in_flight.get(job).and_then(|in_flight| in_flight.file()) {
            Some(file) => builder.name(format!("twinstep ({REMEDY}), on the case in {file}")),
            None => builder,
        }
    }

    fn look(&self, in_flight: &InFlight, spent: &mut Spent) {
        let Some(Sample { case, count, is_in_reference }) = in_flight.sample() else { return };
        if count != spent.count {
            *spent = Spent { count, ..Spent::default() };
        }
        let timeout = self.gate.timeout.max(LEAST_TIMEOUT);
        if is_in_reference {
            // The reference may take any time, so its case is only pointed out.
            let before = spent.reference;
            spent.reference += LOOK_EVERY;
            let is_due = (before..spent.reference).contains(&timeout);
            if let Some(file) = in_flight.file().filter(|_| is_due) {
                say(&format!("the reference has been on the case in {file} for {timeout:?}"));
            }
            return;
        }
        spent.engine += LOOK_EVERY;
        // As long as a program has before it is called hung, and not just slow.
        if spent.engine > timeout.saturating_add(spent.reference * SLOWNESS).saturating_mul(2) {
            self.give_up(case, spent.engine);
        }
    }

    fn give_up(&self, case: UnderWay, waited: Duration) -> ! {
        let case = match case {
            UnderWay::Case(case) => case,
            UnderWay::Seeded(kind, seed, index) => {
                kind.seeded(seed, index, &Default::default()).expect("it was generated before")
            }
        };
        let failure =
            Failure::Fault(Side::Engine, Fault::hang(format!("no answer in {waited:.1?}")));
        let origin = Origin::Stored("a run in the engine's own process".to_owned());
        let engine = self.ledger.book().run.engine_name().to_owned();
        let (triage, failed) =
            (self.gate.triage(&engine), FailedCase::new(case.into(), failure, 0, origin));
        let is_saved = self.ledger.hold(&triage, &failed, None);
        self.witness.dismiss();
        if is_saved {
            self.in_flight.iter().for_each(|in_flight| in_flight.remove_file());
        }
        let why = format!(
            "the engine hung in this process. {REMEDY}; if it is only slow, give it a longer time-out"
        );
        let caller = self.gate.caller.as_ref().expect("a run is attended");
        drop(caller.send(Err(Error::Unverified(why))));
        loop {
            thread::park();
        }
    }
}
