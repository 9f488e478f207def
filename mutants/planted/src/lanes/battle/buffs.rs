//! A unit's speed buffs, folded into two numbers when the list changes.

use crate::fault::Fault;

#[derive(Clone, Default)]
pub struct Buffs {
    /// The percentage, and the last tick.
    list: Vec<(i64, u32)>,
    folded: usize,
    added: bool,
    up: i64,
    down: i64,
}

impl Buffs {
    pub fn clear(&mut self) {
        self.list.clear();
        self.fold();
    }

    pub fn add(&mut self, percent: i64, last_tick: u32) {
        self.list.push((
            percent,
            if Fault::BuffEndIn12Bits.on() { last_tick & 0xfff } else { last_tick },
        ));
        self.added = !Fault::BuffMemoByCount.on();
    }

    pub fn expire(&mut self, tick: u32) {
        self.list.retain(|&(_, last)| last >= tick);
        if self.added || self.list.len() != self.folded {
            self.fold();
        }
    }

    pub fn has(&self, percent: i64, last_tick: u32) -> bool {
        self.list.contains(&(percent, last_tick))
    }

    pub fn drop_newest(&mut self) {
        self.list.pop();
        self.fold();
    }

    pub fn keep_strongest(&mut self) {
        self.list.retain(|&(percent, _)| percent == self.up || percent == -self.down);
        self.fold();
    }

    pub fn holds(&self) -> bool {
        self.down >= 100
    }

    pub fn apply(&self, value: i64) -> i64 {
        (100 - self.down).max(0) * (self.up.max(100) * value / 100) / 100
    }

    fn fold(&mut self) {
        (self.up, self.down) =
            self.list.iter().fold((0, 0), |(up, down), &(p, _)| (p.max(up), (-p).max(down)));
        (self.folded, self.added) = (self.list.len(), false);
    }
}
