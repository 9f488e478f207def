//! `audit`, which like a check writes its reports however it ends.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::args;
use super::console::{self, Console};
use super::flags::FormArgs;
use super::signals;
use crate::base::error::{Error, Status};
use crate::base::write::write_atomically;
use crate::report;
use crate::runs::audit::{Audit, Auditing};
use crate::runs::gate::Gate;

pub fn audit(gate: Gate, args: args::Audit, console: &Arc<Console>) -> Status {
    let gate = args.terms.apply(args.jobs.apply(gate)).engine(args.engine.choose()).out(args.out);
    let gate = args.known.iter().fold(gate, Gate::known);
    let (auditing, reports) = (Arc::new(Auditing::new(gate, args.at_least)), args.reports);
    // Nothing can be written after `kill -9`, so an earlier run's reports are replaced now.
    for (path, render) in files(&reports).filter(|(path, _)| path.is_file()) {
        let _ = write_atomically(path, render(&auditing.not_ended()));
    }
    // Whoever comes first reports: the audit, or the thread that gives up waiting for it.
    let (ended, status, shown) = (auditing.clone(), OnceLock::new(), console.clone());
    let end =
        Arc::new(move |how| *status.get_or_init(|| report(&ended.conclude(how), &reports, &shown)));
    let give_up = end.clone();
    signals::stop_cleanly(console, move || give_up(Err(Error::Interrupted)));
    end(auditing.run(&args.paths))
}

fn files(args: &FormArgs) -> impl Iterator<Item = (&PathBuf, fn(&Audit) -> String)> {
    let junit = args.junit.iter().map(|path| (path, report::audit::junit as _));
    junit.chain(args.markdown.iter().map(|path| (path, report::audit::markdown as _)))
}

fn report(audit: &Audit, args: &FormArgs, console: &Console) -> Status {
    let written = files(args).map(|(path, render)| write_atomically(path, render(audit)));
    let mut unwritten = Vec::from_iter(written.filter_map(Result::err));
    console.clear();
    audit.errors.iter().for_each(console::complain);
    audit.warnings.iter().for_each(|warning| console::tell(format_args!("warning: {warning}")));
    if args.json {
        audit.shortfalls.iter().for_each(console::complain);
        unwritten.extend(console::print_json(audit).err());
    } else if audit.logs > 0 || audit.errors.is_empty() {
        unwritten.extend(console::print(report::audit::text(audit)).err());
    }
    unwritten.iter().for_each(console::complain);
    if unwritten.is_empty() { audit.status() } else { Status::BadInput }
}
