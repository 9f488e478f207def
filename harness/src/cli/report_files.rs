//! The JUnit and Markdown reports that a command was asked for.

use std::path::PathBuf;

use super::flags::FormArgs;
use crate::base::error::Error;
use crate::base::write::{is_stream, write_report};
use crate::evidence::summary::Summary;
use crate::report;
use crate::runs::audit::Audit;
use crate::runs::folder::ledger::Ledger;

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
        let written = self.files().map(|(path, render)| write_report(path, render(result)));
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
        let ledger = Ledger::new(report::campaign::render, keep_current);
        let _ = ledger.book().save();
        ledger
    }

    fn files<R: Reported>(&self) -> impl Iterator<Item = (&PathBuf, fn(&R) -> String)> {
        let junit = self.junit.iter().map(|path| (path, R::JUNIT));
        junit.chain(self.markdown.iter().map(|path| (path, R::MARKDOWN)))
    }
}
