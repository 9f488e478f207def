//! Does this case pass? Two subjects answer it, and its kind says whether their frames agree.

pub mod audit;
pub mod blame;
pub mod difference;
pub mod excuse;
pub mod explain;
pub mod failure;
mod history;
pub mod in_flight;
pub mod lockstep;
pub mod misses;
pub mod narrate;
pub mod pair;
mod relay;
pub mod twins;
pub mod working;
