//! The generators of the lanes law: from any bytes, even none, to a valid case.
//!
//! Uniform randomness almost never makes two bodies touch exactly or two routes tie. So each case
//! first draws an arena and a theme, switches features on or off (swarm testing), and then aims at
//! the law's boundaries. A theme may put things anywhere: each kind has one place through which
//! every point passes, and there it is brought onto the board.
//!
//! Some finished cases then get special values in a few fields, and some get an echo.
//!
//! Costly cases are rare and come after the first ninety, so that the reference sets the pace of a
//! run, and the first failure is an easy one. `docs/evidence/detection.md` measures what all this buys.

mod aim;
mod arena;
mod battle;
pub mod cards;
mod contact;
pub mod domains;
pub mod echo;
mod frame_pair;
pub mod inputs;
mod reloads;
mod route;
mod terrain;
#[cfg(test)]
mod tests;

pub use battle::battle;
pub use contact::contact;
pub use frame_pair::frame_pair;
pub use reloads::reloaded_battle;
pub use route::route;
