//! A whole match on the standard board: thousands of ticks, and hundreds of spawns and deaths.
//!
//! The script is read off a rough game of combat in which everyone moves in straight lines. It need
//! only be near enough to the law's movement for chases and deaths to happen where they would.

use twinstep_reference::lanes::battle::{Action, Case, Tunnel, Unit};
use twinstep_reference::lanes::{Building, Mover, Point};

use super::play::Play;
use crate::laws::edges::apart;
use crate::laws::lanes::generate::aim::{Aim, minus, plus, stretched};
use crate::laws::lanes::generate::arena::Arena;
use crate::laws::lanes::generate::cards::{self, MINION, PRINCE, SKELETON};
use crate::laws::lanes::kinds::choices::MOVER;
use crate::{Draw, Scope, Unstructured};

/// The ticks of one round of the rough game.
const ROUND: i64 = 5;
const SIGHT: i64 = 5500;
const RIVER: i64 = 16_000;
const BRIDGES: [i64; 2] = [3500, 14_500];

#[derive(Clone, Copy)]
struct Fighter {
    id: i64,
    side: i64,
    pos: Point,
    /// Zero for a building.
    speed: i64,
    /// From centre to centre.
    range: i64,
    needs_a_bridge: bool,
    ignores_units: bool,
    /// How many rounds of blows it can take.
    health: i64,
    /// The ticks from which it acts, and at which it goes whatever its health.
    ready: i64,
    expiry: i64,
    target: Option<i64>,
}

struct Match {
    play: Play,
    fighters: Vec<Fighter>,
    tick: i64,
}

pub fn play(u: &mut Unstructured, scope: &Scope) -> Case {
    let ticks = if u.chance(1, 3) { 6000 } else { u.int(3600..=4300) };
    let mut game =
        Match { play: Play::new(u, Arena::standard(scope)), fighters: Vec::new(), tick: 0 };
    let u = &mut apart(u);
    for tower in Building::TOWERS {
        let health = if tower.radius > 1000 { i64::MAX } else { u.int(300..=900) };
        game.build(tower, 7500, health, i64::MAX);
    }
    while game.tick < ticks {
        if u.chance(1, 8) {
            game.play_a_card(u);
        }
        (0..game.fighters.len()).for_each(|index| game.act(u, index));
        game.bury();
        game.tick += ROUND;
    }
    game.play.run_until(ticks);
    game.play.finish_whole(u)
}

fn distance(a: Point, b: Point) -> i64 {
    let [x, y] = minus(a, b);
    (x * x + y * y).isqrt()
}

impl Match {
    fn build(&mut self, building: Building, range: i64, health: i64, expiry: i64) {
        let (id, Building { side, pos, .. }) = (self.play.build(self.tick, building), building);
        self.fighters.push(Fighter {
            id,
            side,
            pos,
            speed: 0,
            range,
            needs_a_bridge: false,
            ignores_units: false,
            health,
            ready: self.tick,
            expiry,
            target: None,
        });
    }

    fn deploy(&mut self, unit: Unit) -> i64 {
        let pos = unit.tunnel.map_or(unit.pos, |tunnel| tunnel.to);
        let dug = unit.tunnel.map_or(0, |tunnel| distance(unit.pos, pos) / tunnel.speed);
        let id = self.play.send(self.tick, Unit { deploy_ms: 950, ..unit.clone() }, &[]);
        self.fighters.push(Fighter {
            id,
            side: unit.side,
            pos,
            speed: unit.speed,
            range: unit.range + unit.radius + 600,
            needs_a_bridge: unit.mover == Mover::Walker,
            ignores_units: unit.stop_ms > 0 || unit.speed == 120 && unit.mover == Mover::Jumper,
            health: 3 * unit.mass,
            ready: self.tick + dug + 15,
            expiry: i64::MAX,
            target: None,
        });
        id
    }

