//! A unit's state beyond its body.

use super::buffs::Buffs;
use super::knock::Knock;
use super::pool::Handle;
use super::script::{Spawn, Tunnel};
use crate::fault::Fault;
use crate::lanes::case::Mover;
use crate::lanes::goal::Query;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Mode {
    Tunnelling,
    Leaping,
    Knocked,
    Deploying,
    Held,
    Attacking,
    #[default]
    Walking,
}

impl Mode {
    pub fn name(self) -> &'static str {
        ["tunnelling", "leaping", "knocked", "deploying", "held", "attacking", "walking"]
            [self as usize]
    }
}

#[derive(Clone, Copy)]
pub struct GoalMemo {
    pub query: Query,
    pub boxes: u64,
    pub goal: Option<u32>,
}

#[derive(Clone, Default)]
pub struct Unit {
    pub id: u32,
    pub mover: Mover,
    /// With a stomper's pauses made up for.
    pub speed: i64,
    pub range: i64,
    pub reach: i64,
    pub jump_speed: i64,
    pub stop_ms: i64,
    pub wait_ms: i64,
    pub deploy_ms: i64,
    pub targets: Vec<u32>,
    pub target: Option<Handle>,
    pub mode: Mode,
    /// Goal first.
    pub path: Vec<u32>,
    pub clock: i64,
    pub buffs: Buffs,
    pub knock: Option<Knock>,
    pub hopping: bool,
    pub tunnel: Option<Tunnel>,
    pub goal_memo: Option<GoalMemo>,
    pub goal_changes: u32,
    /// For how many ticks it has stood in one mode with no push.
    pub idle: u32,
    /// The id of its target in the last tick.
    pub last_target: Option<u32>,
    /// As the last tick left it.
    pub was_charged: bool,
    /// The ticks of its latest `targets` and `buff` events.
    pub retargeted: Option<u32>,
    pub buffed: Option<u32>,
    /// The tick in which it last used up a path, and that path's goal.
    pub arrival: Option<(u32, u32)>,
}

impl Unit {
    /// Makes a new unit in this slot, keeping the slot's buffers.
    pub fn respawn(&mut self, spawn: Spawn) {
        let Spawn { id, mover, speed, range, stop_ms, wait_ms, deploy_ms, tunnel, .. } = spawn;
        let mut old = std::mem::take(self);
        old.path.clear();
        if !Fault::SlotKeepsBuffs.on() {
            old.buffs.clear();
        }
        *self = Unit {
            id,
            mover,
            speed: if stop_ms > 0 { speed * (stop_ms + wait_ms) / stop_ms } else { speed },
            range,
            reach: (range + spawn.radius - if spawn.continuous { 500 } else { 0 }).max(0),
            jump_speed: spawn.jump_speed.unwrap_or(160),
            stop_ms,
            wait_ms,
            deploy_ms,
            tunnel,
            targets: spawn.targets,
            path: old.path,
            buffs: old.buffs,
            clock: if Fault::SlotKeepsStompClock.on() { old.clock } else { 0 },
            knock: old.knock.filter(|_| Fault::SlotKeepsKnockback.on()),
            ..Unit::default()
        };
    }

    /// Whether the last tick finished this mode. Good only until this tick's mode is chosen.
    pub fn just_finished(&self, mode: Mode) -> bool {
        self.mode == mode
            && match mode {
                Mode::Tunnelling => self.tunnel.is_none(),
                Mode::Leaping => !self.hopping,
                Mode::Knocked => self.knock.is_none(),
                Mode::Deploying => self.deploy_ms == 0,
                Mode::Held | Mode::Attacking | Mode::Walking => false,
            }
    }

    pub fn set_path(&mut self, nodes: &[u32]) {
        self.path.clear();
        self.path.extend_from_slice(nodes);
        assert!(!Fault::PathBufferOf128.on() || nodes.len() <= 128, "the path's buffer is full");
    }
}
