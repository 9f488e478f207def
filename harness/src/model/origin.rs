//! Where a case came from.

use std::fmt;

/// Findings hold it as the text that it displays as, which [`parse`](Self::parse) reads.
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

    pub fn parse(text: &str) -> Self {
        let generated = || {
            let relatives = [Relative::Echo, Relative::Twin];
            let relative = relatives.into_iter().find(|it| text.starts_with(it.prefix()));
            let rest = &text[relative.map_or(0, |it| it.prefix().len())..];
            let mutated = rest.strip_prefix(MUTATION);
            let numbers = mutated.unwrap_or(rest).strip_prefix("case ")?;
            let (index, seed) = numbers.split_once(" of seed ")?;
            Some(Generated {
                seed: seed.parse().ok()?,
                index: index.parse().ok()?,
                is_mutation: mutated.is_some(),
                relative,
            })
        };
        generated().map_or_else(|| Self::Stored(text.to_owned()), Self::Generated)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_text_of_a_generated_case_reads_as_one() {
        let text = "the twin of a mutation, as case 3 of seed 7";
        let case =
            Generated { seed: 7, index: 3, is_mutation: true, relative: Some(Relative::Twin) };
        assert_eq!(Origin::parse(text), Origin::Generated(case));
        assert_eq!(Origin::Generated(case).to_string(), text);
        let file = "bugs/case 3 of seed 7.json";
        assert_eq!(Origin::parse(file), Origin::Stored(file.to_owned()));
    }
}
