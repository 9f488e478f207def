//! The lanes law itself, a file to a section of `docs/laws/lanes.md`.
//!
//! A `note!` only reports to the observer. Skip those, and what is left is the law.

mod avoidance;
pub mod battle;
pub mod body;
pub mod boxes;
pub mod contact;
mod goal;
mod heap;
mod neighbours;
pub mod numbers;
pub mod route;
pub mod search;
pub mod seat;
mod separation;
mod step;
