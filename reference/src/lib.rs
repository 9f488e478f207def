//! The executable specification of Twinstep's laws.
//!
//! Each law is written as plainly as its page in `docs/`: `i64`, fresh `Vec`s, loops over
//! everything and no cache. Hold it beside that page and check it line by line. This crate also
//! owns the case and outcome types and their limits.

#![forbid(unsafe_code)]

pub mod fields;
pub mod lanes;
pub mod march;
mod omit;
mod report;
pub mod skirmish;

use twinstep_observe::{self as observe, boundaries, fire, limits, rules};
