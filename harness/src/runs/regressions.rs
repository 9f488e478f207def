//! The folder of a test's minimised failures, which is small enough to commit.

use std::path::PathBuf;

use itertools::Itertools;

use super::folder::case_files;
use super::gate::Gate;
use super::run::Run;
use crate::base::digest::fingerprint;
use crate::base::error::Error;
use crate::base::text::file_name;
use crate::base::write::write_atomically;
use crate::compare::pair::{Gap, Verdict};
use crate::kind::origin::Origin;
use crate::store::entry::Entry;
use crate::triage::FailedCase;
use crate::triage::examine::Examiner;

/// What to do about a saved case that cannot be read.
pub const REMEDY: &str = "If the types have changed, edit the file to fit them; or delete it, if the case is of no interest";

impl Gate {
    /// A test that has named only its output folder keeps everything there.
    fn regressions_of(&self, kind: &str) -> Option<PathBuf> {
        let default = (!self.is_out_named).then(|| "twinstep-regressions".into());
        let is_plain = kind
            .bytes()
            .all(|it| it.is_ascii_lowercase() || it.is_ascii_digit() || b"-_".contains(&it));
        let name = if is_plain {
            kind.to_owned()
        } else {
            format!("{}-{}", file_name(kind), fingerprint(kind))
        };
        Some(self.regressions.clone().or(default)?.join(name))
    }

    /// Adds a finding's case, unless it is there already.
    pub(crate) fn keep_regression(&self, entry: &Entry) -> Option<Result<PathBuf, Error>> {
        let folder = self.regressions_of(entry.case.kind_name())?;
        let text = Entry { note: None, ..entry.bare() }.to_text();
        let file =
            folder.join(fingerprint(&text) + if entry.is_long() { ".jsonl" } else { ".json" });
        Some(if file.exists() { Ok(file) } else { write_atomically(&file, text).map(|()| file) })
    }
}

impl Run<'_> {
    /// Runs the regressions of these kinds. One that cannot be judged keeps the run from passing.
    pub fn run_regressions(&mut self, kinds: &[&str]) -> Result<(), Error> {
        let (gate, ledger, watch) = (self.gate, self.ledger, self.watch.clone());
        let folders = kinds.iter().filter_map(|kind| gate.regressions_of(kind)).unique();
        let files: Vec<_> = folders.flat_map(|folder| case_files(&folder)).try_collect()?;
        if files.is_empty() {
            return Ok(());
        }
        let owe = |why: String| {
            ledger.book().run.shortfalls.push(format!("not run again: {why}. {REMEDY}"))
        };
        let ended = self.with_engine(|pair, triage| {
            for file in &files {
                let empty = |_| Err(Error::input(file.display(), "it holds no case"));
                for entry in gate.registry.read(file).pad_using(1, empty) {
                    let Ok(entry) = entry.map_err(|error| owe(error.to_string())) else { continue };
                    let mut examiner = Examiner::new(pair, &watch, gate.shrink_budget);
                    match examiner.retest(&entry, None)? {
                        Verdict::Failed(failure) => {
                            let origin = Origin::Stored(file.display().to_string());
                            triage.admit(
                                FailedCase::new(entry, failure, 0, origin),
                                &Vec::new(),
                                &mut examiner,
                            )?;
                        }
                        Verdict::Excused(failure, by) => {
                            ledger.excuse((triage, Some(pair)), (&entry, &failure), &by, None)
                        }
                        Verdict::Unsupported(Gap::EngineDeclined, why) => {
                            owe(format!("{}: unsupported: {why}", file.display()));
                        }
                        Verdict::Agreed | Verdict::Unsupported(..) => {}
                    }
                }
            }
            Ok(())
        });
        ended.and(self.end_triage())
    }
}
