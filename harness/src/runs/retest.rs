//! Running again the failures that earlier runs saved, to see which this engine has mended.

use std::path::Path;
use std::time::Instant;

use itertools::Itertools;

use super::gate::Gate;
use super::run::Run;
use crate::base::error::Error;
use crate::base::job::Watch;
use crate::base::text::one_line;
use crate::compare::failure::Failure;
use crate::compare::pair::{Pair, Verdict};
use crate::model::any_kind::AnyKind;
use crate::model::evidence::{Evidence, OpenFailure};
use crate::model::finding::Finding;
use crate::model::origin::Origin;
use crate::model::store::entry::Entry;
use crate::model::store::{FINDINGS, name_of};
use crate::triage::examine::Examiner;
use crate::triage::{FailedCase, Triage};

/// Which failures are run again.
#[derive(Clone, Copy)]
pub enum Retest<'a> {
    /// For a campaign: all, as far as there is time.
    AllUntil(Instant),
    /// For a check: the findings of these kinds, and whatever is untriaged.
    OfKinds(&'a [AnyKind]),
}

/// What came of running a saved case again.
enum Retested {
    Passes,
    Fails(Box<Entry>, Failure),
    Deleted,
    Untested(String),
}

struct Retester<'a, 'b> {
    gate: &'a Gate,
    pair: &'a mut Pair,
    triage: &'a mut Triage<'b>,
    /// What ends a retest, and what ends the triage of a case that still fails.
    watch: Watch,
    run_watch: Watch,
}

impl Run<'_> {
    /// Settles each open failure of `saved` that passes now, or that becomes this run's finding.
    pub fn retest(&mut self, saved: &Evidence, which: Retest) -> Result<(), Error> {
        let own = Finding::files_of(&self.triage.findings);
        let is_wanted = |open: &OpenFailure| match (which, triaged(open)) {
            (Retest::OfKinds(_), _) if open.is_among(&own) => false,
            (Retest::OfKinds(kinds), Some(it)) => kinds.iter().any(|kind| kind.name == it.kind),
            _ => true,
        };
        let mut open = saved.open_failures();
        open.retain(is_wanted);
        if open.is_empty() {
            return Ok(());
        }
        // Findings come first, so that what was never triaged can join them.
        open.sort_by_key(|open| triaged(open).is_none());
        self.gate.progress.doing("running the saved failures again");
        let (gate, ledger, run_watch) = (self.gate, self.ledger, self.watch.clone());
        let watch = match which {
            Retest::AllUntil(deadline) => run_watch.until(deadline),
            Retest::OfKinds(_) => run_watch.clone(),
        };
        let (mut settled, mut deleted) = (Vec::new(), Vec::new());
        let ended = self.with_engine(|pair, triage| {
            let mut retester = Retester { gate, pair, triage, watch, run_watch };
            // A finding is in the record of each run that had it.
            for failure in open.iter().unique_by(|open| &open.files) {
                // A campaign never gives a finding up unseen. Other files are the user's to delete.
                let may_be_deleted =
                    failure.finding.is_none() || !matches!(which, Retest::AllUntil(_));
                let holders = open.iter().filter(|other| other.files == failure.files);
                match retester.retest(failure, may_be_deleted)? {
                    Outcome::Stands => {}
                    Outcome::Settled => settled.extend(holders.flat_map(OpenFailure::cases)),
                    Outcome::Deleted => deleted.extend(holders.flat_map(OpenFailure::cases)),
                    Outcome::Untested(why) => {
                        let (record, why) =
                            (&mut ledger.book().run, format!("not run again: {why}"));
                        // What a campaign has not settled is in its verdict already.
                        match (which, failure.finding) {
                            (
                                Retest::AllUntil(_),
                                None | Some(Finding { untriaged: false, .. }),
                            ) => record.warn(why),
                            _ => record.shortfalls.push(why),
                        }
                    }
                }
            }
            Ok(())
        });
        let mut book = ledger.book();
        // In one step, so that no record has a failure settled and lacks the finding that took it.
        book.set_findings(&self.triage.findings);
        book.earlier.settled.extend(settled);
        book.earlier.forget(&deleted);
        let saved = book.save();
        drop(book);
        ended.and(saved).and(self.end_triage())
    }
}

