//! One unit's update in the move pass: it walks, stands, leaps, tunnels or is knocked back,
//! according to its mode. Positions are in the unit's own frame (see [`crate::lanes::seat`]).

use super::buffs;
use super::knockback::{Knockback, PACE_DROP, nearest_land};
use super::unit::{Mode, SpecialMove, Stats, Target, Tunnel, Unit};
use crate::lanes::contact::{
    Avoidance, Body, ContactResponse, Layer, MAX_STEP, Neighbours, Step, has_reached,
};
use crate::lanes::geometry::{Cell, Vec2};
use crate::lanes::route::{Boxes, GoalQuery, Mover, NavMap, Planner};

const TICK_MS: i32 = 50;

pub(super) struct UnitUpdate<'a> {
    pub unit: &'a mut Unit,
    pub index: usize,
    pub bodies: &'a mut [Body],
    pub nav: &'a NavMap<'a>,
    /// The last tick's boxes, if the buildings of the unit's side changed in this one.
    pub previous_boxes: Option<&'a Boxes>,
    pub planner: &'a mut Planner,
    pub neighbours: &'a mut Neighbours,
}

impl UnitUpdate<'_> {
    #[inline(always)]
    pub fn run(mut self) {
        let mode = self.unit.state.mode;
        match self.unit.state.special_move {
            Some(special_move) => self.reborrow().update_special(special_move),
            None if mode == Mode::Walking => self.update_walking(),
            None => self.update_standing(mode),
        }
        if mode != Mode::Tunnelling {
            self.unit.state.deploy_ms = (self.unit.state.deploy_ms - TICK_MS).max(0);
        }
        buffs::count_down(&mut self.unit.lists.buffs);
    }

    /// A copy for a call that is not inlined, so that the original can stay in registers.
    #[inline(always)]
    pub fn reborrow(&mut self) -> UnitUpdate<'_> {
        let Self { unit, bodies, planner, neighbours, .. } = self;
        UnitUpdate {
            unit,
            bodies,
            planner,
            neighbours,
            index: self.index,
            nav: self.nav,
            previous_boxes: self.previous_boxes,
        }
    }

    #[inline(never)]
    fn update_special(mut self, special_move: SpecialMove) {
        match special_move {
            SpecialMove::Tunnel(tunnel) => self.update_tunnelling(tunnel),
            SpecialMove::Hop => self.update_leaping(),
            SpecialMove::Knockback(knockback) => self.update_knocked(knockback),
        }
    }

    fn body(&mut self) -> &mut Body {
        &mut self.bodies[self.index]
    }

    fn pos(&self) -> Vec2 {
        self.nav.seat.point(self.bodies[self.index].pos)
    }

    fn set_pos(&mut self, pos: Vec2) {
        self.body().pos = self.nav.seat.point(pos);
    }

    #[inline(always)]
    fn step(&mut self, step: Step) -> Vec2 {
        step.apply(&mut self.bodies[self.index], &self.nav.seat).0
    }

    fn stops_at_water(&self) -> bool {
        self.unit.state.deploy_ms > 0 && !self.unit.stats.flies()
    }

    /// The centre of the node to walk to next. Paths are stored goal first, so it is the last.
    pub fn next_node_centre(&self) -> Option<Vec2> {
        self.unit.lists.path.last().map(|node| node.centre())
    }

    /// Points the segment from the unit to its next node, or clears it if there is none.
    #[inline(always)]
    fn reset_segment(&mut self) {
        self.unit.state.segment =
            self.next_node_centre().map_or(Vec2::ZERO, |centre| (centre - self.pos()).dir());
    }

    /// Runs avoidance (only if `avoids`), offset decay and separation.
    #[inline(always)]
    pub fn avoid_and_separate(&mut self, avoids: bool) -> ContactResponse {
        let (charged, path) = (self.unit.state.charged, &self.unit.lists.path);
        let waypoint = || path.last_chunk().map(|[_, next]| next.centre());
        let avoidance = avoids.then_some(
            #[inline(always)]
            || Avoidance { charged, waypoint: waypoint() },
        );
        let response = self.neighbours.resolve(self.bodies, self.index, &self.nav.seat, avoidance);
        if response.drops_waypoint {
            self.unit.lists.path.pop();
        }
        self.body().decay_offset();
        response
    }

    #[inline(always)]
    fn stand(&mut self, push: Vec2) {
        if push == Vec2::ZERO {
            return;
        }
        self.step(Step { aim: self.pos(), speed: 0, push, stops_at_water: self.stops_at_water() });
    }

    /// The update of a unit that is deploying, held or attacking.
    #[inline(always)]
    pub fn update_standing(&mut self, mode: Mode) {
        let push = self.avoid_and_separate(mode == Mode::Deploying).push;
        self.stand(push);
    }

    #[inline(always)]
    fn goal_query(&self, target: Target) -> GoalQuery {
        GoalQuery {
            from: self.pos(),
            target: self.nav.seat.point(self.bodies[usize::from(target.index)].pos),
            reach: self.unit.stats.reach(self.bodies[self.index].radius),
            mover: self.unit.stats.mover,
            target_flies: target.flies,
        }
    }

    /// A steady goal pays for itself only if the target stays put.
    #[inline(always)]
    fn goal(&mut self, query: &GoalQuery, target: Target) -> Option<Cell> {
        match &mut self.unit.state.steady_goal {
            Some(steady) if steady.answers(query) => steady.goal,
            steady if self.bodies[usize::from(target.index)].is_static => {
                steady.insert(query.steady_goal(self.nav)).goal
            }
            _ => query.goal(self.nav),
        }
    }

    /// The law's replan gate: finds a new path if the goal cell or the side's buildings changed.
    /// Returns `None` if the unit has no target or its route request failed.
    #[inline(always)]
    fn replan(&mut self) -> Option<GoalQuery> {
        let target = self.unit.state.target?;
        let goal_query = self.goal_query(target);
        let goal = self.goal(&goal_query, target);
        let leads_to_goal = goal.is_some() && self.unit.lists.path.first() == goal.as_ref();
        let has_route = (leads_to_goal && self.previous_boxes.is_none())
            || self.reborrow().request_route(goal, leads_to_goal);
        has_route.then_some(goal_query)
    }

    /// Returns whether the request succeeded.
    #[inline(never)]
    fn request_route(self, goal: Option<Cell>, leads_to_goal: bool) -> bool {
        let (start, mover) = (self.pos().cell(), self.unit.stats.mover);
        let path = &mut self.unit.lists.path;
        let answer = self.planner.surface_path(*self.nav, mover, start, goal);
        let nodes = answer.unwrap_or_default();
        let can_keep_old_path =
            |before| !nodes.is_empty() && !boxes_affect_paths(before, self.nav.boxes, path, nodes);
        if !(leads_to_goal && self.previous_boxes.is_some_and(can_keep_old_path)) {
            nodes.clone_into(path);
        }
        self.unit.state.segment = Vec2::ZERO;
        answer.is_some()
    }

    #[inline(always)]
    pub fn update_walking(&mut self) {
        let goal_query = self.replan();
        let push = self.avoid_and_separate(true).push;
        let speed = self.walking_speed();
        if !self.unit.lists.path.is_empty() {
            self.follow_path(speed, push);
            if let Some(target) = self.unit.state.target
                && let target = &self.bodies[usize::from(target.index)]
                && target.is_static
            {
                self.start_cruise(
                    self.unit.stats.range + self.bodies[self.index].radius + target.radius,
                );
            }
        } else if let Some(GoalQuery { from, target, reach, .. }) = goal_query {
            let aim = target + (from - target).or(Vec2::new(0, 1)).scale(reach);
            self.step(Step { push, ..Step::toward(aim, speed) });
        } else {
            self.stand(push);
        }
    }

    /// This tick's speed. Advances a stomper's clock.
    #[inline(always)]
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

    #[inline(always)]
    pub fn follow_path(&mut self, mut speed: i32, mut push: Vec2) {
        while let Some(aim) = self.next_node_centre() {
            let step = Step { push, ..Step::toward(aim, speed) };
            let (pos, heading) = step.apply(&mut self.bodies[self.index], &self.nav.seat);
            self.unit.state.segment = self.unit.state.segment.or(heading);
            if has_reached(aim - pos, self.unit.state.segment) {
                self.pass_node();
            }
            if speed <= MAX_STEP || self.unit.state.special_move.is_some() {
                break;
            }
            (speed, push) = (speed - MAX_STEP, Vec2::ZERO);
        }
    }

    /// What a walker does when it has reached its next node.
    #[inline(always)]
    pub fn pass_node(&mut self) {
        self.unit.lists.path.pop();
        self.hop_if_at_water();
        self.reset_segment();
    }

    #[inline(always)]
    fn hop_if_at_water(&mut self) {
        let (seat, path) = (&self.nav.seat, &mut self.unit.lists.path);
        if self.unit.stats.mover == Mover::Jumper
            && let [goal, .., next] = path[..]
            && seat.is_water(next)
        {
            path[0] = path.iter().copied().rfind(|&node| !seat.is_water(node)).unwrap_or(goal);
            path.truncate(1);
            self.unit.state.special_move = Some(SpecialMove::Hop);
            self.body().layer = Layer::Intangible;
        }
    }

    fn update_leaping(&mut self) {
        let aim = self.next_node_centre().expect("a hop has a node");
        let speed = self.unit.stats.jump_speed;
        self.body().decay_offset();
        let pos = self.step(Step::toward(aim, speed));
        if (aim - pos).len() < 2 * speed {
            self.unit.state.special_move = None;
            self.unit.clear_path();
            self.replan();
            self.reset_segment();
        }
    }

    /// One tick of a knockback: the unit slides toward its landing point, and slows down.
    fn update_knocked(&mut self, Knockback { landing, pace }: Knockback) {
        let seat = &self.nav.seat;
        let mut push = Vec2::ZERO;
        if pace > 0 {
            push = self.neighbours.resolve(self.bodies, self.index, seat, None::<fn() -> _>).push;
            if !self.unit.stats.flies() && seat.is_water(self.pos().cell()) {
                self.set_pos(nearest_land(self.pos(), seat));
            }
        }
        let (pace, facing) = (pace - PACE_DROP, self.body().facing());
        self.step(Step { aim: landing, speed: pace, push, stops_at_water: self.stops_at_water() });
        self.body().face(facing);
        self.unit.state.special_move =
            (pace >= 0).then_some(SpecialMove::Knockback(Knockback { landing, pace }));
        if pace < 0 {
            self.unit.clear_path();
        }
    }

    /// One tick underground. A unit can tunnel only from its spawn, so its offset is still 0.
    fn update_tunnelling(&mut self, Tunnel { to, speed }: Tunnel) {
        if self.unit.lists.path.is_empty() {
            let (start, goal) = (self.pos().cell(), [to.cell()]);
            let nodes = self.planner.tunnel_path(*self.nav, start, to.cell());
            self.unit.lists.path.extend_from_slice(if nodes.is_empty() { &goal } else { nodes });
        }
        let mut remaining = speed;
        while remaining > 0
            && let Some(aim) = self.next_node_centre()
        {
            let pos = self.step(Step::toward(aim, remaining));
            if (aim - pos).len() <= speed + 1 {
                self.unit.lists.path.pop();
            }
            remaining -= MAX_STEP;
        }
        if self.unit.lists.path.is_empty() {
            self.set_pos(to);
            self.unit.state.special_move = None;
        }
    }
}

/// Whether the change from `before` to `now` blocks the old path or clears the way for the new one.
fn boxes_affect_paths(before: &Boxes, now: &Boxes, old_path: &[Cell], new_path: &[Cell]) -> bool {
    old_path.iter().any(|&node| now.contains(node) && !before.contains(node))
        || new_path.iter().any(|&node| before.contains(node) && !now.contains(node))
}
