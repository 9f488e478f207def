//! Keeping the first of many things that come in any order.

use std::collections::BTreeMap;

/// The place of a log among all, and a line of it.
pub type Order = (usize, usize);

/// The longest run of the earliest items whose weights add up to at most `MOST`, or else the first alone.
pub struct Earliest<T, const MOST: usize> {
    items: BTreeMap<Order, (usize, T)>,
    weight: usize,
    /// The earliest that has been left out.
    cut: Option<Order>,
}

impl<T, const MOST: usize> Default for Earliest<T, MOST> {
    fn default() -> Self {
        Self { items: BTreeMap::new(), weight: 0, cut: None }
    }
}

impl<T, const MOST: usize> Earliest<T, MOST> {
    pub fn may_take(&self, order: Order) -> bool {
        self.cut.is_none_or(|cut| order < cut)
    }

    pub fn put(&mut self, order: Order, weight: usize, item: T) {
        self.weight += weight;
        self.items.insert(order, (weight, item));
        self.trim();
    }

    pub fn add(&mut self, other: Self) {
        self.cut = self.cut.into_iter().chain(other.cut).min();
        self.weight += other.weight;
        self.items.extend(other.items);
        self.trim();
    }

    fn trim(&mut self) {
        while let Some((&last, &(weight, _))) = self.items.last_key_value()
            && (!self.may_take(last) || self.weight > MOST && self.items.len() > 1)
        {
            self.items.pop_last();
            (self.weight, self.cut) =
                (self.weight - weight, self.cut.into_iter().chain([last]).min());
        }
    }

    pub fn into_items(self) -> impl Iterator<Item = (Order, T)> {
        self.items.into_iter().map(|(order, (_, item))| (order, item))
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn the_same_are_kept_in_any_order() {
        for order in [4, 3, 5, 1, 2].into_iter().enumerate().permutations(5) {
            let mut halves = <[Earliest<usize, 10>; 2]>::default();
            for (turn, (line, weight)) in order.into_iter().enumerate() {
                halves[turn / 3].put((0, line), weight, line);
            }
            let [mut all, other] = halves;
            all.add(other);
            assert_eq!(all.into_items().map(|it| it.1).collect_vec(), [0, 1]);
        }
    }
}
