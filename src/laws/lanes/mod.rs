//! The lanes law (`docs/laws/lanes.md`) in the harness: the kinds [`Route`], [`Contact`], [`Battle`],
//! [`ReloadedBattle`] and [`FramePair`], and the [`Traces`] that an audit reads.

#[doc(hidden)]
pub mod adapter;
mod generate;
mod kinds;
mod logs;
mod matches;
mod show;
mod shrink;
mod timing;

pub use kinds::battle::{Battle, ReloadedBattle, Scripted};
pub use kinds::contact::Contact;
pub use kinds::frame_pair::FramePair;
pub use kinds::route::Route;
pub use logs::score::{FirstPaths, Walks};
pub use logs::trace::Traces;
pub use matches::{Match, Order};
