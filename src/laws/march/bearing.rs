//! Which steps of the working bear on which field of an outcome.

use twinstep_reference::march::{Case, rules};

use crate::{Bearing, Event, Question, Value};

pub fn of(case: &Case, question: Question, step: Event) -> Bearing {
    match (question.field, step.section(), question.indices) {
        ("cost" | "path", "2.1" | "2.2" | "3.1" | "3.2", _) => Bearing::Direct,
        ("cost" | "path", ..) => Bearing::Aside,
        ("arrivals_us", "2.1" | "2.2" | "4", [_]) => Bearing::Direct,
        ("arrivals_us", "3.1" | "3.2" | "5", _) => Bearing::Aside,
        ("positions", "5", [time, member @ ..]) => match case.times_us.get(*time) {
            Some(&time_us) => of_the_file(step, time_us, member.first().map(|&it| it as i64)),
            None => Bearing::Possible,
        },
        ("positions", section, _) if section != "5" => Bearing::Aside,
        _ => Bearing::Possible,
    }
}

/// Whether a step of section 5 is about this time, and this member if one is named.
fn of_the_file(step: Event, time_us: i64, member: Option<i64>) -> Bearing {
    let has = |name, wanted| step.value(name).is_none_or(|value| value == Value::Number(wanted));
    Bearing::direct_if(match step {
        Event::Met(_, value) => step.meets(&[&rules::END, &rules::POINT]) && value == time_us,
        Event::Fired(..) => has("time_us", time_us) && member.is_none_or(|it| has("member", it)),
    })
}
