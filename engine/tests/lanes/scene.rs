//! A scripted battle in which every mode and every event occurs.

use twinstep_engine::lanes::{
    Board, Building, FrameRule, Mover, Rules, Scratch, Side, Terrain, Tunnel, UnitSpec, Vec2, World,
};

pub const TICKS: u64 = 200;

pub fn frames() -> [Rules; 2] {
    [Rules::default(), Rules { frame: FrameRule::Seat, ..Rules::default() }]
}

pub fn plain_board(cols: usize, rows: usize) -> Board {
    Board::from_cells(cols, &vec![Terrain::Plain; cols * rows]).unwrap()
}

/// The standard board with its towers as ids 0 to 5. Side 1's princesses are 4 and 5.
pub fn towers(rules: Rules) -> World {
    let mut world = World::new(Board::standard(), rules);
    for (id, tower) in (0..).zip(Building::standard_towers()) {
        world.add_building(id, tower).unwrap();
    }
    world
}

pub fn knight(side: Side, x: i32, y: i32) -> UnitSpec {
    UnitSpec { mass: 6, range: 1200, ..UnitSpec::new(side, Vec2::new(x, y), 500, 60) }
}

/// The battle before its first tick. `shift` moves the units sideways, by up to 2000.
pub fn battle(rules: Rules, shift: i32) -> World {
    let mut world = towers(rules);
    let blue = |x, y| knight(Side::Zero, x + shift, y);
    let red = |x, y| knight(Side::One, x - shift, y);
    let tunnel = Some(Tunnel { to: Vec2::new(5000, 9000), speed: 650 });
    let units: [(UnitSpec, &[u32]); 6] = [
        (UnitSpec { deploy_ms: 1000, ..blue(3500, 9500) }, &[4, 3]),
        (UnitSpec { mover: Mover::Jumper, speed: 120, ..blue(8000, 12_500) }, &[5, 3]),
        (UnitSpec { speed: 45, stop_ms: 640, wait_ms: 100, ..blue(3600, 9900) }, &[4, 3]),
        (red(4500, 20_500), &[10, 1]),
        (UnitSpec { mover: Mover::Flyer, ..red(14_500, 22_500) }, &[11, 2]),
        (UnitSpec { tunnel, deploy_ms: 500, ..red(9000, 27_000) }, &[1]),
    ];
    for (id, (unit, targets)) in (10..).zip(units) {
        world.add_unit(id, unit).unwrap();
        world.set_targets(id, targets);
    }
    world
}

/// Applies the events of the coming tick.
pub fn events(world: &mut World) {
    match world.ticks() {
        25 => world.buff(12, 130, 40).unwrap(),
        30 => world.buff(13, -100, 22).unwrap(),
        40 => {
            world.add_building(20, Building::new(Side::Zero, Vec2::new(3500, 13_500), 600)).unwrap()
        }
        60 => world.knock_back(13, Vec2::new(3000, 22_000), 4000).unwrap(),
        70 => world.set_charged(12, true),
        80 => assert!(world.remove(20)),
        100 => assert!(world.remove(4)),
        120 => assert!(world.remove(10)),
        _ => {}
    }
}

pub fn tick(world: &mut World, scratch: &mut Scratch) {
    events(world);
    world.step(scratch);
}

/// Steps both worlds, whose events for the coming tick have been applied, to the end of the battle.
pub fn assert_same_future(mut a: World, mut b: World, scratch: &mut Scratch) {
    while a.ticks() < TICKS {
        for world in [&mut a, &mut b] {
            world.step(scratch);
            events(world);
        }
        assert!(a.units().eq(b.units()), "tick {}: {a:?} against {b:?}", a.ticks());
    }
}
