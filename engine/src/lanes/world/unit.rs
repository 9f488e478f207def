//! A unit: the spec that the caller gives, and the state that the engine keeps besides its body.

use super::buffs::Buff;
use super::cruise::Cruise;
use super::knockback::Knockback;
use super::targets::Targets;
use crate::lanes::board::Board;
use crate::lanes::contact::{Body, Layer};
use crate::lanes::error::{
    DURATION_MS, Error, JUMP_SPEED, MASS, RADIUS, REACH, SPEED, TUNNEL_SPEED, check,
};
use crate::lanes::geometry::{Cell, Vec2};
use crate::lanes::route::{Mover, SteadyGoal};
use crate::lanes::rules::{FrameRule, Side};
use crate::lanes::seat::Seat;

/// A continuous attacker walks this much nearer than its range.
const CONTINUOUS_MARGIN: i32 = 500;
/// Room for nearly any path on the standard board, so that replanning does not allocate.
const USUAL_PATH_NODES: usize = 96;
const USUAL_BUFFS: usize = 4;

/// What a unit does in a tick: the first of these that fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Mode {
    /// On its way underground.
    Tunnelling,
    /// In a hop over water.
    Leaping,
    /// In a knockback.
    Knocked,
    /// Waiting out its `deploy_ms`.
    Deploying,
    /// Frozen by a buff of −100 or less.
    Held,
    /// Within range of its target.
    Attacking,
    /// Anything else, standing still included.
    Walking,
}

/// A trip underground that a unit makes before anything else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Tunnel {
    /// Where it surfaces.
    pub to: Vec2,
    /// Units a tick: 1 to 1000.
    pub speed: i32,
}

/// A unit to add to a [`World`](super::World).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnitSpec {
    /// Its owner.
    pub side: Side,
    /// Its centre.
    pub pos: Vec2,
    /// 1 to 5000.
    pub radius: i32,
    /// Units a tick: 0 to 1000.
    pub speed: i32,
    /// 0 to 1000; 0 derives it from the radius.
    pub mass: i32,
    /// The gap between its edge and its target's at which it attacks: 0 to 40,000.
    pub range: i32,
    /// A continuous attacker plans to stand 500 nearer.
    pub continuous: bool,
    /// How it moves.
    pub mover: Mover,
    /// Units a tick in a jumper's hop: 1 to 250.
    pub jump_speed: i32,
    /// If above 0 the unit stomps: it walks this long between pauses. At most 60,000.
    pub stop_ms: i32,
    /// The length of a stomper's pause: 0 to `stop_ms`.
    pub wait_ms: i32,
    /// How long it stands before it acts: 0 to 60,000.
    pub deploy_ms: i32,
    /// The tunnel that it starts in.
    pub tunnel: Option<Tunnel>,
}

impl UnitSpec {
    /// A walker that is ready at once, with a range of 0 and its mass from its radius.
    pub fn new(side: Side, pos: Vec2, radius: i32, speed: i32) -> Self {
        Self {
            side,
            pos,
            radius,
            speed,
            mass: 0,
            range: 0,
            continuous: false,
            mover: Mover::Walker,
            jump_speed: 160,
            stop_ms: 0,
            wait_ms: 0,
            deploy_ms: 0,
            tunnel: None,
        }
    }

    /// Checks the fields as adding the unit would.
    ///
    /// # Errors
    /// If one is outside its limits.
    pub fn check(&self, board: &Board, frame: FrameRule) -> Result<(), Error> {
        board.check_point("pos", self.pos, frame)?;
        check("radius", self.radius, RADIUS)?;
        check("mass", self.mass, MASS)?;
        check("deploy_ms", self.deploy_ms, DURATION_MS)?;
        self.tunnel.map_or(Ok(()), |tunnel| tunnel.check(board, frame))?;
        self.stats().check()
    }

    fn stats(&self) -> Stats {
        let Self { speed, range, continuous, mover, jump_speed, stop_ms, wait_ms, .. } = *self;
        Stats { speed, range, continuous, mover, jump_speed, stop_ms, wait_ms }
    }
}

impl Tunnel {
    pub(super) fn check(self, board: &Board, frame: FrameRule) -> Result<(), Error> {
        board.check_point("tunnel.to", self.to, frame)?;
        check("tunnel.speed", self.speed, TUNNEL_SPEED)
    }
}

/// The fields of a [`UnitSpec`] that never change and are not part of the body.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Stats {
    pub speed: i32,
    pub range: i32,
    pub continuous: bool,
    pub mover: Mover,
    pub jump_speed: i32,
    pub stop_ms: i32,
    pub wait_ms: i32,
}

impl Stats {
    pub fn check(&self) -> Result<(), Error> {
        check("speed", self.speed, SPEED)?;
        check("range", self.range, REACH)?;
        check("jump_speed", self.jump_speed, JUMP_SPEED)?;
        check("stop_ms", self.stop_ms, DURATION_MS)?;
        check("wait_ms", self.wait_ms, 0..=self.stop_ms)
    }

