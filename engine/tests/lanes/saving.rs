//! A restored world goes on alike, and a damaged save is refused or harmless.

use serde_json::{Value, json};
use twinstep_engine::lanes::{Rules, Scratch, World};

use crate::scene::{TICKS, assert_same_future, battle, events, frames, tick};

#[test]
fn a_world_restored_at_any_tick_goes_on_alike() {
    let mut scratch = Scratch::new();
    for rules in frames() {
        let mut world = battle(rules, 0);
        for _ in 0..TICKS {
            events(&mut world);
            let restored = serde_json::from_str(&serde_json::to_string(&world).unwrap()).unwrap();
            assert_same_future(world.clone(), restored, &mut scratch);
            world.step(&mut scratch);
        }
    }
}

fn saved_at(rules: Rules, ticks: u64) -> Value {
    let (mut world, mut scratch) = (battle(rules, 0), Scratch::new());
    (0..ticks).for_each(|_| tick(&mut world, &mut scratch));
    events(&mut world);
    serde_json::to_value(&world).unwrap()
}

#[test]
fn worlds_that_the_first_release_saved_go_on_alike() {
    let saves = include_str!("worlds-of-format-1.jsonl").lines();
    assert_eq!(saves.clone().count(), 5);
    for save in saves {
        let restored: World = serde_json::from_str(save).unwrap();
        let ours = serde_json::from_value(saved_at(Rules::default(), restored.ticks())).unwrap();
        assert_same_future(ours, restored, &mut Scratch::new());
    }
}

/// The JSON pointer of everything in `value`. Of a long list, only the ends are entered.
fn pointers(value: &Value, here: String, out: &mut Vec<String>) {
    match value {
        Value::Object(fields) => {
            fields.iter().for_each(|(name, field)| pointers(field, format!("{here}/{name}"), out))
        }
        Value::Array(items) => {
            let is_entered =
                |index: usize| here == "/entities" || index == 0 || index == items.len() - 1;
            for (index, item) in items.iter().enumerate().filter(|&(index, _)| is_entered(index)) {
                pointers(item, format!("{here}/{index}"), out);
            }
        }
        _ => {}
    }
    out.push(here);
}

#[test]
fn no_damaged_save_panics() {
    let numbers = [i32::MIN, -1, 0, 64, 18_000, 32_000, i32::MAX].map(Value::from);
    let others = [
        json!(null),
        json!(true),
        json!([]),
        json!(["."]),
        json!("Hop"),
        json!("One"),
        json!("Seat"),
    ];
    let (mut scratch, mut refused, mut accepted) = (Scratch::new(), 0, 0);
    // Between them these ticks have a tunnel, a hop, a knockback, buffs and a pending removal.
    for saved in [saved_at(frames()[0], 25), saved_at(frames()[1], 60), saved_at(frames()[0], 100)]
    {
        let mut places = Vec::new();
        pointers(&saved, String::new(), &mut places);
        let mut damaged = saved.clone();
        for place in places {
            let original = saved.pointer(&place).unwrap();
            for damage in if original.is_number() { &numbers } else { &others } {
                *damaged.pointer_mut(&place).unwrap() = damage.clone();
                match <World as serde::Deserialize>::deserialize(&damaged) {
                    Ok(mut world) => {
                        (0..5).for_each(|_| world.step(&mut scratch));
                        accepted += 1;
                    }
                    Err(_) => refused += 1,
                }
            }
            *damaged.pointer_mut(&place).unwrap() = original.clone();
        }
    }
    assert!(refused > 1000 && accepted > 100, "{refused} refused, {accepted} accepted");
}

#[test]
fn a_refusal_names_the_field() {
    for (place, damage, message) in [
        ("/format", json!(2), "format is 2, but must be in 1..=1"),
        (
            "/entities/6/unit/lists/path/0/row",
            json!(64),
            "a node's row is 64, but must be in 0..=63",
        ),
        (
            "/entities/6/unit/state/target/index",
            json!(12),
            "target.index is 12, but must be in 0..=11",
        ),
        ("/entities/6/mass", json!(0), "mass is 0, but must be in 1..=20"),
        ("/entities/6/id", json!(0), "id 0 is already on the board"),
    ] {
        let mut saved = saved_at(Rules::default(), 25);
        *saved.pointer_mut(place).unwrap() = damage;
        assert_eq!(serde_json::from_value::<World>(saved).unwrap_err().to_string(), message);
    }
}
