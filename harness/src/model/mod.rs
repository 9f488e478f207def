//! What everything else is about: kinds, cases and frames, findings, evidence and the verdict.

pub mod agreement;
pub mod any_kind;
pub mod case;
pub mod class;
pub mod data;
pub mod evidence;
pub mod finding;
pub mod generate;
pub mod kind;
pub mod law;
pub mod moves;
pub mod mutate;
pub mod numbering;
pub mod origin;
pub mod recurrence;
pub mod registry;
pub mod replay_command;
pub mod scene;
pub mod schema;
pub mod shard;
pub mod signature;
pub mod store;
pub mod summary;
pub mod tagging;
pub mod tally;
pub mod trace;
mod typed;
