//! Writing traces.

use std::collections::HashMap;

use twinstep_reference::lanes::trace::{self, Frame, Pair};
use twinstep_reference::lanes::{battle, new_facing};

use super::read::Header;
use crate::Frames;

fn line(data: &impl serde::Serialize) -> String {
    serde_json::to_string(data).expect("a trace is plain data")
}

/// The lines of an engine's trace of a battle. The units' states are the engine's `frames`, and all
/// that those do not show, such as speeds and targets, is what the case asks for.
pub fn battle<'a>(
    case: &'a battle::Case,
    source: &str,
    frames: Frames<'a>,
) -> impl Iterator<Item = String> + use<'a> {
    let header = line(&Header::new(source, &case.board, case.rules, None));
    let frames = frames.map_while(|frame| frame.value::<battle::Frame>().cloned());
    let lines = frames.zip(trace::log(case)).map(|(theirs, mut frame)| {
        let mut theirs: HashMap<_, _> = theirs.into_iter().map(|unit| (unit.id, unit)).collect();
        frame.bodies.retain_mut(|body| {
            let Some(unit) = theirs.remove(&body.id) else { return body.is_static };
            (body.mode, body.pos, body.nodes) =
                (Some(unit.mode.into()), unit.pos, Some(unit.nodes));
            (body.facing, body.offset) = (Some(unit.facing), Some(unit.offset));
            body.segment = Some(unit.segment);
            true
        });
        line(&frame)
    });
    [header].into_iter().chain(lines)
}

/// The text of a trace that has just this pair, with all that the earlier frame leaves out written in.
pub fn two_frames(Pair { board, rules, unit, mut earlier, later }: Pair, source: &str) -> String {
    for unit in earlier.iter_mut().filter(|body| !body.is_static) {
        unit.facing.get_or_insert(new_facing(unit.side));
        unit.offset.get_or_insert(0);
        unit.segment.get_or_insert([0, 0]);
    }
    let earlier = Frame { tick: later.tick - 1, changed: Vec::new(), bodies: earlier };
    let header = Header::new(source, &board, rules, unit);
    [line(&header), line(&earlier), line(&later), String::new()].join("\n")
}
