//! Whatever a case's type is, its finding replays as a failure or the type is refused.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};
use serde_json::json;
use twinstep_harness::{
    Data, Draw, Entry, Finding, Generator, Property, Registry, Status, Unstructured,
};

use crate::{check, the_finding, whole};

/// A property that fails on the cases that are `wrong`.
fn failing<C: Data>(make: fn(&mut Unstructured) -> C, wrong: fn(&C) -> bool) -> Property<C, bool> {
    Property::new("typed", Generator::from_fn(make), |_| false, wrong)
}

fn found<C: Data>(make: fn(&mut Unstructured) -> C, wrong: fn(&C) -> bool) -> Finding {
    the_finding(failing(make, wrong).gate().fail_fast(true))
}

#[test]
fn a_float_keeps_its_last_bit() {
    // The reader's quick way with floats is one off on this number.
    const AWKWARD: f64 = 2.109_374_999_999_999_7e-29;
    let finding = found(|u| u.pick(&[1.0, AWKWARD, 0.1 + 0.2]), |&x| x == AWKWARD);
    assert_eq!(whole(&finding).as_f64(), Some(AWKWARD));
    found(|u| f64::from_bits(u.int(1 << 61..=1 << 62)), |x| x.to_bits() % 8 == 7);
    found(|u| f32::from_bits(u.int(1 << 29..=1 << 30)), |x| x.to_bits() % 8 == 7);
}

#[test]
fn floats_that_are_not_finite_are_saved() {
    let infinite = found(|u| u.pick(&[None, Some(f64::INFINITY)]), Option::is_some);
    assert_eq!(whole(&infinite), "Infinity");
    let negative = found(|u| u.pick(&[f32::NAN, -f32::NAN]), |x| x.is_sign_negative());
    assert_eq!(whole(&negative), "NaN(0xffc00000)");
}

#[test]
fn a_nan_agrees_with_a_nan_and_with_nothing_else() {
    let halves = |engine: fn(&u8) -> (f64, Option<f64>)| {
        let numbers = Generator::from_fn(|u| u.int(0..=9_u8));
        Property::new("nan", numbers, |&n| (f64::NAN, Some(n.into())), engine).gate()
    };
    check(halves(|&n| (-f64::NAN, Some(n.into())))).assert_agreed();
    let finding = the_finding(halves(|_| (-f64::NAN, Some(f64::NAN))));
    assert_eq!(finding.summary, r#"[1]: the reference has 0.0, the engine "NaN""#);
}

#[test]
fn keys_of_any_type_and_wide_integers_are_saved() {
    let cells = |u: &mut Unstructured| HashMap::from([((u.int(0..=3_i8), 2_i8), true)]);
    let finding = found(cells, |cells| cells.contains_key(&(3, 2)));
    assert_eq!(finding.case, json!({ "kind": "typed", "[3,2]": true }));
    let finding = found(|u| u.pick(&[7, u128::MAX]), |&n| n == u128::MAX);
    assert_eq!(*whole(&finding), u128::MAX.to_string());
    // Too many keys to stand beside `kind`.
    let wide = failing(|_| BTreeMap::from_iter((0..300).map(|key| (key, ()))), |_| true);
    the_finding(wide.gate().cases(1).shrink_budget(Default::default()));
}

#[test]
fn a_case_may_be_a_list_or_an_enum() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    enum Order {
        Halt,
        Walk { to: u8 },
    }
    let order = |u: &mut Unstructured| u.pick(&[Order::Halt, Order::Walk { to: 0 }]);
    assert_eq!(whole(&found(order, |order| *order == Order::Halt)), "Halt");
    let finding = found(order, |order| *order != Order::Halt);
    assert_eq!(finding.case, json!({ "kind": "typed", "Walk": { "to": 0 } }));
    let list = |u: &mut Unstructured| (0..u.int(0..=5)).map(|_| u.int(0..=9)).collect::<Vec<u8>>();
    assert_eq!(*whole(&found(list, |list| list.contains(&7))), json!([7]));
}

#[test]
fn a_case_may_have_the_fields_that_the_harness_uses() {
    for name in ["kind", "note", "format", "$schema", "$case", "case", "history", "repeat"] {
        let maps =
            Generator::from_fn(move |u| BTreeMap::from([(name.to_owned(), u.int(0..=3_u8))]));
        let property =
            Property::new("typed", maps, |_| false, move |map| map.get(name) == Some(&2));
        the_finding(property.gate());
    }
}

#[test]
fn a_refusal_of_such_a_file_names_the_field() {
    let property = failing(|_| BTreeMap::from([((0_u8, 0_u8), 0_u128)]), |_| false);
    let registry = Registry::default().with_kind(property);
    let field = |rest: &str| {
        Entry::parse(&registry, &format!(r#"{{"kind": "typed", {rest}}}"#)).unwrap_err().field
    };
    assert_eq!(field(r#""$case": {}, "extra": 1"#), "extra");
    assert_eq!(field(r#""[1,2]": -1"#), "[1,2]");
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Cached {
    size: u16,
    #[serde(skip)]
    cache: u16,
}

#[test]
fn a_type_that_loses_something_is_refused_by_its_field() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Twice {
        limit: Option<Option<u8>>,
    }
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(tag = "shape")]
    enum Tagged {
        Ray { length: f64 },
    }
    let refusals = [
        (
            failing(|_| Cached { size: 1, cache: 5 }, |_| false).gate(),
            "cache: `cache: 5` becomes `cache: 0`",
        ),
        (
            failing(|_| Twice { limit: Some(None) }, |_| false).gate(),
            "limit: `limit: Some(` becomes `limit: None`",
        ),
        (
            failing(|_| Tagged::Ray { length: f64::INFINITY }, |_| false).gate(),
            r#"invalid type: string "Infinity""#,
        ),
    ];
    for (gate, named) in refusals {
        let error = gate.check().unwrap_err();
        let text = error.to_string();
        assert!(text.starts_with("typed, case 0 of seed 1: the case does not read back"), "{text}");
        assert!(text.contains(named) && text.contains("Give it a form that JSON holds"), "{text}");
        assert_eq!(error.status(), Status::BadInput);
    }
}

#[test]
fn a_rare_case_that_would_replay_as_a_pass_is_reported_and_not_saved() {
    let out = tempfile::tempdir().unwrap();
    let rarely = |u: &mut Unstructured| Cached { size: 0, cache: u.chance(1, 500).into() };
    let summary = failing(rarely, |case| case.cache == 1).gate().out(out.path()).check().unwrap();
    let finding = &summary.findings[0];
    assert_eq!((&finding.file, &finding.original), (&None, &None));
    assert!(finding.to_string().contains("The case: Cached { size: 0, cache: 1 }"), "{finding}");
    assert_eq!(
        walkdir::WalkDir::new(out.path().join("findings"))
            .into_iter()
            .flatten()
            .filter(|it| it.path().extension() == Some("json".as_ref()))
            .count(),
        0
    );
}

#[test]
fn a_generated_case_that_is_not_valid_ends_the_check() {
    let property = failing(|u| u.int(0..=999_u16), |_| false).valid_if(|&n| n != 500);
    let error = property.gate().cases(20_000).check().unwrap_err().to_string();
    assert!(error.contains("`validate` refuses it") && error.ends_with(":500}"), "{error}");
}
