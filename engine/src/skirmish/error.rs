//! Why an argument was refused.

use std::ops::RangeInclusive;

use super::MAX_THINGS;

/// An argument that is outside the law's limits. The call that gives one has changed nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is too low or too high.
    #[error("{name} must be in {range:?}, not {value}")]
    OutOfRange {
        /// What the number is.
        name: String,
        /// Its value.
        value: i64,
        /// What it may be.
        range: RangeInclusive<i64>,
    },
    /// There are more than [`MAX_THINGS`] of something.
    #[error("there may be at most {MAX_THINGS} {0}")]
    TooMany(&'static str),
    /// A unit has the id of one that has not left the fight.
    #[error("another unit has the id {0}")]
    DuplicateId(u32),
    /// Something is to happen in a tick that has passed, or to end before it begins.
    #[error("{name} must be at least {earliest}, not {tick}")]
    TooEarly {
        /// What the tick is for.
        name: &'static str,
        /// Its value.
        tick: u64,
        /// The least that it may be.
        earliest: u64,
    },
}

#[inline]
pub(super) fn check_range(
    name: impl ToString,
    value: i64,
    range: RangeInclusive<i64>,
) -> Result<(), Error> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Error::OutOfRange { name: name.to_string(), value, range })
}

pub(super) fn check_count(things: &'static str, count: usize) -> Result<(), Error> {
    if count <= MAX_THINGS { Ok(()) } else { Err(Error::TooMany(things)) }
}

pub(super) fn check_tick(name: &'static str, tick: u64, earliest: u64) -> Result<(), Error> {
    if tick >= earliest { Ok(()) } else { Err(Error::TooEarly { name, tick, earliest }) }
}
