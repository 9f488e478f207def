//! Route requests: real ones down a lane, and others aimed at ties, rims and boxes that just fit.

use twinstep_reference::lanes::limits::REACH;
use twinstep_reference::lanes::route::Case;
use twinstep_reference::lanes::{Building, CELL_SIZE, Mover, Point, Terrain, WaterRule};

use super::aim::{Aim, limited, minus, plus, times};
use super::arena::{self, Arena, Shape, cell_of, centre_of};
use super::{cards, inputs, terrain};
use crate::laws::bounds::Bounded;
use crate::laws::edges::about_a_power;
use crate::laws::inputs::with_special_values;
use crate::laws::lanes::Route;
use crate::laws::lanes::kinds::choices::{MOVER, kept_rules};
use crate::{Draw, Scope, Unstructured};

const SHAPES: [(u32, Shape); 11] = [
    (2400, Shape::Standard),
    (600, Shape::Tiny),
    (3900, Shape::Small),
    (1400, Shape::Medium),
    (500, Shape::Thin),
    (350, Shape::Long),
    (450, Shape::Binary),
    (30, Shape::LargeBinary),
    (50, Shape::Large),
    (15, Shape::Vast),
    (1, Shape::Largest),
];

const MOVERS: [(u32, Mover); 5] = [
    (10, Mover::Walker),
    (2, Mover::Jumper),
    (2, Mover::Hoverer),
    (2, Mover::Flyer),
    (2, Mover::Tunneller),
];

/// On a board of more cells than this, a search is kept from flooding it.
const FLOOD_CELLS: i64 = 100_000;

type Theme = fn(&mut Unstructured, &Arena) -> Case;

/// Makes a valid route request within the scope.
pub fn route(u: &mut Unstructured, scope: &Scope) -> Case {
    let (arena, mut case) = if arena::allows_standard(scope) && u.chance(1, 8) {
        variation(u, scope)
    } else if allows_furrows(scope) && u.chance(1, 150) {
        furrows(u, scope)
    } else {
        let arena = Arena::draw(u, scope, &SHAPES);
        let case = request(u, &arena);
        (arena, case)
    };
    case.buildings.truncate(arena.room());
    case.buildings.splice(..0, arena.padding(u, case.buildings.len()));
    let case = Case {
        start: arena.clamp(case.start),
        target: arena.clamp(case.target),
        reach: limited(case.reach, REACH),
        mover: MOVER.kept(case.mover, scope),
        target_flies: case.target_flies && MOVER.is_open(Mover::Flyer, scope),
        buildings: case.buildings.iter().map(|&it| arena.clamp_building(it)).collect(),
        board: arena.board,
        rules: arena.rules,
        ..case
    };
    with_special_values::<Route>(u, case, scope, inputs::of_route)
}

/// The weighted movers that the engine has.
fn movers(scope: &Scope) -> Vec<(u32, Mover)> {
    MOVERS.into_iter().filter(|&(_, mover)| MOVER.is_open(mover, scope)).collect()
}

/// One fixed request with at most one input changed. Two of these often follow each other, and
/// then a cache whose key lacks that input gives the wrong answer.
fn variation(u: &mut Unstructured, scope: &Scope) -> (Arena, Case) {
    let mut arena = Arena::standard(scope);
    let mut case = Case::new([6200, 13_700], [6500, 19_500], 1200);
    case.buildings =
        vec![Building::new(1, case.target, 1000), Building::new(0, [4500, 14_500], 500)];
    match u.int(0..=if scope.standard_only() { 9 } else { 12 }) {
        0 => case.mover = u.pick(&movers(scope)).1,
        1 => case.target_flies = true,
        2 => case.reach = u.int(0..=2500),
        3 => case.start = u.around(case.start, 400),
        4 => case.target = u.around(case.target, 400),
        5 => case.buildings[1].pos = u.around(case.buildings[1].pos, 1000),
        6 => case.buildings[1].radius = u.int(1..=1500),
        7 => case.buildings.truncate(u.int(0..=1)),
        8 => case.side = 1,
        // Equal things cancel in a hash that is made with XOR.
        9 => case.buildings = vec![case.buildings[1]; u.pick(&[128, 2, 1])],
        10 => arena.board = terrain::retouched(u, &arena.board, cell_of([4500, 16_000])),
        _ => {
            arena.rules = kept_rules(arena::rules(u), scope);
            (case.side, case.buildings[1].side) = (u.side(), u.side());
        }
    }
    (arena, case)
}

