//! The passes of the kinds `battle` and `reloaded-battle`.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use twinstep_reference::lanes::battle::{Action, Case, Event, Frame, Unit};
use twinstep_reference::lanes::{Building, Mover};

use super::fields::{self, Reset, reset};
use super::{Shrinkable, board, places, without_stretches};
use crate::Kind;
use crate::laws::cuts::{cuts_of, halvings};
use crate::laws::lanes::Battle;
use crate::laws::lanes::kinds::layout::Layout;
use crate::laws::lanes::kinds::twin;
use crate::moves::{Moves, Pass, Site, Size, stretches};

/// Passes that make an offer for each event wait until no more than this many are left.
const FEW_EVENTS: usize = 12;

/// The reloads go last. While there are many, one is still in the right tick after events have moved.
pub fn passes() -> Vec<Pass<Case>> {
    macro_rules! passes {
        ($($name:literal: $pass:expr,)*) => {
            [$(Pass { name: $name, moves: |case, site| keeping_reloads(case, site, $pass) }),*]
        };
    }
    let of_script = passes! {
        "cut ticks": cut_ticks,
        "keep the unit's story": keep_story,
        "drop events": |case, _| without_stretches(case, |case| &mut case.script),
        "start later": start_later,
        "move events earlier": move_earlier,
        "fold events into spawns": fold_events,
        "drop targets": drop_targets,
        "drop events, given more time": drop_with_more_time,
        "reset rules": fields::reset_rules,
        "simplify units": simplify_units,
        "reset fields": fields::reset_fields,
        "use the standard board": board::standard_board,
        "close gaps": places::close_gaps,
        "crop the board": board::crop_board,
        "flatten terrain": board::flatten_terrain,
        "make numbers plain": fields::plain_numbers,
        "move together": places::move_together,
        "move singly": places::move_singly,
        "round numbers": fields::round_numbers,
        "tidy the script": tidy,
    };
    let of_reloads = [
        Pass {
            name: "drop reloads",
            moves: |case: &Case, _| without_stretches(case, |case| &mut case.reloads),
        },
        Pass { name: "reload later", moves: reload_later },
    ];
    of_script.into_iter().chain(of_reloads).collect()
}

/// Where a move changes the battle's length it may have cut either end, so the reloads are offered
/// both ways.
fn keeping_reloads(
    case: &Case,
    site: Site,
    pass: fn(&Case, Site) -> Moves<'_, Case>,
) -> Moves<'_, Case> {
    Box::new(pass(case, site).flat_map(move |moved| {
        let shifted = |by: i64| {
            let reloads = case.reloads.iter().map(|tick| tick + by);
            reloads.filter(|tick| (0..moved.ticks).contains(tick)).collect_vec()
        };
        let lists = [0, (moved.ticks - case.ticks).min(0)].map(shifted).into_iter().dedup();
        lists.map(move |reloads| Case { reloads, ..moved.clone() })
    }))
}

/// Brings the last reload toward the bad tick, so that the ticks between can then be cut.
fn reload_later(case: &Case, _: Site) -> Moves<'_, Case> {
    Box::new(case.reloads.iter().position_max().into_iter().flat_map(move |last| {
        let steps = halvings(case.ticks - 1 - case.reloads[last]);
        steps.map(move |step| case.with(|case| case.reloads[last] += step))
    }))
}

/// The shared measure; then how late the events are, how large the ids, and whether it is sorted;
/// then how many reloads there are, and how long before the end.
pub fn size(case: &Case) -> Size {
    let ticks = case.script.iter().map(|event| event.tick as u64);
    let ids = case.script.iter().map(|event| event.id as u64).sum();
    let mut size = super::size(case);
    size.extend([ticks.clone().sum(), ids, u64::from(!ticks.is_sorted())]);
    let early = case.reloads.iter().map(|&tick| case.ticks.abs_diff(tick)).sum();
    size.extend([case.reloads.len() as u64, early]);
    size
}

impl Shrinkable for Case {
    const KEEPS_STANDARD_BOARD: bool = true;

    fn bulk(&self) -> [usize; 3] {
        let targets = self.script.iter().map(|event| targets(event).len()).sum();
        [self.script.len(), self.ticks as usize, targets]
    }

