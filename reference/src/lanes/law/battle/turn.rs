//! Section 4.4: one unit's update, and the parts of contact as a battle uses them.

use super::world::{Field, Unit};
use crate::lanes::battle::Mode;
use crate::lanes::boundaries::*;
use crate::lanes::law::avoidance::{avoid, decay};
use crate::lanes::law::body::Body;
use crate::lanes::law::numbers::{ZERO, centre, dir, sub};
use crate::lanes::law::separation::separate;
use crate::lanes::law::step::{Step, step};
use crate::lanes::{Point, route, rules};
use crate::observe::Observer;
use crate::report::{ge, min, note};

/// One unit, and the world as it sees it.
pub struct Turn<'a> {
    pub field: &'a mut Field,
    pub index: usize,
    pub unit: &'a mut Unit,
    pub observer: &'a mut dyn Observer,
    pub given: &'a mut Given,
}

/// What a turn first gave to each part of the law, in the unit's own frame. No outcome depends on it.
#[derive(Default)]
pub struct Given {
    /// The route request that it made, or would have made had the gate opened.
    pub request: Option<route::Case>,
    pub waypoint: Option<Point>,
    pub step: Option<Step>,
    pub segment: Option<Point>,
}

impl Turn<'_> {
    pub fn update(&mut self) {
        note!({
            let Body { pos, radius, mass, facing, offset, .. } = *self.body();
            note!(self.observer, UNIT, pos, radius, mass, facing, offset);
        });
        match self.unit.mode {
            Mode::Deploying => {
                self.avoid();
                self.stand();
            }
            Mode::Held | Mode::Attacking => self.stand(),
            Mode::Walking => self.walk(),
            Mode::Knocked => self.be_knocked(),
            Mode::Leaping => self.leap(),
            Mode::Tunnelling => return self.tunnel(),
        }
        note!(self.observer, if (1..=50).contains(&self.unit.card.deploy_ms), DEPLOY_ENDS);
        self.unit.card.deploy_ms -= min(self.observer, &COUNTDOWN, self.unit.card.deploy_ms, 50);
    }

    fn stand(&mut self) {
        self.decay();
        let push = self.separate();
        self.step(self.pos(), 0, push);
    }

    pub fn body(&mut self) -> &mut Body {
        &mut self.field.bodies[self.index]
    }

    pub fn pos(&self) -> Point {
        self.field.bodies[self.index].pos
    }

    /// The centre of the last node.
    pub fn next_centre(&self) -> Option<Point> {
        self.unit.path.last().copied().map(centre)
    }

    /// Points the segment at the last node from where the unit is; with no node it is zero.
    pub fn aim_segment(&mut self) {
        self.unit.segment = self.next_centre().map_or(ZERO, |aim| dir(sub(aim, self.pos())));
    }

    pub fn avoid(&mut self) {
        let has_waypoint = ge(self.observer, &HAS_WAYPOINT, self.unit.path.len() as i64, 2);
        let waypoint = self.next_centre().filter(|_| has_waypoint);
        note!(self.given.waypoint = waypoint);
        if avoid(&self.field.board, &mut self.field.bodies, self.index, waypoint, self.observer) {
            note!(self.observer, NODE_DROPPED);
            self.unit.path.pop();
        }
    }

    pub fn decay(&mut self) {
        decay(&mut self.field.bodies[self.index], self.observer);
    }

    pub fn separate(&mut self) -> Point {
        separate(&self.field.board, &self.field.bodies, self.index, self.observer)
    }

    pub fn step(&mut self, aim: Point, speed: i64, push: Point) {
        let deploying = self.unit.card.deploy_ms > 0 && self.unit.mode != Mode::Tunnelling;
        let keeps_facing = self.unit.mode == Mode::Knocked;
        let given = Step { aim, speed, push, deploying, keeps_facing };
        note!(self.given.step.get_or_insert(given));
        step(&self.field.board, &mut self.field.bodies[self.index], given, self.observer);
    }
}
