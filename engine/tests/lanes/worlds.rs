//! Cloning, queries, threads and instruction sets change no result.

use std::collections::HashSet;

use twinstep_engine::lanes::{
    Building, InstructionSet, RouteRequest, Rules, Scratch, Side, UnitSpec, Vec2, Workers, World,
};

use crate::scene::{
    TICKS, assert_same_future, battle, events, frames, knight, plain_board, tick, towers,
};

#[test]
fn the_scripted_battle_shows_every_mode() {
    let (mut world, mut scratch, mut modes) =
        (battle(Rules::default(), 0), Scratch::new(), HashSet::new());
    for _ in 0..TICKS {
        tick(&mut world, &mut scratch);
        modes.extend(world.units().map(|unit| unit.mode()));
    }
    assert_eq!(modes.len(), 7, "{modes:?}");
}

#[test]
fn a_clone_made_at_any_tick_goes_on_alike() {
    let mut scratch = Scratch::new();
    for rules in frames() {
        let mut world = battle(rules, 0);
        for _ in 0..TICKS {
            events(&mut world);
            let mut overwritten = World::new(plain_board(3, 3), Rules::default());
            overwritten.add_unit(4, knight(Side::One, 700, 700)).unwrap();
            overwritten.clone_from(&world);
            assert_same_future(world.clone(), overwritten, &mut scratch);
            world.step(&mut scratch);
        }
    }
}

#[test]
fn a_query_sees_the_buildings_now_standing_and_changes_nothing() {
    let request =
        RouteRequest::new(Side::One, Vec2::new(3500, 20_000), Vec2::new(3500, 6500), 1700);
    let (mut scratch, mut apart) = (Scratch::new(), Scratch::new());
    for rules in frames() {
        let (mut asked, mut unasked) = (battle(rules, 0), battle(rules, 0));
        for _ in 0..TICKS {
            events(&mut asked);
            let buildings: Vec<_> = asked.buildings().map(|(_, building)| building).collect();
            assert_eq!(
                asked.route(&mut scratch, &request),
                apart.route(asked.board(), rules, &buildings, &request)
            );
            asked.step(&mut scratch);
            tick(&mut unasked, &mut apart);
            assert!(asked.units().eq(unasked.units()));
        }
    }
}

#[test]
fn a_unit_goes_one_tick_without_a_target_that_was_removed() {
    let (mut world, mut scratch) = (towers(Rules::default()), Scratch::new());
    world.add_unit(10, knight(Side::Zero, 3500, 9500)).unwrap();
    world.set_targets(10, &[10, 99, 4, 3]);
    let mut next_target = |world: &mut World| {
        world.step(&mut scratch);
        world.unit(10).unwrap().target()
    };
    assert_eq!(next_target(&mut world), Some(4));
    assert_eq!([world.remove(4), world.remove(4)], [true, false]);
    assert_eq!([next_target(&mut world), next_target(&mut world)], [None, Some(3)]);
    world.add_building(4, Building::standard_towers()[4]).unwrap();
    assert_eq!(next_target(&mut world), Some(4));
}

#[test]
fn a_view_shows_the_radius_the_stated_speed_and_the_buffs_in_force() {
    let mut world = towers(Rules::default());
    world.add_unit(10, knight(Side::Zero, 3500, 9500)).unwrap();
    for (percent, ticks) in [(130, 5), (120, 4), (-35, 1)] {
        world.buff(10, percent, ticks).unwrap();
    }
    assert!(world.unit(10).unwrap().buffs().eq([(130, 5), (-35, 1)]));
    world.step(&mut Scratch::new());
    let unit = world.unit(10).unwrap();
    assert_eq!((unit.radius(), unit.speed(), unit.buffs().collect()), (500, 60, vec![(130, 4)]));
}

#[test]
fn threads_step_each_world_as_it_would_go_alone() {
    let starts: Vec<_> = (0..100).map(|index| battle(Rules::default(), index * 20)).collect();
    let (mut alone, mut scratch) = (starts.clone(), Scratch::new());
    alone.iter_mut().for_each(|world| (0..30).for_each(|_| world.step(&mut scratch)));
    for (threads, count) in [(1, 100), (3, 100), (4, 2), (2, 0)] {
        let mut worlds = starts[..count].to_vec();
        let mut workers = Workers::new(threads).unwrap();
        workers.step(&mut worlds, 0);
        workers.step(&mut worlds, 1);
        workers.step(&mut worlds, 29);
        assert!(worlds.iter().zip(&alone).all(|(a, b)| a.ticks() == 30 && a.units().eq(b.units())));
    }
}

#[test]
fn workers_give_each_item_its_own_index() {
    let mut items = vec![0; 1000];
    Workers::new(3).unwrap().for_each(&mut items, |index, item, _| *item += index + 1);
    assert!(items.into_iter().eq(1..=1000));
}

/// Far-off buildings push the crowd past the size at which neighbours come from a grid.
#[test]
fn every_neighbour_search_and_instruction_set_agrees() {
    for rules in frames() {
        let mut small = World::new(plain_board(200, 40), rules);
        for id in 0..120 {
            let pos = Vec2::new(1 + id * 7919 % 15_000, 1 + id * 104_729 % 19_000);
            let (radius, speed) =
                ([400, 750, 90, 1300, 500][id as usize % 5], [60, 200, 1000][id as usize % 3]);
            small
                .add_unit(
                    id as u32,
                    UnitSpec::new([Side::Zero, Side::One][id as usize % 2], pos, radius, speed),
                )
                .unwrap();
            small.set_targets(id as u32, &[(id as u32 * 37 + 11) % 120]);
        }
        let mut large = small.clone();
        (200..220).for_each(|id| {
            large.add_building(id, Building::new(Side::Zero, Vec2::new(99_000, 900), 5)).unwrap()
        });
        let outcome = |world: &World, set| {
            let (mut world, mut scratch) = (world.clone(), Scratch::with_instruction_set(set));
            (0..40).for_each(|_| world.step(&mut scratch));
            world
        };
        let expected = outcome(&small, InstructionSet::PORTABLE);
        for set in InstructionSet::available() {
            assert!(outcome(&small, set).units().eq(expected.units()), "pairs, {}", set.name());
            assert!(outcome(&large, set).units().eq(expected.units()), "grid, {}", set.name());
        }
    }
}
