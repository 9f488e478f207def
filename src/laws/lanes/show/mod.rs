//! How a case and a difference are shown to the reader.

pub mod bearing;
pub mod draw;
pub mod explain;
pub mod survey;
