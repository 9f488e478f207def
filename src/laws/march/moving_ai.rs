//! The Moving AI grid benchmarks as an outside judge: each query of a `.scen` file is a march over
//! plain and ocean, whose length must be the published one.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::Path;

use itertools::Itertools;
use twinstep_reference::limits::within;
use twinstep_reference::march::{Case, Costs, Outcome, limit};

use super::March;
use crate::Error;
use crate::input::one_line;
use crate::score::{Remark, Score, Scorer, Trial, read_text};

/// Published lengths have about six digits, and the law's diagonal has six too.
const RELATIVE_TOLERANCE: f64 = 2e-5;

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
        let all = parse_scenario(text).map_err(|refusal| refusal.of(path))?;
        let maps = read_maps(path, &all)?;
        let total = trial.sample.map_or(all.len(), |sample| sample.min(all.len()));
        let query = |index: usize| &all[index * all.len() / total];
        let case = |index| {
            let Query { map, start, goal, .. } = *query(index);
            Case::new(maps[map].clone(), start, goal)
        };
        let verdicts = trial.run::<March, _>(total, case, |at, answer| query(at).miss(answer))?;
        let misses: Vec<Remark> = verdicts.into_iter().flatten().collect();
        let (exact, total) = ((total - misses.len()) as u64, total as u64);
        Ok(Some(Score { unit: "queries", exact, total, misses, ..Score::default() }))
    }
}

/// One line of a scenario.
#[derive(Debug, PartialEq)]
struct Query<'a> {
    line: usize,
    /// The map's file name, without its publisher's folders.
    map: &'a str,
    size: [i64; 2],
    start: [i64; 2],
    goal: [i64; 2],
    length: f64,
}

impl Query<'_> {
    fn miss(&self, answer: Result<Vec<Outcome>, String>) -> Option<Remark> {
        let published = self.length;
        let why = match answer.map(|frames| frames.first().and_then(|outcome| outcome.cost)) {
            Err(failure) => failure,
            Ok(None) => format!("no route, but the published length is {published}"),
            Ok(Some(cost)) => {
                let length = cost as f64 / (100_000 * Costs::default().plain) as f64;
                if (length - published).abs() <= RELATIVE_TOLERANCE * published {
                    return None;
                }
                format!("length {length}, but the published one is {published}")
            }
        };
        Some(Remark { name: format!("{} line {}", one_line(self.map, 80), self.line), why })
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
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
}

fn parse_scenario(text: &str) -> Result<Vec<Query<'_>>, Refusal> {
    let mut lines = numbered(text);
    let (number, first) = lines.next().unwrap_or((1, ""));
    if !matches!(first.split_whitespace().collect_tuple(), Some(("version", "1" | "1.0"))) {
        return Err(Refusal(number, "a scenario must begin with `version 1`".into()));
    }
    let parse = |(number, line)| parse_query(number, line).map_err(|why| Refusal(number, why));
    lines.map(parse).collect()
}

fn parse_query(line: usize, text: &str) -> Result<Query<'_>, String> {
    // Tabs let a map's name hold spaces; older files have spaces alone.
    let separator = if text.contains('\t') { '\t' } else { ' ' };
    let fields = text.split(separator).map(str::trim).filter(|field| !field.is_empty());
    let Some([_bucket, map, width, height, start_x, start_y, goal_x, goal_y, length]) =
        fields.collect_array()
    else {
        return Err("expected 9 fields: bucket, map, width, height, start x, start y, goal x, \
                    goal y and length"
            .into());
    };
    let size = [side("width", width)?, side("height", height)?];
    let cell = |end: &str, x, y| -> Result<_, String> {
        let x = integer(&format!("{end} x"), x, 0, size[0] - 1)?;
        Ok([x, integer(&format!("{end} y"), y, 0, size[1] - 1)?])
    };
    let (start, goal) = (cell("start", start_x, start_y)?, cell("goal", goal_x, goal_y)?);
    let length = (length.parse().ok())
        .filter(|length| (0.0..f64::INFINITY).contains(length))
        .ok_or_else(|| format!("length: `{}` is not a number from 0 up", one_line(length, 40)))?;
    let map = map.rsplit_once(['/', '\\']).map_or(map, |(_, name)| name);
    Ok(Query { line, map, size, start, goal, length })
}

fn integer(field: &str, text: &str, least: i64, most: i64) -> Result<i64, String> {
    let not_one = |_| format!("{field}: `{}` is not an integer", one_line(text, 40));
    let value = text.parse().map_err(not_one)?;
    within(field, value, least..=most).map_err(|invalid| invalid.to_string())?;
    Ok(value)
}

fn side(field: &str, text: &str) -> Result<i64, String> {
    integer(field, text, 1, limit::SIDE as i64)
}

