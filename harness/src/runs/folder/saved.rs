//! Squaring what a record says of the saved cases with the files that are there.

use std::path::Path;

use itertools::Itertools;
use serde_json::Value;

use super::case_files;
use crate::base::documents::Documents;
use crate::base::error::Error;
use crate::evidence::Evidence;
use crate::evidence::saved::SavedCase;
use crate::kind::registry::Registry;
use crate::store::{FINDINGS, journal, name_of};

/// Adds the cases in `folder` that no record names, as failures of its last run. They were saved just
/// before a kill, or a run died on them. It is an error if they cannot all be listed.
pub fn add_unrecorded(
    evidence: &mut Evidence,
    folder: &Path,
    registry: &Registry,
    warn: &dyn Fn(String),
) -> Result<(), Error> {
    journal::recover(folder, registry, warn)?;
    let (findings, names, as_of) =
        (folder.join(FINDINGS), evidence.known_files(), evidence.latest());
    for file in case_files(&findings).filter_ok(|file| file.parent() == Some(&findings)) {
        let file = file?;
        if !names.contains(&name_of(&file))
            && let Some(kind) = kind_in(&file, registry)
        {
            evidence.saved.put(name_of(&file), SavedCase { kind, as_of, ..SavedCase::default() });
        }
    }
    Ok(())
}

/// The kind of the case in `file`, as far as it says. It is `None` for a log or a recording, whose miss
/// is no failure of an engine.
fn kind_in(file: &Path, registry: &Registry) -> Option<Option<String>> {
    let mut last = Value::Null;
    for document in Documents::open(file, false).into_iter().flatten().flatten() {
        if registry.logs.as_ref().is_some_and(|format| format.open(&document.text).is_some()) {
            return None;
        }
        last = serde_json::from_str(&document.text).unwrap_or_default();
    }
    let kind = last["kind"].as_str().or(last["case"]["kind"].as_str()).map(str::to_owned);
    (last["kind"].is_string() || last.get("observed").is_none()).then_some(kind)
}

/// Drops the cases whose files a user has deleted, unless a finding must stand until it is seen mended.
pub fn forget_deleted(evidence: &mut Evidence, folder: &Path, keeps_findings: bool) {
    evidence.saved.0.retain(|file, case| {
        keeps_findings && !case.is_mended && case.belongs_to.is_some()
            || folder.join(FINDINGS).join(name_of(file.as_ref())).exists()
    });
}
