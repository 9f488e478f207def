//! Where a case is set: its board and rules, and the places on the board that are worth aiming at.

use twinstep_reference::lanes::limits::{BOARD_CELLS, MASS, MAX_BODIES, RADIUS};
use twinstep_reference::lanes::{
    Board, BoxRule, Building, CELL_SIZE, Cell, FrameRule, Point, Rules, WaterRule,
};

use super::aim::{AXES, Aim, Spot, limited, minus, plus, times};
use super::terrain;
use crate::laws::bounds::Bounded;
use crate::laws::edges::about_a_power;
use crate::laws::lanes::kinds::choices::kept_rules;
use crate::{Draw, Scope, Unstructured};

/// The proportions of a board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Standard,
    /// From 1 × 1: everything is at an edge.
    Tiny,
    Small,
    Medium,
    Thin,
    /// Thin, and so long that costs overflow 16 bits and squared distances 32.
    Long,
    /// With a side, and often both, of about a power of two.
    Binary,
    /// Both sides of about a power of two, and long.
    LargeBinary,
    /// Room for an open list of hundreds.
    Large,
    /// More cells than 16 bits can number.
    Vast,
    /// The most cells that there may be.
    Largest,
}

impl Shape {
    /// The [`Scope::size`] from which it occurs.
    fn first_size(self) -> u8 {
        match self {
            Self::Standard | Self::Tiny | Self::Small => 0,
            Self::Medium | Self::Thin => 10,
            Self::Long | Self::Binary => 30,
            Self::Large | Self::LargeBinary | Self::Vast | Self::Largest => 100,
        }
    }

    fn size(self, u: &mut Unstructured) -> Cell {
        let most = *BOARD_CELLS.end();
        let [cols, rows] = match self {
            Self::Standard => [Board::standard().cols(), Board::standard().rows()],
            Self::Tiny => [u.int(1..=4), u.int(1..=4)],
            Self::Small => [u.int(4..=16), u.int(4..=16)],
            Self::Medium => [u.int(12..=40), u.int(12..=40)],
            Self::Thin => [u.int(1..=4), u.int(5..=130)],
            // A multiple of 256 cells ends exactly where a bucket does.
            Self::Long if u.chance(1, 2) => [u.int(1..=4), u.pick(&[256, 512, most])],
            Self::Long => [u.int(1..=6), u.magnitude(130..=most)],
            Self::Binary if u.chance(1, 2) => [about_a_power(u, 8..=64), about_a_power(u, 2..=64)],
            Self::Binary => [about_a_power(u, 8..=256), u.int(2..=12)],
            Self::LargeBinary => {
                let long = about_a_power(u, 128..=most).min(most);
                [long, about_a_power(u, 16..=(66_000 / long).min(256))]
            }
            Self::Large => [u.int(40..=130), u.int(40..=130)],
            Self::Vast => [u.int(255..=280), u.int(280..=340)],
            Self::Largest => [most, most],
        };
        u.pick(&[[cols, rows], [rows, cols]])
    }
}

pub struct Arena {
    pub board: Board,
    pub rules: Rules,
    pub scope: Scope,
    /// The least coordinate. It is mostly 1, because a case with a 0 has no twin.
    least: i64,
    /// The first or the last point of the board, if the case is drawn to it. Whatever overshoots is
    /// brought back onto it, so every rule in turn happens in that cell and at that very point.
    pub corner: Option<Point>,
}

impl Arena {
    /// An arena within the scope, of one of the weighted shapes.
    pub fn draw(u: &mut Unstructured, scope: &Scope, shapes: &[(u32, Shape)]) -> Self {
        let mut board = board(u, scope, shapes);
        let rules =
            if !scope.standard_only() && u.chance(1, 2) { rules(u) } else { Rules::default() };
        let rules = kept_rules(rules, scope);
        let last = [board.width() - 1, board.height() - 1];
        let corner = u.weighted(&[(20, None), (2, Some([0, 0])), (1, Some(last))]);
        if let Some(corner) = corner.filter(|_| !scope.standard_only() && u.chance(2, 3)) {
            board = terrain::moated(u, &board, cell_of(corner));
        }
        let has_zero =
            rules.frame == FrameRule::Absolute && (corner == Some([0, 0]) || u.chance(1, 8));
        Self { board, rules, scope: scope.clone(), least: i64::from(!has_zero), corner }
    }

    /// The standard board under the default rules, or the nearest that the engine has.
    pub fn standard(scope: &Scope) -> Self {
        Self::of(Board::standard(), kept_rules(Rules::default(), scope), scope)
    }

