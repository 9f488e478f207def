//! The worked examples of the law, what a world promises, and what is refused.

use super::density::Density;
use super::*;

const fn at(x: i64, y: i64) -> Point {
    Point::new(x, y)
}

fn cells(route: &Route) -> Vec<(u8, u8)> {
    route.cells.iter().map(|cell| (cell.col, cell.row)).collect()
}

fn open_ground() -> Ground {
    Ground::new(Arena::default(), &[]).unwrap()
}

fn fight_of(rules: Rules, units: impl IntoIterator<Item = Unit>) -> Fight {
    let mut fight = Fight::new(Arena::default(), &[], rules).unwrap();
    units.into_iter().for_each(|unit| fight.add_unit(unit).unwrap());
    fight
}

/// Steps the fight, and reads something off each unit after each tick.
fn watch<T>(fight: &mut Fight, ticks: u64, read: impl Fn(&Fighter) -> T) -> Vec<Vec<T>> {
    let mut router = Router::default();
    let frame = |_| {
        fight.step(&mut router);
        fight.fighters().map(&read).collect()
    };
    (0..ticks).map(frame).collect()
}

#[test]
fn lengths_round_down_on_both_sides_of_a_square() {
    for y in 1..=1500 {
        // (2y²)² + (2y)² is one short of (2y² + 1)².
        let x = 2 * y * y;
        assert_eq!([at(x, 2 * y).len(), at(x + 1, 0).len()], [x, x + 1]);
    }
}

#[test]
fn a_route_goes_round_a_rock_and_may_graze_it() {
    let rock = Rock { min: at(9000, 0), max: at(9000, 1000) };
    let ground = Ground::new(Arena::new(3, 2).unwrap(), &[rock]).unwrap();
    assert!(ground.is_clear(at(3000, 3000), at(9000, 9000)));
    assert!(!ground.is_clear(at(3000, 3000), at(9001, 9000)));

    let mut router = Router::default();
    let route = router.route(&ground, at(3000, 3000), at(15_000, 3000)).unwrap();
    assert_eq!(cells(route), [(0, 0), (0, 1), (1, 1), (2, 1), (2, 0)]);
    assert_eq!(route.expanded, 5);
    assert_eq!(route.corners, [at(9000, 9000), at(15_000, 3000)]);
    assert_eq!(router.route(&ground, at(5001, 0), at(0, 0)), Ok(&Route::default()));
}

#[test]
fn a_goal_that_is_cut_off_expands_the_start_s_island_every_time() {
    let wall = Rock { min: at(15_000, 0), max: at(15_000, 17_999) };
    let ground = Ground::new(Arena::new(6, 3).unwrap(), &[wall]).unwrap();
    let (left, right, mut router) = (at(3000, 3000), at(33_000, 3000), Router::default());
    for (start, goal, expanded) in [(left, right, 6), (left, right, 6), (right, left, 9)] {
        assert_eq!(router.route(&ground, start, goal), Ok(&Route { expanded, ..Route::default() }));
    }
    assert!(!router.route(&ground, left, at(3000, 15_000)).unwrap().failed());
}

#[test]
fn the_lower_h_wins_a_tie_on_f() {
    let mut router = Router::default();
    let route = router.route(&open_ground(), at(3000, 3000), at(15_000, 9000)).unwrap();
    assert_eq!(cells(route), [(0, 0), (1, 1), (2, 1)]);
    assert_eq!((route.expanded, &route.corners[..]), (3, &[at(15_000, 9000)][..]));
}

#[test]
fn a_point_between_cells_anchors_to_the_lowest_index() {
    let mut router = Router::default();
    let route = router.route(&open_ground(), at(6000, 6000), at(6000, 6000)).unwrap();
    assert_eq!((cells(route), route.expanded), (vec![(0, 0)], 1));
}

