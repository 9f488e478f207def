//! Triage as data, so that it can move from one machine to the next.

use std::mem::take;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{FailedCase, Lessons, Triage};
use crate::evidence::finding::Finding;
use crate::kind::registry::Registry;
use crate::store::entry::Entry;

/// All that decides what becomes of the next failure. Counts do not, and are left out.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Memory {
    findings: Vec<Remembered>,
    lessons: Lessons,
}

/// A finding, with what a record leaves out of it.
#[derive(Clone, Serialize, Deserialize)]
struct Remembered {
    finding: Finding,
    claims: Vec<(String, String)>,
    examples: Vec<Option<String>>,
}

/// How many cases showed one finding, and where the first came from.
pub type Count = (u64, Vec<String>);

impl Memory {
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().map(|it| &it.finding)
    }
}

impl Triage<'_> {
    /// Whether `failed` would only be counted, and so would leave the [`Memory`] as it is.
    pub fn only_counts(&self, failed: &FailedCase, budget: Duration) -> bool {
        self.place_of(failed).is_some_and(|place| {
            let disproves = |(feature, _): &(String, _)| !failed.features.contains(feature);
            let found = &self.findings[place];
            let is_comparable = found.is_first_like(failed.entry.case.kind_name(), &failed.symptom);
            !(is_comparable && found.claims.iter().any(disproves))
                && self.unlike_the_others(place, failed, budget).is_none()
        })
    }

    /// What has been counted toward each finding since the last call.
    pub fn take_counts(&mut self) -> Vec<Count> {
        self.findings.iter_mut().map(|it| (take(&mut it.count), take(&mut it.sources))).collect()
    }

    pub fn memory(&self) -> Memory {
        let remembered = |finding: &Finding| {
            let examples = finding.signatures.iter().map(|it| it.example.clone());
            let examples = examples.map(|case| Some(Entry::from(case?).to_text())).collect();
            Remembered { finding: finding.clone(), claims: finding.claims.clone(), examples }
        };
        Memory {
            findings: self.findings.iter().map(remembered).collect(),
            lessons: self.lessons.clone(),
        }
    }

    pub fn recall(&mut self, memory: Memory, registry: &Registry) {
        let recalled = |Remembered { mut finding, claims, examples }| {
            for (signature, text) in finding.signatures.iter_mut().zip(examples) {
                signature.example =
                    text.and_then(|text| Some(Entry::parse(registry, &text).ok()?.case));
            }
            Finding { claims, ..finding }
        };
        self.findings = memory.findings.into_iter().map(recalled).collect();
        self.lessons = memory.lessons;
    }
}
