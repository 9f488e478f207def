//! Generates matches: random cards and a rough game of combat, played on the engine itself.
//!
//! The rates are chosen to give about as many units and events as the recorded matches have. The
//! benchmark prints those counts for both.

use std::collections::BTreeMap;

use twinstep_engine::lanes::{Building, Mode, Mover, Scratch, Side, UnitSpec, Vec2, World};

use crate::matches::{Event, Match};
use crate::scenes::{Dice, empty_world, side_of};

const TICKS: usize = 3600;
const TICKS_A_CARD: i32 = 56;
const SIGHT: i32 = 6000;
const TOWER_RANGE: i32 = 8000;
const HUT_TICKS: usize = 600;

/// How many appear, their radius, mass, speed, range and kind.
const CARDS: [(usize, i32, i32, i32, i32, Mover); 16] = [
    (14, 500, 1, 90, 500, Mover::Walker),
    (3, 500, 1, 90, 500, Mover::Walker),
    (4, 500, 2, 120, 500, Mover::Walker),
    (3, 500, 2, 120, 800, Mover::Walker),
    (3, 500, 1, 120, 5000, Mover::Walker),
    (5, 500, 4, 60, 700, Mover::Walker),
    (2, 500, 3, 60, 5000, Mover::Walker),
    (1, 500, 6, 60, 1200, Mover::Walker),
    (1, 500, 5, 60, 6000, Mover::Walker),
    (1, 450, 4, 90, 800, Mover::Walker),
    (1, 750, 18, 45, 1200, Mover::Walker),
    (1, 600, 2, 120, 750, Mover::Jumper),
    (5, 500, 1, 120, 1200, Mover::Flyer),
    (3, 500, 2, 90, 2500, Mover::Flyer),
    (1, 600, 6, 60, 1600, Mover::Flyer),
    (1, 500, 5, 90, 3500, Mover::Flyer),
];

#[derive(Clone, Copy)]
struct Fighter {
    side: Side,
    pos: Vec2,
    is_building: bool,
    /// How many ticks of blows it can take.
    health: i32,
    expiry: usize,
    target: Option<u32>,
}

struct Game<'a> {
    dice: &'a mut Dice,
    world: World,
    fighters: BTreeMap<u32, Fighter>,
    next_id: u32,
    script: Vec<(usize, u32, Event)>,
}

pub fn generated(count: usize) -> Vec<Match> {
    let (mut dice, mut scratch) = (Dice::new(), Scratch::new());
    (0..count).map(|_| generate(&mut dice, &mut scratch)).collect()
}

fn generate(dice: &mut Dice, scratch: &mut Scratch) -> Match {
    let (world, fighters) = (empty_world(), BTreeMap::new());
    let mut game = Game { dice, world, fighters, next_id: 0, script: Vec::new() };
    for tower in Building::standard_towers() {
        game.build(tower, if tower.radius > 1000 { i32::MAX } else { 1000 }, usize::MAX);
    }
    for _ in 0..TICKS {
        if game.dice.roll(0..TICKS_A_CARD) == 0 {
            game.play_a_card();
        }
        game.fight();
        game.world.step(scratch);
    }
    Match { ticks: TICKS, script: game.script }
}

fn distance2(a: Vec2, b: Vec2) -> i32 {
    (a.x - b.x).pow(2) + (a.y - b.y).pow(2)
}

impl Game<'_> {
    fn tick(&self) -> usize {
        self.world.ticks() as usize
    }

    fn happen(&mut self, id: u32, event: Event) {
        event.apply(&mut self.world, id);
        self.script.push((self.tick(), id, event));
    }

    fn spawn(&mut self, fighter: Fighter, event: Event) {
        self.fighters.insert(self.next_id, fighter);
        self.happen(self.next_id, event);
        self.next_id += 1;
    }

    fn build(&mut self, building: Building, health: i32, expiry: usize) {
        let Building { side, pos, .. } = building;
        let fighter = Fighter { side, pos, is_building: true, health, expiry, target: None };
        self.spawn(fighter, Event::Building(building));
    }

    fn play_a_card(&mut self) {
        let side = side_of(self.dice.roll(0..2) as usize);
        let tile = self.dice.own_tile(side);
        let drawn = self.dice.roll(0..CARDS.len() as i32 + 1) as usize;
        let Some(&(count, radius, mass, speed, range, mover)) = CARDS.get(drawn) else {
            return self.build(Building::new(side, tile, 600), 200, self.tick() + HUT_TICKS);
        };
        let half_width = 500 * count.isqrt() as i32;
        let spread = Vec2::new(half_width, half_width);
        for _ in 0..count {
            let pos = if count == 1 { tile } else { self.dice.point(tile - spread, tile + spread) };
            let pos = Vec2::new(pos.x.clamp(0, 17_999), pos.y.clamp(0, 31_999));
            let unit = UnitSpec::new(side, pos, radius, speed);
            let (health, expiry) = (10 * mass, usize::MAX);
            let fighter = Fighter { side, pos, is_building: false, health, expiry, target: None };
            self.spawn(
                fighter,
                Event::Unit(UnitSpec { mass, range, mover, deploy_ms: 950, ..unit }),
            );
        }
    }

    /// The nearest enemy building, or a nearer enemy unit that is in sight.
    fn nearest_foe(&self, of: Fighter) -> Option<(i32, u32)> {
        let sight = if of.is_building { TOWER_RANGE } else { SIGHT };
        let foes = self.fighters.iter().filter(|(_, foe)| foe.side != of.side);
        foes.filter_map(|(&id, foe)| {
            let gap2 = distance2(of.pos, foe.pos);
            ((foe.is_building && !of.is_building) || gap2 <= sight * sight).then_some((gap2, id))
        })
        .min()
    }

    fn fight(&mut self) {
        for unit in self.world.units() {
            self.fighters.entry(unit.id()).and_modify(|fighter| fighter.pos = unit.pos());
        }
        for (id, fighter) in self.fighters.clone() {
            let is_attacking =
                self.world.unit(id).is_some_and(|unit| unit.mode() == Mode::Attacking);
            // An attacker stays with its target for as long as that lives.
            let kept = fighter.target.filter(|foe| is_attacking && self.fighters.contains_key(foe));
            let Some(foe) = kept.or_else(|| Some(self.nearest_foe(fighter)?.1)) else { continue };
            if fighter.is_building || kept.is_some() {
                self.fighters.entry(foe).and_modify(|foe| foe.health -= 1);
            } else if fighter.target != Some(foe) {
                self.fighters.insert(id, Fighter { target: Some(foe), ..self.fighters[&id] });
                self.happen(id, Event::Targets(vec![foe]));
            }
        }
        let tick = self.tick();
        let is_dead = |fighter: &Fighter| fighter.health <= 0 || fighter.expiry <= tick;
        while let Some((&id, _)) = self.fighters.iter().find(|(_, fighter)| is_dead(fighter)) {
            self.fighters.remove(&id);
            self.happen(id, Event::Remove);
        }
    }
}
