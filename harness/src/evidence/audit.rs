//! What an audit adds to its run's record.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::finding::as_text;

/// How the unit-ticks of an audit's logs fared.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Audited {
    pub logs: u64,
    pub ticks: u64,
    pub exact: u64,
    /// The misses that are known.
    pub excused: u64,
    pub judged: u64,
    pub not_judged: u64,
    /// Those, by the reason.
    pub reasons: BTreeMap<String, u64>,
    pub situations: Vec<Situation>,
    pub readings: Vec<Reading>,
    /// The share of the judged ones that must be exact or excused.
    pub at_least: f64,
    /// The situations that were not judged, as was asked.
    pub excepted: Vec<String>,
    /// The fields that were compared in no unit-tick.
    pub left_out: Vec<String>,
    /// They have a file of their own.
    #[serde(skip)]
    pub misses: Arc<[ListedMiss]>,
}

impl Audited {
    /// Whether more unit-ticks missed than may.
    pub fn is_short(&self) -> bool {
        let good = self.exact.saturating_add(self.excused);
        good < self.judged
            && (self.at_least >= 1.0 || (good as f64 / self.judged as f64) < self.at_least)
    }
}

/// The judged unit-ticks of one situation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reading {
    /// The way, in a few words.
    pub reading: String,
    /// How many misses it was tried on.
    pub tried: u64,
    /// How many of those it made exact.
    pub mended: u64,
    /// How many exact unit-ticks of the sample it made miss.
    pub broken: u64,
}

/// One unit in one tick of a log, where that leaves the law.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ListedMiss {
    /// The log's file.
    pub log: Arc<str>,
    /// The tick's line there.
    pub line: usize,
    /// The tick.
    pub tick: u64,
    /// The unit.
    pub id: u64,
    /// The part of the law that is to blame.
    pub cause: &'static str,
    /// The field in which that shows, with both its values.
    pub summary: String,
    /// The known finding that excuses it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub known_as: Option<Arc<str>>,
    /// The page that draws it, if it is among those that have one.
    #[serde(serialize_with = "as_text")]
    pub page: Option<PathBuf>,
    /// The fields that the log has for the unit, each as text. The names of its tick's start with `frame.`,
    /// and those of its header's with `header.`.
    pub fields: BTreeMap<Arc<str>, Arc<str>>,
}

impl ListedMiss {
    /// What makes the address of its [page](Self::page) open on it.
    pub fn anchor(&self) -> String {
        format!("#tick={}&unit={}", self.tick, self.id)
    }
}

/// The `misses` that have each value of `field`, the most first.
pub fn by_value<'a>(misses: &[&'a ListedMiss], field: &str) -> Vec<(&'a str, Vec<&'a ListedMiss>)> {
    let groups = misses
        .iter()
        .map(|&it| (it.fields.get(field).map_or("not logged", |it| it), it))
        .into_group_map();
    groups.into_iter().sorted_by_key(|(value, misses)| (Reverse(misses.len()), *value)).collect()
}

/// The names of the fields that `misses` have, each with whether it says in words what a unit is.
pub fn field_names<'a>(misses: &[&'a ListedMiss]) -> BTreeMap<&'a str, bool> {
    let mut names = BTreeMap::new();
    for (name, value) in misses.iter().flat_map(|it| &it.fields) {
        let is_of_unit = !name.starts_with("frame.") && !name.starts_with("header.");
        let is_word = value.parse::<f64>().is_err() && value.parse::<bool>().is_err();
        *names.entry(&**name).or_default() |= is_of_unit && is_word;
    }
    names
}
