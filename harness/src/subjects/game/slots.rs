//! The processes of a program that simulates. Each has a slot, in which it plays game after game.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::time::Duration;

use super::{Player, Stop, line};
use crate::base::error::Error;
use crate::kind::case::Frame;
use crate::kind::definition::AnyKind;
use crate::kind::game::request::{Abilities, Part, Request};
use crate::subjects::child::{Child, GRACE, Heard};
use crate::subjects::fault::Fault;
use crate::subjects::program::{Program, hung};
use crate::subjects::protocol::MAX_LINE_BYTES;

/// A process is started when its slot is first needed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    /// It only ever plays games straight through.
    Plain,
    Twin,
    /// It takes turns with the twin's at loading, and it mirrors.
    Spare,
    Painter,
}

pub struct Slots {
    pub program: Program,
    pub abilities: Abilities,
    children: RefCell<[Option<Child>; 4]>,
    is_used: std::cell::Cell<bool>,
}

impl Slots {
    pub fn new(program: Program, first: Child, abilities: Abilities) -> Self {
        Self {
            program,
            abilities,
            children: [Some(first), None, None, None].into(),
            is_used: false.into(),
        }
    }

    pub fn is_empty(&self, slot: Slot) -> bool {
        self.children.borrow()[slot as usize].is_none()
    }

    pub(super) fn player<'a>(
        &'a self,
        kind: &'a AnyKind,
        slot: Slot,
        is_fresh: bool,
    ) -> Result<Remote<'a>, Error> {
        self.is_used.set(true);
        let mut child = self.children.borrow_mut()[slot as usize].take();
        if let Some(old) = child.take_if(|_| is_fresh) {
            self.program.dismiss(old, GRACE / 10);
        }
        let launch = || match self.program.launch() {
            Err(Error::Unverified(why)) => Err(Error::Unverified(
                why + "\nIt started once. Each job runs up to four of it at a time.",
            )),
            launched => Ok(launched?.0),
        };
        let child = Some(child.map_or_else(launch, Ok)?);
        Ok(Remote { slots: self, kind, slot, child, unsent: Vec::new(), asked: VecDeque::new() })
    }

    /// Ends every process that has played.
    pub fn reset(&mut self) {
        if self.is_used.replace(false) {
            self.end(GRACE / 10);
        }
    }

    /// Ends every process, and gives a warning if one ends badly.
    pub fn end(&mut self, patience: Duration) -> Option<String> {
        let children = self.children.get_mut();
        children.iter_mut().flatten().for_each(Child::close_input);
        let endings =
            children.iter_mut().flat_map(|it| self.program.dismiss(it.take()?, patience).1);
        endings.last()
    }
}

impl Drop for Slots {
    fn drop(&mut self) {
        self.end(GRACE);
    }
}

pub(super) struct Remote<'a> {
    slots: &'a Slots,
    kind: &'a AnyKind,
    slot: Slot,
    /// `None` once it cannot be given another game.
    child: Option<Child>,
    unsent: Vec<String>,
    asked: VecDeque<Part>,
}

impl Player for Remote<'_> {
    fn send(&mut self, request: Request) {
        self.unsent.push(line::of_request(self.kind, &request));
        self.asked.push_back(request.asks_for());
    }

    fn receive(&mut self) -> Result<Frame, Stop> {
        let (program, part) =
            (&self.slots.program, self.asked.pop_front().expect("something has been asked"));
        let mut child =
            self.child.take().ok_or_else(|| Stop::Declined("its process has ended".to_owned()))?;
        if !self.unsent.is_empty() {
            child.write(std::mem::take(&mut self.unsent).join("\n"));
        }
        let patience = program.timeouts.case.min(program.watch.haste.unwrap_or(Duration::MAX));
        let malformed = match child.listen(patience, &program.watch) {
            Heard::Line(line) => match line::parse_answer(self.kind, part, &line) {
                Ok(answer) => {
                    // After a refusal it is owed a fresh start, and not what was sent ahead.
                    self.child = (answer.is_ok() || self.asked.is_empty()).then_some(child);
                    return answer.map_err(Stop::Declined);
                }
                Err(invalid) => Fault::malformed(&invalid.to_string(), &line),
            },
            Heard::Overlong => {
                Fault::malformed(&format!("longer than {} MiB", MAX_LINE_BYTES >> 20), "…")
            }
            Heard::Silence => return Err(hung(child, patience).into()),
            Heard::Ended => return Err(Fault::from(program.crashed(child)?).into()),
            Heard::Interrupted => return Err(Error::Interrupted.into()),
        };
        Err(malformed.with_stderr(child.kill()).into())
    }
}

impl Drop for Remote<'_> {
    fn drop(&mut self) {
        if self.asked.is_empty() {
            self.slots.children.borrow_mut()[self.slot as usize] = self.child.take();
        }
    }
}