#[test]
fn two_bodies_in_the_way_make_an_attempt_weighted() {
    let (start, body, goal) = (at(3000, 3000), at(15_000, 3000), at(27_000, 3000));
    let mut density = Density::default();
    density.restamp(Arena::default(), [body].into_iter());
    assert_eq!(density.crowd(start, goal), 170);

    let (ground, mut router) = (open_ground(), Router::default());
    assert_eq!(router.route_among(&ground, start, goal, &[], &[body]).unwrap().corners, [goal]);
    let round = router.route_among(&ground, start, goal, &[], &[body; 2]).unwrap();
    assert!(cells(round).contains(&(2, 2)) && round.corners.len() > 1);
}

#[test]
fn a_route_crosses_the_largest_arena_past_the_most_rocks() {
    let arena = Arena::new(256, 256).unwrap();
    let pebble = |n: i64| at(30_000 + n % 40 * 36_000, 30_000 + n / 40 * 58_000);
    let rocks: Vec<_> = (0..1000).map(|n| Rock { min: pebble(n), max: pebble(n) }).collect();
    let ground = Ground::new(arena, &rocks).unwrap();
    assert!(rocks.iter().all(|rock| !ground.is_clear(rock.min, rock.min)));

    let (goal, crowd) = (arena.far_corner(), [arena.far_corner(); MAX_THINGS]);
    let mut router = Router::default();
    let route = router.route_among(&ground, at(0, 0), goal, &crowd, &crowd).unwrap();
    assert_eq!(route.cells.last(), Some(&Cell { col: 255, row: 255 }));
    assert!(route.corners.windows(2).all(|leg| ground.is_clear(leg[0], leg[1])));
}

#[test]
fn a_unit_heads_for_its_goal_and_slows_near_it() {
    let far = Unit { goal: at(40_000, 50_000), ..Unit::new(1, at(10_000, 10_000)) };
    let near = Unit { goal: at(104_000, 0), ..Unit::new(2, at(100_000, 0)) };
    let frames = watch(&mut fight_of(Rules::default(), [far, near]), 2, Fighter::pos);
    assert_eq!(frames[0], [at(10_600, 10_800), at(100_500, 0)]);
    assert_eq!(frames[1][0], at(11_200, 11_600));
}

#[test]
fn ids_stagger_the_first_plans() {
    let unit = |id| Unit { goal: at(90_000, 0), ..Unit::new(id, at(0, 0)) };
    let frames = watch(&mut fight_of(Rules::default(), (0..4).map(unit)), 6, Fighter::replanned);
    let phases = [0, 1, 2, 3].map(|id| frames.iter().position(|replanned| replanned[id]));
    assert_eq!(phases, [0, 2, 4, 0].map(Some));
}

#[test]
fn units_that_overlap_push_each_other_apart() {
    let pushed = |a, b| {
        let mut fight = fight_of(Rules::default(), [Unit::new(2, a), Unit::new(1, b)]);
        watch(&mut fight, 1, Fighter::pos).remove(0)
    };
    let here = at(20_000, 20_000);
    assert_eq!(pushed(here, at(27_000, 20_000)), [at(19_500, 20_000), at(27_500, 20_000)]);
    assert_eq!(pushed(here, at(20_000, 27_000)), [at(20_000, 19_500), at(20_000, 27_500)]);
    assert_eq!(pushed(here, here), [at(21_000, 20_000), at(19_000, 20_000)]);
}

#[test]
fn a_unit_that_gets_no_closer_parks_after_tick_13() {
    let stuck = Unit { speed: 0, goal: at(90_000, 0), ..Unit::new(1, at(0, 0)) };
    let frames = watch(&mut fight_of(Rules::default(), [stuck]), 20, Fighter::is_parked);
    assert_eq!(frames.iter().position(|parked| parked[0]), Some(13));
}

