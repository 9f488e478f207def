//! Marches over a 448 × 288 region, against `dijkstra`.

use pathfinding::directed::dijkstra::dijkstra;
use twinstep_engine::march::{Cell, CostMap, Costs, Region, Router, Surface, Terrain, Tile};

use crate::Dice;
use crate::baseline::Grid;
use crate::race::race;

const COLS: u16 = 448;
const ROWS: u16 = 288;
const QUERIES: usize = 12;
const TARGET: f64 = 5.0;

pub fn run(dice: &mut Dice) -> Vec<bool> {
    let (land, plain) = (landscape(dice), bare_plain());
    let workloads = [
        ("march: landscape, squad surface", &land, Surface::Squad),
        ("march: landscape, base surface", &land, Surface::Base),
        ("march: bare plain", &plain, Surface::Squad),
    ];
    let time = |(name, region, surface)| {
        compare(name, &CostMap::new(region, &Costs::default(), surface), dice)
    };
    workloads.map(time).to_vec()
}

fn compare(name: &str, map: &CostMap, dice: &mut Dice) -> bool {
    let cells = std::iter::repeat_with(|| any_cell(dice));
    let mut passable = cells.filter(|&cell| map.cost(cell).is_some());
    let queries: [[Cell; 2]; QUERIES] =
        std::array::from_fn(|_| std::array::from_fn(|_| passable.next().unwrap()));

    let mut router = Router::default();
    let mut engine = |&[start, goal]: &[Cell; 2]| router.march(map, start, goal).unwrap();
    let grid = Grid::new(COLS, ROWS, |col, row| map.cost(Cell::new(col, row)).unwrap_or(0));
    let baseline = |query: &[Cell; 2]| {
        let [start, goal] = query.map(|cell| grid.node(cell.col, cell.row));
        let steps = |&node: &u32| {
            grid.steps(node, 100_000, 141_421).map(|(to, cost)| (to, u64::from(cost)))
        };
        dijkstra(&start, steps, |&node| node == goal)
    };
    for query in &queries {
        assert_eq!(engine(query).cost(), baseline(query).map(|(_, cost)| cost), "{query:?}");
    }
    race(name, TARGET, &queries, engine, baseline)
}

fn any_cell(dice: &mut Dice) -> Cell {
    Cell::new(dice.below(COLS.into()) as u16, dice.below(ROWS.into()) as u16)
}

fn bare_plain() -> Region {
    Region::new(COLS.into(), ROWS.into()).unwrap()
}

/// Patches of every terrain, crossed by wandering roads and rivers.
fn landscape(dice: &mut Dice) -> Region {
    let mut region = bare_plain();
    for _ in 0..2500 {
        let terrain = Terrain::ALL[[0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 6][dice.below(13)]];
        wander(&mut region, dice, Tile { terrain, ..Tile::default() }, 200, false);
    }
    for _ in 0..20 {
        let river = Tile { river_width: 1 + dice.below(4) as u8, ..Tile::default() };
        wander(&mut region, dice, river, 300, true);
        wander(&mut region, dice, Tile { road: true, ..Tile::default() }, 300, true);
    }
    region
}

/// Lays a tile along a random walk, which makes a line if it drifts and a patch if not.
fn wander(region: &mut Region, dice: &mut Dice, tile: Tile, steps: usize, drifts: bool) {
    const WAYS: [(i16, i16); 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];
    let (mut cell, heading) = (any_cell(dice), dice.below(4));
    for _ in 0..steps {
        region.set(cell, tile).unwrap();
        let (cols, rows) = WAYS[(heading + dice.below(if drifts { 2 } else { 4 })) % 4];
        cell.col = cell.col.saturating_add_signed(cols).min(COLS - 1);
        cell.row = cell.row.saturating_add_signed(rows).min(ROWS - 1);
    }
}
