//! A* over the cells, with the law's ties (section 3.2).
//!
//! An open cell is one integer that sorts by `f`, then `h`, then index. The heuristic is
//! consistent, so a closed cell is never offered a smaller `g` and needs no mark.

use std::ops::Range;

use super::density::Density;
use super::exits::{Exits, STEPS};
use super::open::Open;
use super::{Arena, Cell};

const STRAIGHT: u32 = 1000;
const DIAGONAL: u32 = 1414;
/// The cost of each of the [`STEPS`].
const COSTS: [u32; 8] =
    [DIAGONAL, STRAIGHT, DIAGONAL, STRAIGHT, STRAIGHT, DIAGONAL, STRAIGHT, DIAGONAL];
const COST_PER_DENSITY: u32 = 36;
const UNSEEN: u32 = u32::MAX;
/// How far above the least `f` the open list is kept sorted, in the units of a [`Key`].
const SORTED_SPAN: u64 = 580 << 36;

/// An open cell: `f` above bit 36, `h` above bit 16, then its row and its column.
///
/// `h` is at most 255 × 1414, under 2^20. `f` is under 2^28: a path enters at most 2^16 cells at
/// 1414 each, and 2000 bodies add at most 36 × 300 each.
#[derive(Clone, Copy)]
struct Key(u64);

impl Key {
    fn new(cell: Cell, g: u32, goal: Cell) -> Self {
        let (cols, rows) = (cell.col.abs_diff(goal.col), cell.row.abs_diff(goal.row));
        let (long, short) = (u32::from(cols.max(rows)), u32::from(cols.min(rows)));
        let h = STRAIGHT * long + (DIAGONAL - STRAIGHT) * short;
        let index = u16::from_be_bytes([cell.row, cell.col]);
        Self((u64::from(g + h) << 36) + (u64::from(h) << 16) + u64::from(index))
    }

    fn cell(self) -> Cell {
        let [row, col] = (self.0 as u16).to_be_bytes();
        Cell { col, row }
    }

    fn g(self) -> u32 {
        (self.0 >> 36) as u32 - (self.0 >> 16) as u32 % (1 << 20)
    }
}

/// The memory of a search, kept from one to the next.
#[derive(Clone, Debug, Default)]
pub(super) struct Search {
    g: Vec<u32>,
    /// The slots outside this are `UNSEEN`, so a short route does not pay for a large arena.
    written: Range<usize>,
    parents: Vec<Cell>,
    open: Open<SORTED_SPAN>,
}

/// What one search runs over.
#[derive(Clone, Copy)]
pub(super) struct Grid<'a> {
    pub(super) arena: Arena,
    pub(super) exits: &'a Exits,
    /// Present in a weighted attempt.
    pub(super) weights: Option<&'a Density>,
}

impl Search {
    /// Gives the number expanded, and writes the way, if there is one, to the empty `cells`.
    pub(super) fn run(
        &mut self,
        grid: Grid,
        start: Cell,
        goal: Cell,
        cells: &mut Vec<Cell>,
    ) -> u32 {
        let Grid { arena, exits, weights } = grid;
        self.begin(arena, start, goal);
        let (expanded, found) = match weights {
            Some(density) => {
                self.expand_until_goal(arena, exits, goal, |to| COST_PER_DENSITY * density.of(to))
            }
            None => self.expand_until_goal(arena, exits, goal, |_| 0),
        };
        if found {
            let parent = |&cell: &Cell| (cell != start).then(|| self.parents[arena.slot(cell)]);
            cells.extend(std::iter::successors(Some(goal), parent));
            cells.reverse();
        }
        expanded
    }

    fn begin(&mut self, arena: Arena, start: Cell, goal: Cell) {
        self.g[self.written.clone()].fill(UNSEEN);
        self.g.resize(arena.slots(), UNSEEN);
        self.parents.resize(arena.slots(), start);
        let slot = arena.slot(start);
        self.g[slot] = 0;
        self.written = slot..slot + 1;
        self.open.clear();
        self.open.push(Key::new(start, 0, goal).0);
    }

    /// Expands cells until it reaches the goal. Returns how many, and whether it did.
    fn expand_until_goal(
        &mut self,
        arena: Arena,
        exits: &Exits,
        goal: Cell,
        extra_cost: impl Fn(usize) -> u32,
    ) -> (u32, bool) {
        let stride = arena.stride();
        let offsets = STEPS.map(|step| arena.offset(step));
        let (least, parents) = (&mut self.g[..], &mut self.parents[..]);
        let parents = &mut parents[..least.len()];
        let mut expanded = 0;
        while let Some(key) = self.open.pop().map(Key) {
            let (cell, g) = (key.cell(), key.g());
            let slot = arena.slot(cell);
            if g != least[slot] {
                continue;
            }
            expanded += 1;
            if cell == goal {
                return (expanded, true);
            }
            self.written.start = self.written.start.min(slot - stride - 1);
            self.written.end = self.written.end.max(slot + stride + 2);

            // Which steps improve a cell is unpredictable, so all eight are tried without a branch.
            let mut better = 0_u32;
            for step in (0..STEPS.len()).rev() {
                let to = slot.wrapping_add_signed(arena.offset(STEPS[step]));
                better = 2 * better + u32::from(g + extra_cost(to) + COSTS[step] < least[to]);
            }
            better &= u32::from(exits.of(slot));
            while better != 0 {
                let step = better.trailing_zeros() as usize;
                better &= better - 1;
                let to = slot.wrapping_add_signed(offsets[step]);
                let g = g + extra_cost(to) + COSTS[step];
                let col = cell.col.wrapping_add_signed(STEPS[step].0);
                let entered = Cell { col, row: cell.row.wrapping_add_signed(STEPS[step].1) };
                (least[to], parents[to]) = (g, cell);
                self.open.push(Key::new(entered, g, goal).0);
            }
        }
        (expanded, false)
    }
}
