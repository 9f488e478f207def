//! The result of an audit, and its verdict.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use itertools::Itertools;
use serde::{Serialize, Serializer};

use super::tally::{Tally, Trial};
use crate::base::error::Status;
use crate::base::text::{counted, one_line, printable};
use crate::evidence::summary::Summary;
use crate::kind::log_format::Vocabulary;
use crate::kind::terms::Terms;

/// The most readings that are named.
const MAX_READINGS: usize = 3;

/// What an audit found. It serialises as `audit --json` prints it.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Audit {
    /// The unit-ticks in which the log has what the law has.
    pub exact: u64,
    /// Those, and the misses.
    pub judged: u64,
    /// The other unit-ticks, by the reason.
    pub not_judged: BTreeMap<&'static str, u64>,
    /// The judged unit-ticks of each situation. One unit-tick can be in several.
    pub situations: Vec<Situation>,
    /// The groups of misses, the largest first, after any failure of the engine.
    pub findings: Vec<AuditFinding>,
    /// The misses and the failures that are excused, in groups.
    pub known: Vec<AuditFinding>,
    /// The known findings of which these logs have no miss.
    pub mended: Vec<String>,
    /// Other ways to read the logs, under which many misses go away.
    pub readings: Vec<Reading>,
    /// The share of the judged unit-ticks that had to be exact or known.
    pub at_least: f64,
    /// How many logs were read.
    pub logs: u64,
    /// How many ticks they have.
    pub ticks: u64,
    /// How many files in the folders were no logs.
    pub passed_over: u64,
    /// The engine that was compared with the reference on the logs' ticks.
    pub engine: String,
    /// On how many ticks it was.
    pub compared: u64,
    /// The fields that were compared in no unit-tick.
    pub left_out: Vec<String>,
    /// How far the numbers in each field could differ.
    pub tolerances: BTreeMap<String, f64>,
    /// The refusals of input.
    pub errors: Vec<String>,
    /// Why too little was verified for a pass.
    pub shortfalls: Vec<String>,
    /// What went wrong without changing the result.
    pub warnings: Vec<String>,
    /// How long it took.
    pub seconds: f64,
    /// The verdict on its record.
    #[serde(skip)]
    pub(crate) summary: Summary,
}

/// The judged unit-ticks of one situation.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Situation {
    /// What it is called.
    pub name: String,
    /// How many are exact.
    pub exact: u64,
    /// How many there are.
    pub judged: u64,
}

/// Another way to read a log, and what it did on a sample of the ticks.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Reading {
    /// The way, in a few words.
    pub reading: &'static str,
    /// How many misses it was tried on.
    pub tried: u64,
    /// How many of those it made exact.
    pub mended: u64,
    /// How many exact unit-ticks of the sample it made miss.
    pub broken: u64,
}

/// Misses that have one cause, or the ticks on which the engine fails. The details are the first one's.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AuditFinding {
    /// `miss`, or the [class](crate::Class) of the engine's failure.
    pub class: String,
    /// The part of the law that is to blame.
    pub cause: String,
    /// How many there are.
    pub count: u64,
    /// The tick.
    pub tick: u64,
    /// The unit.
    pub id: Option<u64>,
    /// The first field that differs.
    pub field: String,
    /// Both values of that field.
    pub summary: String,
    /// The log and its line.
    pub seen_in: String,
    /// Where it is saved.
    #[serde(serialize_with = "lossily")]
    pub file: Option<PathBuf>,
    /// What excuses them: a known finding, or the baseline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub known_as: Option<String>,
}

fn lossily<S: Serializer>(path: &Option<PathBuf>, serializer: S) -> Result<S::Ok, S::Error> {
    path.as_ref().map(|path| path.to_string_lossy()).serialize(serializer)
}

impl AuditFinding {
    pub(super) const MISS: &str = "miss";

    pub(super) fn is_miss(&self) -> bool {
        self.class == Self::MISS
    }

    /// What it is and how often, in a few words.
    pub fn title(&self) -> String {
        let what = if self.is_miss() { "unit-tick" } else { "tick" };
        format!("{}, in {}", self.cause, counted(self.count, what))
    }
}

impl fmt::Display for AuditFinding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let unit = self.id.map(|id| format!("unit {id} in ")).unwrap_or_default();
        let (tick, place) = (self.tick, one_line(&self.seen_in, 300));
        write!(f, "{}\nseen in   {unit}tick {tick}, at {place}", printable(&self.summary))?;
        self.file
            .iter()
            .try_for_each(|it| write!(f, "\nsaved     {}", one_line(&it.to_string_lossy(), 300)))
    }
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { reading, tried, mended, broken } = self;
        write!(
            f,
            "With {reading}, {mended} of the {tried} misses that were tried go away, and {broken} new ones appear."
        )
    }
}

impl Audit {
    pub(super) fn new(terms: &Terms, at_least: f64) -> Self {
        Self { at_least, tolerances: terms.tolerances.clone(), ..Self::default() }
    }

    pub(super) fn count(&mut self, tally: &Tally, vocabulary: Vocabulary) {
        (self.exact, self.judged) = (tally.all.exact, tally.all.judged);
        (self.logs, self.ticks) = (tally.logs, tally.ticks);
        (self.passed_over, self.compared) = (tally.passed_over, tally.engine.compared);
        self.not_judged = vocabulary.reasons.iter().map(|&reason| (reason, 0)).collect();
        self.not_judged.extend(&tally.not_judged);
        let mut situations = tally.situations.clone();
        for (place, &name) in vocabulary.situations.iter().enumerate() {
            situations.entry((place, name.into())).or_default();
        }
        for ((_, name), counts) in situations {
            let (name, exact, judged) = (one_line(&name, 40), counts.exact, counts.judged);
            self.situations.push(Situation { name, exact, judged });
        }
        let fields = vocabulary.fields.iter().enumerate();
        let left_out = fields.filter(|(at, _)| self.judged > 0 && tally.fields >> at & 1 == 0);
        self.left_out = left_out.map(|(_, &name)| name.to_owned()).collect();
        let in_order = |said: &[(usize, String)]| {
            said.iter().sorted_by_key(|it| it.0).map(|it| it.1.clone()).collect()
        };
        (self.errors, self.warnings) = (in_order(&tally.errors), in_order(&tally.warnings));
        self.shortfalls = in_order(&tally.shortfalls);

        let helps =
            |it: &Trial| it.mended >= 2 && 4 * it.mended >= it.misses && it.mended > 2 * it.broken;
        let helpful = tally.readings.iter().filter(|(_, trial)| helps(trial));
        let best =
            helpful.sorted_by_key(|(_, it)| Reverse(it.mended - it.broken)).take(MAX_READINGS);
        for (&reading, &Trial { misses: tried, mended, broken }) in best {
            self.readings.push(Reading { reading, tried, mended, broken });
        }
    }

    pub(super) fn judged_by(self, summary: Summary) -> Self {
        let Summary { engine, errors, shortfalls, warnings, seconds, .. } = summary.clone();
        Self { engine, errors, shortfalls, warnings, seconds, summary, ..self }
    }

    /// The exit status.
    pub fn status(&self) -> Status {
        self.summary.status()
    }

    /// The result in a line.
    pub fn verdict(&self) -> String {
        self.summary.verdict()
    }
}
