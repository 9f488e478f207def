//! How a case that is outside its limits is refused.

use std::fmt::{self, Display};
use std::marker::PhantomData;
use std::ops::RangeInclusive;

use serde::de::{Deserialize, Deserializer, Error, SeqAccess, Visitor};

/// The most entries in a list of an outcome.
pub const MAX_OUTCOME_LIST: usize = 1 << 20;

/// Why a case is refused: the field, and the limit that it breaks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invalid {
    /// The field's path, such as `bodies[3].radius`; empty where the whole is refused.
    pub field: String,
    /// What is wrong, and what is allowed.
    pub problem: String,
}

impl Invalid {
    /// Refuses `field` because of `problem`.
    pub fn new(field: impl Display, problem: impl Display) -> Self {
        Self { field: field.to_string(), problem: problem.to_string() }
    }

    /// The same refusal, for a field of `parent`.
    #[must_use]
    pub fn inside(self, parent: impl Display) -> Self {
        let dot = if self.field.is_empty() || self.field.starts_with('[') { "" } else { "." };
        Self { field: format!("{parent}{dot}{}", self.field), ..self }
    }
}

impl Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let colon = if self.field.is_empty() { "" } else { ": " };
        write!(f, "{}{colon}{}", self.field, self.problem)
    }
}

impl std::error::Error for Invalid {}

/// Refuses a `value` outside `allowed`.
pub fn within(
    field: impl Display,
    value: i64,
    allowed: RangeInclusive<i64>,
) -> Result<(), Invalid> {
    if allowed.contains(&value) {
        return Ok(());
    }
    Err(Invalid::new(field, format_args!("{value} is outside {allowed:?}")))
}

/// Refuses a list `field` that has more than `most` of `what`.
pub fn counted(field: &str, count: usize, what: &str, most: usize) -> Result<(), Invalid> {
    if count <= most {
        return Ok(());
    }
    Err(Invalid::new(field, format_args!("has {count} {what}: at most {most}")))
}

/// Checks every entry of the list `field`, and names the first that is refused by its index.
pub fn each<T>(
    field: &str,
    entries: &[T],
    mut check: impl FnMut(&T) -> Result<(), Invalid>,
) -> Result<(), Invalid> {
    entries.iter().enumerate().try_for_each(|(index, entry)| {
        check(entry).map_err(|invalid| invalid.inside(format_args!("{field}[{index}]")))
    })
}

/// Deserialises a list of at most `MAX` entries, stopping at the first one too many so that a huge
/// file costs little to refuse. Use it with `#[serde(deserialize_with = "at_most::<10, _, _>")]`.
pub fn at_most<'de, const MAX: usize, D, T>(deserializer: D) -> Result<Vec<T>, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de>,
{
    deserializer.deserialize_seq(AtMost::<MAX, T>(PhantomData))
}

struct AtMost<const MAX: usize, T>(PhantomData<T>);

impl<'de, const MAX: usize, T: Deserialize<'de>> Visitor<'de> for AtMost<MAX, T> {
    type Value = Vec<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a list of at most {MAX} entries")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Vec<T>, A::Error> {
        let mut entries = Vec::new();
        while let Some(entry) = seq.next_element()? {
            if entries.len() == MAX {
                return Err(A::Error::custom(format_args!("too many entries: at most {MAX}")));
            }
            entries.push(entry);
        }
        Ok(entries)
    }
}
