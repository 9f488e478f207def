//! The cases of a skirmish route and of a fight, and their limits (sections 6 and 7).

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::fields::*;
use crate::limits::{Invalid, at_most, each, within};
use crate::omit::{is, is_default, usual};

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
const TICK: RangeInclusive<i64> = 0..=limit::TICKS;
const UNTIL: RangeInclusive<i64> = 1..=limit::TICKS + 1;

/// A coordinate on the largest arena.
const COORDINATE: RangeInclusive<i64> = 0..=limit::SIDE * Arena::CELL - 1;

table! {
    Rock { min: point(COORDINATE), max: point(COORDINATE) }
    RouteCase {
        rocks: PART.at_most(limit::THINGS, "entries"),
        body_routing: FLAG,
        start: point(COORDINATE),
        goal: point(COORDINATE),
        friends: point(COORDINATE).at_most(limit::THINGS, "entries"),
        foes: point(COORDINATE).at_most(limit::THINGS, "entries"),
    }
    FightCase {
        rocks: PART.at_most(limit::THINGS, "entries"),
        body_routing: FLAG,
        steering_only: FLAG,
        ticks: checked(TICK),
        units: PART.at_most(limit::THINGS, "entries"),
        barriers: PART.at_most(limit::THINGS, "entries"),
        orders: PART.at_most(limit::ORDERS, "entries"),
    }
    Unit {
        id: number(ID, 0),
        side: number(0..=1, 0),
        speed: number(0..=limit::SPEED, 1000),
        pos: point(COORDINATE),
        goal: point(COORDINATE),
        from: checked(TICK),
        until: checked(UNTIL),
    }
    Barrier {
        min: point(COORDINATE),
        max: point(COORDINATE),
        from: checked(TICK),
        until: checked(UNTIL),
    }
    Order { tick: checked(TICK), id: checked(ID), goal: point(COORDINATE) }
}

/// A point or a vector, in thousandths of a unit.
pub type Point = [i64; 2];

/// The arena's columns and rows of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[schemars(transform = checked(CELLS))]
pub struct Arena(pub [i64; 2]);

impl Default for Arena {
    fn default() -> Self {
        Self([25, 15])
    }
}

/// A rectangle that units go round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Self::limit_schema)]
pub struct Rock {
    /// Its corner with the lowest coordinates.
    pub min: Point,
    /// Its corner with the highest coordinates.
    pub max: Point,
}

/// One route request.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "SkirmishRouteCase", transform = Self::limit_schema)]
pub struct RouteCase {
    /// The arena's size in cells.
    #[serde(default, skip_serializing_if = "is_default")]
    pub arena: Arena,
    /// What stands in the way.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(deserialize_with = "at_most::<{ limit::THINGS }, _, _>")]
    pub rocks: Vec<Rock>,
    /// Whether friends and foes bend the route.
    #[serde(default, skip_serializing_if = "is_default")]
    pub body_routing: bool,
    /// Where the unit stands.
    pub start: Point,
    /// Where it is going.
    pub goal: Point,
    /// The other bodies of its side.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(deserialize_with = "at_most::<{ limit::THINGS }, _, _>")]
    pub friends: Vec<Point>,
    /// The bodies of the other side.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(deserialize_with = "at_most::<{ limit::THINGS }, _, _>")]
    pub foes: Vec<Point>,
}

/// A scripted fight.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "SkirmishCase", transform = Self::limit_schema)]
pub struct FightCase {
    /// The arena's size in cells.
    #[serde(default, skip_serializing_if = "is_default")]
    pub arena: Arena,
    /// What stands in the way throughout.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(deserialize_with = "at_most::<{ limit::THINGS }, _, _>")]
    pub rocks: Vec<Rock>,
    /// Whether other units bend a route.
    #[serde(default, skip_serializing_if = "is_default")]
    pub body_routing: bool,
    /// A control: no unit ever plans a route.
    #[serde(default, skip_serializing_if = "is_default")]
    pub steering_only: bool,
    /// How many ticks run.
    pub ticks: i64,
    /// Who takes part.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(deserialize_with = "at_most::<{ limit::THINGS }, _, _>")]
    pub units: Vec<Unit>,
    /// What stands in the way for a time.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(deserialize_with = "at_most::<{ limit::THINGS }, _, _>")]
    pub barriers: Vec<Barrier>,
    /// Changes of goal. They run by tick, and within a tick in this order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(deserialize_with = "at_most::<{ limit::ORDERS }, _, _>")]
    pub orders: Vec<Order>,
}

