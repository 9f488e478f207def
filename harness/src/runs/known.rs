//! Running the cases of known bugs, to see which the engine still has and what they look like.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::run::Run;
use crate::base::error::Error;
use crate::compare::pair::Verdict;
use crate::model::origin::Origin;
use crate::model::store::FINDINGS;
use crate::model::store::read::{CAMPAIGN_FILE, Located, SUMMARY_FILE, entries};
use crate::triage::FailedCase;
use crate::triage::examine::Examiner;
use crate::triage::files::ORIGINAL;

impl Run<'_> {
    pub fn learn_known_bugs(&mut self) -> Result<(), Error> {
        let (gate, ledger, watch) = (self.gate, self.ledger, self.watch.clone());
        if gate.known.is_empty() {
            return Ok(());
        }
        if gate.shrink_budget.is_zero() {
            return Err(Error::Usage(
                "known bugs are told from new ones by shrinking, which is switched off".to_owned(),
            ));
        }
        let read = gate
            .known
            .iter()
            .filter_map(|path| cases_in(path))
            .flat_map(|path| entries(&gate.registry, &path, &[]));
        let is_wanted = |it: &Located| gate.selects(it.entry.case.kind_name());
        let mut cases: Vec<_> = read.filter_ok(is_wanted).try_collect()?;
        cases.sort_by_key(|it| it.place.contains(ORIGINAL));
        self.with_engine(|pair, triage| {
            let mut examiner = Examiner::new(pair, &watch, gate.shrink_budget);
            for Located { place, entry, .. } in cases {
                gate.progress.doing(&format!("running the known case {place}"));
                let saved_field = entry.found_on.as_ref().and_then(|it| it.field.clone());
                match examiner.retest(&entry, None)? {
                    Verdict::Agreed => ledger.book().run.mended.push(place),
                    Verdict::Unsupported(side, why) => {
                        ledger.warn(format!("{place} is known, but unsupported by {side}: {why}"))
                    }
                    // A new bug has got to the case first, and must not be learnt as the known one.
                    Verdict::Failed(failure)
                        if saved_field.is_some() && saved_field != failure.shape() =>
                    {
                        let now = failure.field();
                        ledger.warn(format!(
                            "{place} now fails in another way ({now}), which is not known"
                        ))
                    }
                    Verdict::Failed(failure) => triage.learn(
                        FailedCase::new(entry, failure, 0, Origin::Stored(place)),
                        &mut examiner,
                    )?,
                }
            }
            Ok::<_, Error>(())
        })?;
        self.end_triage()
    }
}

/// Of a run's output folder, only the findings are meant.
fn cases_in(path: &Path) -> Option<PathBuf> {
    let is_output = [CAMPAIGN_FILE, SUMMARY_FILE].iter().any(|record| path.join(record).exists());
    if is_output {
        Some(path.join(FINDINGS)).filter(|it| it.exists())
    } else {
        Some(path.to_owned())
    }
}