#[test]
fn a_unit_is_present_only_for_its_stay_and_then_frees_its_id() {
    let visitor = Unit { stay: Stay { from: 1, until: Some(2) }, ..Unit::new(7, at(0, 0)) };
    let mut fight = fight_of(Rules::default(), [visitor, Unit::new(3, at(50_000, 0))]);
    assert_eq!(watch(&mut fight, 3, Fighter::id), [vec![3], vec![7, 3], vec![3]]);

    fight.add_unit(Unit { stay: Stay { from: 3, until: None }, ..visitor }).unwrap();
    fight.add_order(Order { tick: 3, id: 3, goal: at(9, 9) }).unwrap();
    assert_eq!(watch(&mut fight, 1, Fighter::goal), [[at(9, 9), at(0, 0)]]);
}

#[test]
fn a_clone_at_any_tick_goes_on_as_its_original() {
    let unit = |id| Unit { goal: at(120_000, 45_000), ..Unit::new(id, at(9000, 7000 * id as i64)) };
    let mut fight = fight_of(Rules { body_routing: true, ..Rules::default() }, (0..12).map(unit));
    let rock = Rock { min: at(40_000, 0), max: at(42_000, 89_999) };
    fight.add_barrier(Barrier { rock, stay: Stay { from: 5, until: Some(70) } }).unwrap();
    fight.add_order(Order { tick: 30, id: 4, goal: at(0, 0) }).unwrap();

    let whole = watch(&mut fight.clone(), 100, Fighter::clone);
    assert!(whole.iter().flatten().any(Fighter::is_parked));
    let mut router = Router::default();
    for tick in 0..100 {
        assert_eq!(watch(&mut fight.clone(), 100 - tick, Fighter::clone), whole[tick as usize..]);
        fight.step(&mut router);
    }
}

#[test]
fn bad_routes_are_refused_by_name() {
    let message = |error: Error| error.to_string();
    assert_eq!(Arena::new(1, 257).map_err(message), Err("rows must be in 1..=256, not 257".into()));
    let backward = Rock { min: at(5, 5), max: at(4, 5) };
    let refused = Ground::new(Arena::default(), &[backward]).unwrap_err();
    assert_eq!(message(refused), "max.x must be in 5..=149999, not 4");

    let (ground, mut router, origin) = (open_ground(), Router::default(), at(0, 0));
    let refused = router.route(&ground, origin, at(0, 90_000)).unwrap_err();
    assert_eq!(message(refused), "goal.y must be in 0..=89999, not 90000");
    let refused = router.route_among(&ground, origin, origin, &[at(-1, 0)], &[]).unwrap_err();
    assert_eq!(message(refused), "friends.x must be in 0..=149999, not -1");
    let refused = router.route_among(&ground, origin, origin, &[], &[origin; 1001]).unwrap_err();
    assert_eq!(message(refused), "there may be at most 1000 foes");
}

#[test]
fn bad_scripts_are_refused_by_name() {
    let mut fight = fight_of(Rules::default(), [Unit::new(1, at(0, 0))]);
    fight.step(&mut Router::default());
    let unit = Unit { stay: Stay { from: 1, until: None }, ..Unit::new(2, at(0, 0)) };
    let rock = Rock { min: at(0, 0), max: at(0, 0) };
    let refusals = [
        (fight.add_unit(Unit { id: 1, ..unit }), "another unit has the id 1"),
        (fight.add_unit(Unit { speed: 4001, ..unit }), "speed must be in 0..=4000, not 4001"),
        (fight.add_unit(Unit { pos: at(0, -1), ..unit }), "pos.y must be in 0..=89999, not -1"),
        (fight.add_unit(Unit::new(2, at(0, 0))), "from must be at least 1, not 0"),
        (
            fight.add_barrier(Barrier { rock, stay: Stay { from: 4, until: Some(4) } }),
            "until must be at least 5, not 4",
        ),
        (
            fight.add_order(Order { tick: 0, id: 1, goal: at(0, 0) }),
            "tick must be at least 1, not 0",
        ),
    ];
    for (result, message) in refusals {
        assert_eq!(result.unwrap_err().to_string(), message);
    }
    (2..=1000).for_each(|id| fight.add_unit(Unit { id, ..unit }).unwrap());
    assert_eq!(fight.add_unit(Unit { id: 0, ..unit }), Err(Error::TooMany("units")));
}
