//! The open list of a search: gives back its keys in exact order, least first.
//!
//! Most open cells are never closed, and the next to be closed is usually the newest. So only the
//! few keys below a *horizon* are kept sorted, and the rest wait in a pile until those run out.

/// `SPAN` is how far past the least key each new horizon lies. It affects only the speed.
#[derive(Clone, Debug, Default)]
pub(super) struct Open<const SPAN: u64> {
    horizon: u64,
    /// The keys below the horizon, least last.
    near: Vec<u64>,
    far: Vec<u64>,
}

impl<const SPAN: u64> Open<SPAN> {
    pub(super) fn clear(&mut self) {
        self.horizon = 0;
        self.near.clear();
        self.far.clear();
    }

    #[inline]
    pub(super) fn push(&mut self, key: u64) {
        if key >= self.horizon {
            return self.far.push(key);
        }
        let mut place = self.near.len();
        self.near.push(key);
        while place > 0 && self.near[place - 1] < key {
            self.near[place] = self.near[place - 1];
            place -= 1;
        }
        self.near[place] = key;
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<u64> {
        if self.near.is_empty() {
            self.advance(self.far.iter().min()? + SPAN);
        }
        self.near.pop()
    }

    #[inline(never)]
    fn advance(&mut self, horizon: u64) {
        self.horizon = horizon;
        self.near.resize(self.far.len(), 0);
        let (near, far) = (&mut self.near[..], &mut self.far[..]);
        // Each key is written to both lists and kept by one, which needs no branch.
        let mut moved = 0;
        for place in 0..far.len() {
            let key = far[place];
            (near[moved], far[place - moved]) = (key, key);
            moved += usize::from(key < horizon);
        }
        self.near.truncate(moved);
        self.far.truncate(self.far.len() - moved);
        self.near.sort_unstable_by(|a, b| b.cmp(a));
    }
}
