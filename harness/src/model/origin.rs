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
    pub is_twin: bool,
}

const TWIN: &str = "the twin of ";
const MUTATION: &str = "a mutation, as ";

impl Origin {
    pub fn seeded(seed: u64, index: u64) -> Self {
        Self::Generated(Generated { seed, index, is_mutation: false, is_twin: false })
    }

    /// The origin of the case's twin. A stored case has none.
    pub fn of_twin(self) -> Self {
        match self {
            Self::Generated(case) => Self::Generated(Generated { is_twin: true, ..case }),
            stored => stored,
        }
    }

    pub fn parse(text: &str) -> Self {
        fn without<'a>(prefix: &str, text: &'a str) -> (bool, &'a str) {
            text.strip_prefix(prefix).map_or((false, text), |rest| (true, rest))
        }
        let generated = || {
            let (is_twin, rest) = without(TWIN, text);
            let (is_mutation, rest) = without(MUTATION, rest);
            let (index, seed) = rest.strip_prefix("case ")?.split_once(" of seed ")?;
            Some(Generated {
                seed: seed.parse().ok()?,
                index: index.parse().ok()?,
                is_mutation,
                is_twin,
            })
        };
        generated().map_or_else(|| Self::Stored(text.to_owned()), Self::Generated)
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Stored(ref place) => f.write_str(place),
            Self::Generated(Generated { seed, index, is_mutation, is_twin }) => {
                let twin = if is_twin { TWIN } else { "" };
                let mutation = if is_mutation { MUTATION } else { "" };
                write!(f, "{twin}{mutation}case {index} of seed {seed}")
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
        let case = Generated { seed: 7, index: 3, is_mutation: true, is_twin: true };
        assert_eq!(Origin::parse(text), Origin::Generated(case));
        assert_eq!(Origin::Generated(case).to_string(), text);
        let file = "bugs/case 3 of seed 7.json";
        assert_eq!(Origin::parse(file), Origin::Stored(file.to_owned()));
    }
}
