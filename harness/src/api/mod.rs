//! The calls with which a test, a fuzz target or a program starts a run and gets its reports.

mod assert;
#[cfg(any(feature = "proptest", feature = "quickcheck"))]
mod bridges;
#[cfg(feature = "corpus")]
pub mod corpus;
mod domain;
pub mod drivers;
pub mod fuzz_target;
pub mod generator;
pub mod input;
pub mod property;
mod runs;
