//! What a world allocates, by a counting allocator.

use allocation_counter::measure;
use twinstep_engine::lanes::{Rules, Scratch, Side, World};

use crate::scene::{TICKS, battle, frames, knight, tick, towers};

#[test]
fn a_warm_battle_allocates_nothing() {
    for rules in frames() {
        let (mut world, mut scratch) = (battle(rules, 0), Scratch::new());
        let cold = measure(|| (0..TICKS).for_each(|_| tick(&mut world, &mut scratch)));
        assert!(cold.count_total > 0, "the counter works");
        // Other battles, so that their routes are searched for and not remembered.
        for shift in [300, 1100, 2000] {
            world.clone_from(&battle(rules, shift));
            let warm = measure(|| (0..TICKS).for_each(|_| tick(&mut world, &mut scratch)));
            assert_eq!(warm.count_total, 0);
        }
    }
}

fn knights(count: i32) -> World {
    let mut world = towers(Rules::default());
    for index in 0..count {
        let id = 10 + index as u32;
        world
            .add_unit(
                id,
                knight(Side::Zero, 500 + index * 1700 % 17_000, 500 + index * 37 % 14_000),
            )
            .unwrap();
        world.set_targets(id, &[4 + id % 2]);
    }
    world
}

#[test]
fn a_warm_large_crowd_allocates_nothing() {
    let (mut world, mut scratch) = (knights(400), Scratch::new());
    world.step(&mut scratch);
    assert_eq!(measure(|| (0..TICKS).for_each(|_| world.step(&mut scratch))).count_total, 0);
}

#[test]
fn warm_worlds_that_are_retargeted_and_stepped_together_allocate_nothing() {
    let (mut worlds, mut scratch) = ([10, 0, 400, 100, 3].map(knights), Scratch::new());
    let mut tick = |tick: u64| {
        let list = &[4, 5, 3, 2, 1][..5 - tick as usize / 20 % 5];
        worlds.iter_mut().for_each(|world| world.set_targets(10, list));
        scratch.step_together(&mut worlds);
    };
    tick(0);
    assert_eq!(measure(|| (1..TICKS).for_each(&mut tick)).count_total, 0);
}

#[test]
fn cloning_into_a_like_world_allocates_nothing() {
    let (mut world, mut scratch) = (knights(10), Scratch::new());
    world.step(&mut scratch);
    let mut copy = world.clone();
    for _ in 0..TICKS {
        world.step(&mut scratch);
        assert_eq!(measure(|| copy.clone_from(&world)).count_total, 0);
    }
}

#[test]
fn ten_thousand_worlds_fit_in_200_megabytes() {
    let used = measure(|| {
        let (mut worlds, mut scratch) =
            (Vec::from_iter((0..10_000).map(|_| knights(10))), Scratch::new());
        worlds.iter_mut().for_each(|world| world.step(&mut scratch));
    });
    assert!((10_000_000..200_000_000).contains(&used.bytes_max), "{used:?}");
}
