//! A script being written. Whatever a story asks for, what goes into the script is valid: ids are
//! fresh, points are on the board, a unit's mover is one that the engine has, and a spawn for which
//! there is no room is left out.

use twinstep_reference::lanes::battle::{Action, Case, Event, Tunnel, Unit};
use twinstep_reference::lanes::limits::{
    BUFF_TICKS, DISTANCE, DURATION_MS, ID, JUMP_SPEED, MASS, MAX_UNIT_TICKS, PERCENT, RADIUS,
    REACH, SPEED, TICKS, TUNNEL_SPEED,
};
use twinstep_reference::lanes::{Building, Point};

use crate::laws::lanes::generate::aim::{Aim, limited, minus};
use crate::laws::lanes::generate::arena::Arena;
use crate::laws::lanes::generate::cards::{self, Card};
use crate::laws::lanes::kinds::choices::UNIT_MOVER;
use crate::{Draw, Scope, Unstructured};

/// About the most ticks × units that a battle runs, unless it has only a few ticks.
const UNIT_TICKS: i64 = 2000;

/// Something that the script spawns.
#[derive(Clone, Copy)]
pub struct Actor {
    pub id: i64,
    pub tick: i64,
    pub side: i64,
    pub pos: Point,
    pub is_unit: bool,
}

pub struct Play {
    pub arena: Arena,
    pub script: Vec<Event>,
    pub cast: Vec<Actor>,
    pub ticks: i64,
    towers: Vec<Actor>,
    /// The first id, and the step to the next, modulo 2³².
    numbering: [i64; 2],
    /// How many troops in eight have odd numbers, are fast, and take time to deploy.
    odd: u32,
    hurried: u32,
    deploying: u32,
}

impl Play {
    pub fn new(u: &mut Unstructured, arena: Arena) -> Self {
        let last = *ID.end();
        // Rising, falling from the last id, alike in their low 16 bits, and in no order.
        let numberings = [(4, [1, 1]), (1, [0, 1]), (1, [last, last]), (1, [7, 1 << 16])];
        let scattered = [u.int(ID), 0x9E37_79B1];
        // Rising through a special id, which any of the first few spawns may have.
        let through: i64 = u.pick(&[0, 0, 0, 1 << 8, 1 << 16, 1 << 31]);
        let crossing = [(through - u.int(1..=6)).rem_euclid(last + 1), 1];
        Self {
            arena,
            script: Vec::new(),
            cast: Vec::new(),
            ticks: 0,
            towers: Vec::new(),
            numbering: match u.int(0..=5) {
                0..=3 => u.weighted(&numberings),
                4 => crossing,
                _ => scattered,
            },
            odd: u.pick(&[0, 0, 2, 8]),
            hurried: u.pick(&[0, 0, 3, 8]),
            deploying: u.pick(&[0, 0, 3, 8]),
        }
    }

    /// Goes on with a finished battle. What is added may leave its scope, or even take an id again.
    pub fn resume(u: &mut Unstructured, Case { board, rules, ticks, script, .. }: Case) -> Self {
        let cast = script.iter().filter_map(|&Event { tick, id, ref action }| match *action {
            Action::Unit(Unit { side, pos, .. }) => {
                Some(Actor { id, tick, side, pos, is_unit: true })
            }
            Action::Building(Building { side, pos, .. }) => {
                Some(Actor { id, tick, side, pos, is_unit: false })
            }
            _ => None,
        });
        let arena = Arena::of(board, rules, &Scope::default());
        Self {
            cast: cast.collect(),
            script,
            ticks,
            numbering: [u.int(ID), 1],
            ..Self::new(u, arena)
        }
    }

    /// The id of the spawn that comes after `skipped` more.
    pub fn next_id(&self, skipped: i64) -> i64 {
        let [first, step] = self.numbering;
        (first + step * (self.cast.len() as i64 + skipped)) % (ID.end() + 1)
    }

    /// What an id is spawned as, if there was room for it.
    pub fn spawn_of(&self, id: i64) -> Option<Action> {
        let spawn = self.script.iter().find(|event| event.id == id && event.action.is_spawn());
        spawn.map(|event| event.action.clone())
    }

