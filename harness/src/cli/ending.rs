//! Ending a command with its reports, whatever ends it: its job, an error, SIGINT or SIGTERM.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::console::{self, Console};
use super::flags::ReportArgs;
use super::signals;
use crate::base::error::{Error, Status};
use crate::base::lock::Mutex;
use crate::base::secrets::mask;
use crate::evidence::finding::Finding;
use crate::evidence::summary::Summary;
use crate::report;
use crate::runs::folder::ledger::Ledger;
use crate::runs::gate::Gate;
use crate::subjects::engine::Wording;

/// A job that ends in a verdict.
pub struct Job {
    ledger: Arc<Ledger>,
    args: ReportArgs,
    console: Arc<Console>,
    /// The page that the job writes itself.
    page: Option<PathBuf>,
    /// The gate that it runs, which alone knows the whole of its commands.
    gate: OnceLock<Gate>,
    /// Set by whoever reports first: the job, or the thread that gives up waiting for it.
    status: Mutex<Option<Status>>,
}

impl Job {
    pub fn begin(args: ReportArgs, console: &Arc<Console>, page: Option<PathBuf>) -> Arc<Self> {
        let (ledger, console) = (args.forms.ledger().into(), console.clone());
        let job = Arc::new(Self {
            ledger,
            args,
            console,
            page,
            gate: OnceLock::new(),
            status: Mutex::default(),
        });
        let stuck = job.clone();
        signals::stop_cleanly(&job.console, move || stuck.end(Err(Error::Interrupted)));

        job
    }

    /// Does `run` with `gate`, and reports on it.
    pub fn run(
        &self,
        gate: Gate,
        run: impl FnOnce(&Gate, &Ledger) -> Result<(), Error> + Send + 'static,
    ) -> Status {
        self.end(self.gate.get_or_init(|| gate).attend(&self.ledger, run))
    }

    /// Reports on the run in the ledger, which `ended` so.
    pub fn end(&self, ended: Result<(), Error>) -> Status {
        self.report(ended.as_ref().err(), || self.ledger.book().close(&ended))
    }

    pub fn summary(&self) -> Summary {
        self.ledger.book().summary()
    }

    /// Reports on a summary that is not the ledger's.
    pub fn end_with(&self, summary: Summary) -> Status {
        self.report(None, || summary)
    }

    fn report(&self, error: Option<&Error>, summary: impl FnOnce() -> Summary) -> Status {
        let mut status = self.status.lock();
        *status.get_or_insert_with(|| {
            let mut summary = summary();
            // The files come first, since printing can wait for a reader for ever.
            let mut unwritten = self.args.forms.write(&summary);
            self.gate.get().inspect(|gate| gate.spell_out(&mut summary.findings));
            self.console.clear();
            unwritten.extend(self.print(&summary, error).err());
            unwritten.iter().for_each(console::complain);
            if unwritten.is_empty() { summary.status() } else { Status::BadInput }
        })
    }

    fn print(&self, summary: &Summary, error: Option<&Error>) -> Result<(), Error> {
        summary.errors.iter().for_each(console::complain);
        summary
            .warnings
            .iter()
            .for_each(|warning| console::tell(format_args!("warning: {warning}")));
        let is_refused = error.is_some_and(|error| error.status() == Status::BadInput);
        let has_started = !summary.kinds.is_empty();
        if !is_refused && (self.args.forms.json || error.is_some() && !has_started) {
            summary.shortfalls.iter().for_each(console::complain);
        }
        if self.args.forms.json {
            console::print_json(summary)?;
        } else if error.is_none() || has_started || !is_refused && !summary.findings.is_empty() {
            console::print(report::text::render(summary, self.args.counts()))?;
        } else if !is_refused {
            console::print(report::text::verdict(summary))?;
        }
        if let Some(page) = self.page.as_ref().filter(|page| !is_refused && page.exists()) {
            console::tell(format_args!("report: {}", page.display()));
        }
        Ok(())
    }
}

impl Gate {
    /// Gives this gate's own findings their whole commands, for the terminal and never for a file.
    pub(crate) fn spell_out(&self, findings: &mut [Finding]) {
        for Finding { file, replay, .. } in findings {
            let command = |wording| Some(self.replay_command(wording)?.line(file.as_ref()?));
            if *replay == command(Wording::Runnable) {
                // A script may well save what it reads, so a word that is surely a secret stays out.
                *replay = command(Wording::Whole).filter(|it| mask(it) == *it).or(replay.take());
            }
        }
    }
}
