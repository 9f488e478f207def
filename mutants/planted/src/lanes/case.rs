//! The parts that the lanes law's cases share.

use serde::Deserialize;

use crate::math::V;

#[derive(Default, Deserialize)]
#[serde(untagged)]
pub enum BoardText {
    Rows(Vec<String>),
    Named(Standard),
    #[default]
    Omitted,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Standard {
    Standard,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum WaterRule {
    Priced,
    Wall,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BoxRule {
    All,
    Friendly,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FrameRule {
    Absolute,
    Seat,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(default)]
pub struct Rules {
    pub water: WaterRule,
    pub boxes: BoxRule,
    pub goal_avoids_boxes: bool,
    pub frame: FrameRule,
}

impl Default for Rules {
    fn default() -> Rules {
        Rules {
            water: WaterRule::Priced,
            boxes: BoxRule::All,
            goal_avoids_boxes: true,
            frame: FrameRule::Absolute,
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mover {
    #[default]
    Walker,
    Jumper,
    Hoverer,
    Flyer,
    Tunneller,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Building {
    pub side: usize,
    pub pos: V,
    pub radius: i64,
}
