//! Plain values and a generator's draws, and the moves that make either smaller.

mod bytes;
pub mod data;
pub mod draws;
pub mod moves;
