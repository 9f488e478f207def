//! The commands as functions, for bindings to another language. They take the command line's own
//! arguments, so the two cannot drift apart. Nothing is printed, and no signal is caught.

use std::ffi::OsString;
use std::sync::Arc;

use anstream::adapter::strip_str;

use super::args::Command;
use super::ending::Conclusion;
use super::flags::{ReportArgs, TimeoutArgs};
use super::generate;
use super::many::Pursuit;
use crate::base::error::{Error, Status};
use crate::base::job::Progress;
use crate::kind::registry::Registry;
use crate::report;
use crate::runs::audit::Auditing;
use crate::runs::folder::ledger::Ledger;
use crate::runs::gate::Gate;
use crate::subjects::engine::Engine;
use crate::subjects::guest::Guest;

/// One run of `check`, `replay`, `audit` or `generate`.
#[must_use]
pub struct Call {
    gate: Gate,
    engine: Option<Arc<dyn Guest>>,
    against: Option<Arc<dyn Guest>>,
    baseline: Option<Arc<dyn Guest>>,
}

/// What the command would have printed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// Its exit status.
    pub status: Status,
    /// What it prints with `--json`; for `generate`, the JSON Lines.
    pub json: String,
    /// What it prints otherwise, with no colours.
    pub text: String,
    /// Its complaints.
    pub errors: Vec<String>,
}

impl Call {
    /// A call on the kinds of `registry`, which `progress` can interrupt.
    pub fn new(registry: Registry, progress: Arc<dyn Progress>) -> Self {
        Self {
            gate: Gate::new(registry).progress(progress),
            engine: None,
            against: None,
            baseline: None,
        }
    }

    /// A guest to test, in place of what the arguments name.
    pub fn engine(self, guest: Option<Arc<dyn Guest>>) -> Self {
        Self { engine: guest, ..self }
    }

    /// A guest to stand as the reference, in place of what the arguments name.
    pub fn against(self, guest: Option<Arc<dyn Guest>>) -> Self {
        Self { against: guest, ..self }
    }

    /// A guest to stand as the baseline, in place of what the arguments name.
    pub fn baseline(self, guest: Option<Arc<dyn Guest>>) -> Self {
        Self { baseline: guest, ..self }
    }

    /// Runs the command that `args` give, the first being the program's name.
    pub fn run(mut self, args: &[OsString]) -> Result<Output, Error> {
        let command = super::bounds::parse(&self.gate.registry, args).map_err(usage)?;
        // No command line can replay a finding of a guest.
        let has_guest = self.engine.is_some() || self.against.is_some();
        if !has_guest {
            self.gate = self.gate.called(args);
        }
        let gate = self.gate.clone();
        match command {
            Command::Check(args) => {
                let Pursuit { gate, goal, report } = args.pursuit(gate);
                let gate = self.with_guests(gate, &args.gate.sides.engine.timeouts);
                Ok(recorded(&gate, &report, None, move |gate, ledger| gate.pursue(&goal, ledger)))
            }
            Command::Replay(args) => {
                let gate =
                    self.with_guests(args.gate.apply(gate), &args.gate.sides.engine.timeouts);
                Ok(recorded(&gate, &args.gate.report, None, move |gate, ledger| {
                    gate.replay_in(ledger, &args.paths)
                }))
            }
            Command::Audit(args) => {
                let gate = self.with_guests(args.apply(gate), &args.engine.timeouts);
                let auditing = Arc::new(Auditing::new(gate.clone(), args.at_least));
                Ok(recorded(
                    &gate,
                    &args.reports.into(),
                    Some(&auditing.clone()),
                    move |_, ledger| auditing.run(ledger, &args.paths),
                ))
            }
            Command::Generate(args) => {
                let gate = args.timeouts.against(gate, args.against.as_ref());
                let gate = self.with_guests(gate, &args.timeouts);
                let (mut lines, mut errors) = (Vec::new(), Vec::new());
                let status = generate::write(&gate, &args, &mut lines, &mut |it| errors.push(it))?;
                let json = String::from_utf8(lines).expect("JSON is text");
                Ok(Output { status, json, text: String::new(), errors })
            }
            _ => Err(Error::Usage("only check, replay, audit and generate can be called".into())),
        }
    }

    fn with_guests(self, gate: Gate, timeouts: &TimeoutArgs) -> Gate {
        let engine = |guest| Engine::guest(guest, timeouts.get());
        let gate = self.engine.map(engine).into_iter().fold(gate, Gate::engine);
        let gate = self.baseline.map(engine).into_iter().fold(gate, Gate::baseline);
        self.against.map(engine).into_iter().fold(gate, Gate::against)
    }
}

/// Clap's first paragraph. The rest is about `--help`.
pub(super) fn usage(error: clap::Error) -> Error {
    let text = error.to_string();
    let first = text.split("\n\n").next().unwrap_or_default();
    Error::Usage(first.trim_start_matches("error: ").to_owned())
}

fn recorded(
    gate: &Gate,
    args: &ReportArgs,
    auditing: Option<&Auditing>,
    run: impl FnOnce(&Gate, &Ledger) -> Result<(), Error> + Send + 'static,
) -> Output {
    let ledger = args.forms.ledger().into();
    let ended = gate.attend(&ledger, run);
    let mut conclusion = Conclusion::of(&ledger, auditing, &ended);
    let unwritten = args.forms.write(&conclusion.summary);
    gate.spell_out(&mut conclusion.summary.findings);
    let summary = &conclusion.summary;
    Output {
        status: if unwritten.is_empty() { summary.status() } else { Status::BadInput },
        json: conclusion.json().to_string(),
        text: strip_str(&report::text::render(summary, args.counts())).to_string(),
        errors: summary
            .errors
            .iter()
            .cloned()
            .chain(unwritten.iter().map(Error::to_string))
            .collect(),
    }
}
