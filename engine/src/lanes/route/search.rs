//! A* that gives the law's node list, tie for tie.
//!
//! The law's `h` is consistent, so cells are popped in order of `f` and a closed cell is never
//! offered a lower `g`. Two savings follow.
//!
//! - "Never seen", "open and improved" and "closed" come down to one comparison: see [`Node`]. The
//!   eight of an expansion make a bit mask without a branch, and only the set bits do any work.
//! - The search stops when no later offer can improve the goal, as its chain of parents is then
//!   final. Waiting for a dear goal to be popped can take the whole board.
//!
//! One generic search serves two widths. Where the grid proves that they fit, costs and cells are
//! 16 bits and the stride is a constant. Each search tidies only the cells that it touched.

use super::costs::{BLOCKED, CostGrid, NARROW_CELLS, NARROW_STRIDE};
use super::heap::{Heap, vacant};
use super::word::Word;
use crate::lanes::geometry::Cell;

/// The law's order of neighbours, as `(dcol, drow)`. The first four are straight.
const WAYS: [(isize, isize); 8] =
    [(0, -1), (0, 1), (-1, 0), (1, 0), (-1, -1), (-1, 1), (1, 1), (1, -1)];
const STRAIGHT: usize = 10;
const DIAGONAL: usize = 14;

/// What the search knows of a cell.
#[derive(Clone, Copy)]
pub(super) struct Node<W> {
    /// A straight neighbour improves this cell if its own `g` is below this.
    straight_bar: W,
    /// The same for a diagonal neighbour.
    diagonal_bar: W,
    g: W,
    /// The heap's note of where it sits, or 0 if it has never been pushed.
    pub slot: W,
}

impl<W: Word> Node<W> {
    const UNSEEN: Self =
        Self { straight_bar: W::MAX, diagonal_bar: W::MAX, g: W::MAX, slot: W::ZERO };
    /// The start, or a blocked cell: nothing improves it.
    const FINAL: Self =
        Self { straight_bar: W::ZERO, diagonal_bar: W::ZERO, g: W::ZERO, slot: W::ZERO };

    #[inline(always)]
    fn set_g(&mut self, g: usize, cost: usize) {
        self.g = W::of(g);
        self.straight_bar = W::of(g - cost * STRAIGHT);
        self.diagonal_bar = W::of(g.saturating_sub(cost * DIAGONAL));
    }
}

#[derive(Default)]
pub(super) struct Search {
    narrow: Arrays<u16>,
    wide: Arrays<u32>,
}

impl Search {
    /// Appends the node list to `path`, or nothing if there is no way from `start` to `goal`.
    pub fn run(&mut self, grid: &CostGrid, start: Cell, goal: Cell, path: &mut Vec<Cell>) {
        let (start, goal) = (grid.index(start), grid.index(goal));
        if grid.is_narrow {
            self.narrow.run(
                Field { costs: &grid.costs[..NARROW_CELLS], stride: NARROW_STRIDE, start, goal },
                path,
            );
        } else if grid.costs[goal] != BLOCKED {
            self.wide.run(Field { costs: &grid.costs, stride: grid.stride, start, goal }, path);
        }
    }
}

/// One search's grid and ends. All that uses it is inlined, so that the narrow search's length and
/// stride are constants.
#[derive(Clone, Copy)]
struct Field<'a> {
    costs: &'a [u8],
    stride: usize,
    start: usize,
    goal: usize,
}

impl Field<'_> {
    /// The column and the row of a cell, counting the border.
    #[inline(always)]
    fn split(self, cell: usize) -> (u32, u32) {
        (cell as u32 % self.stride as u32, cell as u32 / self.stride as u32)
    }

    #[inline(always)]
    fn shifts(self) -> [isize; 8] {
        WAYS.map(|(dcol, drow)| drow * self.stride as isize + dcol)
    }

    /// The law's `h`.
    #[inline(always)]
    fn estimate(self, cell: usize) -> usize {
        let ((col, row), (goal_col, goal_row)) = (self.split(cell), self.split(self.goal));
        let (cols, rows) = (col.abs_diff(goal_col), row.abs_diff(goal_row));
        (20 * (cols + rows) + 30 * cols.max(rows)) as usize
    }

    /// The least that a step into the goal adds to `f`. A diagonal one adds 1.4 times as much.
    #[inline(always)]
    fn least_last_rise(self) -> usize {
        usize::from(self.costs[self.goal]) * STRAIGHT - self.estimate(self.goal + 1)
    }

    /// A bit for each of [`WAYS`] in which expanding `at` improves the neighbour.
    #[inline(always)]
    fn improved_ways<W: Word>(self, nodes: &[Node<W>], at: usize) -> u32 {
        let block = &nodes[at - self.stride - 1..][..2 * self.stride + 3];
        let node = |(dcol, drow): (isize, isize)| {
            &block[(drow + 1) as usize * self.stride + (dcol + 1) as usize]
        };
        WAYS.iter().rev().fold(0, |mask, &way @ (dcol, drow)| {
            let bar = if dcol == 0 || drow == 0 {
                node(way).straight_bar
            } else {
                node(way).diagonal_bar
            };
            2 * mask + u32::from(node((0, 0)).g < bar)
        })
    }
}

