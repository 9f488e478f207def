//! What a driver has established: the replies that count, added up as one machine would have them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::slices::Key;
use super::wire::{Outline, Parcel, Reply};
use crate::base::error::Error;
use crate::base::json;
use crate::base::write::{remove, write_atomically};
use crate::evidence::finding::Finding;
use crate::evidence::recurrence::Recurrence;
use crate::evidence::variety::Census;
use crate::pages::html::save_unasked;
use crate::runs::folder::ledger::{Book, Ledger};
use crate::runs::stage::Patience;
use crate::store::{CRASH_REPORT, FINDINGS, PAGES, name_of};
use crate::triage::memory::Memory;

/// That part of it which is not in the run's record.
#[derive(Default, Serialize, Deserialize)]
pub struct Standing {
    /// A check's first piece of work that does not count yet.
    pub at: Key,
    pub patience: Patience,
    pub has_cut_a_stage: bool,
    pub census: BTreeMap<String, Census>,
    pub memory: Memory,
    /// It grows when the memory changes.
    pub version: u64,
    /// The memory's findings, with their counts.
    pub findings: Vec<Finding>,
    /// The cases that the run has saved, and so may take back.
    pub made: BTreeSet<String>,
}

impl Standing {
    /// Adds a reply to the record. That of a slice comes with its stage.
    pub fn add(&mut self, reply: Reply, stage: Option<&Outline>, out: &Path, book: &mut Book) {
        let Reply { record, counts, answers, memory, compared, .. } = reply;
        if let Some(memory) = memory.filter(|it| json::to_line(it) != json::to_line(&self.memory)) {
            let mut before = std::mem::take(&mut self.findings).into_iter();
            self.findings = Vec::from_iter(memory.findings().cloned().map(|mut finding| {
                before.next().into_iter().for_each(|it| finding.add(it.count, it.sources));
                finding.relocate(&out.join(FINDINGS));
                finding
            }));
            (self.memory, self.version) = (memory, self.version + 1);
        }
        for (finding, (count, sources)) in self.findings.iter_mut().zip(counts) {
            finding.add(count, sources);
        }
        answers.into_iter().for_each(|(place, answers)| book.add_answers(place, answers));
        record.known.into_iter().for_each(|it| book.add_excused(it));
        let run = &mut book.run;
        record.tallies.into_iter().for_each(|it| it.add_to(&mut run.tallies));
        record.warnings.into_iter().for_each(|it| run.warn(it));
        run.shortfalls.extend(record.shortfalls);
        run.mended.extend(record.mended);
        run.reran.extend(record.reran);
        run.unmet_fields.retain(|name| record.unmet_fields.contains(name));

        let Some(Outline { kind, is_of_games, .. }) = stage else { return };
        self.patience.pay(compared.toll);
        if !compared.sampled.is_empty() {
            let census = self.census.entry(kind.clone()).or_default();
            census.variety.is_of_games = *is_of_games;
            compared.sampled.into_iter().for_each(|(case, is_idle)| census.count(case, is_idle));
            run.variety.insert(kind.clone(), census.variety.clone());
        }
        // A failure whose agent was lost stands as it was seen, until it has been seen again.
        let is_explained = |seen: &Finding| {
            let is_like = |it: &Finding| {
                it.recurrence != Recurrence::Steady && (&it.kind, it.class) == (kind, seen.class)
            };
            compared.failed.contains(&seen.index) || self.findings.iter().any(is_like)
        };
        book.untriaged.retain(|seen| seen.kind != *kind || !is_explained(seen));
    }

    /// The names of those of `parcels` that are cases, and that the folder does not have.
    pub fn new_cases(parcels: &[Parcel], out: &Path) -> Vec<String> {
        let cases = parcels
            .iter()
            .filter(|it| it.path.starts_with(FINDINGS) && !it.path.ends_with(CRASH_REPORT));
        cases
            .map(|it| name_of(it.path.as_ref()))
            .filter(|name| !out.join(FINDINGS).join(name).exists())
            .collect()
    }

    /// Saves an agent's files. If that fails the findings stand.
    pub fn save(parcels: &[Parcel], out: &Path, ledger: &Ledger) {
        for parcel in parcels {
            let (name, bytes) = (name_of(parcel.path.as_ref()), parcel.bytes());
            let file = out.join(FINDINGS).join(&name);
            let saved = match std::fs::read(&file) {
                _ if parcel.path.starts_with(PAGES) => {
                    ledger.book().sketches.insert(name.clone());
                    save_unasked(&out.join(PAGES).join(name), bytes)
                }
                Ok(present) if present == bytes || name.ends_with(CRASH_REPORT) => Ok(()),
                Ok(_) => {
                    Err(Error::input(file.display(), "another file has the name that a case needs"))
                }
                Err(_) => write_atomically(&file, bytes),
            };
            saved.unwrap_or_else(|error| ledger.warn(format!("not saved: {error}")));
        }
    }

    /// Saves the record if it has other findings, and then removes the cases that none of them names.
    pub fn publish(&mut self, out: &Path, book: &mut Book) -> Result<(), Error> {
        let wanted = Finding::files_of(self.findings.iter().chain(&book.untriaged));
        if book.set_findings(&self.findings) || !self.made.is_subset(&wanted) {
            book.save()?;
        }
        for spare in self.made.difference(&wanted) {
            // A spare copy that stays does no harm.
            let _ = remove(&out.join(FINDINGS).join(spare));
        }
        self.made.retain(|name| wanted.contains(name));
        Ok(())
    }
}
