//! The files of one kind's pool.

use std::path::{Path, PathBuf};

use crate::base::digest::fingerprint;
use crate::base::error::Error;
use crate::base::text::file_name;
use crate::base::write::{remove, write_atomically};
use crate::runs::folder::ledger::Ledger;
use crate::runs::folder::{POOL, case_files};

/// The most cases that are kept of one kind. The oldest make room.
const MAX_KEPT: usize = 1_000;

pub struct Shelf {
    folder: PathBuf,
    pub files: Vec<PathBuf>,
}

impl Shelf {
    /// The shortest files come first, so that they are the ones to stay when the pool is pruned.
    pub fn open(out: &Path, kind: &str, ledger: &Ledger) -> Self {
        let folder = out.join(POOL).join(file_name(kind));
        let files = case_files(&folder).flat_map(|file| file.map_err(|it| pass_over(ledger, &it)));
        let mut files = Vec::from_iter(files);
        files.sort_by_cached_key(|file| file.metadata().map_or(0, |it| it.len()));
        Self { folder, files }
    }

    pub fn add(&mut self, text: &str) -> Result<(), Error> {
        let file = self.folder.join(fingerprint(text) + ".json");
        if !self.files.contains(&file) {
            write_atomically(&file, text)?;
            self.files.push(file);
        }
        let excess = self.files.len().saturating_sub(MAX_KEPT);
        self.files.drain(..excess).filter(|file| is_ours(file)).try_for_each(|file| remove(&file))
    }

    /// Removes those of `files` that a campaign wrote.
    pub fn remove(&mut self, files: &[PathBuf]) -> Result<(), Error> {
        let gone = self.files.extract_if(.., |file| files.contains(file) && is_ours(file));
        Vec::from_iter(gone).iter().try_for_each(|file| remove(file))
    }
}

/// A user may have put cases of their own in the pool, under other names than ours.
fn is_ours(file: &Path) -> bool {
    file.file_stem().is_some_and(|stem| {
        stem.len() == 8 && stem.as_encoded_bytes().iter().all(u8::is_ascii_hexdigit)
    })
}

/// The pool only guides, so a damaged file does not end a campaign.
pub fn pass_over(ledger: &Ledger, error: &Error) {
    ledger.warn(format!("passed over in the pool: {error}"));
}
