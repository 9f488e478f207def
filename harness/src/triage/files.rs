//! The folder of findings. A file is named by what it holds, so runs cannot overwrite each other's.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::base::digest::{Digest, fingerprint};
use crate::base::error::Error;
use crate::base::lock::Mutex;
use crate::base::write::{place_for, remove, write_atomically};
use crate::compare::failure::Failure;
use crate::pages::Page;
use crate::store::entry::Entry;
use crate::store::{CRASH_REPORT, FINDINGS, PAGES, name_of};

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

    /// The output folder.
    pub fn out(&self) -> &Path {
        self.folder.parent().unwrap_or(&self.folder)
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
        let ending = format!("{ending}{}", if entry.is_long() { "l" } else { "" });
        self.save_text(&format!("{} {what}", entry.case.kind_name()), &ending, &text)
    }

    /// Saves `text` under a name that begins with `what`. A file with other text is never replaced.
    pub fn save_text(&self, what: &str, ending: &str, text: &str) -> Option<PathBuf> {
        const MAX_NAME_BYTES: usize = 120;
        let mut name = crate::base::text::file_name(what);
        name.truncate(MAX_NAME_BYTES);
        let hashes = [fingerprint(text), Digest::of(text).to_string()];
        let paths = hashes.map(|hash| self.folder.join(format!("{name}-{hash}{ending}")));
        let Some((path, is_there)) = place_for(text, paths) else {
            let folder = self.folder.display();
            self.fail(format!("{folder}: other files have the names that a case needs"));
            return None;
        };
        if !is_there {
            self.noting(write_atomically(&path, text))?;
            self.made.lock().push(path.clone());
        }
        Some(path)
    }

    /// Saves the page of the finding in `file`.
    pub fn save_page(&self, file: &Path, page: Page) -> Option<PathBuf> {
        let path = self.folder.with_file_name(PAGES).join(name_of(file)).with_extension("html");
        let page = Page { title: format!("{FINDINGS}/{}", name_of(file)), ..page.in_report() };
        self.noting(page.save_unasked(&path)).map(|()| path)
    }

    /// Saves all that the crash in `file` said. Its addresses change, so the first report is kept.
    pub fn save_report(&self, file: &Path, failure: &Failure) -> Option<PathBuf> {
        let report = failure.fault().map(|fault| &fault.report).filter(|it| !it.is_empty())?;
        let path = file.with_extension(CRASH_REPORT);
        if !path.exists() {
            self.noting(write_atomically(&path, report))?;
        }
        Some(path)
    }

    fn noting(&self, written: Result<(), Error>) -> Option<()> {
        written.map_err(|error| self.fail(error.to_string())).ok()
    }

    fn fail(&self, why: String) {
        self.errors.lock().push(why);
    }

    /// Removes the files of this run that turned out to show a bug which other files show.
    pub fn sweep(&self, wanted: &BTreeSet<String>) {
        for path in self.made.lock().drain(..) {
            if !wanted.contains(&name_of(&path)) {
                // A spare copy that stays does no harm.
                let _ = remove(&path);
            }
        }
    }

    /// What could not be saved since the last call.
    pub fn take_errors(&self) -> Vec<String> {
        std::mem::take(&mut self.errors.lock())
    }
}