    pub fn of(board: Board, rules: Rules, scope: &Scope) -> Self {
        Self { board, rules, scope: scope.clone(), least: 1, corner: None }
    }

    /// The most bodies that a case may have.
    pub fn room(&self) -> usize {
        self.scope.max_bodies().map_or(MAX_BODIES, |most| most.min(MAX_BODIES))
    }

    /// A count, cut down early in a run.
    pub fn scaled(&self, count: i64) -> i64 {
        count.min(2 + count * i64::from(self.scope.size) / 100)
    }

    /// Whether the run has reached the cases that may be as large as they like.
    pub fn is_full_size(&self) -> bool {
        self.scope.size >= 100
    }

    pub fn cells(&self) -> i64 {
        self.board.cols() * self.board.rows()
    }

    /// Whether there is land, but so little that the nearest is often far off.
    pub fn is_archipelago(&self) -> bool {
        let land = self.board.cells().filter(|&cell| !self.board.is_water(cell)).count() as i64;
        (1..=self.cells() / 8).contains(&land)
    }

    /// `[W, H]`.
    pub fn extent(&self) -> Point {
        [self.board.width(), self.board.height()]
    }

    /// The nearest point that a case may have.
    pub fn clamp(&self, point: Point) -> Point {
        [0, 1].map(|axis| point[axis].clamp(self.least, self.extent()[axis] - 1))
    }

    /// The nearest building that a case may have.
    pub fn clamp_building(&self, building: Building) -> Building {
        let (radius, mass) = (limited(building.radius, RADIUS), limited(building.mass, MASS));
        Building { pos: self.clamp(building.pos), radius, mass, ..building }
    }

    /// Any point, and often one in the middle or at the edge of its cell or of the board.
    pub fn point(&self, u: &mut Unstructured) -> Point {
        if let Some(corner) = self.corner.filter(|_| u.chance(3, 4)) {
            let most = u.pick(&[499, 2500]);
            return self.clamp(u.around(corner, most));
        }
        let anywhere = self.extent().map(|extent| match u.int(0..=15) {
            0..=12 => u.int(0..=extent - 1),
            13 => u.about(extent / 2),
            14 => u.magnitude(0..=600),
            _ => extent - 1 - u.magnitude(0..=600),
        });
        self.snapped(u, anywhere)
    }

    /// The point, or else the middle, an edge or a corner of its cell.
    pub fn snapped(&self, u: &mut Unstructured, point: Point) -> Point {
        let (corner, middle) = (times(cell_of(point), CELL_SIZE), centre_of(point));
        self.clamp(match u.int(0..=7) {
            0..=3 => point,
            4 => middle,
            5 => corner,
            _ => corner.map(|edge| edge + u.pick(&[0, 1, 249, 250, 251, 499])),
        })
    }

    /// Any point, looking mostly toward where there is room.
    pub fn spot(&self, u: &mut Unstructured) -> Spot {
        if let Some(spot) = self.toward_the_corner(u) {
            return spot;
        }
        let (at, mut ahead) = (self.point(u), u.pick(&AXES));
        if !self.board.has_point(plus(at, times(ahead, 3000))) {
            let axis = usize::from(self.board.rows() >= self.board.cols());
            ahead = [0, 0];
            ahead[axis] = if at[axis] < self.extent()[axis] / 2 { 1 } else { -1 };
        }
        Spot { at, ahead }
    }

    /// A spot by an edge that looks along it into the corner, if the case is drawn to one.
    fn toward_the_corner(&self, u: &mut Unstructured) -> Option<Spot> {
        let (corner, axis) = (self.corner?, u.int(0..=1));
        let outward = if corner == [0, 0] { -1 } else { 1 };
        let (mut ahead, mut inset) = ([0, 0], [u.pick(&[0, 0, 250, 700]); 2]);
        (ahead[axis], inset[axis]) = (outward, u.int(0..=4500));
        Some(Spot { at: self.clamp(minus(corner, times(inset, outward))), ahead })
    }

    /// The last point of the board in some direction, looking out. Often it is near a corner.
    pub fn edge(&self, u: &mut Unstructured) -> Spot {
        let any = Spot { at: self.point(u), ahead: u.pick(&AXES) };
        let mut spot = self.toward_the_corner(u).unwrap_or(any);
        let beyond = self.board.width() + self.board.height();
        let aside = u.pick(&[0, 0, beyond, -beyond]);
        spot.at = self.clamp(spot.point(beyond, aside));
        spot
    }

