//! The kind `contact` (3.5).

use serde::Deserialize;

use super::board::{Arena, turn};
use super::body::Body;
use super::case::{BoardText, Rules};
use super::crowd::Crowd;
use crate::json::Out;
use crate::math::V;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Case {
    board: BoardText,
    rules: Rules,
    bodies: Vec<Given>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Given {
    side: usize,
    pos: V,
    radius: i64,
    mass: i64,
    #[serde(rename = "static")]
    is_static: bool,
    tangible: Option<bool>,
    flies: bool,
    deploying: bool,
    attacking: bool,
    charged: bool,
    facing: Option<V>,
    offset: i64,
    aim: Option<V>,
    speed: i64,
    segment: V,
    waypoint: Option<V>,
}

impl Given {
    fn body(&self, arena: &Arena, serial: u32) -> Body {
        let Given { is_static, flies, deploying, attacking, charged, offset, .. } = *self;
        let new = Body::new(arena, self.side, self.pos, self.radius, self.mass);
        let facing = self.facing.map_or(new.facing, |facing| turn(facing, new.flip));
        let (segment, tangible) = (turn(self.segment, new.flip), self.tangible.unwrap_or(true));
        Body {
            facing,
            segment,
            offset,
            serial,
            is_static,
            flies,
            tangible,
            deploying,
            attacking,
            charged,
            ..new
        }
    }
}

pub fn contact(case: Case, out: &mut Out) {
    let arena = Arena::new(&case.board, case.rules);
    let mut crowd = Crowd::default();
    crowd
        .bodies
        .extend(case.bodies.iter().zip(0..).map(|(given, serial)| given.body(&arena, serial)));
    crowd.start_tick(&arena, &(0..case.bodies.len()).collect::<Vec<_>>());
    let movers = case.bodies.iter().enumerate().filter(|(_, given)| !given.is_static);
    out.raw("{\"units\":").list(movers, |out, (me, given)| {
        let flip = arena.flips(given.side);
        let dropped = !given.attacking
            && crowd.avoid(&arena, me, given.waypoint.map(|w| arena.point(w, flip)));
        let push = crowd.push(&arena, me);
        let body = &mut crowd.bodies[me];
        body.decay();
        let aim = arena.point(given.aim.unwrap_or(given.pos), flip);
        let reached = body.step(arena.board(flip), aim, given.speed, push);
        out.raw("{\"pos\":")
            .point(body.pos_in(&arena, false))
            .raw(",\"facing\":")
            .point(turn(body.facing, flip));
        out.raw(",\"offset\":").int(body.offset).raw(",\"reached\":").flag(reached);
        out.raw(",\"dropped\":").flag(dropped).raw("}");
    });
    out.raw("}");
}
