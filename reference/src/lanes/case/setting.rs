//! What all three kinds of case share: the switchable rules, buildings, movers and their checks.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::json::{is_default, is_yes, yes};
use crate::fields::{Limited, PART};
use crate::lanes::{Board, Point};
use crate::limits::Invalid;

/// The rules that can be switched (section 5). The default of each is the client's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an object of rules")]
pub struct Rules {
    /// Whether a walker may enter water.
    #[serde(default, skip_serializing_if = "is_default")]
    pub water: WaterRule,
    /// Whose buildings box cells.
    #[serde(default, skip_serializing_if = "is_default")]
    pub boxes: BoxRule,
    /// Whether being boxed makes a candidate for the goal poor.
    #[serde(default = "yes", skip_serializing_if = "is_yes")]
    pub goal_avoids_boxes: bool,
    /// The coordinates that side 1 works in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub frame: FrameRule,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            water: WaterRule::Priced,
            boxes: BoxRule::All,
            goal_avoids_boxes: true,
            frame: FrameRule::Absolute,
        }
    }
}

/// Whether a walker may enter water.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum WaterRule {
    /// Water is dear.
    #[default]
    Priced,
    /// A walker's search never enters water.
    Wall,
}

/// Whose buildings box cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum BoxRule {
    /// Those of both sides.
    #[default]
    All,
    /// Only those of the mover's side.
    Friendly,
}

/// The coordinates that side 1 works in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum FrameRule {
    /// The board's own.
    #[default]
    Absolute,
    /// Those of the rotated world, where it is side 0.
    Seat,
}

/// How a unit gets about, which sets what cells cost it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Mover {
    /// Water is dear to it.
    #[default]
    Walker,
    /// Water is cheap to it, and it hops over.
    Jumper,
    /// Water is cheap to it.
    Hoverer,
    /// It flies straight to its goal.
    Flyer,
    /// It ignores roads and boxes. Only a route request may name it.
    Tunneller,
}

/// A building.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a building, as an object")]
#[schemars(transform = Self::limit_schema)]
pub struct Building {
    /// Its side.
    pub side: i64,
    /// Its centre, on the board.
    pub pos: Point,
    /// Its radius.
    pub radius: i64,
    /// Its stated mass; 0 derives it from the radius.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mass: i64,
}

impl Building {
    /// The standard board's towers: the king and the two princesses of side 0, then of side 1.
    pub const TOWERS: [Self; 6] = [
        Self::new(0, [9000, 3000], 1400),
        Self::new(0, [3500, 6500], 1000),
        Self::new(0, [14500, 6500], 1000),
        Self::new(1, [9000, 29000], 1400),
        Self::new(1, [3500, 25500], 1000),
        Self::new(1, [14500, 25500], 1000),
    ];

    /// A building whose mass follows from its radius.
    pub const fn new(side: i64, pos: Point, radius: i64) -> Self {
        Self { side, pos, radius, mass: 0 }
    }
}

/// Where a new unit of `side` faces.
pub const fn new_facing(side: i64) -> Point {
    if side == 0 { [0, 256] } else { [0, -256] }
}

/// Refuses a case, or a part of one, that is outside its row of the table or off the board.
pub(super) fn check(part: &impl Limited, board: &Board, frame: FrameRule) -> Result<(), Invalid> {
    part.check(&PART, &|point| check_point(point, board, frame))
}

pub(super) fn check_point(
    point @ [x, y]: Point,
    board: &Board,
    frame: FrameRule,
) -> Result<(), Invalid> {
    let (least, under) = match frame {
        FrameRule::Absolute => (0, ""),
        FrameRule::Seat => (1, "under frame \"seat\" "),
    };
    if board.has_point(point) && x >= least && y >= least {
        return Ok(());
    }
    let (xs, ys) = (least..=board.width() - 1, least..=board.height() - 1);
    Err(Invalid::new(
        "",
        format!("[{x}, {y}] is off the board: {under}x is {xs:?} and y is {ys:?}"),
    ))
}
