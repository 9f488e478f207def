//! Walk recordings: a battle, and where a real client had its units on some of the ticks.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use itertools::Itertools;
use serde::Deserialize;
use serde::de::value::MapDeserializer;
use serde_json::value::RawValue;
use twinstep_reference::lanes::battle::{self, Action, Case, Frame, UnitState};
use twinstep_reference::lanes::{Cell, Point};
use twinstep_reference::limits::{Invalid, at_most, each, within};

use super::{controls, fields_with, refusal};
use crate::harness::compare::panic::catch;
use crate::harness::compare::{Failure, Side};
use crate::harness::json::{self, Fields};
use crate::harness::store::entry::{FORMAT, check_format, parse_case};
use crate::harness::subject::Answer;
use crate::laws::lanes::Battle;
use crate::score::{Remark, Score, Scorer, Tally, Trial};
use crate::{Error, Registry};

const MAX_OBSERVED: usize = 1_000_000;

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
    #[serde(deserialize_with = "at_most::<MAX_OBSERVED, _, _>")]
    observed: Vec<Observed>,
}

/// One unit after one tick.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an observation, as an object")]
struct Observed {
    tick: i64,
    id: i64,
    pos: Point,
    nodes: Option<Vec<Cell>>,
    segment: Option<Point>,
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
        check_format(&mut fields, FORMAT)?;
        let File { case, mut observed, .. } =
            json::parse(MapDeserializer::new(fields.into_iter()))?;
        let (case, _) = parse_case(&Registry::of::<Battle>(), case.get())
            .map_err(|invalid| invalid.inside("case"))?;
        let case = case.get::<Battle>().expect("no other kind was offered");

        let spawns = case.script.iter().filter(|event| matches!(event.action, Action::Unit(_)));
        let units: HashSet<i64> = spawns.map(|event| event.id).collect();
        let mut seen = HashSet::new();
        each("observed", &observed, |&Observed { tick, id, .. }| {
            within("tick", tick, 0..=case.ticks - 1)?;
            if !units.contains(&id) {
                return Err(Invalid::new("id", format!("the script spawns no unit {id}")));
            }
            if !seen.insert((tick, id)) {
                return Err(Invalid::new(
                    "",
                    format!("unit {id} is observed twice in tick {tick}"),
                ));
            }
            Ok(())
        })?;
        observed.sort_by_key(|it| it.tick);
        let ticks = observed.last().map_or(0, |last| last.tick + 1);
        Ok(Self { case: Case { ticks, ..case.clone() }, observed })
    }

    /// Frames are marked as they come, because those of a long battle need not fit in memory.
    fn try_engine(&self, trial: &Trial) -> Result<Marks, Error> {
        let (mut engine, case) =
            (trial.engine.start()?, crate::Case::new::<Battle>(self.case.clone()));
        let marks = match engine.answer(&case)? {
            Answer::Frames(frames) => {
                catch(|| self.mark(frames.map(|it| it.get::<Frame>().clone())))
                    .map_err(|panic| Failure::Panicked(Side::Engine, panic).to_string())
            }
            Answer::Unsupported(why) => Err(format!("unsupported: {why}")),
            Answer::Failed(failure) => Err(failure.to_string()),
        };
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

impl Observed {
    /// The first recorded field that `unit` does not have.
    fn difference(&self, unit: &UnitState) -> Option<String> {
        let differs = |field: &str, recorded: Option<&Point>, found: Option<&Point>| {
            let show =
                |pair: Option<&Point>| pair.map_or("none".to_owned(), |it| format!("{it:?}"));
            (recorded != found)
                .then(|| format!("{field} is {}, and {} was recorded", show(found), show(recorded)))
        };
        let nodes = |nodes: &Vec<Cell>| {
            let mut indices = 0..nodes.len().max(unit.nodes.len());
            let at = indices.find(|&at| nodes.get(at) != unit.nodes.get(at))?;
            differs(&format!("nodes[{at}]"), nodes.get(at), unit.nodes.get(at))
        };
        differs("pos", Some(&self.pos), Some(&unit.pos))
            .or_else(|| nodes(self.nodes.as_ref()?))
            .or_else(|| differs("segment", Some(self.segment.as_ref()?), Some(&unit.segment)))
    }
}
