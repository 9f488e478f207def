//! Battles. A short one is a few stories at once, and then incidents that fall into them at awkward
//! moments. A long one is a whole match, or two or three units for thousands of ticks.

mod ids;
mod incidents;
mod long_stories;
mod play;
mod repeats;
mod set_pieces;
mod stories;
pub mod timed;
mod water_stories;
mod whole_match;

use twinstep_reference::lanes::battle::{Action, Case};
use twinstep_reference::lanes::{Building, FrameRule, Mover};

use self::play::Play;
use super::arena::{Arena, Shape, allows_standard};
use super::inputs;
use crate::laws::bounds::Bounded;
use crate::laws::edges::{long_while, rarely};
use crate::laws::inputs::{Change, changed, with_special_values};
use crate::laws::lanes::Battle;
use crate::laws::lanes::kinds::choices::MOVER;
use crate::{Draw, Kind, Scope, Unstructured};

const SHAPES: [(u32, Shape); 7] = [
    (36, Shape::Standard),
    (4, Shape::Tiny),
    (30, Shape::Small),
    (22, Shape::Medium),
    (4, Shape::Thin),
    (4, Shape::Long),
    (6, Shape::Binary),
];

/// Where a search is cheap, since a long battle makes hundreds.
const LONG_SHAPES: [(u32, Shape); 3] =
    [(2, Shape::Standard), (5, Shape::Small), (1, Shape::Medium)];

type Story = fn(&mut Unstructured, &mut Play);

/// A story of about so many ticks.
type LongStory = fn(&mut Unstructured, &mut Play, i64);

const LONG_STORIES: [(u32, LongStory); 6] = [
    (4, long_stories::errands),
    (5, long_stories::sentries),
    (5, vigil),
    (2, long_stories::slow_motion),
    (1, repeats::after_many_changes),
    (2, long_stories::dithering),
];

/// The length of the longest real match, and a little more.
const MATCH_TICKS: i64 = 6_100;

/// The most work that a medley may be if the generator is to watch it.
const TIMED_WORK: u64 = 200_000;

/// Makes a valid battle within the scope.
pub fn battle(u: &mut Unstructured, scope: &Scope) -> Case {
    // A seeded run has each of these sizes once. So whatever the seed, even a slow port's first
    // hundred battles have every long story, and a whole match.
    match usize::from(scope.size) {
        size @ 90..=95 => told(u, scope, LONG_STORIES[size - 90].1, 1_100),
        size @ 96..=98 => told(u, scope, LONG_STORIES[size - 96].1, MATCH_TICKS),
        99 if allows_standard(scope) => whole_match::play(u, scope),
        _ if rarely(u, scope, 4_000) && allows_standard(scope) => whole_match::play(u, scope),
        _ if rarely(u, scope, 4_000) => told(u, scope, long_stories::marathon, (1 << 16) + 500),
        _ if rarely(u, scope, 50) => long_battle(u, scope),
        _ => short_battle(u, scope, 3),
    }
}

/// A few units, for hundreds or thousands of ticks.
pub fn long_battle(u: &mut Unstructured, scope: &Scope) -> Case {
    let (story, ticks) = (u.weighted(&LONG_STORIES), long_while(u));
    told(u, scope, story, ticks)
}

fn told(u: &mut Unstructured, scope: &Scope, story: LongStory, ticks: i64) -> Case {
    let arena = Arena::draw(u, scope, &LONG_SHAPES);
    let mut play = Play::new(u, arena);
    story(u, &mut play, ticks);
    play.finish_whole(u)
}

/// Any short story, acted by units that have first stood on the board for a long while.
fn vigil(u: &mut Unstructured, play: &mut Play, ticks: i64) {
    u.weighted(&short_stories(play))(u, play);
    incidents::sprinkle(u, play);
    play.cut_to_afford();
    play.wait_first(u, ticks);
}

