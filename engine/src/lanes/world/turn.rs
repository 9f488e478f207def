//! One unit's turn in a [`Replay`]: trying its update, and setting it to what was logged.

use super::World;
use super::logged::{Gate, check_pose};
use super::replay::Replay;
use super::unit::Mode;
use super::update::UnitUpdate;
use super::view::UnitView;
use crate::lanes::error::{Error, LOGGED_SPEED, check};
use crate::lanes::geometry::Vec2;
use crate::lanes::route::NavMap;
use crate::lanes::scratch::Scratch;
use crate::lanes::seat::Seat;

const IS_UNIT: &str = "only a unit has a turn";

/// One unit's turn in [`Replay::play`].
#[derive(Debug)]
pub struct Turn<'a> {
    replay: &'a mut Replay,
    scratch: &'a mut Scratch,
    index: usize,
}

impl<'a> Turn<'a> {
    pub(super) fn new(replay: &'a mut Replay, scratch: &'a mut Scratch, index: usize) -> Self {
        Self { replay, scratch, index }
    }

    /// The unit as it is now.
    pub fn unit(&self) -> UnitView<'_> {
        UnitView::new(&self.replay.world, self.index).expect(IS_UNIT)
    }

    /// Updates the unit by the law for its mode, and returns it. One that is tunnelling, leaping or
    /// knocked does not move. `speed` is this tick's, after buffs, and matters only if it walks.
    ///
    /// Each call first undoes the turn so far, so several speeds can be tried.
    ///
    /// # Errors
    /// Unless `speed` is 0 to 20,000.
    pub fn update(&mut self, speed: i32) -> Result<UnitView<'_>, Error> {
        check("speed", speed, LOGGED_SPEED)?;
        let (index, Replay { start, world, gates, buildings_changed, .. }) =
            (self.index, &mut *self.replay);
        let World { board, rules, entities, bodies, boxes, .. } = world;
        entities[index].clone_from(&start.entities[index]);
        bodies[index] = start.bodies[index];
        let unit = entities[index].unit.as_mut().expect(IS_UNIT);
        unit.stats.speed = speed;

        let Scratch { planner, neighbours, tick, .. } = &mut *self.scratch;
        let (side, mode) = (bodies[index].side, unit.state.mode);
        let owner = rules.box_owner(side) as usize;
        let seat = Seat::new(board, rules.frame, side);
        let nav = &NavMap { seat, rules: *rules, boxes: &boxes[owner] };
        let previous_boxes =
            buildings_changed[side as usize].then_some(&tick.previous_boxes[owner]);
        let mut update =
            UnitUpdate { unit, index, bodies, nav, previous_boxes, planner, neighbours };
        match mode {
            Mode::Walking => {
                stand_in_for_gate(&mut update, gates[index]);
                update.update_walking();
            }
            Mode::Deploying | Mode::Held | Mode::Attacking => update.update_standing(mode),
            Mode::Tunnelling | Mode::Leaping | Mode::Knocked => {}
        }
        Ok(self.unit())
    }

    /// Sets what later units see of this one. It may be any distance from where it was.
    ///
    /// # Errors
    /// If a value is outside the limits of a [`LoggedUnit`](super::LoggedUnit).
    pub fn place(&mut self, pos: Vec2, facing: Vec2, offset: i32) -> Result<(), Error> {
        let world = &mut self.replay.world;
        check_pose(world.seat(world.bodies[self.index].side), pos, facing, offset)?;
        let body = &mut world.bodies[self.index];
        (body.pos, body.offset) = (pos, offset as i16);
        body.face(facing);
        Ok(())
    }

    /// Makes the unit tangible again, if its update began a hop.
    pub fn cancel_hop(&mut self) {
        let Replay { start, world, .. } = self.replay;
        world.bodies[self.index].layer = start.bodies[self.index].layer;
    }
}

/// Does what the log says that the replan gate did, for a unit whose target is unknown.
fn stand_in_for_gate(update: &mut UnitUpdate<'_>, gate: Gate) {
    let UnitUpdate { unit, index, bodies, nav, previous_boxes, planner, .. } = update;
    match gate {
        Gate::Replanned(goal) => {
            let (from, goal) = (nav.seat.point(bodies[*index].pos).cell(), nav.seat.cell(goal));
            let answer = planner.surface_path(**nav, unit.stats.mover, from, Some(goal));
            answer.unwrap_or_default().clone_into(&mut unit.lists.path);
            unit.state.segment = Vec2::ZERO;
        }
        Gate::KeptPath if previous_boxes.is_some() => unit.state.segment = Vec2::ZERO,
        Gate::KeptPath | Gate::NoTarget | Gate::Target { .. } => {}
    }
}
