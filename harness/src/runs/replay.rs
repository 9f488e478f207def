//! Comparing on stored cases and vectors.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use super::folder::ledger::Ledger;
use super::gate::Gate;
use super::round::{Item, Source};
use super::run::Run;
use super::stage::{Patience, Stage};
use crate::base::error::Error;
use crate::base::text::one_line;
use crate::model::evidence::run::{Duty, Plan};
use crate::model::origin::Origin;
use crate::model::store::read::{Located, entries_noting};

/// Entries are read in batches of about this much text, so a file may be larger than the memory.
const BATCH_BYTES: usize = 16 << 20;
const BATCH_ENTRIES: usize = 2_048;
/// After this many refusals the input is not what it was taken for, and is read no further.
const MAX_ERRORS: usize = 1_000;
/// The most files that are named of those passed over.
const MAX_NAMED: usize = 9;

/// Entries, each with its number within its kind.
struct Stored(Vec<(u64, Located)>);

impl Source for Stored {
    fn item(&self, number: u64) -> Item {
        let (index, located) = &self.0[number as usize];
        Item { entry: located.entry.clone(), index: *index, stored_bytes: Some(located.bytes) }
    }

    fn origin(&self, number: u64) -> Origin {
        Origin::Stored(self.0[number as usize].1.place.clone())
    }
}

impl Gate {
    pub(crate) fn replay_in(
        &self,
        ledger: &Ledger,
        paths: impl IntoIterator<Item: AsRef<Path>>,
    ) -> Result<(), Error> {
        let kinds = self.registry.select(&self.kinds)?;
        let named = kinds.iter().map(|kind| self.duty(kind.name)).filter(|duty| duty.named);
        self.begin(ledger, Plan::Replay, named.collect());
        let mut run = Run::open(self, ledger)?;
        self.progress.begin("replay", None);
        let passed_over = |file: &Path| {
            let record = &mut ledger.book().run;
            record.passed_over += 1;
            if record.passed_over_files.len() < MAX_NAMED {
                record.passed_over_files.push(one_line(&file.to_string_lossy(), 100));
            }
        };
        let read = |path: &Path| entries_noting(&self.registry, path, &self.kinds, passed_over);
        let mut read = paths.into_iter().flat_map(|path| read(path.as_ref())).fuse();
        let (mut counts, mut errors) = (HashMap::<_, u64>::new(), 0);
        let mut patience = Patience::for_stored(self);
        loop {
            let (mut batch, mut bytes) = (Vec::new(), 0);
            while bytes < BATCH_BYTES && batch.len() < BATCH_ENTRIES && errors < MAX_ERRORS {
                let located = match read.next() {
                    Some(Ok(located)) => located,
                    Some(Err(error)) => {
                        ledger.book().run.errors.push(error.to_string());
                        errors += 1;
                        continue;
                    }
                    None => break,
                };
                if !run.goes_on()? {
                    return Ok(());
                }
                let name = located.entry.case.kind_name();
                let is_selected = kinds.iter().any(|kind| kind.name == name);
                let (count, served) = (counts.entry(name).or_default(), run.greeting.serves(name));
                if is_selected && *count == 0 && self.kinds.is_empty() {
                    ledger.book().run.duties.push(Duty { served, ..self.duty(name) });
                }
                if is_selected && served {
                    bytes += located.bytes + located.entry.history.len() * size_of::<usize>();
                    batch.push((*count, located));
                }
                *count += 1;
            }
            let count = batch.len() as u64;
            if count == 0
                || run.stage("replay", Arc::new(Stored(batch)), count, &mut patience)?
                    != Stage::Done
            {
                break;
            }
        }
        if errors == MAX_ERRORS {
            ledger.warn(format!("reading stopped after {MAX_ERRORS} refusals"));
        }
        Ok(())
    }
}
