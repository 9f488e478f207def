//! One unit's tick (5.2 to 5.6).

use super::case::Recruit;
use super::density::Density;
use super::router::Router;
use super::separation::Snapshot;
use super::sight::clear;
use crate::fault::Fault;
use crate::math::{V, ZERO, v};

/// What every unit sees in a tick.
pub struct Scene<'a> {
    pub tick: u32,
    /// The last tick in which a barrier came or went.
    pub barriers_changed: u32,
    pub steering_only: bool,
    pub density: Option<&'a Density>,
    pub snapshot: &'a Snapshot,
}

#[derive(Clone, Copy)]
struct Plan {
    tick: u32,
    goal: V,
    failed: bool,
}

#[derive(Default)]
pub struct Unit {
    pub id: u32,
    pub side: u8,
    pub pos: V,
    pub from: u32,
    /// Last first, so that passing one is a pop.
    pub corners: Vec<V>,
    pub parked: bool,
    goal: V,
    speed: i64,
    phase: u32,
    shift: i64,
    plan: Option<Plan>,
    gain: i64,
    stalls: u32,
    /// The goal as the last tick left it, and whether it had arrived in that tick.
    last: Option<(V, bool)>,
    /// The tick in which it last parked.
    parked_at: u32,
}

impl Unit {
    /// Makes a new unit in this slot, keeping the slot's buffer.
    pub fn respawn(&mut self, recruit: &Recruit) {
        let hash = u64::from(recruit.id.wrapping_mul(1_640_531_527));
        if !Fault::SlotKeepsCorners.on() {
            self.corners.clear();
        }
        *self = Unit {
            id: recruit.id,
            side: recruit.side,
            pos: recruit.pos,
            from: recruit.from,
            corners: std::mem::take(&mut self.corners),
            goal: recruit.goal.unwrap_or(recruit.pos),
            speed: recruit.speed.unwrap_or(1000),
            phase: ((hash * 6) >> 32) as u32,
            shift: (hash % 12001) as i64 - 6000,
            stalls: if Fault::SlotKeepsStalls.on() { self.stalls } else { 0 },
            ..Unit::default()
        };
    }

    pub fn order(&mut self, goal: V, tick: u32) {
        if goal != self.goal {
            self.goal = goal;
            let late =
                Fault::ParkingOutlivesOrder.on() && self.parked && self.parked_at + 1 == tick;
            self.refresh();
            self.parked = late;
        }
    }

    /// Returns whether it replanned.
    pub fn update(&mut self, router: &mut Router, scene: &Scene) -> bool {
        let (old_goal, had_arrived) = self.last.unwrap_or((self.goal, false));
        let near = |goal: V| (goal - self.pos).len() <= 1000;
        let arrived =
            near(self.goal) || Fault::ArrivalBeatsOrder.on() && !had_arrived && near(old_goal);
        self.last = Some((self.goal, arrived));
        if arrived {
            self.refresh();
            self.corners.clear();
            self.step(router, scene, ZERO);
            return false;
        }
        let clock = if Fault::StaggerClockWraps.on() { scene.tick & 1023 } else { scene.tick };
        let replans = !scene.steering_only
            && (self.drifted() || clock % 6 == self.phase && self.is_due(router, scene));
        if replans {
            let noted =
                if Fault::PlanNotesOldGoal.on() && !self.drifted() { old_goal } else { self.goal };
            self.replan(router, scene, noted);
        }
        if !self.parked || clock % 12 == self.phase {
            self.pass_corners(router);
            self.advance(router, scene);
        }
        replans
    }

    fn refresh(&mut self) {
        (self.gain, self.stalls, self.parked) = (0, 0, false);
    }

    fn aim(&self) -> V {
        self.corners.last().copied().unwrap_or(self.goal)
    }

    /// The corner after this one, or the goal.
    fn after(&self, corner: usize) -> V {
        corner.checked_sub(1).map_or(self.goal, |next| self.corners[next])
    }

