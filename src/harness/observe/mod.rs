//! The harness's observers: what a whole case touched, and what happened in one unit's turn.

pub mod trace;
pub mod working;
