//! Which unit-ticks of a frame pair are judged, in which situations, and what a miss is put down to.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use serde_json::json;
use twinstep_reference::lanes::trace::{self, Body, Mode, Outcome, Pair, Sight, Updated};
use twinstep_reference::lanes::{Mover, Point, rules};

use super::buildings;
use crate::audit::{Judgement, Miss, UnitTick, Vocabulary};
use crate::{Observer, Rule, Value};

pub const VOCABULARY: Vocabulary = Vocabulary {
    fields: &["pos", "facing", "offset", "segment", "nodes"],
    situations: &[
        "alone",
        "separation",
        "two or more overlaps",
        "against a building",
        "avoidance",
        "deploying",
        "attacking",
        "replanning",
        "held",
        "flying",
    ],
    reasons: &["first_tick", "mode", "beside_a_change", "no_aim"],
};

/// What the reference did in one unit's turn.
#[derive(Clone, Copy, Default)]
struct Turn {
    shares: u32,
    static_shares: u32,
    avoids: bool,
    replans: bool,
}

#[derive(Default)]
struct Turns {
    current: u64,
    by_unit: HashMap<u64, Turn>,
}

impl Observer for Turns {
    fn turn(&mut self, unit: Option<u64>) {
        self.current = unit.unwrap_or_default();
    }

    fn fired(&mut self, rule: &'static Rule, _: &[(&'static str, Value)]) {
        use rules::*;
        let is = |rules: &[&Rule]| rules.iter().any(|it| it.index == rule.index);
        let change: fn(&mut Turn) = match () {
            () if is(&[&SHARE]) => |turn| turn.shares += 1,
            () if is(&[&SHARE_STATIC]) => |turn| turn.static_shares += 1,
            () if is(&[&VOTE_STATIC, &VOTE_TURN, &VOTE_OFFSET, &NONZERO_OFFSET]) => {
                |it| it.avoids = true
            }
            () if is(&[&PATH, &FLYER, &IN_GOAL, &GOAL_NONE, &WALLED_OFF]) => |it| it.replans = true,
            () => return,
        };
        change(self.by_unit.entry(self.current).or_default());
    }
}

/// The law's outcome, and how each unit of the later frame fares, and each building that has changed.
pub fn judge(pair: &Pair, sight: Sight) -> (Outcome, Vec<UnitTick>) {
    let mut turns = Turns::default();
    let outcome = trace::run(pair, sight, &mut turns);
    let unit_tick = |(logged, updated): (&Body, Result<&Updated, _>)| {
        let id = logged.id as u64;
        let turn = turns.by_unit.get(&id).copied().unwrap_or_default();
        UnitTick { id, judgement: updated.map(|updated| judgement(logged, updated, turn)) }
    };
    let units = sorted_out(pair, &outcome).into_iter().map(unit_tick);
    let units = units.chain(buildings::changes(pair).map(|it| it.unit_tick())).collect();
    (outcome, units)
}

/// The outcome, with the logged values of each unit that is judged, and then each building that has
/// changed. In a saved finding that is one body.
pub fn as_logged(pair: &Pair, outcome: &Outcome) -> Outcome {
    let judged = sorted_out(pair, outcome).into_iter().filter(|(_, updated)| updated.is_ok());
    let is_shown = |body: &Body| pair.unit.is_none_or(|id| id == body.id);
    let judged = judged.filter(|(logged, _)| is_shown(logged));
    let logged: HashMap<_, _> = judged.map(|(logged, _)| (logged.id, logged)).collect();
    let over =
        |it: &Updated| logged.get(&it.id).map_or_else(|| it.clone(), |logged| it.as_logged(logged));
    let changed =
        buildings::changes(pair).filter(|it| is_shown(it.later)).map(|it| it.as_updated());
    Outcome { units: outcome.units.iter().map(over).chain(changed).collect() }
}

pub fn are_within(one: Point, other: Point, distance: i64) -> bool {
    (one[0] - other[0]).pow(2) + (one[1] - other[1]).pow(2) < distance.pow(2)
}

