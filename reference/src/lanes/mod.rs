//! The lanes law: routes, contact and battles, as `docs/laws/lanes.md` states them.
//!
//! The cases and outcomes are those of `docs/formats.md`, without `kind`, `format` and `note`.
//! Parsing checks a case's shape and `validate` checks its limits; the law takes valid cases only.

pub mod boundaries;
mod case;
mod law;
pub mod limits;
mod outcome;
mod parts;
pub mod rivals;
pub mod rules;

pub use case::board::{Board, Terrain};
pub use case::setting::{BoxRule, Building, FrameRule, Mover, Rules, WaterRule, new_facing};
pub use law::boxes::Boxes;
pub use law::numbers::{cell_of, centre};

/// A point or a vector, `[x, y]`.
pub type Point = [i64; 2];
/// A cell, `[col, row]`.
pub type Cell = [i64; 2];

/// The side of a cell.
pub const CELL_SIZE: i64 = 500;

/// One route request (section 2).
pub mod route {
    pub use super::case::route::Case;
    pub use super::law::route::run;
    pub use super::law::search::{NEIGHBOURS, step_cost};
    pub use super::outcome::RouteOutcome as Outcome;
}

/// One contact pass (section 3).
pub mod contact {
    pub use super::case::contact::{Body, Case, Motion};
    pub use super::law::contact::run;
    pub use super::outcome::{ContactOutcome as Outcome, Moved};
}

/// A scripted battle (section 4).
pub mod battle {
    pub use super::case::battle::{Action, Case, Event, Tunnel, Unit};
    pub use super::law::battle::{run, stepper};
    pub use super::outcome::{Frame, Mode, UnitState};
    pub use super::parts::{Parts, parts};
}

/// A log of what an engine did, and the law's answer to one tick of it (`docs/laws/traces.md`).
pub mod trace {
    pub use super::case::trace::{Body, Frame, Mode, Outcome, Pair, Updated};
    pub use super::law::battle::{Sight, carried_on, log, run_logged as run};
}
