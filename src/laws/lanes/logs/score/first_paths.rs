//! Recorded route requests, each with the node list that the client had after the unit's first tick.

use std::path::Path;

use itertools::Itertools;
use serde::Deserialize;
use serde::de::value::MapDeserializer;
use twinstep_reference::lanes::limits::{RADIUS, REACH, SIDE};
use twinstep_reference::lanes::rivals::RIVALS;
use twinstep_reference::lanes::route::{self, Case, Outcome};
use twinstep_reference::lanes::{Board, Building, Cell, Point, Rules};

use super::audit::Audit;
use super::{controls, fields_with, refusal};
use crate::Error;
use crate::input::{self, Fields};
use crate::laws::lanes::Route;
use crate::limits::{Invalid, at_most, counted, each, within};
use crate::score::{Remark, Score, Scorer, Tally, Trial};

const MAX_CASES: usize = 100_000;
const MAX_OCCLUDERS: usize = 256;
/// The cells of the standard board.
const MAX_NODES: usize = 36 * 64;
/// Each group is a column of the table of controls.
const MAX_GROUPS: usize = 16;

/// Scores an engine's routes on a file of first paths, as RoyaleSim publishes it.
#[derive(Clone, Copy, Debug)]
pub struct FirstPaths;

impl Scorer for FirstPaths {
    fn reads(&self) -> &'static str {
        "first paths (.json with `cases`)"
    }

    fn extension(&self) -> &'static str {
        "json"
    }

    fn score(&self, path: &Path, text: &str, trial: &Trial) -> Result<Option<Score>, Error> {
        let Some(fields) = fields_with("cases", path, text)? else { return Ok(None) };
        let all = parse(fields).map_err(refusal(path))?;
        let (skipped, scored): (Vec<_>, Vec<_>) = all.iter().partition(|it| it.moving_target);
        let request = |index: usize| scored[index].request();
        let judge = |index: usize, answer| scored[index].judge(answer);
        let verdicts = trial.run::<Route, _>(scored.len(), request, judge)?;

        let facts = facts(&verdicts);
        let misses = verdicts.into_iter().filter_map(|verdict| verdict.miss).collect_vec();
        let moving = "its target moves, and where it stood on the planning tick is not recorded";
        Ok(Some(Score {
            unit: "routes",
            exact: (scored.len() - misses.len()) as u64,
            total: scored.len() as u64,
            misses,
            skipped: skipped.iter().map(|it| it.remark(moving.to_owned())).collect(),
            facts,
            controls: if trial.controls { score_controls(&scored) } else { Vec::new() },
        }))
    }
}

/// The format is its publisher's, so fields that are not needed are passed over.
#[derive(Deserialize)]
struct File {
    #[serde(deserialize_with = "at_most::<MAX_CASES, _, _>")]
    cases: Vec<Recorded>,
}

#[derive(Deserialize)]
#[serde(expecting = "a recorded request, as an object")]
struct Recorded {
    name: String,
    #[serde(default)]
    group: String,
    side: i64,
    start_native: Point,
    target_native: Point,
    reach_native: i64,
    /// `[x, y, radius, side]`.
    #[serde(deserialize_with = "at_most::<MAX_OCCLUDERS, _, _>")]
    occluders_native: Vec<[i64; 4]>,
    #[serde(deserialize_with = "at_most::<MAX_NODES, _, _>")]
    oracle_cells_goal_first: Vec<Cell>,
    #[serde(default)]
    moving_target: bool,
}

fn parse(fields: Fields) -> Result<Vec<Recorded>, Invalid> {
    let File { cases } = input::parse(MapDeserializer::new(fields.into_iter()))?;
    each("cases", &cases, Recorded::validate)?;
    counted("cases", cases.iter().map(|it| &it.group).unique().count(), "groups", MAX_GROUPS)?;
    Ok(cases)
}

struct Verdict {
    miss: Option<Remark>,
    /// Whether each of [`FACTS`] holds, unless the recorded list is empty.
    facts: Option<[bool; 2]>,
}

