//! Changes to a finished battle that leave its story as it is, and give its bodies awkward numbers.

use itertools::Itertools;
use twinstep_reference::lanes::Building;
use twinstep_reference::lanes::battle::{Action, Case, Event, Unit};
use twinstep_reference::lanes::limits::ID;

use crate::laws::lanes::Battle;
use crate::{Draw, Kind, Scope, Unstructured};

/// Every place where the script names a body.
fn mentions(case: &mut Case) -> impl Iterator<Item = &mut i64> {
    case.script.iter_mut().flat_map(|Event { id, action, .. }| {
        let targets = match action {
            Action::Unit(Unit { targets, .. }) | Action::Targets { targets } => &mut targets[..],
            _ => &mut [],
        };
        targets.iter_mut().chain([id])
    })
}

/// Ids that the script does not name.
fn unused(case: &mut Case) -> impl Iterator<Item = i64> + use<> {
    let named = mentions(case).map(|id| *id).collect_vec();
    (1000..).filter(move |id| !named.contains(id))
}

/// Gives an id that code takes for "none" to a body that is removed, or else to one that is often named.
pub fn make_one_special(u: &mut Unstructured, case: &mut Case) {
    let removals = case.script.iter().filter(|event| event.action == Action::Remove);
    let mut ids = removals.map(|event| event.id).collect_vec();
    if ids.is_empty() || u.chance(1, 3) {
        ids = mentions(case).map(|id| *id).collect();
    }
    let Some(&chosen) = ids.get(u.int(0..=ids.len().max(1) - 1)) else { return };
    let special = u.pick(&[0, 0, 0, *ID.end(), 0xFFFF]);
    for id in mentions(case).filter(|id| [chosen, special].contains(id)) {
        *id = chosen + special - *id;
    }
}

/// Has so many units come and go first that a byte which counts spawns wraps within the story.
pub fn after_many_spawns(u: &mut Unstructured, case: &mut Case, scope: &Scope) {
    let spawns = case.script.iter().filter(|event| event.action.is_spawn()).count();
    let count = 256_usize.saturating_sub(u.int(1..=spawns.max(2) - 1));
    let visits = unused(case).take(count).flat_map(|id| {
        let visitor = Action::Unit(Unit::new(0, [250, 250], 500, 60));
        [Event::new(0, id, visitor), Event::new(0, id, Action::Remove)]
    });
    let mut longer = case.clone();
    longer.script.splice(..0, visits);
    if longer.validate().is_ok() && Battle::fits(&longer, scope) >= Battle::fits(case, scope) {
        *case = longer;
    }
}

/// Puts up so many tiny buildings first that the story's bodies lie about a power of two in any list.
pub fn after_many_buildings(u: &mut Unstructured, case: &mut Case) {
    let count = u.pick(&[32, 64, 128, 256, 256, 512]) - u.int(0..=3);
    let pos = [case.board.width(), case.board.height()].map(|extent| u.pick(&[1, extent - 1]));
    let huts = unused(case).take(count);
    case.script.splice(
        ..0,
        huts.map(|id| Event::new(0, id, Action::Building(Building::new(id % 2, pos, 1)))),
    );
}
