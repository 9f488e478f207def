//! The lanes engine as an embedder sees it. The gate in the root package holds it to the reference.

mod arguments;
mod edges;
mod examples;
mod memory;
mod replays;
mod routes;
#[cfg(feature = "serde")]
mod saving;
mod scene;
mod together;
mod worlds;