const FACTS: [&str; 2] = [
    "recorded lists are the cheapest way between their ends",
    "recorded lists end at their first cell in reach",
];

impl Recorded {
    /// Checks the limits of a `route` case, under the names that this file has for its fields.
    fn validate(&self) -> Result<(), Invalid> {
        let board = Board::standard();
        let below = |field: &str, [x, y]: [i64; 2], [x_end, y_end]: [i64; 2]| {
            within(format_args!("{field}[0]"), x, 0..=x_end - 1)?;
            within(format_args!("{field}[1]"), y, 0..=y_end - 1)
        };
        let size = [board.width(), board.height()];
        within("side", self.side, SIDE)?;
        below("start_native", self.start_native, size)?;
        below("target_native", self.target_native, size)?;
        within("reach_native", self.reach_native, REACH)?;
        each("occluders_native", &self.occluders_native, |&[x, y, radius, side]| {
            below("", [x, y], size)?;
            within("[2]", radius, RADIUS)?;
            within("[3]", side, SIDE)
        })?;
        each("oracle_cells_goal_first", &self.oracle_cells_goal_first, |&cell| {
            below("", cell, [board.cols(), board.rows()])
        })
    }

    fn request(&self) -> Case {
        let building = |&[x, y, radius, side]: &[i64; 4]| Building::new(side, [x, y], radius);
        Case {
            side: self.side,
            buildings: self.occluders_native.iter().map(building).collect(),
            ..Case::new(self.start_native, self.target_native, self.reach_native)
        }
    }

    /// The unit may have used up the last node in its first tick.
    fn is_exact(&self, planned: &[Cell]) -> bool {
        planned.strip_prefix(&*self.oracle_cells_goal_first).is_some_and(|rest| rest.len() <= 1)
    }

    fn judge(&self, answer: Result<Vec<Outcome>, String>) -> Verdict {
        let request = self.request();
        let audit = Audit::of(&request, &self.oracle_cells_goal_first);
        let planned = answer.map(|frames| frames.into_iter().flat_map(|it| it.nodes).collect_vec());
        let why = match (planned, &audit) {
            (Err(failure), _) => Some(failure),
            (Ok(planned), _) if self.is_exact(&planned) => None,
            (Ok(planned), Some(audit)) => Some(audit.verdict(&planned)),
            (Ok(planned), None) => {
                Some(format!("no node is recorded, and the engine has {}", planned.len()))
            }
        };
        Verdict {
            miss: why.map(|why| self.remark(why)),
            facts: audit.map(|audit| [audit.is_cheapest(), audit.ends_on_coming_in_reach()]),
        }
    }

    fn remark(&self, why: String) -> Remark {
        Remark { name: self.name.clone(), why }
    }
}

fn facts(verdicts: &[Verdict]) -> Vec<Tally> {
    let audited = verdicts.iter().filter_map(|verdict| verdict.facts);
    let fact = |(index, name)| tally(name, "", audited.clone().map(|holds: [_; 2]| holds[index]));
    FACTS.into_iter().enumerate().map(fact).collect()
}

fn score_controls(scored: &[&Recorded]) -> Vec<Tally> {
    let groups = scored.iter().map(|it| it.group.as_str()).unique().collect_vec();
    let mut tallies = Vec::new();
    let mut score = |name: &str, plan: &dyn Fn(Case) -> Vec<Cell>| {
        for &group in &groups {
            let members = scored.iter().filter(|it| it.group == group);
            tallies.push(tally(name, group, members.map(|it| it.is_exact(&plan(it.request())))));
        }
    };
    for (name, rules) in controls(Rules::default()) {
        score(name, &|request| route::run(&Case { rules, ..request }, &mut ()).nodes);
    }
    for rival in RIVALS {
        score(rival.name, &|request| rival.nodes(&request));
    }
    tallies
}

fn tally(name: &str, group: &str, trials: impl Iterator<Item = bool>) -> Tally {
    let (count, total) = trials.fold((0, 0), |sum, held| (sum.0 + u64::from(held), sum.1 + 1));
    Tally { name: name.to_owned(), group: group.to_owned(), count, total }
}