fn allows_furrows(scope: &Scope) -> bool {
    !scope.standard_only() && scope.size >= 100 && scope.holds(0, 15 * 300)
}

/// Roads side by side between ditches, with a flood across their far end. The search runs down every
/// road before it wades, so its open list holds most of the board.
fn furrows(u: &mut Unstructured, scope: &Scope) -> (Arena, Case) {
    let mut arena = Arena::standard(scope);
    let (cols, rows) = (3 * u.int(4..=5), u.int(60..=300));
    arena.board = terrain::painted([cols, rows], |[col, row]| {
        let is_road = row == 0 || col % 3 == 1 && row != rows - 3;
        if is_road { Terrain::Road } else { Terrain::Water }
    });
    let [start, target] = [0, rows - 1].map(|row| centre_of(times([7, row], CELL_SIZE)));
    (arena, Case::new(start, target, 0))
}

fn request(u: &mut Unstructured, arena: &Arena) -> Case {
    let is_standard = arena.board.is_standard();
    let is_long = arena.board.cols().max(arena.board.rows()) > 64;
    let may_flood = arena.cells() <= FLOOD_CELLS;
    let themes: [(u32, Theme); 7] = [
        (5, nearby),
        (if is_standard { 6 } else { 0 }, down_a_lane),
        (if may_flood { 3 } else { 0 }, anywhere),
        (if is_long { 12 } else { 1 } * u32::from(may_flood), end_to_end),
        (if is_long { 3 } else { 1 } * u32::from(may_flood), measured),
        (2, over_water),
        (2, tied_goals),
    ];
    let mut case = u.weighted(&themes)(u, arena);
    case.mover = u.weighted(&movers(&arena.scope));
    if !may_flood && arena.rules.water == WaterRule::Wall {
        let mut unwalled =
            [Mover::Hoverer, Mover::Jumper, Mover::Tunneller, Mover::Flyer].into_iter();
        case.mover = unwalled.find(|&it| MOVER.is_open(it, &arena.scope)).unwrap_or(case.mover);
    }
    case.target_flies = u.chance(1, 6);
    if u.chance(1, 4) {
        put_a_centre_on_the_rim(u, &mut case);
    }
    if is_standard && case.buildings.is_empty() && u.chance(1, 2) {
        case.buildings.extend(Building::TOWERS);
    }
    let most = u.weighted(&[(5, 0), (10, 3), (4, 8), (1, 40)]);
    let count = if u.chance(1, 25) { about_a_power(u, 4..=64) } else { u.int(most.min(1)..=most) };
    for _ in 0..arena.scaled(count) {
        let building = obstacle(u, arena, &case);
        case.buildings.push(building);
    }
    case
}

fn between(u: &mut Unstructured, start: Point, target: Point) -> Case {
    let reach = match u.int(0..=16) {
        0..=6 => {
            let card = u.pick(&cards::DECK);
            card.range + card.radius
        }
        7..=9 => u.int(350..=1200),
        // Below 354 there may be no candidate.
        10 | 11 => u.int(0..=400),
        12 | 13 => u.about_one_of(&[250, CELL_SIZE, 2 * CELL_SIZE, 3 * CELL_SIZE]),
        14 => u.int(0..=4000),
        15 => about_a_power(u, 4..=32) * CELL_SIZE - u.int(0..=CELL_SIZE),
        _ => u.extreme(REACH),
    };
    Case { side: u.side(), ..Case::new(start, target, reach) }
}

fn nearby(u: &mut Unstructured, arena: &Arena) -> Case {
    let (start, most) = (arena.point(u), u.pick(&[5000, 2500, 600]));
    let target = u.around(start, most);
    let target = arena.snapped(u, target);
    between(u, start, target)
}

/// What a match is made of: a troop in its own half goes for a tower.
fn down_a_lane(u: &mut Unstructured, arena: &Arena) -> Case {
    let tower = u.pick(&Building::TOWERS);
    let [x, depth] = [u.int(0..=17_999), u.int(0..=15_000)];
    let start = arena.snapped(u, [x, if tower.side == 1 { depth } else { 32_000 - depth }]);
    let buildings = Building::TOWERS.into_iter().filter(|_| !u.chance(1, 12)).collect();
    Case { side: 1 - tower.side, buildings, ..between(u, start, tower.pos) }
}

