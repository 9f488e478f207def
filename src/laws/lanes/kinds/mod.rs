//! The kinds. Each kind's file only joins the parts: the reference, the adapter to the engine, a
//! generator, a twin, canaries, shrinking passes, explanations and drawings.

pub mod battle;
mod canaries;
pub mod choices;
pub mod contact;
pub mod frame_pair;
pub mod layout;
pub mod route;
pub mod twin;
