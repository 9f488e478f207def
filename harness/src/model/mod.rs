//! What everything else is about: kinds, cases and frames, findings, evidence and the verdict.

pub mod any_kind;
pub mod case;
pub mod evidence;
pub mod finding;
pub mod generate;
pub mod kind;
pub mod moves;
pub mod mutate;
pub mod recurrence;
pub mod registry;
pub mod scene;
pub mod schema;
pub mod shard;
pub mod signature;
pub mod store;
pub mod summary;
pub mod tally;
pub mod trace;
