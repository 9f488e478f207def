use std::collections::HashSet;

use twinstep_reference::lanes::battle::{Action, Event};
use twinstep_reference::lanes::{Board, Rules};

use super::aim::Aim;
use super::*;
use crate::laws::bounds::Bounded;
use crate::laws::generator_tests::{bounded, noise};
use crate::laws::lanes::{Battle, Contact, Route};
use crate::{Kind, Scope, Unstructured};

/// Seeded inputs, the same cut short, and runs of one byte, from the empty input up.
fn inputs(count: u64) -> impl Iterator<Item = Vec<u8>> {
    let seeded = (0..count).map(move |index| noise(index, 16_384));
    let short = (0..count).map(|index| noise(index, index as usize % 200));
    seeded.chain(short).chain((0..=u8::MAX).map(move |byte| vec![byte; 16_384]))
}

fn scopes() -> Vec<Scope> {
    let any = Scope::default();
    vec![
        any.at(0),
        any.clone().set("standard_only"),
        any,
        bounded(0, 1),
        bounded(1, 2),
        bounded(3, 50),
        bounded(20, 2304),
    ]
}

#[track_caller]
fn assert_within(scope: &Scope, board: &Board, rules: Rules, bodies: usize) {
    assert!(scope.holds(bodies, (board.cols() * board.rows()) as usize), "{scope:?}");
    assert!(!scope.standard_only() || board.is_standard() && rules == Rules::default());
}

#[test]
fn any_bytes_make_a_valid_route_within_the_scope() {
    for scope in scopes() {
        for bytes in inputs(2000) {
            let case = route(&mut Unstructured::new(&bytes), &scope);
            assert_eq!(case.validate(), Ok(()));
            assert_within(&scope, &case.board, case.rules, case.buildings.len());
        }
    }
}

#[test]
fn any_bytes_make_a_valid_contact_world_within_the_scope() {
    for scope in scopes() {
        for bytes in inputs(2000) {
            let case = contact(&mut Unstructured::new(&bytes), &scope);
            assert_eq!(case.validate(), Ok(()));
            assert_within(&scope, &case.board, case.rules, case.bodies.len());
        }
    }
}

#[test]
fn any_bytes_make_a_valid_battle_within_the_scope() {
    for scope in scopes() {
        for bytes in inputs(1000) {
            let case = battle(&mut Unstructured::new(&bytes), &scope);
            assert_eq!(case.validate(), Ok(()));
            let spawns = case.script.iter().filter(|event| event.action.is_spawn()).count();
            assert_within(&scope, &case.board, case.rules, spawns);
        }
    }
}

#[test]
fn any_bytes_make_a_valid_reloaded_battle_within_the_scope() {
    for scope in scopes() {
        for bytes in inputs(200) {
            let case = reloaded_battle(&mut Unstructured::new(&bytes), &scope);
            assert_eq!(case.validate(), Ok(()));
            assert!(Battle::fits(&case, &scope), "{scope:?}");
            assert_eq!(Battle::validate(&case).is_ok(), case.reloads.is_empty());
        }
    }
}

#[test]
fn echoes_are_common_and_are_other_valid_cases_within_the_scope() {
    fn check<K: Kind<Case: PartialEq>>() {
        for scope in scopes() {
            let mut echoes = 0;
            for index in 0..400 {
                let u = &mut Unstructured::seeded(1, "case", index);
                let case = K::generate(u, &scope);
                let Some(echo) = K::echo(u, &case, &scope) else {
                    continue;
                };
                assert!(echo != case && K::validate(&echo).is_ok() && K::fits(&echo, &scope));
                echoes += 1;
            }
            assert!(echoes >= 50 || scope.max_bodies().is_some(), "{}: {echoes}", K::NAME);
        }
    }
    check::<Route>();
    check::<Contact>();
    check::<Battle>();
}

/// The first cases of a seeded run at full size.
fn seeded<C>(count: u64, generate: fn(&mut Unstructured, &Scope) -> C) -> Vec<C> {
    let case = |index| generate(&mut Unstructured::seeded(2, "seeded", index), &Scope::default());
    (0..count).map(case).collect()
}

#[track_caller]
fn assert_has_both(name: &str, values: impl IntoIterator<Item = i64>, ends: [i64; 2]) {
    let seen: HashSet<i64> = values.into_iter().collect();
    assert!(ends.iter().all(|end| seen.contains(end)), "{name} lacks one of {ends:?}");
}

#[test]
fn routes_reach_the_ends_of_their_limits() {
    let cases = seeded(20_000, route);
    assert_has_both("columns", cases.iter().map(|case| case.board.cols()), [1, 1024]);
    assert_has_both("rows", cases.iter().map(|case| case.board.rows()), [1, 1024]);
    assert_has_both("reach", cases.iter().map(|case| case.reach), [0, 40_000]);
    let radii = cases.iter().flat_map(|case| &case.buildings).map(|it| it.radius);
    assert_has_both("radius", radii, [1, 5000]);
}

