//! An outcome as JSON: its single frame, or `{"frames": […]}`.

use std::io::{self, Write};

use serde::Deserialize;
use serde_json::value::RawValue;
use twinstep_observe::limits::{Invalid, MAX_OUTCOME_LIST, at_most};

use crate::base::json;
use crate::kind::case::Frame;
use crate::kind::definition::AnyKind;

/// What a frame must be to be read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strictness {
    /// A frame of its kind's type.
    Typed,
    /// Any JSON, since only some fields are compared, or numbers only roughly.
    Lenient,
}

/// Reads an outcome of `kind`.
pub fn parse_outcome(
    kind: &AnyKind,
    outcome: &RawValue,
    strictness: Strictness,
) -> Result<Vec<Frame>, Invalid> {
    #[derive(Deserialize)]
    struct Framed<'a> {
        #[serde(borrow, deserialize_with = "at_most::<MAX_OUTCOME_LIST, _, _>")]
        frames: Vec<&'a RawValue>,
    }
    let read = |frame: &RawValue| parse_frame(kind, frame.get(), strictness);
    if !kind.framed {
        return Ok(vec![read(outcome)?]);
    }
    let Framed { frames } = json::parse(outcome)?;
    let parse = |(number, frame): (usize, &RawValue)| {
        read(frame).map_err(|invalid| invalid.inside(format_args!("frames[{number}]")))
    };
    frames.into_iter().enumerate().map(parse).collect()
}

/// Reads one frame of `kind`.
pub fn parse_frame(kind: &AnyKind, text: &str, strictness: Strictness) -> Result<Frame, Invalid> {
    match (kind.parse_frame)(text) {
        Err(_) if strictness == Strictness::Lenient && !kind.is_foreign => {
            json::parse_any(text).map(Frame::untyped)
        }
        typed => typed,
    }
}

/// Writes an outcome as its frames come, with `gap` before each frame of a long one.
pub fn write_outcome(
    out: &mut dyn Write,
    kind: &AnyKind,
    frames: impl Iterator<Item = Frame>,
    gap: &str,
) -> io::Result<()> {
    let (open, gap, close) = if kind.framed { ("{\"frames\":[", gap, "]}") } else { ("", "", "") };
    out.write_all(open.as_bytes())?;
    for (number, frame) in frames.enumerate() {
        write!(
            out,
            "{}{gap}{}",
            if number == 0 { "" } else { "," },
            kind.as_filed(frame.to_json())
        )?;
    }
    write!(out, "{gap}{close}")
}
