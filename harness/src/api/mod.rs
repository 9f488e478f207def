//! The calls with which a test, a fuzz target or a program starts a run and gets its reports.

pub mod drivers;
pub mod input;
mod runs;
