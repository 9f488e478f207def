//! The grid search (3.2).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::arena::Arena;
use super::density::Density;
use crate::math::{AROUND, V, octile, v};

#[derive(Clone, Copy, Default)]
struct Node {
    stamp: u64,
    g: i64,
    parent: u32,
    closed: bool,
}

#[derive(Default)]
pub struct Search {
    nodes: Vec<Node>,
    /// `f`, `h` and the index.
    open: BinaryHeap<Reverse<(i64, u32, u32)>>,
    stamp: u64,
}

impl Search {
    /// The cells, which are none if it fails, and the number expanded.
    pub fn run(
        &mut self,
        arena: Arena,
        blocked: impl Fn(usize) -> bool,
        weights: Option<&Density>,
        start: V,
        goal: V,
    ) -> (Vec<V>, i64) {
        self.stamp += 1;
        self.nodes.resize(arena.cells().max(self.nodes.len()), Node::default());
        self.open.clear();
        let (stamp, first) = (self.stamp, arena.index(start));
        self.nodes[first] = Node { stamp, ..Node::default() };
        self.open.push(Reverse((0, 0, first as u32)));
        let free = |cell: V| arena.has(cell) && !blocked(arena.index(cell));
        let mut expanded = 0;
        while let Some(Reverse((.., parent))) = self.open.pop() {
            let at = parent as usize;
            if std::mem::replace(&mut self.nodes[at].closed, true) {
                continue;
            }
            expanded += 1;
            let (here, so_far) = (arena.cell(at), self.nodes[at].g);
            if here == goal {
                let chain = std::iter::successors(Some(at), |&i| {
                    (i != first).then(|| self.nodes[i].parent as usize)
                });
                let mut cells: Vec<V> = chain.map(|i| arena.cell(i)).collect();
                cells.reverse();
                return (cells, expanded);
            }
            for (i, step) in AROUND.into_iter().enumerate() {
                let cell = here + step;
                if !free(cell) || i >= 4 && !(free(v(cell.x, here.y)) && free(v(here.x, cell.y))) {
                    continue;
                }
                let g = so_far
                    + if i < 4 { 1000 } else { 1414 }
                    + weights.map_or(0, |density| 36 * density.at(cell));
                let node = &mut self.nodes[arena.index(cell)];
                if node.stamp != stamp || !node.closed && g < node.g {
                    *node = Node { stamp, g, parent, closed: false };
                    let h = octile(cell - goal, 1000, 1414);
                    self.open.push(Reverse((g + h, h as u32, arena.index(cell) as u32)));
                }
            }
        }
        (Vec::new(), expanded)
    }
}
