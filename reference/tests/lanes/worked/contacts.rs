//! Sections 1 and 3. Places are given from a point in the open.

use serde_json::{Value, json};
use twinstep_reference::lanes::Point;
use twinstep_reference::lanes::contact::Moved;

use super::{contact, with};

const HERE: Point = [9000, 10_000];

fn at([dx, dy]: Point) -> Point {
    [HERE[0] + dx, HERE[1] + dy]
}

/// A standing mover of radius 500 and mass 1 that faces up, but for what `more` says.
fn body(place: Point, more: Value) -> Value {
    with(json!({"side": 0, "pos": at(place), "radius": 500, "mass": 1}), more)
}

fn post(place: Point) -> Value {
    body(place, json!({"static": true}))
}

/// What becomes of a mover at `HERE` that is updated before the `others`.
fn first(more: Value, others: &[Value]) -> Moved {
    let bodies = [&[body([0, 0], more)], others].concat();
    contact(json!({ "bodies": bodies }))[0]
}

#[test]
fn touching_counts_and_the_second_sees_the_first_as_moved() {
    let pair = [body([0, 0], json!({})), body([1000, 0], json!({}))];
    let moved = contact(json!({ "bodies": pair }));
    assert_eq!([moved[0].pos, moved[1].pos], [at([-1, 0]), at([1000, 0])]);
}

#[test]
fn coincident_bodies_part_by_the_side_of_the_first() {
    for (side, dy) in [(0, -150), (1, 150)] {
        let pair = [body([0, 0], json!({ "side": side })), body([0, 0], json!({}))];
        let moved = contact(json!({ "bodies": pair }));
        assert_eq!([moved[0].pos, moved[1].pos], [at([0, dy]), at([0, -dy])]);
    }
}

#[test]
fn an_overlap_of_100_pushes_by_the_ratio_of_the_masses() {
    // Against a mass of 20 the force is five times the other's mass, and one more.
    for (radius, stated, mass) in
        [(500, 0, 8), (600, 0, 13), (1000, 0, 20), (100, 0, 1), (500, 21, 20)]
    {
        let other = body([-400 - radius, 0], json!({"radius": radius, "mass": stated}));
        assert_eq!(first(json!({"mass": 20}), &[other]).pos, at([5 * mass + 1, 0]), "{radius}");
    }
}

#[test]
fn the_push_is_the_mean_of_the_shares() {
    // The shares are (101, 0) and (0, 51).
    assert_eq!(first(json!({}), &[post([-900, 0]), post([0, -950])]).pos, at([50, 25]));
}

#[test]
fn a_static_meets_no_more_than_500_of_a_radius() {
    let large = || json!({"radius": 750});
    assert_eq!(first(large(), &[post([-1001, 0])]).pos, HERE);
    assert_eq!(first(large(), &[post([-1000, 0])]).pos, at([1, 0]));
    assert_eq!(first(large(), &[body([-1250, 0], json!({}))]).pos, at([1, 0]));
}

#[test]
fn only_tangible_bodies_at_one_height_interact() {
    let (ground, air, ghost) = (json!({}), json!({"flies": true}), json!({"tangible": false}));
    for (own, other, push) in [
        (&air, &air, 101),
        (&air, &ground, 0),
        (&ground, &air, 0),
        (&ghost, &ground, 0),
        (&ground, &ghost, 0),
    ] {
        assert_eq!(first(own.clone(), &[body([-900, 0], other.clone())]).pos, at([push, 0]));
    }
}

#[test]
fn a_static_ahead_starts_an_offset_or_nudges_it() {
    // Each result has decayed by 10.
    for (dx, before, after) in
        [(-1, 0, 190), (0, 0, -190), (-1, 50, 60), (1, 50, 20), (-1, 195, 190), (1, 25, 0)]
    {
        assert_eq!(first(json!({ "offset": before }), &[post([dx, 1100])]).offset, after);
    }
    assert_eq!(first(json!({"attacking": true}), &[post([-1, 1100])]).offset, 0);
    // The probe is 256 ahead, and must be nearer than 1000.
    assert_eq!(first(json!({}), &[post([0, 1255])]).offset, -190);
    assert_eq!(first(json!({}), &[post([0, 1256])]).offset, 0);
}

