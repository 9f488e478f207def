//! The lanes law: route search, contact between bodies, and whole battles on a board of cells.
//!
//! - A [`World`] is a battle. Add units and buildings, apply events, [step](World::step) a tick
//!   and [read the units](World::units) back. It is small, and cheap to clone.
//! - A [`Scratch`] is the working memory of one thread, shared by all the worlds that it steps.
//!   What it has been used for never changes a result.
//! - [`Scratch::step_together`] steps many worlds on one thread, and [`Workers`] across threads.
//! - [`Scratch::route`] answers one route request, and a [`Crowd`] runs the contact law alone.
//! - A [`Replay`] plays one tick of a log, a unit at a time. A [`LoggedTick`] plays it from the
//!   frames on either side.
//!
//! Every result is exact, and the same on every machine. A tick is 50 ms, and a cell is 500 units
//! square. An argument outside the law's limits is an [`Error`], and changes nothing.
//!
//! ```
//! use twinstep_engine::lanes::{Board, Building, Rules, Scratch, Side, UnitSpec, Vec2, World};
//!
//! let mut world = World::new(Board::standard(), Rules::default());
//! world.add_building(1, Building::new(Side::One, Vec2::new(3500, 25500), 1000))?;
//! let knight = UnitSpec::new(Side::Zero, Vec2::new(3499, 8500), 500, 60);
//! world.add_unit(2, UnitSpec { mass: 6, range: 1200, ..knight })?;
//! world.set_targets(2, &[1]);
//!
//! world.step(&mut Scratch::new());
//! assert_eq!(world.unit(2).map(|unit| unit.pos()), Some(Vec2::new(3481, 8556)));
//! # Ok::<(), twinstep_engine::lanes::Error>(())
//! ```

mod board;
mod contact;
mod error;
mod geometry;
mod prefetch;
mod route;
mod rules;
mod scratch;
mod seat;
mod world;

pub use board::{Board, Terrain};
pub use contact::{Crowd, CrowdUnit, InstructionSet, Moved};
pub use error::Error;
pub use geometry::{Cell, Vec2};
pub use route::{Building, Mover, Route, RouteRequest};
pub use rules::{BoxRule, FrameRule, Rules, Side, WaterRule};
pub use scratch::Scratch;
pub use world::{
    FrameBody, FrameUnit, Gate, LoggedTick, LoggedUnit, Mode, Replay, Tunnel, Turn, UnitSpec,
    UnitView, Workers, World,
};
