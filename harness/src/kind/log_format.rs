//! What the harness needs to know of a law's logs, to audit them.
//!
//! A *log* is JSON Lines: a header, and then what an engine had after each tick. Each tick becomes a
//! case that holds both the state before it and the logged state after it.

use std::borrow::Cow;

use serde_json::Value;
use twinstep_observe::limits::Invalid;

use super::case::{Case, Frame, Frames};
use super::definition::AnyKind;

/// The logs of one law. Add it to a registry with [`with_logs`](crate::Registry::with_logs).
pub trait LogFormat: Send + Sync + 'static {
    /// The one-step kind of a tick's case. Given [`OBSERVED`], its [`recorded`](crate::Kind::recorded)
    /// puts the logged values in place of the law's.
    fn kind(&self) -> AnyKind;

    /// What the reports list.
    fn vocabulary(&self) -> Vocabulary;

    /// A reader of the lines that follow, if this line is a header.
    fn open(&self, line: &str) -> Option<Result<Box<dyn LogReader>, Invalid>>;

    /// Whether the line looks like a part of a log, though it may not read as one. Such a line is
    /// never taken for a banner, and a file that has one is never passed over.
    fn resembles(&self, _line: &str) -> bool {
        false
    }

    /// The field of a tick's line that lists its units, as objects that each have an `id`. With it, misses
    /// are grouped by all the fields that a log has, and an [excerpt](Self::excerpt) keeps them.
    fn units_field(&self) -> Option<&'static str> {
        None
    }

    /// The reference's outcome of a tick, and how each of its units fares.
    fn judge(&self, case: &Case) -> (Frame, Vec<UnitTick>);

    /// How the units fare under each other way to read the log, with that way in a few words.
    fn reread(
        &self,
        tick: &LoggedTick,
        next: Option<&LoggedTick>,
    ) -> Vec<(&'static str, Vec<UnitTick>)>;

    /// The text of a short log in which this unit misses just as it does in `case`.
    fn excerpt(&self, case: &Case, unit: u64, source: &str) -> String;

    /// The unit for which the case was cut down, if it is from an [excerpt](Self::excerpt).
    fn excerpted_unit(&self, case: &Case) -> Option<u64>;

    /// The lines of the log of an engine whose outcome is `frames`, if this kind of case has a log.
    fn write<'a>(
        &self,
        case: &'a Case,
        source: &str,
        frames: Frames<'a>,
    ) -> Option<Box<dyn Iterator<Item = String> + 'a>>;
}

/// The `observed` of a tick's case, as JSON. It stands for the logged state, which the case holds.
pub const OBSERVED: &str = "\"logged\"";

/// Reads the lines of one log.
pub trait LogReader: Send {
    /// Reads the next line. After a refusal, the line that follows has no tick before it.
    fn read(&mut self, line: &str) -> Result<LoggedTick, Invalid>;
}

/// The names that a format uses, each list in the order of the reports.
#[derive(Clone, Copy, Debug)]
pub struct Vocabulary {
    /// The fields of a unit that are compared. There are at most 32.
    pub fields: &'static [&'static str],
    /// The situations that a unit-tick can be in.
    pub situations: &'static [&'static str],
    /// The reasons for which a unit-tick is not judged.
    pub reasons: &'static [&'static str],
}

/// One line of a log.
#[derive(Clone, Debug)]
pub struct LoggedTick {
    /// The tick's number.
    pub tick: u64,
    /// The tick, as a case.
    pub case: Case,
    /// Whether the log has the tick before it.
    pub is_paired: bool,
    /// For each body of the line, the tick in which the log first showed it.
    pub first_seen: Vec<u64>,
}

/// One unit in one tick.
#[derive(Clone, Debug, PartialEq)]
pub struct UnitTick {
    /// The unit's id.
    pub id: u64,
    /// How it compares with the law, or the reason why it is not judged.
    pub judgement: Result<Judgement, &'static str>,
}

/// How a unit-tick compares with the law.
#[derive(Clone, Debug, PartialEq)]
pub struct Judgement {
    /// A bit for each of the [fields](Vocabulary::fields) that the log has for it.
    pub fields: u32,
    /// The rows under which it is counted.
    pub situations: Vec<Cow<'static, str>>,
    /// `None` if it is exact.
    pub miss: Option<Box<Miss>>,
}

/// A unit-tick in which the log leaves the law.
#[derive(Clone, Debug, PartialEq)]
pub struct Miss {
    /// The unit as the law has it: an object with each of the fields.
    pub law: Value,
    /// The same as the log has it.
    pub log: Value,
    /// Fields, each with the part of the law that is to blame if it is the first of them to differ.
    /// Every field is listed, and one that the vocabulary lacks may be too. Misses with
    /// the same cause are one finding.
    pub causes: Vec<(&'static str, &'static str)>,
}
