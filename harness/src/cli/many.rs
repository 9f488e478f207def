//! The commands that go through many cases and end in a report.

use std::sync::Arc;

use itertools::Itertools;

use super::Host;
use super::args::{Audit, Check, Fuzz, Merge, Replay, Score};
use super::console::{self, Console};
use super::ending::Job;
use super::flags::{EngineArgs, GateArgs, JobArgs, ReportArgs, SeedArgs};
use super::signals;
use crate::base::error::{Error, Status};
use crate::kind::registry::Registry;
use crate::report;
use crate::runs::audit::Auditing;
use crate::runs::gate::Gate;
use crate::runs::goal::Goal;
use crate::subjects::engine::{Engine, Wording};
use crate::subjects::fault::Side;

/// A `check` or a `fuzz`, ready to run.
pub struct Pursuit {
    pub gate: Gate,
    pub goal: Goal,
    pub report: ReportArgs,
}

impl Pursuit {
    pub fn job(&self, console: &Arc<Console>) -> Arc<Job> {
        Job::begin(self.report.clone(), console, None)
    }

    pub fn run(self, console: &Arc<Console>) -> Status {
        self.job(console).run(self.gate, move |gate, ledger| gate.pursue(&self.goal, ledger))
    }
}

pub fn replay(gate: Gate, args: Replay, console: &Arc<Console>) -> Status {
    let gate = args.gate.apply(gate).aside("replay", &args.paths);
    let job = Job::begin(args.gate.report, console, None);
    job.run(gate, move |gate, ledger| gate.replay_in(ledger, &args.paths))
}

pub fn audit(gate: Gate, args: Audit, console: &Arc<Console>) -> Status {
    let gate = args.apply(gate).aside("audit", &args.paths);
    let report = ReportArgs::from(args.reports);
    let auditing = Arc::new(Auditing::new(gate.clone(), args.at_least));
    let job = Job::begin(report, console, Some(auditing.clone()));
    job.run(gate, move |_, ledger| auditing.run(ledger, &args.paths))
}

impl Audit {
    pub(super) fn apply(&self, gate: Gate) -> Gate {
        let gate = self.terms.apply(self.jobs.apply(gate)).engine(self.engine.choose());
        let gate = self.by.iter().fold(self.excuses.apply(gate, &self.engine.timeouts), Gate::by);
        self.folder.apply(self.except.iter().fold(gate, Gate::except))
    }
}

impl Fuzz {
    pub(super) fn pursuit(&self, gate: Gate, host: &Host) -> Pursuit {
        let mut gate = Gate { cases: self.cases, ..self.seed.apply(self.gate.apply(gate)) };
        let args = &self.gate.sides.engine;
        // An unknown canary is left for the campaign to refuse, and to record.
        if args.engine.is_none() && gate.check_canaries().is_ok() && can_serve(&gate.registry) {
            gate = in_a_child(gate, args, host);
        }
        Pursuit { gate, goal: Goal::Fuzz(self.duration), report: self.gate.report.clone() }
    }
}

/// A program speaks either of cases or of one simulation.
fn can_serve(registry: &Registry) -> bool {
    registry.only_simulation().is_some()
        || registry.kinds.iter().all(|kind| kind.simulated.is_none())
}

/// In a child, the built-in engine can hang or fault without ending the night.
fn in_a_child(gate: Gate, args: &EngineArgs, host: &Host) -> Gate {
    let serve =
        [vec!["serve".to_owned()], gate.engine.flags(Side::Engine, Wording::Whole)].concat();
    let called = shell_words::join(gate.program_name().iter().chain(&serve));
    let words = host.again.iter().cloned().chain(serve.into_iter().map(Into::into)).collect();
    gate.engine(Engine::own_child(words, called, args.timeouts.get()))
}

pub fn merge(gate: Gate, args: Merge, console: &Arc<Console>) -> Status {
    let gate = gate.out(args.out);
    let job = Job::begin(args.report, console, None);
    match gate.join_folders(&args.folders, report::html::render) {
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
    pub(super) fn pursuit(&self, gate: Gate) -> Pursuit {
        let gate = Gate { cases: self.cases, ..self.seed.apply(self.gate.apply(gate)) };
        let goal = self.exhaust.clone().map_or(Goal::Check, Goal::Exhaust);
        Pursuit { gate, goal, report: self.gate.report.clone() }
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