/// A unit of a fight, as it appears.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "SkirmishUnit", transform = Self::limit_schema)]
pub struct Unit {
    /// No other unit has it. It also sets the unit's phase and shift.
    pub id: i64,
    /// 0 or 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub side: i64,
    /// Where it appears.
    pub pos: Point,
    /// Its longest step.
    #[serde(default = "usual::<1000>", skip_serializing_if = "is::<1000>")]
    pub speed: i64,
    /// Its first goal; `None` is where it appears.
    #[serde(default, skip_serializing_if = "is_default")]
    pub goal: Option<Point>,
    /// The first tick in which it is present.
    #[serde(default, skip_serializing_if = "is_default")]
    pub from: i64,
    /// The first tick in which it is gone; `None` is never.
    #[serde(default, skip_serializing_if = "is_default")]
    pub until: Option<i64>,
}

/// A rock that comes and goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Self::limit_schema)]
pub struct Barrier {
    /// Its corner with the lowest coordinates.
    pub min: Point,
    /// Its corner with the highest coordinates.
    pub max: Point,
    /// The first tick in which it is present.
    #[serde(default, skip_serializing_if = "is_default")]
    pub from: i64,
    /// The first tick in which it is gone; `None` is never.
    #[serde(default, skip_serializing_if = "is_default")]
    pub until: Option<i64>,
}

/// Sends a unit somewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Self::limit_schema)]
pub struct Order {
    /// When it is given.
    pub tick: i64,
    /// To whom.
    pub id: i64,
    /// The new goal.
    pub goal: Point,
}

impl Arena {
    /// The side of a cell.
    pub const CELL: i64 = 6000;

    /// `W` and `H`: the first coordinates that are off the arena.
    pub fn extent(self) -> Point {
        self.0.map(|cells| cells * Self::CELL)
    }

    /// Refuses this arena, or a case on it that is outside the table or has a rock inside out.
    fn check(self, case: &impl Limited, rocks: &[Rock]) -> Result<(), Invalid> {
        each("arena", &self.0, |&cells| within("", cells, CELLS))?;
        case.check(&PART, &on_grid(self.extent()))?;
        each("rocks", rocks, |&rock| self.check_rock(rock))
    }

    fn check_rock(self, Rock { min, max }: Rock) -> Result<(), Invalid> {
        let [width, height] = self.extent();
        within("max[0]", max[0], min[0]..=width - 1)?;
        within("max[1]", max[1], min[1]..=height - 1)
    }
}

impl RouteCase {
    /// Refuses a case that is outside the limits.
    pub fn validate(&self) -> Result<(), Invalid> {
        self.arena.check(self, &self.rocks)
    }
}

impl FightCase {
    /// Refuses a case that is outside the limits.
    pub fn validate(&self) -> Result<(), Invalid> {
        self.arena.check(self, &self.rocks)?;
        let mut ids = BTreeSet::new();
        each("units", &self.units, |unit| {
            if !ids.insert(unit.id) {
                return Err(Invalid::new("id", format_args!("an earlier unit has {}", unit.id)));
            }
            check_stay(unit.from, unit.until)
        })?;
        let unit_ticks = self.ticks * self.units.len() as i64;
        within("ticks (times the number of units)", unit_ticks, 0..=limit::UNIT_TICKS)?;
        each("barriers", &self.barriers, |barrier| {
            self.arena.check_rock(barrier.rock())?;
            check_stay(barrier.from, barrier.until)
        })
    }
}

impl Unit {
    /// A unit with every default.
    pub fn new(id: i64, pos: Point) -> Self {
        Self { id, side: 0, pos, speed: 1000, goal: None, from: 0, until: None }
    }
}

impl Barrier {
    /// The rock that it is while it is present.
    pub fn rock(&self) -> Rock {
        Rock { min: self.min, max: self.max }
    }
}

fn check_stay(from: i64, until: Option<i64>) -> Result<(), Invalid> {
    until.map_or(Ok(()), |until| within("until", until, from + 1..=limit::TICKS + 1))
}
