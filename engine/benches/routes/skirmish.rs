//! Skirmish routes among rocks, against `astar`.
//!
//! The engine's time includes checking its arguments, anchoring and string pulling. The baseline
//! only searches, from one open cell to another.

use pathfinding::directed::astar::astar;
use twinstep_engine::skirmish::{Arena, Cell, Ground, Point, Rock, Route, Router};

use crate::Dice;
use crate::baseline::Grid;
use crate::race::race;

const STRAIGHT: u32 = 1000;
const DIAGONAL: u32 = 1414;
const QUERIES: usize = 1000;
const TARGET: f64 = 3.0;

/// Each workload's queries are shared among this many layouts of rocks.
const LAYOUTS: usize = 10;

struct Layout {
    ground: Ground,
    grid: Grid,
    open_cells: Vec<Cell>,
}

pub fn run(dice: &mut Dice) -> Vec<bool> {
    [(25, 15, 0), (25, 15, 8), (25, 15, 20), (100, 60, 200)]
        .map(|(cols, rows, rocks)| {
            let layouts = [(); LAYOUTS].map(|()| layout(dice, cols, rows, rocks));
            compare(&format!("route: {cols} × {rows}, {rocks} rocks"), &layouts, dice)
        })
        .to_vec()
}

fn compare(name: &str, layouts: &[Layout], dice: &mut Dice) -> bool {
    let query = |number| {
        let layout: &Layout = &layouts[number * LAYOUTS / QUERIES];
        (layout, [(); 2].map(|()| layout.open_cells[dice.below(layout.open_cells.len())]))
    };
    let queries: Vec<_> = (0..QUERIES).map(query).collect();

    let mut router = Router::default();
    let baseline = |&(Layout { grid, .. }, cells): &(&Layout, [Cell; 2])| {
        let [start, goal] = cells.map(|cell| grid.node(cell.col.into(), cell.row.into()));
        let octile = |&node: &u32| {
            let (cols, rows) = grid.span(node, goal);
            STRAIGHT * cols.max(rows) + (DIAGONAL - STRAIGHT) * cols.min(rows)
        };
        astar(&start, |&node| grid.steps(node, STRAIGHT, DIAGONAL), octile, |&node| node == goal)
    };
    for query @ (layout, [start, goal]) in &queries {
        let route = router.route(&layout.ground, start.centre(), goal.centre()).unwrap();
        assert_eq!(cost(route), baseline(query).map(|(_, cost)| cost), "{start:?} to {goal:?}");
    }
    let engine = |(layout, [start, goal]): &(&Layout, [Cell; 2])| {
        router.route(&layout.ground, start.centre(), goal.centre()).unwrap().corners.len()
    };
    race(name, TARGET, &queries, engine, baseline)
}

fn cost(route: &Route) -> Option<u32> {
    let is_straight = |step: &[Cell]| step[0].col == step[1].col || step[0].row == step[1].row;
    let costs =
        route.cells.windows(2).map(|step| if is_straight(step) { STRAIGHT } else { DIAGONAL });
    (!route.failed()).then(|| costs.sum())
}

/// Rocks of up to 15 units a side, anywhere.
fn layout(dice: &mut Dice, cols: u16, rows: u16, rocks: usize) -> Layout {
    let mut extent = |cells: u16| {
        let size = dice.below(15_000);
        let min = dice.below(usize::from(cells) * 6000 - size);
        (min as i64, (min + size) as i64)
    };
    let rock = |_| {
        let (x, y) = (extent(cols), extent(rows));
        Rock { min: Point::new(x.0, y.0), max: Point::new(x.1, y.1) }
    };
    let rocks: Vec<_> = (0..rocks).map(rock).collect();

    let cell = |col, row| Cell { col: col as u8, row: row as u8 };
    let is_open = |cell: &Cell| {
        let Point { x, y } = cell.centre();
        let between = |min, value, max| min - 4000 < value && value < max + 4000;
        !rocks.iter().any(|Rock { min, max }| between(min.x, x, max.x) && between(min.y, y, max.y))
    };
    let cells = (0..rows).flat_map(|row| (0..cols).map(move |col| cell(col, row)));
    Layout {
        ground: Ground::new(Arena::new(cols, rows).unwrap(), &rocks).unwrap(),
        grid: Grid::new(cols, rows, |col, row| is_open(&cell(col, row)).into()),
        open_cells: cells.filter(is_open).collect(),
    }
}
