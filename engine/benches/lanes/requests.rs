//! Walkers' route requests on the standard board, generated or recorded.

use std::path::Path;
use std::{fmt, fs};

use serde::Deserialize;
use twinstep_engine::lanes::{Building, RouteRequest, Vec2};

use crate::scenes::{Dice, nearer_princess, side_of};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    Recorded,
    Generated,
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Recorded { "recorded" } else { "generated" })
    }
}

#[derive(Clone)]
pub struct Request {
    pub buildings: Vec<Building>,
    pub route: RouteRequest,
}

/// From a tile of one's own half to the nearer enemy princess, past the towers and up to two huts.
pub fn generated() -> Vec<Request> {
    let mut dice = Dice::new();
    let request = |index| {
        let (side, mut buildings) = (side_of(index), Building::standard_towers().to_vec());
        for hut in 0..index % 3 {
            buildings.push(Building::new(side_of(hut), dice.own_tile(side_of(hut)), 1000));
        }
        let start = dice.own_tile(side);
        let route = RouteRequest::new(
            side,
            start,
            buildings[nearer_princess(side, start)].pos,
            dice.roll(1400..6500),
        );
        Request { buildings, route }
    };
    (0..500).map(request).collect()
}

#[derive(Deserialize)]
struct Recording {
    cases: Vec<Recorded>,
}

#[derive(Deserialize)]
struct Recorded {
    side: usize,
    start_native: [i32; 2],
    target_native: [i32; 2],
    reach_native: i32,
    /// `x`, `y`, radius and side.
    occluders_native: Vec<(i32, i32, i32, usize)>,
    moving_target: bool,
}

/// The requests in a file of RoyaleSim's recorded first paths, less those with a moving target.
pub fn recorded(path: &Path) -> Result<Vec<Request>, String> {
    let named = |error: &dyn fmt::Display| format!("{}: {error}", path.display());
    let text = fs::read_to_string(path).map_err(|error| named(&error))?;
    let recording: Recording = serde_json::from_str(&text).map_err(|error| named(&error))?;
    let point = |[x, y]: [i32; 2]| Vec2::new(x, y);
    let building = |(x, y, radius, side)| Building::new(side_of(side), Vec2::new(x, y), radius);
    let request = |case: Recorded| Request {
        route: RouteRequest::new(
            side_of(case.side),
            point(case.start_native),
            point(case.target_native),
            case.reach_native,
        ),
        buildings: case.occluders_native.into_iter().map(building).collect(),
    };
    let requests: Vec<_> =
        recording.cases.into_iter().filter(|case| !case.moving_target).map(request).collect();
    if requests.is_empty() { Err(named(&"holds no request")) } else { Ok(requests) }
}
