//! The skirmish law: many short routes in a crowd.
//!
//! A [`Router`] answers single route requests over a [`Ground`]. A [`Fight`] is a world of units
//! that plan, steer and park; it is stepped a tick at a time, and a clone of it is a saved game.
//! Every answer is exactly that of `docs/laws/skirmish.md`, whose sections the modules cite, and none
//! depends on what the router did before. Lengths are in thousandths of a unit.
//!
//! ```
//! use twinstep_engine::skirmish::{Arena, Fight, Point, Rock, Router, Rules, Unit};
//!
//! let wall = Rock { min: Point::new(60_000, 20_000), max: Point::new(62_000, 70_000) };
//! let goal = Point::new(100_000, 45_000);
//! let mut fight = Fight::new(Arena::default(), &[wall], Rules::default())?;
//! fight.add_unit(Unit { goal, ..Unit::new(1, Point::new(20_000, 45_000)) })?;
//!
//! let mut router = Router::default();
//! for _ in 0..150 {
//!     fight.step(&mut router);
//! }
//! let pos = fight.fighters().next().unwrap().pos();
//! assert!((pos.x - goal.x).abs() <= 1000 && (pos.y - goal.y).abs() <= 1000);
//! # Ok::<(), twinstep_engine::skirmish::Error>(())
//! ```

mod arena;
mod attempt;
mod density;
mod error;
mod exits;
mod fight;
mod fighter;
mod footprint;
mod ground;
mod islands;
mod open;
mod point;
mod router;
mod script;
mod search;
mod separation;
#[cfg(test)]
mod tests;

pub use arena::{Arena, Cell};
pub use error::Error;
pub use fight::Fight;
pub use fighter::Fighter;
pub use footprint::Rock;
pub use ground::Ground;
pub use point::Point;
pub use router::{Route, Router};
pub use script::{Barrier, Order, Rules, Side, Stay, Unit};

/// The most rocks, barriers, friends, foes or units that there may be, of each.
pub const MAX_THINGS: usize = 1000;
