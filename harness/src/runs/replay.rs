//! Comparing on stored cases and vectors.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use super::folder::ledger::Ledger;
use super::gate::Gate;
use super::round::{Item, Source};
use super::run::Run;
use super::stage::Patience;
use crate::base::error::Error;
use crate::base::text::one_line;
use crate::evidence::run::{Duty, Plan};
use crate::kind::origin::Origin;
use crate::store::entry::Entry;
use crate::store::read::{Located, entries_noting};
use crate::store::{ANSWERS, CRASH_REPORT, name_of};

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
    fn item(&self, number: u64) -> Result<Item, Error> {
        let (index, located) = &self.0[number as usize];
        Ok(Item {
            entry: located.entry.clone(),
            index: *index,
            stored_bytes: Some(located.bytes),
            is_mutation: false,
        })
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
        let named = self.kinds.iter().unique().map(|kind| self.duty(kind));
        self.enter_folder(ledger, false)?;
        self.begin(ledger, Plan::Replay, named.collect())?;
        self.meet_sides()?.replay_paths(ledger, paths)
    }

    fn replay_paths(
        &self,
        ledger: &Ledger,
        paths: impl IntoIterator<Item: AsRef<Path>>,
    ) -> Result<(), Error> {
        let mut run = Run::open(self, ledger)?;
        run.run_known_cases()?;
        self.progress.begin("replay", None);
        let passed_over = |file: &Path| {
            // What a run leaves beside its cases is no case that was missed.
            if file.ends_with(ANSWERS) || name_of(file).ends_with(CRASH_REPORT) {
                return;
            }
            let record = &mut ledger.book().run;
            record.passed_over += 1;
            if record.passed_over_files.len() < MAX_NAMED {
                record.passed_over_files.push(one_line(&file.to_string_lossy(), 100));
            }
        };
        let read = |path: &Path| entries_noting(&self.registry, path, &self.kinds, passed_over);
        let mut read = paths.into_iter().flat_map(|path| read(path.as_ref())).fuse();
        let (mut counts, mut errors) = (HashMap::<_, u64>::new(), 0);
        let (mut patience, mut left_out) = (Patience::for_stored(self), HashMap::new());
        let most = run
            .greeting
            .batch
            .map_or(BATCH_ENTRIES, |batch| BATCH_ENTRIES.next_multiple_of(batch * self.jobs));
        loop {
            let (mut batch, mut bytes) = (Vec::new(), 0);
            while bytes < BATCH_BYTES && batch.len() < most && errors < MAX_ERRORS {
                let located = match read.next() {
                    Some(Ok(located)) => located,
                    Some(Err(Error::Unverified(cut))) => {
                        ledger.book().run.shortfalls.push(cut);
                        continue;
                    }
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
                let kind = located.entry.case.kind();
                let count = counts.entry(kind.name).or_default();
                if self.selects(kind.name) && run.takes(&located.entry, &mut left_out) {
                    bytes += located.bytes + located.entry.history.len() * size_of::<usize>();
                    batch.push((*count, located));
                }
                *count += 1;
            }
            let count = batch.len() as u64;
            let source: Arc<dyn Source> = Arc::new(Stored(batch));
            if count == 0 || !run.stage("replay", &source, count, &mut patience)? {
                break;
            }
        }
        if errors == MAX_ERRORS {
            ledger.warn(format!("reading stopped after {MAX_ERRORS} refusals"));
        }
        Ok(())
    }
}

impl Run<'_> {
    /// Whether a stored case is to be compared. The record gets a duty for its kind, unless that is `left_out`.
    fn takes(&self, entry: &Entry, left_out: &mut HashMap<&str, bool>) -> bool {
        let kind = entry.case.kind();
        let greeting = if entry.author.is_some() { &self.engine_greeting } else { &self.greeting };
        let served = greeting.serves(kind.name);
        if served && *left_out.entry(kind.name).or_insert_with(|| self.leaves_out(kind)) {
            return false;
        }
        let duties = &mut self.ledger.book().run.duties;
        let at = duties.iter().position(|duty| duty.kind == kind.name).unwrap_or_else(|| {
            duties.push(Duty { served, ..self.gate.duty(kind.name) });
            duties.len() - 1
        });
        duties[at].served |= served;
        duties[at].served
    }
}
