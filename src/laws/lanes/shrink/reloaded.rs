//! The passes of the kind `reloaded-battle`: a battle's, and two for the reloads.

use itertools::Itertools;
use twinstep_reference::lanes::battle;
use twinstep_reference::lanes::reloaded::Case;

use super::battle::Scripted;
use crate::moves::{Moves, Pass, Site, Size, stretches};

/// The reloads go last. While there are many, one is still in the right tick after events have moved.
pub fn passes() -> Vec<Pass<Case>> {
    let mut passes = super::battle::passes();
    passes.push(Pass { name: "drop reloads", moves: drop_reloads });
    passes.push(Pass { name: "reload later", moves: reload_later });
    passes
}

/// The battle's measure; then how many reloads there are, and how long before the end.
pub fn size(case: &Case) -> Size {
    let early = case.reloads.iter().map(|&tick| case.battle.ticks.abs_diff(tick)).sum();
    let mut size = super::battle::size(&case.battle);
    size.extend([case.reloads.len() as u64, early]);
    size
}

impl Scripted for Case {
    /// Where a move changes the battle's length it may have cut either end, so both are offered.
    fn offers(
        &self,
        site: Site,
        pass: fn(&battle::Case, Site) -> Moves<'_, battle::Case>,
    ) -> Moves<'_, Self> {
        Box::new(pass(&self.battle, site).flat_map(move |battle| {
            let ticks = battle.ticks;
            let shifted = move |by: i64| {
                let reloads = self.reloads.iter().map(|tick| tick + by);
                reloads.filter(|tick| (0..ticks).contains(tick)).collect_vec()
            };
            let lists = [0, (ticks - self.battle.ticks).min(0)].map(shifted).into_iter().dedup();
            lists.map(move |reloads| Self { battle: battle.clone(), reloads })
        }))
    }
}

fn with_reloads(case: &Case, change: impl FnOnce(&mut Vec<i64>)) -> Case {
    let mut copy = case.clone();
    change(&mut copy.reloads);
    copy
}

fn drop_reloads(case: &Case, _: Site) -> Moves<'_, Case> {
    let gaps = stretches(case.reloads.len()).unique();
    Box::new(gaps.map(|gap| with_reloads(case, |reloads| drop(reloads.drain(gap)))))
}

/// Brings the last reload toward the bad tick, so that the ticks between can then be cut.
fn reload_later(case: &Case, _: Site) -> Moves<'_, Case> {
    let Some(last) = case.reloads.iter().position_max() else { return Box::new([].into_iter()) };
    let steps = super::battle::halvings(case.battle.ticks - 1 - case.reloads[last]);
    Box::new(steps.map(move |step| with_reloads(case, |reloads| reloads[last] += step)))
}
