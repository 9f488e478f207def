//! What holds for every generated battle and contact pass.

use itertools::Itertools;
use twinstep::laws::lanes::adapter::{self, apply, empty_world};
use twinstep::laws::lanes::{Battle, Contact};
use twinstep_engine::lanes::{RouteRequest, Scratch, World};
use twinstep_reference::lanes::battle::{Action, Case, Event, Mode, Unit};
use twinstep_reference::lanes::{Board, Building, FrameRule, Point, Rules};

use crate::lanes_both as both;

fn battles(seed: u64, count: u64) -> impl Iterator<Item = Case> {
    (0..count).map(move |index| twinstep_harness::seeded::<Battle>(seed, index))
}

/// Asserts that a position is in range, and says whether it is at an end of that range.
fn is_on_the_rim(board: &Board, rules: Rules, [x, y]: Point) -> bool {
    let beyond = i64::from(rules.frame == FrameRule::Seat);
    let (right, top) = (board.width() - 1 + beyond, board.height() - 1 + beyond);
    assert!((0..=right).contains(&x) && (0..=top).contains(&y), "({x}, {y}) is off {board:?}");
    x == 0 || y == 0 || x == right || y == top
}

#[test]
fn positions_stay_on_the_board() {
    let in_battle = |case: Case| {
        let units = both::battle(&case).into_iter().flatten();
        units.filter(|unit| is_on_the_rim(&case.board, case.rules, unit.pos)).count()
    };
    let in_contact = |index| {
        let case = twinstep_harness::seeded::<Contact>(13, index);
        let units = both::contact(&case).units.into_iter();
        units.filter(|unit| is_on_the_rim(&case.board, case.rules, unit.pos)).count()
    };
    assert!(battles(13, 200).map(in_battle).sum::<usize>() > 100);
    assert!((0..2_000).map(in_contact).sum::<usize>() > 100);
}

/// Plays each battle twice, and lets `meddle` at one world before and after every tick's events.
fn meddling_changes_nothing(
    seed: u64,
    count: u64,
    mut meddle: impl FnMut(&mut World, &mut Scratch),
) {
    let (mut scratch, mut apart, mut modes) = (Scratch::new(), Scratch::new(), Vec::new());
    for case in battles(seed, count) {
        let mut alone = empty_world(&mut adapter::Scratch::default(), &case);
        let mut meddled = alone.clone();
        for tick in 0..case.ticks {
            meddle(&mut meddled, &mut scratch);
            for event in case.script.iter().filter(|event| event.tick == tick) {
                apply(&mut alone, event).unwrap();
                apply(&mut meddled, event).unwrap();
                meddle(&mut meddled, &mut scratch);
            }
            alone.step(&mut apart);
            meddled.step(&mut scratch);
            assert!(meddled.units().eq(alone.units()), "tick {tick} of {case:?}");
            modes.extend(alone.units().map(|unit| unit.mode()));
        }
    }
    assert_eq!(modes.into_iter().unique().count(), 7, "every mode is met");
}

#[test]
fn a_world_replaced_by_its_clone_at_every_tick_goes_on_alike() {
    meddling_changes_nothing(14, 300, |world, _| *world = world.clone());
}

#[test]
fn a_world_restored_at_every_tick_goes_on_alike() {
    meddling_changes_nothing(15, 120, |world, _| {
        *world = serde_json::from_str(&serde_json::to_string(world).unwrap()).unwrap();
    });
}

#[test]
fn route_queries_between_ticks_change_nothing() {
    let mut answered = 0;
    meddling_changes_nothing(16, 200, |world, scratch| {
        // From one unit to another, like the requests that the units themselves will make.
        if let Some((from, to)) = world.units().next().zip(world.units().last()) {
            let request = RouteRequest::new(from.side(), from.pos(), to.pos(), 1000);
            // In the seat frame a unit can stand where no request may start.
            answered +=
                u32::from(world.route(scratch, &request).is_ok_and(|it| !it.nodes.is_empty()));
        }
    });
    assert!(answered > 1_000, "{answered}");
}

#[test]
fn renumbering_with_the_same_parity_changes_only_the_ids() {
    // An odd multiplier permutes the 32-bit ids, keeps their parity and shuffles their order.
    let renumber =
        |id: &mut i64| *id = (*id as u32).wrapping_mul(0x9E37_79B1).wrapping_add(6).into();
    for mut case in battles(17, 150) {
        let mut expected = both::battle(&case);
        expected.iter_mut().flatten().for_each(|unit| renumber(&mut unit.id));
        for Event { id, action, .. } in &mut case.script {
            renumber(id);
            if let Action::Unit(Unit { targets, .. }) | Action::Targets { targets } = action {
                targets.iter_mut().for_each(renumber);
            }
        }
        assert_eq!(both::battle(&case), expected, "{case:?}");
    }
}

#[test]
fn two_opposing_giants_pass_each_other_on_a_bridge() {
    let giant = |side, y, tower| {
        let card = Unit::new(side, [3250, y], 750, 45);
        let targets = vec![tower];
        Action::Unit(Unit { mass: 18, range: 1200, stop_ms: 640, wait_ms: 100, targets, ..card })
    };
    let cast = Building::TOWERS.map(Action::Building).into_iter();
    let cast = cast.chain([giant(0, 13_000, 4), giant(1, 19_000, 1)]);
    let frames = both::battle(&Case::new(
        400,
        (0..).zip(cast).map(|(id, it)| Event::new(0, id, it)).collect(),
    ));

    let abreast = frames.iter().position(|units| units[0].pos[1] >= units[1].pos[1]).unwrap();
    let [up, down] = [0, 1].map(|index| frames[abreast][index].pos);
    assert!([up, down].iter().all(|[_, y]| (15_000..17_000).contains(y)), "{up:?} and {down:?}");
    assert!((up[0] - down[0]).abs() >= 1400, "they go round each other: {up:?} and {down:?}");
    assert!(frames[..abreast].iter().any(|units| units.iter().all(|unit| unit.offset != 0)));
    assert!(frames[399].iter().all(|unit| unit.mode == Mode::Attacking));
}
