//! Known bugs. Each is learnt from its stored case on today's engine, and is then a finding like any
//! other, except that it fails no run.

use super::examine::{Examined, Examiner};
use super::files::ORIGINAL;
use super::{FailedCase, Triage};
use crate::base::error::Error;
use crate::base::write::fingerprint;
use crate::model::class::Symptom;
use crate::model::finding::Finding;
use crate::model::recurrence::Recurrence;

/// A case, and how it fails.
pub type KnownCase = (String, Symptom);

impl Triage<'_> {
    /// Takes the failure of a stored case for a known bug.
    pub fn learn(&mut self, failed: FailedCase, examiner: &mut Examiner) -> Result<(), Error> {
        let place = failed.origin.to_string();
        // An original is slow to shrink, and most often lies beside what it was shrunk to.
        let at = match self.place_of(&failed).filter(|_| place.contains(ORIGINAL)) {
            Some(at) => at,
            None => {
                let mut found = Examined::as_seen(&failed.entry, &failed.failure);
                examiner.classify(&mut found, &Vec::new())?;
                examiner.shrink(&mut found)?;
                self.relate(&mut found, examiner)?;
                let step = examiner.failing_step(&found)?;
                let mut bug = Finding {
                    known_as: Some(place),
                    count: 0,
                    sources: Vec::new(),
                    ..self.describe(&failed, &found)
                };
                bug.signatures.extend(step.map(|step| self.signature(&step)));
                // With nothing learnt of its cause, it would pass for any failure in its field.
                if found.failure.difference().is_some()
                    && found.recurrence == Recurrence::Steady
                    && !found.is_minimal
                {
                    bug.signatures.clear();
                }
                self.join_or_add(bug)
            }
        };
        self.known_cases.insert(key(&failed), at);
        Ok(())
    }

    fn join_or_add(&mut self, bug: Finding) -> usize {
        let same = self.same_bug(&bug);
        match same {
            Some(at) => self.findings[at].absorb(bug),
            None => self.findings.push(bug),
        }
        same.unwrap_or(self.findings.len() - 1)
    }

    /// The position of the known bug whose very case `failed` is.
    pub(super) fn known_case(&self, failed: &FailedCase) -> Option<usize> {
        if self.known_cases.is_empty() { None } else { self.known_cases.get(&key(failed)).copied() }
    }
}

fn key(failed: &FailedCase) -> KnownCase {
    (fingerprint(failed.entry.case.to_json()), failed.symptom.clone())
}
