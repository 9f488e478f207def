//! One unit's tick: arrival, sticky paths, steering and stall parking (sections 5.2 to 5.6).

use super::density::Density;
use super::separation::Body;
use super::{Ground, Point, Router, Rules, Side, Stay, Unit};

const HASH_FACTOR: u32 = 1_640_531_527;
const MAX_SHIFT: i64 = 6000;
const ARRIVAL_RANGE: i64 = 1000;
const SLOWING_RANGE: i64 = 8000;
const CORNER_RANGE: i64 = 12_000;
const MAX_DRIFT: i64 = 9000;
const REPLAN_TICKS: u64 = 6;
const PROBE_TICKS: u64 = 12;
const STALLS_TO_PARK: u8 = 14;

/// All that a unit can see in one tick. No unit changes it, so their order does not matter.
pub(super) struct Scene<'a> {
    pub(super) tick: u64,
    pub(super) rules: Rules,
    pub(super) ground: &'a Ground,
    /// The last tick in which a barrier came or went.
    pub(super) ground_tick: u64,
    pub(super) density: &'a Density,
    pub(super) bodies: &'a [Body],
}

/// A unit's last route request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Plan {
    tick: u64,
    goal: Point,
    failed: bool,
}

/// A unit's progress since its closest approach. The default is the law's *refreshed*.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Approach {
    gain: i64,
    stalls: u8,
}

impl Approach {
    fn is_parked(self) -> bool {
        self.stalls >= STALLS_TO_PARK
    }

    /// After a step that brought the unit this much closer to its aim.
    fn after(self, closer: i64) -> Self {
        if self.is_parked() {
            return if closer > 0 { Self::default() } else { self };
        }
        let gain = self.gain + closer;
        if gain > 0 { Self::default() } else { Self { gain, stalls: self.stalls + 1 } }
    }
}

/// A unit in a fight, as the last tick left it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fighter {
    /// With its present position and goal.
    unit: Unit,
    phase: u64,
    shift: i64,
    corners: Vec<Point>,
    plan: Option<Plan>,
    approach: Approach,
    replanned: bool,
}

impl Fighter {
    pub(super) fn new(unit: Unit) -> Self {
        let hash = unit.id.wrapping_mul(HASH_FACTOR);
        Self {
            unit,
            phase: (u64::from(hash) * REPLAN_TICKS) >> u32::BITS,
            shift: i64::from(hash) % (2 * MAX_SHIFT + 1) - MAX_SHIFT,
            corners: Vec::new(),
            plan: None,
            approach: Approach::default(),
            replanned: false,
        }
    }

    /// Its id.
    pub fn id(&self) -> u32 {
        self.unit.id
    }

    /// Its side.
    pub fn side(&self) -> Side {
        self.unit.side
    }

    /// Where it stands.
    pub fn pos(&self) -> Point {
        self.unit.pos
    }

    /// Where it is going.
    pub fn goal(&self) -> Point {
        self.unit.goal
    }

    /// The corners that it has still to pass before its goal.
    pub fn corners(&self) -> &[Point] {
        &self.corners
    }

    /// Whether it has stalled, and now moves only to probe.
    pub fn is_parked(&self) -> bool {
        self.approach.is_parked()
    }

    /// Whether it made a route request in the last tick.
    pub fn replanned(&self) -> bool {
        self.replanned
    }

    pub(super) fn stay(&self) -> Stay {
        self.unit.stay
    }

    pub(super) fn body(&self) -> Body {
        Body { id: self.id(), side: self.side(), pos: self.pos() }
    }

    pub(super) fn send_to(&mut self, goal: Point) {
        if goal != self.goal() {
            self.unit.goal = goal;
            self.approach = Approach::default();
        }
    }