    /// Spawns a unit or a building as the action has it.
    pub fn respawn(&mut self, tick: i64, action: Action) -> i64 {
        match action {
            Action::Unit(unit) => self.send(tick, unit.clone(), &unit.targets),
            Action::Building(building) => self.build(tick, building),
            _ => self.next_id(0),
        }
    }

    /// Makes the battle at least this long.
    pub fn run_until(&mut self, tick: i64) {
        self.ticks = self.ticks.max(tick);
    }

    /// A unit of this card with the battle's traits, which is not yet spawned.
    pub fn troop(&self, u: &mut Unstructured, card: Card, side: i64, pos: Point) -> Unit {
        let mut unit = card.at(side, pos);
        if !UNIT_MOVER.is_open(unit.mover, &self.arena.scope) {
            unit.mover = u.pick(&UNIT_MOVER.open(&self.arena.scope));
        }
        if u.chance(self.hurried, 8) {
            unit.speed = match u.int(0..=3) {
                0 | 1 => u.int(120..=250),
                2 => u.about_one_of(&[250, 500, 750]),
                _ => u.int(250..=1000),
            };
        }
        if u.chance(self.deploying, 8) {
            unit.deploy_ms = if u.chance(1, 4) { 1000 } else { u.about_one_of(&[1, 50, 100, 400]) };
        }
        if u.chance(self.odd, 8) {
            make_odd(u, &mut unit);
        }
        unit
    }

    /// A unit of any card, which is not yet spawned.
    pub fn any_troop(&self, u: &mut Unstructured, side: i64, pos: Point) -> Unit {
        let card = u.pick(&cards::DECK);
        self.troop(u, card, side, pos)
    }

    /// Spawns the unit with these targets.
    pub fn send(&mut self, tick: i64, unit: Unit, targets: &[i64]) -> i64 {
        let stop_ms = limited(unit.stop_ms, DURATION_MS);
        let tunnel = unit.tunnel.map(|Tunnel { to, speed }| Tunnel {
            to: self.arena.clamp(to),
            speed: limited(speed, TUNNEL_SPEED),
        });
        let unit = Unit {
            pos: self.arena.clamp(unit.pos),
            radius: limited(unit.radius, RADIUS),
            mass: limited(unit.mass, MASS),
            speed: limited(unit.speed, SPEED),
            range: limited(unit.range, REACH),
            mover: UNIT_MOVER.kept(unit.mover, &self.arena.scope),
            jump_speed: limited(unit.jump_speed, JUMP_SPEED),
            stop_ms,
            wait_ms: unit.wait_ms.clamp(0, stop_ms),
            deploy_ms: limited(unit.deploy_ms, DURATION_MS),
            targets: targets.to_vec(),
            tunnel,
            ..unit
        };
        self.spawn(tick, unit.side, unit.pos, Action::Unit(unit))
    }

    pub fn build(&mut self, tick: i64, building: Building) -> i64 {
        let building = self.arena.clamp_building(building);
        self.spawn(tick, building.side, building.pos, Action::Building(building))
    }

    pub fn raise_towers(&mut self, towers: &[Building]) {
        for &tower in towers {
            self.build(0, tower);
        }
        self.towers.clone_from(&self.cast);
    }

    /// Something for `side` to make for: a new building at `pos`, or the enemy tower nearest to it.
    pub fn objective(&mut self, u: &mut Unstructured, side: i64, pos: Point) -> i64 {
        let distance = |tower: &&Actor| minus(tower.pos, pos).map(i64::abs).iter().sum::<i64>();
        match self.towers.iter().filter(|tower| tower.side != side).min_by_key(distance) {
            Some(tower) if u.chance(1, 3) => tower.id,
            _ => {
                let pos = self.arena.snapped(u, pos);
                self.build(0, cards::building(u, 1 - side, pos))
            }
        }
    }

    fn spawn(&mut self, tick: i64, side: i64, pos: Point, action: Action) -> i64 {
        let (id, is_unit) = (self.next_id(0), matches!(action, Action::Unit(_)));
        if self.cast.len() < self.arena.room() {
            self.event(tick, id, action);
        }
        self.cast.push(Actor { id, tick, side, pos, is_unit });
        id
    }

    pub fn event(&mut self, tick: i64, id: i64, action: Action) {
        self.script.push(Event::new(limited(tick, TICKS), id, action));
    }

