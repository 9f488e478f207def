//! Speed buffs.
//!
//! Only the strongest of each sign counts, so a unit keeps just those that no other both outdoes and
//! outlasts. However many it is given, it holds at most one of each strength.

const NORMAL_PERCENT: i32 = 100;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Buff {
    pub percent: i32,
    /// The coming tick included.
    pub ticks_left: i32,
}

impl Buff {
    pub fn holds(&self) -> bool {
        self.percent <= -NORMAL_PERCENT
    }

    fn covers(&self, other: &Self) -> bool {
        self.percent.signum() == other.percent.signum()
            && self.percent.abs() >= other.percent.abs()
            && self.ticks_left >= other.ticks_left
    }
}

pub(super) fn add(buffs: &mut Vec<Buff>, percent: i32, ticks: i32) {
    let new = Buff { percent, ticks_left: ticks };
    if !buffs.iter().any(|old| old.covers(&new)) {
        buffs.retain(|old| !new.covers(old));
        buffs.push(new);
    }
}

/// Ends a tick.
pub(super) fn age(buffs: &mut Vec<Buff>) {
    buffs.retain_mut(|buff| {
        buff.ticks_left -= 1;
        buff.ticks_left > 0
    });
}

/// A speed, or the pace of the stomp clock, under `buffs`.
pub(super) fn apply(buffs: &[Buff], value: i32) -> i32 {
    if buffs.is_empty() {
        return value;
    }
    let up = buffs.iter().fold(NORMAL_PERCENT, |up, buff| up.max(buff.percent));
    let down = buffs.iter().fold(0, |down, buff| down.max(-buff.percent));
    (NORMAL_PERCENT - down).max(0) * (up * value / NORMAL_PERCENT) / NORMAL_PERCENT
}
