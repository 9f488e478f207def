//! The one definition of a kind, with its cases and frames, and how they are generated and mutated.

pub mod agreement;
pub mod case;
pub mod definition;
pub mod facets;
pub mod finite;
pub mod foreign;
pub mod game;
pub mod law;
pub mod log_format;
pub mod mutate;
mod mutate_draws;
pub mod numbering;
pub mod origin;
pub mod recipe;
pub mod registry;
pub mod scene;
pub mod scope;
pub mod smaller;
pub mod tagging;
pub mod terms;
pub mod trace;
mod typed;