    pub fn buff(&mut self, tick: i64, id: i64, percent: i64, ticks: i64) {
        let (percent, ticks) = (limited(percent, PERCENT), limited(ticks, BUFF_TICKS));
        self.event(tick, id, Action::Buff { percent, ticks });
    }

    pub fn knock(&mut self, tick: i64, id: i64, from: Point, distance: i64) {
        let (from, distance) = (self.arena.clamp(from), limited(distance, DISTANCE));
        self.event(tick, id, Action::Knockback { from, distance });
    }

    fn units(&self) -> i64 {
        self.cast.iter().filter(|actor| actor.is_unit).count().max(1) as i64
    }

    /// Cuts a short battle to what the reference can afford.
    pub fn cut_to_afford(&mut self) {
        let ticks = self.arena.scaled(self.ticks).max(self.ticks.min(20));
        self.ticks = ticks.min((UNIT_TICKS / self.units()).max(4));
    }

    /// A short battle.
    pub fn finish(mut self, u: &mut Unstructured) -> Case {
        self.cut_to_afford();
        if u.chance(1, 100) {
            self.ticks = u.int(0..=1);
        }
        self.finish_whole(u)
    }

    /// The battle, as long as its stories ask and the limits allow.
    pub fn finish_whole(mut self, u: &mut Unstructured) -> Case {
        if !u.chance(1, 3) {
            self.script.sort_by_key(|event| event.tick);
        }
        self.into_case()
    }

    /// The same, with its script in the order written.
    pub fn into_case(self) -> Case {
        let ticks = limited(self.ticks, TICKS).min(MAX_UNIT_TICKS / self.units());
        Case { board: self.arena.board, rules: self.arena.rules, ..Case::new(ticks, self.script) }
    }

    /// Has everything happen so many ticks later. But the first buildings and a few of the units are
    /// there from the start, and stand without targets until then.
    pub fn wait_first(&mut self, u: &mut Unstructured, ticks: i64) {
        const MOST_WAITING: usize = 3;
        let mut orders = Vec::new();
        for event in &mut self.script {
            let later = limited(event.tick + ticks, TICKS);
            match &mut event.action {
                Action::Building(_) if event.tick == 0 => {}
                Action::Unit(unit) if orders.len() < MOST_WAITING && !u.chance(1, 4) => {
                    let targets = std::mem::take(&mut unit.targets);
                    orders.push(Event::new(later, event.id, Action::Targets { targets }));
                }
                _ => event.tick = later,
            }
        }
        self.script.splice(..0, orders);
        self.ticks += ticks;
    }

    /// Puts empty ticks first, so that the story runs across the tick where a narrow counter wraps,
    /// or up to the last tick of all.
    pub fn postpone(mut self, u: &mut Unstructured) -> Case {
        let (ticks, most) = (self.ticks, MAX_UNIT_TICKS / self.units());
        let is_cheap = self.arena.cells() <= 256;
        let middle =
            if is_cheap { u.pick(&[1 << 8, 1 << 15, 1 << 16, *TICKS.end()]) } else { 1 << 8 };
        let end = (middle + ticks / 2).min(*TICKS.end()).min(most).max(ticks);
        for event in &mut self.script {
            event.tick = limited(event.tick + end - ticks, TICKS);
        }
        self.ticks = end;
        self.into_case()
    }
}

/// Gives the unit a few numbers that no card has.
fn make_odd(u: &mut Unstructured, unit: &mut Unit) {
    for _ in 0..u.int(1..=3) {
        match u.int(0..=11) {
            0..=2 => unit.radius = cards::odd_radius(u),
            3 | 4 => unit.mass = cards::odd_mass(u),
            5 => unit.speed = u.extreme(SPEED),
            6 => unit.range = if u.chance(1, 4) { u.extreme(REACH) } else { u.int(0..=600) },
            7 | 8 => unit.continuous = true,
            9 => unit.jump_speed = u.extreme(JUMP_SPEED),
            10 => [unit.stop_ms, unit.wait_ms] = [(); 2].map(|()| u.extreme(DURATION_MS)),
            _ => unit.deploy_ms = u.extreme(DURATION_MS),
        }
    }
}
