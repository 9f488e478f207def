//! Each limit of `docs/formats.md` is accepted, and one past it is refused with its field named.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use twinstep_observe::limits::Invalid;
use twinstep_reference::lanes::{Board, Building, Terrain, battle, contact, route};

/// A valid case in which fields are changed one at a time.
struct Sample<C> {
    json: Value,
    validate: fn(&C) -> Result<(), Invalid>,
}

impl<C: DeserializeOwned> Sample<C> {
    /// The field that is refused, if any, once `field` has `value`.
    fn refused(&self, field: &str, value: Value) -> Option<String> {
        let pointer = format!("/{}", field.replace(['.', '['], "/").replace(']', ""));
        let mut json = self.json.clone();
        *json.pointer_mut(&pointer).expect(field) = value;
        (self.validate)(&serde_json::from_value(json).unwrap()).err().map(|invalid| invalid.field)
    }

    fn ranges(&self, ranges: &[(&str, i64, i64)]) {
        for &(field, least, most) in ranges {
            for value in [least, most] {
                assert_eq!(self.refused(field, json!(value)), None, "{field} = {value}");
            }
            for value in [least - 1, most + 1, i64::MIN, i64::MAX] {
                assert_eq!(self.refused(field, json!(value)).as_deref(), Some(field), "{value}");
            }
        }
    }

    fn points(mut self, fields: &[&str]) {
        for (frame, least) in [("absolute", 0), ("seat", 1)] {
            self.json["rules"] = json!({ "frame": frame });
            for &field in fields {
                for point in [[least, least], [17_999, 31_999]] {
                    assert_eq!(self.refused(field, json!(point)), None, "{field} = {point:?}");
                }
                for point in [[least - 1, 9], [9, least - 1], [18_000, 9], [9, 32_000]] {
                    assert_eq!(
                        self.refused(field, json!(point)).as_deref(),
                        Some(field),
                        "{point:?}"
                    );
                }
            }
        }
    }
}

fn refusal(result: Result<(), Invalid>) -> String {
    result.unwrap_err().to_string()
}

const POST: Building = Building::new(0, [9, 9], 9);

#[test]
fn the_fields_of_a_route() {
    let json = json!({"side": 0, "start": [9, 9], "target": [9, 9], "reach": 9,
                      "buildings": [POST, {"side": 0, "pos": [9, 9], "radius": 9, "mass": 9}]});
    let sample = Sample { json, validate: route::Case::validate };
    sample.ranges(&[
        ("side", 0, 1),
        ("reach", 0, 40_000),
        ("buildings[1].side", 0, 1),
        ("buildings[1].radius", 1, 5000),
        ("buildings[1].mass", 0, 1000),
    ]);
    sample.points(&["start", "target", "buildings[1].pos"]);
}

#[test]
fn the_fields_of_a_contact_pass() {
    let mover = json!({"side": 0, "pos": [9, 9], "radius": 9, "mass": 9, "facing": [9, 9], "offset": 9,
                       "aim": [9, 9], "speed": 9, "segment": [9, 9], "waypoint": [9, 9]});
    let sample = Sample { json: json!({ "bodies": [mover] }), validate: contact::Case::validate };
    sample.ranges(&[
        ("bodies[0].side", 0, 1),
        ("bodies[0].radius", 1, 5000),
        ("bodies[0].mass", 0, 1000),
        ("bodies[0].facing[0]", -256, 256),
        ("bodies[0].facing[1]", -256, 256),
        ("bodies[0].segment[0]", -256, 256),
        ("bodies[0].segment[1]", -256, 256),
        ("bodies[0].offset", -200, 200),
        ("bodies[0].speed", 0, 1000),
    ]);
    sample.points(&["bodies[0].pos", "bodies[0].aim", "bodies[0].waypoint"]);
}

