//! The Moving AI grid benchmarks as an outside judge: each query of a `.scen` file is a march over
//! plain and ocean, whose length must be the published one.

mod map;
mod scenario;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{self, Path, PathBuf};

use itertools::Itertools;
use twinstep_reference::march::{Case, limit};

use self::map::Map;
use self::scenario::{Query, Scenario};
use super::March;
use crate::Error;
use crate::input::one_line;
use crate::limits::within;
use crate::score::{Score, Scorer, Trial, read_text};

/// The most columns, and the most rows, of a map's file.
const MAX_SIDE: i64 = 16_384;

/// Scores an engine's marches on Moving AI scenarios.
#[derive(Clone, Copy, Debug)]
pub struct MovingAi;

impl Scorer for MovingAi {
    fn reads(&self) -> &'static str {
        "Moving AI scenarios (.scen)"
    }

    fn extension(&self) -> &'static str {
        "scen"
    }

    fn score(&self, path: &Path, text: &str, trial: &Trial) -> Result<Option<Score>, Error> {
        if path.extension().is_none_or(|extension| extension != self.extension()) {
            return Ok(None);
        }
        let scenario = Scenario::parse(text).map_err(|refusal| refusal.of(path))?;
        let (all, maps) = (&scenario.queries, read_maps(path, &scenario.queries)?);
        let wanted = trial.sample.map_or(all.len(), |sample| sample.min(all.len()));
        let sample = (0..wanted).map(|index| &all[index * all.len() / wanted]);
        if !scenario.has_lengths() {
            let why = "the scenario has no lengths to compare with: each is 0";
            let skipped = sample.map(|query| query.remark(why.to_owned())).collect();
            return Ok(Some(Score { unit: "queries", skipped, ..Score::default() }));
        }
        let (asked, too_wide): (Vec<_>, Vec<_>) = sample
            .map(|query| maps[query.map].area_for(query).map(|area| (query, area)).ok_or(query))
            .partition_result();
        let case = |index: usize| -> Case {
            let (query, area) = asked[index];
            maps[query.map].march(query, area)
        };
        let judge = |index: usize, answer| scenario.miss(asked[index].0, answer);
        let misses = trial.run::<March, _>(asked.len(), case, judge)?;
        let misses = Vec::from_iter(misses.into_iter().flatten());
        let why = format!("its route may span more than the {} cells of a march", limit::SIDE);
        let skipped = too_wide.iter().map(|query| query.remark(why.clone())).collect();
        let (exact, total) = ((asked.len() - misses.len()) as u64, asked.len() as u64);
        Ok(Some(Score { unit: "queries", exact, total, misses, skipped, ..Score::default() }))
    }
}

/// A line's number, and what is wrong with it.
#[derive(Debug, PartialEq)]
struct Refusal(usize, String);

impl Refusal {
    fn of(self, path: &Path) -> Error {
        Error::input(format_args!("{}:{}", path.display(), self.0), self.1)
    }
}

/// The lines that are not blank, with their numbers.
fn numbered(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    (1..).zip(lines.map(str::trim)).filter(|(_, line)| !line.is_empty())
}

fn integer(field: &str, text: &str, least: i64, most: i64) -> Result<i64, String> {
    let not_one = |_| format!("{field}: `{}` is not an integer", one_line(text, 40));
    let value = text.parse().map_err(not_one)?;
    within(field, value, least..=most).map_err(|invalid| invalid.to_string())?;
    Ok(value)
}

fn side(field: &str, text: &str) -> Result<i64, String> {
    integer(field, text, 1, MAX_SIDE)
}

/// Where a scenario's map may lie: beside it, or under a `maps` that is beside `scenarios`.
fn places_of(map: &str, scenario: &Path) -> Vec<PathBuf> {
    let mut places = vec![scenario.with_file_name(map)];
    let absolute = path::absolute(scenario).unwrap_or_default().with_file_name(map);
    for scenarios in absolute.ancestors().skip(1).filter(|it| it.ends_with("scenarios")) {
        let maps = scenarios.with_file_name("maps");
        places.extend(absolute.strip_prefix(scenarios).map(|inner| maps.join(inner)));
        places.push(maps.join(map));
    }
    places.into_iter().unique().collect()
}

/// Reads each map that the queries name.
fn read_maps<'a>(scenario: &Path, queries: &[Query<'a>]) -> Result<BTreeMap<&'a str, Map>, Error> {
    let mut maps = BTreeMap::new();
    for query in queries {
        let refuse = |why| Refusal(query.line, why).of(scenario);
        let map = match maps.entry(query.map) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let places = places_of(query.map, scenario);
                let Some(path) = places.iter().find(|place| place.exists()) else {
                    let mut places = places.iter().map(|it| one_line(&it.to_string_lossy(), 300));
                    return Err(refuse(format!("map: there is no {}", places.join(", nor "))));
                };
                new.insert(Map::parse(&read_text(path)?).map_err(|refusal| refusal.of(path))?)
            }
        };
        let [width, height] = map.size();
        if query.size != [width, height] {
            return Err(refuse(format!("width and height: the map is {width} by {height}")));
        }
    }
    Ok(maps)
}
