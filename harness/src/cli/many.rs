//! The commands that go through many cases and end in a report.

use std::ffi::OsString;
use std::sync::Arc;

use itertools::Itertools;

use super::args::{Check, Fuzz, Merge, Replay, Score};
use super::console::{self, Console};
use super::ending::Job;
use super::flags::{EngineArgs, GateArgs, JobArgs, SeedArgs};
use super::signals;
use crate::base::error::{Error, Status};
use crate::kind::registry::Registry;
use crate::report;
use crate::runs::check::SavedCases;
use crate::runs::folder::REPORT;
use crate::runs::folder::ledger::Ledger;
use crate::runs::gate::Gate;
use crate::subjects::engine::{Engine, Wording};
use crate::subjects::fault::Side;

pub fn check(gate: Gate, args: Check, console: &Arc<Console>) -> Status {
    let job = Job::begin(args.gate.report.clone(), console, None);
    job.run(args.apply(gate), move |gate, ledger| args.run(gate, ledger))
}

pub fn replay(gate: Gate, args: Replay, console: &Arc<Console>) -> Status {
    let gate = args.gate.apply(gate);
    let job = Job::begin(args.gate.report, console, None);
    job.run(gate, move |gate, ledger| gate.replay_in(ledger, &args.paths))
}

pub fn fuzz(
    gate: Gate,
    args: Fuzz,
    console: &Arc<Console>,
    again: Option<Vec<OsString>>,
) -> Status {
    let gate = Gate { cases: args.cases, ..args.seed.apply(args.gate.apply(gate)) };
    let job = Job::begin(args.gate.report, console, Some(gate.out.join(REPORT)));
    let gate = match args.gate.sides.engine.engine {
        // An unknown canary is left for the campaign to refuse, and to record.
        None if gate.check_canaries().is_ok() && can_serve(&gate.registry) => {
            in_a_child(gate, &args.gate.sides.engine, again)
        }
        _ => Ok(gate),
    };
    match gate {
        Ok(gate) => job.run(gate, move |gate, ledger| gate.fuzz_in(ledger, args.duration)),
        Err(error) => job.end(Err(error)),
    }
}

/// A program speaks either of cases or of one simulation.
fn can_serve(registry: &Registry) -> bool {
    registry.only_simulation().is_some()
        || registry.kinds.iter().all(|kind| kind.simulated.is_none())
}

/// In a child, the built-in engine can hang or fault without ending the night.
fn in_a_child(gate: Gate, args: &EngineArgs, again: Option<Vec<OsString>>) -> Result<Gate, Error> {
    let this = again.map_or_else(|| std::env::current_exe().map(|this| vec![this.into()]), Ok);
    let this = this.map_err(Error::io("this program".as_ref()))?;
    let serve =
        [vec!["serve".to_owned()], gate.engine.flags(Side::Engine, Wording::Whole)].concat();
    let called = shell_words::join(gate.program_name().iter().chain(&serve));
    let words = this.into_iter().chain(serve.into_iter().map(Into::into)).collect();
    Ok(gate.engine(Engine::own_child(words, called, args.timeouts.get())))
}

pub fn merge(gate: Gate, args: Merge, console: &Arc<Console>) -> Status {
    let gate = gate.out(args.out);
    let job = Job::begin(args.report, console, Some(gate.out.join(REPORT)));
    match gate.join_folders(&args.folders, report::campaign::render) {
        Ok((summary, _)) => job.end_with(summary),
        Err(error) => job.end(Err(error)),
    }
}

/// A miss is a measurement and not a divergence, so it does not fail the command.
pub fn score(gate: Gate, args: Score, console: &Arc<Console>) -> Result<Status, Error> {
    let gate = args.jobs.apply(gate).engine(args.engine.choose());
    gate.check_canaries()?;
    let sample = args.sample.map(|count| count as usize);
    signals::stop_cleanly(console, signals::nothing_to_report);
    let results = args.paths.iter().flat_map(|path| gate.score(path, args.controls, sample));
    let results = results.take_while_inclusive(|score| !matches!(score, Err(Error::Interrupted)));
    let (scores, errors): (Vec<_>, Vec<_>) = results.partition_result();
    console.clear();
    errors.iter().for_each(console::complain);
    if args.json {
        console::print_json(&report::score::json(&scores))?;
    } else if !scores.is_empty() {
        console::print(report::score::text(&scores))?;
    }
    if errors.is_empty() && scores.iter().all(|(_, score)| score.total == 0) {
        return Err(Error::Unverified("there was nothing to score".to_owned()));
    }
    Ok(errors.first().map_or(Status::Agreed, Error::status))
}

impl Check {
    pub(super) fn apply(&self, gate: Gate) -> Gate {
        Gate { cases: self.cases, ..self.seed.apply(self.gate.apply(gate)) }
    }

    pub(super) fn run(&self, gate: &Gate, ledger: &Ledger) -> Result<(), Error> {
        match &self.exhaust {
            Some(domain) => gate.exhaust_in(ledger, domain),
            None => gate.check_in(ledger, SavedCases::IfNamed),
        }
    }
}

impl GateArgs {
    pub(super) fn apply(&self, gate: Gate) -> Gate {
        let budget =
            if self.no_shrink { std::time::Duration::ZERO } else { self.budget.shrink_budget };
        let gate = self.sides.apply(self.jobs.apply(gate)).kinds(&self.kinds.names);
        let gate = self.excuses.apply(self.folder.apply(gate), &self.sides.engine.timeouts);
        gate.shrink_budget(budget).fail_fast(self.fail_fast).statistics(self.report.statistics)
    }
}

impl JobArgs {
    pub(super) fn apply(&self, gate: Gate) -> Gate {
        let jobs = self.jobs.map_or(gate.jobs, usize::from);
        gate.jobs(jobs)
    }
}

impl SeedArgs {
    fn apply(&self, gate: Gate) -> Gate {
        Gate { seed: self.seed, ..gate.shard(self.shard) }
    }
}
