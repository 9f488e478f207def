//! The commands that go through many cases and end in a report.

use std::sync::Arc;

use super::args::{Check, Fuzz, GateArgs, JobArgs, Merge, Replay, ReportArgs, Score, SeedArgs};
use super::console::{self, Console};
use super::report;
use crate::harness::store::write::write_atomically;
use crate::{Engine, Error, Gate, Status, Summary};

pub fn check(gate: Gate, args: Check, console: &Console) -> Result<Status, Error> {
    let mut gate = args.seed.apply(args.gate.apply(gate));
    gate.cases = args.cases;
    let mut summary = gate.check()?;
    if args.gate.out.is_some() || !summary.findings.is_empty() {
        let saved = gate.save_summary(&summary);
        summary.warnings.extend(saved.err().map(|error| format!("not saved: {error}")));
    }
    conclude(&summary, &args.gate.report, console)
}

pub fn replay(gate: Gate, args: Replay, console: &Console) -> Result<Status, Error> {
    conclude(&args.gate.apply(gate).replay(&args.paths)?, &args.gate.report, console)
}

pub fn fuzz(gate: Gate, args: Fuzz, console: &Arc<Console>) -> Result<Status, Error> {
    let mut gate = args.seed.apply(args.gate.apply(gate));
    if args.gate.engine.engine.is_none() {
        // In a child, the built-in engine can hang or fault without ending the night.
        gate.check_canaries()?;
        let this = std::env::current_exe().map_err(Error::io("this program".as_ref()))?;
        let serve = [this.to_string_lossy().into_owned(), "serve".to_owned()];
        let words = serve.into_iter().chain(gate.engine.flags());
        gate.engine = Engine::program(words, args.gate.engine.timeouts());
    }
    console.stop_cleanly();
    let status = conclude(&gate.fuzz(args.duration)?, &args.gate.report, console)?;
    console::tell(format_args!("report: {}", gate.report_path().display()));
    Ok(status)
}

pub fn merge(gate: Gate, args: Merge, console: &Console) -> Result<Status, Error> {
    let gate = gate.out(args.out);
    let status = conclude(&gate.merge(&args.folders)?, &args.report, console)?;
    console::tell(format_args!("report: {}", gate.report_path().display()));
    Ok(status)
}

/// A miss is a measurement and not a divergence, so it does not fail the command.
pub fn score(gate: Gate, args: Score, console: &Console) -> Result<Status, Error> {
    let gate = args.jobs.apply(gate).engine(args.engine.choose());
    gate.check_canaries()?;
    let sample = args.sample.map(|count| count as usize);
    let results = args.paths.iter().flat_map(|path| gate.score(path, args.controls, sample));
    let (scores, errors): (Vec<_>, Vec<_>) = itertools::Itertools::partition_result(results);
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

fn conclude(summary: &Summary, args: &ReportArgs, console: &Console) -> Result<Status, Error> {
    console.clear();
    summary.errors.iter().for_each(console::complain);
    summary.warnings.iter().for_each(|warning| console::tell(format_args!("warning: {warning}")));
    if args.json {
        summary.shortfalls.iter().for_each(console::complain);
        console::print_json(summary)?;
    } else {
        console::print(report::text::render(summary, args.boundaries))?;
    }
    if let Some(path) = &args.junit {
        write_atomically(path, &report::junit::render(summary))?;
    }
    if let Some(path) = &args.markdown {
        write_atomically(path, &report::markdown::render(summary))?;
    }
    Ok(summary.status())
}

impl GateArgs {
    fn apply(&self, gate: Gate) -> Gate {
        let out = self.out.clone().unwrap_or_else(|| gate.out.clone());
        let budget =
            if self.no_shrink { std::time::Duration::ZERO } else { self.budget.shrink_budget };
        let gate =
            self.jobs.apply(gate).engine(self.engine.choose()).kinds(&self.kinds.names).out(out);
        gate.shrink_budget(budget).fail_fast(self.fail_fast).max_unsupported(self.max_unsupported)
    }
}

impl JobArgs {
    fn apply(&self, gate: Gate) -> Gate {
        let jobs = self.jobs.map_or(gate.jobs, usize::from);
        gate.jobs(jobs)
    }
}

impl SeedArgs {
    fn apply(&self, gate: Gate) -> Gate {
        Gate { seed: self.seed, ..gate.shard(self.shard) }
    }
}
