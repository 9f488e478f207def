//! What the reference's working does not say about a difference: how two routes compare, and which
//! body or unit is meant. The engine's outcome may hold any values at all.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use itertools::Itertools;
use twinstep_reference::lanes::{Cell, Mover, Point, battle, contact, route, trace};

use super::survey::Survey;

/// The most columns and rows of a board that are shown.
const WINDOW: [i64; 2] = [24, 28];
/// The most nodes of a list that are shown.
const MOST_NODES: usize = 6;

fn pair([x, y]: [i64; 2]) -> String {
    format!("({x}, {y})")
}

/// The verdict, both lists from where they part, and the board round that place.
pub fn route(case: &route::Case, ours: &route::Outcome, theirs: &route::Outcome) -> Vec<String> {
    let survey = Survey::of(case);
    let mut lines = vec![verdict(case, &survey, ours, theirs)];
    lines.extend(parting(&ours.nodes, &theirs.nodes));
    lines.push(String::new());
    lines.extend(map(case, &survey, ours, theirs));
    lines
}

fn verdict(
    case: &route::Case,
    survey: &Survey,
    ours: &route::Outcome,
    theirs: &route::Outcome,
) -> String {
    if ours.goal != theirs.goal {
        let [ours, theirs] =
            [ours, theirs].map(|outcome| describe_goal(case, survey, outcome.goal));
        return format!(
            "The goal cells differ (§2.3): the reference has {ours}, the engine {theirs}."
        );
    }
    let Some(goal) = ours.goal.filter(|_| !ours.nodes.is_empty()) else {
        return "This request has an empty node list (§2.5), and the engine gives nodes.".into();
    };
    if case.mover == Mover::Flyer {
        return "A flyer does not search: its node list is just the goal (§2.5).".into();
    }
    match [ours, theirs].map(|outcome| cost(survey, goal, &outcome.nodes)) {
        [_, Err(flaw)] => format!("The engine's list is no route (§2.4): {flaw}."),
        [Err(flaw), _] => format!("The reference's list is no route (§2.4): {flaw}."),
        [Ok(ours), Ok(theirs)] if ours == theirs => format!(
            "A tie broken differently: both routes cost {ours}. Check the order of the neighbours and the heap (§2.4)."
        ),
        [Ok(ours), Ok(theirs)] => format!(
            "The engine's route is {}: it costs {theirs}, and the reference's {ours}. Check the boxes (§2.1), the cell costs (§2.2) and the search (§2.4).",
            if theirs > ours { "dearer" } else { "cheaper" }
        ),
    }
}

fn describe_goal(case: &route::Case, survey: &Survey, goal: Option<Cell>) -> String {
    let Some(cell) = goal else { return "none".into() };
    if !case.board.has_cell(cell) {
        return format!("{} (off the board)", pair(cell));
    }
    let len2 = |point: Point| {
        let centre = super::draw::centre(cell);
        (centre[0] - point[0]).pow(2) + (centre[1] - point[1]).pow(2)
    };
    let traits = [
        (len2(case.target) > case.reach.pow(2), "out of reach, "),
        (len2(case.target) == case.reach.pow(2), "exactly at the reach, "),
        (case.board.is_water(cell), "water, "),
        (survey.is_boxed(cell), "boxed, "),
    ];
    let traits = traits.iter().filter(|(holds, _)| *holds).map(|(_, name)| name).join("");
    format!("{} ({traits}len2 {} from the mover)", pair(cell), len2(case.start))
}

/// What the node list costs under the law, or why it is not a route from the start to `goal`.
fn cost(survey: &Survey, goal: Cell, nodes: &[Cell]) -> Result<i64, String> {
    match nodes.first() {
        None => return Err("it is empty".into()),
        Some(&first) if first != goal => {
            return Err(format!(
                "it begins with {}, not with the goal {}",
                pair(first),
                pair(goal)
            ));
        }
        Some(_) => {}
    }
    let walk = [survey.start()].into_iter().chain(nodes.iter().rev().copied());
    let step = |(from, to): (Cell, Cell)| {
        let price =
            survey.step_cost(from, to).ok_or_else(|| format!("{} cannot be entered", pair(to)))?;
        match [0, 1].map(|axis| from[axis].abs_diff(to[axis])) {
            [0, 1] | [1, 0] | [1, 1] => Ok(price),
            [0, 0] if to == survey.start() => Err(format!("it includes the start {}", pair(to))),
            _ => Err(format!("{} is not next to {}", pair(to), pair(from))),
        }
    };
    walk.tuple_windows().map(step).sum()
}

