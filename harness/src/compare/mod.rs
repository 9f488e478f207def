//! Does this case pass? Two subjects answer it, and its kind says whether their frames agree.

pub mod audit;
mod blame;
pub mod difference;
pub mod explain;
pub mod failure;
pub mod in_flight;
mod lockstep;
pub mod narrate;
pub mod pair;
pub mod working;
