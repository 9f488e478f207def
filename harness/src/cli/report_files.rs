//! The JUnit and Markdown reports that a command was asked for.

use std::path::PathBuf;

use super::flags::FormArgs;
use crate::base::error::Error;
use crate::base::write::write_atomically;
use crate::model::summary::Summary;
use crate::report;
use crate::runs::audit::Audit;

/// A result that has both reports.
pub trait Reported {
    const JUNIT: fn(&Self) -> String;
    const MARKDOWN: fn(&Self) -> String;
}

impl Reported for Summary {
    const JUNIT: fn(&Self) -> String = report::junit::render;
    const MARKDOWN: fn(&Self) -> String = report::markdown::render;
}

impl Reported for Audit {
    const JUNIT: fn(&Self) -> String = report::audit::junit;
    const MARKDOWN: fn(&Self) -> String = report::audit::markdown;
}

impl FormArgs {
    /// Writes the reports, and gives the errors of those that could not be written.
    pub(super) fn write<R: Reported>(&self, result: &R) -> Vec<Error> {
        let written = self.files().map(|(path, render)| write_atomically(path, render(result)));
        written.filter_map(Result::err).collect()
    }

    /// Nothing can be written after `kill -9`, so an earlier run's reports are replaced at the start.
    pub(super) fn replace_earlier<R: Reported>(&self, not_ended: &R) {
        for (path, render) in self.files().filter(|(path, _)| path.is_file()) {
            let _ = write_atomically(path, render(not_ended));
        }
    }

    fn files<R: Reported>(&self) -> impl Iterator<Item = (&PathBuf, fn(&R) -> String)> {
        let junit = self.junit.iter().map(|path| (path, R::JUNIT));
        junit.chain(self.markdown.iter().map(|path| (path, R::MARKDOWN)))
    }
}
