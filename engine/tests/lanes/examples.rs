//! The law's worked examples.

use twinstep_engine::lanes::{
    Board, Cell, Mode, RouteRequest, Rules, Scratch, Side, UnitSpec, Vec2, World,
};

use crate::scene::{knight, towers};

fn alone(unit: UnitSpec) -> World {
    let mut world = towers(Rules::default());
    world.add_unit(10, unit).unwrap();
    world.set_targets(10, &[4]);
    world
}

/// How far along `y` unit 10 goes in each of the next ticks.
fn advances(world: &mut World, ticks: usize) -> Vec<i32> {
    let mut scratch = Scratch::new();
    let advance = |_| {
        let before = world.unit(10).unwrap().pos().y;
        world.step(&mut scratch);
        world.unit(10).unwrap().pos().y - before
    };
    (0..ticks).map(advance).collect()
}

fn golem() -> UnitSpec {
    UnitSpec { speed: 45, stop_ms: 1000, wait_ms: 200, ..knight(Side::Zero, 3250, 9250) }
}

#[test]
fn a_knight_deploys_and_takes_its_first_step() {
    let mut world = alone(UnitSpec { deploy_ms: 1000, ..knight(Side::Zero, 3499, 8500) });
    assert_eq!(advances(&mut world, 20), [0; 20]);
    assert_eq!(world.unit(10).unwrap().mode(), Mode::Deploying);
    advances(&mut world, 1);
    let unit = world.unit(10).unwrap();
    assert_eq!(
        (unit.id(), unit.side(), unit.mode(), unit.target()),
        (10, Side::Zero, Mode::Walking, Some(4))
    );
    assert_eq!(
        (unit.pos(), unit.facing(), unit.offset()),
        (Vec2::new(3481, 8556), Vec2::new(-80, 243), 0)
    );
    assert_eq!(
        (unit.segment(), unit.nodes().next()),
        (Vec2::new(-48, 251), Some(Cell::new(6, 48)))
    );
}

#[test]
fn a_golem_moves_twenty_ticks_and_pauses_three() {
    let expected = [[54; 20].as_slice(), &[0; 3], &[54; 21], &[0; 3]].concat();
    assert_eq!(advances(&mut alone(golem()), expected.len()), expected);
}

#[test]
fn the_strongest_buff_of_each_sign_counts_while_it_lasts() {
    let mut world = alone(golem());
    for (percent, ticks) in [(120, 4), (130, 2), (110, 1), (-50, 1)] {
        world.buff(10, percent, ticks).unwrap();
    }
    assert_eq!(advances(&mut world, 5), [35, 70, 64, 64, 54]);
}

#[test]
fn a_frozen_unit_stands_and_then_resumes() {
    let (mut frozen, mut free) = (alone(golem()), alone(golem()));
    assert_eq!(advances(&mut frozen, 5), advances(&mut free, 5));
    frozen.buff(10, -100, 22).unwrap();
    assert_eq!(advances(&mut frozen, 22), [0; 22]);
    assert_eq!(advances(&mut frozen, 40), advances(&mut free, 40));
}

#[test]
fn a_skeleton_is_pushed_clear_of_a_knight() {
    let mut world = World::new(Board::standard(), Rules::default());
    world
        .add_unit(10, UnitSpec { mass: 1, deploy_ms: 1000, ..knight(Side::Zero, 9000, 9807) })
        .unwrap();
    world.add_unit(11, knight(Side::Zero, 9000, 9000)).unwrap();
    assert_eq!(advances(&mut world, 3), [150, 150, 0]);
}

#[test]
fn the_goal_before_a_tower_depends_on_the_reach() {
    let (world, mut scratch) = (towers(Rules::default()), Scratch::new());
    for (reach, row) in [(1950, 47), (1700, 48), (1500, 48), (1400, 48)] {
        let request =
            RouteRequest::new(Side::Zero, Vec2::new(3499, 8500), Vec2::new(3500, 25_500), reach);
        assert_eq!(world.route(&mut scratch, &request).unwrap().goal, Some(Cell::new(6, row)));
    }
}
