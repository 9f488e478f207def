//! What a fight is told: its rules, who and what comes and goes, and orders (section 5.1).

use super::error::{check_range, check_tick};
use super::{Arena, Error, Point, Rock};

/// The optional rules of a fight. Both are off by default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rules {
    /// Routes shun crowds, and go round friends near the goal.
    pub body_routing: bool,
    /// A control: no unit ever plans a route.
    pub steering_only: bool,
}

/// Units of one side are each other's friends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Side {
    /// Side 0.
    #[default]
    First,
    /// Side 1.
    Second,
}

/// The ticks in which something is present. The default is all of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stay {
    /// The first tick in which it is present.
    pub from: u64,
    /// The first tick in which it is gone; `None` is never.
    pub until: Option<u64>,
}

impl Stay {
    pub(super) fn check(self, now: u64) -> Result<(), Error> {
        check_tick("from", self.from, now)?;
        self.until.map_or(Ok(()), |until| check_tick("until", until, self.from.saturating_add(1)))
    }
}

/// A unit, as it enters a fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Unit {
    /// No other unit has it. It also sets when the unit replans, and how it shifts its corners.
    pub id: u32,
    /// Whose friend it is.
    pub side: Side,
    /// Where it appears.
    pub pos: Point,
    /// Its first goal.
    pub goal: Point,
    /// Its longest step, at most [`Self::MAX_SPEED`].
    pub speed: u16,
    /// When it is present.
    pub stay: Stay,
}

impl Unit {
    /// The highest speed.
    pub const MAX_SPEED: u16 = 4000;

    /// A unit of the first side and of speed 1000, always present, and content where it is.
    pub fn new(id: u32, pos: Point) -> Self {
        Self { id, side: Side::First, pos, goal: pos, speed: 1000, stay: Stay::default() }
    }

    pub(super) fn check(&self, arena: Arena, now: u64) -> Result<(), Error> {
        arena.check("pos", self.pos)?;
        arena.check("goal", self.goal)?;
        check_range("speed", self.speed.into(), 0..=Self::MAX_SPEED.into())?;
        self.stay.check(now)
    }
}

/// A rock that comes and goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Barrier {
    /// Where it stands.
    pub rock: Rock,
    /// When it is present.
    pub stay: Stay,
}

/// Sends a unit somewhere. It does nothing if that unit is not present at the time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Order {
    /// When it is given.
    pub tick: u64,
    /// To whom.
    pub id: u32,
    /// The new goal.
    pub goal: Point,
}
