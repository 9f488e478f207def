//! The cheapest route (3): A*, run on past the goal until every tie is settled.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::surface::{ROAD_COST, Surface};
use crate::fault::Fault;
use crate::math::{AROUND, V, octile, v};

const STRAIGHT: i64 = 100_000;
const DIAGONAL: i64 = 141_421;

#[derive(Clone, Copy, Default)]
struct Node {
    least: i64,
    parent: u32,
    stamp: u16,
}

#[derive(Default)]
pub struct Search {
    nodes: Vec<Node>,
    open: BinaryHeap<Reverse<(i64, u32)>>,
    stamp: u16,
}

impl Search {
    fn begin(&mut self, cells: usize) {
        self.open.clear();
        if self.stamp == u16::MAX {
            self.stamp = 0;
            if !Fault::SearchStampWraps.on() {
                self.nodes.clear();
            }
        }
        self.stamp += 1;
        self.nodes.resize(cells.max(self.nodes.len()), Node::default());
    }

    /// The cost and the path.
    pub fn run(&mut self, surface: &Surface, start: V, goal: V) -> Option<(i64, Vec<V>)> {
        let cells = (surface.shape.x * surface.shape.y) as usize;
        self.begin(cells);
        let floor = if Fault::RoadIsCheapest.on() {
            surface.cheapest.max(ROAD_COST)
        } else {
            surface.cheapest
        };
        let estimate = |cell: V| i64::from(floor) * octile(cell - goal, STRAIGHT, DIAGONAL);
        let infinity = if Fault::InfinityTooSmall.on() { 10_000_000_000 } else { i64::MAX };
        let (stamp, first, last) = (self.stamp, surface.index(start), surface.index(goal));
        self.nodes[first] = Node { least: 0, parent: 0, stamp };
        self.open.push(Reverse((estimate(start), first as u32)));
        while let Some(Reverse((f, parent))) = self.open.pop() {
            if self.nodes[last].stamp == stamp && f > self.nodes[last].least {
                break;
            }
            let (here, so_far) = (surface.cell(parent as usize), self.nodes[parent as usize].least);
            if f != so_far + estimate(here) {
                continue;
            }
            for (i, step) in AROUND.into_iter().enumerate() {
                let cell = here + step;
                let cost = surface.cost(cell);
                if cost == 0
                    || i >= 4
                        && (surface.cost(v(cell.x, here.y)) == 0
                            || surface.cost(v(here.x, cell.y)) == 0)
                {
                    continue;
                }
                let least = so_far + cost * if i < 4 { STRAIGHT } else { DIAGONAL };
                let index = surface.index(cell);
                let node = &mut self.nodes[index];
                let known = if node.stamp == stamp { node.least } else { infinity };
                if least < known {
                    *node = Node { least, parent, stamp };
                    self.open.push(Reverse((least + estimate(cell), index as u32)));
                } else if least == known
                    && (parent < node.parent || Fault::ParentCellZero.on() && node.parent == 0)
                {
                    node.parent = parent;
                }
            }
        }
        if self.nodes[last].stamp != stamp {
            return None;
        }
        let chain = std::iter::successors(Some(last), |&at| {
            (at != first).then(|| self.nodes[at].parent as usize)
        });
        let mut path: Vec<V> = chain.take(cells).map(|at| surface.cell(at)).collect();
        path.reverse();
        Some((self.nodes[last].least, path))
    }
}
