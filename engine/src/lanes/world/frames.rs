//! Two frames of a log as a [`Replay`], by "One tick" of `docs/laws/traces.md`.

use std::collections::BTreeMap;

use super::{Gate, LoggedUnit, Mode, Replay, Turn, UnitView};
use crate::lanes::error::Error;
use crate::lanes::geometry::{Cell, Vec2};
use crate::lanes::route::{Building, Mover};
use crate::lanes::scratch::Scratch;

/// A body as one frame of a log has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FrameBody {
    /// What names it from frame to frame.
    pub id: u32,
    /// Its side, position, radius and mass.
    pub shape: Building,
    /// The rest, unless it is a building.
    pub unit: Option<FrameUnit>,
}

/// What a frame says of a unit. What the log leaves out is `None`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FrameUnit {
    /// How it moves.
    pub mover: Mover,
    /// Its mode in this tick, as in a [`LoggedUnit`].
    pub mode: Mode,
    /// This tick's speed, after buffs.
    pub speed: i32,
    /// Whether it may pause instead.
    pub stomps: bool,
    /// Whether it is charged.
    pub charged: bool,
    /// Its target's id, or `Some(None)` if it has none.
    pub target: Option<Option<u32>>,
    /// Its reach, without which a target counts as left out.
    pub reach: Option<i32>,
    /// Where it faces after the tick.
    pub facing: Option<Vec2>,
    /// Its avoidance offset after the tick.
    pub offset: Option<i32>,
    /// Its segment after the tick.
    pub segment: Option<Vec2>,
    /// Its path after the tick, goal first.
    pub nodes: Vec<Cell>,
}

/// The tick between two frames, in which each unit sees those before it as they were logged.
#[derive(Debug)]
pub struct LoggedTick<'a> {
    replay: &'a mut Replay,
    /// What the later frame says of each unit of the replay, and where it puts it.
    units: Vec<(&'a FrameUnit, Vec2)>,
}

impl<'a> LoggedTick<'a> {
    /// Fills a replay that has no bodies yet.
    ///
    /// # Errors
    /// As for [`Replay::add_unit`] and [`Replay::add_building`].
    pub fn new(
        replay: &'a mut Replay,
        earlier: &[FrameBody],
        later: &'a [FrameBody],
    ) -> Result<Self, Error> {
        let (mut earlier_units, mut fallen) = (BTreeMap::new(), BTreeMap::new());
        for body in earlier {
            if let Some(unit) = &body.unit {
                earlier_units.insert(body.id, (unit, body.shape.pos));
            } else {
                replay.add_previous_building(body.shape)?;
                fallen.insert(body.id, body.shape.side);
            }
        }
        let mut units = Vec::with_capacity(later.len());
        for &FrameBody { id, shape, ref unit } in later {
            let Some(now) = unit else {
                replay.add_building(id, shape)?;
                if fallen.remove(&id).is_none() {
                    replay.mark_buildings_changed(shape.side);
                }
                continue;
            };
            if let Some(&(then, pos)) = earlier_units.get(&id) {
                replay.add_unit(id, now.after(then, Building { pos, ..shape }))?;
                units.push((now, shape.pos));
            }
        }
        fallen.into_values().for_each(|side| replay.mark_buildings_changed(side));
        Ok(Self { replay, units })
    }

    /// Shows each unit that the law updates to `see`, as that update left it.
    ///
    /// # Errors
    /// As for [`Turn::update`] and [`Turn::place`].
    pub fn play(
        &mut self,
        scratch: &mut Scratch,
        mut see: impl FnMut(UnitView<'_>),
    ) -> Result<(), Error> {
        let mut units = self.units.iter();
        self.replay.play(scratch, |turn| {
            let &(logged, pos) = units.next().expect("the replay had no other units");
            if let Mode::Walking | Mode::Deploying | Mode::Attacking | Mode::Held = logged.mode {
                logged.update(turn, pos)?;
                see(turn.unit());
                if !logged.has_path_of(turn.unit()) {
                    turn.cancel_hop();
                }
            }
            let facing = logged.facing.unwrap_or(turn.unit().facing());
            turn.place(pos, facing, logged.offset.unwrap_or(turn.unit().offset()))
        })
    }
}

impl FrameUnit {
    /// The unit at the start of this frame's tick, which follows `then`.
    fn after<'a>(&self, then: &'a Self, shape: Building) -> LoggedUnit<'a> {
        let new = LoggedUnit::new(shape.side, shape.pos, shape.radius);
        LoggedUnit {
            mass: shape.mass,
            mover: self.mover,
            mode: self.mode,
            charged: self.charged,
            gate: self.gate(&then.nodes),
            facing: then.facing.unwrap_or(new.facing),
            offset: then.offset.unwrap_or(new.offset),
            segment: then.segment.unwrap_or(new.segment),
            nodes: &then.nodes,
            ..new
        }
    }

    /// The logged target, or else what the two paths say that the replan gate did.
    fn gate(&self, old_path: &[Cell]) -> Gate {
        match (self.target, self.reach, self.nodes.as_slice()) {
            (Some(None), ..) => Gate::NoTarget,
            (Some(Some(id)), Some(reach), _) => Gate::Target { id, reach },
            (.., [landing]) if self.mover == Mover::Jumper && old_path.contains(landing) => {
                Gate::KeptPath
            }
            (.., path @ &[goal, ..]) if !old_path.starts_with(path) => Gate::Replanned(goal),
            _ => Gate::KeptPath,
        }
    }

    /// Updates it at its logged speed, or at 0 if it is a stomper whose log fits a pause better.
    fn update(&self, turn: &mut Turn<'_>, pos: Vec2) -> Result<(), Error> {
        let mut misfit_at = |speed| {
            turn.update(speed).map(|unit| ((unit.pos() - pos).len2(), !self.is_met(unit, pos)))
        };
        let may_pause = self.stomps && self.mode == Mode::Walking;
        let paused = may_pause.then(|| misfit_at(0)).transpose()?;
        let moved = misfit_at(self.speed)?;
        // The last try is the one that is kept.
        if paused.is_some_and(|paused| paused < moved) {
            misfit_at(0)?;
        }
        Ok(())
    }

    /// Whether the unit has every logged value.
    fn is_met(&self, unit: UnitView<'_>, pos: Vec2) -> bool {
        unit.pos() == pos
            && self.facing.is_none_or(|facing| facing == unit.facing())
            && self.offset.is_none_or(|offset| offset == unit.offset())
            && self.segment.is_none_or(|segment| segment == unit.segment())
            && self.has_path_of(unit)
    }

    fn has_path_of(&self, unit: UnitView<'_>) -> bool {
        unit.nodes().eq(self.nodes.iter().copied())
    }
}