#[test]
fn a_mover_ahead_votes_unless_it_is_leaving_or_is_charged_down() {
    let oncoming = || json!({"side": 1});
    for (own, other, offset) in [
        (json!({}), oncoming(), 190),
        (json!({}), json!({}), 0),
        (json!({}), json!({"facing": [256, 0]}), 190),
        (json!({}), json!({"attacking": true}), 190),
        (json!({}), json!({"side": 1, "offset": -10}), -190),
        (json!({"offset": -50}), oncoming(), -40),
        (json!({"charged": true}), oncoming(), 190),
        (json!({"charged": true, "mass": 2}), oncoming(), 0),
    ] {
        let found = first(own.clone(), &[body([-100, 1100], other.clone())]).offset;
        assert_eq!(found, offset, "{own} meets {other}");
    }
}

#[test]
fn the_last_static_decides_whatever_movers_vote() {
    // All lie in the same buckets, so they come in creation order.
    let (left, right, mover) =
        (post([-1, 1100]), post([1, 1100]), body([1, 1100], json!({"side": 1})));
    assert_eq!(first(json!({}), &[left.clone(), right.clone()]).offset, -190);
    assert_eq!(first(json!({}), &[right, left.clone()]).offset, 190);
    assert_eq!(first(json!({}), &[left, mover]).offset, 190);
}

#[test]
fn a_waypoint_strictly_inside_a_static_ahead_is_dropped() {
    let dropped = |dx| first(json!({"waypoint": at([dx, 1100])}), &[post([0, 1100])]).dropped;
    assert_eq!([dropped(499), dropped(500)], [true, false]);
}

#[test]
fn a_step_is_the_least_of_the_speed_the_distance_and_250() {
    for (speed, distance, step) in [(60, 2000, 60), (60, 59, 59), (251, 2000, 250)] {
        let moved = first(json!({"speed": speed, "aim": at([-distance, 0])}), &[]);
        assert_eq!((moved.pos, moved.facing), (at([-step, 0]), [-256, 0]));
    }
}

#[test]
fn an_offset_turns_the_step_with_floored_shifts() {
    // After decay `a` is ±128, so (0, 101) becomes (50, 50) or (−51, 50), of length 70 or 71.
    for (offset, step) in [(138, [72, 72]), (-138, [-72, 71])] {
        let moved = first(json!({"speed": 101, "aim": at([0, 2000]), "offset": offset}), &[]);
        assert_eq!((moved.pos, moved.facing), (at(step), [0, 256]));
    }
}

#[test]
fn an_aim_is_reached_within_1000_along_the_segment() {
    let reached =
        |dy| first(json!({"speed": 60, "aim": at([0, dy]), "segment": [0, 256]}), &[]).reached;
    assert_eq!([reached(1060), reached(1061)], [true, false]);
}

#[test]
fn the_board_stops_everyone_and_water_stops_a_deploying_ground_unit() {
    // A neighbour pushes each of them 150 to the right, from x = 450.
    let pushed = |row: &str, more: Value| {
        let flies = more["flies"] == true;
        let own = with(json!({"side": 0, "pos": [450, 250], "radius": 500}), more);
        let other = json!({"side": 0, "pos": [50, 250], "radius": 500, "flies": flies});
        contact(json!({"board": [row], "bodies": [own, other]}))[0].pos[0]
    };
    assert_eq!(pushed(".", json!({})), 499);
    assert_eq!(pushed(".~", json!({})), 600);
    assert_eq!(pushed(".~", json!({"deploying": true})), 499);
    assert_eq!(pushed(".~", json!({"deploying": true, "flies": true})), 600);
}