#[test]
fn contact_worlds_reach_the_ends_of_their_limits() {
    let cases = seeded(5000, contact);
    let bodies = || cases.iter().flat_map(|case| &case.bodies);
    let motions = || bodies().filter_map(|body| body.motion);
    assert_has_both("x", bodies().map(|body| body.pos[0]), [0, 511_999]);
    assert_has_both("radius", bodies().map(|body| body.radius), [1, 5000]);
    assert_has_both("mass", bodies().map(|body| body.mass), [0, 1000]);
    assert_has_both("speed", motions().map(|motion| motion.speed), [0, 1000]);
    assert_has_both("offset", motions().map(|motion| motion.offset), [-200, 200]);
    assert_has_both("facing", motions().flat_map(|motion| motion.facing), [-256, 256]);
    assert!(cases.iter().any(|case| case.bodies.iter().flat_map(|it| it.motion).count() > 128));
}

#[test]
fn battles_reach_the_ends_of_their_limits() {
    let cases = seeded(10_000, battle);
    let events = || cases.iter().flat_map(|case| &case.script);
    let of = |field: fn(&Action) -> Option<i64>| events().filter_map(move |it| field(&it.action));
    macro_rules! assert_ends {
        ($pattern:pat => $value:expr, $ends:expr) => {
            let values = of(|action| if let $pattern = action { Some($value) } else { None });
            assert_has_both(stringify!($value), values, $ends);
        };
    }
    assert_has_both("ticks", cases.iter().map(|case| case.ticks), [0, 100_000]);
    assert_has_both("id", events().map(|event| event.id), [0, u32::MAX.into()]);
    assert_ends!(Action::Unit(unit) => unit.speed, [0, 1000]);
    assert_ends!(Action::Unit(unit) => unit.range, [0, 40_000]);
    assert_ends!(Action::Unit(unit) => unit.jump_speed, [1, 250]);
    assert_ends!(Action::Unit(unit) => unit.wait_ms, [0, 60_000]);
    assert_ends!(Action::Unit(unit) => unit.deploy_ms, [0, 60_000]);
    assert_ends!(Action::Unit(unit) => unit.tunnel?.speed, [1, 1000]);
    assert_ends!(Action::Buff { percent, .. } => *percent, [-1000, 1000]);
    assert_ends!(Action::Buff { ticks, .. } => *ticks, [1, 100_000]);
    assert_ends!(Action::Knockback { distance, .. } => *distance, [1, 40_000]);
}

#[test]
fn battles_have_hundreds_of_buildings_late_buffs_and_volleys_of_events() {
    let cases = seeded(Battle::CASES, battle);
    let count =
        |is_so: fn(&[Event]) -> bool| cases.iter().filter(|case| is_so(&case.script)).count();
    let built_up =
        count(|all| all.iter().filter(|it| matches!(it.action, Action::Building(_))).count() > 256);
    let late = count(|all| {
        all.iter().any(|it| it.tick > 1 << 15 && matches!(it.action, Action::Buff { .. }))
    });
    let volleys = count(|all| {
        all.chunk_by(|a, b| a.tick > 0 && (a.tick, a.id) == (b.tick, b.id)).any(|it| it.len() > 3)
    });
    assert!(built_up >= 8 && late >= 4 && volleys >= 200, "{built_up}, {late}, {volleys}");
}

#[test]
fn few_contact_worlds_have_a_charged_or_intangible_body() {
    let cases = seeded(5000, contact);
    let unusual = cases.iter().filter(|case| {
        case.bodies.iter().any(|it| !it.tangible || it.motion.is_some_and(|motion| motion.charged))
    });
    assert!((500..1250).contains(&unusual.count()));
}

#[test]
fn a_route_often_repeats_the_last_with_a_change() {
    let cases = seeded(2000, route);
    let repeats = cases.windows(2).filter(|pair| {
        pair[0] != pair[1] && (pair[0].start, pair[0].target) == (pair[1].start, pair[1].target)
    });
    assert!(repeats.count() >= 10);
}

#[test]
fn a_rim_is_met_exactly_and_missed_by_one_on_either_side() {
    let mut u = Unstructured::seeded(1, "rim", 0);
    let rims = (0..200).map(|_| u.rim(1000));
    let margins: HashSet<i64> =
        rims.map(|rim| rim.point[0].pow(2) + rim.point[1].pow(2) - rim.radius.pow(2)).collect();
    assert!(margins.is_superset(&[-1, 0, 1].into()));
}
