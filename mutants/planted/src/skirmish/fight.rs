//! The kind `skirmish`: the script (5.1), over a pool of slots.

use std::collections::HashMap;

use super::case::{Fight, Recruit, Rock};
use super::density::Density;
use super::router::Router;
use super::separation::{Snapshot, Spot};
use super::unit::{Scene, Unit};
use crate::fault::Fault;
use crate::json::Out;

#[derive(Default)]
struct Pool {
    units: Vec<Unit>,
    free: Vec<usize>,
    by_id: HashMap<u32, usize>,
    /// The slots in use, in the case's order.
    present: Vec<usize>,
}

impl Pool {
    fn muster(&mut self, recruits: &[Recruit], tick: u32) {
        if !recruits.iter().any(|recruit| recruit.from == tick || recruit.until == Some(tick)) {
            return;
        }
        for recruit in recruits.iter().filter(|recruit| recruit.until == Some(tick)) {
            self.free.extend(self.by_id.remove(&recruit.id));
        }
        for recruit in recruits.iter().filter(|recruit| recruit.from == tick) {
            let slot = self.free.pop().unwrap_or_else(|| {
                self.units.push(Unit::default());
                self.units.len() - 1
            });
            self.units[slot].respawn(recruit);
            self.by_id.insert(recruit.id, slot);
        }
        self.present =
            recruits.iter().filter_map(|recruit| self.by_id.get(&recruit.id).copied()).collect();
    }
}

pub fn fight(router: &mut Router, mut case: Fight, out: &mut Out) {
    case.orders.sort_by_key(|order| order.tick);
    let mut orders = case.orders.iter().peekable();
    let (mut pool, mut snapshot, mut barriers_changed) = (Pool::default(), Snapshot::default(), 0);
    let mut density = case.body_routing.then(|| Density::new(case.arena));
    out.raw("{\"frames\":").list(0..case.ticks, |out, tick| {
        pool.muster(&case.units, tick);
        if tick == 0
            || case
                .barriers
                .iter()
                .any(|barrier| barrier.from == tick || barrier.until == Some(tick))
        {
            let untold = Fault::EmptySideStopsNews.on()
                && pool.present.iter().all(|&slot| pool.units[slot].side == 1);
            if !untold {
                barriers_changed = tick;
            }
            let standing =
                case.rocks.iter().chain(&case.barriers).filter(|rock| rock.stands_in(tick));
            router.set_scene(case.arena, standing.map(Rock::footprint), tick > 0);
        }
        while let Some(order) = orders.next_if(|order| order.tick == tick) {
            if let Some(&slot) = pool.by_id.get(&order.id) {
                pool.units[slot].order(order.goal, tick);
            }
        }
        let present = pool.present.iter().map(|&slot| &pool.units[slot]);
        snapshot.take(
            case.arena,
            present.map(|unit| Spot {
                id: unit.id,
                side: unit.side,
                pos: unit.pos,
                from: unit.from,
            }),
        );
        if let Some(density) = density.as_mut().filter(|_| tick % 4 == 0) {
            density.empty();
            snapshot.spots.iter().for_each(|spot| density.stamp(spot.pos));
        }
        let (steering_only, density) = (case.steering_only, density.as_ref());
        let scene = Scene { tick, barriers_changed, steering_only, density, snapshot: &snapshot };
        out.list(&pool.present, |out, &slot| {
            let unit = &mut pool.units[slot];
            let replanned = unit.update(router, &scene);
            out.raw("{\"id\":").int(unit.id.into()).raw(",\"replanned\":").flag(replanned);
            out.raw(",\"corners\":").points(unit.corners.iter().rev().copied());
            out.raw(",\"pos\":").point(unit.pos).raw(",\"parked\":").flag(unit.parked).raw("}");
        });
    });
    out.raw("}");
}
