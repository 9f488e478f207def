//! Battles: a few stories at once, and then incidents that fall into them at awkward moments.

mod incidents;
mod play;
mod set_pieces;
mod stories;
mod water_stories;

use arbitrary::Unstructured;
use twinstep_reference::lanes::battle::Case;
use twinstep_reference::lanes::{Building, FrameRule, Mover};

use self::play::Play;
use super::arena::{Arena, Shape};
use crate::laws::lanes::choices::MOVER;
use crate::{Draw, Scope};

const SHAPES: [(u32, Shape); 6] = [
    (36, Shape::Standard),
    (4, Shape::Tiny),
    (30, Shape::Small),
    (22, Shape::Medium),
    (4, Shape::Thin),
    (4, Shape::Long),
];

type Story = fn(&mut Unstructured, &mut Play);

/// Makes a valid battle within the scope.
pub fn battle(u: &mut Unstructured, scope: &Scope) -> Case {
    let arena = Arena::draw(u, scope, &SHAPES);
    if !scope.standard_only && scope.holds(0, water_stories::SEA_CELLS) && u.chance(1, 30) {
        return water_stories::between_two_rocks(u, arena);
    }
    let is_long = arena.board.cols().max(arena.board.rows()) > 130;
    let [hops, tunnels] =
        [Mover::Jumper, Mover::Tunneller].map(|it| u32::from(MOVER.is_open(it, scope)));
    let stories: [(u32, Story); 22] = [
        (8, stories::meeting_on_a_bridge),
        (6, stories::swarm_on_a_tank),
        (16, stories::building_on_the_route),
        (7, stories::chase),
        (6, stories::falling_tower),
        (10, stories::raged_stomper),
        (7 * tunnels, stories::tunnel),
        (6, stories::melee),
        (if is_long { 80 } else { 1 }, stories::long_march),
        (8, water_stories::knocked_into_the_river),
        (if arena.is_archipelago() { 150 } else { 5 }, water_stories::castaways),
        (4, water_stories::cornered),
        (12, water_stories::hop_into_a_crowd),
        (9, set_pieces::exactly_in_range),
        (3, set_pieces::run_over),
        (3, set_pieces::no_reach),
        (5, set_pieces::shoved),
        (4 * hops, set_pieces::measured_hops),
        (3 * tunnels, set_pieces::measured_tunnels),
        (4, set_pieces::swoop),
        (if arena.rules.frame == FrameRule::Seat { 15 } else { 1 }, set_pieces::mirror_match),
        (3 * tunnels, set_pieces::rendezvous),
    ];
    let mut play = Play::new(u, arena);
    if play.arena.board.is_standard() && play.arena.room() > 12 && u.chance(1, 2) {
        play.raise_towers(&Building::TOWERS);
    }
    for _ in 0..play.arena.scaled(u.int(1..=4)) {
        u.weighted(&stories)(u, &mut play);
    }
    incidents::sprinkle(u, &mut play);
    play.finish(u)
}
