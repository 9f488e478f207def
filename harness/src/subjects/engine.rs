//! The choice of what to test, from which each job starts a subject of its own.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use super::fault::Side;
use super::game::{Simulator, Slots};
use super::generator::Generator;
use super::guest::Guest;
use super::in_process::OwnEngine;
use super::process::{Process, Timeouts};
use super::program::Launcher;
use super::program::Program;
use super::protocol::Greeting;
use super::running::Running;
use super::spawn::ThisTest;
use super::{Subject, command_line};
use crate::base::error::Error;
use crate::base::job::Watch;
use crate::base::secrets;
use crate::evidence::replay_command::{ENGINE_VARIABLE, REFERENCE_VARIABLE};
use crate::kind::definition::AnyKind;
use crate::kind::game::kind::SIMULATION;
use itertools::Itertools;

/// How much of a program's command is given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wording {
    /// All of it, for the terminal.
    Whole,
    /// All of it, but alike on every machine, for a digest.
    Portable,
    /// What may be stored.
    Stored,
    /// That, if it can be run, and otherwise a variable for the user to set.
    Runnable,
}

/// Which implementation to test. The default is each kind's own [`engine`](crate::Kind::engine).
#[derive(Clone, Debug, Default)]
pub struct Engine(Choice);

#[derive(Clone, Debug, Default)]
enum Choice {
    #[default]
    BuiltIn,
    Canaries(Vec<String>),
    Reference,
    /// With how a user would call it, if it is this very program.
    Program(Launcher, Timeouts, Option<String>),
    Subject(Starter),
}

type Start = dyn Fn() -> Result<Box<dyn Subject>, Error> + Send + Sync;

/// It is only ever called, so a panic can leave nothing of it half done.
#[derive(Clone)]
struct Starter(Arc<AssertUnwindSafe<Box<Start>>>);

impl fmt::Debug for Starter {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("..")
    }
}

impl Engine {
    /// The built-in engine with the mistakes of the named [canaries](crate::Canary).
    pub fn canaries(names: impl IntoIterator<Item: Into<String>>) -> Self {
        Self(Choice::Canaries(names.into_iter().map(Into::into).collect()))
    }

    /// The reference, standing as an engine.
    pub fn reference() -> Self {
        Self(Choice::Reference)
    }

    /// A program that speaks the engine protocol: its path, then its arguments.
    pub fn program(words: impl IntoIterator<Item: Into<String>>, timeouts: Timeouts) -> Self {
        let words: Vec<String> = words.into_iter().map(Into::into).collect();
        secrets::note_command(&words);
        let words = words.into_iter().map(Into::into).collect();
        Self(Choice::Program(Launcher::Command(words), timeouts, None))
    }

    /// An engine that speaks that protocol from a thread of this process.
    pub fn guest(guest: Arc<dyn Guest>, timeouts: Timeouts) -> Self {
        let launcher = Launcher::Guest(Arc::new(AssertUnwindSafe(guest)));
        Self(Choice::Program(launcher, timeouts, None))
    }

    /// This very program's `serve`, as `words` start it, and as a user would: `called`.
    #[cfg(feature = "cli")]
    pub(crate) fn own_child(
        words: Vec<std::ffi::OsString>,
        called: String,
        timeouts: Timeouts,
    ) -> Self {
        Self(Choice::Program(Launcher::Command(words), timeouts, Some(called)))
    }

    /// Whether it is each kind's own engine, in this process and as it is.
    pub(crate) fn is_own(&self) -> bool {
        matches!(self.0, Choice::BuiltIn)
    }

    /// The kinds' own engines, in a child of the test that is running.
    pub(crate) fn this_test(test: ThisTest) -> Self {
        Self(Choice::Program(Launcher::Test(test), Timeouts::default(), None))
    }

    /// The same with this time-out, if it is a test's child. Any other program was given its own.
    pub(crate) fn timed(mut self, timeout: Duration) -> Self {
        if let Choice::Program(Launcher::Test(_), timeouts, _) = &mut self.0 {
            timeouts.case = timeout;
        }
        self
    }

    /// The same with a backtrace for each panic, if it is a test's child.
    pub(crate) fn with_backtraces(&self) -> Option<Self> {
        let Choice::Program(Launcher::Test(test), timeouts, _) = &self.0 else { return None };
        Some(
            Self::this_test(ThisTest { has_backtraces: true, ..test.clone() }).timed(timeouts.case),
        )
    }

