//! A collision body: all that contact needs to know of a unit or a building, in 32 bytes.

use bytemuck::NoUninit;

use crate::lanes::geometry::Vec2;
use crate::lanes::route::Building;
use crate::lanes::rules::Side;

const OFFSET_DECAY: i16 = 10;

/// Bodies interact when they are tangible and in the same layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit)]
#[repr(u8)]
pub(in crate::lanes) enum Layer {
    Intangible,
    Ground,
    Air,
}

impl Layer {
    pub fn of(tangible: bool, flies: bool) -> Self {
        match (tangible, flies) {
            (false, _) => Self::Intangible,
            (true, false) => Self::Ground,
            (true, true) => Self::Air,
        }
    }
}

/// A body, in the board's own coordinates. The layout is fixed: vector code reads it as eight words.
#[derive(Clone, Copy, Debug, NoUninit)]
#[repr(C, align(32))]
pub(in crate::lanes) struct Body {
    pub pos: Vec2,
    /// Where it stood when the pass began, which decides its buckets.
    pub start: Vec2,
    facing: [i16; 2],
    pub radius: i32,
    /// 1 to 20.
    pub mass: i16,
    pub offset: i16,
    pub layer: Layer,
    pub is_static: bool,
    pub attacking: bool,
    pub side: Side,
}

impl Body {
    /// A new unit on the ground, from checked values.
    pub fn mover(side: Side, pos: Vec2, radius: i32, stated_mass: i32) -> Self {
        let mass =
            if stated_mass == 0 { radius * radius / 250 * radius / 62_500 } else { stated_mass };
        Self {
            pos,
            start: pos,
            facing: [0, side.forward().y as i16],
            radius,
            mass: mass.clamp(1, 20) as i16,
            offset: 0,
            layer: Layer::Ground,
            is_static: false,
            attacking: false,
            side,
        }
    }

    pub fn building(building: Building) -> Self {
        let Building { side, pos, radius, mass } = building;
        Self { is_static: true, ..Self::mover(side, pos, radius, mass) }
    }

    pub fn as_building(&self) -> Option<Building> {
        let Self { side, pos, radius, mass, .. } = *self;
        self.is_static.then(|| Building { side, pos, radius, mass: mass.into() })
    }

    pub fn facing(&self) -> Vec2 {
        Vec2::new(self.facing[0].into(), self.facing[1].into())
    }

    pub fn face(&mut self, facing: Vec2) {
        self.facing = [facing.x as i16, facing.y as i16];
    }

    pub fn decay_offset(&mut self) {
        self.offset -= self.offset.clamp(-OFFSET_DECAY, OFFSET_DECAY);
    }
}
