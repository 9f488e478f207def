//! The `pathfinding` crate's `astar`, with the law's costs and estimate.
//!
//! It is given its cost grid and its goal for free, and allocates nothing for its neighbours.

use pathfinding::directed::astar::astar;
use twinstep_engine::lanes::{Board, Cell, Rules, Scratch, Terrain};

use crate::requests::Request;

const COLS: i32 = 36;
const ROWS: i32 = 64;
const WAYS: [(i32, i32); 8] =
    [(0, -1), (0, 1), (-1, 0), (1, 0), (-1, -1), (-1, 1), (1, 1), (1, -1)];

type Place = (i32, i32);

pub struct Yardstick {
    costs: Vec<u8>,
    start: Place,
    goal: Place,
}

impl Yardstick {
    /// Panics unless the engine's route costs what `astar`'s does: both must do the same job.
    pub fn new(Request { buildings, route }: &Request) -> Self {
        let (board, mut scratch) = (Board::standard(), Scratch::new());
        let cost =
            |index| match board.terrain(Cell::new((index % COLS) as u16, (index / COLS) as u16)) {
                Some(Terrain::Road) => 5,
                Some(Terrain::Plain) => 8,
                _ => 50,
            };
        let mut costs: Vec<_> = (0..COLS * ROWS).map(cost).collect();
        for building in buildings {
            let lines = |centre: i32, count: i32| {
                let snapped = (centre - 1) / 500 * 500 + 500;
                let (low, high) = (snapped - building.radius, snapped + building.radius);
                (low >= 0 && high < count * 500)
                    .then(|| low / 500..=(high - 1) / 500)
                    .into_iter()
                    .flatten()
            };
            for row in lines(building.pos.y, ROWS) {
                lines(building.pos.x, COLS).for_each(|col| costs[(row * COLS + col) as usize] = 50);
            }
        }

        let answer =
            scratch.route(&board, Rules::default(), buildings, route).expect("a valid request");
        let start = (route.start.x / 500, route.start.y / 500);
        let walk: Vec<Place> = answer
            .nodes
            .iter()
            .map(|node| (node.col.into(), node.row.into()))
            .chain([start])
            .collect();
        let yardstick = Self { costs, start, goal: walk[0] };
        let engine_cost = walk.windows(2).map(|pair| yardstick.step_cost(pair[1], pair[0])).sum();
        assert_eq!(yardstick.search().map(|(_, cost)| cost), Some(engine_cost), "{route:?}");
        yardstick
    }

    fn step_cost(&self, from: Place, to: Place) -> u32 {
        let length = if from.0 == to.0 || from.1 == to.1 { 10 } else { 14 };
        u32::from(self.costs[(to.1 * COLS + to.0) as usize]) * length
    }

    pub fn search(&self) -> Option<(Vec<Place>, u32)> {
        let neighbours = |&from: &Place| {
            let places = WAYS.iter().map(move |(dcol, drow)| (from.0 + dcol, from.1 + drow));
            let on_board =
                places.filter(|(col, row)| (0..COLS).contains(col) && (0..ROWS).contains(row));
            on_board.map(move |to| (to, self.step_cost(from, to)))
        };
        let estimate = |&(col, row): &Place| {
            let (cols, rows) = (col.abs_diff(self.goal.0), row.abs_diff(self.goal.1));
            50 * cols.max(rows) + 20 * cols.min(rows)
        };
        astar(&self.start, neighbours, estimate, |&place| place == self.goal)
    }
}