    /// The last dry point before some water, looking at it; any spot if none is found.
    pub fn shore(&self, u: &mut Unstructured) -> Spot {
        let any = Spot { at: self.point(u), ahead: AXES[u.pick(&[0, 1, 0, 1, 2, 3])] };
        let Spot { at: through, ahead: first } = self.toward_the_corner(u).unwrap_or(any);
        for ahead in AXES.into_iter().cycle().skip_while(|&it| it != first).take(AXES.len()) {
            let banks = self.banks(cell_of(through), ahead);
            if !banks.is_empty() {
                let (axis, mut at) = (usize::from(ahead[0] == 0), through);
                let from_corner =
                    |bank: &&Cell| Some((bank[axis] - cell_of(self.corner?)[axis]).abs());
                let nearest =
                    banks.iter().min_by_key(from_corner).filter(|_| self.corner.is_some());
                at[axis] = CELL_SIZE * nearest.copied().unwrap_or_else(|| u.pick(&banks))[axis]
                    + ahead[axis].max(0) * (CELL_SIZE - 1);
                return Spot { at, ahead };
            }
        }
        self.spot(u)
    }

    /// The dry cells with water ahead of them, in the line through a cell.
    fn banks(&self, through: Cell, ahead: Point) -> Vec<Cell> {
        let [col, row] = through;
        let line: Vec<Cell> = match ahead {
            [0, _] => (0..self.board.rows()).map(|row| [col, row]).collect(),
            _ => (0..self.board.cols()).map(|col| [col, row]).collect(),
        };
        let is_bank =
            |&cell: &Cell| !self.board.is_water(cell) && self.board.is_water(plus(cell, ahead));
        line.into_iter().filter(is_bank).collect()
    }

    /// Points near opposite ends of the board.
    pub fn ends(&self, u: &mut Unstructured) -> [Point; 2] {
        let [width, height] = self.extent();
        let corner = u.pick(&[[0, 0], [width, height], [width, 0], [0, height]]);
        [corner, minus([width, height], corner)].map(|end| self.clamp(u.around(end, 1500)))
    }

    /// Now and then, so many small buildings that they and `others` make about a power of two, or
    /// the most that there may be. A tuned engine changes its method at some such number.
    pub fn padding(&self, u: &mut Unstructured, others: usize) -> Vec<Building> {
        if !self.is_full_size() || !u.chance(1, 60) {
            return Vec::new();
        }
        let totals = [(20, 16), (25, 32), (25, 64), (40, 128), (35, 256), (4, 512), (6, 1024)];
        let total = if u.chance(1, 160) { MAX_BODIES } else { u.weighted(&totals) };
        let total = u.pick(&[total, total, total - 1, total + 1, total + others]);
        let corner = self.edge(u).at;
        let filler = |index: usize| {
            let pos = plus(corner, [index as i64 % 100 - 50, index as i64 / 100 - 50]);
            Building::new(index as i64 % 2, self.clamp(pos), 1)
        };
        (0..total.min(self.room()).saturating_sub(others)).map(filler).collect()
    }
}

pub fn cell_of(point: Point) -> Cell {
    point.map(|part| part / CELL_SIZE)
}

/// The centre of the point's cell.
pub fn centre_of(point: Point) -> Point {
    cell_of(point).map(|index| index * CELL_SIZE + CELL_SIZE / 2)
}

/// Whether the scope lets a case be on the standard board.
pub fn allows_standard(scope: &Scope) -> bool {
    let standard = Board::standard();
    scope.standard_only() || scope.holds(0, (standard.cols() * standard.rows()) as usize)
}

fn board(u: &mut Unstructured, scope: &Scope, shapes: &[(u32, Shape)]) -> Board {
    let shape = Some(u.weighted(shapes)).filter(|shape| shape.first_size() <= scope.size);
    let shape = shape.unwrap_or(Shape::Small);
    if scope.standard_only() || shape == Shape::Standard && allows_standard(scope) {
        return Board::standard();
    }
    let mut size = shape.size(u);
    while size != [1, 1] && !scope.holds(0, (size[0] * size[1]) as usize) {
        let longer = usize::from(size[1] > size[0]);
        size[longer] = size[longer] * 3 / 4;
    }
    terrain::fuzzed(u, size)
}

pub fn rules(u: &mut Unstructured) -> Rules {
    Rules {
        water: u.weighted(&[(3, WaterRule::Priced), (2, WaterRule::Wall)]),
        boxes: u.weighted(&[(2, BoxRule::All), (1, BoxRule::Friendly)]),
        goal_avoids_boxes: !u.chance(1, 4),
        frame: u.pick(&[FrameRule::Absolute, FrameRule::Seat]),
    }
}
