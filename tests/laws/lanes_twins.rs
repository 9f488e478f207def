//! Seats (section 5): each implementation on its own is fair under `"seat"`, and has the client's
//! bias under `"absolute"`.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, from_value, json};
use twinstep::laws::lanes::{Battle, Contact, Route};
use twinstep_harness::Kind;
use twinstep_reference::lanes::route::{Case, Outcome};
use twinstep_reference::lanes::{Board, Building, FrameRule};

use crate::lanes_both as both;

/// A case or a frame, rotated by the names of its fields. The gate's own rotation has no part in it.
fn rotated<T: Serialize + DeserializeOwned>(data: &T, board: &Board) -> T {
    let mut json = json!(data);
    if json.get("start").is_some() && json.get("side").is_none() {
        json["side"] = json!(0);
    }
    rotate("", &mut json, board);
    from_value(json).unwrap()
}

fn rotate(name: &str, value: &mut Value, board: &Board) {
    // What a pair and its rotation add up to.
    let sum = match name {
        "pos" | "start" | "target" | "aim" | "waypoint" | "from" | "to" => {
            Some([board.width(), board.height()])
        }
        "goal" | "nodes" => Some([board.cols() - 1, board.rows() - 1]),
        "facing" | "segment" => Some([0, 0]),
        _ => None,
    };
    match (&mut *value, sum) {
        (Value::Object(fields), _) => {
            fields.iter_mut().for_each(|(name, it)| rotate(name, it, board))
        }
        (Value::Array(rows), _) if name == "board" => {
            let turned = |row: &String| json!(row.chars().rev().collect::<String>());
            *rows = board.to_rows().iter().rev().map(turned).collect();
        }
        (Value::Array(pair), Some(sum)) if pair.first().is_some_and(Value::is_number) => {
            pair.iter_mut().zip(sum).for_each(|(it, sum)| *it = json!(sum - it.as_i64().unwrap()));
        }
        (Value::Array(entries), _) => entries.iter_mut().for_each(|it| rotate(name, it, board)),
        (Value::Number(side), _) if name == "side" => *value = json!(1 - side.as_i64().unwrap()),
        _ => {}
    }
}

/// `seated` puts a case in the seat frame, and gives its board.
fn seat_twins_are_rotations<K: Kind>(cases: u64, seated: fn(&mut K::Case) -> Board) {
    let mut scratch = K::Scratch::default();
    let mut outcomes = |case: &K::Case| -> [Vec<K::Frame>; 2] {
        [
            K::reference(case, &mut ()).into_iter().collect(),
            K::engine(&mut scratch, case).into_iter().collect(),
        ]
    };
    let mut tried = 0;
    for mut case in (0..cases).map(|index| twinstep_harness::seeded::<K>(12, index)) {
        let board = seated(&mut case);
        // A coordinate of 0 has no place in the seat frame.
        if K::validate(&case).is_ok() {
            let expected = outcomes(&case).map(|frames| rotated(&frames, &board));
            assert_eq!(outcomes(&rotated(&case, &board)), expected, "{case:?}");
            tried += 1;
        }
    }
    assert!(tried > cases / 2, "only {tried} cases have a seat twin");
}

#[test]
fn seat_twins_of_routes_are_rotations() {
    seat_twins_are_rotations::<Route>(1_500, |case| {
        case.rules.frame = FrameRule::Seat;
        case.board.clone()
    });
}

#[test]
fn seat_twins_of_contact_passes_are_rotations() {
    seat_twins_are_rotations::<Contact>(1_500, |case| {
        case.rules.frame = FrameRule::Seat;
        case.board.clone()
    });
}

#[test]
fn seat_twins_of_battles_are_rotations() {
    seat_twins_are_rotations::<Battle>(100, |case| {
        case.rules.frame = FrameRule::Seat;
        case.board.clone()
    });
}

/// The outcome of a request, and that of its twin turned back.
fn from_both_seats(mut case: Case, frame: FrameRule) -> [Outcome; 2] {
    case.rules.frame = frame;
    let twin = rotated(&case, &case.board);
    [both::route(&case), rotated(&both::route(&twin), &case.board)]
}

#[test]
fn the_goal_from_a_cell_corner_depends_on_the_seat() {
    // Columns 17 and 18 tie. Both seats stand at x = W / 2, so both scan downward and take 18.
    let towers = Building::TOWERS.to_vec();
    let case = Case { buildings: towers, ..Case::new([9000, 1000], [9000, 29_000], 1700) };
    let goals = |frame| from_both_seats(case.clone(), frame).map(|outcome| outcome.goal.unwrap());
    assert_eq!(goals(FrameRule::Absolute), [[18, 55], [17, 55]]);
    assert_eq!(goals(FrameRule::Seat), [[18, 55], [18, 55]]);
}

#[test]
fn a_route_from_mid_cell_depends_on_the_seat() {
    // Both ways round the pond cost 224, and both seats visit the neighbour in column 0 first.
    let board = Board::from_rows(&["...", ".~.", "..."]).unwrap();
    let case = Case { board, ..Case::new([750, 250], [750, 1250], 0) };
    let nodes = |frame| from_both_seats(case.clone(), frame).map(|outcome| outcome.nodes);
    assert_eq!(nodes(FrameRule::Absolute), [[[1, 2], [0, 1]], [[1, 2], [2, 1]]]);
    assert_eq!(nodes(FrameRule::Seat), [[[1, 2], [0, 1]], [[1, 2], [0, 1]]]);
}
