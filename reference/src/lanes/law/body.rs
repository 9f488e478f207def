//! Section 3: a body, as contact sees it.

use super::numbers::{ZERO, mass};
use crate::lanes::{Building, Point, rules};
use crate::observe::Observer;
use crate::report::note;

#[derive(Clone, Copy, Debug)]
pub struct Body {
    /// Its id in a battle, or its index in a `contact` case.
    pub name: i64,
    pub side: i64,
    pub pos: Point,
    /// Its position at the start of the tick.
    pub start: Point,
    pub radius: i64,
    pub mass: i64,
    pub is_static: bool,
    pub tangible: bool,
    pub flies: bool,
    pub attacking: bool,
    pub charged: bool,
    pub facing: Point,
    pub offset: i64,
}

impl Body {
    /// A static body. To make a mover, override the fields that differ.
    pub fn new(name: i64, shape: Building, observer: &mut dyn Observer) -> Self {
        Self {
            name,
            side: shape.side,
            pos: shape.pos,
            start: shape.pos,
            radius: shape.radius,
            mass: mass(name, shape.mass, shape.radius, observer),
            is_static: true,
            tangible: true,
            flies: false,
            attacking: false,
            charged: false,
            facing: ZERO,
            offset: 0,
        }
    }

    pub fn interacts_with(&self, other: &Self, observer: &mut dyn Observer) -> bool {
        let (both_tangible, same_layer) =
            (self.tangible && other.tangible, self.flies == other.flies);
        note!(observer, if !both_tangible, INTANGIBLE, body = other.name);
        note!(observer, if !same_layer, OTHER_LAYER, body = other.name);
        both_tangible && same_layer
    }
}
