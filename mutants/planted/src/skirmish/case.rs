//! The skirmish's cases.

use serde::Deserialize;

use super::arena::Arena;
use super::sight::Footprint;
use crate::math::V;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Route {
    pub arena: Arena,
    pub rocks: Vec<Rock>,
    pub body_routing: bool,
    pub start: V,
    pub goal: V,
    pub friends: Vec<V>,
    pub foes: Vec<V>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Fight {
    pub arena: Arena,
    pub rocks: Vec<Rock>,
    pub body_routing: bool,
    pub steering_only: bool,
    pub ticks: u32,
    pub units: Vec<Recruit>,
    pub barriers: Vec<Rock>,
    pub orders: Vec<Order>,
}

/// A rock or a barrier.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Rock {
    min: V,
    max: V,
    pub from: u32,
    pub until: Option<u32>,
}

impl Rock {
    pub fn footprint(&self) -> Footprint {
        Footprint::around(self.min, self.max, 4000)
    }

    pub fn stands_in(&self, tick: u32) -> bool {
        self.from <= tick && self.until.is_none_or(|until| tick < until)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Recruit {
    pub id: u32,
    pub pos: V,
    pub side: u8,
    pub speed: Option<i64>,
    pub goal: Option<V>,
    pub from: u32,
    pub until: Option<u32>,
}

#[derive(Deserialize)]
pub struct Order {
    pub tick: u32,
    pub id: u32,
    pub goal: V,
}