/// Each unit of the later frame, with what the law made of it or the reason why it is not judged.
fn sorted_out<'a>(
    pair: &'a Pair,
    outcome: &'a Outcome,
) -> Vec<(&'a Body, Result<&'a Updated, &'static str>)> {
    let both = pair.later.bodies.iter().zip(pair.earlier_of_each()).collect_vec();
    let in_world = both.iter().filter(|(later, earlier)| later.is_static || earlier.is_some());
    let in_world: HashSet<i64> = in_world.map(|(later, _)| later.id).collect();
    let newcomers =
        both.iter().filter(|(_, earlier)| earlier.is_none()).map(|(it, _)| (*it, stride(it)));
    let changes = pair.comings_and_goings().into_iter().map(|body| (body, 0)).chain(newcomers);
    let mut changes =
        changes.map(|(it, stride)| (it.pos, it.radius + stride.max(1000))).collect_vec();
    let mut updates = outcome.units.iter().peekable();

    let mut sorted = Vec::new();
    for (later, earlier) in both.iter().copied().filter(|(later, _)| !later.is_static) {
        let updated = updates.next_if(|it| it.id == later.id);
        let is_walking = later.mode == Some(Mode::Walking);
        let has_aim = match later.gate() {
            Some((target, _)) => target.is_none_or(|id| id != later.id && in_world.contains(&id)),
            None => !later.path().is_empty(),
        };
        let is_beside = |from: &Body| {
            changes.iter().any(|&(pos, far)| are_within(pos, from.pos, far + later.radius))
        };
        sorted.push((
            later,
            match (earlier, updated) {
                (None, _) => Err("first_tick"),
                (_, None) => Err("mode"),
                (Some(earlier), _) if is_beside(earlier) => Err("beside_a_change"),
                _ if is_walking && !has_aim => Err("no_aim"),
                (_, Some(updated)) => Ok(updated),
            },
        ));
        let may_hop = is_walking && later.mover == Mover::Jumper && later.path().len() == 1;
        if may_hop && updated.is_some_and(|it| it.nodes != later.path()) {
            changes.push((later.pos, later.radius + 1000));
        }
    }
    sorted
}

/// How far a new body can have been felt from where its first tick leaves it, beyond the two radii.
fn stride(body: &Body) -> i64 {
    match body.mode.filter(|_| !body.is_static) {
        Some(Mode::Knocked) => 5000,
        Some(Mode::Walking) => body.speed.unwrap_or(0) * 9 / 8 + 500,
        _ => 0,
    }
}

fn judgement(logged: &Body, law: &Updated, turn: Turn) -> Judgement {
    let is = |mode| logged.mode == Some(mode);
    let has_facing = logged.facing.is_some() && !is(Mode::Attacking);
    let fields = [true, has_facing, logged.offset.is_some(), logged.segment.is_some(), true];
    let overlaps = turn.shares + turn.static_shares;
    let situations = [
        overlaps == 0 && !turn.avoids,
        overlaps > 0,
        overlaps > 1,
        turn.static_shares > 0,
        turn.avoids,
        is(Mode::Deploying),
        is(Mode::Attacking),
        turn.replans,
        is(Mode::Held),
        logged.mover == Mover::Flyer,
    ];
    let listed =
        VOCABULARY.situations.iter().zip(situations).filter(|it| it.1).map(|it| Cow::from(*it.0));
    let own = logged.situations.iter().cloned().map(Cow::from);
    let log = law.as_logged(logged);
    let miss = || {
        Box::new(Miss { law: json!(law), log: json!(log), causes: causes(logged, law, &log, turn) })
    };
    Judgement {
        fields: fields.iter().positions(|&has| has).map(|at| 1 << at).sum(),
        situations: listed.chain(own).sorted().dedup().collect(),
        miss: (*law != log).then(miss),
    }
}

/// Whether two lists are different routes, and not one route of which more or less has been walked.
pub fn have_parted(law: &Updated, log: &Updated) -> bool {
    !law.nodes.starts_with(&log.nodes) && !log.nodes.starts_with(&law.nodes)
}

/// The fields in the order in which a turn works them out, since a wrong one makes later ones wrong.
fn causes(
    logged: &Body,
    law: &Updated,
    log: &Updated,
    turn: Turn,
) -> Vec<(&'static str, &'static str)> {
    let is_hop = logged.mover == Mover::Jumper && (law.nodes.len() == 1) != (log.nodes.len() == 1);
    let route = have_parted(law, log).then_some(if is_hop { "the river hop" } else { "the route" });
    let avoidance = if logged.charged { "avoidance while charged" } else { "avoidance" };
    let step = match () {
        () if turn.static_shares > 0 => "the push of a building",
        () if turn.shares > 0 => "the push between units",
        () if logged.mode != Some(Mode::Walking) => "a move of a unit that should stand",
        () if turn.avoids => "a step that avoidance turns",
        () => "a step with nothing near",
    };
    let rest = [
        ("offset", avoidance),
        ("pos", step),
        ("facing", "the facing"),
        ("nodes", "which nodes are left"),
        ("segment", "the segment"),
    ];
    route.map(|cause| ("nodes", cause)).into_iter().chain(rest).collect()
}
