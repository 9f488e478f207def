//! `--known`: the wrong answers that earlier runs recorded, and how their cases do today.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::folder::record::RECORDS;
use super::gate::Gate;
use super::run::Run;
use crate::base::documents::file_and_line;
use crate::base::error::Error;
use crate::base::write::real;
use crate::compare::excuse::KnownAnswers;
use crate::compare::pair::Verdict;
use crate::evidence::run::Plan;
use crate::kind::origin::Origin;
use crate::store::answers::{self, Answers};
use crate::store::read::{Located, entries, walk};
use crate::store::{ANSWERS, FINDINGS, name_of};
use crate::triage::FailedCase;
use crate::triage::examine::Examiner;

#[derive(Clone, Default)]
pub struct Known {
    pub answers: Arc<KnownAnswers>,
    /// The files whose findings have answers on record.
    recorded: Arc<BTreeSet<String>>,
}

impl Known {
    /// What is recorded in these output folders, folders of findings, and single files.
    pub fn read(paths: &[PathBuf]) -> Result<Self, Error> {
        let (mut known, mut recorded) = (KnownAnswers::new(), BTreeSet::new());
        for path in paths.iter().filter_map(|path| cases_in(path)) {
            let (lists, only): (Vec<_>, _) = match path.is_file() {
                true => (vec![path.with_file_name(ANSWERS)], Some(name_of(&path))),
                false => {
                    (walk(&path, |_| {}).filter_ok(|it| it.ends_with(ANSWERS)).try_collect()?, None)
                }
            };
            for list in lists {
                for Answers { files, wrong_answers } in answers::read(&list.with_file_name(""))? {
                    let finding =
                        files.first().map_or(list.clone(), |first| list.with_file_name(first));
                    if finding.exists() && only.as_ref().is_none_or(|name| files.contains(name)) {
                        let place = Arc::<str>::from(finding.display().to_string());
                        known.extend(
                            wrong_answers.into_iter().map(|answer| (answer, place.clone())),
                        );
                        recorded.extend(
                            files.iter().map(|it| list.with_file_name(it).display().to_string()),
                        );
                    }
                }
            }
        }
        Ok(Self { answers: known.into(), recorded: recorded.into() })
    }

    /// A warning, if the case that was read at `place` has no answer on record.
    pub fn unrecorded(&self, place: &str) -> Option<String> {
        let (file, _) = file_and_line(place);
        (!self.recorded.contains(file)).then(|| {
            format!("{file} excuses nothing, since no wrong answer to it is recorded; give --known the --out of a run that failed on it")
        })
    }
}

impl Gate {
    /// A run that could add to what is known would pass the second time on any bug.
    pub(crate) fn refuse_own_folder_as_known(&self) -> Result<(), Error> {
        let own = real(&self.out.join(FINDINGS));
        let is_own = |path: &&PathBuf| {
            let cases = real(&cases_in(path).unwrap_or_else(|| path.join(FINDINGS)));
            own.starts_with(&cases) || cases.starts_with(&own)
        };
        self.known.iter().find(is_own).map_or(Ok(()), |path| {
            Err(Error::Usage(format!(
                "--known {} holds this run's own findings, which would then excuse themselves; give another --out",
                path.display()
            )))
        })
    }

    /// The known cases of the kinds that are asked for.
    pub(crate) fn known_cases(&self) -> Result<Vec<Located>, Error> {
        let paths = self.known.iter().filter_map(|path| cases_in(path));
        let read = paths.flat_map(|path| entries(&self.registry, &path, &[]));
        read.filter_ok(|it| self.selects(it.entry.case.kind_name())).collect()
    }
}

impl Run<'_> {
    /// Runs the known cases, to list those that are mended. One that fails in a new way is a finding,
    /// except for a replay, which judges only its own cases.
    pub fn run_known_cases(&mut self) -> Result<(), Error> {
        let (gate, ledger, watch) = (self.gate, self.ledger, self.watch.clone());
        let (cases, is_replay) = (gate.known_cases()?, ledger.book().run.plan == Plan::Replay);
        if cases.is_empty() {
            return Ok(());
        }
        for Located { place, entry, .. } in cases.iter().rev() {
            if let Some(field) = entry.found_on.as_ref().and_then(|it| it.field.clone()) {
                self.triage.note_known(entry.case.kind_name(), &field, place);
            }
        }
        let ended = self.with_engine(|pair, triage| {
            for Located { place, entry, .. } in cases {
                gate.progress.doing(&format!("running the known case {place}"));
                let (verdict, unrecorded) =
                    (pair.judge_entry(&entry)?, gate.known_answers.unrecorded(&place));
                let failed = |failure| {
                    FailedCase::new(entry.clone(), failure, 0, Origin::Stored(place.clone()))
                };
                match verdict {
                    Verdict::Agreed => ledger.book().run.mended.push(place.clone()),
                    Verdict::Unsupported(_, why) => {
                        ledger.warn(format!("{place} is known, but unsupported: {why}"))
                    }
                    Verdict::Excused(failure, by) => {
                        ledger.excuse((triage, Some(pair)), (&entry, &failure), &by, None)
                    }
                    Verdict::Failed(_) if unrecorded.is_some() => {}
                    Verdict::Failed(failure) if is_replay => ledger.warn(format!(
                        "{place} now fails in another way ({}), which is not known",
                        failure.field()
                    )),
                    Verdict::Failed(_) if gate.fail_fast && !triage.findings.is_empty() => {}
                    Verdict::Failed(failure) => {
                        let mut examiner = Examiner::new(pair, &watch, gate.shrink_budget);
                        triage.admit(failed(failure), &Vec::new(), &mut examiner)?;
                    }
                }
                unrecorded.into_iter().for_each(|warning| ledger.warn(warning));
            }
            Ok(())
        });
        ended.and(self.end_triage())
    }
}

/// Of a run's output folder, only the findings are meant, and it may have none.
pub fn cases_in(path: &Path) -> Option<PathBuf> {
    match RECORDS.iter().any(|record| path.join(record).exists()) {
        true => Some(path.join(FINDINGS)).filter(|it| it.exists()),
        false => Some(path.to_owned()),
    }
}
