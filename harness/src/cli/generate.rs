//! `generate`: a check's cases as JSON Lines, with or without their outcomes.

use std::io::{self, BufWriter, Write};

use itertools::Itertools;

use super::args::Generate;
use super::console;
use crate::base::error::{Error, Status};
use crate::base::text::counted;
use crate::edit::draws::DEFAULT_SEED;
use crate::runs::gate::Gate;
use crate::store::entry::Entry;
use crate::subjects::fault::Side;
use crate::subjects::running::NoOutcome;

pub fn generate(gate: Gate, args: Generate) -> Result<Status, Error> {
    let gate = args.timeouts.against(gate, args.against.as_ref());
    let mut out = BufWriter::new(console::Inert::new(io::stdout().lock()));
    write(&gate, &args, &mut out, &mut console::complain)
}

/// A case that is out of bounds, or that the reference declines, is left out and counted. So is one
/// on which the reference fails, of which `complain` is told.
pub fn write(
    gate: &Gate,
    args: &Generate,
    out: &mut dyn Write,
    complain: &mut dyn FnMut(String),
) -> Result<Status, Error> {
    let (seed, shard) = (args.seed.seed.unwrap_or(DEFAULT_SEED), args.seed.shard);
    let gate = gate.meet_reference()?;
    let (mut kinds, scope) = (gate.registry.select(&args.kinds.names)?, &args.scope);
    if let Some(complaint) = scope.unknown_choices(&gate.registry.kinds).pop() {
        return Err(Error::Usage(complaint));
    }
    let mut maker = gate.vector_maker()?;
    let scope = scope.and(&maker.greeting().scope);
    kinds.retain(|kind| !args.kinds.names.is_empty() || maker.greeting().serves(kind.name));

    let mut status = Status::Agreed;
    let (mut printed, mut declined, mut reason) = (0, 0, String::new());
    let cases = itertools::iproduct!(&kinds, 0..shard.share_of(args.cases));
    for batch in &cases
        .map(|(kind, number)| kind.seeded(seed, shard.index(number), &scope))
        .chunks(maker.batch())
    {
        gate.watch().go_on()?;
        let (cases, outside): (Vec<_>, Vec<_>) =
            batch.collect::<Result<Vec<_>, _>>()?.into_iter().partition(|case| case.fits(&scope));
        let entries = cases.into_iter().map(Entry::from);
        let made: Box<dyn Iterator<Item = _>> = match args.outcomes {
            true => Box::new(maker.vectors(entries.collect())),
            false => Box::new(entries.map(|entry| Ok(Ok(entry)))),
        };
        for entry in made {
            match entry? {
                Ok(entry) => match write!(out, "{}", entry.to_lines()) {
                    Ok(()) => printed += 1,
                    closed => return console::written(closed).map(|()| status),
                },
                Err(NoOutcome::Unsupported(why)) => (declined, reason) = (declined + 1, why),
                Err(failed) => {
                    complain(failed.describe(Side::Reference));
                    status = Status::Diverged;
                }
            }
        }
        if !outside.is_empty() {
            (declined, reason) =
                (declined + outside.len() as u64, "it is outside the bounds".to_owned());
        }
    }
    if declined > 0 {
        gate.progress.announce(&format!(
            "warning: {} left out, the last because: {reason}",
            counted(declined, "case")
        ));
    }
    let is_empty = printed == 0 && (declined > 0 || kinds.is_empty());
    if is_empty && status == Status::Agreed {
        return Err(Error::Unverified(
            "there is no case that the reference takes within these bounds".to_owned(),
        ));
    }
    console::written(out.flush()).map(|()| status)
}
