//! The case of a march and its limits (sections 6 and 7).

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::fields::*;
use crate::limits::{Invalid, at_most, within};
use crate::omit::{is, is_default, usual};

/// The limits of a march.
pub mod limit {
    /// The most columns, and the most rows.
    pub const SIDE: usize = 1024;
    /// The highest cost of a terrain.
    pub const COST: i64 = 10_000;
    /// The longest file.
    pub const MEMBERS: i64 = 100;
    /// The most times that a case may ask about.
    pub const TIMES: usize = 1000;
    /// The latest of them.
    pub const TIME_US: i64 = 1_000_000_000_000;
}

const CELL: RangeInclusive<i64> = 0..=limit::SIDE as i64 - 1;
const COST: RangeInclusive<i64> = 1..=limit::COST;

table! {
    Case {
        start: point(CELL),
        goal: point(CELL),
        members: number(1..=limit::MEMBERS, 1),
        times_us: number(0..=limit::TIME_US, 0).at_most(limit::TIMES, "entries"),
        costs: PART,
    }
    Costs {
        plain: number(COST, 100),
        forest: number(COST, 200),
        hills: number(COST, 300),
        mountain: number(COST, 800),
        peaks: number(COST, 1400),
        lake: number(COST, 3000),
        ocean: number(COST, 6000),
    }
}

/// One march over a map.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "MarchCase", transform = Self::limit_schema)]
pub struct Case {
    /// Equally long rows of terrain letters (`.fhm^l~`), row 0 first.
    #[serde(deserialize_with = "at_most::<{ limit::SIDE }, _, _>")]
    #[schemars(length(min = 1, max = limit::SIDE), inner(length(max = limit::SIDE), pattern("^[.fhm^l~]+$")))]
    pub map: Vec<String>,
    /// Rows of the map's shape, `.` or a river's width `1` to `9`; empty for no rivers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(deserialize_with = "at_most::<{ limit::SIDE }, _, _>")]
    #[schemars(length(max = limit::SIDE), inner(length(max = limit::SIDE), pattern("^[.1-9]+$")))]
    pub rivers: Vec<String>,
    /// Rows of the map's shape, `.` or `=` for a road; empty for no roads.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(deserialize_with = "at_most::<{ limit::SIDE }, _, _>")]
    #[schemars(length(max = limit::SIDE), inner(length(max = limit::SIDE), pattern("^[.=]+$")))]
    pub roads: Vec<String>,
    /// What each terrain costs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub costs: Costs,
    /// The surface that is marched over.
    #[serde(default, skip_serializing_if = "is_default")]
    pub surface: Surface,
    /// The first cell, as `[col, row]`.
    pub start: [i64; 2],
    /// The last cell, as `[col, row]`.
    pub goal: [i64; 2],
    /// The length of the file, with its leader.
    #[serde(default = "usual::<1>", skip_serializing_if = "is::<1>")]
    pub members: i64,
    /// The times at which the members' positions are wanted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(deserialize_with = "at_most::<{ limit::TIMES }, _, _>")]
    pub times_us: Vec<i64>,
}

/// Which of the two surfaces of section 2 prices the cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Surface {
    /// Water is impassable, mountain country is dearer, and roads and rivers are cheap.
    #[default]
    Squad,
    /// Terrain and rivers alone; every cell is passable.
    Base,
}

/// What covers a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Terrain {
    /// `.`
    Plain,
    /// `f`
    Forest,
    /// `h`
    Hills,
    /// `m`, mountain country.
    Mountain,
    /// `^`, mountain country.
    Peaks,
    /// `l`, water.
    Lake,
    /// `~`, water.
    Ocean,
}

impl Terrain {
    /// Every terrain, in the order of [`Self::LETTERS`].
    pub const ALL: [Self; 7] = {
        use Terrain::*;
        [Plain, Forest, Hills, Mountain, Peaks, Lake, Ocean]
    };

    /// The letters that a map is written in.
    pub const LETTERS: &str = ".fhm^l~";

