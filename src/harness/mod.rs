//! The core of the harness, which knows no law.
//!
//! ```text
//! generate ─► case ─┬─► reference ─► frames ─┐
//!                   └─► subject ───► frames ─┴─► compare ─► triage ─► evidence ─► verdict
//! ```
//!
//! [`kind`] is what a law implements, and [`erased`] forgets its types. [`gate`] runs cases through
//! the rest, and [`campaign`] does so for a night.

pub mod campaign;
pub mod case;
pub mod compare;
pub mod driver;
pub mod erased;
pub mod error;
pub mod evidence;
pub mod explain;
pub mod folder;
pub mod gate;
pub mod generate;
pub mod inspect;
pub mod job;
pub mod json;
pub mod kind;
pub mod mutate;
pub mod numbers;
pub mod observe;
pub mod registry;
pub mod schema;
pub mod score;
pub mod shrink;
pub mod store;
pub mod subject;
pub mod text;
pub mod triage;
pub mod view;
