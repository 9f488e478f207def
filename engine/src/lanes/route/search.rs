//! A* that breaks every tie as the law does, and so gives exactly its node list.
//!
//! The law's `h` is consistent, so cells are popped in order of `f` and a closed cell is never
//! offered a lower `g`. Two savings follow.
//!
//! - One comparison tells whether a step improves a neighbour, be it unseen, open or closed: see
//!   [`Node`].
//! - The search stops once no later step can change the route: see [`Approach`]. Waiting for an
//!   expensive goal to be popped can expand the whole board.
//!
//! The search is generic over the integer width. Where costs and cell indices are sure to fit, it
//! is *narrow*: 16 bits, with a constant stride. Each search resets only the cells that it touched.

use std::mem::take;

use super::approach::Approach;
use super::boxes::Rect;
use super::costs::{BLOCKED, CostGrid, HIGH_COST};
use super::heap::Heap;
use super::problem::{Around, DIAGONAL, Problem, STRAIGHT, step_length};
use super::table::Table;
use super::word::Word;
use crate::lanes::geometry::Cell;

/// Added to every `g`, so that no threshold is negative.
const START_G: usize = HIGH_COST as usize * (DIAGONAL - STRAIGHT);

/// What the search knows of a cell.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
struct Node<W> {
    /// A straight neighbour improves this cell if its own `g` is below this.
    straight_threshold: W,
    /// The same for a diagonal neighbour.
    diagonal_threshold: W,
    g: W,
    /// The index into the law's order of neighbours of the step from its parent.
    parent_dir: W,
}

impl<W: Word> Node<W> {
    const UNSEEN: Self = Self::all(W::MAX);
    /// A blocked cell, which nothing improves.
    const WALL: Self = Self::all(W::ZERO);

    const fn all(word: W) -> Self {
        Self { straight_threshold: word, diagonal_threshold: word, g: word, parent_dir: word }
    }
}

#[derive(Default)]
pub(super) struct Search {
    narrow: Option<Box<AStar<u16>>>,
    wide: Option<Box<AStar<u32>>>,
}

impl Search {
    /// Appends the node list to the empty `path`, or nothing if there is no way to `goal`.
    /// Returns the search's *footprint*: the cost of no cell outside it plays a part in the result.
    pub fn run(&mut self, grid: &CostGrid, start: Cell, goal: Cell, path: &mut Vec<Cell>) -> Rect {
        if grid.is_narrow {
            AStar::fitting(&mut self.narrow, grid).run(Problem::new(grid, start, goal), path)
        } else if grid.costs[grid.index(goal)] == BLOCKED {
            Rect { first: goal, last: goal }
        } else {
            AStar::fitting(&mut self.wide, grid).run(Problem::new(grid, start, goal), path)
        }
    }
}

/// Memory that searches reuse. Between them every node is unseen, and both lists are empty.
struct AStar<W: Word> {
    cells: usize,
    nodes: W::Table<Node<W>>,
    heap: Heap<W>,
    /// Every cell that is neither unseen nor open.
    closed: W::Table<W>,
    closed_len: usize,
}

