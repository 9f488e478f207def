//! The calls with which a test, a fuzz target or a program starts a run and gets its reports.

mod assert;
pub mod borrowed;
#[cfg(any(feature = "proptest", feature = "quickcheck"))]
mod bridges;
#[cfg(feature = "corpus")]
pub mod corpus;
pub mod drivers;
pub mod fuzz_target;
pub mod games;
pub mod generator;
pub mod input;
mod isolation;
pub mod property;
mod runs;