/// What became of an earlier failure.
enum Outcome {
    Settled,
    /// This engine has it just as the last one did.
    Stands,
    /// The user has removed a file of it.
    Deleted,
    Untested(String),
}

fn triaged<'a>(open: &OpenFailure<'a>) -> Option<&'a Finding> {
    open.finding.filter(|finding| !finding.untriaged)
}

impl Retester<'_, '_> {
    fn retest(&mut self, open: &OpenFailure, may_be_deleted: bool) -> Result<Outcome, Error> {
        let finding = triaged(open);
        let mut untested = open.files.is_empty().then(|| "a finding was never saved".to_owned());
        let (mut has_failed, mut is_deleted) = (false, false);
        for file in &open.files {
            let path = self.gate.out.join(FINDINGS).join(name_of(file.as_ref()));
            match self.run_again(&path, finding)? {
                Retested::Passes => {}
                Retested::Deleted if may_be_deleted => is_deleted = true,
                Retested::Deleted => untested = Some(format!("{} is gone", path.display())),
                Retested::Untested(why) => untested = Some(why),
                Retested::Fails(entry, failure) => {
                    let is_as_before = |finding: &&Finding| {
                        // With known bugs it is examined again, since it may be one of them.
                        self.gate.known.is_empty()
                            && finding.file.as_ref() == Some(&path)
                            && finding.has_symptom(&failure.symptom())
                    };
                    if let Some(finding) = finding.filter(is_as_before) {
                        self.triage.inherit(finding, &entry, &failure);
                        return Ok(Outcome::Stands);
                    }
                    let source = entry.note.clone().unwrap_or_else(|| path.display().to_string());
                    let index = open.finding.map_or(0, |finding| finding.index);
                    let mut failed =
                        FailedCase::new(*entry, failure, index, Origin::Stored(source));
                    failed.inherited = Some(file.clone());
                    self.pair.set_watch(&self.run_watch);
                    let budget = self.gate.shrink_budget;
                    let mut examiner = Examiner::new(self.pair, &self.run_watch, budget);
                    self.triage.admit(failed, &Vec::new(), &mut examiner)?;
                    has_failed = true;
                }
            }
        }
        if let Some(why) = untested {
            return Ok(Outcome::Untested(one_line(&why, 600)));
        }
        if is_deleted {
            return Ok(Outcome::Deleted);
        }
        if !has_failed {
            let name = open.finding.map_or_else(|| open.files.join(", "), Finding::title);
            self.gate.progress.announce(&format!("mended since the last run: {name}"));
        }
        Ok(Outcome::Settled)
    }

    fn run_again(&mut self, path: &Path, finding: Option<&Finding>) -> Result<Retested, Error> {
        if !path.exists() {
            return Ok(Retested::Deleted);
        }
        self.pair.set_watch(&self.watch);
        let known = finding.map(|finding| (finding.recurrence, finding.reruns.unwrap_or_default()));
        let mut examiner = Examiner::new(self.pair, &self.watch, self.gate.shrink_budget);
        let untested = |why: &str| Retested::Untested(format!("{}: {why}", path.display()));
        for entry in self.gate.registry.read(path) {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => return Ok(Retested::Untested(error.to_string())),
            };
            match examiner.retest(&entry, known) {
                Ok(Verdict::Agreed) => {}
                Ok(Verdict::Failed(failure)) => return Ok(Retested::Fails(entry.into(), failure)),
                Ok(Verdict::Unsupported(_, why)) => {
                    return Ok(untested(&format!("unsupported: {why}")));
                }
                Err(Error::Interrupted) if !self.gate.progress.interrupted() => {
                    return Ok(untested("there was no time, which a longer --for gives"));
                }
                Err(error) => return Err(error),
            }
        }
        Ok(Retested::Passes)
    }
}
