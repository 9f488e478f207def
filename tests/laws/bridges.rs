//! The built-in laws on cases from proptest strategies and quickcheck types. These are written from
//! the formats alone, so they have none of the habits of the laws' own generators.

use proptest::collection::vec;
use proptest::prelude::{Just, Strategy, any, prop_oneof};
use proptest::sample::select;
use quickcheck::{Arbitrary, Gen};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use twinstep::laws::lanes::{Battle, Contact, Route};
use twinstep::laws::march::March;
use twinstep::laws::skirmish::{Skirmish, SkirmishRoute};
use twinstep_harness::{Data, Generator, Kind, Property, Status, input};

/// The engine must agree, and must not once it makes the `canary`'s mistake.
fn assert_holds<K: Kind, C: Data>(generator: impl Fn() -> Generator<C>, canary: &str) {
    let typed = |case: &C| input::parse_case::<K>(&json!(case).to_string());
    let gate = |misread: fn(&mut K::Case)| {
        let reference =
            move |case: &C| Vec::from_iter(K::reference(&typed(case).unwrap(), &mut ()));
        let engine = move |scratch: &mut K::Scratch, case: &C| {
            let mut case = typed(case).unwrap();
            misread(&mut case);
            Vec::from_iter(K::engine(scratch, &case))
        };
        let property = Property::with_scratch(K::NAME, generator(), reference, engine);
        property.valid_if(move |case| typed(case).is_ok()).gate().cases(500)
    };
    gate(|_| {}).assert();
    let (out, wrong) =
        (tempfile::tempdir().unwrap(), K::CANARIES.iter().find(|it| it.name == canary));
    let gate = gate(wrong.unwrap().misread).out(out.path()).shrink_budget(Default::default());
    assert_eq!(gate.fail_fast(true).check().unwrap().status(), Status::Diverged);
}

/// A point near the left bridge of the standard board.
fn near_the_bridge() -> impl Strategy<Value = [i64; 2]> {
    (1..7_000_i64, 13_000..19_000_i64).prop_map(Into::into)
}

fn buildings() -> impl Strategy<Value = Vec<Value>> {
    let building = (0..2, near_the_bridge(), 1..1_500);
    vec(
        building
            .prop_map(|(side, pos, radius)| json!({ "side": side, "pos": pos, "radius": radius })),
        0..5,
    )
}

#[test]
fn routes_from_proptest() {
    let routes = || {
        let mover = select(&["walker", "jumper", "hoverer", "flyer", "tunneller"]);
        let parts = (0..2, near_the_bridge(), near_the_bridge(), 0..3_000, mover, buildings());
        parts.prop_map(|(side, start, target, reach, mover, buildings)| {
            json!({ "kind": "route", "side": side, "start": start, "target": target,
                "reach": reach, "mover": mover, "buildings": buildings })
        })
    };
    assert_holds::<Route, _>(|| Generator::proptest(routes), "friendly-boxes");
}

#[test]
fn contacts_from_proptest() {
    let contacts = || {
        let body = (0..2, near_the_bridge(), 1..1_500, 0..30);
        let offset = prop_oneof![Just(0), -200..=200];
        let motion = (near_the_bridge(), 0..300, offset, [-256..=256, -256..=256], any::<bool>());
        let mover = (body, motion).prop_map(|(body, (aim, speed, offset, facing, charged))| {
            json!({ "side": body.0, "pos": body.1, "radius": body.2, "mass": body.3, "aim": aim,
                "speed": speed, "offset": offset, "facing": facing, "charged": charged })
        });
        (buildings(), vec(mover, 0..20)).prop_map(|(mut bodies, movers)| {
            bodies.iter_mut().for_each(|body| body["static"] = true.into());
            json!({ "kind": "contact", "bodies": ([bodies, movers].concat()) })
        })
    };
    assert_holds::<Contact, _>(|| Generator::proptest(contacts), "no-charge");
}

#[test]
fn battles_from_proptest() {
    let battles = || {
        let mover = select(&["walker", "jumper", "hoverer", "flyer"]);
        let unit =
            (0..20, 0..2, near_the_bridge(), 1..800, 0..200, mover, 0..500, vec(0..6_usize, 0..3));
        vec(unit, 1..6).prop_map(|units| {
            let spawns = units.into_iter().enumerate().map(|(id, unit)| {
                let (tick, side, pos, radius, speed, mover, deploy_ms, mut targets) = unit;
                targets.retain(|&target| target != id);
                json!({ "tick": tick, "event": "unit", "id": id, "side": side, "pos": pos, "radius": radius,
                    "speed": speed, "mover": mover, "deploy_ms": deploy_ms, "targets": targets })
            });
            json!({ "kind": "battle", "ticks": 50, "script": Vec::from_iter(spawns) })
        })
    };
    assert_holds::<Battle, _>(|| Generator::proptest(battles), "early-deploy");
}

fn below(g: &mut Gen, limit: u32) -> u32 {
    u32::arbitrary(g) % limit
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct AnyMarch(Value);

impl Arbitrary for AnyMarch {
    fn arbitrary(g: &mut Gen) -> Self {
        let [cols, rows] = [(); 2].map(|()| 1 + below(g, 12));
        let mut letters = |letters: &[u8]| {
            let mut row =
                || String::from_iter((0..cols).map(|_| char::from(*g.choose(letters).unwrap())));
            Vec::from_iter((0..rows).map(|_| row()))
        };
        let (map, rivers, roads) = (letters(b"...fhlm^~"), letters(b"....19"), letters(b"..="));
        let [start, goal] = [(); 2].map(|()| [below(g, cols), below(g, rows)]);
        let times = [(); 8].map(|()| below(g, 3_000_000));
        Self(json!({ "kind": "march", "map": map, "rivers": rivers, "roads": roads, "start": start,
            "goal": goal, "members": 1 + below(g, 5), "times_us": times }))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct AnySkirmish<const IS_ROUTE: bool>(Value);

impl<const IS_ROUTE: bool> Arbitrary for AnySkirmish<IS_ROUTE> {
    fn arbitrary(g: &mut Gen) -> Self {
        // Close to a lattice, so that things touch.
        let mut point = || [(); 2].map(|()| 500 + 500 * below(g, 70) - below(g, 2));
        let rocks = [(); 4]
            .map(|()| point())
            .map(|min| json!({ "min": min, "max": min.map(|it| it + 4_000) }));
        let mut case = match IS_ROUTE {
            true => json!({ "kind": "skirmish-route", "start": point(), "goal": point() }),
            false => {
                let units =
                    [1, 2, 3].map(|id| json!({ "id": id, "pos": point(), "goal": point() }));
                json!({ "kind": "skirmish", "ticks": 30, "units": units })
            }
        };
        (case["arena"], case["rocks"]) = (json!([7, 7]), json!(rocks));
        case["body_routing"] = bool::arbitrary(g).into();
        Self(case)
    }
}

#[test]
fn marches_from_quickcheck() {
    assert_holds::<March, AnyMarch>(Generator::quickcheck, "late-clock");
}

#[test]
fn skirmishes_from_quickcheck() {
    assert_holds::<SkirmishRoute, AnySkirmish<true>>(Generator::quickcheck, "fat-rocks");
    assert_holds::<Skirmish, AnySkirmish<false>>(Generator::quickcheck, "fat-rocks");
}