    pub fn flies(&self) -> bool {
        self.mover == Mover::Flyer
    }

    /// How near its target's centre a unit of this radius plans to stand.
    pub fn reach(&self, radius: i32) -> i32 {
        (self.range + radius - if self.continuous { CONTINUOUS_MARGIN } else { 0 }).max(0)
    }
}

/// A movement that controls a unit until it ends. None can begin during another.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename = "Feat"))]
pub(super) enum SpecialMove {
    Tunnel(Tunnel),
    /// A river hop, to the only node of the path.
    Hop,
    Knockback(Knockback),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Target {
    pub index: u16,
    pub flies: bool,
}

/// What changes from tick to tick, in the unit's own frame.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct State {
    pub mode: Mode,
    #[cfg_attr(feature = "serde", serde(rename = "feat"))]
    pub special_move: Option<SpecialMove>,
    pub target: Option<Target>,
    /// The target heads the list, so only its removal or a new list can change it.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub has_first_choice: bool,
    pub segment: Vec2,
    pub deploy_ms: i32,
    pub stomp_clock_ms: i32,
    pub charged: bool,
    /// Only saves work. It is forgotten when the boxes change.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub steady_goal: Option<SteadyGoal>,
    /// Only saves work too.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub cruise: Option<Cruise>,
}

/// The parts of a unit that are on the heap, which `clone_from` reuses.
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Lists {
    /// Goal first, in the unit's own frame.
    pub path: Vec<Cell>,
    pub targets: Targets,
    pub buffs: Vec<Buff>,
}

impl Lists {
    fn new() -> Self {
        Self {
            path: Vec::with_capacity(USUAL_PATH_NODES),
            targets: Targets::NONE,
            buffs: Vec::with_capacity(USUAL_BUFFS),
        }
    }
}

#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Unit {
    pub stats: Stats,
    pub state: State,
    pub lists: Lists,
}

impl Unit {
    pub fn new(spec: &UnitSpec, seat: Seat<'_>) -> Self {
        let special_move = spec.tunnel.map(|tunnel| {
            SpecialMove::Tunnel(Tunnel { to: seat.point(seat.foothold(tunnel.to)), ..tunnel })
        });
        let state = State {
            mode: Mode::Walking,
            special_move,
            target: None,
            has_first_choice: false,
            segment: Vec2::ZERO,
            deploy_ms: spec.deploy_ms,
            stomp_clock_ms: 0,
            charged: false,
            steady_goal: None,
            cruise: None,
        };
        let mut unit = Self { stats: spec.stats(), state, lists: Lists::new() };
        unit.state.mode = unit.forced_mode().unwrap_or(Mode::Walking);
        unit
    }

    /// The unit's mode, unless it is free to attack or walk.
    pub fn forced_mode(&self) -> Option<Mode> {
        match self.state.special_move {
            Some(SpecialMove::Tunnel(_)) => Some(Mode::Tunnelling),
            Some(SpecialMove::Hop) => Some(Mode::Leaping),
            Some(SpecialMove::Knockback(_)) => Some(Mode::Knocked),
            None if self.state.deploy_ms > 0 => Some(Mode::Deploying),
            None => self.lists.buffs.iter().any(Buff::freezes).then_some(Mode::Held),
        }
    }

    pub fn is_underground(&self) -> bool {
        matches!(self.state.special_move, Some(SpecialMove::Tunnel(_)))
    }

    pub fn clear_path(&mut self) {
        self.lists.path.clear();
        self.state.segment = Vec2::ZERO;
    }

    /// What an attacker does before anyone moves.
    #[inline(always)]
    pub fn attack(&mut self, body: &mut Body, to_target: Vec2) {
        self.clear_path();
        if to_target != Vec2::ZERO {
            body.face(to_target.dir());
        }
    }

    /// Sets what the unit's neighbours see of its mode.
    #[inline(always)]
    pub fn show_mode(&self, body: &mut Body) {
        body.attacking = self.state.mode == Mode::Attacking;
        body.layer = Layer::of(
            !matches!(self.state.mode, Mode::Tunnelling | Mode::Leaping),
            self.stats.flies(),
        );
    }
}

impl Clone for Unit {
    fn clone(&self) -> Self {
        let mut unit = Self { lists: Lists::new(), ..*self };
        unit.clone_from(self);
        unit
    }

    fn clone_from(&mut self, source: &Self) {
        let Self { stats, state, lists: Lists { path, targets, buffs } } = source;
        (self.stats, self.state) = (*stats, *state);
        self.lists.path.clone_from(path);
        self.lists.targets.set(targets);
        self.lists.buffs.clone_from(buffs);
    }
}
