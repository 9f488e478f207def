//! Frame pairs: a tick of a battle's trace, often as a poorer or a wilder engine would have logged it.

use twinstep_reference::lanes::limits::{LOGGED_REACH, LOGGED_SPEED};
use twinstep_reference::lanes::trace::{self, Body, Mode, Pair};

use super::aim::Aim;
use super::battle::medley;
use super::battle::timed::obstacle_course;
use crate::laws::inputs::{drop_one, swap_two};
use crate::laws::lanes::kinds::layout::Layout;
use crate::{Draw, Scope, Unstructured};

/// No later tick is taken, since all before it must be played.
const LAST_TICK: i64 = 40;

/// Makes a valid frame pair within the scope.
pub fn frame_pair(u: &mut Unstructured, scope: &Scope) -> Pair {
    let mut battle =
        if u.chance(1, 2) { obstacle_course(u, scope) } else { medley(u, scope, false) };
    battle.ticks = battle.ticks.max(2);
    let tick = u.int(0..=battle.ticks.min(LAST_TICK) - 2);
    let mut frames = trace::log(&battle).skip(tick as usize);
    let [earlier, later] = [(); 2].map(|()| frames.next().unwrap_or_default());
    let (board, rules) = (battle.board.clone(), battle.rules);
    let mut pair = Pair { board, rules, unit: None, earlier: earlier.bodies, later };
    for _ in 0..u.pick(&[0, 1, 2, 6]) {
        let changed = pair.with(|pair| change(u, pair));
        pair = if changed.validate().is_ok() { changed } else { pair };
    }
    pair
}

fn change(u: &mut Unstructured, pair: &mut Pair) {
    let bodies = if u.chance(1, 4) { &mut pair.earlier } else { &mut pair.later.bodies };
    match u.int(0..=7) {
        0 => drop_one(u, bodies),
        1 => swap_two(u, bodies),
        2 => bodies.iter_mut().for_each(|body| body.target = None),
        3 => {
            bodies.iter_mut().for_each(|it| (it.facing, it.offset, it.segment) = (None, None, None))
        }
        _ => {
            let others = bodies.clone();
            if let Some(body) = bodies.get_mut(u.int(0..=others.len().max(1) - 1)) {
                let other = u.pick(&others);
                change_body(u, body, other);
            }
        }
    }
}

fn change_body(u: &mut Unstructured, body: &mut Body, other: Body) {
    const MODES: [Mode; 6] =
        [Mode::Walking, Mode::Other, Mode::Attacking, Mode::Deploying, Mode::Held, Mode::Leaping];
    match u.int(0..=7) {
        0 => body.pos = u.around(other.pos, 900),
        1 => body.pos = u.around(body.pos, 200),
        _ if body.is_static => body.radius = other.radius,
        2 => body.mode = Some(u.pick(&MODES)),
        3 => body.speed = Some(u.extreme(LOGGED_SPEED)),
        4 => body.stomps = true,
        5 => (body.target, body.reach) = (Some(Some(other.id)), Some(u.extreme(LOGGED_REACH))),
        6 => body.nodes = Some(other.path().to_vec()),
        _ => body.charged ^= true,
    }
}
