//! Cases on disk: finding them, and reading them as people save them.

pub mod entry;
pub mod history;
pub mod journal;
pub mod outcome;
pub mod read;
pub mod ticks;

use std::path::Path;

/// The folder of findings within an output folder.
pub const FINDINGS: &str = "findings";
/// The folder of their pages, beside it.
pub const PAGES: &str = "pages";

/// How a run's record names a file in the folder of findings.
pub fn name_of(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
