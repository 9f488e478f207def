//! How cases and outcomes are written between the harness and a program.

use std::io::{self, Write};

use twinstep_observe::limits::{Invalid, MAX_OUTCOME_LIST};

use super::protocol::parse_answer;
use crate::base::json;
use crate::model::any_kind::AnyKind;
use crate::model::case::{Case, Frame, Frames};
use crate::model::registry::Registry;
use crate::model::store::entry::parse_case;
use crate::model::store::outcome::{Strictness, parse_frame, write_outcome};

/// No JSON starts with it, so it marks a line that is not the protocol's, and a packed frame.
const MARK: char = '#';
/// What comes before each part of such a line. Our JSON has it only escaped.
const GAP: char = '\t';

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wire {
    /// The engine protocol.
    Json,
    /// The same with [packed](crate::base::packing) frames, for a `serve` child of this very build.
    /// A frame that does not pack is still JSON.
    Packed,
}

impl Wire {
    /// The flag that asks `serve` for it.
    pub fn flag(self) -> Option<&'static str> {
        (self == Self::Packed).then_some("--packed")
    }

    /// The case as a program is given it.
    pub fn line(self, case: &Case) -> String {
        // A program's own kind has no type to unpack its frames as.
        if self == Self::Json || case.kind().is_foreign {
            return case.law().line(case);
        }
        format!("{MARK}{GAP}{}{GAP}{}", json::to_line(&case.kind_name()), case.data().to_json())
    }

    /// The case of a [`line`](Self::line), and how it is to be answered.
    pub fn parse_case(self, registry: &Registry, line: &str) -> Result<(Case, Self), Invalid> {
        let Some((name, text)) = self.marked(line).and_then(|it| it.trim().split_once(GAP)) else {
            return parse_case(registry, line).map(|(case, _)| (case, Self::Json));
        };
        let name: String = json::parse_text(name)?;
        let kind = registry.kind(&name).map_err(|problem| Invalid::new("kind", problem))?;
        let case = Case::of_kind(kind, kind.law.parse_case(text)?);
        case.validate().map(|()| (case, self))
    }

    /// The rest of a line that is not the protocol's, with a gap before each part.
    fn marked(self, line: &str) -> Option<&str> {
        let rest = line.strip_prefix(MARK).filter(|_| self == Self::Packed)?;
        (rest.is_empty() || rest.starts_with(GAP)).then_some(rest)
    }

    /// Writes an outcome as its frames come, so that an endless one fills no memory.
    pub fn write(self, out: &mut dyn Write, kind: &AnyKind, mut frames: Frames) -> io::Result<()> {
        if self == Self::Json {
            return write_outcome(out, kind, frames, "");
        }
        write!(out, "{MARK}")?;
        frames.try_for_each(|frame| match frame.data().packed() {
            Some(word) => write!(out, "{GAP}{MARK}{word}"),
            None => write!(out, "{GAP}{}", frame.to_json()),
        })
    }

    /// Reads an answer: the outcome's frames, or why the case is unsupported.
    pub fn parse(
        self,
        kind: &AnyKind,
        line: &str,
        strictness: Strictness,
    ) -> Result<Result<Vec<Frame>, String>, Invalid> {
        let Some(frames) = self.marked(line) else { return parse_answer(kind, line, strictness) };
        let read = |(number, text): (usize, &str)| {
            if number == MAX_OUTCOME_LIST {
                return Err(Invalid::new("frames", format!("too long: at most {number}")));
            }
            let frame = match text.strip_prefix(MARK).map(|word| kind.law.unpack_frame(word)) {
                Some(Some(frame)) => frame,
                Some(None) => Err(Invalid::new("", "not a packed frame")),
                None => parse_frame(kind, text, strictness),
            };
            frame.map_err(|it| {
                if kind.framed { it.inside(format_args!("frames[{number}]")) } else { it }
            })
        };
        frames.split(GAP).skip(1).enumerate().map(read).collect::<Result<_, _>>().map(Ok)
    }
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use serde::{Deserialize, Serialize};

    use super::*;
    use crate::{Generator, Property};

    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Reading {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        note: Option<String>,
        level: f64,
    }

    fn kind() -> AnyKind {
        let none = |_: &String| Reading { note: None, level: 0.0 };
        Property::new("gauge", Generator::from_fn(|_| "a\tb".to_owned()), none, none).into()
    }

    #[test]
    fn frames_read_back_whether_they_pack_or_not() {
        let noted = |level| Reading { note: Some("#\t\n".to_owned()), level };
        let frames = [noted(-0.0), Reading { note: None, level: 0.0 }, noted(f64::NAN), noted(0.1)];
        for count in 0..=frames.len() {
            let (mut line, sent) = (Vec::new(), frames[..count].iter().cloned().map(Frame::new));
            Wire::Packed.write(&mut line, &kind(), Box::new(sent.clone())).unwrap();
            let line = String::from_utf8(line).unwrap();
            let read = Wire::Packed.parse(&kind(), &line, Strictness::Typed).unwrap().unwrap();
            assert_eq!(format!("{read:?}"), format!("{:?}", Vec::from_iter(sent)));
            assert_eq!(line.matches("\t#").count(), [0, 1, 1, 1, 2][count], "{line}");
            assert!(Wire::Json.parse(&kind(), &line, Strictness::Typed).is_err());
        }
    }

    #[test]
    fn a_word_that_is_not_just_one_frame_is_malformed() {
        let word = Frame::new(Reading { note: Some(String::new()), level: 1.0 }).data().packed();
        let word = word.unwrap();
        for word in ["", "?", &word[..8], &format!("{word}AAAA")] {
            let line = format!("#\t#{word}");
            assert!(Wire::Packed.parse(&kind(), &line, Strictness::Typed).is_err(), "{line}");
        }
    }

    #[test]
    fn a_case_is_answered_as_it_was_asked() {
        let registry = Registry::default().with_kind(kind());
        let case = kind().seeded(1, 0, &Default::default()).unwrap();
        for asked in [Wire::Json, Wire::Packed] {
            let (read, wire) = Wire::Packed.parse_case(&registry, &asked.line(&case)).unwrap();
            assert_eq!((read.to_json(), wire), (case.to_json(), asked));
        }
        assert!(Wire::Json.parse_case(&registry, &Wire::Packed.line(&case)).is_err());
    }
}
