//! The reference's worked cases, section 7 among them, on the engine as well.

use crate::lanes_both as subject;

#[path = "../../reference/tests/lanes/worked/mod.rs"]
mod worked;
