//! Section 3: a body, as contact sees it.

use super::numbers::{ZERO, mass};
use crate::lanes::{Building, Point};
use crate::observe::Observer;

#[derive(Clone, Copy, Debug)]
pub struct Body {
    /// What the observer calls it: its id, or its place in a `contact` case.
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
    /// A static. A mover is made from one by saying how it differs.
    pub fn new(name: i64, shape: Building, observer: &mut dyn Observer) -> Self {
        Self {
            name,
            side: shape.side,
            pos: shape.pos,
            start: shape.pos,
            radius: shape.radius,
            mass: mass(shape.mass, shape.radius, observer),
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
        note!(observer, if !(self.tangible && other.tangible), INTANGIBLE, body = other.name);
        note!(observer, if self.flies != other.flies, OTHER_LAYER, body = other.name);
        self.tangible && other.tangible && self.flies == other.flies
    }
}
