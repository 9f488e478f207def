//! The commands that print JSON Lines as they go: `run` and `serve`.

use std::io::{self, BufWriter, Write};

use super::args::{Run, Serve, With};
use super::console::{self, Console};
use crate::base::error::{Error, Status};
use crate::compare::failure::Failure;
use crate::compare::pair::Pair;
use crate::kind::case::Frames;
use crate::kind::log_format::LogFormat;
use crate::runs::gate::Gate;
use crate::store::outcome::write_outcome;
use crate::store::read::{Located, entries};
use crate::subjects::engine::Engine;
use crate::subjects::fault::Side;
use crate::subjects::running::{NoOutcome, Running};
use crate::subjects::serve;

/// Prints a line for each case of the file. One that fails does not hide the others.
pub fn run(gate: Gate, args: Run, console: &Console) -> Result<Status, Error> {
    let gate = args.case.apply(gate)?;
    let log = args.trace.then(|| gate.registry.log_format()).transpose()?.map(|it| it.as_ref());
    let (mut pair, side) = match args.with {
        With::Engine => (gate.start_sides()?, Side::Engine),
        With::Reference => {
            let reference =
                gate.start_reference(&gate.watch())?.unwrap_or_else(Running::own_reference);
            (Pair::new(reference, None, gate.terms.clone()), Side::Reference)
        }
    };
    if io::IsTerminal::is_terminal(&io::stdout()) {
        // The frames themselves show the progress.
        console.clear();
    }
    let mut out = BufWriter::new(console::Inert::new(io::stdout().lock()));
    let (mut status, mut is_empty) = (Status::Agreed, true);
    for located in entries(&gate.registry, &args.case.file, &gate.kinds) {
        is_empty = false;
        let problem = match located {
            Ok(located) => match answer(&gate, &mut pair, side, log, &located, &mut out)? {
                Ok(Ok(())) => continue,
                Ok(closed) => return console::written(closed).map(|()| status),
                Err((status, why)) => (status, format!("{}: {why}", located.place)),
            },
            Err(error) => (error.status(), error.to_string()),
        };
        console.clear();
        console::complain(problem.1);
        status = if status == Status::BadInput { status } else { problem.0 };
    }
    console.clear();
    if is_empty {
        Err(Error::input(args.case.file.display(), "it holds no case"))
    } else {
        Ok(status)
    }
}

/// How printing the outcome went, or why there is none.
type Answered = Result<io::Result<()>, (Status, String)>;

fn answer(
    gate: &Gate,
    pair: &mut Pair,
    side: Side,
    log: Option<&dyn LogFormat>,
    Located { entry, .. }: &Located,
    out: &mut dyn Write,
) -> Result<Answered, Error> {
    let (case, name) = (&entry.case, pair.engine.greeting.name.clone());
    if log.is_some_and(|log| log.write(case, &name, Box::new(std::iter::empty())).is_none()) {
        let why = format!("--trace: a case of `{}` has no log", case.kind_name());
        return Ok(Err((Status::BadInput, why)));
    }
    let write = |frames: Frames| {
        let frames = frames.inspect(|_| gate.progress.advance(1));
        match log {
            Some(log) => (log.write(case, &name, Box::new(frames)).into_iter().flatten())
                .try_for_each(|line| writeln!(out, "{line}")),
            None => write_outcome(out, case.kind(), frames, "").and_then(|()| writeln!(out)),
        }
        .and_then(|()| out.flush())
    };
    let failure = match pair.read_after_history(entry, write)? {
        Ok((written, None)) => return Ok(Ok(written)),
        Err(NoOutcome::Unsupported(why)) => {
            return Ok(Err((Status::Unverified, format!("unsupported: {why}"))));
        }
        Ok((_, Some(fault))) | Err(NoOutcome::Failed(fault)) => Failure::Fault(side, fault),
    };
    Ok(Err((Status::Diverged, format!("{failure}\n{}", failure.stderr()).trim_end().to_owned())))
}

pub fn serve(gate: Gate, args: Serve) -> Result<Status, Error> {
    let gate = gate.engine(match args.with {
        With::Reference => Engine::reference(),
        With::Engine => Engine::canaries(args.canary),
    });
    gate.check_canaries()?;
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match serve::serve(&gate.registry, &gate.engine, io::stdin(), &mut out) {
        Err(Error::Io { cause, .. }) => console::written(Err(cause)),
        served => served,
    }
    .map(|()| Status::Agreed)
}
