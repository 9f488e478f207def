//! Two Knights race for the enemy's towers, and a copy of the world tries out a knockback.
//!
//!     cargo run -p twinstep-engine --example duel

use twinstep_engine::lanes::{Board, Building, Error, Rules, Scratch, Side, UnitSpec, Vec2, World};

const BLUE_PRINCESS: u32 = 1;
const RED_PRINCESS: u32 = 4;
const BLUE_KNIGHT: u32 = 10;
const RED_KNIGHT: u32 = 11;

fn knight(side: Side, pos: Vec2) -> UnitSpec {
    UnitSpec { mass: 6, range: 1200, deploy_ms: 1000, ..UnitSpec::new(side, pos, 500, 60) }
}

fn play(world: &mut World, scratch: &mut Scratch, ticks: u32) {
    (0..ticks).for_each(|_| world.step(scratch));
    for unit in world.units() {
        let (tick, id, mode, Vec2 { x, y }) = (world.ticks(), unit.id(), unit.mode(), unit.pos());
        println!(
            "  tick {tick}: unit {id} is {mode:?} at ({x}, {y}), with {} nodes to go",
            unit.nodes().len()
        );
    }
}

fn main() -> Result<(), Error> {
    let mut scratch = Scratch::new();
    let mut world = World::new(Board::standard(), Rules::default());
    for (id, tower) in (0..).zip(Building::standard_towers()) {
        world.add_building(id, tower)?;
    }
    world.add_unit(BLUE_KNIGHT, knight(Side::Zero, Vec2::new(3500, 9500)))?;
    world.add_unit(RED_KNIGHT, knight(Side::One, Vec2::new(3500, 22500)))?;
    world.set_targets(BLUE_KNIGHT, &[RED_PRINCESS]);
    world.set_targets(RED_KNIGHT, &[BLUE_PRINCESS]);

    println!("They meet on the bridge:");
    play(&mut world, &mut scratch, 120);

    println!("What if the blue Knight is knocked back?");
    let mut what_if = world.clone();
    what_if.knock_back(BLUE_KNIGHT, Vec2::new(3500, 17000), 3000)?;
    play(&mut what_if, &mut scratch, 150);

    println!("And if it is not?");
    play(&mut world, &mut scratch, 150);
    Ok(())
}
