//! Walk recordings: a battle, and where a real client had its units on some of the ticks.

use std::collections::HashMap;
use std::path::Path;

use itertools::Itertools;
use serde::Deserialize;
use serde::de::value::MapDeserializer;
use serde_json::value::RawValue;
use twinstep_reference::lanes::battle::{self, Case, Frame};

use super::{controls, fields_with, refusal};
use crate::input::{self, Fields};
use crate::laws::lanes::Battle;
use crate::laws::lanes::logs::observed::{self, Observed};
use crate::score::{Remark, Score, Scorer, Tally, Trial};
use crate::{Error, Invalid};

/// Scores an engine's battles on walk recordings, a unit-tick at a time.
#[derive(Clone, Copy, Debug)]
pub struct Walks;

impl Scorer for Walks {
    fn reads(&self) -> &'static str {
        "a walk recording (.json with `observed`)"
    }

    fn extension(&self) -> &'static str {
        "json"
    }

    fn score(&self, path: &Path, text: &str, trial: &Trial) -> Result<Option<Score>, Error> {
        let Some(fields) = fields_with("observed", path, text)? else { return Ok(None) };
        let walk = Walk::parse(fields).map_err(refusal(path))?;
        let total = walk.observed.len() as u64;
        let Marks { exact, first_miss } = walk.try_engine(trial)?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let control = |(name, rules): (&str, _)| {
            let case = Case { rules, ..walk.case.clone() };
            let count = walk.mark(battle::run(&case, &mut ())).exact;
            Tally { name: name.to_owned(), group: String::new(), count, total }
        };
        let controls = controls(walk.case.rules).into_iter().filter(|_| trial.controls);
        Ok(Some(Score {
            unit: "unit-ticks",
            exact,
            total,
            misses: first_miss.map(|why| Remark { name, why }).into_iter().collect(),
            controls: controls.map(control).collect(),
            ..Score::default()
        }))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File<'a> {
    #[serde(default, rename = "source")]
    _source: String,
    #[serde(default, rename = "note")]
    _note: String,
    #[serde(borrow)]
    case: &'a RawValue,
    #[serde(borrow)]
    observed: &'a RawValue,
}

struct Walk {
    /// The battle, up to the last tick that is observed.
    case: Case,
    /// In the order of their ticks.
    observed: Vec<Observed>,
}

struct Marks {
    exact: u64,
    first_miss: Option<String>,
}

impl Walk {
    fn parse(mut fields: Fields) -> Result<Self, Invalid> {
        input::check_format(&mut fields)?;
        let File { case, observed, .. } = input::parse(MapDeserializer::new(fields.into_iter()))?;
        let case = input::parse_case::<Battle>(case.get()).map_err(|e| e.inside("case"))?;
        let observed = observed::parse(&case, observed.get()).map_err(|e| e.inside("observed"))?;
        let ticks = observed.last().map_or(0, |last| last.tick + 1);
        Ok(Self { case: Case { ticks, ..case }, observed })
    }

    /// Frames are marked as they come, because those of a long battle need not fit in memory.
    fn try_engine(&self, trial: &Trial) -> Result<Marks, Error> {
        let marks = trial.stream::<Battle, _>(self.case.clone(), |frames| self.mark(frames))?;
        Ok(marks.unwrap_or_else(|why| Marks { exact: 0, first_miss: Some(why) }))
    }

    fn mark(&self, frames: impl Iterator<Item = Frame>) -> Marks {
        let mut marks = Marks { exact: 0, first_miss: None };
        let mut frames = (0..).zip(frames);
        for (tick, observed) in &self.observed.iter().chunk_by(|it| it.tick) {
            let frame = frames.find(|(at, _)| *at == tick).map(|(_, frame)| frame);
            let units: HashMap<_, _> = frame.iter().flatten().map(|unit| (unit.id, unit)).collect();
            for it in observed {
                let absent = || Some("the engine does not have it".to_owned());
                match units.get(&it.id).map_or_else(absent, |unit| it.difference(unit)) {
                    None => marks.exact += 1,
                    Some(how) => {
                        let first = || format!("first in tick {tick}, unit {}: {how}", it.id);
                        marks.first_miss.get_or_insert_with(first);
                    }
                }
            }
        }
        marks
    }
}
