//! Speed buffs.
//!
//! Only the strongest buff of each sign counts. So a buff is dropped if another of its sign is at
//! least as strong and lasts at least as long, and a unit holds at most one of each strength.

const NORMAL_PERCENT: i32 = 100;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Buff {
    pub percent: i32,
    /// The coming tick included.
    pub ticks_left: i32,
}

impl Buff {
    pub fn freezes(&self) -> bool {
        self.percent <= -NORMAL_PERCENT
    }

    fn dominates(&self, other: &Self) -> bool {
        self.percent.signum() == other.percent.signum()
            && self.percent.abs() >= other.percent.abs()
            && self.ticks_left >= other.ticks_left
    }
}

pub(super) fn add(buffs: &mut Vec<Buff>, percent: i32, ticks: i32) {
    let new = Buff { percent, ticks_left: ticks };
    if !buffs.iter().any(|old| old.dominates(&new)) {
        buffs.retain(|old| !new.dominates(old));
        buffs.push(new);
    }
}

/// Takes one tick off each buff, and drops those that have expired.
#[inline(always)]
pub(super) fn count_down(buffs: &mut Vec<Buff>) {
    if buffs.is_empty() {
        return;
    }
    buffs.retain_mut(|buff| {
        buff.ticks_left -= 1;
        buff.ticks_left > 0
    });
}

/// Scales `value`, a speed or the rate of the stomp clock, by the buffs.
pub(super) fn apply(buffs: &[Buff], value: i32) -> i32 {
    if buffs.is_empty() {
        return value;
    }
    let up = buffs.iter().fold(NORMAL_PERCENT, |up, buff| up.max(buff.percent));
    let down = buffs.iter().fold(0, |down, buff| down.max(-buff.percent));
    (NORMAL_PERCENT - down).max(0) * (up * value / NORMAL_PERCENT) / NORMAL_PERCENT
}
