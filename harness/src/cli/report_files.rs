//! The JUnit and Markdown reports that a command was asked for.

use std::path::PathBuf;

use super::flags::FormArgs;
use crate::base::error::Error;
use crate::base::write::{is_stream, write_report};
use crate::evidence::summary::Summary;
use crate::report;
use crate::runs::folder::RenderReport;
use crate::runs::folder::ledger::Ledger;

impl FormArgs {
    /// Writes the reports, and gives the errors of those that could not be written.
    pub(super) fn write(&self, summary: &Summary) -> Vec<Error> {
        let written = self.files().map(|(path, render)| write_report(path, render(summary)));
        written.filter_map(Result::err).collect()
    }

    /// The ledger of a run with these reports. Nothing can be written after `kill -9`, so they are
    /// replaced now, and whenever the record is saved.
    pub(super) fn ledger(&self) -> Ledger {
        let forms = self.clone();
        let keep_current = move |summary: &Summary| {
            let files = forms.files().filter(|(path, _)| !is_stream(path));
            files.for_each(|(path, render)| drop(write_report(path, render(summary))));
        };
        let ledger = Ledger::new(report::html::render, keep_current);
        let _ = ledger.book().save();
        ledger
    }

    fn files(&self) -> impl Iterator<Item = (&PathBuf, RenderReport)> {
        let junit = self.junit.iter().map(|path| (path, report::junit::render as _));
        junit.chain(self.markdown.iter().map(|path| (path, report::markdown::render as _)))
    }
}
