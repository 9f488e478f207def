//! Plumbing that knows nothing of cases: errors, JSON, text, files, threads and panics.

pub mod contrast;
pub mod digest;
pub mod documents;
pub mod error;
#[cfg(feature = "gzip")]
mod gzip;
pub mod job;
pub mod json;
#[cfg(test)]
pub mod kill;
pub mod lock;
pub mod panic;
pub mod secrets;
pub mod text;
pub mod write;