    fn drifted(&self) -> bool {
        let plan = self.plan.filter(|plan| !(Fault::PlanAtTickZero.on() && plan.tick == 0));
        plan.is_some_and(|plan| (self.goal - plan.goal).len() > 9000)
    }

    fn is_due(&self, router: &Router, scene: &Scene) -> bool {
        let Some(plan) = self.plan else { return true };
        let age =
            (scene.tick - plan.tick) & if Fault::PlanAgeInAByte.on() { 255 } else { u32::MAX };
        let seen = plan.tick + u32::from(Fault::PlanHidesNextBarrier.on());
        age >= 6
            && (plan.failed
                || scene.density.is_some()
                || scene.barriers_changed > seen
                || !clear(&router.footprints, self.pos, self.aim()))
    }

    fn replan(&mut self, router: &mut Router, scene: &Scene, noted: V) {
        let friends =
            scene.snapshot.spots.iter().filter(|spot| spot.side == self.side && spot.id != self.id);
        let unlisted = Fault::PlanMissesNewFriend.on() && self.from < scene.tick;
        let friends = friends.filter(|spot| !(unlisted && spot.from == scene.tick));
        let answer =
            router.request(self.pos, self.goal, scene.density, friends.map(|spot| spot.pos));
        self.plan = Some(Plan { tick: scene.tick, goal: noted, failed: answer.corners.is_empty() });
        self.corners.clear();
        self.corners.extend(answer.corners.iter().rev().skip(1));
        let mut before = self.pos;
        for i in (0..self.corners.len()).rev() {
            let d = self.corners[i] - before;
            let shifted = self.corners[i] + v(-d.y, d.x).scale(self.shift);
            if shifted.within(router.arena.size())
                && clear(&router.footprints, before, shifted)
                && clear(&router.footprints, shifted, self.after(i))
            {
                self.corners[i] = shifted;
            }
            before = self.corners[i];
        }
    }

    fn pass_corners(&mut self, router: &Router) {
        while let Some(&corner) = self.corners.last()
            && (corner - self.pos).len() <= 12000
            && clear(&router.footprints, self.pos, self.after(self.corners.len() - 1))
        {
            self.corners.pop();
        }
    }

    /// Seeks the aim, and parks or resumes by how much closer that came.
    fn advance(&mut self, router: &Router, scene: &Scene) {
        let aim = self.aim();
        let far = (aim - self.pos).len();
        let pace = if self.corners.is_empty() && far < 8000 {
            self.speed * far / 8000
        } else {
            self.speed.min(far)
        };
        self.step(router, scene, (aim - self.pos).scale(pace));
        let closer = far - (aim - self.pos).len();
        if closer + if self.parked { 0 } else { self.gain } > 0 {
            self.refresh();
        } else if !self.parked {
            self.gain += closer;
            self.stalls += 1;
            let woken = Fault::BarrierPutsOffParking.on() && scene.barriers_changed == scene.tick;
            if self.stalls >= 14 && !woken {
                (self.parked, self.parked_at) = (true, scene.tick);
            }
        }
    }

    fn step(&mut self, router: &Router, scene: &Scene, seek: V) {
        let (pos, size) = (self.pos, router.arena.size());
        let mut s = seek + scene.snapshot.shares(self.id, pos);
        if s == ZERO {
            return;
        }
        if s.len() > self.speed {
            s = s.scale(self.speed);
        }
        let to = v((pos.x + s.x).clamp(0, size.x - 1), (pos.y + s.y).clamp(0, size.y - 1));
        let mut tries = [to, v(to.x, pos.y), v(pos.x, to.y)];
        if (to.x - pos.x).abs() < (to.y - pos.y).abs() {
            tries.swap(1, 2);
        }
        let open =
            |&end: &V| router.footprints.iter().all(|rock| !rock.cuts(pos, end) || rock.holds(pos));
        self.pos = tries.into_iter().find(open).unwrap_or(pos);
    }
}
