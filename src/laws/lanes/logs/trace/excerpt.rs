//! Cutting a frame pair down to the bodies that matter to one unit's miss.
//!
//! The engine that wrote the log cannot be asked again, so this is not shrinking. A body goes only if
//! the law's answer stays just as it is, and the body is too far off for the engine to have felt it.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use twinstep_reference::lanes::centre;
use twinstep_reference::lanes::trace::{self, Body, Mode, Pair, Sight};

use super::judge::{are_within, have_parted, judge};
use crate::audit::UnitTick;
use crate::laws::lanes::kinds::layout::Layout;

/// Each try judges the whole pair, so a great crowd is cut only so far.
const MOST_TRIES: usize = 200;
/// How far beyond the two radii a body may have been felt, or have lain on a route.
const MARGIN: i64 = 600;

pub fn cut_down(pair: &Pair, id: i64) -> Pair {
    let is_miss = |it: &UnitTick| it.judgement.as_ref().is_ok_and(|it| it.miss.is_some());
    let misses = |pair: &Pair| {
        let misses = judge(pair, Sight::Updated).1.into_iter().filter(is_miss);
        HashMap::<_, _>::from_iter(misses.map(|it| (it.id, it)))
    };
    let (before, own) = (misses(pair), id as u64);
    let is_faithful = |cut: &Pair| {
        let after = misses(cut);
        after.get(&own) == before.get(&own)
            && after.iter().all(|(id, it)| before.get(id) == Some(it))
    };
    let mut cut = Pair { unit: Some(id), ..pair.clone() };
    let others = pair
        .earlier
        .iter()
        .chain(&pair.later.bodies)
        .map(|it| it.id)
        .unique()
        .filter(|&it| it != id);
    let (others, near) = (others.collect_vec(), near(pair, id));

    // A neighbour that is no longer judged needs none of its own neighbours.
    apply_to_most(&mut cut, &others, is_faithful, |pair, ids| {
        let units = pair.later.bodies.iter_mut().filter(|it| ids.contains(&it.id));
        let updated = units
            .filter(|it| matches!(it.mode, Some(Mode::Walking | Mode::Deploying | Mode::Held)));
        updated.for_each(|unit| unit.mode = Some(Mode::Other));
    });
    let far = others.into_iter().filter(|it| !near.contains(it)).collect_vec();
    apply_to_most(&mut cut, &far, is_faithful, |pair, ids| {
        pair.earlier.retain(|it| !ids.contains(&it.id));
        pair.later.bodies.retain(|it| !ids.contains(&it.id));
    });
    cut
}

/// Makes a change to as many of `ids` as it can, halving any lot for which it cannot.
fn apply_to_most(
    pair: &mut Pair,
    ids: &[i64],
    is_faithful: impl Fn(&Pair) -> bool,
    change: impl Fn(&mut Pair, &HashSet<i64>),
) {
    let mut lots = std::collections::VecDeque::from([ids]);
    for _ in 0..MOST_TRIES {
        let Some(lot) = lots.pop_front() else { return };
        let changed = pair.with(|pair| change(pair, &lot.iter().copied().collect()));
        if is_faithful(&changed) {
            *pair = changed;
        } else if lot.len() > 1 {
            lots.extend(<[_; 2]>::from(lot.split_at(lot.len() / 2)));
        }
    }
}

/// The bodies that the engine may have taken into account, whatever the law makes of them.
fn near(pair: &Pair, id: i64) -> HashSet<i64> {
    let all = || pair.earlier.iter().chain(&pair.later.bodies);
    let (own, law) =
        (all().filter(|it| it.id == id).collect_vec(), trace::run(pair, Sight::Updated, &mut ()));
    let law = law.units.iter().find(|it| it.id == id);
    let routes = law.zip(own.last()).map(|(law, logged)| [law.clone(), law.as_logged(logged)]);
    let routes = routes.filter(|[law, log]| have_parted(law, log)).into_iter().flatten();
    let nodes = routes.flat_map(|it| it.nodes).map(centre).collect_vec();
    let is_felt = |body: &Body| {
        own.iter().any(|it| are_within(it.pos, body.pos, it.radius + body.radius + MARGIN))
    };
    let is_on_a_route = |body: &Body| {
        nodes.iter().any(|&node| are_within(node, body.pos, body.radius * 3 / 2 + MARGIN))
    };
    let changes = pair.comings_and_goings().into_iter().filter(|it| it.is_static);
    all()
        .filter(|it| is_felt(it) || it.is_static && is_on_a_route(it))
        .chain(changes)
        .map(|it| it.id)
        .collect()
}
