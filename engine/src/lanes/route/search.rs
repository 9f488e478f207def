//! A* that breaks every tie as the law does, and so gives exactly its node list.
//!
//! The law's `h` is consistent, so cells are popped in order of `f` and a closed cell is never
//! offered a lower `g`. Two savings follow.
//!
//! - One comparison tells whether a step improves a neighbour, be it unseen, open or closed: see
//!   [`Node`]. The eight results form a bit mask without a branch, and only set bits need work.
//! - The search stops once no later step can improve the goal, as its chain of parents is then
//!   final. Waiting for an expensive goal to be popped can expand the whole board.
//!
//! The search is generic over the integer width. Where costs and cell indices are sure to fit, it
//! is *narrow*: 16 bits, with a constant stride. Each search resets only the cells that it touched.

use super::costs::{BLOCKED, CostGrid, NARROW_CELLS, NARROW_STRIDE};
use super::heap::{Heap, empty_entry};
use super::word::Word;
use crate::lanes::geometry::Cell;

/// The law's order of neighbours, as `(dcol, drow)`. The first four are straight.
const DIRECTIONS: [(isize, isize); 8] =
    [(0, -1), (0, 1), (-1, 0), (1, 0), (-1, -1), (-1, 1), (1, 1), (1, -1)];
const STRAIGHT: usize = 10;
const DIAGONAL: usize = 14;

/// What the search knows of a cell.
#[derive(Clone, Copy)]
pub(super) struct Node<W> {
    /// A straight neighbour improves this cell if its own `g` is below this.
    straight_threshold: W,
    /// The same for a diagonal neighbour.
    diagonal_threshold: W,
    g: W,
    /// A hint of its slot in the heap, which may be stale, or 0 if it has never been pushed.
    pub slot: W,
}

impl<W: Word> Node<W> {
    const UNSEEN: Self =
        Self { straight_threshold: W::MAX, diagonal_threshold: W::MAX, g: W::MAX, slot: W::ZERO };
    /// The start, or a blocked cell: nothing improves it.
    const FINAL: Self = Self {
        straight_threshold: W::ZERO,
        diagonal_threshold: W::ZERO,
        g: W::ZERO,
        slot: W::ZERO,
    };

    #[inline(always)]
    fn set_g(&mut self, g: usize, cost: usize) {
        self.g = W::of(g);
        self.straight_threshold = W::of(g - cost * STRAIGHT);
        self.diagonal_threshold = W::of(g.saturating_sub(cost * DIAGONAL));
    }
}

#[derive(Default)]
pub(super) struct Search {
    narrow: Buffers<u16>,
    wide: Buffers<u32>,
}

impl Search {
    /// Appends the node list to `path`, or nothing if there is no way from `start` to `goal`.
    pub fn run(&mut self, grid: &CostGrid, start: Cell, goal: Cell, path: &mut Vec<Cell>) {
        let (start, goal) = (grid.index(start), grid.index(goal));
        if grid.is_narrow {
            self.narrow.run(
                Problem { costs: &grid.costs[..NARROW_CELLS], stride: NARROW_STRIDE, start, goal },
                path,
            );
        } else if grid.costs[goal] != BLOCKED {
            self.wide.run(Problem { costs: &grid.costs, stride: grid.stride, start, goal }, path);
        }
    }
}

/// One search's grid, start and goal. Every function that uses it is inlined, so that the narrow
/// search's length and stride are constants.
#[derive(Clone, Copy)]
struct Problem<'a> {
    costs: &'a [u8],
    stride: usize,
    start: usize,
    goal: usize,
}

impl Problem<'_> {
    /// The column and the row of a cell, counting the border.
    #[inline(always)]
    fn col_row(self, cell: usize) -> (u32, u32) {
        (cell as u32 % self.stride as u32, cell as u32 / self.stride as u32)
    }

    #[inline(always)]
    fn offsets(self) -> [isize; 8] {
        DIRECTIONS.map(|(dcol, drow)| drow * self.stride as isize + dcol)
    }

    /// The law's `h`.
    #[inline(always)]
    fn heuristic(self, cell: usize) -> usize {
        let ((col, row), (goal_col, goal_row)) = (self.col_row(cell), self.col_row(self.goal));
        let (cols, rows) = (col.abs_diff(goal_col), row.abs_diff(goal_row));
        (20 * (cols + rows) + 30 * cols.max(rows)) as usize
    }

    /// The least that a step into the goal adds to `f`. A diagonal one adds 1.4 times as much.
    #[inline(always)]
    fn min_f_increase(self) -> usize {
        usize::from(self.costs[self.goal]) * STRAIGHT - self.heuristic(self.goal + 1)
    }

    /// A bit for each of [`DIRECTIONS`] in which expanding `at` improves the neighbour.
    #[inline(always)]
    fn improved_dirs<W: Word>(self, nodes: &[Node<W>], at: usize) -> u32 {
        let block = &nodes[at - self.stride - 1..][..2 * self.stride + 3];
        let node = |(dcol, drow): (isize, isize)| {
            &block[(drow + 1) as usize * self.stride + (dcol + 1) as usize]
        };
        DIRECTIONS.iter().rev().fold(0, |mask, &dir @ (dcol, drow)| {
            let threshold = if dcol == 0 || drow == 0 {
                node(dir).straight_threshold
            } else {
                node(dir).diagonal_threshold
            };
            2 * mask + u32::from(node((0, 0)).g < threshold)
        })
    }
}