/// Both node lists in walking order, from where they part.
fn parting(ours: &[Cell], theirs: &[Cell]) -> Vec<String> {
    if ours == theirs {
        return Vec::new();
    }
    let shared = ours.iter().rev().zip(theirs.iter().rev()).take_while(|(a, b)| a == b).count();
    let heading = match ours.get(ours.len() - shared) {
        Some(&last) => {
            format!("Walking from the start, they part after step {shared}, at {}:", pair(last))
        }
        None => "Walking from the start, they part at once:".into(),
    };
    let rest = |name: &str, nodes: &[Cell]| {
        let rest = &nodes[..nodes.len() - shared];
        let shown = rest.iter().rev().take(MOST_NODES).copied().map(pair);
        let more =
            rest.len().checked_sub(MOST_NODES + 1).map(|more| format!("and {} more", more + 1));
        format!("  {name:9}  {}", shown.chain(more).pad_using(1, |_| "ends".into()).join(" "))
    };
    vec![heading, rest("reference", ours), rest("engine", theirs)]
}

/// At most `most` of the lines `0..lines`: all if they fit, else those round `wanted` and `focus`.
fn window(lines: i64, most: i64, wanted: (i64, i64), focus: i64) -> RangeInclusive<i64> {
    if lines <= most / 2 {
        return 0..=lines - 1;
    }
    let (low, high) = ((wanted.0 - 3).max(0), (wanted.1 + 3).min(lines - 1));
    let first = (focus - most / 2).min(high + 1 - most).max(low);
    first..=high.min(first + most - 1)
}

/// The board as text, with each cell as what it is and whose route enters it.
fn map(
    case: &route::Case,
    survey: &Survey,
    ours: &route::Outcome,
    theirs: &route::Outcome,
) -> Vec<String> {
    let (board, start) = (&case.board, survey.start());
    let walks = [ours, theirs].map(|outcome| {
        let cells = outcome.nodes.iter().rev().copied();
        cells.filter(|&cell| board.has_cell(cell)).collect_vec()
    });
    let [in_ours, in_theirs] = walks.each_ref().map(|walk| walk.iter().collect::<HashSet<_>>());
    let apart = |cell: &&Cell| in_ours.contains(cell) != in_theirs.contains(cell);
    let wanted = walks.iter().flatten().filter(apart).pad_using(1, |_| &start).collect_vec();
    let [cols, rows] = [0, 1].map(|axis| {
        let span = wanted.iter().map(|cell| cell[axis]).minmax().into_option().unwrap_or_default();
        window([board.cols(), board.rows()][axis], WINDOW[axis], span, wanted[0][axis])
    });
    let text = |cell: Cell| {
        let ground = board.terrain(cell).filter(|_| !survey.is_boxed(cell) || board.is_water(cell));
        let walker = match (in_ours.contains(&cell), in_theirs.contains(&cell)) {
            _ if cell == survey.start() => 'S',
            (true, true) => 'o',
            (true, false) => 'R',
            (false, true) => 'E',
            (false, false) => ' ',
        };
        [ground.map_or('#', |terrain| terrain.symbol()), walker, ' ']
    };
    let ruler = cols.clone().step_by(2).map(|col| format!("{col:<6}")).join("");
    let row_line = |row| {
        let cells: String = cols.clone().flat_map(|col| text([col, row])).collect();
        format!("{row:4} {}", cells.trim_end())
    };
    let key =
        "     S start, R reference, E engine, o both; . plain, = road, ~ water, # boxed".into();
    [format!("     {}", ruler.trim_end())]
        .into_iter()
        .chain(rows.map(row_line))
        .chain([key])
        .collect()
}

