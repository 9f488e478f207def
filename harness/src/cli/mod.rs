//! The command line, for any [`Registry`] of kinds.

mod args;
mod bounds;
mod call;
mod catalogue;
mod cluster;
mod console;
mod ending;
mod flags;
mod generate;
mod many;
mod one;
mod promote;
mod report_files;
mod schema;
mod signals;
mod stream;

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use itertools::Itertools;

use self::args::Command;
pub use self::call::{Call, Output};
use self::console::Console;
use self::flags::{
    BaselineArgs, EngineArgs, ExcuseArgs, FolderArgs, SidesArgs, TermsArgs, TimeoutArgs, Words,
};
use crate::base::error::{Error, Status};
use crate::base::text::one_line;
use crate::kind::registry::Registry;
use crate::runs::gate::Gate;
use crate::subjects::command_line::storable;
use crate::subjects::engine::Engine;
use crate::subjects::process::Timeouts;

/// Runs the whole command line on the kinds of `registry`. Return what it gives from `main`.
pub fn main(registry: Registry) -> ExitCode {
    let args = Vec::from_iter(std::env::args_os());
    let code = std::env::current_exe().unwrap_or_else(|_| args.iter().take(1).collect());
    ExitCode::from(main_with(registry, args, Host { again: vec![code.clone().into()], code }) as u8)
}

/// The program that the command line runs in.
#[derive(Clone, Debug)]
pub struct Host {
    /// The words that start the command once more, as `fuzz` has to.
    pub again: Vec<OsString>,
    /// The file that holds the harness and the kinds, by which a cluster tells builds apart.
    pub code: PathBuf,
}

/// Like [`main`], for a host such as an interpreter. `args` begin with the name by which the user
/// calls the command.
pub fn main_with(registry: Registry, args: Vec<OsString>, host: Host) -> Status {
    let command = bounds::parse(&registry, &args).unwrap_or_else(|error| error.exit());
    signals::survive_file_limit();
    let console = Console::new();
    let gate =
        Gate { is_command: true, ..Gate::new(registry).progress(console.clone()).called(&args) };
    dispatch(command, gate, &console, host).unwrap_or_else(|error| {
        console.clear();
        console::complain(&error);
        error.status()
    })
}

fn dispatch(
    command: Command,
    gate: Gate,
    console: &Arc<Console>,
    host: Host,
) -> Result<Status, Error> {
    match command {
        Command::Check(args) => Ok(args.pursuit(gate).run(console)),
        Command::Replay(args) => Ok(many::replay(gate, args, console)),
        Command::Audit(args) => Ok(many::audit(gate, args, console)),
        Command::Fuzz(args) => Ok(args.pursuit(gate, &host).run(console)),
        Command::Drive(args) => cluster::drive(gate, args, console, host),
        Command::Work { scratch } => cluster::work(gate, &scratch, host),
        Command::Merge(args) => Ok(many::merge(gate, args, console)),
        Command::Score(args) => many::score(gate, args, console),
        Command::Shrink(args) => one::shrink(gate, args, console),
        Command::Explain(args) => one::explain(gate, args, console),
        Command::View(args) => one::view(gate, args, console),
        Command::Promote(args) => promote::promote(gate, args, console),
        Command::Run(args) => stream::run(gate, args, console),
        Command::Generate(args) => generate::generate(gate, args),
        Command::Serve(args) => stream::serve(gate, args),
        Command::Schema(args) => catalogue::schema(&gate.registry, &args),
        Command::Examples { name } => catalogue::examples(&gate.registry, name.as_deref()),
        Command::Domains => catalogue::domains(&gate.registry),
        Command::Completions { shell } => catalogue::completions(&gate, shell),
    }
}

impl Gate {
    /// The gate of this command line. Of each program that it names, only what may be stored is kept.
    fn called(self, args: &[impl AsRef<OsStr>]) -> Self {
        const PROGRAMS: [&str; 3] = ["--engine", "--against", "--baseline"];
        let args = Vec::from_iter(args.iter().map(|word| word.as_ref().to_string_lossy()));
        let gate = Self { program: args.first().map(|it| it.to_string()), ..self };
        let stored = |line: &str| {
            let words = flags::words(line).map(|it| it.0).unwrap_or_default();
            storable(&Vec::from_iter(words.into_iter().map(OsString::from)))
        };
        let words = args.iter().tuple_windows().map(|(before, word)| match word.split_once('=') {
            _ if PROGRAMS.contains(&&**before) => stored(word),
            Some((flag, line)) if PROGRAMS.contains(&flag) => format!("{flag}={}", stored(line)),
            _ => word.to_string(),
        });
        let line = shell_words::join(gate.program_name().into_iter().chain(words));
        Self { invocation: Some(one_line(&line, 2_000)), ..gate }
    }
}

impl TimeoutArgs {
    fn get(&self) -> Timeouts {
        Timeouts { case: self.timeout, start: self.start_timeout }
    }

    /// `gate`, against the program `words` if there is one.
    fn against(&self, gate: Gate, words: Option<&Words>) -> Gate {
        match words {
            Some(words) => gate.against(Engine::program(&words.0, self.get())),
            None => gate,
        }
    }
}

impl EngineArgs {
    fn choose(&self) -> Engine {
        match &self.engine {
            Some(words) => Engine::program(&words.0, self.timeouts.get()),
            None if self.canary.is_empty() => Engine::default(),
            None => Engine::canaries(&self.canary),
        }
    }
}

impl SidesArgs {
    fn apply(&self, gate: Gate) -> Gate {
        let timeouts = &self.engine.timeouts;
        let gate = gate.engine(self.engine.choose()).timeout(timeouts.timeout);
        self.terms.apply(timeouts.against(gate, self.against.as_ref()))
    }
}

impl TermsArgs {
    fn apply(&self, gate: Gate) -> Gate {
        let gate = gate.fields(&self.fields);
        self.tolerance.iter().fold(gate, |gate, (name, most)| gate.tolerance(name, *most))
    }
}

impl FolderArgs {
    fn apply(&self, gate: Gate) -> Gate {
        self.build.iter().fold(self.out.iter().fold(gate, Gate::out), Gate::build)
    }
}

impl BaselineArgs {
    fn apply(&self, gate: Gate, timeouts: &TimeoutArgs) -> Gate {
        self.baseline
            .iter()
            .map(|words| Engine::program(&words.0, timeouts.get()))
            .fold(gate, Gate::baseline)
    }
}

impl ExcuseArgs {
    fn apply(&self, gate: Gate, timeouts: &TimeoutArgs) -> Gate {
        let gate = self.baseline.apply(gate, timeouts).max_unsupported(self.max_unsupported);
        self.known.iter().fold(gate, Gate::known)
    }
}
