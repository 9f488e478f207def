//! Times marches and skirmish routes against the `pathfinding` crate, as ratios within one run.
//!
//!     cargo bench -p twinstep-engine --bench routes
//!
//! Both sides answer the same queries over a grid that is already built, and must find the same
//! cost for each before either is timed. The exit status says whether every target was met.

mod baseline;
mod march;
mod race;
mod skirmish;

use std::process::ExitCode;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

/// The seeded source of maps and queries.
struct Dice(Xoshiro256PlusPlus);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        (self.0.next_u64() % bound as u64) as usize
    }
}

fn main() -> ExitCode {
    // Only `cargo bench` passes this; a build for tests is not worth timing.
    if !std::env::args().any(|argument| argument == "--bench") {
        return ExitCode::SUCCESS;
    }
    let mut dice = Dice(Xoshiro256PlusPlus::seed_from_u64(1));
    race::print_heading();
    let met = [march::run(&mut dice), skirmish::run(&mut dice)].concat();
    if met.contains(&false) { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}
