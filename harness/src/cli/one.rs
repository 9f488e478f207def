//! The commands about one case: `shrink`, `explain` and `view`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use serde_json::json;

use super::args::{Explain, Shrink, View};
use super::console::{self, Console};
use super::flags::CaseArgs;
use super::signals;
use crate::base::error::{Error, Status};
use crate::base::text::printable;
use crate::base::write::{is_stream, refuse_unless_ours, write_atomically};
use crate::compare::failure::Failure;
use crate::kind::tagging::FOUND_ON;
use crate::pages::draw::Window;
use crate::runs::gate::Gate;
use crate::runs::inspect::Inspection;
use crate::runs::shrink::Shrunk;
use crate::store::entry::{Entry, FoundOn};
use crate::subjects::engine::Wording;

impl CaseArgs {
    pub(super) fn apply(&self, gate: Gate) -> Result<Gate, Error> {
        gate.progress.begin("", None);
        self.sides.apply(gate).kinds(&self.kind).meet_reference()
    }
}

/// Like every command that compares, it ends with 1 while the case diverges.
pub fn shrink(gate: Gate, args: Shrink, console: &Arc<Console>) -> Result<Status, Error> {
    signals::stop_cleanly(console, signals::nothing_to_report);
    let gate = args.baseline.apply(gate, &args.case.sides.engine.timeouts);
    let gate = args.case.apply(gate)?.shrink_budget(args.budget.shrink_budget);
    let inspection = gate.inspect(&args.case.file)?;
    let field = inspection.failure.as_ref().and_then(Failure::shape);
    let found_on = FoundOn { field, ..gate.found_on(&inspection.engine_name) };
    let (verdict, other_engine) = (inspection.verdict(), inspection.other_engine.clone());
    let Inspection { located, failure, log, .. } = inspection;
    let shrunk = gate.shrink_seen(located.entry, located.place, failure, &log)?;
    console.clear();
    let Some(Shrunk { entry, mut finding, step, .. }) = shrunk else {
        console::tell(format_args!("nothing to shrink: {verdict}"));
        other_engine.iter().for_each(console::tell);
        if args.case.json {
            console::print_json(&json!({ "findings": [] }))?;
        }
        return Ok(Status::Agreed);
    };
    let out = args.out.filter(|out| out != Path::new("-"));
    // A case that is only piped on needs no remarks, except for `promote` to know its reference.
    let found_on = Some(Arc::new(found_on)).filter(|it| out.is_some() || it.against.is_some());
    let marked = |entry| Entry { found_on: found_on.clone(), ..entry };
    let (entry, step) = (marked(entry), step.map(marked));
    if let Some(out) = &out {
        write_atomically(out, entry.to_text())?;
        (finding.file, finding.replay) =
            (Some(out.clone()), gate.replay_command(Wording::Whole).map(|it| it.line(out)));
        if let Some(step) = step.as_ref().filter(|_| !is_stream(out)) {
            let path = out.with_extension("step.json");
            match refuse_unless_ours(&path, FOUND_ON)
                .and_then(|()| write_atomically(&path, step.to_text()))
            {
                Ok(()) => finding.step = Some(path),
                Err(error) => {
                    console::tell(format_args!("warning: the one-step case is not saved: {error}"))
                }
            }
        }
    }
    if args.case.json {
        finding.case = entry.to_value();
        console::print_json(&json!({ "findings": [finding] }))?;
    } else if out.is_some() {
        console::print(finding)?;
    } else {
        // Standard output is the case alone, so that it can be piped on.
        finding.case = serde_json::Value::Null;
        console::tell(finding);
        step.iter()
            .for_each(|step| console::tell(format_args!("As one step: {}", step.case.to_json())));
        console::print(entry.to_text().trim_end())?;
    }
    Ok(Status::Diverged)
}

pub fn explain(gate: Gate, args: Explain, console: &Console) -> Result<Status, Error> {
    let gate = args.case.apply(gate)?;
    let mut inspection = match args.tick {
        Some(tick) => gate.inspect_tick(&args.case.file, tick.into())?,
        None => gate.inspect(&args.case.file)?,
    };
    // A log's tick is a case of its own.
    let tick = args.tick.filter(|_| inspection.located.entry.logged_tick.is_none());
    let others = inspection.turn_to_miss(args.unit);
    let mut explanation = match (tick, args.unit) {
        (None, None) if inspection.failure.is_some() => inspection.explanation(args.full),
        (tick, unit) => inspection.working(tick.map(|tick| tick as usize), unit, args.full),
    };
    explanation.extend(others.into_iter().flat_map(|line| [String::new(), line]));
    console.clear();
    let (entry, failure) = (&inspection.located.entry, inspection.failure.as_ref());
    if args.case.json {
        let field = failure.map(|failure| failure.field());
        let kind = entry.case.kind_name();
        console::print_json(
            &json!({ "kind": kind, "field": field, "explanation": explanation, "notices": Vec::from_iter(&inspection.other_engine) }),
        )?;
    } else {
        let note =
            inspection.other_engine.iter().chain(&entry.note).map(|note| format!("Note: {note}\n"));
        console::print(printable(&itertools::join(note.chain(explanation), "\n")))?;
    }
    Ok(if failure.is_some() { Status::Diverged } else { Status::Agreed })
}

/// Its job is the page, so it ends with 0 whatever the page shows.
pub fn view(gate: Gate, args: View, console: &Console) -> Result<Status, Error> {
    let gate = args.case.apply(gate)?;
    let page = gate.page_of(
        &args.case.file,
        Window { from: args.from.map(|it| it as usize), ticks: args.ticks.map(|it| it as usize) },
        args.line,
    )?;
    console.clear();
    let out = match args.out {
        Some(out) if out == Path::new("-") => {
            return console::print(page.html()).map(|()| Status::Agreed);
        }
        Some(out) => write_atomically(&out, page.html()).map(|()| out)?,
        None => {
            let out = page_for(&args.case.file);
            page.save_unasked(&out).map(|()| out)?
        }
    };
    if args.case.json {
        console::print_json(
            &json!({ "file": out.to_string_lossy(), "verdict": page.verdict, "notices": page.notices }),
        )?;
    } else {
        let notes = page.notices.iter().map(|notice| format!("Note: {notice}\n")).join("");
        console::print(printable(&format!("{}\n{notes}wrote {}", page.verdict, out.display())))?;
    }
    Ok(Status::Agreed)
}

/// Beside a file, and in the working folder for what is no file.
fn page_for(file: &Path) -> PathBuf {
    let name = file.to_string_lossy();
    match name.strip_prefix("example:") {
        Some(example) => format!("{example}.html").into(),
        None if !file.is_file() => "case.html".into(),
        None if name.ends_with(".html") => format!("{name}.html").into(),
        None => file.with_extension("html"),
    }
}
