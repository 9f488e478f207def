//! The case kind `contact`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::json::{given, is_default, is_yes, yes};
use super::setting::check;
use crate::lanes::limits::MAX_BODIES;
use crate::lanes::{Board, Building, Point, Rules, new_facing};
use crate::limits::{Invalid, at_most};

/// One contact pass.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a contact case, as an object")]
#[schemars(rename = "ContactCase", transform = Self::limit_schema)]
pub struct Case {
    /// The terrain.
    #[serde(default, skip_serializing_if = "Board::is_standard")]
    pub board: Board,
    /// The switchable rules.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rules: Rules,
    /// Every body, in creation order.
    #[serde(deserialize_with = "at_most::<MAX_BODIES, _, _>")]
    pub bodies: Vec<Body>,
}

/// A mover or a static.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "BodyJson", into = "BodyJson")]
pub struct Body {
    /// Its side.
    pub side: i64,
    /// Its centre, on the board.
    pub pos: Point,
    /// Its radius.
    pub radius: i64,
    /// Its stated mass; 0 derives it from the radius.
    pub mass: i64,
    /// Whether it interacts with others.
    pub tangible: bool,
    /// What only a mover has; `None` for a static.
    pub motion: Option<Motion>,
}

/// The fields that only a mover has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Motion {
    /// Whether it flies.
    pub flies: bool,
    /// Whether it is deploying, so that on the ground it stops at the water's edge.
    pub deploying: bool,
    /// Whether it is attacking, and so does not avoid.
    pub attacking: bool,
    /// Whether it is charged, and so does not avoid lighter movers.
    pub charged: bool,
    /// Where it faces.
    pub facing: Point,
    /// Its avoidance offset.
    pub offset: i64,
    /// The point that it steps toward.
    pub aim: Point,
    /// How far it may step.
    pub speed: i64,
    /// The direction of the leg that it is on.
    pub segment: Point,
    /// The point that a static in its way may make it drop.
    pub waypoint: Option<Point>,
}

impl Case {
    /// These bodies on the standard board.
    pub fn new(bodies: Vec<Body>) -> Self {
        Self { bodies, ..Self::default() }
    }

    /// Refuses a case that is outside the limits.
    pub fn validate(&self) -> Result<(), Invalid> {
        check(self, &self.board, self.rules.frame)
    }
}

impl Body {
    /// A mover with every default. A static is made from a [`Building`].
    pub fn mover(side: i64, pos: Point, radius: i64) -> Self {
        Self { side, pos, radius, mass: 0, tangible: true, motion: Some(Motion::new(side, pos)) }
    }
}

impl From<Building> for Body {
    fn from(Building { side, pos, radius, mass }: Building) -> Self {
        Self { side, pos, radius, mass, tangible: true, motion: None }
    }
}

impl Motion {
    /// The defaults for a mover of `side` at `pos`.
    pub fn new(side: i64, pos: Point) -> Self {
        Self {
            flies: false,
            deploying: false,
            attacking: false,
            charged: false,
            facing: new_facing(side),
            offset: 0,
            aim: pos,
            speed: 0,
            segment: [0, 0],
            waypoint: None,
        }
    }
}

/// A mover or a static. Only a mover may have the fields from `flies` on.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a body, as an object")]
#[schemars(transform = Body::limit_schema, transform = Motion::limit_schema)]
struct BodyJson {
    /// Its side.
    side: i64,
    /// Its centre, on the board.
    pos: Point,
    /// Its radius.
    radius: i64,
    /// Its stated mass; 0 derives it from the radius.
    #[serde(default, skip_serializing_if = "is_default")]
    mass: i64,
    /// Whether it is a building.
    #[serde(rename = "static", default, skip_serializing_if = "is_default")]
    is_static: bool,
    /// Whether it interacts with others; by default it does.
    #[serde(default = "yes", skip_serializing_if = "is_yes")]
    tangible: bool,
    /// Whether it flies.
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "bool")]
    flies: Option<bool>,
    /// Whether it is deploying, so that on the ground it stops at the water's edge.
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "bool")]
    deploying: Option<bool>,
    /// Whether it is attacking, and so does not avoid.
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "bool")]
    attacking: Option<bool>,
    /// Whether it is charged, and so does not avoid lighter movers.
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "bool")]
    charged: Option<bool>,
    /// Where it faces; by default as a new unit of its side does.
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Point")]
    facing: Option<Point>,
    /// Its avoidance offset.
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "i64")]
    offset: Option<i64>,
    /// The point on the board that it steps toward; by default its own position.
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Point")]
    aim: Option<Point>,
    /// How far it may step.
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "i64")]
    speed: Option<i64>,
    /// The direction of the leg that it is on.
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Point")]
    segment: Option<Point>,
    /// The point on the board that a static in its way may make it drop.
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Point>")]
    waypoint: Option<Option<Point>>,
}

impl TryFrom<BodyJson> for Body {
    type Error = String;

    fn try_from(json: BodyJson) -> Result<Self, String> {
        let BodyJson { side, pos, radius, mass, is_static, tangible, .. } = json;
        let mover_fields = [
            ("flies", json.flies.is_some()),
            ("deploying", json.deploying.is_some()),
            ("attacking", json.attacking.is_some()),
            ("charged", json.charged.is_some()),
            ("facing", json.facing.is_some()),
            ("offset", json.offset.is_some()),
            ("aim", json.aim.is_some()),
            ("speed", json.speed.is_some()),
            ("segment", json.segment.is_some()),
            ("waypoint", json.waypoint.is_some()),
        ];
        if let Some((field, _)) = mover_fields.iter().find(|(_, given)| is_static && *given) {
            return Err(format!(
                "only a mover may have `{field}`; a static body has only \
                 `side`, `pos`, `radius`, `mass`, `static` and `tangible`"
            ));
        }
        let usual = Motion::new(side, pos);
        let motion = (!is_static).then_some(Motion {
            flies: json.flies.unwrap_or(usual.flies),
            deploying: json.deploying.unwrap_or(usual.deploying),
            attacking: json.attacking.unwrap_or(usual.attacking),
            charged: json.charged.unwrap_or(usual.charged),
            facing: json.facing.unwrap_or(usual.facing),
            offset: json.offset.unwrap_or(usual.offset),
            aim: json.aim.unwrap_or(usual.aim),
            speed: json.speed.unwrap_or(usual.speed),
            segment: json.segment.unwrap_or(usual.segment),
            waypoint: json.waypoint.unwrap_or(usual.waypoint),
        });
        Ok(Self { side, pos, radius, mass, tangible, motion })
    }
}

impl From<Body> for BodyJson {
    fn from(Body { side, pos, radius, mass, tangible, motion }: Body) -> Self {
        fn unless<T: PartialEq>(usual: T, value: T) -> Option<T> {
            (value != usual).then_some(value)
        }
        let is_static = motion.is_none();
        let usual = Motion::new(side, pos);
        let motion = motion.unwrap_or(usual);
        Self {
            side,
            pos,
            radius,
            mass,
            is_static,
            tangible,
            flies: unless(usual.flies, motion.flies),
            deploying: unless(usual.deploying, motion.deploying),
            attacking: unless(usual.attacking, motion.attacking),
            charged: unless(usual.charged, motion.charged),
            facing: unless(usual.facing, motion.facing),
            offset: unless(usual.offset, motion.offset),
            aim: unless(usual.aim, motion.aim),
            speed: unless(usual.speed, motion.speed),
            segment: unless(usual.segment, motion.segment),
            waypoint: unless(usual.waypoint, motion.waypoint),
        }
    }
}
