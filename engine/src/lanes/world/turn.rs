//! One unit's update in the move pass, worked out in its own frame.

use super::buffs;
use super::knockback::{Knockback, PACE_DROP, nearest_land};
use super::unit::{Feat, Mode, Stats, Target, Tunnel, Unit};
use crate::lanes::contact::{Avoidance, Body, Layer, MAX_STEP, Neighbours, Stride, has_reached};
use crate::lanes::geometry::{Cell, Vec2};
use crate::lanes::route::{Approach, Boxes, Ground, Mover, Planner};

const TICK_MS: i32 = 50;

pub(super) struct Turn<'a> {
    pub unit: &'a mut Unit,
    pub index: usize,
    pub bodies: &'a mut [Body],
    pub ground: Ground<'a>,
    /// The last tick's boxes, if the buildings of the unit's side changed in this one.
    pub previous_boxes: Option<&'a Boxes>,
    pub planner: &'a mut Planner,
    pub neighbours: &'a mut Neighbours,
}

impl Turn<'_> {
    #[inline]
    pub fn run(mut self) {
        let mode = self.unit.state.mode;
        match self.unit.state.feat {
            Some(Feat::Tunnel(tunnel)) => self.dig(tunnel),
            Some(Feat::Hop) => self.leap(),
            Some(Feat::Knockback(knockback)) => self.reel(knockback),
            None if mode == Mode::Walking => self.walk(),
            None => {
                let push = self.jostle(mode == Mode::Deploying);
                self.stand(push);
            }
        }
        if mode != Mode::Tunnelling {
            self.unit.state.deploy_ms = (self.unit.state.deploy_ms - TICK_MS).max(0);
        }
        buffs::age(&mut self.unit.lists.buffs);
        self.neighbours.moved(self.bodies, self.index);
    }

    fn body(&mut self) -> &mut Body {
        &mut self.bodies[self.index]
    }

    fn pos(&self) -> Vec2 {
        self.ground.seat.point(self.bodies[self.index].pos)
    }

    fn put_at(&mut self, pos: Vec2) {
        self.body().pos = self.ground.seat.point(pos);
    }

    #[inline(always)]
    fn step(&mut self, stride: Stride) -> Vec2 {
        stride.take(&mut self.bodies[self.index], self.ground.seat)
    }

    fn stops_at_water(&self) -> bool {
        self.unit.state.deploy_ms > 0 && !self.unit.stats.flies()
    }

    /// The centre of the path's last node.
    fn next_centre(&self) -> Option<Vec2> {
        self.unit.lists.path.last().map(|node| node.centre())
    }

    /// Points the segment from the unit to its next node, or clears it if there is none.
    fn aim_segment(&mut self) {
        self.unit.state.segment =
            self.next_centre().map_or(Vec2::ZERO, |centre| (centre - self.pos()).dir());
    }

    /// Avoidance if the unit `avoids`, decay and separation. Returns the push.
    #[inline(always)]
    fn jostle(&mut self, avoids: bool) -> Vec2 {
        let waypoint = self.next_centre().filter(|_| self.unit.lists.path.len() >= 2);
        let avoidance = avoids.then_some(Avoidance { charged: self.unit.state.charged, waypoint });
        let touch = self.neighbours.touch(self.bodies, self.index, self.ground.seat, avoidance);
        if touch.drops_waypoint {
            self.unit.lists.path.pop();
        }
        self.body().decay_offset();
        touch.push
    }

    fn stand(&mut self, push: Vec2) {
        self.step(Stride {
            aim: self.pos(),
            speed: 0,
            push,
            stops_at_water: self.stops_at_water(),
        });
    }

    fn approach(&self, target: Target) -> Approach {
        Approach {
            from: self.pos(),
            target: self.ground.seat.point(self.bodies[usize::from(target.index)].pos),
            reach: self.unit.stats.reach(self.bodies[self.index].radius),
            mover: self.unit.stats.mover,
            target_flies: target.flies,
        }
    }

    /// The replan gate. Returns the unit's approach, unless it has no target or its request failed.
    fn replan(&mut self) -> Option<Approach> {
        let approach = self.approach(self.unit.state.target?);
        let goal = approach.goal(self.ground);
        let path = &mut self.unit.lists.path;
        let leads_to_goal = goal.is_some() && path.first() == goal.as_ref();
        if leads_to_goal && self.previous_boxes.is_none() {
            return Some(approach);
        }
        let answer = self.planner.walk(self.ground, approach.mover, approach.from.cell(), goal);
        let nodes = answer.unwrap_or_default();
        let old_path_serves =
            |before| !nodes.is_empty() && !boxes_matter(before, self.ground.boxes, path, nodes);
        if !(leads_to_goal && self.previous_boxes.is_some_and(old_path_serves)) {
            nodes.clone_into(path);
        }
        self.unit.state.segment = Vec2::ZERO;
        answer.map(|_| approach)
    }

    fn walk(&mut self) {
        let approach = self.replan();
        let push = self.jostle(true);
        let speed = self.walking_speed();
        if !self.unit.lists.path.is_empty() {
            self.follow_path(speed, push);
        } else if let Some(Approach { from, target, reach, .. }) = approach {
            let aim = target + (from - target).or(Vec2::new(0, 1)).scale(reach);
            self.step(Stride { push, ..Stride::toward(aim, speed) });
        } else {
            self.stand(push);
        }
    }

    /// This tick's speed. Advances a stomper's clock.
    fn walking_speed(&mut self) -> i32 {
        let Unit { stats: Stats { speed, stop_ms, wait_ms, .. }, ref mut state, ref lists } =
            *self.unit;
        if stop_ms == 0 {
            return buffs::apply(&lists.buffs, speed);
        }
        let period_ms = stop_ms + wait_ms;
        if !lists.path.is_empty() {
            state.stomp_clock_ms =
                (state.stomp_clock_ms + buffs::apply(&lists.buffs, 2 * TICK_MS) / 2) % period_ms;
            if state.stomp_clock_ms > stop_ms {
                return 0;
            }
        }
        buffs::apply(&lists.buffs, speed * period_ms / stop_ms)
    }

    fn follow_path(&mut self, mut speed: i32, mut push: Vec2) {
        while let Some(aim) = self.next_centre() {
            if self.unit.state.segment == Vec2::ZERO {
                self.aim_segment();
            }
            let pos = self.step(Stride { push, ..Stride::toward(aim, speed) });
            if has_reached(aim - pos, self.unit.state.segment) {
                self.unit.lists.path.pop();
                self.hop_if_at_water();
                self.aim_segment();
            }
            if speed <= MAX_STEP || self.unit.state.feat.is_some() {
                break;
            }
            (speed, push) = (speed - MAX_STEP, Vec2::ZERO);
        }
    }

    fn hop_if_at_water(&mut self) {
        let (seat, path) = (self.ground.seat, &mut self.unit.lists.path);
        if self.unit.stats.mover == Mover::Jumper
            && let [goal, .., next] = path[..]
            && seat.is_water(next)
        {
            path[0] = path.iter().copied().rfind(|&node| !seat.is_water(node)).unwrap_or(goal);
            path.truncate(1);
            self.unit.state.feat = Some(Feat::Hop);
            self.body().layer = Layer::Intangible;
        }
    }

    fn leap(&mut self) {
        let aim = self.next_centre().expect("a hop has a node");
        let speed = self.unit.stats.jump_speed;
        self.body().decay_offset();
        let pos = self.step(Stride::toward(aim, speed));
        if (aim - pos).len() < 2 * speed {
            self.unit.state.feat = None;
            self.unit.clear_path();
            self.replan();
            self.aim_segment();
        }
    }

    /// A tick of a knockback.
    fn reel(&mut self, Knockback { landing, pace }: Knockback) {
        let seat = self.ground.seat;
        let mut push = Vec2::ZERO;
        if pace > 0 {
            push = self.neighbours.touch(self.bodies, self.index, seat, None).push;
            if !self.unit.stats.flies() && seat.is_water(self.pos().cell()) {
                self.put_at(nearest_land(self.pos(), seat));
            }
        }
        let (pace, facing) = (pace - PACE_DROP, self.body().facing());
        self.step(Stride {
            aim: landing,
            speed: pace,
            push,
            stops_at_water: self.stops_at_water(),
        });
        self.body().face(facing);
        self.unit.state.feat = (pace >= 0).then_some(Feat::Knockback(Knockback { landing, pace }));
        if pace < 0 {
            self.unit.clear_path();
        }
    }

    /// A tick underground. A tunnel comes before all else in a unit's life, so its offset is 0.
    fn dig(&mut self, Tunnel { to, speed }: Tunnel) {
        if self.unit.lists.path.is_empty() {
            let (start, goal) = (self.pos().cell(), [to.cell()]);
            let nodes = self.planner.tunnel(self.ground, start, to.cell());
            self.unit.lists.path.extend_from_slice(if nodes.is_empty() { &goal } else { nodes });
        }
        let mut left = speed;
        while left > 0
            && let Some(aim) = self.next_centre()
        {
            let pos = self.step(Stride::toward(aim, left));
            if (aim - pos).len() <= speed + 1 {
                self.unit.lists.path.pop();
            }
            left -= MAX_STEP;
        }
        if self.unit.lists.path.is_empty() {
            self.put_at(to);
            self.unit.state.feat = None;
        }
    }
}

/// Whether the change from `before` to `now` blocks the old path or clears the way for the new one.
fn boxes_matter(before: &Boxes, now: &Boxes, old_path: &[Cell], new_path: &[Cell]) -> bool {
    old_path.iter().any(|&node| now.contains(node) && !before.contains(node))
        || new_path.iter().any(|&node| before.contains(node) && !now.contains(node))
}
