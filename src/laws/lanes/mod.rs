//! The lanes law (`docs/lanes.md`) in the harness: the kinds [`Route`], [`Contact`], [`Battle`],
//! [`ReloadedBattle`] and [`FramePair`], and the [`Traces`] that an audit reads.
//!
//! Each kind's file only joins the parts: the reference, the adapter to the engine, a generator, a
//! twin, canaries, shrinking passes, explanations and drawings.

#[doc(hidden)]
pub mod adapter;
mod battle;
mod bearing;
mod canaries;
mod choices;
mod contact;
mod domains;
mod draw;
mod explain;
mod frame_pair;
mod generate;
mod layout;
mod observed;
mod route;
mod score;
mod shrink;
mod survey;
mod trace;
mod twin;

pub use battle::{Battle, ReloadedBattle, Scripted};
pub use contact::Contact;
pub use frame_pair::FramePair;
pub use route::Route;
pub use score::{FirstPaths, Walks};
pub use trace::Traces;
