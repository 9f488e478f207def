//! Targets (4.2) and modes (4.3).

use super::pool::Handle;
use super::unit::Mode;
use super::world::World;
use crate::fault::Fault;
use crate::math::{V, ZERO};

impl World<'_> {
    pub fn choose_mode(&mut self, me: usize) {
        self.units[me].last_target = self.units[me].target.map(|handle| handle.id);
        self.units[me].target = self.choose_target(me);
        // Until `expire` folds them, the buffs are the last tick's.
        let unit = &self.units[me];
        let released = Fault::DeployEndMissesHold.on()
            && unit.just_finished(Mode::Deploying)
            && !unit.buffs.holds();
        self.units[me].buffs.expire(self.tick);
        let (unit, in_range) = (&self.units[me], self.target_in_range(me));
        let mode = match () {
            _ if unit.tunnel.is_some() => Mode::Tunnelling,
            _ if unit.hopping => Mode::Leaping,
            _ if unit.knock.is_some() => Mode::Knocked,
            _ if unit.deploy_ms > 0 => Mode::Deploying,
            _ if unit.buffs.holds() && !released => Mode::Held,
            _ if in_range.is_some() => Mode::Attacking,
            _ => Mode::Walking,
        };
        let (unit, body) = (&mut self.units[me], &mut self.crowd.bodies[me]);
        if Fault::AttackEndUndoesCharge.on()
            && (unit.mode, mode) == (Mode::Attacking, Mode::Walking)
        {
            body.charged = unit.was_charged;
        }
        if mode != unit.mode {
            (unit.mode, unit.idle, self.stirred) = (mode, 0, self.tick);
        }
        body.tangible = !matches!(mode, Mode::Tunnelling | Mode::Leaping);
        body.deploying = unit.deploy_ms > 0 && mode != Mode::Tunnelling;
        body.attacking = mode == Mode::Attacking;
        if body.attacking {
            body.facing = in_range.filter(|&d| d != ZERO).map_or(body.facing, V::dir);
            self.clear_path(me);
        }
    }

    fn choose_target(&self, me: usize) -> Option<Handle> {
        let unit = &self.units[me];
        let lost = unit
            .target
            .filter(|last| !(Fault::LostTargetIdZero.on() && last.id == 0))
            .is_some_and(|last| {
                if Fault::HandleWithoutGeneration.on() {
                    self.pool.is_vacant(last.slot)
                } else {
                    !self.pool.is_live(last)
                }
            });
        if lost {
            return None;
        }
        let early = Fault::KnockEndMissesSpawn.on() && unit.just_finished(Mode::Knocked);
        unit.targets
            .iter()
            .take_while(|id| !self.gone_on_surfacing.contains(id))
            .filter(|&&id| id != unit.id)
            .filter_map(|&id| self.pool.find(id))
            .filter(|handle| !(early && self.crowd.bodies[handle.slot].serial >= self.first_new))
            .find(|handle| self.units[handle.slot].tunnel.is_none())
    }

    /// The way to the target, if that is in range.
    fn target_in_range(&self, me: usize) -> Option<V> {
        let (unit, body) = (&self.units[me], &self.crowd.bodies[me]);
        let target = &self.crowd.bodies[unit.target?.slot];
        let d = target.pos_in(self.arena, body.flip) - body.pos;
        let apart = if Fault::RangeTestIn32Bits.on() { (d.len2() as i32).into() } else { d.len2() };
        (apart <= (unit.range + body.radius + target.radius).pow(2)).then_some(d)
    }
}
