//! The `twinstep` binary, end to end.

mod bench;
#[cfg(unix)]
mod campaign;
#[cfg(unix)]
mod endings;
mod findings;
mod input;
mod manual;
#[cfg(unix)]
mod misbehaviour;
mod output;
#[cfg(unix)]
mod programs;
mod score;
mod stored;
#[cfg(unix)]
mod verdict;
mod workings;