#[test]
fn the_fields_of_a_battle() {
    let script = json!([
        {"tick": 9, "event": "unit", "id": 9, "side": 0, "pos": [9, 9], "radius": 9, "mass": 9,
         "speed": 9, "range": 9, "mover": "jumper", "jump_speed": 9, "stop_ms": 60_000, "wait_ms": 0,
         "deploy_ms": 9, "targets": [9, 9], "tunnel": {"to": [9, 9], "speed": 9}},
        {"tick": 9, "event": "building", "id": 8, "side": 0, "pos": [9, 9], "radius": 9, "mass": 9},
        {"tick": 9, "event": "buff", "id": 9, "percent": 9, "ticks": 9},
        {"tick": 9, "event": "knockback", "id": 9, "from": [9, 9], "distance": 9},
        {"tick": 9, "event": "targets", "id": 9, "targets": [9]}]);
    // No event runs in so short a battle, but each must be valid.
    let mut sample = Sample {
        json: json!({"ticks": 1, "script": script, "reloads": [9]}),
        validate: battle::Case::validate,
    };
    sample.ranges(&[
        ("ticks", 0, 100_000),
        ("reloads[0]", 0, 100_000),
        ("script[0].tick", 0, 100_000),
        ("script[0].id", 0, 4_294_967_295),
        ("script[0].side", 0, 1),
        ("script[0].radius", 1, 5000),
        ("script[0].mass", 0, 1000),
        ("script[0].speed", 0, 1000),
        ("script[0].range", 0, 40_000),
        ("script[0].jump_speed", 1, 250),
        ("script[0].stop_ms", 0, 60_000),
        ("script[0].wait_ms", 0, 60_000),
        ("script[0].deploy_ms", 0, 60_000),
        ("script[0].targets[1]", 0, 4_294_967_295),
        ("script[0].tunnel.speed", 1, 1000),
        ("script[1].side", 0, 1),
        ("script[1].radius", 1, 5000),
        ("script[1].mass", 0, 1000),
        ("script[2].percent", -1000, 1000),
        ("script[2].ticks", 1, 100_000),
        ("script[3].distance", 1, 40_000),
        ("script[4].targets[0]", 0, 4_294_967_295),
    ]);
    sample.json["script"][0]["stop_ms"] = json!(640);
    sample.ranges(&[("script[0].wait_ms", 0, 640)]);
    for (field, value) in [("script[1].id", json!(9)), ("script[0].mover", json!("tunneller"))] {
        assert_eq!(sample.refused(field, value).as_deref(), Some(field));
    }
    sample.points(&["script[0].pos", "script[0].tunnel.to", "script[1].pos", "script[3].from"]);
}

#[test]
fn the_size_of_a_board() {
    let refused = |[cols, rows]: [i64; 2]| {
        Board::from_fn(cols, rows, |_| Terrain::Plain).err().map(|it| it.field)
    };
    assert_eq!([[1, 1], [1024, 1024]].map(refused), [None, None]);
    for size in [[0, 1], [1, 0], [1025, 1], [1, 1025]] {
        assert_eq!(refused(size).as_deref(), Some("board"));
    }
    for (rows, why) in
        [(["..", "."], "row 1 has 1 cells"), (["..", ".#"], "row 1 has '#' in column 1")]
    {
        assert!(Board::from_rows(&rows).unwrap_err().problem.starts_with(why));
    }
}

#[test]
fn the_number_of_buildings_and_bodies() {
    let route =
        |count| route::Case { buildings: vec![POST; count], ..route::Case::new([0, 0], [0, 0], 0) };
    let contact = |count| contact::Case::new(vec![POST.into(); count]);
    assert_eq!([route(10_000).validate(), contact(10_000).validate()], [Ok(()), Ok(())]);
    assert_eq!(refusal(route(10_001).validate()), "buildings: has 10001 entries: at most 10000");
    assert_eq!(refusal(contact(10_001).validate()), "bodies: has 10001 entries: at most 10000");
}

#[test]
fn the_number_of_events_spawns_and_unit_ticks() {
    use battle::Action;
    let unit = Action::Unit(battle::Unit::new(0, [9, 9], 9, 9));
    for (ticks, action, most, why) in [
        (1, Action::Remove, 100_000, "script: has 100001 events: at most 100000"),
        (100_000, Action::Building(POST), 10_000, "script: has 10001 spawns: at most 10000"),
        (100_000, unit, 100, "ticks: 100000 ticks × 101 units is over 10000000"),
    ] {
        let script =
            |count| (0..count).map(|id| battle::Event::new(0, id, action.clone())).collect();
        assert_eq!(battle::Case::new(ticks, script(most)).validate(), Ok(()));
        assert_eq!(refusal(battle::Case::new(ticks, script(most + 1)).validate()), why);
    }
}