    /// The terrain that a map's letter stands for.
    pub(crate) fn from_letter(letter: u8) -> Option<Self> {
        Self::LETTERS.bytes().position(|known| known == letter).map(|place| Self::ALL[place])
    }

    /// Its field in a case's `costs`.
    pub fn name(self) -> &'static str {
        ["plain", "forest", "hills", "mountain", "peaks", "lake", "ocean"][self as usize]
    }
}

/// Each terrain's cost, in hundredths of a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(transform = Self::limit_schema)]
pub struct Costs {
    /// 100 by default.
    #[serde(skip_serializing_if = "is::<100>")]
    pub plain: i64,
    /// 200 by default.
    #[serde(skip_serializing_if = "is::<200>")]
    pub forest: i64,
    /// 300 by default.
    #[serde(skip_serializing_if = "is::<300>")]
    pub hills: i64,
    /// 800 by default.
    #[serde(skip_serializing_if = "is::<800>")]
    pub mountain: i64,
    /// 1400 by default.
    #[serde(skip_serializing_if = "is::<1400>")]
    pub peaks: i64,
    /// 3000 by default.
    #[serde(skip_serializing_if = "is::<3000>")]
    pub lake: i64,
    /// 6000 by default.
    #[serde(skip_serializing_if = "is::<6000>")]
    pub ocean: i64,
}

impl Default for Costs {
    fn default() -> Self {
        Self::from([100, 200, 300, 800, 1400, 3000, 6000])
    }
}

/// From the costs in the order of [`Terrain::ALL`].
impl From<[i64; 7]> for Costs {
    fn from([plain, forest, hills, mountain, peaks, lake, ocean]: [i64; 7]) -> Self {
        Self { plain, forest, hills, mountain, peaks, lake, ocean }
    }
}

impl Costs {
    /// The cost of one terrain.
    pub fn of(&self, terrain: Terrain) -> i64 {
        match terrain {
            Terrain::Plain => self.plain,
            Terrain::Forest => self.forest,
            Terrain::Hills => self.hills,
            Terrain::Mountain => self.mountain,
            Terrain::Peaks => self.peaks,
            Terrain::Lake => self.lake,
            Terrain::Ocean => self.ocean,
        }
    }
}

impl Case {
    /// A march of one member with every default.
    pub fn new(map: Vec<String>, start: [i64; 2], goal: [i64; 2]) -> Self {
        Self {
            map,
            rivers: Vec::new(),
            roads: Vec::new(),
            costs: Costs::default(),
            surface: Surface::default(),
            start,
            goal,
            members: 1,
            times_us: Vec::new(),
        }
    }

    /// The map's columns and rows.
    pub fn size(&self) -> [i64; 2] {
        [self.map.first().map_or(0, String::len) as i64, self.map.len() as i64]
    }

    /// Refuses a case that is outside the limits.
    pub fn validate(&self) -> Result<(), Invalid> {
        let [cols, rows] = self.size();
        within("map (its rows)", rows, 1..=limit::SIDE as i64)?;
        within("map (its columns)", cols, 1..=limit::SIDE as i64)?;
        self.check_layer("map", &self.map, Terrain::LETTERS)?;
        self.check_layer("rivers", &self.rivers, ".123456789")?;
        self.check_layer("roads", &self.roads, ".=")?;
        self.check(&PART, &on_grid([cols, rows]))
    }

    fn check_layer(&self, field: &str, layer: &[String], letters: &str) -> Result<(), Invalid> {
        let [cols, rows] = self.size();
        if !layer.is_empty() && layer.len() as i64 != rows {
            let problem = format!("has {} rows, but the map has {rows}", layer.len());
            return Err(Invalid::new(field, problem));
        }
        for (index, row) in layer.iter().enumerate() {
            let problem = match row.chars().find(|&letter| !letters.contains(letter)) {
                Some(letter) => format!("{letter:?} is not one of the letters {letters:?}"),
                None if row.len() as i64 == cols => continue,
                None => format!("has {} letters, but the map's first row has {cols}", row.len()),
            };
            return Err(Invalid::new(format_args!("{field}[{index}]"), problem));
        }
        Ok(())
    }
}