    /// Runs its tick, in which the others push it by `push` in all.
    pub(super) fn act(&mut self, scene: &Scene, push: Point, router: &mut Router) {
        let arrived = self.goal().minus(self.pos()).is_within(ARRIVAL_RANGE);
        self.replanned = !arrived && self.wants_plan(scene);
        if arrived {
            self.approach = Approach::default();
            self.corners.clear();
            return self.walk(scene.ground, push);
        }
        if self.replanned {
            self.replan(scene, router);
        }
        if self.is_parked() && scene.tick % PROBE_TICKS != self.phase {
            return;
        }
        self.pass_corners(scene.ground);
        let aim = self.waypoint(0);
        let way = aim.minus(self.pos());
        self.walk(scene.ground, way.resized(|distance| self.pace(distance)).plus(push));
        self.approach = self.approach.after(way.len() - aim.minus(self.pos()).len());
    }

    /// The corner at this index, or the goal after the last.
    fn waypoint(&self, index: usize) -> Point {
        self.corners.get(index).copied().unwrap_or(self.goal())
    }

    fn wants_plan(&self, scene: &Scene) -> bool {
        if scene.rules.steering_only {
            return false;
        }
        let its_turn = scene.tick % REPLAN_TICKS == self.phase;
        let Some(plan) = self.plan else { return its_turn };
        let drifted = !self.goal().minus(plan.goal).is_within(MAX_DRIFT);
        drifted || its_turn && scene.tick - plan.tick >= REPLAN_TICKS && self.is_stale(plan, scene)
    }

    fn is_stale(&self, plan: Plan, scene: &Scene) -> bool {
        plan.failed
            || scene.rules.body_routing
            || scene.ground_tick > plan.tick
            || !scene.ground.is_clear(self.pos(), self.waypoint(0))
    }

    fn replan(&mut self, scene: &Scene, router: &mut Router) {
        let Unit { id, side, pos, goal, .. } = self.unit;
        let route = if scene.rules.body_routing {
            let friends = scene.bodies.iter().filter(|body| body.side == side && body.id != id);
            router.request(
                scene.ground,
                pos,
                goal,
                Some(scene.density),
                friends.map(|body| body.pos),
            )
        } else {
            router.request(scene.ground, pos, goal, None, [])
        };
        self.plan = Some(Plan { tick: scene.tick, goal, failed: route.failed() });

        self.corners.clear();
        let mut before = pos;
        for (&corner, &after) in route.corners.iter().zip(route.corners.iter().skip(1)) {
            let leg = corner.minus(before);
            let shifted = corner.plus(Point::new(-leg.y, leg.x).resized(|_| self.shift));
            let fits = scene.ground.arena().contains(shifted)
                && scene.ground.is_clear(before, shifted)
                && scene.ground.is_clear(shifted, after);
            before = if fits { shifted } else { corner };
            self.corners.push(before);
        }
    }

    fn pass_corners(&mut self, ground: &Ground) {
        let is_passed = |&index: &usize| {
            self.corners[index].minus(self.pos()).is_within(CORNER_RANGE)
                && ground.is_clear(self.pos(), self.waypoint(index + 1))
        };
        let passed = (0..self.corners.len()).take_while(is_passed).count();
        self.corners.drain(..passed);
    }

    fn pace(&self, distance: i64) -> i64 {
        let speed = i64::from(self.unit.speed);
        if self.corners.is_empty() {
            speed * distance.min(SLOWING_RANGE) / SLOWING_RANGE
        } else {
            speed.min(distance)
        }
    }

    /// Takes as much of the step as its speed, the arena and the footprints allow.
    fn walk(&mut self, ground: &Ground, step: Point) {
        let (pos, speed) = (self.pos(), i64::from(self.unit.speed));
        let step = if step.is_within(speed) { step } else { step.resized(|_| speed) };
        let to = ground.arena().clamp(pos.plus(step));
        let (along_x, along_y) = (Point::new(to.x, pos.y), Point::new(pos.x, to.y));
        let mostly_x = (to.x - pos.x).abs() >= (to.y - pos.y).abs();
        let tries = if mostly_x { [to, along_x, along_y] } else { [to, along_y, along_x] };
        self.unit.pos = tries.into_iter().find(|&to| ground.can_walk(pos, to)).unwrap_or(pos);
    }
}
