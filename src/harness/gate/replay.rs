//! Comparing on stored cases and vectors.

use std::collections::HashMap;
use std::path::Path;

use super::Gate;
use super::round::{Source, Ticket};
use super::run::Run;
use super::summary::Summary;
use crate::harness::error::Error;
use crate::harness::store::read::{Located, entries};

/// Entries are read in batches of about this much text, so a file may be larger than the memory.
const BATCH_BYTES: usize = 16 << 20;
const BATCH_ENTRIES: usize = 2_048;
/// After this many refusals the input is not what it was taken for, and is read no further.
const MAX_ERRORS: usize = 1_000;

/// Entries, each with its number within its kind.
pub(crate) struct Stored(pub Vec<(u64, Located)>);

impl Source for Stored {
    fn ticket(&self, number: u64) -> Ticket {
        let (index, located) = &self.0[number as usize];
        Ticket { entry: located.entry.clone(), index: *index, with_twin: false }
    }

    fn describe(&self, number: u64) -> String {
        self.0[number as usize].1.place.clone()
    }
}

impl Gate {
    /// Compares on the cases and vectors in files, JSON Lines files and folders. A vector's stored
    /// outcome must agree too. An entry that is refused is listed, and the rest are still compared.
    pub fn replay(&self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Summary, Error> {
        let kinds = self.registry.select(&self.kinds)?;
        let mut run = Run::open(self)?;
        self.progress.begin("replay", None);
        let read =
            paths.into_iter().flat_map(|path| entries(&self.registry, path.as_ref(), &self.kinds));
        let mut read = read.fuse();
        let mut counts = HashMap::<_, u64>::new();
        let mut ended = Ok(());
        while ended.is_ok() && !run.is_over() {
            let (mut batch, mut bytes) = (Vec::new(), 0);
            while bytes < BATCH_BYTES
                && batch.len() < BATCH_ENTRIES
                && run.summary.errors.len() < MAX_ERRORS
            {
                let located = match read.next() {
                    Some(Ok(located)) => located,
                    Some(Err(error)) => {
                        run.summary.errors.push(error.to_string());
                        continue;
                    }
                    None => break,
                };
                let name = located.entry.case.kind_name();
                let count = counts.entry(name).or_default();
                if run.greeting.serves(name) && kinds.iter().any(|kind| kind.name == name) {
                    bytes += located.bytes;
                    batch.push((*count, located));
                }
                *count += 1;
            }
            let count = batch.len() as u64;
            if count == 0 {
                break;
            }
            ended = run.stage("replay", &Stored(batch), count);
        }
        if run.summary.errors.len() == MAX_ERRORS {
            run.summary.warnings.push(format!("reading stopped after {MAX_ERRORS} refusals"));
        }
        let left = kinds
            .iter()
            .filter(|kind| counts.contains_key(kind.name) && !run.greeting.serves(kind.name));
        run.summary.kinds_not_served = left.map(|kind| kind.name.to_owned()).collect();
        run.summary
            .kinds
            .sort_by_key(|tally| kinds.iter().position(|kind| kind.name == tally.kind));
        run.close(ended)
    }
}
