//! The gate as the body of a test.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::Value;

use crate::base::documents::read_text;
use crate::base::error::Error;
use crate::model::store::{FINDINGS, journal};
use crate::model::summary::Summary;
use crate::runs::folder::case_files;
use crate::runs::gate::Gate;
use crate::triage::files::ORIGINAL;

const SEED: &str = "TWINSTEP_SEED";
const CASES: &str = "TWINSTEP_CASES";

impl Gate {
    /// For a test: replays the findings of its kinds that are saved in the output folder, and then
    /// runs a [`check`](Self::check). Two environment variables override the gate's settings:
    /// `TWINSTEP_SEED`, a number or `random`, and `TWINSTEP_CASES`.
    ///
    /// # Panics
    /// With each finding, minimised, unless everything agrees.
    #[track_caller]
    pub fn assert(&self) {
        match self.saved_then_generated() {
            Ok(summary) => summary.assert_agreed(),
            Err(error) => panic!("{error}"),
        }
    }

    fn saved_then_generated(&self) -> Result<Summary, Error> {
        let seed = match std::env::var(SEED).as_deref().map(str::trim) {
            Ok("random") => Some(u64::from(RandomState::new().hash_one(()) as u32)),
            _ => number_in(SEED, "a whole number or `random`")?,
        };
        let cases = number_in(CASES, "a whole number")?;
        let gate = Self { seed: seed.or(self.seed), cases: cases.or(self.cases), ..self.clone() };
        journal::recover(&gate.out, &|warning| eprintln!("warning: {warning}"))?;
        let saved = gate.saved_findings()?;
        if !saved.is_empty() {
            let replayed = gate.clone().fail_fast(true).replay(saved)?;
            if !replayed.findings.is_empty() {
                return Ok(replayed);
            }
            replayed.errors.iter().for_each(|error| eprintln!("warning: not replayed: {error}"));
        }
        gate.check()
    }

    /// The minimised ones first. Other tests keep the findings of other kinds in the same folder.
    fn saved_findings(&self) -> Result<Vec<PathBuf>, Error> {
        let kinds = self.registry.select(&self.kinds)?;
        let is_ours = |file: &PathBuf| {
            kind_of(file).is_some_and(|name| kinds.iter().any(|kind| kind.name == name))
        };
        let files = case_files(&self.out.join(FINDINGS)).filter_ok(is_ours);
        let mut files: Vec<_> = files.try_collect()?;
        files.sort_by_key(|file| file.to_string_lossy().contains(ORIGINAL));
        Ok(files)
    }
}

/// The kind of the last case in a file, which is the one that failed.
fn kind_of(file: &Path) -> Option<String> {
    let text = read_text(file).ok()?;
    let last = serde_json::Deserializer::from_str(&text)
        .into_iter::<Value>()
        .map_while(Result::ok)
        .last()?;
    last["kind"].as_str().or(last["case"]["kind"].as_str()).map(str::to_owned)
}

fn number_in(variable: &str, expected: &str) -> Result<Option<u64>, Error> {
    let text = std::env::var_os(variable).unwrap_or_default();
    match text.to_string_lossy().trim() {
        "" => Ok(None),
        text => text.parse().map(Some).map_err(|_| {
            Error::Usage(format!("{variable}: expected {expected}, and found `{text}`"))
        }),
    }
}
