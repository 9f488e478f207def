//! Kinds with next to no law, a log of one of them, and an engine in each state that a test wants.

use std::collections::BTreeSet;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};
use serde_json::json;
use twinstep_observe::Observer;
use twinstep_observe::limits::Invalid;

use crate::base::error::Error;
use crate::base::job::Progress;
use crate::edit::draws::Draw;
use crate::edit::draws::Unstructured;
use crate::kind::case::{Case, Frame, Frames};
use crate::kind::definition::AnyKind;
use crate::kind::law::{Kind, Recorded};
use crate::kind::log_format::{
    Judgement, LogFormat, LogReader, LoggedTick, Miss, UnitTick, Vocabulary,
};
use crate::kind::scope::Scope;
use crate::subjects::fault::Fault;
use crate::subjects::protocol::Greeting;
use crate::subjects::{Answer, Subject};

/// Every engine gets the first right. The last is a tick of a log.
pub const KINDS: [&str; 3] = ["first", "second", "tick"];

/// A case, by its kind and its number.
pub type Question = (&'static str, u8);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Number {
    pub n: u8,
}

/// Engines only ever get `value` wrong, so comparing `parity` alone is loose enough to pass them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    value: u8,
    parity: u8,
}

pub struct Echo<const KIND: usize>;

impl<const KIND: usize> Kind for Echo<KIND> {
    const NAME: &str = KINDS[KIND];
    type Case = Number;
    type Frame = Outcome;
    type Scratch = ();

    /// There are few cases, so different runs save the same files, and miss each other's.
    fn generate(u: &mut Unstructured, _: &Scope) -> Number {
        Number { n: u.int(0..=7) }
    }

    fn reference(case: &Number, _: &mut dyn Observer) -> impl IntoIterator<Item = Outcome> {
        [Outcome { value: case.n, parity: case.n % 2 }]
    }

    fn engine(_: &mut (), _: &Number) -> impl IntoIterator<Item = Outcome> {
        None
    }

    fn recorded(_: &Number, _: &str) -> Result<Recorded<Outcome>, Invalid> {
        Ok(Box::new(|_, frame| frame.clone()))
    }
}

/// A log has a number to a line after the header `{}`, and misses where that is [`MISS`] or more.
pub struct Numbers;

pub const MISS: u8 = 100;

impl LogFormat for Numbers {
    fn kind(&self) -> AnyKind {
        AnyKind::of::<Echo<2>>()
    }

    fn vocabulary(&self) -> Vocabulary {
        Vocabulary { fields: &["value", "parity"], situations: &[], reasons: &[] }
    }

    fn open(&self, line: &str) -> Option<Result<Box<dyn LogReader>, Invalid>> {
        (line.trim() == "{}").then(|| Ok(Box::new(Self) as _))
    }

    fn judge(&self, case: &Case) -> (Frame, Vec<UnitTick>) {
        let n = case.typed::<Number>().n;
        let [law, log] = [0, n].map(|value| json!({ "value": value, "parity": 0 }));
        let miss =
            (n >= MISS).then(|| Miss { law, log, causes: vec![("value", "the value")] }.into());
        let judgement = Ok(Judgement { fields: 0b11, situations: Vec::new(), miss });
        (case.outcome().next().unwrap(), vec![UnitTick { id: 0, judgement }])
    }

    fn reread(&self, _: &LoggedTick, _: Option<&LoggedTick>) -> Vec<(&'static str, Vec<UnitTick>)> {
        Vec::new()
    }

    fn excerpt(&self, case: &Case, _: u64, _: &str) -> String {
        format!("{{}}\n{}\n", case.typed::<Number>().n)
    }

    fn excerpted_unit(&self, _: &Case) -> Option<u64> {
        None
    }

    fn write<'a>(
        &self,
        _: &'a Case,
        _: &str,
        _: Frames<'a>,
    ) -> Option<Box<dyn Iterator<Item = String> + 'a>> {
        None
    }
}

impl LogReader for Numbers {
    fn read(&mut self, line: &str) -> Result<LoggedTick, Invalid> {
        let n = line.trim().parse().map_err(|_| Invalid::new("", "no number"))?;
        Ok(LoggedTick {
            tick: 0,
            case: Case::new::<Echo<2>>(Number { n }),
            is_paired: true,
            first_seen: Vec::new(),
        })
    }
}

/// Each has the same name and the same command, as an engine has that is being edited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    Right,
    /// Too high by so much on the odd numbers.
    Odd(u8),
    /// Too high by 1 on one number, which most runs do not generate.
    Only(u8),
    /// It crashes on the odd numbers, with this message.
    Crashing(&'static str),
    /// It declines one number.
    Declining(u8),
    /// Wrong on every other case.
    Flaky,
    Absent,
    /// Right, but the run is interrupted at its first case after those of the first kind.
    Interrupted,
}

/// What an engine says to a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reply {
    OffBy(u8),
    Crash(&'static str),
    Declined,
}

impl Edit {
    /// What it says when it is steady.
    pub fn reply(self, (kind, n): Question) -> Reply {
        match self {
            _ if kind == KINDS[0] => Reply::OffBy(0),
            Self::Odd(error) if n % 2 == 1 => Reply::OffBy(error),
            Self::Only(wrong) if n == wrong => Reply::OffBy(1),
            Self::Crashing(message) if n % 2 == 1 => Reply::Crash(message),
            Self::Declining(declined) if n == declined => Reply::Declined,
            _ => Reply::OffBy(0),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Edited {
    edit: Edit,
    /// All that it has said, in any of its lives.
    pub replies: Arc<Mutex<BTreeSet<(Question, Reply)>>>,
    answers: Arc<AtomicU64>,
    interrupted: Arc<AtomicBool>,
}

impl Edited {
    pub fn new(edit: Edit) -> Self {
        Self { edit, replies: Arc::default(), answers: Arc::default(), interrupted: Arc::default() }
    }

    pub fn start(&self) -> Result<Self, Error> {
        match self.edit {
            Edit::Absent => Err(Error::Unverified("it did not start".to_owned())),
            _ => Ok(self.clone()),
        }
    }
}

impl Progress for Edited {
    fn interrupted(&self) -> bool {
        self.interrupted.load(Relaxed)
    }
}

impl Subject for Edited {
    fn greeting(&self) -> Greeting {
        Greeting::new("edited")
    }

    fn reset(&mut self) {}

    fn answer<'a>(&'a mut self, case: &'a Case, _: &mut dyn Observer) -> Result<Answer<'a>, Error> {
        let question @ (kind, n) = (case.kind_name(), case.typed::<Number>().n);
        let reply = match self.edit {
            Edit::Interrupted if kind != KINDS[0] => {
                self.interrupted.store(true, Relaxed);
                return Err(Error::Interrupted);
            }
            Edit::Flaky if kind != KINDS[0] => {
                Reply::OffBy(self.answers.fetch_add(1, Relaxed).is_multiple_of(2).into())
            }
            edit => edit.reply(question),
        };
        self.replies.lock().unwrap().insert((question, reply));
        Ok(match reply {
            Reply::OffBy(error) => {
                Answer::of([Outcome { value: n.wrapping_add(error), parity: n % 2 }])
            }
            Reply::Crash(message) => Answer::Failed(Fault::crash(message)),
            Reply::Declined => Answer::Unsupported("not yet".to_owned()),
        })
    }
}
