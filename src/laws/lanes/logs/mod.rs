//! What other programs did: the traces that an audit reads, and the recordings that are scored.

pub mod observed;
pub mod score;
pub mod trace;
