//! Which steps of the working bear on which field of an outcome. A step that is not set aside here
//! is shown.

use twinstep_reference::skirmish::rules::*;

use crate::{Bearing, Event, Question};

/// All of a request goes into each of its fields, since a refused detour means another search.
pub fn of_route(step: Event) -> Bearing {
    match step.section() {
        "2" => Bearing::Possible,
        "3.2" if !step.fires(&[&ONE_CELL, &EXHAUSTED]) => Bearing::InnerLoop,
        _ if step.meets(&[&SHORTCUT_CROWD, &FROM, &UNTIL]) => Bearing::Possible,
        _ => Bearing::Direct,
    }
}

pub fn of_fight(question: Question, step: Event) -> Bearing {
    let field = question.field;
    let is_answer =
        step.fires(&[&NO_ANCHOR, &EXHAUSTED, &PULLED, &HARD_TAKEN, &HARD_FAILED, &HARD_REFUSED]);
    let is_shift = step.fires(&[&SHIFTED, &SHIFT_OFF, &SHIFT_IN, &SHIFT_OUT])
        || step.meets(&[&SHIFT_LOW, &SHIFT_HIGH]);
    let bears = if question.is_frame_before {
        // No frame shows the goal, the plan, the density grid, `gain` or `stalls`.
        match field {
            _ if step.fires(&[&ORDERED]) => true,
            "replanned" => is_answer || matches!(step.section(), "5.2" | "5.3") && !is_shift,
            "corners" => step.fires(&[&STAMPED]),
            "parked" => matches!(step.section(), "5.2" | "5.6"),
            _ => false,
        }
    } else {
        match (field, step.section()) {
            ("replanned", section) => matches!(section, "2" | "5.1" | "5.2" | "5.3") && !is_shift,
            ("corners", "5.5" | "5.6") | ("pos", "5.6") => false,
            ("pos" | "parked", "3.1" | "3.2" | "3.3" | "4.1" | "4.2") => is_answer,
            _ => true,
        }
    };
    if bears { of_route(step) } else { Bearing::Aside }
}
