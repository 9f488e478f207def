//! Twinstep shows that a fast deterministic engine does exactly what a slow, obvious one does. When
//! it does not, Twinstep hands back the smallest case that shows it, with the reason.
//!
//! This crate has the movement [`laws`] that Twinstep ships with, as kinds of [`twinstep_harness`].
//! For a law of your own, depend on that crate alone.
//!
//! ```
//! use twinstep::{Gate, laws::lanes::Route};
//!
//! Gate::of::<Route>().cases(100).check()?.assert_agreed();
//! # Ok::<(), twinstep::Error>(())
//! ```

#![forbid(unsafe_code)]

pub mod laws;

#[cfg(feature = "cli")]
pub use twinstep_harness::cli;
use twinstep_harness::*;
pub use twinstep_harness::{
    Draw, Error, Gate, Invalid, Kind, Observer, Registry, Scope, Unstructured, limits,
};
