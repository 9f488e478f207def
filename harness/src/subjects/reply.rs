//! An answer that has been read to its end, and so can be kept.

use super::Answer;
use super::fault::Fault;
use super::protocol::parse_answer;
use crate::base::error::Error;
use crate::base::json::TOO_DEEP;
use crate::base::text::one_line;
use crate::kind::case::{Case, Frame};
use crate::kind::foreign;
use crate::store::outcome::Strictness;

/// Like an [`Answer`].
#[derive(Clone)]
pub enum Reply {
    /// The outcome, with the fault if it came late.
    Frames(Vec<Frame>, Option<Fault>),
    Unsupported(String),
    Failed(Fault),
}

impl Reply {
    /// An answer past our own limit may well be right, so it is an error and no fault.
    pub fn parse(case: &Case, line: &str, strictness: Strictness) -> Result<Self, Error> {
        Ok(match parse_answer(case.kind(), line, strictness) {
            Ok(Ok(frames)) => Self::Frames(frames, None),
            Ok(Err(why)) => Self::Unsupported(why),
            Err(invalid) if invalid.problem == TOO_DEEP => {
                let case = one_line(&foreign::line(case), 200);
                return Err(Error::input(format_args!("the answer to {case}"), TOO_DEEP));
            }
            Err(invalid) => {
                let lacks_field = invalid.problem.starts_with("missing field")
                    && parse_answer(case.kind(), line, Strictness::Lenient).is_ok();
                Self::Failed(Fault { lacks_field, ..Fault::malformed(&invalid.to_string(), line) })
            }
        })
    }

    /// Like [`parse`](Self::parse), for a caller that can give no error.
    pub fn parse_or_decline(case: &Case, line: &str, strictness: Strictness) -> Self {
        Self::parse(case, line, strictness)
            .unwrap_or_else(|refusal| Self::Unsupported(refusal.to_string()))
    }

    pub fn fault(&self) -> Option<&Fault> {
        match self {
            Self::Frames(_, late) => late.as_ref(),
            Self::Unsupported(_) => None,
            Self::Failed(fault) => Some(fault),
        }
    }

    /// The same, had it come too late.
    pub fn late(self, slow: Fault) -> Self {
        match self {
            Self::Frames(frames, _) => Self::Frames(frames, Some(slow)),
            Self::Unsupported(_) => Self::Failed(slow),
            failed => failed,
        }
    }
}

impl From<Reply> for Answer<'_> {
    fn from(reply: Reply) -> Self {
        match reply {
            Reply::Frames(frames, None) => Self::Frames(Box::new(frames.into_iter())),
            Reply::Frames(frames, Some(slow)) => Self::Late(Box::new(frames.into_iter()), slow),
            Reply::Unsupported(why) => Self::Unsupported(why),
            Reply::Failed(fault) => Self::Failed(fault),
        }
    }
}
