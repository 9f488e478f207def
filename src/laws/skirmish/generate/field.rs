//! What both kinds draw: an arena, points on it, and rocks aimed at the edges of sight.

use twinstep_reference::skirmish::{Arena, Point, Rock, limit};

use crate::laws::bounds::Bounded;
use crate::laws::edges::{about_a_power, beside, bulk, rarely, sized, within_scope};
use crate::{Draw, Scope, Unstructured};

const CELL: i64 = Arena::CELL;
const RADIUS: i64 = 4000;

/// An arena. Whatever it gives lies on it.
#[derive(Clone, Copy)]
pub struct Field(pub Arena);

impl Field {
    /// An arena of this size, or the nearest that the engine takes.
    pub fn of(size: [i64; 2], scope: &Scope) -> Self {
        Self(Arena(within_scope(
            if scope.standard_only() { Arena::default().0 } else { size },
            scope,
        )))
    }

    /// The usual arena, or a smaller one.
    pub fn ordinary(u: &mut Unstructured, scope: &Scope) -> Self {
        let size = match u.int(0..=9) {
            _ if rarely(u, scope, 14) => {
                let (long, short) = (about_a_power(u, 8..=128), about_a_power(u, 4..=16));
                u.pick(&[[long, short], [short, long]])
            }
            0 => [(); 2].map(|()| u.int(1..=4)),
            1..=3 => Arena::default().0,
            _ => [(); 2].map(|()| sized(u, scope, 5, 16)),
        };
        Self::of(size, scope)
    }

    /// An arena as long as the limit allows.
    pub fn strip(u: &mut Unstructured, scope: &Scope) -> Self {
        let width = u.int(1..=6);
        Self::of(u.pick(&[[limit::SIDE, width], [width, limit::SIDE]]), scope)
    }

    pub fn hold(self, point: Point) -> Point {
        [0, 1].map(|axis| point[axis].clamp(0, self.0.extent()[axis] - 1))
    }

    /// Anywhere, or at a cell's centre, a round number, a cell's edge or the arena's.
    pub fn point(self, u: &mut Unstructured) -> Point {
        let style = u.int(0..=7);
        let point = self.0.0.map(|cells| {
            let edge = CELL * u.int(0..=cells - 1);
            match style {
                0 | 1 => edge + CELL / 2,
                2 => edge + 1000 * u.int(0..=5),
                3 => beside(u, edge),
                4 if u.chance(1, 2) => u.pick(&[0, cells * CELL]),
                _ => edge + u.int(0..=CELL - 1),
            }
        });
        self.hold(point)
    }

    /// A point within `reach` of `of` on each axis.
    pub fn around(self, u: &mut Unstructured, of: Point, reach: i64) -> Point {
        self.hold(of.map(|part| part + u.int(0..=2 * reach) - reach))
    }

    /// A point at `distance` from `of`, or one more or less, unless the arena's edge is nearer.
    pub fn at_distance(self, u: &mut Unstructured, of: Point, distance: i64) -> Point {
        let distance = beside(u, distance);
        let any = u.int(0..=distance);
        let across = u.pick(&[0, any]);
        // Rounding up here makes the length, which is rounded down, come out exact.
        let along = match distance * distance - across * across {
            0 => 0,
            square => (square - 1).isqrt() + 1,
        };
        let [dx, dy] = u.pick(&[[along, across], [across, along]]).map(|d| d * u.pick(&[1, -1]));
        self.hold([of[0] + dx, of[1] + dy])
    }

    /// The rock with these opposite corners.
    pub fn rock(self, a: Point, b: Point) -> Rock {
        let corner = |pick: fn(i64, i64) -> i64| self.hold([pick(a[0], b[0]), pick(a[1], b[1])]);
        Rock { min: corner(i64::min), max: corner(i64::max) }
    }

    /// Rocks of a few styles, many of them about the leg from `a` to `b`. Most cases keep the
    /// leg's ends out of the footprints, as nothing is searched from inside one.
    pub fn rocks(self, u: &mut Unstructured, count: usize, leg: [Point; 2]) -> Vec<Rock> {
        let styles = [(); 3].map(|()| u.int(0..=5));
        let may_bury = u.chance(1, 8);
        let mut bulk = bulk(u, 32 * count);
        let u = bulk.as_mut().unwrap_or(u);
        let mut draw = || match u.pick(&styles) {
            0 => self.in_the_way(u, leg),
            1 => self.wall(u, leg),
            2 => self.grazed(u, leg),
            3 => {
                let end = u.pick(&leg);
                self.touching(u, end)
            }
            4 => {
                let centre = self.point(u).map(|part| part / CELL * CELL + CELL / 2);
                self.touching(u, centre)
            }
            _ => {
                let corner = self.point(u);
                self.rock(corner, self.around(u, corner, CELL))
            }
        };
        let mut rocks: Vec<Rock> = (0..count).map(|_| draw()).collect();
        rocks.retain(|rock| may_bury || !leg.iter().any(|&end| buries(rock, end)));
        rocks
    }

