//! Twinstep shows that a fast deterministic engine does exactly what a slow, obvious one does. When
//! it does not, Twinstep hands back the smallest case that shows it, with the reason.
//!
//! This crate is the harness together with the movement [`laws`] that Twinstep ships with.
//!
//! ```
//! use twinstep::{Gate, laws::lanes::Route};
//!
//! Gate::of::<Route>().cases(100).check()?.assert_agreed();
//! # Ok::<(), twinstep::Error>(())
//! ```
//!
//! For a law of your own, depend on [`twinstep_harness`] alone. All of it is re-exported here.

#![forbid(unsafe_code)]

pub mod laws;

#[doc(inline)]
pub use twinstep_harness::*;