    /// A [`Subject`] of your own. Each job calls `start` once.
    pub fn subject<S: Subject + 'static>(
        start: impl Fn() -> Result<S, Error> + Send + Sync + 'static,
    ) -> Self {
        let start: Box<Start> = Box::new(move || Ok(Box::new(start()?)));
        Self(Choice::Subject(Starter(Arc::new(AssertUnwindSafe(start)))))
    }

    /// Starts it, with the bounds that its greeting puts on `kinds`.
    pub(crate) fn start(
        &self,
        side: Side,
        kinds: &[AnyKind],
        watch: &Watch,
    ) -> Result<Running, Error> {
        let mut running = match &self.0 {
            Choice::BuiltIn => {
                Running::new(Box::new(OwnEngine::new(&[])), Simulator::Own(Side::Engine))
            }
            Choice::Canaries(names) => {
                Running::new(Box::new(OwnEngine::new(names)), Simulator::Own(Side::Engine))
            }
            Choice::Reference => Running::own_reference(),
            Choice::Program(launcher, timeouts, _) => {
                let program = Program {
                    launcher: launcher.clone(),
                    timeouts: *timeouts,
                    side,
                    watch: watch.clone(),
                };
                let (child, greeting) = program.launch()?;
                match (greeting.simulates, kinds) {
                    (None, _) => Running::new(
                        Box::new(Process::new(program, child, greeting)),
                        Simulator::None,
                    ),
                    (Some(abilities), kinds) => {
                        let own =
                            kinds.iter().exactly_one().ok().filter(|it| it.simulated.is_some());
                        let greeting = greeting.kinds([own.map_or(SIMULATION, |kind| kind.name)]);
                        Running::of_games(greeting, Slots::new(program, child, abilities))
                    }
                }
            }
            Choice::Subject(Starter(start)) => Running::new((start.0)()?, Simulator::None),
        };
        running.set_watch(watch);
        let Greeting { scope, said, .. } = &mut running.greeting;
        *scope = scope.clone().within(said, kinds).map_err(|invalid| {
            Error::Unverified(format!(
                "{side} did not start: its first line is no greeting ({invalid})"
            ))
        })?;
        Ok(running)
    }

    /// What asks it for cases, if it is a program. That starts when it is first asked.
    pub(crate) fn generator(&self, watch: &Watch) -> Option<Generator> {
        let Choice::Program(launcher, timeouts, _) = &self.0 else { return None };
        Some(Generator::new(launcher.clone(), *timeouts, watch))
    }

    /// Whether it speaks the protocol, and so can be left behind when it hangs.
    pub(crate) fn is_program(&self) -> bool {
        matches!(self.0, Choice::Program(..))
    }

    /// Whether it is a command that the user gave.
    #[cfg(feature = "cli")]
    pub(crate) fn is_users_program(&self) -> bool {
        matches!(self.0, Choice::Program(Launcher::Command(_), _, None))
    }

    /// How long it may take for a case, if it is timed at all.
    pub(crate) fn timeout(&self) -> Duration {
        match &self.0 {
            Choice::Program(_, timeouts, _) => timeouts.case,
            _ => Duration::ZERO,
        }
    }

    /// The canaries that it is made of.
    pub(crate) fn canary_names(&self) -> &[String] {
        match &self.0 {
            Choice::Canaries(names) => names,
            _ => &[],
        }
    }

    /// The flags that choose it for one side on the command line, but for its time-out.
    pub(crate) fn flags(&self, side: Side, wording: Wording) -> Vec<String> {
        match &self.0 {
            Choice::Canaries(names) => {
                names.iter().flat_map(|name| ["--canary".to_owned(), name.clone()]).collect()
            }
            Choice::Program(Launcher::Test(_), ..) => Vec::new(),
            Choice::Program(.., own) => {
                let (flag, variable) = match side {
                    Side::Engine => ("--engine", ENGINE_VARIABLE),
                    Side::Reference => ("--against", REFERENCE_VARIABLE),
                };
                let command = self.command_line(wording);
                let is_cut = wording == Wording::Runnable
                    && own.is_none()
                    && command != self.command_line(Wording::Whole);
                vec![flag.to_owned(), if is_cut { variable.to_owned() } else { command }]
            }
            _ => Vec::new(),
        }
    }

    /// What tells it from other engines before it has greeted. The built-in one has no command.
    pub(crate) fn command_line(&self, wording: Wording) -> String {
        match (&self.0, wording) {
            (Choice::Program(Launcher::Command(words), ..), Wording::Whole) => {
                command_line::whole(words)
            }
            (Choice::Program(.., Some(called)), _) => called.clone(),
            (Choice::Program(Launcher::Command(words), ..), Wording::Portable) => {
                command_line::portable(words)
            }
            (Choice::Program(launcher, ..), _) => launcher.to_string(),
            _ => shell_words::join(self.flags(Side::Engine, wording)),
        }
    }
}
