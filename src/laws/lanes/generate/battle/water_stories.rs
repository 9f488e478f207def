//! Stories of the river and of the edge of the board.

use twinstep_reference::lanes::battle::{Action, Case, Unit};
use twinstep_reference::lanes::{CELL_SIZE, Terrain};

use super::incidents;
use super::play::Play;
use crate::laws::lanes::generate::aim::{Aim, Spot, plus, times};
use crate::laws::lanes::generate::arena::{Arena, centre_of};
use crate::laws::lanes::generate::cards::{HOG, PRINCE};
use crate::laws::lanes::generate::terrain;
use crate::{Draw, Unstructured};

/// One blast, and sometimes a second, throws a group from the bank into the water.
pub fn knocked_into_the_river(u: &mut Unstructured, play: &mut Play) {
    let shore = play.arena.shore(u);
    blast(u, play, shore);
}

/// A group is thrown against the edge of the board, where a hunter comes for it.
pub fn cornered(u: &mut Unstructured, play: &mut Play) {
    let (edge, victim) = (play.arena.edge(u), play.next_id(1));
    let (side, pos) = (u.side(), edge.point(-u.int(1000..=4000), u.int(-2000..=2000)));
    play.send(0, play.any_troop(u, side, pos), &[victim]);
    blast(u, play, edge);
}

fn blast(u: &mut Unstructured, play: &mut Play, toward: Spot) {
    let (side, tick, count) = (u.side(), u.int(0..=8), u.int(1..=4));
    let goal = play.next_id(count);
    for _ in 0..count {
        let pos = toward.point(-u.int(0..=700), u.int(-600..=600));
        let owner = if u.chance(1, 4) { 1 - side } else { side };
        let id = play.send(0, play.any_troop(u, owner, pos), &[goal]);
        let (from, distance) = (toward.point(-1500, 0), incidents::distance(u));
        play.knock(tick, id, from, distance);
        if u.chance(1, 3) {
            play.knock(tick + u.int(0..=12), id, u.around(pos, 1000), incidents::distance(u));
        }
    }
    let pos = toward.point(u.int(-4000..=4000), u.int(-3000..=3000));
    play.objective(u, side, pos);
    play.run_until(tick + u.int(12..=30));
}

/// Units are dropped in the water, near land or far from any, and nudged so that they look for it.
pub fn castaways(u: &mut Unstructured, play: &mut Play) {
    let most = if play.arena.is_archipelago() { 24 } else { 8 };
    for _ in 0..play.arena.scaled(u.int(2..=most)) {
        let pos = match u.int(0..=4) {
            0 | 1 => play.arena.shore(u).point(u.int(1..=3000), 0),
            2 | 3 => play.arena.point(u),
            _ => play.arena.edge(u).point(-u.about_one_of(&[1, 100, 249, 250]), 0),
        };
        let (side, pos) = (u.side(), play.arena.snapped(u, pos));
        let id = play.send(0, play.any_troop(u, side, pos), &[]);
        let most = u.pick(&[0, 500]);
        play.knock(0, id, u.around(pos, most), u.int(1..=200));
    }
    play.run_until(u.int(3..=8));
}

const SEA_SIDE: i64 = 13;
pub const SEA_CELLS: usize = (SEA_SIDE * SEA_SIDE) as usize;

/// A whole battle, on a sea of its own with one rock far off along a diagonal and one along an axis.
/// Which is the nearer depends on how exactly distance is measured.
pub fn between_two_rocks(u: &mut Unstructured, mut arena: Arena) -> Case {
    let middle = [SEA_SIDE / 2; 2];
    let rocks = [[u.int(3..=4), 4], [u.int(0..=2), 5]].map(|rock| plus(middle, u.turned(rock)));
    let paint = |cell| if rocks.contains(&cell) { Terrain::Plain } else { Terrain::Water };
    arena.board = terrain::painted([SEA_SIDE; 2], paint);
    let mut play = Play::new(u, arena);
    for _ in 0..play.arena.scaled(u.int(4..=16)) {
        let (side, pos) = (u.side(), u.around(centre_of(times(middle, CELL_SIZE)), 749));
        let id = play.send(0, Unit::new(side, pos, 1, 0), &[]);
        play.knock(0, id, pos, 1);
    }
    play.run_until(2);
    play.finish(u)
}

/// Jumpers cross the river, or make for something in it, and come down among others.
pub fn hop_into_a_crowd(u: &mut Unstructured, play: &mut Play) {
    let (shore, side) = (play.arena.shore(u), u.side());
    let beyond = shore.point(u.int(2000..=6500), u.int(-1500..=1500));
    let goal = play.objective(u, side, beyond);
    let first_hopper = play.next_id(0);
    for _ in 0..u.int(1..=3) {
        let pos = shore.point(-u.int(300..=1800), u.int(-700..=700));
        let card = u.pick(&[HOG, PRINCE]);
        let mut unit = play.troop(u, card, side, pos);
        if u.chance(1, 2) {
            unit.jump_speed = u.pick(&[250, 100, 125, 249, 50]);
        }
        let id = play.send(0, unit, &[goal]);
        match u.int(0..=7) {
            0..=4 => {}
            5 => play.event(u.int(3..=20), id, Action::Targets { targets: Vec::new() }),
            6 => play.knock(u.int(3..=20), id, shore.at, incidents::distance(u)),
            _ => play.buff(u.int(3..=20), id, incidents::percent(u), u.int(1..=15)),
        }
    }
    for _ in 0..u.int(0..=4) {
        let ahead = u.pick(&[2300, 1200, -600]);
        let pos = u.around(shore.point(ahead, 0), 600);
        let unit = Unit { speed: u.pick(&[0, 60]), ..play.any_troop(u, 1 - side, pos) };
        play.send(0, unit, &[first_hopper][..u.int(0..=1)]);
    }
    play.run_until(u.int(25..=55));
}