fn anywhere(u: &mut Unstructured, arena: &Arena) -> Case {
    let (start, target) = (arena.point(u), arena.point(u));
    between(u, start, target)
}

fn end_to_end(u: &mut Unstructured, arena: &Arena) -> Case {
    let [start, target] = arena.ends(u);
    between(u, start, target)
}

/// A straight way of about a power of two cells, to the target's own cell.
fn measured(u: &mut Unstructured, arena: &Arena) -> Case {
    let axis = usize::from(arena.board.rows() >= arena.board.cols());
    let (cells, mut ends) = (arena.extent()[axis] / CELL_SIZE, [centre_of(arena.point(u)); 2]);
    let length = about_a_power(u, (cells / 4).max(1)..=cells).min(cells - 1);
    let first = u.int(0..=cells - 1 - length);
    [ends[0][axis], ends[1][axis]] =
        [first, first + length].map(|it| it * CELL_SIZE + CELL_SIZE / 2);
    let [start, target] = u.pick(&[ends, [ends[1], ends[0]]]);
    Case { side: u.side(), ..Case::new(start, target, 0) }
}

/// From the bank or the water, to the water or the far bank.
fn over_water(u: &mut Unstructured, arena: &Arena) -> Case {
    let shore = arena.shore(u);
    let start = shore.point(800 - u.int(0..=3000), 0);
    let target = shore.point(u.int(0..=4000), u.int(-1500..=1500));
    between(u, start, target)
}

/// The mover and the target share a line of symmetry of the grid, so that candidates tie in pairs.
/// Often the mover is at the middle of the board, where the scan changes direction.
fn tied_goals(u: &mut Unstructured, arena: &Arena) -> Case {
    let mut start = times(cell_of(arena.point(u)), CELL_SIZE);
    let mut direction = u.pick(&[[0, 1], [1, 0], [1, 1], [1, -1]]);
    if u.chance(1, 2) {
        start[0] = arena.board.width() / 2;
        direction = [0, 1];
    }
    let target = plus(start, times(direction, u.sign() * u.int(0..=5000)));
    if u.chance(1, 2) {
        start = u.around(start, 1);
    }
    between(u, start, target)
}

/// Moves the target so that the centre of the cell that would be the goal is just in or out of reach.
fn put_a_centre_on_the_rim(u: &mut Unstructured, case: &mut Case) {
    let rim = u.rim(case.reach);
    let onward = minus(case.target, case.start);
    let [a, b] = rim.point.map(i64::abs);
    let (short, long) = (a.min(b), a.max(b));
    let away = if onward[0].abs() > onward[1].abs() { [long, short] } else { [short, long] };
    let away = [0, 1].map(|axis| if onward[axis] < 0 { -away[axis] } else { away[axis] });
    case.target = plus(centre_of(minus(case.target, away)), away);
    case.reach = rim.radius;
}

/// A building where it matters: on the way, on either end, or at the edge of the board.
fn obstacle(u: &mut Unstructured, arena: &Arena, case: &Case) -> Building {
    let (side, sixteenths) = (u.side(), u.int(0..=16));
    let on_the_way = plus(case.start, minus(case.target, case.start).map(|d| d * sixteenths / 16));
    let pos = match u.int(0..=9) {
        0..=3 => u.around(on_the_way, 800),
        4 | 5 => case.target,
        6 => case.start,
        7 => arena.point(u),
        _ => return just_fitting(u, arena, side, on_the_way),
    };
    let pos = arena.snapped(u, pos);
    cards::building(u, side, pos)
}

/// A building whose box reaches the edge of the board that is nearest to `near`, give or take one.
fn just_fitting(u: &mut Unstructured, arena: &Arena, side: i64, near: Point) -> Building {
    let (axis, cells) = (u.int(0..=1), u.int(1..=3));
    let (extent, inset) = (arena.extent()[axis], cells * CELL_SIZE);
    let mut pos = near;
    let snapped = if near[axis] < extent / 2 { inset } else { extent - inset };
    pos[axis] = snapped - u.pick(&[0, 1, CELL_SIZE - 1, CELL_SIZE]);
    Building::new(side, pos, u.about(inset))
}
