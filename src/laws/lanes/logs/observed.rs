//! The observations of a walk recording: where a real client had its units on some of the ticks.

use std::collections::{HashMap, HashSet};

use serde::Deserialize;
use twinstep_reference::lanes::battle::{Action, Case, Frame, Mode, UnitState};
use twinstep_reference::lanes::{Cell, Point};

use crate::limits::{Invalid, at_most, each, within};
use crate::{Recorded, input};

const MAX_OBSERVED: usize = 1_000_000;

/// One unit after one tick.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an observation, as an object")]
pub struct Observed {
    pub tick: i64,
    pub id: i64,
    pos: Point,
    nodes: Option<Vec<Cell>>,
    segment: Option<Point>,
}

#[derive(Deserialize)]
#[serde(transparent)]
struct List(#[serde(deserialize_with = "at_most::<MAX_OBSERVED, _, _>")] Vec<Observed>);

/// Reads the list of what was observed in `case`, and puts it in the order of its ticks.
pub fn parse(case: &Case, list: &str) -> Result<Vec<Observed>, Invalid> {
    let list = serde_json::from_str(list).map_err(|error| Invalid::new("", error))?;
    let List(mut observed) = input::parse_data(list)?;
    let spawns = case.script.iter().filter(|event| matches!(event.action, Action::Unit(_)));
    let units: HashSet<i64> = spawns.map(|event| event.id).collect();
    let mut seen = HashSet::new();
    each("", &observed, |&Observed { tick, id, .. }| {
        within("tick", tick, 0..=case.ticks - 1)?;
        if !units.contains(&id) {
            return Err(Invalid::new("id", format!("the script spawns no unit {id}")));
        }
        if !seen.insert((tick, id)) {
            return Err(Invalid::new("", format!("unit {id} is observed twice in tick {tick}")));
        }
        Ok(())
    })?;
    observed.sort_by_key(|it| it.tick);
    Ok(observed)
}

/// See [`Kind::recorded`](crate::Kind::recorded).
pub fn recorded(case: &Case, list: &str) -> Result<Recorded<Frame>, Invalid> {
    let observed = parse(case, list)?;
    Ok(Box::new(move |tick, frame| {
        let from = observed.partition_point(|it| it.tick < tick as i64);
        let places: HashMap<_, _> = frame.iter().map(|unit| unit.id).zip(0..).collect();
        let mut frame = frame.clone();
        for it in observed[from..].iter().take_while(|it| it.tick == tick as i64) {
            match places.get(&it.id) {
                Some(&place) => frame[place] = it.over(&frame[place]),
                None => frame.push(it.alone()),
            }
        }
        frame
    }))
}

impl Observed {
    /// `unit`, with the recorded fields in place of its own.
    fn over(&self, unit: &UnitState) -> UnitState {
        let nodes = self.nodes.as_ref().unwrap_or(&unit.nodes).clone();
        UnitState { pos: self.pos, segment: self.segment.unwrap_or(unit.segment), nodes, ..*unit }
    }

    /// A unit that the recording has, and the frame has not.
    fn alone(&self) -> UnitState {
        let (id, mode, zero, nodes) = (self.id, Mode::Walking, [0, 0], Vec::new());
        self.over(&UnitState { id, mode, pos: zero, facing: zero, offset: 0, segment: zero, nodes })
    }

    /// The first recorded field that `unit` does not have.
    pub fn difference(&self, unit: &UnitState) -> Option<String> {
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
