//! The march law of `docs/laws/march.md`: one long route over a region.
//!
//! Each file is a section of that page. Only the cells of the path and their neighbours are
//! reported to the observer, because the outcome shows nothing of the others.

mod case;
mod file;
mod outcome;
mod route;
pub mod rules;
mod surface;

pub use case::{Case, Costs, Surface, Terrain, limit};
pub use outcome::Outcome;
pub use route::price;

use crate::observe::Observer;

/// A cell, as `[col, row]`.
type Cell = [i64; 2];

/// The outcome of a valid case.
pub fn run(case: &Case, observer: &mut dyn Observer) -> Outcome {
    let (cost, path) = route::cheapest(case, observer).unzip();
    let path = path.unwrap_or_default();
    let arrivals_us = file::arrivals(case, &path, observer);
    let positions = (case.times_us.iter())
        .map(|&time_us| file::positions(case, &path, &arrivals_us, time_us, observer))
        .collect();
    Outcome { cost, path, arrivals_us, positions }
}

#[cfg(test)]
mod tests;
