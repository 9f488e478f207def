//! Running again the cases that earlier runs saved in the folder, mended or not.

use std::collections::HashMap;
use std::path::Path;

use itertools::Itertools;

use super::folder::ledger::Ledger;
use super::folder::saved::add_unrecorded;
use super::gate::Gate;
use super::run::Run;
use crate::base::error::Error;
use crate::base::job::Watch;
use crate::base::text::one_line;
use crate::compare::pair::{Gap, Pair, Verdict};
use crate::evidence::finding::Finding;
use crate::evidence::recurrence::{Recurrence, Reruns};
use crate::evidence::saved::{Rerun, SavedCase, SavedCases};
use crate::kind::origin::Origin;
use crate::store::entry::Entry;
use crate::store::{FINDINGS, name_of};
use crate::triage::examine::Examiner;
use crate::triage::files::ORIGINAL;
use crate::triage::{FailedCase, Triage};

impl Gate {
    /// Has the run owe the folder's saved cases of the kinds that it tests. A campaign also owes the
    /// other failures that stand, if its engine `serves` their kinds.
    pub(crate) fn owe_saved_cases(
        &self,
        ledger: &Ledger,
        serves: impl Fn(&str) -> bool,
    ) -> Result<(), Error> {
        let mut earlier = ledger.book().earlier.clone();
        add_unrecorded(&mut earlier, &self.out, &self.registry, &|warning| ledger.warn(warning))?;
        let mut book = ledger.book();
        // This run's own files are in no earlier record either.
        let own = Finding::files_of(book.run.findings.iter().chain(&book.untriaged));
        earlier
            .saved
            .0
            .retain(|file, _| !own.contains(file) || book.earlier.saved.0.contains_key(file));
        let is_owed = |case: &SavedCase| {
            case.kind.as_deref().is_none_or(|kind| {
                let stands = book.run.plan.is_campaign()
                    && !case.is_mended
                    && self.registry.kind(kind).is_ok();
                serves(kind) && (book.run.duty(kind).is_some() || stands)
            })
        };
        let owed = earlier.saved.0.iter().filter(|(_, case)| is_owed(case));
        book.run.owed = owed.map(|(file, _)| file.clone()).collect();
        book.run.started = book.run.started.max(earlier.latest().saturating_add(1));
        book.earlier = earlier;
        Ok(())
    }
}

impl Run<'_> {
    /// Runs the saved cases that the run owes, until `watch` ends. Any that it cannot judge stay owed.
    pub fn retest(&mut self, watch: &Watch) -> Result<(), Error> {
        let (gate, ledger, run_watch) = (self.gate, self.ledger, self.watch.clone());
        gate.owe_saved_cases(ledger, |kind| self.greeting.serves(kind))?;
        let (saved, owed) = {
            let (mut book, own) = (ledger.book(), Finding::files_of(&self.triage.findings));
            book.run.owed.retain(|file| !own.contains(file));
            (book.earlier.saved.clone(), book.run.owed.clone())
        };
        if owed.is_empty() {
            return Ok(());
        }
        gate.progress.doing("running the saved cases again");
        // The shrunk cases of findings come first, so that the others can join them.
        let order = |file: &&String| (saved.0[*file].finding.is_none(), file.contains(ORIGINAL));
        let ended = self.with_engine(|pair, triage| {
            let (saved, inherited) = (&saved, HashMap::new());
            let mut retester =
                Retester { gate, ledger, pair, triage, watch, run_watch, saved, inherited };
            owed.iter().sorted_by_key(order).try_for_each(|file| retester.retest(file))
        });
        announce_mended(gate, ledger, &saved);
        ended.and(self.end_triage())
    }
}

fn announce_mended(gate: &Gate, ledger: &Ledger, before: &SavedCases) {
    let mut now = before.clone();
    now.learn_from(&ledger.book().run);
    let is_mended = |file: &String| now.0.get(file).is_none_or(|case| case.is_mended);
    for (file, case) in before.0.iter().filter(|(_, case)| !case.is_mended) {
        let name = match &case.finding {
            Some(finding) => finding.file_names().iter().all(is_mended).then(|| finding.title()),
            None => (case.belongs_to.is_none() && is_mended(file)).then(|| file.clone()),
        };
        let Some(name) = name else { continue };
        gate.progress.announce(&format!("mended since the last run: {name}"));
        // One with a life is listed with that.
        if case.finding.as_ref().is_none_or(|it| it.life.is_none()) {
            let path = gate.out.join(FINDINGS).join(file);
            ledger.book().run.mended.push(path.display().to_string());
        }
    }
}

struct Retester<'a, 'b> {
    gate: &'a Gate,
    ledger: &'a Ledger,
    pair: &'a mut Pair,
    triage: &'a mut Triage<'b>,
    /// What ends a retest, and what ends the triage of a case that still fails.
    watch: &'a Watch,
    run_watch: Watch,
    saved: &'a SavedCases,
    /// The position of each earlier finding that has been taken up as it was, by its first file.
    inherited: HashMap<String, usize>,
}

