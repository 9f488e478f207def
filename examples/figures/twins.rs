//! How often the two seats get different routes on the standard board.

use twinstep_reference::lanes::{FrameRule, Point, route};

use crate::{starts, to_the_tower};

const KNIGHT_REACH: i64 = 1700;

pub fn print() {
    println!("| Start | Requests | Twins that differ | Scaled to 54 | Under `\"seat\"` |");
    println!("|---|---|---|---|---|");
    for (name, offset) in [("a cell's corner", 0), ("the middle of a cell", 250)] {
        let under = |frame| starts(500, offset).filter(|&at| differs(at, frame)).count();
        let (absolute, seat) = (under(FrameRule::Absolute), under(FrameRule::Seat));
        let total = starts(500, offset).count();
        let of_54 = 54.0 * absolute as f64 / total as f64;
        println!("| {name} | {total} | {absolute} | {of_54:.0} | {seat} |");
    }
    println!();
}

/// Whether the twin's node list is other than the rotated one.
fn differs(start: Point, frame: FrameRule) -> bool {
    let mut case = to_the_tower(start, KNIGHT_REACH);
    case.rules.frame = frame;
    let rotated = |[x, y]: Point| [18_000 - x, 32_000 - y];
    // The board and its towers are their own rotation.
    let twin = route::Case {
        side: 1,
        start: rotated(start),
        target: rotated(case.target),
        ..case.clone()
    };
    let [ours, theirs] = [case, twin].map(|it| route::run(&it, &mut ()));
    let turned = |[col, row]: Point| [35 - col, 63 - row];
    !ours.nodes.into_iter().eq(theirs.nodes.into_iter().map(turned))
}
