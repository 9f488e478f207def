//! The limits of `docs/formats.md`. Inside them every case has exactly one outcome.
//!
//! Generators aim at the ranges, and the table at the end gives each to its fields.

use std::ops::RangeInclusive;

use super::battle::{self, Action, Event, Tunnel, Unit};
use super::contact::{self, Motion};
use super::{Building, route, trace};
use crate::fields::*;
use crate::limits::Invalid;

/// A board's columns, and its rows.
pub const BOARD_CELLS: RangeInclusive<i64> = 1..=1024;
/// A coordinate on the largest board.
const COORDINATE: RangeInclusive<i64> = 0..=511_999;
/// A logged one, which under the seat frame may be on the far edge.
const LOGGED_COORDINATE: RangeInclusive<i64> = 0..=512_000;
/// A column or a row of the largest board.
const CELL: RangeInclusive<i64> = 0..=1023;
/// `side`.
pub const SIDE: RangeInclusive<i64> = 0..=1;
/// `radius`.
pub const RADIUS: RangeInclusive<i64> = 1..=5000;
/// A stated `mass`.
pub const MASS: RangeInclusive<i64> = 0..=1000;
/// `reach` and `range`.
pub const REACH: RangeInclusive<i64> = 0..=40_000;
/// `speed`.
pub const SPEED: RangeInclusive<i64> = 0..=1000;
/// `jump_speed`.
pub const JUMP_SPEED: RangeInclusive<i64> = 1..=250;
/// `tunnel.speed`.
pub const TUNNEL_SPEED: RangeInclusive<i64> = 1..=1000;
/// Each part of `facing` and `segment`.
pub const DIRECTION: RangeInclusive<i64> = -256..=256;
/// `offset`.
pub const OFFSET: RangeInclusive<i64> = -200..=200;
/// `stop_ms`, `wait_ms` and `deploy_ms`.
pub const DURATION_MS: RangeInclusive<i64> = 0..=60_000;
/// A buff's `percent`.
pub const PERCENT: RangeInclusive<i64> = -1000..=1000;
/// A buff's `ticks`.
pub const BUFF_TICKS: RangeInclusive<i64> = 1..=100_000;
/// A knockback's `distance`.
pub const DISTANCE: RangeInclusive<i64> = 1..=40_000;
/// `id`, and each of `targets`.
pub const ID: RangeInclusive<i64> = 0..=4_294_967_295;
/// A battle's `ticks`, and an event's `tick`.
pub const TICKS: RangeInclusive<i64> = 0..=100_000;
/// The most buildings, bodies or spawns in a case.
pub const MAX_BODIES: usize = 10_000;
/// The most events in a script.
pub(crate) const MAX_EVENTS: usize = 100_000;
/// The most entries of `reloads`.
pub(crate) const MAX_RELOADS: usize = 100_000;
/// The most that a battle's `ticks` times the units that it spawns may be.
pub const MAX_UNIT_TICKS: i64 = 10_000_000;
/// A trace's `tick`.
const LOGGED_TICK: RangeInclusive<i64> = 0..=4_294_967_295;
/// A trace's `speed`, which has been through buffs and stomp scaling.
pub const LOGGED_SPEED: RangeInclusive<i64> = 0..=20_000;
/// A trace's `reach`, which is a range and a radius.
pub const LOGGED_REACH: RangeInclusive<i64> = 0..=45_000;
/// The most `situations` of one unit in a trace.
const MAX_SITUATIONS: usize = 16;

table! {
    Building {
        side: number(SIDE, 0),
        pos: point(COORDINATE),
        radius: number(RADIUS, 500),
        mass: number(MASS, 0),
    }
    route::Case {
        side: number(SIDE, 0),
        start: point(COORDINATE),
        target: point(COORDINATE),
        reach: number(REACH, 500),
        target_flies: FLAG,
        buildings: PART.at_most(MAX_BODIES, "entries"),
    }
    contact::Case { bodies: PART.at_most(MAX_BODIES, "entries") }
    contact::Body {
        side: number(SIDE, 0),
        pos: point(COORDINATE),
        radius: number(RADIUS, 500),
        mass: number(MASS, 0),
        tangible: FLAG,
        motion: FLATTENED,
    }
    Motion {
        flies: FLAG,
        deploying: FLAG,
        attacking: FLAG,
        charged: FLAG,
        facing: number(DIRECTION, 0),
        segment: number(DIRECTION, 0),
        offset: number(OFFSET, 0),
        speed: number(SPEED, 0),
        aim: point(COORDINATE),
        waypoint: point(COORDINATE),
    }
    battle::Case {
        ticks: checked(TICKS),
        script: PART.at_most(MAX_EVENTS, "events"),
        reloads: checked(TICKS).at_most(MAX_RELOADS, "ticks"),
    }
    Event { tick: checked(TICKS), id: checked(ID), action: FLATTENED }
    Unit {
        side: number(SIDE, 0),
        pos: point(COORDINATE),
        radius: number(RADIUS, 500),
        mass: number(MASS, 0),
        speed: number(SPEED, 100),
        range: number(REACH, 0),
        continuous: FLAG,
        deploy_ms: number(DURATION_MS, 0),
        jump_speed: number(JUMP_SPEED, 160),
        stop_ms: number(DURATION_MS, 0),
        wait_ms: number(DURATION_MS, 0),
        targets: checked(ID),
        tunnel: PART,
    }
    Tunnel { to: point(COORDINATE), speed: number(TUNNEL_SPEED, 1000) }
    trace::Frame { tick: checked(LOGGED_TICK), changed: checked(SIDE) }
    trace::Body {
        id: checked(ID),
        side: checked(SIDE),
        pos: point(LOGGED_COORDINATE),
        radius: checked(RADIUS),
        mass: checked(MASS),
        speed: checked(LOGGED_SPEED),
        target: checked(ID),
        reach: checked(LOGGED_REACH),
        offset: checked(OFFSET),
        facing: checked(DIRECTION),
        segment: checked(DIRECTION),
        nodes: checked(CELL),
        situations: PART.at_most(MAX_SITUATIONS, "names"),
    }
}

table!(enum Action {
    Self::Unit(unit) => { unit: FLATTENED }
    Self::Building(building) => { building: FLATTENED }
    Self::Targets { targets } => { targets: checked(ID) }
    Self::Buff { percent, ticks } => { percent: number(PERCENT, -100), ticks: number(BUFF_TICKS, 1) }
    Self::Knockback { from, distance } => { from: point(COORDINATE), distance: number(DISTANCE, 1000) }
});
