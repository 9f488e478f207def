//! The lanes law (`docs/lanes.md`) in the harness: the kinds [`Route`], [`Contact`] and [`Battle`].
//!
//! Each kind's file only joins the parts: the reference, the adapter to the engine, a generator, a
//! twin, canaries, shrinking passes, explanations and drawings.

pub mod adapter;
mod battle;
mod bearing;
mod canaries;
mod choices;
mod contact;
mod draw;
mod explain;
mod generate;
mod layout;
mod observed;
mod route;
mod score;
mod shrink;
mod survey;
mod twin;

pub use battle::Battle;
pub use contact::Contact;
pub use route::Route;
pub use score::{FirstPaths, Walks};
