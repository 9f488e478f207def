//! The failures that a folder carries from run to run: its saved cases, and how each last did.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::finding::Finding;
use super::life::Moment;
use super::run::RunRecord;
use crate::kind::terms::Terms;

/// A file in the folder of findings.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedCase {
    /// `None` where the file does not say, so that every run owes it.
    pub kind: Option<String>,
    /// When the run began that last saw it fail, or that first saw it mended.
    pub as_of: u64,
    pub is_mended: bool,
    /// The first and the last run in which it has passed since it failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_pass: Option<Moment>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_pass: Option<Moment>,
    /// The terms on which it failed. A pass on any others but exact ones does not mend it.
    #[serde(skip_serializing_if = "Terms::is_exact")]
    pub terms: Terms,
    /// The program that it failed against, if any. A pass against another does not mend it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
    /// The first file of the finding that it belongs to, unless no run got to make one.
    pub belongs_to: Option<String>,
    /// That finding, if this is its first file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finding: Option<Finding>,
}

/// What came of running a saved case again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rerun {
    Agreed,
    Excused,
}

/// By the name of the file. Of two entries for one file the later stands, so order cannot matter.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SavedCases(pub BTreeMap<String, SavedCase>);

impl SavedCases {
    pub fn put(&mut self, file: String, case: SavedCase) {
        let rank =
            |it: &SavedCase| (it.as_of, !it.is_mended, it.belongs_to.clone(), it.last_pass.clone());
        if self.0.get(&file).is_none_or(|known| rank(known) < rank(&case)) {
            self.0.insert(file, case);
        }
    }

    /// Keeps what `run` has shown of each case, now that it no longer speaks for itself.
    pub fn learn_from(&mut self, run: &RunRecord) {
        for (file, _) in run.reran.iter().filter(|(_, rerun)| **rerun == Rerun::Agreed) {
            if let Some(case) = self.0.get_mut(file).filter(|it| it.as_of < run.started)
                && (run.terms.is_exact() || run.terms == case.terms)
                && (run.reference == case.reference || case.belongs_to.is_none())
            {
                case.last_pass = case.last_pass.take().max(Some(Moment::of(run)));
                if !case.is_mended {
                    (case.is_mended, case.as_of, case.first_pass) =
                        (true, run.started, Some(Moment::of(run)));
                }
            }
        }
        for finding in run.findings.iter().filter(|finding| !finding.is_miss()) {
            let files = finding.file_names();
            for file in &files {
                // A failure on loose terms is one on the stricter terms of its first sighting too.
                let first = self.0.get(file).filter(|it| !it.is_mended && it.terms != run.terms);
                let case = SavedCase {
                    kind: Some(finding.kind.clone()),
                    as_of: run.started,
                    terms: if first.is_some() { Terms::default() } else { run.terms.clone() },
                    reference: run.reference.clone(),
                    belongs_to: files.first().cloned(),
                    finding: (files.first() == Some(file)).then(|| finding.clone()),
                    ..SavedCase::default()
                };
                self.put(file.clone(), case);
            }
        }
    }

    /// The finding that `file` belongs to.
    pub fn finding_of(&self, file: &str) -> Option<&Finding> {
        self.0.get(self.0.get(file)?.belongs_to.as_ref()?)?.finding.as_ref()
    }

    /// Whether a file of `finding` had been mended.
    pub fn had_mended(&self, finding: &Finding) -> bool {
        finding.file_names().iter().any(|file| self.0.get(file).is_some_and(|it| it.is_mended))
    }
}
