//! How a kind says that two frames do not agree.

use std::fmt::Display;

/// Why an engine's frame is not good enough. See [`Kind::agree`](crate::Kind::agree).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Disagreement {
    pub(crate) field: Option<String>,
    pub(crate) reason: Option<String>,
}

impl Disagreement {
    /// Blames a field of the frame, such as `cost` or `units[3].pos`. It need not be a stored one.
    ///
    /// Failures are shrunk and grouped by this name, less its indices, so keep values out of it.
    pub fn at(field: impl Display) -> Self {
        Self { field: Some(field.to_string()), reason: None }
    }

    /// Leaves the harness to find the field. It copies the engine's values into the reference's
    /// frame, and blames the first one with which the two stop agreeing.
    pub fn somewhere() -> Self {
        Self { field: None, reason: None }
    }

    /// Adds a remark for the report: `it costs 14, and the cheapest 12`.
    #[must_use]
    pub fn because(self, reason: impl Display) -> Self {
        Self { reason: Some(reason.to_string()), ..self }
    }

    /// `Ok` if the frames agree, and otherwise a disagreement [somewhere](Self::somewhere).
    pub fn unless(agree: bool) -> Result<(), Self> {
        if agree { Ok(()) } else { Err(Self::somewhere()) }
    }
}