impl Retester<'_, '_> {
    fn retest(&mut self, file: &str) -> Result<(), Error> {
        let (path, case) =
            (self.gate.out.join(FINDINGS).join(name_of(file.as_ref())), &self.saved.0[file]);
        if !path.exists() && case.belongs_to.is_none() {
            // It was the spare copy of a run that shares the folder.
            self.ledger.book().run.owed.remove(file);
            return Ok(());
        }
        let rerun = match self.run_again(&path, file)? {
            Ok((_, Verdict::Agreed)) => Some(Rerun::Agreed),
            Ok((entry, Verdict::Excused(failure, by))) => {
                self.ledger.excuse((self.triage, Some(self.pair)), (&entry, &failure), &by, None);
                Some(Rerun::Excused)
            }
            Ok((entry, Verdict::Failed(failure))) => {
                let source = entry.note.clone().unwrap_or_else(|| path.display().to_string());
                let index = self.saved.finding_of(file).map_or(0, |finding| finding.index);
                let admitted = self
                    .admit(file, FailedCase::new(entry, failure, index, Origin::Stored(source)));
                // In one step, so that no record lacks both the debt and the finding that took it.
                let mut book = self.ledger.book();
                book.set_findings(&self.triage.findings);
                book.run.owed.remove(file);
                return admitted;
            }
            Ok((_, Verdict::Unsupported(Gap::EngineDeclined, why)))
                if !case.is_mended || self.gate.max_unsupported == 0.0 =>
            {
                self.leave_owed(&format!("{}: unsupported: {why}", path.display()));
                return Ok(());
            }
            Ok((_, Verdict::Unsupported(..))) => None,
            Err(why) => {
                self.leave_owed(&why);
                return Ok(());
            }
        };
        let run = &mut self.ledger.book().run;
        run.owed.remove(file);
        run.reran.extend(rerun.map(|rerun| (file.to_owned(), rerun)));
        Ok(())
    }

    fn leave_owed(&self, why: &str) {
        self.ledger.book().run.shortfalls.push(format!("not run again: {}", one_line(why, 600)));
    }

    /// Makes a case that fails again a part of this run's findings.
    fn admit(&mut self, file: &str, mut failed: FailedCase) -> Result<(), Error> {
        let case = &self.saved.0[file];
        if let Some(finding) =
            case.finding.as_ref().filter(|it| !it.untriaged && it.has_symptom(&failed.symptom))
        {
            let place = self.triage.inherit(finding, &failed.entry, &failed.failure, self.pair);
            self.inherited.insert(file.to_owned(), place);
        } else if let Some(&place) =
            case.belongs_to.as_ref().and_then(|first| self.inherited.get(first))
        {
            self.triage.note_answer(place, &failed.entry, &failed.failure);
        } else {
            failed.inherited = Some(file.to_owned());
            self.pair.set_watch(&self.run_watch);
            let mut examiner = Examiner::new(self.pair, &self.run_watch, self.gate.shrink_budget);
            self.triage.admit(failed, &Vec::new(), &mut examiner)?;
        }
        Ok(())
    }

    /// The worst verdict on the cases in a file, or why there is none.
    fn run_again(
        &mut self,
        path: &Path,
        file: &str,
    ) -> Result<Result<(Entry, Verdict), String>, Error> {
        if !path.exists() {
            return Ok(Err(format!("{} is gone", path.display())));
        }
        self.pair.set_watch(self.watch);
        let recurrence = self.saved.finding_of(file).filter(|it| !it.untriaged);
        let recurrence =
            recurrence.map(|it| (it.recurrence, it.reruns.unwrap_or(Reruns::default())));
        let is_flaky = matches!(recurrence, Some((Recurrence::Flaky, _)));
        let mut worst = Err(format!("{} holds no case", path.display()));
        for entry in self.gate.registry.read(path) {
            let entry = match entry {
                // What a log or a recording has observed is not the engine's to answer for.
                Ok(entry) => Entry { recording: None, ..entry },
                Err(error) => return Ok(Err(format!("{error}. {}", super::regressions::REMEDY))),
            };
            let verdict = match self.saved.0[file].is_mended && !is_flaky {
                true => self.pair.judge_entry(&entry),
                false => Examiner::new(self.pair, self.watch, self.gate.shrink_budget)
                    .retest(&entry, recurrence),
            };
            match verdict {
                Ok(Verdict::Agreed) if worst.is_ok() => {}
                Ok(
                    verdict @ (Verdict::Failed(_) | Verdict::Unsupported(Gap::EngineDeclined, _)),
                ) => {
                    return Ok(Ok((entry, verdict)));
                }
                Ok(verdict) => worst = Ok((entry, verdict)),
                Err(Error::Interrupted) if !self.gate.progress.interrupted() => {
                    return Ok(Err(format!(
                        "{}: there was no time, which a longer --for gives",
                        path.display()
                    )));
                }
                Err(error) => return Err(error),
            }
        }
        Ok(worst)
    }
}
