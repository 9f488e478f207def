//! The folder of findings. A file is named by what it holds, so runs cannot overwrite each other's.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::base::write::{fingerprint, remove, write_atomically};
use crate::compare::failure::Failure;
use crate::model::store::entry::Entry;
use crate::model::store::{FINDINGS, PAGES, name_of};
use crate::pages::Page;

/// How the name of a case ends that is saved as it was seen.
pub const ORIGINAL: &str = ".original.json";

pub struct FindingFiles {
    folder: PathBuf,
    /// The files that this run made, and so may take back.
    made: Mutex<Vec<PathBuf>>,
    errors: Mutex<Vec<String>>,
}

impl FindingFiles {
    pub fn new(out: &Path) -> Self {
        Self { folder: out.join(FINDINGS), made: Mutex::default(), errors: Mutex::default() }
    }

    /// Saves an entry. If that fails the error is kept for the report, and the finding stands.
    pub fn save(&self, entry: &Entry, failure: &Failure, ending: &str) -> Option<PathBuf> {
        if let Err(invalid) = entry.reads_back() {
            self.fail(format!(
                "a failing {} case does not read back from JSON: {invalid}",
                entry.case.kind_name()
            ));
            return None;
        }
        let text = entry.to_text();
        let what = failure.shape().unwrap_or_else(|| failure.class().to_string());
        let name =
            slug::slugify(format!("{} {what} {}", entry.case.kind_name(), fingerprint(&text)));
        let path = self.folder.join(name + ending + if entry.is_long() { "l" } else { "" });
        let present = fs::read(&path).ok();
        if present.as_deref() == Some(text.as_bytes()) {
            return Some(path);
        }
        match write_atomically(&path, &text) {
            Ok(()) if present.is_some() => {}
            Ok(()) => self.made.lock().unwrap_or_else(PoisonError::into_inner).push(path.clone()),
            Err(error) => {
                self.fail(error.to_string());
                return None;
            }
        }
        Some(path)
    }

    /// Saves the page of the finding in `file`.
    pub fn save_page(&self, file: &Path, page: Page) -> Option<PathBuf> {
        let path = self.folder.with_file_name(PAGES).join(name_of(file)).with_extension("html");
        let html = Page { title: format!("{FINDINGS}/{}", name_of(file)), ..page }.html();
        write_atomically(&path, html).map_err(|error| self.fail(error.to_string())).ok()?;
        Some(path)
    }

    fn fail(&self, why: String) {
        self.errors.lock().unwrap_or_else(PoisonError::into_inner).push(why);
    }

    /// Removes the files of this run that turned out to show a bug which other files show.
    pub fn sweep(&self, wanted: &BTreeSet<String>) {
        for path in self.made.lock().unwrap_or_else(PoisonError::into_inner).drain(..) {
            if !wanted.contains(&name_of(&path)) {
                // A spare copy that stays does no harm.
                let _ = remove(&path);
            }
        }
    }

    /// What could not be saved since the last call.
    pub fn take_errors(&self) -> Vec<String> {
        std::mem::take(&mut self.errors.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
