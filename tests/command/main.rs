//! The `twinstep` binary, end to end.

#[cfg(unix)]
mod against;
#[cfg(unix)]
mod audit;
#[cfg(unix)]
mod batches;
mod bench;
#[cfg(unix)]
mod campaign;
#[cfg(unix)]
mod crashes;
#[cfg(unix)]
mod domains;
#[cfg(unix)]
mod endings;
#[cfg(unix)]
mod exact_json;
#[cfg(unix)]
mod excuses;
mod findings;
#[cfg(unix)]
mod folders;
#[cfg(unix)]
mod foreign;
mod input;
#[cfg(unix)]
mod omissions;

mod manual;
mod manual_examples;
#[cfg(unix)]
mod memory;
#[cfg(unix)]
mod misbehaviour;
#[cfg(unix)]
mod misses;
mod moving_ai;
#[cfg(unix)]
mod ordinary_files;
mod output;
#[cfg(unix)]
mod pages;
mod partial;
#[cfg(unix)]
mod programs;
#[cfg(unix)]
mod reports;
mod score;
#[cfg(unix)]
mod secrets;
mod stored;
#[cfg(unix)]
mod verdict;
mod workings;
