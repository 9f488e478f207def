//! Ending a command with its reports, whatever ends it: its job, an error, SIGINT or SIGTERM.

use std::sync::{Arc, OnceLock};

use super::console::{self, Console};
use super::flags::ReportArgs;
use super::signals;
use crate::base::error::{Error, Status};
use crate::base::json;
use crate::base::lock::Mutex;
use crate::base::secrets::mask;
use crate::evidence::finding::Finding;
use crate::evidence::summary::Summary;
use crate::report;
use crate::runs::audit::{Audit, Auditing};
use crate::runs::folder::ledger::Ledger;
use crate::runs::gate::Gate;
use crate::subjects::engine::Wording;

/// What a run came to. An audit has a JSON of its own.
pub struct Conclusion {
    pub summary: Summary,
    audit: Option<Audit>,
}

impl Conclusion {
    /// Closes the record of a run that `ended` so.
    pub fn of(ledger: &Ledger, auditing: Option<&Auditing>, ended: &Result<(), Error>) -> Self {
        let audit = auditing.map(|it| it.conclude(ledger, ended));
        let summary =
            audit.as_ref().map_or_else(|| ledger.book().close(ended), |it| it.summary.clone());
        Self { summary, audit }
    }

    pub fn json(&self) -> serde_json::Value {
        self.audit.as_ref().map_or_else(|| json::to_value(&self.summary), json::to_value)
    }
}

/// A job that ends in a verdict.
pub struct Job {
    ledger: Arc<Ledger>,
    args: ReportArgs,
    console: Arc<Console>,
    auditing: Option<Arc<Auditing>>,
    /// The gate that it runs, which alone knows the whole of its commands.
    gate: OnceLock<Gate>,
    /// Set by whoever reports first: the job, or the thread that gives up waiting for it.
    status: Mutex<Option<Status>>,
}

impl Job {
    pub fn begin(
        args: ReportArgs,
        console: &Arc<Console>,
        auditing: Option<Arc<Auditing>>,
    ) -> Arc<Self> {
        let (ledger, console) = (args.forms.ledger().into(), console.clone());
        let job = Arc::new(Self {
            ledger,
            args,
            console,
            auditing,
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
        self.report(ended.as_ref().err(), || {
            Conclusion::of(&self.ledger, self.auditing.as_deref(), &ended)
        })
    }

    pub fn summary(&self) -> Summary {
        self.ledger.book().summary()
    }

    /// Reports on a summary that is not the ledger's.
    pub fn end_with(&self, summary: Summary) -> Status {
        self.report(None, || Conclusion { summary, audit: None })
    }

    fn report(&self, error: Option<&Error>, conclude: impl FnOnce() -> Conclusion) -> Status {
        let mut status = self.status.lock();
        *status.get_or_insert_with(|| {
            let mut conclusion = conclude();
            // The files come first, since printing can wait for a reader for ever.
            let mut unwritten = self.args.forms.write(&conclusion.summary);
            self.gate.get().inspect(|gate| gate.spell_out(&mut conclusion.summary.findings));
            self.console.clear();
            unwritten.extend(self.print(&conclusion, error).err());
            unwritten.iter().for_each(console::complain);
            if unwritten.is_empty() { conclusion.summary.status() } else { Status::BadInput }
        })
    }

    fn print(&self, conclusion: &Conclusion, error: Option<&Error>) -> Result<(), Error> {
        let summary = &conclusion.summary;
        summary.errors.iter().for_each(console::complain);
        summary
            .warnings
            .iter()
            .for_each(|warning| console::tell(format_args!("warning: {warning}")));
        let is_refused = error.is_some_and(|error| error.status() == Status::BadInput);
        let has_started =
            summary.audited.as_ref().map_or(!summary.kinds.is_empty(), |it| it.logs > 0);
        if !is_refused && (self.args.forms.json || error.is_some() && !has_started) {
            summary.shortfalls.iter().for_each(console::complain);
        }
        if self.args.forms.json {
            console::print_json(&conclusion.json())?;
            summary
                .report
                .iter()
                .for_each(|it| console::tell(format_args!("report: {}", it.display())));
        } else if error.is_none() || has_started || !is_refused && !summary.findings.is_empty() {
            console::print(report::text::render(summary, self.args.counts()))?;
        } else if !is_refused {
            console::print(report::text::verdict(summary))?;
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