    fn resets(&mut self) -> Vec<Reset<'_>> {
        let mut resets = Vec::new();
        for event in &mut self.script {
            match &mut event.action {
                Action::Building(building) => resets.push(reset(&mut building.mass, 0)),
                Action::Unit(unit) => {
                    let default = Unit::new(unit.side, unit.pos, unit.radius, unit.speed);
                    resets.extend([
                        reset(&mut unit.mass, default.mass),
                        reset(&mut unit.range, default.range),
                        reset(&mut unit.continuous, default.continuous),
                        reset(&mut unit.mover, default.mover),
                        reset(&mut unit.jump_speed, default.jump_speed),
                        reset(&mut unit.stop_ms, default.stop_ms),
                        reset(&mut unit.wait_ms, default.wait_ms),
                        reset(&mut unit.deploy_ms, default.deploy_ms),
                        reset(&mut unit.tunnel, default.tunnel),
                    ]);
                }
                _ => {}
            }
        }
        resets.into_iter().flatten().collect()
    }
}

fn targets(event: &Event) -> &[i64] {
    match &event.action {
        Action::Unit(Unit { targets, .. }) | Action::Targets { targets } => targets,
        _ => &[],
    }
}

fn targets_mut(event: &mut Event) -> Option<&mut Vec<i64>> {
    match &mut event.action {
        Action::Unit(Unit { targets, .. }) | Action::Targets { targets } => Some(targets),
        _ => None,
    }
}

/// The indices of the events, once there are few.
fn few_events(case: &Case) -> std::ops::Range<usize> {
    0..if case.script.len() <= FEW_EVENTS { case.script.len() } else { 0 }
}

fn ending_at(case: &Case, ticks: i64) -> Case {
    case.with(|case| {
        case.ticks = ticks;
        case.script.retain(|event| event.tick < ticks);
    })
}

/// Ends with the first bad tick. A crash names none, so for a crash the end is searched for.
fn cut_ticks(case: &Case, site: Site) -> Moves<'_, Case> {
    match site.frame {
        Some(frame) => Box::new([ending_at(case, case.ticks.min(frame as i64 + 1))].into_iter()),
        None => Box::new(halvings(case.ticks).map(|cut| ending_at(case, case.ticks - cut))),
    }
}

/// Only the events about the unit that differs; then those about its targets too.
fn keep_story(case: &Case, site: Site) -> Moves<'_, Case> {
    Box::new(site.unit.into_iter().flat_map(move |unit| {
        let unit = unit as i64;
        let own = case.script.iter().filter(|event| event.id == unit);
        let with_targets: HashSet<i64> = own.flat_map(targets).copied().chain([unit]).collect();
        [HashSet::from([unit]), with_targets]
            .map(|cast| case.with(|case| case.script.retain(|event| cast.contains(&event.id))))
    }))
}

/// The battle without its first `cut` ticks: each unit appears where `reached` has it, and what
/// happened before happens at once. Paths and offsets are lost, which most faults survive.
fn started_later(case: &Case, cut: i64, reached: &Frame) -> Case {
    let places: HashMap<_, _> = reached.iter().map(|unit| (unit.id, unit.pos)).collect();
    case.with(|case| {
        case.ticks -= cut;
        case.script.sort_by_key(|event| event.tick);
        for event in &mut case.script {
            let elapsed = (cut - event.tick).max(0);
            match &mut event.action {
                Action::Unit(unit) => {
                    unit.pos = places.get(&event.id).copied().unwrap_or(unit.pos);
                    unit.deploy_ms = (unit.deploy_ms - 50 * elapsed).max(0);
                }
                Action::Buff { ticks, .. } => *ticks = (*ticks - elapsed).max(1),
                _ => {}
            }
            event.tick = (event.tick - cut).max(0);
        }
    })
}

fn start_later(case: &Case, _: Site) -> Moves<'_, Case> {
    let cuts = cuts_of(case.ticks).unique().collect_vec();
    let mut observer = ();
    let frames = Battle::reference(case, &mut observer).into_iter().zip(1..);
    let mut reached: HashMap<i64, Frame> = frames
        .filter(|(_, ticks)| cuts.contains(ticks))
        .map(|(frame, ticks)| (ticks, frame))
        .collect();
    Box::new(
        cuts.into_iter()
            .filter_map(move |cut| Some(started_later(case, cut, &reached.remove(&cut)?))),
    )
}

/// Shortens each quiet spell, with all that follows it; then moves single events back to an earlier one.
fn move_earlier(case: &Case, _: Site) -> Moves<'_, Case> {
    let ticks = case.script.iter().map(|event| event.tick).chain([0]).sorted().dedup();
    let together = ticks.tuple_windows().flat_map(move |(before, after)| {
        [after - before].into_iter().chain(halvings(after - before - 1)).map(move |cut| {
            case.with(|case| {
                case.ticks -= cut;
                let later = case.script.iter_mut().filter(|event| event.tick >= after);
                later.for_each(|event| event.tick -= cut);
            })
        })
    });
    let singly = few_events(case).flat_map(move |index| {
        halvings(case.script[index].tick)
            .map(move |cut| case.with(|case| case.script[index].tick -= cut))
    });
    Box::new(together.chain(singly))
}

