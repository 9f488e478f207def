//! The grid that `pathfinding` searches, as a careful user would write it: a node is one small
//! integer, a border replaces tests for the edge, and listing the steps allocates nothing.

/// The cost of entering each cell, or 0 where it cannot be entered.
pub struct Grid {
    stride: u32,
    costs: Vec<u16>,
}

impl Grid {
    pub fn new(cols: u16, rows: u16, cost: impl Fn(u16, u16) -> u16) -> Self {
        let stride = u32::from(cols) + 2;
        let mut grid = Self { stride, costs: vec![0; stride as usize * (usize::from(rows) + 2)] };
        for (col, row) in (0..rows).flat_map(|row| (0..cols).map(move |col| (col, row))) {
            let node = grid.node(col, row);
            grid.costs[node as usize] = cost(col, row);
        }
        grid
    }

    pub fn node(&self, col: u16, row: u16) -> u32 {
        (u32::from(row) + 1) * self.stride + u32::from(col) + 1
    }

    /// The columns and the rows between two nodes.
    pub fn span(&self, a: u32, b: u32) -> (u32, u32) {
        ((a % self.stride).abs_diff(b % self.stride), (a / self.stride).abs_diff(b / self.stride))
    }

    /// The steps out of a node, each with the entered cell's cost times its factor.
    #[inline(always)]
    pub fn steps(
        &self,
        node: u32,
        straight: u32,
        diagonal: u32,
    ) -> impl Iterator<Item = (u32, u32)> {
        const STEPS: &[(i32, i32)] =
            &[(0, -1), (-1, 0), (1, 0), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1)];
        let cost = move |offset| u32::from(self.costs[node.wrapping_add_signed(offset) as usize]);
        STEPS.iter().filter_map(move |&(cols, rows)| {
            let down = rows * self.stride as i32;
            let factor = if cols == 0 || rows == 0 {
                straight
            } else {
                (cost(cols) > 0 && cost(down) > 0).then_some(diagonal)?
            };
            let entered = cost(cols + down);
            (entered > 0).then(|| (node.wrapping_add_signed(cols + down), entered * factor))
        })
    }
}
