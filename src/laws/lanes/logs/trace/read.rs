//! From the lines of a trace to frame pairs.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use twinstep_reference::lanes::trace::{self, Body, Frame, Pair};
use twinstep_reference::lanes::{Board, Rules};

use crate::audit::{LogReader, LoggedTick};
use crate::laws::lanes::FramePair;
use crate::{Case, Invalid, input};

/// The newest version of the format.
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
pub struct Header {
    trace: u64,
    /// Free text, which is never read.
    #[serde(skip_deserializing)]
    source: String,
    #[serde(default)]
    board: Board,
    #[serde(default)]
    rules: Rules,
    /// The unit that a saved finding is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    finding_id: Option<i64>,
}

impl Header {
    pub fn new(source: &str, board: &Board, rules: Rules, finding_id: Option<i64>) -> Self {
        Self { trace: VERSION, source: source.to_owned(), board: board.clone(), rules, finding_id }
    }
}

pub struct Reader {
    header: Header,
    /// The last tick that was read, and its bodies unless a line has been refused since.
    last_tick: Option<i64>,
    earlier: Option<Vec<Body>>,
    /// The tick in which the log first showed each of those bodies.
    first_seen: HashMap<i64, u64>,
}

fn parse<T: serde::de::DeserializeOwned>(line: &str) -> Result<T, Invalid> {
    input::parse_data(serde_json::from_str(line).map_err(|error| Invalid::new("", error))?)
}

/// Whether the line has the marks of a frame or of a header, whatever else is wrong with it.
pub fn resembles(line: &str) -> bool {
    let has = |name: &str| ['"', '\''].iter().any(|it| line.contains(&format!("{it}{name}{it}")));
    let is_version = |rest: &str| {
        let mut words = rest.trim_start().split(|it: char| !it.is_ascii_digit());
        words.next().and_then(|digits| digits.parse().ok()) == Some(VERSION)
    };
    // A case of the kind `frame-pair` holds a frame, and is no log.
    has("tick") && has("bodies") && !has("later")
        || line.split("\"trace\":").skip(1).any(is_version)
}

impl Reader {
    /// `None` unless the line is a header. A case of a user's own kind may have a field `trace` too.
    pub fn open(line: &str) -> Option<Result<Self, Invalid>> {
        let fields: HashMap<String, &RawValue> = serde_json::from_str(line).ok()?;
        let version = input::parse_data::<u64>(fields.get("trace")?);
        if fields.contains_key("bodies") || fields.contains_key("kind") && version.is_err() {
            return None;
        }
        // Their words are read in any letter case.
        let settings = ["board", "rules"].into_iter().filter_map(|name| fields.get(name));
        let lowered = settings.fold(line.to_owned(), |line, setting| {
            line.replace(setting.get(), &setting.get().to_ascii_lowercase())
        });
        Some(match version {
            Ok(VERSION) => parse(&lowered).map(|header| Self {
                header,
                last_tick: None,
                earlier: None,
                first_seen: HashMap::new(),
            }),
            _ => Err(Invalid::new(
                "trace",
                format!("expected {VERSION}, the only version that this release reads"),
            )),
        })
    }
}

impl LogReader for Reader {
    fn read(&mut self, line: &str) -> Result<LoggedTick, Invalid> {
        let (earlier, Header { board, rules, finding_id, .. }) =
            (self.earlier.take(), &self.header);
        let later: Frame = parse(line)?;
        later.validate(board, *rules)?;
        let tick = later.tick;
        if let Some(last) = self.last_tick.filter(|&last| last >= tick) {
            return Err(Invalid::new(
                "tick",
                format!("{tick} follows {last}, but ticks must rise"),
            ));
        }
        let earlier = earlier.filter(|_| self.last_tick == Some(tick - 1));
        self.last_tick = Some(tick);
        let is_paired = earlier.is_some();
        let pair = Pair {
            board: board.clone(),
            rules: *rules,
            unit: *finding_id,
            earlier: earlier.unwrap_or_default(),
            later,
        };
        pair.validate_sides()?;
        self.earlier = Some(trace::carried_on(&pair));
        let ids = pair.later.bodies.iter().map(|body| body.id);
        let since = |id| self.first_seen.get(&id).copied().unwrap_or(tick as u64);
        let first_seen = Vec::from_iter(ids.clone().map(since));
        self.first_seen = ids.zip(first_seen.iter().copied()).collect();
        let case = Case::new::<FramePair>(pair);
        Ok(LoggedTick { tick: tick as u64, case, is_paired, first_seen })
    }
}
