//! The skirmish law of `docs/laws/skirmish.md`: many short routes in a crowd.
//!
//! Each file is a section of that page. [`route`] answers one request and [`fight`] runs a script.

mod attempt;
mod case;
mod density;
mod fight;
mod footprint;
mod numbers;
mod outcome;
mod plan;
mod request;
pub mod rules;
mod steer;

pub use case::{Arena, Barrier, FightCase, Order, Point, Rock, RouteCase, Unit, limit};
pub use fight::{fight, stepper};
pub use outcome::{Frame, RouteOutcome, UnitFrame};
pub use request::{blocked_cells, price, route};

#[cfg(test)]
mod tests;
