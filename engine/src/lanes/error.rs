//! What the engine refuses, and the limits that keep its arithmetic from overflowing.

use std::ops::RangeInclusive;

/// Why an argument was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number lies outside its limits.
    #[error("{field} is {value}, but must be in {min}..={max}")]
    OutOfRange {
        /// The argument or field.
        field: &'static str,
        /// What was given.
        value: i64,
        /// The least value allowed.
        min: i64,
        /// The greatest value allowed.
        max: i64,
    },
    /// A board's text holds a letter that is no terrain.
    #[error("board row {row} holds {letter:?}, but a cell is '.', '=' or '~'")]
    UnknownTerrain {
        /// The row, from 0.
        row: usize,
        /// The letter.
        letter: char,
    },
    /// The id belongs to something that is on the board.
    #[error("id {0} is already on the board")]
    DuplicateId(u32),
    /// The system would not start threads, for the reason given.
    #[error("could not start threads: {0}")]
    NoThreads(String),
}

pub(super) type Limit = RangeInclusive<i32>;

pub(super) const BOARD_SIDE: Limit = 1..=1024;
pub(super) const BODIES: Limit = 0..=30_000;
pub(super) const THREADS: Limit = 1..=1024;
pub(super) const RADIUS: Limit = 1..=5000;
pub(super) const MASS: Limit = 0..=1000;
pub(super) const REACH: Limit = 0..=40_000;
pub(super) const SPEED: Limit = 0..=1000;
pub(super) const LOGGED_REACH: Limit = 0..=45_000;
pub(super) const LOGGED_SPEED: Limit = 0..=20_000;
pub(super) const JUMP_SPEED: Limit = 1..=250;
pub(super) const TUNNEL_SPEED: Limit = 1..=1000;
pub(super) const DIRECTION: Limit = -256..=256;
pub(super) const OFFSET: Limit = -200..=200;
pub(super) const DURATION_MS: Limit = 0..=60_000;
pub(super) const BUFF_PERCENT: Limit = -1000..=1000;
pub(super) const BUFF_TICKS: Limit = 1..=100_000;
pub(super) const KNOCKBACK_DISTANCE: Limit = 1..=40_000;

/// Refuses a `value` outside `limit`.
pub(super) fn check(
    field: &'static str,
    value: impl TryInto<i64>,
    limit: Limit,
) -> Result<(), Error> {
    let value = value.try_into().unwrap_or(i64::MAX);
    let (min, max) = (i64::from(*limit.start()), i64::from(*limit.end()));
    if (min..=max).contains(&value) {
        Ok(())
    } else {
        Err(Error::OutOfRange { field, value, min, max })
    }
}

/// Refuses a vector with either part outside `limit`.
pub(super) fn check_parts(
    field: &'static str,
    vector: super::Vec2,
    limit: Limit,
) -> Result<(), Error> {
    check(field, vector.x, limit.clone())?;
    check(field, vector.y, limit)
}
