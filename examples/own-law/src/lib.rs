//! Two fast functions with their obvious counterparts. The tests in `tests/` find a bug in each.

pub mod queue;
pub mod variance;
