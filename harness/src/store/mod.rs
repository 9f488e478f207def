//! Cases on disk: finding them, and reading them as people save them.

pub mod answers;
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

/// The page with the verdict, beside both.
pub const REPORT: &str = "report.html";
/// An audit's list of misses, beside that.
pub const MISSES: &str = "misses.csv";
/// The file in the folder of findings that lists the last run's wrong answers.
pub const ANSWERS: &str = "wrong-answers.txt";

/// How the name of a crash's whole report ends, beside its case.
pub const CRASH_REPORT: &str = "stderr.txt";

/// How a run's record names a file in the folder of findings.
pub fn name_of(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