    fn in_the_way(self, u: &mut Unstructured, [a, b]: [Point; 2]) -> Rock {
        let tenths = u.int(3..=7);
        let middle = [0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * tenths / 10);
        self.rock(middle, self.around(u, middle, 2 * CELL))
    }

    /// A wall across the leg's longer axis, which may leave a gap at either end.
    pub fn wall(self, u: &mut Unstructured, [a, b]: [Point; 2]) -> Rock {
        let axis = usize::from((b[1] - a[1]).abs() > (b[0] - a[0]).abs());
        let at = a[axis] + (b[axis] - a[axis]) * u.int(2..=8) / 10;
        let [low, high] = u.pick(&[[2, 0], [0, 2], [2, 2], [0, 0]]).map(|cells| cells * CELL);
        let mut ends = [[at; 2]; 2];
        (ends[0][1 - axis], ends[1][1 - axis]) = (low, self.0.extent()[1 - axis] - high);
        self.rock(ends[0], ends[1])
    }

    /// A rock whose footprint has an edge or a corner at `point`, or one thousandth from it.
    fn touching(self, u: &mut Unstructured, point: Point) -> Rock {
        let toward = [(); 2].map(|()| u.pick(&[1, -1]));
        let mut corner = point.map(|part| beside(u, part));
        if u.chance(2, 3) {
            let axis = u.int(0..=1);
            corner[axis] -= toward[axis] * u.int(1..=2 * RADIUS);
        }
        self.behind(u, corner, toward)
    }

    /// A rock whose footprint has a corner on the leg, or as near to it as integers come.
    fn grazed(self, u: &mut Unstructured, [a, b]: [Point; 2]) -> Rock {
        let d = [b[0] - a[0], b[1] - a[1]];
        let (divisor, [x, y]) = bezout(d[0].abs(), d[1].abs());
        let mut along = d.map(i64::abs);
        if along[0] > 0 && along[1] > 0 {
            // `(−y, x)` has the least cross with the leg, and so has any shift of it along the leg.
            let (stride, off) = (along.map(|part| part / divisor), u.pick(&[0, 1, -1]));
            let strides = u.int(0..=divisor - 1) - (-y * off).div_euclid(stride[0]);
            along = [-y * off + strides * stride[0], x * off + strides * stride[1]];
        }
        let corner = [0, 1].map(|axis| a[axis] + along[axis] * d[axis].signum());
        let [sx, sy] = d.map(|part| if part < 0 { -1 } else { 1 });
        let toward = u.pick(&[[sx, -sy], [-sx, sy]]);
        self.behind(u, corner, toward)
    }

    /// A rock whose footprint starts at `corner` and extends `toward` these signs.
    fn behind(self, u: &mut Unstructured, corner: Point, toward: [i64; 2]) -> Rock {
        let near = [0, 1].map(|axis| corner[axis] + toward[axis] * RADIUS);
        let far = [0, 1].map(|axis| near[axis] + toward[axis] * 1000 * u.int(0..=12));
        self.rock(near, far)
    }

    /// Rocks that each block exactly one cell, so that routes wind and tie.
    pub fn pillars(self, u: &mut Unstructured, count: usize) -> Vec<Rock> {
        let mut bulk = bulk(u, 4 * count);
        let u = bulk.as_mut().unwrap_or(u);
        let mut centre = || self.0.0.map(|cells| CELL * u.int(0..=cells - 1) + CELL / 2);
        (0..count).map(|_| centre()).map(|at| Rock { min: at, max: at }).collect()
    }

    /// So many rocks, all by one corner of the arena, where they are in nobody's way.
    pub fn pebbles(self, u: &mut Unstructured, count: usize) -> Vec<Rock> {
        let corner = self.0.extent().map(|extent| u.pick(&[0, extent - count as i64]));
        let place = |index| self.hold(corner.map(|part| part + index as i64));
        (0..count).map(place).map(|at| Rock { min: at, max: at }).collect()
    }

    /// Walls with a gap at alternate ends, for the longest routes.
    pub fn switchbacks(self) -> Vec<Rock> {
        let [width, height] = self.0.extent();
        let wall = |(turn, x): (usize, i64)| {
            let [low, high] =
                if turn % 2 == 0 { [0, height - 2 * CELL] } else { [2 * CELL, height] };
            self.rock([x, low], [x, high])
        };
        (CELL * 3 / 2..width).step_by(2 * CELL as usize).enumerate().map(wall).collect()
    }
}

fn buries(rock: &Rock, point: Point) -> bool {
    (0..2)
        .all(|axis| rock.min[axis] - RADIUS < point[axis] && point[axis] < rock.max[axis] + RADIUS)
}

/// The greatest common divisor of `a` and `b`, and an `[x, y]` for which it is `a·x + b·y`.
fn bezout(a: i64, b: i64) -> (i64, [i64; 2]) {
    if b == 0 {
        return (a, [1, 0]);
    }
    let (divisor, [x, y]) = bezout(b, a % b);
    (divisor, [y, x - a / b * y])
}
