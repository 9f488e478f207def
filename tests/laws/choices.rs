//! Generated cases keep to the movers and rule values that an engine has.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use serde_json::{Value, json};
use twinstep::laws::lanes::{Battle, Contact, Route};
use twinstep::laws::march::March;
use twinstep::laws::skirmish::{Skirmish, SkirmishRoute};
use twinstep_harness::{Kind, Scope, Unstructured};

use crate::noise;

macro_rules! for_each_kind {
    ($test:ident) => {
        $test::<Route>();
        $test::<Contact>();
        $test::<Battle>();
        $test::<March>();
        $test::<SkirmishRoute>();
        $test::<Skirmish>();
    };
}

/// Values, by the name of their setting.
type Choices = BTreeMap<String, BTreeSet<String>>;

fn spelling(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn set(values: &[&str]) -> BTreeSet<String> {
    values.iter().map(|&value| value.to_owned()).collect()
}

fn scope(bounds: Value) -> Scope {
    let bound = |scope: Scope, (name, value): (&String, &Value)| match value {
        Value::Number(most) => scope.at_most(name, most.as_u64().unwrap() as usize),
        _ => scope.set(name),
    };
    bounds.as_object().unwrap().iter().fold(Scope::default(), bound)
}

/// Seeded cases, and others from the fewest bytes up.
fn cases<K: Kind>(scope: Scope, count: u64) -> impl Iterator<Item = K::Case> {
    let whole = (0..count).map(|index| noise(index, 16_384));
    let short = (0..count / 8).map(|index| noise(index, index as usize));
    whole.chain(short).map(move |bytes| K::generate(&mut Unstructured::new(&bytes), &scope))
}

/// The fields of an object's schema that are a flag or one of some words.
fn switches(schema: &Value, object: &Value) -> Choices {
    let values = |field: &Value| {
        let target = field["$ref"].as_str().and_then(|to| schema.pointer(&to[1..]));
        let words = target.and_then(|it| it["oneOf"].as_array());
        match words {
            _ if field["type"] == "boolean" => Some(set(&["false", "true"])),
            words => words?.iter().map(|word| word.get("const").map(spelling)).collect(),
        }
    };
    let fields = object["properties"].as_object().into_iter().flatten();
    fields.filter_map(|(name, field)| Some((name.clone(), values(field)?))).collect()
}

#[test]
fn the_choices_are_those_of_the_schemas() {
    fn test<K: Kind<Case: schemars::JsonSchema>>() {
        let schema = schemars::schema_for!(K::Case).to_value();
        let mut stated = switches(&schema, &schema);
        stated.extend(switches(&schema, &schema["$defs"]["Rules"]));
        stated.remove("target_flies");
        if let Some(movers) = schema["$defs"]["Mover"]["oneOf"].as_array() {
            stated.insert("mover".into(), movers.iter().map(|it| spelling(&it["const"])).collect());
        }
        if K::NAME == Contact::NAME {
            stated.insert("mover".into(), set(&["walker", "jumper", "hoverer", "flyer"]));
        }
        let declared = K::CHOICES.iter().map(|&(name, values)| (name.to_owned(), set(values)));
        assert_eq!(Choices::from_iter(declared), stated, "{}", K::NAME);
    }
    for_each_kind!(test);
}

/// The values of a setting that a case has, read from its JSON. `default` is for one left out.
fn used(case: &Value, setting: &str, default: &str) -> BTreeSet<String> {
    let stated = |object: &Value| object.get(setting).map_or(default.to_owned(), spelling);
    if setting != "mover" {
        return [stated(case.get("rules").unwrap_or(case))].into();
    }
    let list = |name: &str| case[name].as_array().into_iter().flatten();
    let request = case.get("start").map(|_| case);
    let units = list("script").filter(|event| event["event"] == "unit");
    let bodies = list("bodies").filter(|body| body["static"] != true);
    let mut movers = BTreeSet::new();
    for it in request.into_iter().chain(units).chain(bodies) {
        movers.insert(if it["flies"] == true { "flyer".into() } else { stated(it) });
        movers.extend((it["target_flies"] == true).then(|| "flyer".into()));
        movers.extend(it.get("tunnel").map(|_| "tunneller".into()));
    }
    movers
}

#[test]
fn every_subset_of_a_setting_is_kept_to_and_used_in_full() {
    fn test<K: Kind>() {
        for &(setting, values) in K::CHOICES {
            for allowed in values.iter().copied().powerset().skip(1) {
                if K::NAME == Battle::NAME && allowed == ["tunneller"] {
                    continue;
                }
                let scope = Scope::default().only(setting, allowed.clone());
                let mut seen = BTreeSet::new();
                for case in cases::<K>(scope.clone(), 160) {
                    assert_eq!(K::validate(&case), Ok(()));
                    assert!(K::fits(&case, &scope), "{allowed:?}: {case:?}");
                    seen.extend(used(&json!(case), setting, values[0]));
                }
                // A body on the ground does not say which mover it is.
                let as_stated = |value: &&'static str| match *value {
                    "jumper" | "hoverer" if K::NAME == Contact::NAME => "walker",
                    value => value,
                };
                let wanted = set(&allowed.iter().map(as_stated).collect_vec());
                assert_eq!(seen, wanted, "{} {setting}", K::NAME);
            }
        }
    }
    for_each_kind!(test);
}

