//! A simulation as a subject: in this process, or as a few processes of one program.

mod line;
pub mod play;
pub mod serve;
mod slots;

use std::collections::VecDeque;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

pub use self::slots::{Slot, Slots};
use super::fault::{Fault, Side};
use crate::base::error::Error;
use crate::base::job::Watch;
use crate::base::panic::catch;
use crate::kind::case::Frame;
use crate::kind::definition::AnyKind;
use crate::kind::game::kind::Own;
use crate::kind::game::request::{Abilities, Answerer, Request};

/// What plays the games that a subject is given.
pub enum Simulator {
    None,
    /// The kind's own simulation for this side, if it has one.
    Own(Side),
    Program(Box<Slots>),
}

/// Why a game did not go on.
pub enum Stop {
    /// The simulation refused something, which need not be its fault.
    Declined(String),
    Failed(Box<Fault>),
    Error(Error),
}

impl Stop {
    /// The same, where the simulation had no right to refuse `what`.
    fn owed(self, what: impl FnOnce() -> String, constant: &str) -> Self {
        let Self::Declined(why) = self else { return self };
        Fault::refusal(&what(), &why, constant).into()
    }
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Failed(fault.into())
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// One game at a time. Requests can be sent ahead, and are answered in order.
pub trait Player {
    fn send(&mut self, request: Request);

    fn receive(&mut self) -> Result<Frame, Stop>;

    fn ask(&mut self, request: Request) -> Result<Frame, Stop> {
        self.send(request);
        self.receive()
    }
}

/// A simulator that is ready for games of one kind.
#[derive(Clone, Copy)]
pub struct Host<'a> {
    pub simulator: &'a Simulator,
    pub kind: &'a AnyKind,
    pub watch: &'a Watch,
    /// Counts the answers in this process, so that a long game is not taken for a hang.
    pub beats: Option<&'a AtomicU64>,
}

impl<'a> Host<'a> {
    fn own(self) -> Option<&'a Own> {
        match self.simulator {
            Simulator::Own(Side::Engine) => self.kind.simulation().engine.as_ref(),
            Simulator::Own(Side::Reference) => self.kind.simulation().reference.as_ref(),
            _ => None,
        }
    }

    /// `None` if it cannot play at all.
    pub fn abilities(self) -> Option<Abilities> {
        match self.simulator {
            Simulator::Program(slots) => Some(slots.abilities),
            _ => self.own().map(Own::abilities),
        }
    }

    /// Whether the next game in `slot` is the first of its process.
    pub fn is_new(self, slot: Slot) -> bool {
        matches!(self.simulator, Simulator::Program(slots) if slots.is_empty(slot))
    }

    /// In this process every player is a new instance. A program's is new only if it `is_fresh`.
    pub fn player(self, slot: Slot, is_fresh: bool) -> Result<Box<dyn Player + 'a>, Stop> {
        match (self.simulator, self.own()) {
            (Simulator::Program(slots), _) => {
                Ok(Box::new(slots.player(self.kind, slot, is_fresh)?))
            }
            (_, Some(own)) => Ok(Box::new(Local {
                answer: (own.start)(),
                asked: VecDeque::new(),
                beats: self.beats,
            })),
            (_, None) => {
                Err(Stop::Declined("it is no simulation; give one as --engine".to_owned()))
            }
        }
    }
}

struct Local<'a> {
    answer: Answerer,
    asked: VecDeque<Request>,
    beats: Option<&'a AtomicU64>,
}

impl Player for Local<'_> {
    fn send(&mut self, request: Request) {
        self.asked.push_back(request);
    }

    fn receive(&mut self) -> Result<Frame, Stop> {
        let request = self.asked.pop_front().expect("something has been asked");
        self.beats.inspect(|beats| beats.store(beats.load(Relaxed) + 1, Relaxed));
        let answer = catch(|| (self.answer)(request)).map_err(Fault::panic)?;
        answer.map_err(|why| Stop::Declined(why.to_string()))
    }
}

impl Drop for Local<'_> {
    fn drop(&mut self) {
        // A game that has panicked may well do so again as it goes.
        let game = std::mem::replace(&mut self.answer, Box::new(|_| Err("".into())));
        drop(catch(|| drop(game)));
    }
}
