//! A unit's list of targets.

use std::ops::Deref;

const SHORT: usize = 3;

/// A short list is kept in place, so that reading it waits for no other memory.
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(from = "Vec<u32>"))]
pub(super) enum Targets {
    Short(u8, [u32; SHORT]),
    /// A list that has once been long stays here, to keep its memory.
    Long(Vec<u32>),
}

impl Targets {
    pub const NONE: Self = Self::Short(0, [0; SHORT]);

    /// Replaces the list, and returns whether that changed it.
    #[inline]
    pub fn set(&mut self, ids: &[u32]) -> bool {
        // Comparing the slices would call `memcmp`, which is slow for so few.
        if self.len() == ids.len() && self.iter().zip(ids).all(|(old, new)| old == new) {
            return false;
        }
        match self {
            Self::Long(list) => ids.clone_into(list),
            Self::Short(..) if ids.len() > SHORT => *self = Self::Long(ids.to_vec()),
            Self::Short(len, list) => {
                *len = ids.len() as u8;
                *list = std::array::from_fn(|place| ids.get(place).copied().unwrap_or(0));
            }
        }
        true
    }
}

impl Deref for Targets {
    type Target = [u32];

    #[inline]
    fn deref(&self) -> &[u32] {
        match self {
            Self::Short(len, list) => &list[..usize::from(*len)],
            Self::Long(list) => list,
        }
    }
}

impl From<Vec<u32>> for Targets {
    fn from(ids: Vec<u32>) -> Self {
        Self::Long(ids)
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Targets {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}
