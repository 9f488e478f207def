//! Sections 4.2 and 4.3: targets and modes. These rules are the same in every direction, so the
//! world is never rotated for them.

use super::world::{Unit, World};
use crate::lanes::battle::Mode;
use crate::lanes::boundaries::*;
use crate::lanes::law::body::Body;
use crate::lanes::law::numbers::{ZERO, dir, len2, sub};
use crate::lanes::rules;
use crate::observe::Observer;
use crate::report::{gt, le, note};

impl World {
    pub(super) fn choose_targets_and_modes(
        &mut self,
        tick: i64,
        removed: &[i64],
        observer: &mut dyn Observer,
    ) {
        for index in 0..self.units.len() {
            observer.turn(Some(self.field.bodies[index].name as u64));
            let target = self.target_of(index, removed, observer);
            let Some(unit) = &mut self.units[index] else { continue };
            unit.target = target;
            unit.buffs.retain(|buff| {
                let lasts = le(observer, &BUFF_LASTS, tick, buff.last_tick);
                note!(observer, if !lasts, BUFF_ENDS, percent = buff.percent);
                note!(observer, if !lasts && buff.percent <= -100, FREEZE_ENDS);
                lasts
            });
            let target = self.field.body(target);
            let body = &mut self.field.bodies[index];
            unit.mode = mode_of(unit, body, target, observer);
            take_mode(unit, body, target, observer);
        }
    }

    fn target_of(&self, index: usize, removed: &[i64], observer: &mut dyn Observer) -> Option<i64> {
        let unit = self.units[index].as_ref()?;
        if let Some(id) = unit.target.filter(|id| removed.contains(id)) {
            note!(observer, TARGET_FELL, id);
            return None;
        }
        for &id in &unit.card.targets {
            match self.field.find(id) {
                None => note!(observer, TARGET_ABSENT, id),
                Some(other) if other == index => note!(observer, TARGET_SELF, id),
                Some(other)
                    if self.units[other].as_ref().is_some_and(|it| it.card.tunnel.is_some()) =>
                {
                    note!(observer, TARGET_UNDERGROUND, id);
                }
                Some(other) => {
                    note!(observer, TARGET, id, pos = self.field.bodies[other].pos);
                    return Some(id);
                }
            }
        }
        None
    }
}

/// What follows at once from a unit's mode.
pub(super) fn take_mode(
    unit: &mut Unit,
    body: &mut Body,
    target: Option<Body>,
    observer: &mut dyn Observer,
) {
    body.start = body.pos;
    body.tangible = !matches!(unit.mode, Mode::Tunnelling | Mode::Leaping);
    body.attacking = unit.mode == Mode::Attacking;
    if body.attacking {
        unit.clear_path();
    }
    if let Some(target) = target.filter(|_| body.attacking) {
        let facing = dir(sub(target.pos, body.pos));
        if facing == ZERO {
            note!(observer, ATTACK_COINCIDENT);
        } else {
            body.facing = facing;
        }
    }
}

fn mode_of(unit: &Unit, body: &Body, target: Option<Body>, observer: &mut dyn Observer) -> Mode {
    if unit.card.tunnel.is_some() {
        note!(observer, MODE_TUNNELLING);
        return Mode::Tunnelling;
    }
    if unit.hopping {
        note!(observer, MODE_LEAPING);
        return Mode::Leaping;
    }
    if unit.knockback.is_some() {
        note!(observer, MODE_KNOCKED);
        return Mode::Knocked;
    }
    if gt(observer, &DEPLOYING, unit.card.deploy_ms, 0) {
        note!(observer, MODE_DEPLOYING, deploy_ms = unit.card.deploy_ms);
        return Mode::Deploying;
    }
    let holding_buffs = unit.buffs.iter().filter(|buff| le(observer, &HELD, buff.percent, -100));
    if holding_buffs.count() > 0 {
        note!(observer, MODE_HELD);
        return Mode::Held;
    }
    if let Some(target) = target {
        let d = sub(target.pos, body.pos);
        let distance = len2(d);
        let limit = (unit.card.range + body.radius + target.radius).pow(2);
        if le(observer, &IN_RANGE, distance, limit) {
            note!(observer, MODE_ATTACKING, d, len2 = distance, limit);
            return Mode::Attacking;
        }
        note!(observer, MODE_WALKING, len2 = distance, limit);
    }
    note!(observer, if target.is_none(), MODE_WALKING);
    Mode::Walking
}