/// Memory that searches reuse. Between them every node is unseen and every heap entry empty.
#[derive(Default)]
struct Buffers<W: Word> {
    nodes: Vec<Node<W>>,
    /// The index into [`DIRECTIONS`] of the step from each cell's parent.
    parent_dirs: Vec<u8>,
    entries: Vec<W::Pair>,
    /// Has room for every cell that is neither unseen nor open.
    closed: Vec<W>,
}

impl<W: Word> Buffers<W> {
    #[cold]
    fn grow(&mut self, cells: usize) {
        self.nodes.resize(cells, Node::UNSEEN);
        self.parent_dirs.resize(cells, 0);
        self.entries.resize(2 * cells, empty_entry::<W>());
        self.closed.resize(cells, W::ZERO);
    }

    #[inline(always)]
    fn run(&mut self, problem: Problem<'_>, path: &mut Vec<Cell>) {
        let cells = problem.costs.len();
        if self.nodes.len() < cells {
            self.grow(cells);
        }
        let mut astar = AStar {
            problem,
            nodes: &mut self.nodes[..cells],
            parent_dirs: &mut self.parent_dirs[..cells],
            heap: Heap::new(&mut self.entries[..2 * cells]),
            closed: &mut self.closed[..cells],
            closed_len: 0,
        };
        astar.expand_until_goal_final();
        astar.trace_back(path);
        astar.reset();
    }
}

/// A search under way.
struct AStar<'a, W: Word> {
    problem: Problem<'a>,
    nodes: &'a mut [Node<W>],
    parent_dirs: &'a mut [u8],
    heap: Heap<'a, W>,
    closed: &'a mut [W],
    closed_len: usize,
}

impl<W: Word> AStar<'_, W> {
    #[inline(always)]
    fn close(&mut self, cell: usize) {
        self.closed[self.closed_len] = W::of(cell);
        self.closed_len += 1;
    }

    /// Expands cells until the goal's parent is final, or the open list is empty.
    #[inline(always)]
    fn expand_until_goal_final(&mut self) {
        let problem = self.problem;
        let (offsets, min_f_increase) = (problem.offsets(), problem.min_f_increase());
        self.nodes[problem.start] = Node::FINAL;
        self.heap.push_or_decrease(problem.start, problem.heuristic(problem.start), self.nodes);
        while let Some((f, at)) = self.heap.peek()
            && f + min_f_increase < self.nodes[problem.goal].g.get()
        {
            // The mask comes before the pop, so that it is ready when the loop branches on it.
            let (g, mut improved) = (self.nodes[at].g.get(), problem.improved_dirs(self.nodes, at));
            self.heap.pop(self.nodes);
            self.close(at);
            while improved != 0 {
                let dir = improved.trailing_zeros() as usize % DIRECTIONS.len();
                improved &= improved - 1;
                self.relax(at.wrapping_add_signed(offsets[dir]), dir, g);
            }
        }
    }

    /// Relaxes the step into `cell` in direction `dir`, which is known to improve it.
    #[inline(always)]
    fn relax(&mut self, cell: usize, dir: usize, parent_g: usize) {
        if self.problem.costs[cell] == BLOCKED {
            self.nodes[cell] = Node::FINAL;
            return self.close(cell);
        }
        let cost = usize::from(self.problem.costs[cell]);
        let g = parent_g + cost * if dir < 4 { STRAIGHT } else { DIAGONAL };
        self.nodes[cell].set_g(g, cost);
        self.parent_dirs[cell] = dir as u8;
        self.heap.push_or_decrease(cell, g + self.problem.heuristic(cell), self.nodes);
    }

    #[inline(always)]
    fn trace_back(&self, path: &mut Vec<Cell>) {
        let (offsets, mut at) = (self.problem.offsets(), self.problem.goal);
        while at != self.problem.start && self.nodes[at].g != W::MAX {
            let (col, row) = self.problem.col_row(at);
            path.push(Cell::new(col as u16 - 1, row as u16 - 1));
            at = at.wrapping_add_signed(-offsets[usize::from(self.parent_dirs[at])]);
        }
    }

    #[inline(always)]
    fn reset(self) {
        let touched = self.heap.drain().chain(self.closed[..self.closed_len].iter().copied());
        touched.for_each(|cell| self.nodes[cell.get()] = Node::UNSEEN);
    }
}
