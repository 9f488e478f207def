//! Checks, replays, campaigns and merges. Each only adds evidence to a record.

pub mod audit;
pub mod campaign;
pub mod check;
#[cfg(feature = "cli")]
pub mod cluster;
mod exhaust;
pub mod folder;
pub mod gate;
pub mod goal;
#[cfg(feature = "cli")]
pub mod inspect;
mod known;
pub mod log;
pub mod merge;
mod regressions;
pub mod replay;
pub mod retest;
pub mod round;
pub mod run;
pub mod score;
pub mod shrink;
mod sides;
mod skim;
mod sort_out;
pub mod stage;
pub mod supervise;
#[cfg(test)]
mod tests;
#[cfg(feature = "cli")]
pub mod vectors;
pub mod vet;
pub mod worker;
