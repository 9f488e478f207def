//! The inputs of each kind, for special values and for echoes.

use crate::Unstructured;
use twinstep_reference::lanes::battle::{Action, Unit};
use twinstep_reference::lanes::limits::{
    BUFF_TICKS, DIRECTION, DISTANCE, DURATION_MS, JUMP_SPEED, MASS, OFFSET, PERCENT, RADIUS, REACH,
    SIDE, SPEED, TUNNEL_SPEED,
};
use twinstep_reference::lanes::{
    Board, Building, CELL_SIZE, FrameRule, Mover, Point, Rules, battle, contact, route,
};

use crate::laws::inputs::{Grid, Inputs};

pub fn grid(board: &Board, rules: Rules) -> Grid {
    let least = i64::from(rules.frame == FrameRule::Seat);
    Grid { cell: CELL_SIZE, least, last: [board.width() - 1, board.height() - 1] }
}

pub fn of_route(case: &mut route::Case) -> Inputs<'_> {
    let mut inputs = Inputs::on(grid(&case.board, case.rules));
    inputs.number("side", &mut case.side, SIDE);
    inputs.point("start", &mut case.start);
    inputs.point("target", &mut case.target);
    inputs.number("reach", &mut case.reach, REACH);
    inputs.flag("target_flies", &mut case.target_flies);
    for Building { side, pos, radius, mass: _ } in &mut case.buildings {
        inputs.number("owner", side, SIDE);
        inputs.point("pos", pos);
        inputs.number("radius", radius, RADIUS);
    }
    inputs
}

pub fn of_contact(case: &mut contact::Case) -> Inputs<'_> {
    let mut inputs = Inputs::on(grid(&case.board, case.rules));
    for contact::Body { side, pos, radius, mass, tangible, motion } in &mut case.bodies {
        add_body(&mut inputs, side, pos, radius, mass);
        inputs.flag("tangible", tangible);
        let Some(motion) = motion else { continue };
        inputs.flag("flies", &mut motion.flies);
        inputs.flag("deploying", &mut motion.deploying);
        inputs.flag("attacking", &mut motion.attacking);
        inputs.flag("charged", &mut motion.charged);
        motion.facing.iter_mut().for_each(|part| inputs.number("facing", part, DIRECTION));
        motion.segment.iter_mut().for_each(|part| inputs.number("segment", part, DIRECTION));
        inputs.number("offset", &mut motion.offset, OFFSET);
        inputs.number("speed", &mut motion.speed, SPEED);
        inputs.point("aim", &mut motion.aim);
        motion.waypoint.iter_mut().for_each(|point| inputs.point("waypoint", point));
    }
    inputs
}

pub fn of_battle(case: &mut battle::Case) -> Inputs<'_> {
    let mut inputs = Inputs::on(grid(&case.board, case.rules));
    case.script.iter_mut().for_each(|event| add_action(&mut inputs, &mut event.action));
    inputs
}

/// Changes one input of an event.
pub fn change_action(u: &mut Unstructured, grid: Grid, action: &mut Action) {
    let mut inputs = Inputs::on(grid);
    add_action(&mut inputs, action);
    inputs.change_one(u);
}

fn add_action<'a>(inputs: &mut Inputs<'a>, action: &'a mut Action) {
    match action {
        Action::Unit(unit) => add_unit(inputs, unit),
        Action::Building(Building { side, pos, radius, mass }) => {
            inputs.number("building.side", side, SIDE);
            inputs.point("building.pos", pos);
            inputs.number("building.radius", radius, RADIUS);
            inputs.number("building.mass", mass, MASS);
        }
        Action::Buff { percent, ticks } => {
            inputs.number("percent", percent, PERCENT);
            inputs.number("ticks", ticks, BUFF_TICKS);
        }
        Action::Knockback { from, distance } => {
            inputs.point("from", from);
            inputs.number("distance", distance, DISTANCE);
        }
        Action::Remove | Action::Targets { .. } | Action::Charge { .. } => {}
    }
}

fn add_unit<'a>(inputs: &mut Inputs<'a>, unit: &'a mut Unit) {
    add_body(inputs, &mut unit.side, &mut unit.pos, &mut unit.radius, &mut unit.mass);
    inputs.number("speed", &mut unit.speed, SPEED);
    inputs.number("range", &mut unit.range, REACH);
    inputs.flag("continuous", &mut unit.continuous);
    inputs.number("deploy_ms", &mut unit.deploy_ms, DURATION_MS);
    if unit.mover == Mover::Jumper {
        inputs.number("jump_speed", &mut unit.jump_speed, JUMP_SPEED);
    }
    if unit.stop_ms > 0 {
        let (stop, wait) = (unit.stop_ms, unit.wait_ms);
        inputs.number("stop_ms", &mut unit.stop_ms, wait..=*DURATION_MS.end());
        inputs.number("wait_ms", &mut unit.wait_ms, 0..=stop);
    }
    if let Some(tunnel) = &mut unit.tunnel {
        inputs.point("tunnel.to", &mut tunnel.to);
        inputs.number("tunnel.speed", &mut tunnel.speed, TUNNEL_SPEED);
    }
}

fn add_body<'a>(
    inputs: &mut Inputs<'a>,
    side: &'a mut i64,
    pos: &'a mut Point,
    radius: &'a mut i64,
    mass: &'a mut i64,
) {
    inputs.number("side", side, SIDE);
    inputs.point("pos", pos);
    inputs.number("radius", radius, RADIUS);
    inputs.number("mass", mass, MASS);
}
