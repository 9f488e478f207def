//! The clock, and where the file stands (sections 4 and 5).

use super::rules::{self, *};
use super::{Case, Cell, surface};
use crate::observe::Observer;
use crate::report::{ge, gt, lt, min, note};

/// Section 4: `T`, the time at which the leader reaches each point.
pub(super) fn arrivals(case: &Case, path: &[Cell], observer: &mut dyn Observer) -> Vec<i64> {
    let mut arrivals = Vec::new();
    let mut time_us = 0;
    for (point, &cell) in path.iter().enumerate() {
        if point > 0 {
            let cost = surface::cost(case, cell, observer).expect("an entered cell is passable");
            let capped = min(observer, &CLOCK_CAP, cost, 600);
            time_us += 1500 * capped;
            note!(observer, if capped != cost, CLOCK_CAPPED, point, cost, arrival_us = time_us);
            note!(observer, if capped == cost, CLOCK, point, cost, arrival_us = time_us);
        }
        arrivals.push(time_us);
    }
    arrivals
}

/// Section 5: each member's position at one time.
pub(super) fn positions(
    case: &Case,
    path: &[Cell],
    arrivals: &[i64],
    time_us: i64,
    observer: &mut dyn Observer,
) -> Vec<[i64; 2]> {
    if path.is_empty() {
        note!(observer, STRANDED, time_us);
        return vec![centre(case.start); case.members as usize];
    }
    let lead = leader_progress(arrivals, time_us, observer);
    (0..case.members).map(|member| position(path, lead, member, time_us, observer)).collect()
}

fn leader_progress(arrivals: &[i64], time_us: i64, observer: &mut dyn Observer) -> i64 {
    let n = arrivals.len() - 1;
    if ge(observer, &END, time_us, arrivals[n]) {
        let progress = 1000 * n as i64;
        note!(observer, ARRIVED, time_us, progress);
        return progress;
    }
    let mut i = 0;
    while !lt(observer, &POINT, time_us, arrivals[i + 1]) {
        i += 1;
    }
    let part = 1000 * (time_us - arrivals[i]) / (arrivals[i + 1] - arrivals[i]);
    let progress = 1000 * i as i64 + part;
    note!(
        observer,
        UNDER_WAY,
        time_us,
        point = i,
        between_us = [arrivals[i], arrivals[i + 1]],
        progress
    );
    progress
}

/// `time_us` is only reported.
fn position(
    path: &[Cell],
    lead: i64,
    member: i64,
    time_us: i64,
    observer: &mut dyn Observer,
) -> [i64; 2] {
    if lt(observer, &TRAIL, lead, 2300 * member) {
        note!(observer, WAITING, time_us, member, lead);
        return centre(path[0]);
    }
    let progress = lead - 2300 * member;
    let (j, rest) = ((progress / 1000) as usize, progress % 1000);
    let [x, y] = centre(path[j]);
    if !gt(observer, &REST, rest, 0) {
        note!(observer, ON_POINT, time_us, member, point = j, pos = [x, y]);
        return [x, y];
    }
    let (here, next) = (path[j], path[j + 1]);
    let pos = [x + rest * (next[0] - here[0]), y + rest * (next[1] - here[1])];
    note!(observer, BETWEEN, time_us, member, point = j, rest, pos);
    pos
}

fn centre(cell: Cell) -> [i64; 2] {
    cell.map(|part| 1000 * part + 500)
}
