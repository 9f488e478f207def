//! Battles with reloads: before every tick, so that nothing that a save loses can hide, or before a
//! few, so that what a restore leaves stale has time to show.

use itertools::Itertools;
use twinstep_reference::lanes::battle::Case;

use super::battle::{long_battle, short_battle};
use crate::laws::edges::rarely;
use crate::laws::lanes::kinds::layout::Layout;
use crate::{Draw, Scope, Unstructured};

/// About the most cells and bodies that the saves of one case hold between them.
const SAVED: usize = 50_000;
/// What a body costs a save, in cells.
const BODY: usize = 100;

/// Makes a valid battle with reloads, within the scope.
pub fn reloaded_battle(u: &mut Unstructured, scope: &Scope) -> Case {
    let battle =
        if rarely(u, scope, 25) { long_battle(u, scope) } else { short_battle(u, scope, 1) };
    let spawns = battle.script.iter().filter(|event| event.action.is_spawn()).count();
    let most = (SAVED / (battle.cells() + BODY * spawns)).max(3);
    let last = battle.ticks - 1;
    let reloads = match u.int(0..=7) {
        0..=2 => {
            // Where not every tick can be afforded, the last ones have the most behind them.
            (0..=last).rev().take(most).collect()
        }
        3 => {
            let (first, period) = (u.int(0..=last), u.int(2..=7));
            (first..=last).step_by(period).take(most).collect()
        }
        _ => (0..u.int(1..=3)).map(|_| awkward_tick(u, &battle)).collect_vec(),
    };
    let reloads = reloads.into_iter().filter(|&tick| tick <= last).sorted().dedup().collect();
    Case { reloads, ..battle }
}

/// Any tick, or one that has an event or closely follows one.
fn awkward_tick(u: &mut Unstructured, battle: &Case) -> i64 {
    let event = battle.script.get(u.int(0..=battle.script.len().max(1) - 1));
    match event.filter(|event| event.tick > 0 && event.tick < battle.ticks) {
        Some(event) => event.tick + u.pick(&[0, 1, 1, 2, 4]),
        None => u.int(0..=battle.ticks - 1),
    }
}
