//! Which steps of the working bear on which field of an outcome. A step that is not set aside here
//! is shown.

use twinstep_reference::lanes::boundaries as at;
use twinstep_reference::lanes::rules::*;

use crate::{Bearing, Event, Question};

const FIELDS: [&str; 9] =
    ["goal", "nodes", "mode", "pos", "facing", "offset", "segment", "reached", "dropped"];

/// The parts of the law, as far as they go into different fields.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    /// Events, the target, the mode, and what a turn starts from.
    Given,
    /// The replan gate, and what came of a request.
    Plan,
    /// How a request came to its goal and its cost.
    Route,
    /// The open list.
    Search,
    /// Who is near, and what becomes of the waypoint.
    Neighbours,
    Mass,
    Offset,
    Push,
    /// The aim, the speed and the step, in any mode.
    Move,
}

fn part_of(step: Event) -> Part {
    match step.section() {
        _ if step.fires(&[&UNIT, &KNOCK, &KNOCK_IGNORED, &KNOCK_COINCIDENT]) => Part::Given,
        _ if step.fires(&[&GOAL, &GOAL_TUNNEL, &PATH, &REACH_CONTINUOUS]) => Part::Plan,
        _ if step.fires(&[&GATE, &REPLAN_EMPTY, &REPLAN_GOAL, &REPLAN_BUILDINGS]) => Part::Plan,
        _ if step.fires(&[&REPLAN_ENEMY, &OLD_PATH_STAYS, &OLD_PATH_EMPTIED]) => Part::Plan,
        _ if step.fires(&[&OLD_PATH_BOXED, &OLD_PATH_FREED]) => Part::Plan,
        _ if step.fires(&[&BOX_ENEMY, &PATH_DEAR]) => Part::Route,
        _ if step.fires(&[&WALL]) => Part::Search,
        _ if step.fires(&[&INTANGIBLE, &OTHER_LAYER, &NO_AVOIDANCE]) => Part::Neighbours,
        _ if step.fires(&[&VOTE_STATIC, &WAYPOINT, &WAYPOINT_DROPPED, &NODE_DROPPED]) => {
            Part::Neighbours
        }
        _ if step.meets(&[&at::NARROW, &at::WAYPOINT, &at::HAS_WAYPOINT]) => Part::Neighbours,
        _ if step.fires(&[&NONZERO_OFFSET]) => Part::Offset,
        "1" => Part::Mass,
        "2.1" | "2.2" | "2.3" => Part::Route,
        "2.4" => Part::Search,
        "2.5" => Part::Plan,
        "3.1" => Part::Neighbours,
        "3.2" => Part::Offset,
        "3.3" => Part::Push,
        "3.4" | "4.5" | "4.6" | "4.7" | "4.8" => Part::Move,
        _ => Part::Given,
    }
}

/// Every field that differs is asked about. So a part need not be listed for a field that it
/// reaches only through another, as the push reaches the segment through `pos`.
fn goes_into(part: Part, field: &str) -> bool {
    match part {
        Part::Given => true,
        Part::Neighbours => field != "mode",
        Part::Plan | Part::Move => !matches!(field, "mode" | "offset" | "dropped"),
        Part::Route | Part::Search => matches!(field, "goal" | "nodes"),
        Part::Mass | Part::Offset => matches!(field, "pos" | "offset" | "reached"),
        Part::Push => matches!(field, "pos" | "reached"),
    }
}

/// For all three kinds.
pub fn of(question: Question, step: Event) -> Bearing {
    let (field, part) = (question.field, part_of(step));
    let bears = if step.meets(&[&at::DEPLOYING, &at::STOMPER]) {
        // Nearly every turn meets these two, by being neither deploying nor a stomper's.
        field == "mode" && part == Part::Given
    } else if question.is_frame_before {
        carries_over(step, part, field)
    } else {
        !FIELDS.contains(&field) || goes_into(part, field)
    };
    let recurs = step.meets(&[&at::SHARED_COLUMN, &at::SHARED_ROW, &at::OFFSET_SIGN])
        || step.meets(&[&at::MASS_LEAST, &at::MASS_MOST, &at::REACH, &at::NEARER]);
    match part {
        _ if step.fires(&[&ROUTE_SEAT, &CONTACT_SEAT]) => Bearing::Context,
        _ if !bears => Bearing::Aside,
        Part::Search => Bearing::InnerLoop,
        _ if recurs => Bearing::Possible,
        _ => Bearing::Direct,
    }
}

/// Whether a step leaves something for the next tick that no frame shows.
fn carries_over(step: Event, part: Part, field: &str) -> bool {
    if field == "mode" {
        // The mode is taken before anyone moves. So it is the last tick's move that began or ended
        // a hop, ended a knockback or a tunnel, and ran `deploy_ms` down.
        return matches!(part, Part::Given | Part::Move);
    }
    let is_event = step.fires(&[&EVENT_TARGETS, &EVENT_BUFF, &EVENT_CHARGE, &KNOCK]);
    let sets_speed = step.fires(&[&STOMP, &STOMP_PAUSE, &STOMP_BUFFED, &KNOCK_PACE])
        || step.meets(&[&at::STOMP_WRAP, &at::STOMP_PAUSE]);
    let sets_previous_boxes = step.fires(&[&SPAWN_BUILDING, &REMOVE_BUILDING]);
    FIELDS.contains(&field) && is_event
        || part == Part::Mass && goes_into(part, field)
        || sets_speed && field == "pos"
        || sets_previous_boxes && field == "nodes"
}