impl<W: Word> AStar<W> {
    fn fitting<'a>(kept: &'a mut Option<Box<Self>>, grid: &CostGrid) -> &'a mut Self {
        let cells = grid.costs.len();
        kept.take_if(|astar| astar.cells < cells);
        kept.get_or_insert_with(|| Self::new(cells))
    }

    #[cold]
    #[inline(never)]
    fn new(cells: usize) -> Box<Self> {
        let (nodes, closed) = (Table::filled(Node::UNSEEN, cells), Table::filled(W::ZERO, cells));
        Box::new(Self { cells, nodes, heap: Heap::new(cells), closed, closed_len: 0 })
    }

    fn run(&mut self, problem: Problem<'_, W>, path: &mut Vec<Cell>) -> Rect {
        self.nodes[problem.start] = Node { g: W::of(START_G), ..Node::WALL };
        let f = START_G + problem.heuristic(problem.start);
        self.heap.push_or_decrease(problem.start, f, true);
        let approach = Approach::widest(problem);
        let mut at = self.search(problem, approach, path);
        let offsets = problem.offsets();
        while at != problem.start && self.g(at).is_some() {
            path.push(problem.on_board(at));
            at = at.wrapping_add_signed(-offsets[self.nodes[at].parent_dir.get() % offsets.len()]);
        }
        let footprint = self.footprint(problem, approach.depth);
        self.reset();
        footprint
    }

    /// Returns the cell from which the chain of parents is the rest of the route.
    fn search(
        &mut self,
        problem: Problem<'_, W>,
        mut approach: Approach<'_, W>,
        path: &mut Vec<Cell>,
    ) -> usize {
        loop {
            while self.expand(problem, approach.limit(|cell| self.g(cell)), approach.reach()) {}
            if approach.depth == 0 {
                return problem.goal;
            }
            let append = |cell| path.push(problem.on_board(cell));
            if let Some(found) = approach.finish(|cell| self.g(cell), append) {
                return found;
            }
            path.clear();
            approach = approach.trivial();
        }
    }

    #[inline(always)]
    fn g(&self, cell: usize) -> Option<usize> {
        let g = self.nodes[cell].g;
        (g != W::MAX).then(|| g.get())
    }

    /// Expands cells while their `f` is below `limit`. Stops early, and returns true, after one
    /// whose `h` is within `reach`, as that may lower the limit.
    ///
    /// This is the hot loop. It is kept apart so that its variables all fit in registers.
    #[inline(never)]
    fn expand(&mut self, problem: Problem<'_, W>, limit: usize, reach: usize) -> bool {
        let neighbours = problem.neighbours();
        loop {
            let (f, at) = self.heap.peek();
            if f >= limit {
                return false;
            }
            let from = neighbours(at);
            let g = self.nodes[at].g.get();
            self.heap.pop();
            self.close(at);
            // Written out, so that each direction has constant offsets and branches of its own.
            self.relax::<0>(from, g);
            self.relax::<1>(from, g);
            self.relax::<2>(from, g);
            self.relax::<3>(from, g);
            self.relax::<4>(from, g);
            self.relax::<5>(from, g);
            self.relax::<6>(from, g);
            self.relax::<7>(from, g);
            if f - g <= reach {
                return true;
            }
        }
    }

    #[inline(always)]
    fn close(&mut self, cell: usize) {
        self.closed[self.closed_len] = W::of(cell);
        self.closed_len += 1;
    }

    /// Relaxes the step in direction `DIR` from a cell whose `g` is `parent_g`.
    #[inline(always)]
    fn relax<const DIR: usize>(&mut self, from: Around<'_, W>, parent_g: usize) {
        let cell = from.cell(DIR);
        let Node { straight_threshold, diagonal_threshold, .. } = self.nodes[cell];
        let threshold =
            if step_length(DIR) == STRAIGHT { straight_threshold } else { diagonal_threshold };
        if W::of(parent_g) >= threshold {
            return;
        }
        if from.cost(DIR) == BLOCKED {
            self.nodes[cell] = Node::WALL;
            return self.close(cell);
        }
        let cost = usize::from(from.cost(DIR));
        let g = parent_g + cost * step_length(DIR);
        let is_new = self.nodes[cell].g == W::MAX;
        self.nodes[cell] = Node {
            straight_threshold: W::of(g - cost * STRAIGHT),
            diagonal_threshold: W::of(g - cost * DIAGONAL),
            g: W::of(g),
            parent_dir: W::of(DIR),
        };
        self.heap.push_or_decrease(cell, g + from.heuristic(DIR), is_new);
    }

    /// Holds the approach, the closed cells and their neighbours. It may reach past the board.
    fn footprint(&self, problem: Problem<'_, W>, depth: usize) -> Rect {
        // Signed 16-bit lines, because every machine has vector instructions for those.
        let lines = |cell: usize| <[usize; 2]>::from(problem.col_row(cell)).map(|line| line as i16);
        let mut first = lines(problem.goal).map(|line| line - depth as i16);
        let mut last = lines(problem.goal).map(|line| line + depth as i16);
        for cell in &self.closed.as_ref()[..self.closed_len] {
            let [col, row] = lines(cell.get());
            first = [first[0].min(col), first[1].min(row)];
            last = [last[0].max(col), last[1].max(row)];
        }
        // Each line is 1 more than on the board, for the border.
        let [first, last] = [first.map(|line| (line - 2).max(0)), last]
            .map(|[col, row]| Cell::new(col as u16, row as u16));
        Rect { first, last }
    }

    fn reset(&mut self) {
        let closed = self.closed.as_ref()[..take(&mut self.closed_len)].iter().copied();
        let touched = self.heap.drain().chain(closed);
        touched.for_each(|cell| self.nodes[cell.get()] = Node::UNSEEN);
    }
}
