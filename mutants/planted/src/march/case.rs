//! A march's case.

use serde::Deserialize;

use crate::math::V;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Case {
    pub map: Vec<String>,
    pub rivers: Vec<String>,
    pub roads: Vec<String>,
    pub costs: Costs,
    pub surface: Kind,
    pub start: V,
    pub goal: V,
    pub members: Option<i64>,
    pub times_us: Vec<i64>,
}

#[derive(Clone, Copy, Default, PartialEq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    Squad,
    Base,
}

#[derive(Hash, Deserialize)]
#[serde(default)]
pub struct Costs {
    plain: u16,
    forest: u16,
    hills: u16,
    mountain: u16,
    peaks: u16,
    lake: u16,
    ocean: u16,
}

impl Default for Costs {
    fn default() -> Costs {
        Costs {
            plain: 100,
            forest: 200,
            hills: 300,
            mountain: 800,
            peaks: 1400,
            lake: 3000,
            ocean: 6000,
        }
    }
}

impl Costs {
    pub fn of(&self, letter: u8) -> u16 {
        match letter {
            b'f' => self.forest,
            b'h' => self.hills,
            b'm' => self.mountain,
            b'^' => self.peaks,
            b'l' => self.lake,
            b'~' => self.ocean,
            _ => self.plain,
        }
    }
}