#[test]
fn a_case_fits_exactly_where_it_uses_no_missing_value() {
    fn test<K: Kind>() {
        for case in cases::<K>(Scope::default(), 300) {
            let text = json!(case);
            for &(setting, values) in K::CHOICES {
                let used = used(&text, setting, values[0]);
                for &missing in values {
                    let others = values.iter().copied().filter(|&value| value != missing);
                    let has_stand_in = K::NAME == Contact::NAME && missing == "walker";
                    assert_eq!(
                        K::fits(&case, &Scope::default().only(setting, others)),
                        has_stand_in || !used.contains(missing),
                        "without {setting} {missing}: {text}"
                    );
                }
            }
        }
    }
    for_each_kind!(test);
}

fn assert_all_fit<K: Kind>(scope: Scope) {
    for case in cases::<K>(scope.clone(), 600) {
        assert_eq!(K::validate(&case), Ok(()));
        assert!(K::fits(&case, &scope), "{case:?} is outside {scope:?}");
    }
}

#[test]
fn limits_on_every_setting_hold_together_with_the_other_bounds() {
    fn test<K: Kind>() {
        let limited = |bounds, place: fn(&str) -> usize| {
            let only = |scope: Scope, &(setting, values): &(&str, &[&str])| {
                scope.only(setting, [values[place(setting)]])
            };
            K::CHOICES.iter().fold(scope(bounds), only)
        };
        assert_all_fit::<K>(limited(json!({}), |_| 1));
        assert_all_fit::<K>(limited(json!({"max_bodies": 3, "max_cells": 200}), |_| 1));
        assert_all_fit::<K>(limited(json!({"max_bodies": 1, "max_cells": 1}), |_| 0));
        let standard = json!({"standard_only": true, "max_bodies": 9});
        assert_all_fit::<K>(limited(standard, |setting| if setting == "mover" { 3 } else { 0 }));
    }
    for_each_kind!(test);
}

#[test]
fn a_setting_with_no_known_value_changes_no_case_and_refuses_it() {
    fn test<K: Kind>() {
        for &(setting, values) in K::CHOICES {
            let scope = Scope::default().only(setting, ["other"]);
            for (case, usual) in cases::<K>(scope.clone(), 60).zip(cases::<K>(Scope::default(), 60))
            {
                assert_eq!(case, usual);
                assert_eq!(
                    K::fits(&case, &scope),
                    used(&json!(case), setting, values[0]).is_empty()
                );
            }
        }
    }
    for_each_kind!(test);
}
