//! Saving and restoring a world.
//!
//! Only what cannot be derived is saved. Restoring checks every value that the tick relies on, and
//! rebuilds the rest, so a damaged save is an error or else a world that is safe to step.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::World;
use super::knockback::starting_pace;
use super::unit::{SpecialMove, Tunnel, Unit};
use crate::lanes::board::Board;
use crate::lanes::contact::Body;
use crate::lanes::error::{
    BODIES, BUFF_PERCENT, BUFF_TICKS, DIRECTION, DURATION_MS, Error, KNOCKBACK_DISTANCE, OFFSET,
    RADIUS, check, check_parts,
};
use crate::lanes::geometry::Vec2;
use crate::lanes::rules::{FrameRule, Rules, Side};

const FORMAT: i32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedWorld<'a> {
    format: i32,
    board: Board,
    rules: Rules,
    ticks: u64,
    /// The world's `first_new`.
    settled: usize,
    entities: Vec<SavedEntity<'a>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedEntity<'a> {
    id: u32,
    removed: bool,
    side: Side,
    pos: Vec2,
    radius: i32,
    mass: i16,
    facing: Vec2,
    offset: i16,
    unit: Option<Cow<'a, Unit>>,
}

impl Serialize for World {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let entities = self.entities.iter().zip(&self.bodies).map(|(entity, body)| {
            let Body { side, pos, radius, mass, offset, .. } = *body;
            let (id, removed, unit) =
                (entity.id, entity.removed, entity.unit.as_ref().map(Cow::Borrowed));
            SavedEntity {
                id,
                removed,
                side,
                pos,
                radius,
                mass,
                facing: body.facing(),
                offset,
                unit,
            }
        });
        let Self { rules, ticks, first_new, .. } = *self;
        SavedWorld {
            format: FORMAT,
            board: self.board.clone(),
            rules,
            ticks,
            settled: first_new,
            entities: entities.collect(),
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for World {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        SavedWorld::deserialize(deserializer)?.restore().map_err(serde::de::Error::custom)
    }
}

impl SavedWorld<'_> {
    fn restore(self) -> Result<World, Error> {
        let count = self.entities.len();
        check("format", self.format, FORMAT..=FORMAT)?;
        check("the number of bodies", count, BODIES)?;
        check("settled", self.settled, 0..=count as i32)?;
        let mut world = World {
            ticks: self.ticks,
            first_new: self.settled,
            ..World::new(self.board, self.rules)
        };
        for (index, saved) in self.entities.into_iter().enumerate() {
            let body = saved.body(&world)?;
            let SavedEntity { id, removed, side, unit, .. } = saved;
            match &unit {
                Some(unit) => check_unit(unit, &body, &world)?,
                None => world.pending.buildings[side as usize] |= removed || index >= self.settled,
            }
            // Cloning gives the unit's lists the capacity that a new unit's have.
            world.add(id, body, unit.as_deref().cloned())?;
            if removed {
                world.remove(id);
            }
        }
        world.rebuild_boxes(self.settled);
        Ok(world)
    }
}

impl SavedEntity<'_> {
    fn body(&self, world: &World) -> Result<Body, Error> {
        let is_unit = self.unit.is_some();
        if is_unit {
            world.seat(self.side).check_unit_pos(self.pos)?;
        } else {
            world.board.check_point("pos", self.pos, world.rules.frame)?;
        }
        check("radius", self.radius, RADIUS)?;
        check("mass", self.mass, 1..=20)?;
        check_parts("facing", self.facing, DIRECTION)?;
        check("offset", self.offset, if is_unit { OFFSET } else { 0..=0 })?;
        let mut body = Body::mover(self.side, self.pos, self.radius, self.mass.into());
        body.face(self.facing);
        (body.offset, body.is_static) = (self.offset, !is_unit);
        Ok(body)
    }
}

fn check_unit(unit: &Unit, body: &Body, world: &World) -> Result<(), Error> {
    let Unit { stats, state, lists } = unit;
    stats.check()?;
    check_parts("segment", state.segment, DIRECTION)?;
    check("deploy_ms", state.deploy_ms, DURATION_MS)?;
    check("stomp_clock_ms", state.stomp_clock_ms, 0..=(stats.stop_ms + stats.wait_ms - 1).max(0))?;
    if let Some(target) = state.target {
        check("target.index", target.index, 0..=world.first_new as i32 - 1)?;
    }
    lists.path.iter().try_for_each(|&node| world.board.check_node(node))?;
    for buff in &lists.buffs {
        check("a buff's percent", buff.percent, BUFF_PERCENT)?;
        check("a buff's ticks_left", buff.ticks_left, BUFF_TICKS)?;
    }
    match state.special_move {
        None => Ok(()),
        Some(SpecialMove::Tunnel(tunnel)) => {
            check("the offset in a tunnel", body.offset, 0..=0)?;
            Tunnel::check(tunnel, &world.board, FrameRule::Absolute)
        }
        Some(SpecialMove::Hop) => check("the number of nodes in a hop", lists.path.len(), 1..=1),
        Some(SpecialMove::Knockback(knockback)) => {
            let (farthest, size) = (*KNOCKBACK_DISTANCE.end(), world.board.size());
            check("landing", knockback.landing.x, -farthest..=size.x + farthest)?;
            check("landing", knockback.landing.y, -farthest..=size.y + farthest)?;
            check("pace", knockback.pace, 0..=starting_pace(farthest))
        }
    }
}