/// Between searches every node is unseen and every entry vacant.
#[derive(Default)]
struct Arrays<W: Word> {
    nodes: Vec<Node<W>>,
    /// The index into [`WAYS`] of the step from each cell's parent.
    ways: Vec<u8>,
    entries: Vec<W::Pair>,
    /// Has room for every cell that is neither unseen nor open.
    closed: Vec<W>,
}

impl<W: Word> Arrays<W> {
    #[cold]
    fn grow(&mut self, cells: usize) {
        self.nodes.resize(cells, Node::UNSEEN);
        self.ways.resize(cells, 0);
        self.entries.resize(2 * cells, vacant::<W>());
        self.closed.resize(cells, W::ZERO);
    }

    #[inline(always)]
    fn run(&mut self, field: Field<'_>, path: &mut Vec<Cell>) {
        let cells = field.costs.len();
        if self.nodes.len() < cells {
            self.grow(cells);
        }
        let mut flood = Flood {
            field,
            nodes: &mut self.nodes[..cells],
            ways: &mut self.ways[..cells],
            heap: Heap::new(&mut self.entries[..2 * cells]),
            closed: &mut self.closed[..cells],
            closed_len: 0,
        };
        flood.settle_goal();
        flood.trace_back(path);
        flood.tidy();
    }
}

/// A search under way.
struct Flood<'a, W: Word> {
    field: Field<'a>,
    nodes: &'a mut [Node<W>],
    ways: &'a mut [u8],
    heap: Heap<'a, W>,
    closed: &'a mut [W],
    closed_len: usize,
}

impl<W: Word> Flood<'_, W> {
    #[inline(always)]
    fn close(&mut self, cell: usize) {
        self.closed[self.closed_len] = W::of(cell);
        self.closed_len += 1;
    }

    /// Expands cells until the goal's parent is final, or the open list is empty.
    #[inline(always)]
    fn settle_goal(&mut self) {
        let field = self.field;
        let (shifts, least_last_rise) = (field.shifts(), field.least_last_rise());
        self.nodes[field.start] = Node::FINAL;
        self.heap.offer(field.start, field.estimate(field.start), self.nodes);
        while let Some((f, at)) = self.heap.peek()
            && f + least_last_rise < self.nodes[field.goal].g.get()
        {
            // The mask comes before the pop, so that it is ready when the loop branches on it.
            let (g, mut improved) = (self.nodes[at].g.get(), field.improved_ways(self.nodes, at));
            self.heap.pop(self.nodes);
            self.close(at);
            while improved != 0 {
                let way = improved.trailing_zeros() as usize % WAYS.len();
                improved &= improved - 1;
                self.enter(at.wrapping_add_signed(shifts[way]), way, g);
            }
        }
    }

    /// Steps into `cell`, which that improves, by `way`.
    #[inline(always)]
    fn enter(&mut self, cell: usize, way: usize, parent_g: usize) {
        if self.field.costs[cell] == BLOCKED {
            self.nodes[cell] = Node::FINAL;
            return self.close(cell);
        }
        let cost = usize::from(self.field.costs[cell]);
        let g = parent_g + cost * if way < 4 { STRAIGHT } else { DIAGONAL };
        self.nodes[cell].set_g(g, cost);
        self.ways[cell] = way as u8;
        self.heap.offer(cell, g + self.field.estimate(cell), self.nodes);
    }

    #[inline(always)]
    fn trace_back(&self, path: &mut Vec<Cell>) {
        let (shifts, mut at) = (self.field.shifts(), self.field.goal);
        while at != self.field.start && self.nodes[at].g != W::MAX {
            let (col, row) = self.field.split(at);
            path.push(Cell::new(col as u16 - 1, row as u16 - 1));
            at = at.wrapping_add_signed(-shifts[usize::from(self.ways[at])]);
        }
    }

    #[inline(always)]
    fn tidy(self) {
        let touched = self.heap.drain().chain(self.closed[..self.closed_len].iter().copied());
        touched.for_each(|cell| self.nodes[cell.get()] = Node::UNSEEN);
    }
}
