//! The finite domains of the lanes law. `docs/evidence/proofs.md` says what exhausting each one shows.
//!
//! A contact case holds many pairs or steps, each too far from the rest to feel them, because one
//! of them alone costs much less than the harness spends on a case.

mod discs;
mod pairs;
mod routes;
mod steps;
#[cfg(test)]
mod tests;

pub use pairs::pairs;
pub use routes::routes;
pub use steps::steps;
