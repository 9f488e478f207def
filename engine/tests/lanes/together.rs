//! Unlike worlds that are stepped together go as each would alone.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};
use twinstep_engine::lanes::{
    Board, BoxRule, Building, InstructionSet, Mover, Rules, Scratch, Side, UnitSpec, Vec2,
    WaterRule, World,
};

use crate::scene::{frames, plain_board};

const TICKS: usize = 120;
/// On both sides of each size at which the search for neighbours changes.
const SIZES: [u32; 9] = [0, 1, 8, 9, 23, 64, 65, 128, 140];

struct Dice(Xoshiro256PlusPlus);

impl Dice {
    fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    fn below(&mut self, end: u32) -> u32 {
        self.0.next_u32() % end
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }

    fn point(&mut self, board: &Board) -> Vec2 {
        let [x, y] = [board.cols(), board.rows()].map(|cells| self.below(500 * u32::from(cells)));
        Vec2::new(x as i32, y as i32)
    }

    /// Ids below 3 are buildings, and most targets are among those.
    fn spawn(&mut self, world: &mut World, id: u32) {
        let (side, pos) = (self.pick(&[Side::Zero, Side::One]), self.point(world.board()));
        let radius = self.pick(&[90, 400, 500, 500, 750, 1300]);
        if id < 3 {
            return world.add_building(id, Building::new(side, pos, radius)).unwrap();
        }
        let unit = UnitSpec {
            mover: self.pick(&[Mover::Walker, Mover::Walker, Mover::Jumper, Mover::Flyer]),
            range: self.pick(&[500, 1200, 5000]),
            deploy_ms: self.pick(&[0, 500]),
            ..UnitSpec::new(side, pos, radius, self.pick(&[45, 60, 60, 90, 120, 120, 300]))
        };
        world.add_unit(id, unit).unwrap();
        world.set_targets(id, &[self.below(5), self.below(3)]);
    }

    /// Now and then applies an event, which leaves the number of bodies as it is.
    fn disturb(&mut self, world: &mut World) {
        let id = self.below(world.units().count() as u32 + 3);
        match self.below(24) {
            0 if world.remove(id) => self.spawn(world, id),
            1 => world.buff(id, self.pick(&[130, -35, -100]), 5).unwrap(),
            2 => world.knock_back(id, self.point(world.board()), 900).unwrap(),
            3 | 4 => {
                let list = [(); 5].map(|()| self.below(7));
                world.set_targets(id, &list[..self.below(6) as usize]);
            }
            _ => {}
        }
    }
}

/// Every size on every board, under rules and at ages that vary.
fn unlike_worlds() -> Vec<World> {
    let boards = [Board::standard(), plain_board(65, 65), plain_board(140, 9), plain_board(7, 5)];
    let (mut dice, mut scratch) = (Dice::new(1), Scratch::new());
    let kinds = SIZES.into_iter().flat_map(|size| boards.iter().map(move |board| (size, board)));
    let world = |(size, board): (u32, &Board)| {
        let water = dice.pick(&[WaterRule::Priced, WaterRule::Priced, WaterRule::Wall]);
        let boxes = dice.pick(&[BoxRule::All, BoxRule::Friendly]);
        let mut world = World::new(board.clone(), Rules { water, boxes, ..dice.pick(&frames()) });
        (0..size).for_each(|id| dice.spawn(&mut world, id));
        (0..dice.below(20)).for_each(|_| world.step(&mut scratch));
        world
    };
    kinds.map(world).collect()
}

/// Holds a way of running one tick of every world to stepping each alone, in portable code.
fn assert_steps_as_alone(name: &str, mut step: impl FnMut(&mut [World], usize)) {
    let mut runs = [(); 2].map(|()| (unlike_worlds(), Dice::new(2)));
    let mut scratch = Scratch::with_instruction_set(InstructionSet::PORTABLE);
    for tick in 0..TICKS {
        let [alone, tested] = runs.each_mut().map(|(worlds, dice)| {
            worlds.iter_mut().for_each(|world| dice.disturb(world));
            worlds
        });
        alone.iter_mut().for_each(|world| world.step(&mut scratch));
        step(tested, tick);
        for (index, (a, b)) in alone.iter().zip(&*tested).enumerate() {
            let is_same = a.ticks() == b.ticks() && a.units().eq(b.units());
            assert!(is_same, "{name}: world {index} differs in tick {tick}");
        }
    }
}

#[test]
fn batches_of_any_length_agree_on_every_instruction_set() {
    for set in InstructionSet::available() {
        let mut scratch = Scratch::with_instruction_set(set);
        assert_steps_as_alone(set.name(), |worlds, tick| {
            scratch.step_together([]);
            worlds
                .chunks_mut(1 + tick % worlds.len())
                .for_each(|batch| scratch.step_together(batch));
        });
    }
}

/// A save holds none of what a world remembers only to spare work.
#[cfg(feature = "serde")]
#[test]
fn worlds_that_are_restored_before_every_tick_agree() {
    let mut scratch = Scratch::new();
    assert_steps_as_alone("restored", |worlds, _| {
        for world in &mut *worlds {
            *world = serde_json::from_str(&serde_json::to_string(world).unwrap()).unwrap();
        }
        scratch.step_together(worlds);
    });
}
