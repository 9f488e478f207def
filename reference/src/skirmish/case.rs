//! The cases of a skirmish route and of a fight, and their limits (sections 6 and 7).

use std::collections::BTreeSet;
use std::fmt::Display;
use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::limits::{Invalid, at_most, each, within};
use crate::omit::{is, is_default, number};
use crate::schema::{each_ranged, ranged};

/// The limits of a skirmish.
pub mod limit {
    /// The most columns, and the most rows.
    pub const SIDE: i64 = 256;
    /// The most rocks, barriers, friends, foes or units.
    pub const THINGS: usize = 1000;
    /// The most orders.
    pub const ORDERS: usize = 100_000;
    /// The highest id.
    pub const ID: i64 = u32::MAX as i64;
    /// The highest speed.
    pub const SPEED: i64 = 4000;
    /// The most ticks, and the latest tick that a script may name.
    pub const TICKS: i64 = 10_000;
    /// The most that ticks times units may be.
    pub const UNIT_TICKS: i64 = 1_000_000;
}

const CELLS: RangeInclusive<i64> = 1..=limit::SIDE;
const ID: RangeInclusive<i64> = 0..=limit::ID;
const SIDE: RangeInclusive<i64> = 0..=1;
const SPEED: RangeInclusive<i64> = 0..=limit::SPEED;
const TICK: RangeInclusive<i64> = 0..=limit::TICKS;
const UNTIL: RangeInclusive<i64> = 1..=limit::TICKS + 1;

/// A coordinate on the largest arena.
const COORDINATE: RangeInclusive<i64> = 0..=limit::SIDE * Arena::CELL - 1;

/// A point or a vector, in thousandths of a unit.
pub type Point = [i64; 2];

/// The arena's columns and rows of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[schemars(transform = each_ranged(CELLS))]
pub struct Arena(pub [i64; 2]);

impl Default for Arena {
    fn default() -> Self {
        Self([25, 15])
    }
}

/// A rectangle that units go round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rock {
    /// Its corner with the lowest coordinates.
    #[schemars(transform = each_ranged(COORDINATE))]
    pub min: Point,
    /// Its corner with the highest coordinates.
    #[schemars(transform = each_ranged(COORDINATE))]
    pub max: Point,
}

/// One route request.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "SkirmishRouteCase")]
pub struct RouteCase {
    /// The arena's size in cells.
    #[serde(default, skip_serializing_if = "is_default")]
    pub arena: Arena,
    /// What stands in the way.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(deserialize_with = "at_most::<{ limit::THINGS }, _, _>")]
    #[schemars(length(max = limit::THINGS))]
    pub rocks: Vec<Rock>,
    /// Whether friends and foes bend the route.
    #[serde(default, skip_serializing_if = "is_default")]
    pub body_routing: bool,
    /// Where the unit stands.
    #[schemars(transform = each_ranged(COORDINATE))]
    pub start: Point,
    /// Where it is going.
    #[schemars(transform = each_ranged(COORDINATE))]
    pub goal: Point,
    /// The other bodies of its side.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(deserialize_with = "at_most::<{ limit::THINGS }, _, _>")]
    #[schemars(length(max = limit::THINGS), transform = each_ranged(COORDINATE))]
    pub friends: Vec<Point>,
    /// The bodies of the other side.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(deserialize_with = "at_most::<{ limit::THINGS }, _, _>")]
    #[schemars(length(max = limit::THINGS), transform = each_ranged(COORDINATE))]
    pub foes: Vec<Point>,
}

/// A scripted fight.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "SkirmishCase")]
pub struct FightCase {
    /// The arena's size in cells.
    #[serde(default, skip_serializing_if = "is_default")]
    pub arena: Arena,
    /// What stands in the way throughout.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(deserialize_with = "at_most::<{ limit::THINGS }, _, _>")]
    #[schemars(length(max = limit::THINGS))]
    pub rocks: Vec<Rock>,
    /// Whether other units bend a route.
    #[serde(default, skip_serializing_if = "is_default")]
    pub body_routing: bool,
    /// A control: no unit ever plans a route.
    #[serde(default, skip_serializing_if = "is_default")]
    pub steering_only: bool,
    /// How many ticks run.
    #[schemars(transform = ranged(TICK))]
    pub ticks: i64,
    /// Who takes part.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(deserialize_with = "at_most::<{ limit::THINGS }, _, _>")]
    #[schemars(length(max = limit::THINGS))]
    pub units: Vec<Unit>,
    /// What stands in the way for a time.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(deserialize_with = "at_most::<{ limit::THINGS }, _, _>")]
    #[schemars(length(max = limit::THINGS))]
    pub barriers: Vec<Barrier>,
    /// Changes of goal. They run by tick, and within a tick in this order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(deserialize_with = "at_most::<{ limit::ORDERS }, _, _>")]
    #[schemars(length(max = limit::ORDERS))]
    pub orders: Vec<Order>,
}

/// A unit of a fight, as it appears.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "SkirmishUnit")]
pub struct Unit {
    /// No other unit has it. It also sets the unit's phase and shift.
    #[schemars(transform = ranged(ID))]
    pub id: i64,
    /// 0 or 1.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(transform = ranged(SIDE))]
    pub side: i64,
    /// Where it appears.
    #[schemars(transform = each_ranged(COORDINATE))]
    pub pos: Point,
    /// Its longest step.
    #[serde(default = "number::<1000>", skip_serializing_if = "is::<1000>")]
    #[schemars(transform = ranged(SPEED))]
    pub speed: i64,
    /// Its first goal; `None` is where it appears.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(transform = each_ranged(COORDINATE))]
    pub goal: Option<Point>,
    /// The first tick in which it is present.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(transform = ranged(TICK))]
    pub from: i64,
    /// The first tick in which it is gone; `None` is never.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(transform = ranged(UNTIL))]
    pub until: Option<i64>,
}

