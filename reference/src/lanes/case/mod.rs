//! The kinds of case: their types, their JSON and their limits. No law is stated here.

pub mod battle;
pub mod board;
pub mod contact;
mod event_json;
mod json;
pub mod route;
pub mod setting;
pub mod trace;
