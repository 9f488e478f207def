//! Two kinds with next to no law, and an engine for them in each state that a test wants.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use arbitrary::Unstructured;
use serde::{Deserialize, Serialize};
use twinstep_observe::Observer;

use crate::base::error::Error;
use crate::base::job::Progress;
use crate::model::case::{Case, Frame};
use crate::model::generate::{Draw, Scope};
use crate::model::kind::Kind;
use crate::subjects::protocol::Greeting;
use crate::subjects::{Answer, Subject};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Number {
    n: u8,
}

pub struct Echo<const IS_FIRST: bool>;

impl<const IS_FIRST: bool> Kind for Echo<IS_FIRST> {
    const NAME: &str = if IS_FIRST { "first" } else { "second" };
    type Case = Number;
    type Frame = u8;
    type Scratch = ();
    const ENTROPY_BYTES: usize = 8;

    /// There are few cases, so different runs save the same files.
    fn generate(u: &mut Unstructured, _: &Scope) -> Number {
        Number { n: u.int(0..=3) }
    }

    fn reference(case: &Number, _: &mut dyn Observer) -> impl IntoIterator<Item = u8> {
        [case.n]
    }

    fn engine(_: &mut (), case: &Number) -> impl IntoIterator<Item = u8> {
        [case.n]
    }
}

/// Each has the same name and the same command, as an engine has that is being edited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    Right,
    Wrong,
    /// Wrong on every other case of the second kind.
    Flaky,
    Declining,
    Absent,
    /// Right, but the run is interrupted at its first case of the second kind.
    Interrupted,
}

#[derive(Clone, Debug)]
pub struct Edited {
    edit: Edit,
    answers: Arc<AtomicU64>,
    interrupted: Arc<AtomicBool>,
}

impl Edited {
    pub fn new(edit: Edit) -> Self {
        Self { edit, answers: Arc::default(), interrupted: Arc::default() }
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
        let is_wrong = match self.edit {
            Edit::Declining => return Ok(Answer::Unsupported("not yet".to_owned())),
            _ if case.kind_name() == "first" => false,
            Edit::Interrupted => {
                self.interrupted.store(true, Relaxed);
                return Err(Error::Interrupted);
            }
            Edit::Flaky => self.answers.fetch_add(1, Relaxed).is_multiple_of(2),
            edit => edit == Edit::Wrong,
        };
        let wrong = Box::new([Frame::new(u8::MAX)].into_iter());
        Ok(Answer::Frames(if is_wrong { wrong } else { case.outcome() }))
    }
}