/// A rock that comes and goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Barrier {
    /// Its corner with the lowest coordinates.
    #[schemars(transform = each_ranged(COORDINATE))]
    pub min: Point,
    /// Its corner with the highest coordinates.
    #[schemars(transform = each_ranged(COORDINATE))]
    pub max: Point,
    /// The first tick in which it is present.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(transform = ranged(TICK))]
    pub from: i64,
    /// The first tick in which it is gone; `None` is never.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(transform = ranged(UNTIL))]
    pub until: Option<i64>,
}

/// Sends a unit somewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Order {
    /// When it is given.
    #[schemars(transform = ranged(TICK))]
    pub tick: i64,
    /// To whom.
    #[schemars(transform = ranged(ID))]
    pub id: i64,
    /// The new goal.
    #[schemars(transform = each_ranged(COORDINATE))]
    pub goal: Point,
}

impl Arena {
    /// The side of a cell.
    pub const CELL: i64 = 6000;

    /// `W` and `H`: the first coordinates that are off the arena.
    pub fn extent(self) -> Point {
        self.0.map(|cells| cells * Self::CELL)
    }

    fn validate(self) -> Result<(), Invalid> {
        within("arena[0]", self.0[0], CELLS)?;
        within("arena[1]", self.0[1], CELLS)
    }

    fn check_point(self, field: impl Display, [x, y]: Point) -> Result<(), Invalid> {
        let [width, height] = self.extent();
        within(format_args!("{field}[0]"), x, 0..=width - 1)?;
        within(format_args!("{field}[1]"), y, 0..=height - 1)
    }

    fn check_rock(self, Rock { min, max }: Rock) -> Result<(), Invalid> {
        let [width, height] = self.extent();
        self.check_point("min", min)?;
        within("max[0]", max[0], min[0]..=width - 1)?;
        within("max[1]", max[1], min[1]..=height - 1)
    }
}

impl RouteCase {
    /// Refuses a case that is outside the limits.
    pub fn validate(&self) -> Result<(), Invalid> {
        self.arena.validate()?;
        check_list("rocks", &self.rocks, limit::THINGS, |&rock| self.arena.check_rock(rock))?;
        self.arena.check_point("start", self.start)?;
        self.arena.check_point("goal", self.goal)?;
        for (field, bodies) in [("friends", &self.friends), ("foes", &self.foes)] {
            check_length(field, bodies.len(), limit::THINGS)?;
            for (index, &body) in bodies.iter().enumerate() {
                self.arena.check_point(format_args!("{field}[{index}]"), body)?;
            }
        }
        Ok(())
    }
}

impl FightCase {
    /// Refuses a case that is outside the limits.
    pub fn validate(&self) -> Result<(), Invalid> {
        let arena = self.arena;
        arena.validate()?;
        check_list("rocks", &self.rocks, limit::THINGS, |&rock| arena.check_rock(rock))?;
        within("ticks", self.ticks, TICK)?;
        let mut ids = BTreeSet::new();
        check_list("units", &self.units, limit::THINGS, |unit| {
            if !ids.insert(unit.id) {
                return Err(Invalid::new("id", format_args!("an earlier unit has {}", unit.id)));
            }
            unit.validate(arena)
        })?;
        let unit_ticks = self.ticks * self.units.len() as i64;
        within("ticks (times the number of units)", unit_ticks, 0..=limit::UNIT_TICKS)?;
        check_list("barriers", &self.barriers, limit::THINGS, |barrier| {
            arena.check_rock(barrier.rock())?;
            check_stay(barrier.from, barrier.until)
        })?;
        check_list("orders", &self.orders, limit::ORDERS, |order| {
            within("tick", order.tick, TICK)?;
            within("id", order.id, ID)?;
            arena.check_point("goal", order.goal)
        })
    }
}

impl Unit {
    /// A unit with every default.
    pub fn new(id: i64, pos: Point) -> Self {
        Self { id, side: 0, pos, speed: 1000, goal: None, from: 0, until: None }
    }

    fn validate(&self, arena: Arena) -> Result<(), Invalid> {
        within("id", self.id, ID)?;
        within("side", self.side, SIDE)?;
        arena.check_point("pos", self.pos)?;
        within("speed", self.speed, SPEED)?;
        self.goal.map_or(Ok(()), |goal| arena.check_point("goal", goal))?;
        check_stay(self.from, self.until)
    }
}

impl Barrier {
    /// The rock that it is while it is present.
    pub fn rock(&self) -> Rock {
        Rock { min: self.min, max: self.max }
    }
}

fn check_stay(from: i64, until: Option<i64>) -> Result<(), Invalid> {
    within("from", from, TICK)?;
    until.map_or(Ok(()), |until| within("until", until, from + 1..=limit::TICKS + 1))
}

fn check_length(field: &str, length: usize, most: usize) -> Result<(), Invalid> {
    within(format_args!("{field} (its length)"), length as i64, 0..=most as i64)
}

fn check_list<T>(
    field: &str,
    entries: &[T],
    most: usize,
    check: impl FnMut(&T) -> Result<(), Invalid>,
) -> Result<(), Invalid> {
    check_length(field, entries.len(), most)?;
    each(field, entries, check)
}
