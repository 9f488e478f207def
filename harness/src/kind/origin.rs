//! Where a case came from.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    Generated(Generated),
    /// A file and a line, or a note.
    Stored(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Generated {
    pub seed: u64,
    pub index: u64,
    /// Whether a campaign put a mutation in the place of the seed's own case.
    pub is_mutation: bool,
    pub relative: Option<Relative>,
}

/// A case that is made from a generated one, and is compared after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Relative {
    Echo,
    Twin,
}

impl Relative {
    fn prefix(self) -> &'static str {
        match self {
            Self::Echo => "the echo of ",
            Self::Twin => "the twin of ",
        }
    }
}

const MUTATION: &str = "a mutation, as ";

impl Origin {
    pub fn seeded(seed: u64, index: u64) -> Self {
        Self::Generated(Generated { seed, index, is_mutation: false, relative: None })
    }

    /// The origin of a relative of the case, or of the case itself. A stored case has no relatives.
    pub fn of(self, relative: Option<Relative>) -> Self {
        match self {
            Self::Generated(case) => Self::Generated(Generated { relative, ..case }),
            stored => stored,
        }
    }

    /// Its text, if a generator made the case.
    pub fn if_generated(&self) -> Option<String> {
        matches!(self, Self::Generated(_)).then(|| self.to_string())
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Stored(ref place) => f.write_str(place),
            Self::Generated(Generated { seed, index, is_mutation, relative }) => {
                let relative = relative.map_or("", Relative::prefix);
                let mutation = if is_mutation { MUTATION } else { "" };
                write!(f, "{relative}{mutation}case {index} of seed {seed}")
            }
        }
    }
}
