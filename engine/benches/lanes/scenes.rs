//! Crowds and battles, drawn from a fixed seed.

use std::ops::Range;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};
use twinstep_engine::lanes::{
    Board, Building, Crowd, CrowdUnit, FrameRule, Rules, Side, Terrain, UnitSpec, Vec2, World,
};

use crate::jobs::Area;

pub const VALID: &str = "the scene is within the limits";

pub struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn new() -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(1))
    }

    pub fn roll(&mut self, range: Range<i32>) -> i32 {
        range.start + (self.0.next_u64() % range.len() as u64) as i32
    }

    pub fn point(&mut self, low: Vec2, high: Vec2) -> Vec2 {
        Vec2::new(self.roll(low.x..high.x), self.roll(low.y..high.y))
    }

    /// The centre of a tile in `side`'s own half of the standard board.
    pub fn own_tile(&mut self, side: Side) -> Vec2 {
        let rows = if side == Side::Zero { 0..15 } else { 17..32 };
        Vec2::new(self.roll(0..18) * 1000 + 500, self.roll(rows) * 1000 + 500)
    }
}

pub fn side_of(index: usize) -> Side {
    [Side::Zero, Side::One][index % 2]
}

/// The index, among the standard towers, of the enemy princess nearer to `pos`.
pub fn nearer_princess(side: Side, pos: Vec2) -> usize {
    (if side == Side::Zero { 4 } else { 1 }) + usize::from(pos.x >= 9000)
}

pub fn empty_world() -> World {
    World::new(Board::standard(), Rules::default())
}

pub fn plain_board(cols: usize, rows: usize) -> Board {
    Board::from_cells(cols, &vec![Terrain::Plain; cols * rows]).expect(VALID)
}

fn size(board: &Board) -> Vec2 {
    Vec2::new(i32::from(board.cols()) * 500, i32::from(board.rows()) * 500)
}

/// Walking units with fixed aims, which lie in the area that they start in.
pub fn crowd(dice: &mut Dice, units: usize, area: Area) -> Crowd {
    let board = if area == Area::Tenfold { plain_board(114, 202) } else { Board::standard() };
    let (low, high) = match area {
        Area::Packed => (Vec2::new(7000, 7000), Vec2::new(11_000, 11_000)),
        Area::Standard | Area::Tenfold => (Vec2::ZERO, size(&board)),
    };
    let mut crowd = Crowd::new(board, FrameRule::Absolute);
    for index in 0..units {
        let unit = CrowdUnit::new(side_of(index), dice.point(low, high), dice.roll(400..751));
        crowd
            .add_unit(CrowdUnit {
                mass: dice.roll(1..19),
                speed: 60,
                aim: dice.point(low, high),
                ..unit
            })
            .expect(VALID);
    }
    crowd
}

fn add_knight(world: &mut World, id: usize, side: Side, pos: Vec2, target: usize) {
    let knight = UnitSpec { mass: 6, range: 1200, ..UnitSpec::new(side, pos, 500, 60) };
    world.add_unit(id as u32, knight).expect(VALID);
    world.set_targets(id as u32, &[target as u32]);
}

/// The six towers and five Knights a side, each after the nearer enemy princess.
pub fn battles(count: usize) -> Vec<World> {
    let mut dice = Dice::new();
    let battle = |_| {
        let mut world = empty_world();
        for (id, tower) in (0..).zip(Building::standard_towers()) {
            world.add_building(id, tower).expect(VALID);
        }
        for id in 6..16 {
            let (side, pos) = (side_of(id), dice.own_tile(side_of(id)));
            add_knight(&mut world, id, side, pos, nearer_princess(side, pos));
        }
        world
    };
    (0..count).map(battle).collect()
}

/// Fields of 8000 square, each with a building and 100 Knights that go after a neighbouring field's.
/// Every board is too wide for the narrow search, so that only the number of units differs.
pub fn horde(units: usize) -> World {
    const FIELDS_ACROSS: usize = 10;
    let fields = units / 100;
    let corner = |field: usize| {
        Vec2::new((field % FIELDS_ACROSS) as i32 * 8000, (field / FIELDS_ACROSS) as i32 * 8000)
    };
    let board = plain_board(16 * FIELDS_ACROSS, 16 * fields / FIELDS_ACROSS);
    let (mut world, mut dice) = (World::new(board, Rules::default()), Dice::new());
    for field in 0..fields {
        let building = Building::new(side_of(field), corner(field) + Vec2::new(4000, 4000), 1000);
        world.add_building(field as u32, building).expect(VALID);
    }
    for id in fields..fields + units {
        let field = id % fields;
        let pos = corner(field) + dice.point(Vec2::ZERO, Vec2::new(8000, 8000));
        add_knight(&mut world, id, side_of(field), pos, field ^ 1);
    }
    world
}
