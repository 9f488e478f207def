//! A* over the board (2.2 and 2.4). Stamps save clearing the nodes between searches.

use super::board::{ROAD, WATER};
use super::heap::Heap;
use super::planner::View;
use crate::fault::Fault;
use crate::math::{AROUND, octile};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Prices {
    Walker,
    Walled,
    Floater,
    Tunneller,
}

impl Prices {
    fn of(self, view: View, cell: u32) -> Option<u32> {
        Some(match (view.board.cells[cell as usize], self) {
            (WATER, Prices::Walled) => return None,
            (WATER, Prices::Floater) => 7,
            (WATER, _) => 50,
            (_, Prices::Tunneller) => 8,
            _ if view.boxes.has(cell) => 50,
            (ROAD, _) => 5,
            _ => 8,
        })
    }
}

#[derive(Clone, Copy, Default)]
struct Node {
    stamp: u64,
    g: u32,
    parent: u32,
    closed: bool,
}

#[derive(Default)]
pub struct Search {
    nodes: Vec<Node>,
    open: Heap,
    stamp: u64,
}

impl Search {
    /// The node list, which is empty if the goal is never popped.
    pub fn run(&mut self, view: View, prices: Prices, start: u32, goal: u32) -> Vec<u32> {
        let board = view.board;
        self.stamp += 1;
        self.nodes.resize(board.cells.len().max(self.nodes.len()), Node::default());
        self.open.reset(board.cells.len());
        self.nodes[start as usize] = Node { stamp: self.stamp, ..Node::default() };
        let masked = Fault::MaskedColumns.on()
            && board.shape.x >= 64
            && board.shape.x.count_ones() == 1
            && board.shape.y >= 16;
        let goal_cell = board.cell(goal);
        let mut current = start;
        while current != goal {
            self.nodes[current as usize].closed = true;
            let (here, so_far) = (board.cell(current), self.nodes[current as usize].g);
            for (i, step) in AROUND.into_iter().enumerate() {
                let mut cell = here + step;
                if masked {
                    cell.x &= board.shape.x - 1;
                }
                if !cell.within(board.shape) {
                    continue;
                }
                let index = board.index(cell);
                let Some(price) = prices.of(view, index) else { continue };
                let g = so_far + price * if i < 4 { 10 } else { 14 };
                let f = g + octile(cell - goal_cell, 50, 70) as u32;
                let node = &mut self.nodes[index as usize];
                if node.stamp != self.stamp {
                    self.open.push(index, f);
                } else if !node.closed && g < node.g {
                    self.open.lower(index, f);
                } else {
                    continue;
                }
                *node = Node { stamp: self.stamp, g, parent: current, closed: false };
            }
            let Some(next) = self.open.pop() else { return Vec::new() };
            current = next;
        }
        std::iter::successors(Some(goal), |&cell| Some(self.nodes[cell as usize].parent))
            .take_while(|&cell| cell != start)
            .collect()
    }
}
