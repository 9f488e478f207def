//! The wrong answers that a run saw, which are all that `--known` can excuse in a later one.
//!
//! The file is JSON Lines, with a line for each finding. It lies among the findings so that a copy of
//! that folder is enough, and it is no `.jsonl` so that it is not taken for cases.

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::ANSWERS;
use crate::base::digest::Digest;
use crate::base::documents::Documents;
use crate::base::error::Error;
use crate::base::json;
use crate::base::write::{refuse_unless_ours, remove, write_atomically};

/// The most that one run records.
pub const MAX_ANSWERS: usize = 1_000_000;

/// The wrong answers of one finding.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Answers {
    /// The finding's files, without whose first the answers excuse nothing. Excused failures have none.
    pub files: Vec<String>,
    /// Each stands for one case together with the answer to it.
    pub wrong_answers: Vec<Digest>,
}

/// Those that are recorded in a folder of findings.
pub fn read(folder: &Path) -> Result<Vec<Answers>, Error> {
    let path = folder.join(ANSWERS);
    if !path.exists() {
        return Ok(Vec::new());
    }
    let parse = |line: Result<_, _>| {
        let line: crate::base::documents::Document = line?;
        json::parse_text(&line.text).map_err(|invalid| Error::input(line.place(), invalid))
    };
    Documents::open(&path, true)?.map(parse).collect()
}

/// Like [`write`], but it keeps those of the findings whose files are `standing`, and were not run again.
pub fn update(
    folder: &Path,
    mut all: Vec<Answers>,
    standing: &BTreeSet<&String>,
) -> Result<(), Error> {
    if !standing.is_empty() {
        let earlier = read(folder).unwrap_or_default().into_iter();
        all.extend(earlier.filter(|it| it.files.first().is_some_and(|it| standing.contains(it))));
    }
    write(folder, &all)
}

/// Replaces those that are recorded in a folder of findings.
pub fn write(folder: &Path, all: &[Answers]) -> Result<(), Error> {
    let path = folder.join(ANSWERS);
    refuse_unless_ours(&path, "\"wrong_answers\"")?;
    match all {
        [] if !path.exists() => Ok(()),
        [] => remove(&path),
        _ => write_atomically(
            &path,
            String::from_iter(all.iter().map(|it| json::to_line(it) + "\n")),
        ),
    }
}
