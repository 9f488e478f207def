//! What the skirmish law is for, pinned on both implementations.

use serde_json::{Value, json};
use twinstep::laws::skirmish::Skirmish;
use twinstep_harness::Kind;
use twinstep_reference::skirmish::{FightCase, Frame, Point, fight};

/// The frames on which the reference and the engine agree.
fn fought(case: &Value) -> Vec<Frame> {
    let case: FightCase = serde_json::from_value(case.clone()).unwrap();
    case.validate().unwrap();
    let frames: Vec<Frame> = fight(&case, &mut ()).collect();
    itertools::assert_equal(Skirmish::engine(&mut Default::default(), &case), frames.clone());
    frames
}

fn distance(a: Point, b: Point) -> i64 {
    ((a[0] - b[0]).pow(2) + (a[1] - b[1]).pow(2)).isqrt()
}

/// The first tick after which the case's first unit is within a unit of `goal`.
fn arrival(frames: &[Frame], goal: Point) -> Option<usize> {
    frames.iter().position(|frame| distance(frame[0].pos, goal) <= 1000)
}

#[test]
fn a_unit_gets_round_a_rock_that_steering_alone_presses_into() {
    let goal = [120_000, 45_000];
    let wall = json!({"min": [70_000, 20_000], "max": [76_000, 70_000]});
    let arms = [20_000, 70_000].map(|y| json!({"min": [40_000, y], "max": [70_000, y]}));
    for rocks in [json!([wall]), json!([wall, arms[0], arms[1]])] {
        for id in 0..60 {
            let mut case = json!({"ticks": 250, "rocks": rocks,
                "units": [{"id": id, "pos": [55_000, 44_000], "goal": goal}]});
            let routed = fought(&case);
            assert!(arrival(&routed, goal).is_some(), "{case}");
            assert!(routed.iter().all(|frame| !frame[0].parked), "a detour is no stall: {case}");

            case["steering_only"] = json!(true);
            let pressed = &fought(&case)[249][0];
            assert!(pressed.parked && (65_000..=66_000).contains(&pressed.pos[0]), "{pressed:?}");
        }
    }
}

/// A slot that is shut until tick 200: walled off, buried, or ringed by units that stand fast.
fn shut_slots(id: i64, slot: Point) -> [Value; 3] {
    let walker = json!({"id": id, "pos": [30_000, 40_000], "goal": slot});
    let ring = [[8, 0], [4, 7], [-4, 7], [-8, 0], [-4, -7], [4, -7]].into_iter().zip(100..);
    let guards = ring.map(|([dx, dy], id): (Point, i64)| {
        let pos = [slot[0] + 1000 * dx, slot[1] + 1000 * dy];
        json!({"id": id, "pos": pos, "speed": 0, "until": 200})
    });
    let ringed: Value = [walker.clone()].into_iter().chain(guards).collect();
    let barred = |min: Point, max: Point| json!({"ticks": 300, "units": [walker], "barriers": [{"min": min, "max": max, "until": 200}]});
    [
        barred([60_000, 0], [62_000, 89_999]),
        barred([75_000, 35_000], [85_000, 55_000]),
        json!({"ticks": 300, "units": ringed}),
    ]
}

#[test]
fn a_unit_parks_short_of_an_unreachable_slot_and_moves_again_when_the_way_opens() {
    let slot = [80_000, 45_000];
    for (id, body_routing) in itertools::iproduct!(0..12, [false, true]) {
        for mut case in shut_slots(id, slot) {
            case["body_routing"] = json!(body_routing);
            let frames = fought(&case);
            let waiting = &frames[160..200];
            let parked = waiting.iter().filter(|frame| frame[0].parked).count();
            let wander =
                waiting.iter().map(|frame| distance(frame[0].pos, waiting[0][0].pos)).max();
            assert!(parked >= 20 && wander <= Some(1000), "{parked} ticks, {wander:?}: {case}");

            let moving = frames[200..].iter().position(|frame| frame[0].pos != frames[199][0].pos);
            assert!(moving.is_some_and(|ticks| ticks < 12), "{moving:?}: {case}");
            assert!(frames[211..].iter().all(|frame| !frame[0].parked), "{case}");
            assert!(arrival(&frames, slot).is_some(), "{case}");
        }
    }
}

/// Only replans for a stale path are staggered. Orders that send every unit far make all replan at once.
#[test]
fn no_tick_has_every_unit_replan() {
    let units: Value = (0..24_i64)
        .map(|id| {
            let pos = [10_000 + 9000 * (id % 3), 10_000 + 9000 * (id / 3)];
            json!({"id": id, "pos": pos, "goal": [pos[0] + 110_000, pos[1]]})
        })
        .collect();
    // With body routing every path is always stale, so only the stagger holds replans apart.
    let frames = fought(&json!({"ticks": 60, "body_routing": true, "units": units}));
    for frame in &frames {
        let replans = frame.iter().filter(|unit| unit.replanned).count();
        assert!((3..=5).contains(&replans), "{replans} of 24");
    }
}

#[test]
fn with_body_routing_a_unit_detours_round_its_own_crowd() {
    let goal = [110_000, 45_000];
    let crowd: Vec<Point> = itertools::iproduct!(0..2, -1..=1)
        .map(|(col, row)| [75_000 + 8000 * col, 45_000 + 8000 * row])
        .collect();
    for id in 0..12 {
        let walker = json!({"id": id, "pos": [20_000, 45_000], "goal": goal});
        let standing = crowd.iter().zip(100..).map(|(pos, id)| json!({"id": id, "pos": pos}));
        let units: Value = [walker].into_iter().chain(standing).collect();
        let [through, round] = [false, true]
            .map(|on| fought(&json!({"ticks": 200, "body_routing": on, "units": units})));
        let nearest = |frames: &[Frame]| {
            frames.iter().map(|frame| distance(frame[0].pos, [79_000, 45_000])).min().unwrap()
        };
        // The crowd's outer rows stand 8000 from its middle.
        assert!(
            nearest(&through) < 8000 && arrival(&through, goal).is_none(),
            "{id} is not jammed"
        );
        assert!(nearest(&round) > 12_000 && arrival(&round, goal).is_some(), "{id} is not round");
    }
}
