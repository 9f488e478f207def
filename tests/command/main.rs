//! The `twinstep` binary, end to end.

mod bench;
#[cfg(unix)]
mod campaign;
mod findings;
mod input;
mod manual;
mod output;
#[cfg(unix)]
mod programs;
mod score;
mod stored;
