//! A check or a campaign on many machines.
//!
//! The *driver* keeps the folder and starts no engine. It cuts the stages into *slices* of numbered
//! cases, each of which may be compared any number of times and counts once. An *agent* runs one
//! engine for it. A *relay*, such as `twinstep-cluster`, starts the agents and carries their lines.
//!
//! A failure that the findings explain is counted where it is seen. With any other the agent *holds*
//! its slice, and waits for its *turn*: one agent at a time has the triage's memory, so no bug is
//! shrunk twice. A check takes its turns and its counts in the order of its cases, as one machine does,
//! and reruns a slice whose counts rested on findings that have since changed.
//!
//! The agent that saw a failure examines it, since only it has the engine's history. The failure is
//! recorded first, so a lost agent cannot take it along.

pub mod agent;
mod checkpoint;
mod driver;
pub mod identity;
mod launch;
mod roster;
mod slices;
mod standing;
mod vote;
pub mod wire;

pub use self::launch::Cluster;