/// How far a unit went from `start` on each side. Wrong rounding shows here at a glance.
fn moves(start: Point, ours: Point, theirs: Point) -> String {
    let from = |[x, y]: Point, [u, v]: Point| {
        format!("({}, {})", i128::from(u) - i128::from(x), i128::from(v) - i128::from(y))
    };
    format!(
        "the reference moves it by {} and the engine by {}",
        from(start, ours),
        from(start, theirs)
    )
}

/// Which body the first differing unit is, since an outcome leaves out the statics, and how it moved.
pub fn contact(
    case: &contact::Case,
    ours: &contact::Outcome,
    theirs: &contact::Outcome,
) -> Vec<String> {
    let movers = case.bodies.iter().enumerate().filter(|(_, body)| body.motion.is_some());
    let mut units = movers.zip(ours.units.iter().zip(&theirs.units)).enumerate();
    let Some((position, ((index, body), (ours, theirs)))) = units.find(|(_, (_, (a, b)))| a != b)
    else {
        return vec![
            "An outcome has one entry for each mover, in order, and none for a static.".into(),
        ];
    };
    let moved = if ours.pos == theirs.pos {
        "both move it alike".into()
    } else {
        moves(body.pos, ours.pos, theirs.pos)
    };
    vec![format!("units[{position}] is body {index}, from {}: {moved}.", pair(body.pos))]
}

/// Who is on the board if that differs; else which unit differs, in what, and how its paths part.
pub fn battle(ours: &battle::Frame, theirs: &battle::Frame) -> Vec<String> {
    let ids = |frame: &battle::Frame| frame.iter().map(|unit| unit.id).collect_vec();
    if ids(ours) != ids(theirs) {
        let [ours, theirs] =
            [ours, theirs].map(|frame| frame.iter().take(20).map(|unit| unit.id).join(", "));
        return vec![format!(
            "A frame lists the units on the board in creation order (§4): the reference has ids [{ours}], the engine [{theirs}]."
        )];
    }
    let Some((ours, theirs)) = ours.iter().zip(theirs).find(|(a, b)| a != b) else {
        return Vec::new();
    };
    let fields = [
        ("mode", ours.mode != theirs.mode),
        ("pos", ours.pos != theirs.pos),
        ("facing", ours.facing != theirs.facing),
        ("offset", ours.offset != theirs.offset),
        ("segment", ours.segment != theirs.segment),
        ("nodes", ours.nodes != theirs.nodes),
    ];
    let fields = fields.iter().filter(|(_, differs)| *differs).map(|(name, _)| name).join(", ");
    let summary = format!(
        "Unit {} is {} in the reference. It differs in: {fields}.",
        ours.id,
        ours.mode.name()
    );
    [summary].into_iter().chain(parting(&ours.nodes, &theirs.nodes)).collect()
}

/// Where the first unit that differs started from, and how it was moved.
pub fn frame_pair(
    case: &trace::Pair,
    ours: &trace::Outcome,
    theirs: &trace::Outcome,
) -> Vec<String> {
    let differing = ours.units.iter().zip(&theirs.units).find(|(a, b)| a != b && a.id == b.id);
    let Some((ours, theirs)) = differing else { return Vec::new() };
    let [earlier, later] =
        [&case.earlier, &case.later.bodies].map(|it| it.iter().find(|body| body.id == ours.id));
    let Some((from, mode)) = earlier.map(|it| it.pos).zip(later.and_then(|it| it.mode)) else {
        return Vec::new();
    };
    let [our_move, their_move] =
        [ours, theirs].map(|it| pair([0, 1].map(|axis| it.pos[axis].saturating_sub(from[axis]))));
    let summary = format!(
        "In tick {}, unit {} is {} from {}. The law moves it by {our_move}, against {their_move}.",
        case.later.tick,
        ours.id,
        mode.name(),
        pair(from)
    );
    [summary].into_iter().chain(parting(&ours.nodes, &theirs.nodes)).collect()
}