/// Reads each map that the queries name, from beside their file.
fn read_maps<'a>(
    scenario: &Path,
    queries: &[Query<'a>],
) -> Result<BTreeMap<&'a str, Vec<String>>, Error> {
    let mut maps = BTreeMap::new();
    for query in queries {
        let rows = match maps.entry(query.map) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let path = scenario.with_file_name(query.map);
                new.insert(parse_map(&read_text(&path)?).map_err(|refusal| refusal.of(&path))?)
            }
        };
        let (width, height) = (rows[0].len() as i64, rows.len() as i64);
        if query.size != [width, height] {
            let why = format!("width and height: the map is {width} by {height}");
            return Err(Refusal(query.line, why).of(scenario));
        }
    }
    Ok(maps)
}

/// The rows of a `.map` file, in a march's letters.
fn parse_map(text: &str) -> Result<Vec<String>, Refusal> {
    let mut lines = numbered(text);
    let mut header = |key: &str| {
        let (number, line) = lines.next().unwrap_or((text.lines().count().max(1), ""));
        let value = line.strip_prefix(key).map(|value| (number, value.trim()));
        value.ok_or_else(|| Refusal(number, format!("expected the header line `{key}`")))
    };
    let (number, sort) = header("type")?;
    if sort != "octile" {
        return Err(Refusal(number, format!("type: `{}` is not `octile`", one_line(sort, 40))));
    }
    let mut length = |key| {
        let (number, value) = header(key)?;
        side(key, value).map(|cells| cells as usize).map_err(|why| Refusal(number, why))
    };
    let (height, width) = (length("height")?, length("width")?);
    let (number, _) = header("map")?;

    let parse = |(number, row)| parse_row(row, width).map_err(|why| Refusal(number, why));
    let rows: Vec<String> = lines.take(height + 1).map(parse).try_collect()?;
    if rows.len() != height {
        return Err(Refusal(number, format!("map: its height says that {height} rows follow")));
    }
    Ok(rows)
}

fn parse_row(row: &str, width: usize) -> Result<String, String> {
    let terrain = |letter| match letter {
        '.' | 'G' => Ok('.'),
        '@' | 'O' | 'T' => Ok('~'),
        _ => Err(format!("the letter {letter:?} is not supported: only . and G, and @, O and T")),
    };
    let row: String = row.chars().map(terrain).try_collect()?;
    if row.len() != width {
        return Err(format!("the row has {} letters, but the width is {width}", row.len()));
    }
    Ok(row)
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEADER: &str = "type octile\nheight 2\nwidth 3\nmap\n";

    #[test]
    fn blank_lines_and_crlf_change_nothing() {
        let untidy = format!("\n{HEADER}.G@\n\nOT.\n\n").replace('\n', "\r\n");
        assert_eq!(parse_map(&untidy).unwrap(), ["..~", "~~."]);
        let queries = parse_scenario("version 1\r\n\r\n0\tmaps/a b.map\t3\t2\t0\t0\t2\t1\t2.5\r\n");
        let (size, start, goal) = ([3, 2], [0, 0], [2, 1]);
        let expected = Query { line: 3, map: "a b.map", size, start, goal, length: 2.5 };
        assert_eq!(queries.unwrap(), [expected]);
    }

    #[test]
    fn a_bad_map_is_refused_at_its_line() {
        for (rows, line, why) in [
            ("...\n.S.", 6, "the letter 'S' is not supported"),
            ("..\n...", 5, "the row has 2 letters, but the width is 3"),
            ("...", 4, "2 rows follow"),
            ("...\n...\n...", 4, "2 rows follow"),
        ] {
            let refusal = parse_map(&format!("{HEADER}{rows}")).unwrap_err();
            assert!(refusal.0 == line && refusal.1.contains(why), "{refusal:?}");
        }
        let too_tall = parse_map("type octile\nheight 1025").unwrap_err();
        assert_eq!(too_tall, Refusal(2, "height: 1025 is outside 1..=1024".into()));
    }

    #[test]
    fn a_bad_query_is_refused_by_its_field() {
        for (query, why) in [
            ("0 a.map 3 2 0 0 3 1 2", "goal x: 3 is outside 0..=2"),
            ("0 a.map 3 2 0 x 2 1 2", "start y: `x` is not an integer"),
            ("0 a.map 3 2 0 0 2 1 NaN", "length: `NaN` is not a number"),
            ("0 a.map 3 2", "expected 9 fields"),
        ] {
            let refusal = parse_scenario(&format!("version 1\n{query}")).unwrap_err();
            assert!(refusal.0 == 2 && refusal.1.starts_with(why), "{refusal:?}");
        }
    }

    #[test]
    fn a_length_is_exact_only_within_the_tolerance() {
        let query = parse_query(2, "0 a.map 200 1 0 0 100 0 100").unwrap();
        let misses = |cost| {
            let outcome = Outcome { cost, path: vec![], arrivals_us: vec![], positions: vec![] };
            query.miss(Ok(vec![outcome])).is_some()
        };
        let costs = [Some(1_000_019_000), Some(1_000_021_000), Some(999_979_000), None];
        assert_eq!(costs.map(misses), [false, true, true, true]);
    }
}
