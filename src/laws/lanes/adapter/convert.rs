//! The reference's values as the engine's, and back.

use std::fmt::Debug;

use twinstep_engine::lanes as engine;
use twinstep_reference::lanes::{self as law, battle, contact, trace};

use super::VALID;

pub fn unit_spec(unit: &battle::Unit) -> engine::UnitSpec {
    engine::UnitSpec {
        side: side(unit.side),
        pos: vec2(unit.pos),
        radius: narrow(unit.radius),
        speed: narrow(unit.speed),
        mass: narrow(unit.mass),
        range: narrow(unit.range),
        continuous: unit.continuous,
        mover: mover(unit.mover),
        jump_speed: narrow(unit.jump_speed),
        stop_ms: narrow(unit.stop_ms),
        wait_ms: narrow(unit.wait_ms),
        deploy_ms: narrow(unit.deploy_ms),
        tunnel: unit
            .tunnel
            .map(|tunnel| engine::Tunnel { to: vec2(tunnel.to), speed: narrow(tunnel.speed) }),
    }
}

pub fn building(
    &law::Building { side: owner, pos, radius, mass }: &law::Building,
) -> engine::Building {
    engine::Building {
        side: side(owner),
        pos: vec2(pos),
        radius: narrow(radius),
        mass: narrow(mass),
    }
}

pub fn frame_body(body: &trace::Body) -> engine::FrameBody {
    let trace::Body { side, pos, radius, mass, .. } = *body;
    let unit = (!body.is_static).then(|| engine::FrameUnit {
        mover: mover(body.mover),
        mode: match body.mode.expect("a valid unit has a mode") {
            trace::Mode::Tunnelling => engine::Mode::Tunnelling,
            trace::Mode::Leaping => engine::Mode::Leaping,
            trace::Mode::Knocked | trace::Mode::Other => engine::Mode::Knocked,
            trace::Mode::Deploying => engine::Mode::Deploying,
            trace::Mode::Held => engine::Mode::Held,
            trace::Mode::Attacking => engine::Mode::Attacking,
            trace::Mode::Walking => engine::Mode::Walking,
        },
        speed: body.speed.map_or(0, narrow),
        stomps: body.stomps,
        charged: body.charged,
        target: body.target.map(|target| target.map(narrow)),
        reach: body.reach.map(narrow),
        facing: body.facing.map(vec2),
        offset: body.offset.map(narrow),
        segment: body.segment.map(vec2),
        nodes: body.nodes.as_deref().unwrap_or_default().iter().copied().map(node).collect(),
    });
    let shape = building(&law::Building { side, pos, radius, mass });
    engine::FrameBody { id: narrow(body.id), shape, unit }
}

pub fn convert_board(board: &law::Board) -> engine::Board {
    engine::Board::from_rows(&board.to_rows()).expect(VALID)
}

pub fn rules(rules: law::Rules) -> engine::Rules {
    engine::Rules {
        water: match rules.water {
            law::WaterRule::Priced => engine::WaterRule::Priced,
            law::WaterRule::Wall => engine::WaterRule::Wall,
        },
        boxes: match rules.boxes {
            law::BoxRule::All => engine::BoxRule::All,
            law::BoxRule::Friendly => engine::BoxRule::Friendly,
        },
        goal_avoids_boxes: rules.goal_avoids_boxes,
        frame: match rules.frame {
            law::FrameRule::Absolute => engine::FrameRule::Absolute,
            law::FrameRule::Seat => engine::FrameRule::Seat,
        },
    }
}

/// To the engine, tunnelling is something that any mover may do.
pub fn mover(mover: law::Mover) -> engine::Mover {
    match mover {
        law::Mover::Walker | law::Mover::Tunneller => engine::Mover::Walker,
        law::Mover::Jumper => engine::Mover::Jumper,
        law::Mover::Hoverer => engine::Mover::Hoverer,
        law::Mover::Flyer => engine::Mover::Flyer,
    }
}

pub fn side(side: i64) -> engine::Side {
    if side == 0 { engine::Side::Zero } else { engine::Side::One }
}

pub fn vec2([x, y]: law::Point) -> engine::Vec2 {
    engine::Vec2::new(narrow(x), narrow(y))
}

fn node([col, row]: law::Cell) -> engine::Cell {
    engine::Cell::new(narrow(col), narrow(row))
}

pub fn narrow<T: TryFrom<i64, Error: Debug>>(value: i64) -> T {
    value.try_into().expect("a valid case fits the engine's integers")
}

pub fn moved(unit: engine::Moved) -> contact::Moved {
    let engine::Moved { pos, facing, offset, reached, dropped } = unit;
    contact::Moved {
        pos: point(pos),
        facing: point(facing),
        offset: offset.into(),
        reached,
        dropped,
    }
}

pub fn unit_state(unit: engine::UnitView<'_>) -> battle::UnitState {
    battle::UnitState {
        id: unit.id().into(),
        mode: match unit.mode() {
            engine::Mode::Tunnelling => battle::Mode::Tunnelling,
            engine::Mode::Leaping => battle::Mode::Leaping,
            engine::Mode::Knocked => battle::Mode::Knocked,
            engine::Mode::Deploying => battle::Mode::Deploying,
            engine::Mode::Held => battle::Mode::Held,
            engine::Mode::Attacking => battle::Mode::Attacking,
            engine::Mode::Walking => battle::Mode::Walking,
        },
        pos: point(unit.pos()),
        facing: point(unit.facing()),
        offset: unit.offset().into(),
        segment: point(unit.segment()),
        nodes: unit.nodes().map(cell).collect(),
    }
}

pub fn updated(unit: engine::UnitView<'_>) -> trace::Updated {
    let battle::UnitState { id, pos, facing, offset, segment, nodes, .. } = unit_state(unit);
    trace::Updated { id, pos, facing, offset, segment, nodes }
}

fn point(vector: engine::Vec2) -> law::Point {
    [vector.x.into(), vector.y.into()]
}

pub fn cell(cell: engine::Cell) -> law::Cell {
    [cell.col.into(), cell.row.into()]
}
