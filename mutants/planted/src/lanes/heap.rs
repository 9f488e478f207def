//! The open list, whose ties are law (2.4).

use crate::fault::Fault;

#[derive(Default)]
pub struct Heap {
    /// `f` and the cell.
    entries: Vec<(u32, u32)>,
    /// Where each open cell sits.
    place: Vec<u32>,
}

impl Heap {
    pub fn reset(&mut self, cells: usize) {
        self.entries.clear();
        self.place.resize(cells.max(self.place.len()), 0);
    }

    pub fn push(&mut self, cell: u32, f: u32) {
        let at = self.entries.len();
        self.entries.push((f, cell));
        self.place[cell as usize] = at as u32;
        if !(Fault::HeapGrowthSkipsRise.on() && at == 256) {
            self.rise(at);
        }
    }

    pub fn lower(&mut self, cell: u32, f: u32) {
        let at = self.place[cell as usize] as usize;
        self.entries[at].0 = f;
        self.rise(at);
    }

    pub fn pop(&mut self) -> Option<u32> {
        let last = self.entries.len().checked_sub(1)?;
        self.swap(0, last);
        let (_, top) = self.entries.pop()?;
        let mut at = 0;
        loop {
            let mut best = at;
            for child in [2 * at + 2, 2 * at + 1] {
                if child < last && self.entries[child].0 < self.entries[best].0 {
                    best = child;
                }
            }
            if best == at {
                return Some(top);
            }
            self.swap(at, best);
            at = best;
        }
    }

    fn rise(&mut self, mut at: usize) {
        while at > 0 && self.entries[at].0 < self.entries[(at - 1) / 2].0 {
            self.swap(at, (at - 1) / 2);
            at = (at - 1) / 2;
        }
    }

    fn swap(&mut self, a: usize, b: usize) {
        self.entries.swap(a, b);
        self.place[self.entries[a].1 as usize] = a as u32;
        self.place[self.entries[b].1 as usize] = b as u32;
    }
}
