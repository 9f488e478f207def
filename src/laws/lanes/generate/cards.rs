//! Sizes like those of the game's cards, and the odd ones that only the limits allow.

use twinstep_reference::lanes::battle::Unit;
use twinstep_reference::lanes::limits::{MASS, RADIUS};
use twinstep_reference::lanes::{Building, CELL_SIZE, Mover, Point};

use super::aim::Aim;
use super::contact::MOVER_MARGIN;
use crate::laws::edges::about_a_power;
use crate::{Draw, Unstructured};

#[derive(Clone, Copy)]
pub struct Card {
    pub radius: i64,
    pub mass: i64,
    pub speed: i64,
    pub range: i64,
    pub mover: Mover,
    /// `stop_ms` and `wait_ms`.
    pub stomp_ms: [i64; 2],
}

const fn card(radius: i64, mass: i64, speed: i64, range: i64) -> Card {
    Card { radius, mass, speed, range, mover: Mover::Walker, stomp_ms: [0, 0] }
}

pub const KNIGHT: Card = card(500, 6, 60, 1200);
pub const SKELETON: Card = card(500, 1, 90, 500);
pub const GIANT: Card = Card { stomp_ms: [640, 100], ..card(750, 18, 45, 1200) };
pub const GOLEM: Card = Card { stomp_ms: [1000, 200], ..card(750, 20, 45, 750) };
pub const HOG: Card = Card { mover: Mover::Jumper, ..card(600, 4, 120, 800) };
pub const PRINCE: Card = Card { mover: Mover::Jumper, ..card(600, 6, 60, 1600) };
pub const MINION: Card = Card { mover: Mover::Flyer, ..card(500, 2, 90, 1600) };
const GHOST: Card = Card { mover: Mover::Hoverer, ..card(600, 3, 90, 1200) };
const GOBLIN: Card = card(500, 2, 120, 500);
const ARCHER: Card = card(500, 3, 60, 5000);
const SPIRIT: Card = card(400, 1, 120, 2500);

pub const DECK: [Card; 11] =
    [KNIGHT, SKELETON, GIANT, GOLEM, HOG, PRINCE, MINION, GHOST, GOBLIN, ARCHER, SPIRIT];

impl Card {
    pub fn at(self, side: i64, pos: Point) -> Unit {
        let Self { radius, mass, speed, range, mover, stomp_ms: [stop_ms, wait_ms] } = self;
        Unit { mass, range, mover, stop_ms, wait_ms, ..Unit::new(side, pos, radius, speed) }
    }
}

/// A radius that no card has.
pub fn odd_radius(u: &mut Unstructured) -> i64 {
    match u.int(0..=7) {
        0..=3 => u.int(200..=900),
        4 => u.about(500),
        // Where the mass that a radius gives reaches 1, 2, 20 and 21.
        5 => u.about_one_of(&[250, 316, 679, 690]),
        _ => u.extreme(RADIUS),
    }
}

/// Radii for a crowd that sits on the edges of a tuned engine's size classes.
#[derive(Clone, Copy)]
pub struct SizeClasses {
    /// The greatest radius.
    ceiling: i64,
    /// How many bodies in sixteen have a special radius.
    share: u32,
    /// Whether each of those has one of its own.
    is_mixed: bool,
}

impl SizeClasses {
    pub fn draw(u: &mut Unstructured) -> Self {
        let ceiling = Self::on_an_edge(u, *RADIUS.end());
        Self { ceiling, share: u.pick(&[1, 1, 4, 16]), is_mixed: u.chance(1, 2) }
    }

    /// The radius of a body that would otherwise have the `usual` one.
    pub fn radius(self, u: &mut Unstructured, usual: i64) -> i64 {
        match u.chance(self.share, 16) {
            true if self.is_mixed => Self::on_an_edge(u, self.ceiling + 1).min(self.ceiling),
            true => self.ceiling,
            false => usual.min(self.ceiling),
        }
    }

    /// About a power of two, alone or with the margin of a mover's buckets.
    fn on_an_edge(u: &mut Unstructured, most: i64) -> i64 {
        let power = about_a_power(u, 32.min(most)..=most);
        if power > MOVER_MARGIN && u.chance(1, 6) { power - MOVER_MARGIN } else { power.max(1) }
    }
}

/// A stated mass that no card has. It is often 0, so that the radius decides.
pub fn odd_mass(u: &mut Unstructured) -> i64 {
    match u.int(0..=7) {
        0..=2 => 0,
        3..=5 => u.int(1..=21),
        6 => u.about(20),
        _ => u.extreme(MASS),
    }
}

/// A building like one of the game's, or now and then one whose box only just takes in a cell.
pub fn building(u: &mut Unstructured, side: i64, pos: Point) -> Building {
    let radius = match u.int(0..=7) {
        0..=4 => u.pick(&[500, 600, 1000, 1400]),
        5 | 6 => u.about_one_of(&[CELL_SIZE, 2 * CELL_SIZE, 2]),
        _ => odd_radius(u),
    };
    let mass = if u.chance(1, 5) { odd_mass(u) } else { 0 };
    Building { side, pos, radius, mass }
}