    fn play_a_card(&mut self, u: &mut Unstructured) {
        let side = u.side();
        let own_half = |depth| if side == 0 { depth } else { 2 * RIVER - depth };
        let pos = [u.int(1..=17) * 1000 + 500, own_half(u.int(1..=14) * 1000 + 500)];
        match u.int(0..=15) {
            0..=5 => {
                let card = u.pick(&cards::DECK);
                self.deploy(card.at(side, pos));
            }
            6..=10 => {
                let card = u.pick(&[SKELETON, MINION, SKELETON]);
                for _ in 0..u.pick(&[3, 3, 4, 6, 15]) {
                    self.deploy(card.at(side, u.around(pos, 1200)));
                }
            }
            11 => {
                let id = self.deploy(PRINCE.at(side, pos));
                self.play.event(self.tick + 60, id, Action::Charge { on: true });
                self.play.event(self.tick + u.int(61..=200), id, Action::Charge { on: false });
            }
            12 if MOVER.is_open(Mover::Tunneller, &self.play.arena.scope) => {
                let tunnel = Some(Tunnel { to: [pos[0], 2 * RIVER - pos[1]], speed: 650 });
                self.deploy(Unit { tunnel, ..cards::KNIGHT.at(side, [9000, own_half(3000)]) });
            }
            12 | 13 => {
                let building = Building::new(side, pos, u.pick(&[500, 600, 1000]));
                self.build(building, SIGHT, 30, self.tick + 600);
            }
            _ => self.cast_a_spell(u),
        }
    }

    /// Rage, a slow, Freeze or a blast, on everyone near one of the fighters.
    fn cast_a_spell(&mut self, u: &mut Unstructured) {
        let centre = u.pick(&self.fighters).pos;
        let (centre, percent) = (u.around(centre, 1000), u.pick(&[130, -30, -100, 0, 0]));
        for fighter in self.fighters.iter().filter(|it| distance(it.pos, centre) < 3500) {
            match percent {
                0 => self.play.knock(self.tick, fighter.id, centre, 1000),
                _ => self.play.buff(self.tick, fighter.id, percent, 80),
            }
        }
    }

    /// A fighter takes the nearest foe that it sees, or else the nearest building, and strikes or nears it.
    fn act(&mut self, u: &mut Unstructured, index: usize) {
        let me = self.fighters[index];
        let gap = |other: &Fighter| distance(me.pos, other.pos);
        let is_wanted = |other: &Fighter| {
            let is_seen = !me.ignores_units && gap(other) <= SIGHT.max(me.range);
            other.side != me.side && (other.speed == 0 || is_seen && other.ready <= self.tick)
        };
        let foes = self.fighters.iter().enumerate().filter(|(_, other)| is_wanted(other));
        let nearest = foes.min_by_key(|(_, other)| gap(other)).filter(|_| me.ready <= self.tick);
        let Some((other, &foe)) = nearest else { return };
        if me.speed > 0 && me.target != Some(foe.id) {
            let tick = self.tick + u.int(0..=ROUND - 1);
            self.play.event(tick, me.id, Action::Targets { targets: vec![foe.id] });
            self.fighters[index].target = Some(foe.id);
        }
        if gap(&foe) <= me.range {
            self.fighters[other].health -= 1;
        } else {
            let bridge = [BRIDGES[usize::from(me.pos[0] > 9000)], RIVER];
            let is_across = (me.pos[1] - RIVER) * (foe.pos[1] - RIVER) < 0;
            let must_cross = me.needs_a_bridge && is_across && distance(me.pos, bridge) > 1000;
            let aim = if must_cross { bridge } else { foe.pos };
            self.fighters[index].pos =
                plus(me.pos, stretched(minus(aim, me.pos), ROUND * me.speed));
        }
    }

    fn bury(&mut self) {
        let tick = self.tick + ROUND - 1;
        for dead in self.fighters.extract_if(.., |it| it.health <= 0 || it.expiry <= tick) {
            self.play.event(tick, dead.id, Action::Remove);
        }
    }
}
