//! A battle's case.

use serde::Deserialize;

use crate::lanes::case::{BoardText, Mover, Rules};
use crate::math::V;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Case {
    pub board: BoardText,
    pub rules: Rules,
    pub ticks: u32,
    pub script: Vec<Line>,
    pub reloads: Vec<u32>,
}

#[derive(Deserialize)]
pub struct Line {
    pub tick: u32,
    #[serde(flatten)]
    pub event: Event,
}

#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Event {
    Unit(Spawn),
    Building(Spawn),
    Remove { id: u32 },
    Targets { id: u32, targets: Vec<u32> },
    Buff { id: u32, percent: i64, ticks: u32 },
    Charge { id: u32, on: bool },
    Knockback { id: u32, from: V, distance: i64 },
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Spawn {
    pub id: u32,
    pub side: usize,
    pub pos: V,
    pub radius: i64,
    pub mass: i64,
    pub speed: i64,
    pub range: i64,
    pub continuous: bool,
    pub mover: Mover,
    pub jump_speed: Option<i64>,
    pub stop_ms: i64,
    pub wait_ms: i64,
    pub deploy_ms: i64,
    pub targets: Vec<u32>,
    pub tunnel: Option<Tunnel>,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Tunnel {
    pub to: V,
    pub speed: i64,
}
