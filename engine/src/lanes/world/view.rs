//! Reading a unit back, in the board's own coordinates.

use std::fmt;

use super::World;
use super::unit::{Mode, Unit};
use crate::lanes::contact::Body;
use crate::lanes::geometry::{Cell, Vec2};
use crate::lanes::rules::Side;
use crate::lanes::seat::Seat;

/// A unit of a [`World`], as the last tick left it.
#[derive(Clone, Copy)]
pub struct UnitView<'a> {
    world: &'a World,
    id: u32,
    body: &'a Body,
    unit: &'a Unit,
}

impl<'a> UnitView<'a> {
    #[inline]
    pub(super) fn new(world: &'a World, index: usize) -> Option<Self> {
        let entity = &world.entities[index];
        let unit = entity.unit.as_ref().filter(|_| !entity.removed)?;
        Some(Self { world, id: entity.id, body: &world.bodies[index], unit })
    }

    /// The id that it was added with.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// Its owner.
    pub fn side(&self) -> Side {
        self.body.side
    }

    /// What it did in the last tick. A new unit is tunnelling, deploying or else walking.
    pub fn mode(&self) -> Mode {
        self.unit.state.mode
    }

    /// The id of its target in the last tick.
    pub fn target(&self) -> Option<u32> {
        self.unit.state.target.map(|target| self.world.entities[usize::from(target.index)].id)
    }

    /// Its centre.
    pub fn pos(&self) -> Vec2 {
        self.body.pos
    }

    /// Its radius.
    pub fn radius(&self) -> i32 {
        self.body.radius
    }

    /// The speed that it was added with, in units a tick, before buffs and stomping.
    pub fn speed(&self) -> i32 {
        self.unit.stats.speed
    }

    /// The buffs in force in the coming tick, oldest first: the percent of each, and its ticks left
    /// with that one. A buff is left out if another of its sign is as strong and lasts as long.
    pub fn buffs(&self) -> impl ExactSizeIterator<Item = (i32, i32)> + use<'a> {
        self.unit.lists.buffs.iter().map(|buff| (buff.percent, buff.ticks_left))
    }

    /// Where it faces, at a length of about 256.
    #[inline]
    pub fn facing(&self) -> Vec2 {
        self.body.facing()
    }

    /// How hard it is swerving: −200 to 200.
    pub fn offset(&self) -> i32 {
        self.body.offset.into()
    }

    /// The direction of the leg that it is walking, at a length of about 256, or zero.
    #[inline]
    pub fn segment(&self) -> Vec2 {
        self.seat().vector(self.unit.state.segment)
    }

    /// The cells that it has yet to walk, goal first.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = Cell> + DoubleEndedIterator + use<'a> {
        let seat = self.seat();
        self.unit.lists.path.iter().map(move |&node| seat.cell(node))
    }

    fn seat(&self) -> Seat<'a> {
        self.world.seat(self.body.side)
    }
}

/// Equal when everything that can be read is, so that worlds compare by `a.units().eq(b.units())`.
impl PartialEq for UnitView<'_> {
    fn eq(&self, other: &Self) -> bool {
        let fields = |u: &Self| {
            (u.id, u.side(), u.mode(), u.target(), u.pos(), u.facing(), u.offset(), u.segment())
        };
        fields(self) == fields(other)
            && (self.radius(), self.speed()) == (other.radius(), other.speed())
            && self.buffs().eq(other.buffs())
            && self.nodes().eq(other.nodes())
    }
}

impl fmt::Debug for UnitView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("UnitView")
            .field("id", &self.id)
            .field("side", &self.side())
            .field("mode", &self.mode())
            .field("target", &self.target())
            .field("pos", &self.pos())
            .field("radius", &self.radius())
            .field("speed", &self.speed())
            .field("buffs", &self.buffs().collect::<Vec<_>>())
            .field("facing", &self.facing())
            .field("offset", &self.offset())
            .field("segment", &self.segment())
            .field("nodes", &self.nodes().collect::<Vec<_>>())
            .finish()
    }
}