/// Some tens of ticks, often with events that are timed by the reference. So many in four are obstacle courses.
pub fn short_battle(u: &mut Unstructured, scope: &Scope, courses: u32) -> Case {
    let (is_course, is_lopsided) = (u.chance(courses, 4), u.chance(1, 7));
    let mut case =
        if is_course { timed::obstacle_course(u, scope) } else { medley(u, scope, is_lopsided) };
    if is_lopsided {
        make_lopsided(u, &mut case);
    }
    let is_timed = is_course || u.chance(1, 4) && Battle::work(&case) <= TIMED_WORK;
    let mut change = |is_wanted: bool, u: &mut Unstructured, change: Change<Case>| {
        if is_wanted && let Some(new) = changed::<Battle>(&case, scope, |case| change(u, case)) {
            case = new;
        }
    };
    change(is_timed, u, timed::add_events);
    change(rarely(u, scope, 100), u, ids::after_many_buildings);
    change(rarely(u, scope, 200), u, |u, case| *case = Play::resume(u, case.clone()).postpone(u));
    case
}

/// Gives one side every unit. The other has nothing, or all the buildings, or some that come later.
fn make_lopsided(u: &mut Unstructured, case: &mut Case) {
    let side = u.int(0..=1);
    let [first, later] =
        u.pick(&[[Some(side); 2], [Some(1 - side); 2], [Some(side), None], [None; 2]]);
    for event in &mut case.script {
        match &mut event.action {
            Action::Unit(unit) => unit.side = side,
            Action::Building(it) => {
                it.side = if event.tick == 0 { first } else { later }.unwrap_or(it.side)
            }
            _ => {}
        }
    }
}

/// A few stories at once.
pub fn medley(u: &mut Unstructured, scope: &Scope, has_changing_buildings: bool) -> Case {
    let arena = Arena::draw(u, scope, &SHAPES);
    if !scope.standard_only() && scope.holds(0, water_stories::SEA_CELLS) && u.chance(1, 30) {
        return water_stories::between_two_rocks(u, arena);
    }
    let mut play = Play::new(u, arena);
    if play.arena.is_full_size() && u.chance(1, 40) {
        stories::size_classes(u, &mut play);
        return play.finish_whole(u);
    }
    if play.arena.board.is_standard() && play.arena.room() > 12 && u.chance(1, 2) {
        play.raise_towers(&Building::TOWERS);
    }
    let stories = short_stories(&play);
    for _ in 0..play.arena.scaled(u.int(1..=4)) {
        u.weighted(&stories)(u, &mut play);
    }
    if has_changing_buildings {
        stories::building_on_the_route(u, &mut play);
    }
    incidents::sprinkle(u, &mut play);
    let mut case = play.finish(u);
    if u.chance(1, 2) {
        ids::make_one_special(u, &mut case);
    }
    if scope.size >= 50 && u.chance(1, 12) {
        ids::after_many_spawns(u, &mut case, scope);
    }
    with_special_values::<Battle>(u, case, scope, inputs::of_battle)
}

fn short_stories(Play { arena, .. }: &Play) -> [(u32, Story); 26] {
    let is_long = arena.board.cols().max(arena.board.rows()) > 130;
    let [hops, tunnels] =
        [Mover::Jumper, Mover::Tunneller].map(|it| u32::from(MOVER.is_open(it, &arena.scope)));
    [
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
        (6, set_pieces::walk_into_range),
        (3, set_pieces::run_over),
        (3, set_pieces::no_reach),
        (5, set_pieces::shoved),
        (4 * hops, set_pieces::measured_hops),
        (3 * tunnels, set_pieces::measured_tunnels),
        (4, set_pieces::swoop),
        (if arena.rules.frame == FrameRule::Seat { 15 } else { 1 }, set_pieces::mirror_match),
        (3 * tunnels, set_pieces::rendezvous),
        (5, set_pieces::into_a_corner),
        (16, repeats::relief),
        (16, repeats::encores),
    ]
}