/// Gives a unit from the start the targets that an event gives it.
fn fold_events(case: &Case, _: Site) -> Moves<'_, Case> {
    Box::new(few_events(case).filter_map(move |index| {
        let Event { id, action: Action::Targets { targets }, .. } = &case.script[index] else {
            return None;
        };
        let mut folded = case.clone();
        folded.script.remove(index);
        let spawn =
            folded.script.iter_mut().find(|event| event.id == *id && event.action.is_spawn());
        targets_mut(spawn?)?.clone_from(targets);
        Some(folded)
    }))
}

/// Drops the targets that never appear, and then stretches of each list.
fn drop_targets(case: &Case, _: Site) -> Moves<'_, Case> {
    let spawns = case.script.iter().filter(|event| event.action.is_spawn());
    let spawned: HashSet<i64> = spawns.map(|event| event.id).collect();
    let real = case.with(|case| {
        for targets in case.script.iter_mut().filter_map(targets_mut) {
            targets.retain(|id| spawned.contains(id));
        }
    });
    let shorter = few_events(case).flat_map(move |index| {
        stretches(targets(&case.script[index]).len()).unique().map(move |gap| {
            case.with(|case| drop(targets_mut(&mut case.script[index]).map(|list| list.drain(gap))))
        })
    });
    Box::new([real].into_iter().chain(shorter))
}

/// The battle without an event. Those who went after what it spawned go after `heir`.
fn without_event(case: &Case, index: usize, heir: Option<i64>) -> Case {
    case.with(|case| {
        let gone = case.script.remove(index).id;
        let targets = case.script.iter_mut().filter_map(targets_mut).flatten();
        targets.filter(|id| **id == gone).for_each(|id| *id = heir.unwrap_or(gone));
    })
}

/// Without an event the fault often comes later, or needs another body to stand in as the target.
fn drop_with_more_time(case: &Case, _: Site) -> Moves<'_, Case> {
    Box::new(few_events(case).rev().flat_map(move |index| {
        let gone = &case.script[index];
        let wanted =
            gone.action.is_spawn() && case.script.iter().flat_map(targets).contains(&gone.id);
        let others = case
            .script
            .iter()
            .filter(move |event| wanted && event.action.is_spawn() && event.id != gone.id);
        [None].into_iter().chain(others.map(|event| Some(event.id))).map(move |heir| Case {
            ticks: 2 * case.ticks + 40,
            ..without_event(case, index, heir)
        })
    }))
}

/// The twin; then each unit with every default, as a building, or as a walker that does not stomp.
fn simplify_units(case: &Case, _: Site) -> Moves<'_, Case> {
    let simpler = few_events(case).flat_map(move |index| {
        let Action::Unit(unit) = &case.script[index].action else { return Vec::new() };
        let Unit { side, pos, radius, speed, .. } = *unit;
        let offers = [
            Action::Building(Building::new(side, pos, radius)),
            Action::Unit(Unit {
                targets: unit.targets.clone(),
                ..Unit::new(side, pos, radius, speed)
            }),
            Action::Unit(Unit { mover: Mover::Walker, stop_ms: 0, wait_ms: 0, ..unit.clone() }),
        ];
        offers.map(|action| case.with(|case| case.script[index].action = action)).to_vec()
    });
    Box::new(twin::of_battle(case).map(|twin| twin.case).into_iter().chain(simpler))
}

/// Sorts the script and numbers the ids from 1; or, as a knockback may need, keeping their parity.
fn tidy(case: &Case, _: Site) -> Moves<'_, Case> {
    let sorted = case.with(|case| case.script.sort_by_key(|event| event.tick));
    let named =
        sorted.script.iter().map(|event| &event.id).chain(sorted.script.iter().flat_map(targets));
    let ranks: HashMap<i64, i64> = named.copied().unique().zip(1..).collect();
    let renumbered = |new_id: &dyn Fn(i64) -> i64| {
        sorted.with(|case| {
            for event in &mut case.script {
                event.id = new_id(event.id);
                targets_mut(event).into_iter().flatten().for_each(|id| *id = new_id(*id));
            }
        })
    };
    let offers = [renumbered(&|id| ranks[&id]), renumbered(&|id| 2 * ranks[&id] - id % 2)];
    Box::new(offers.into_iter().chain([sorted]))
}
