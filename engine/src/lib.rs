//! A fast, exact movement engine that a simulator can embed.

pub mod lanes;
pub mod march;
pub mod skirmish;
