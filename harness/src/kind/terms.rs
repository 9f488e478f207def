//! How much of two outcomes is compared: which fields, and how closely.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::case::Frame;
use crate::base::json::decimal::Decimal;
use crate::base::json::exact::as_decimal;
use crate::base::text::one_line;

/// The keys of a map can be without end.
const MAX_LEFT_OUT: usize = 64;

/// By default everything is compared, exactly.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Terms {
    /// A value is compared if each of these lists names a field that it is in.
    pub fields: Vec<BTreeSet<String>>,
    /// How far the numbers in a field of each name may differ.
    pub tolerances: BTreeMap<String, f64>,
}

/// What a comparison has taken in, and what it has passed over.
#[derive(Default)]
pub struct Extent {
    pub has_compared: bool,
    /// Those of the names in the terms' lists that the reference's outcome has.
    pub met: BTreeSet<String>,
    /// The names of the fields that held something, and were not compared.
    pub left_out: BTreeSet<String>,
}

/// What holds at one place in a frame.
#[derive(Clone, Copy)]
struct Place {
    /// A bit for each list of fields that names nothing around this place.
    unnamed: u8,
    tolerance: f64,
    /// Whether a fraction is the decimal that was written, and not a double.
    is_decimal: bool,
}

impl Terms {
    pub fn is_exact(&self) -> bool {
        self.fields.is_empty() && self.tolerances.is_empty()
    }

    /// These terms, for no more than `fields` if there is such a list.
    pub fn within(mut self, fields: Option<&BTreeSet<String>>) -> Self {
        self.fields.extend(fields.filter(|fields| !self.fields.contains(fields)).cloned());
        self
    }

    /// The flags that ask for these terms, if they have at most one list of fields.
    pub fn flags(&self) -> Vec<String> {
        let fields =
            self.fields.iter().map(|names| ["--fields".to_owned(), names.iter().join(",")]);
        let tolerance = |(name, most)| ["--tolerance".to_owned(), format!("{name}={most}")];
        fields.chain(self.tolerances.iter().map(tolerance)).flatten().collect()
    }

    /// `theirs`, with our values wherever these terms excuse a difference. What is left for the kind
    /// to judge is then a frame of its own type, unless they have a value which that cannot hold.
    pub fn reconcile(&self, ours: &Frame, theirs: &Frame, extent: &mut Extent) -> Frame {
        if self.is_exact() {
            return theirs.clone();
        }
        let is_decimal = ours.value::<Value>().is_some();
        let top = Place { unnamed: (1 << self.fields.len()) - 1, tolerance: 0.0, is_decimal };
        let excused = self.excuse(&ours.to_value(), theirs.to_value(), top, extent);
        ours.sibling(&excused).unwrap_or_else(|| Frame::untyped(excused))
    }

    fn excuse(&self, ours: &Value, theirs: Value, place: Place, extent: &mut Extent) -> Value {
        match (ours, theirs) {
            (Value::Array(ours), Value::Array(mut theirs)) => {
                for (ours, theirs) in ours.iter().zip(&mut theirs) {
                    *theirs = self.excuse(ours, theirs.take(), place, extent);
                }
                theirs.into()
            }
            (Value::Object(ours), Value::Object(mut theirs)) => {
                let only_theirs = theirs.keys().filter(|name| !ours.contains_key(*name));
                let names = ours.keys().chain(only_theirs).cloned().collect_vec();
                let field = |name: String| {
                    let (ours, theirs) = (ours.get(&name), theirs.swap_remove(&name));
                    let inner = self.enter(place, &name);
                    extent.has_compared |= inner.unnamed == 0;
                    let is_named = self.fields.iter().any(|names| names.contains(&name));
                    if is_named && ours.is_some() && !extent.met.contains(&name) {
                        extent.met.insert(name.clone());
                    }
                    let value =
                        if !ours.into_iter().chain(&theirs).any(|it| self.reaches(it, inner)) {
                            extent.leave_out(&name, ours.or(theirs.as_ref()));
                            ours.cloned()
                        } else if let Some(ours) = ours {
                            theirs.map(|theirs| self.excuse(ours, theirs, inner, extent))
                        } else {
                            theirs
                        };
                    Some((name, value?))
                };
                Value::Object(names.into_iter().filter_map(field).collect())
            }
            (_, theirs) if is_near(ours, &theirs, place) => ours.clone(),
            (_, theirs) => theirs,
        }
    }

    fn enter(&self, place: Place, name: &str) -> Place {
        let named = self.fields.iter().positions(|names| names.contains(name));
        Place {
            unnamed: named.fold(place.unnamed, |unnamed, list| unnamed & !(1 << list)),
            tolerance: self.tolerances.get(name).copied().unwrap_or(place.tolerance),
            ..place
        }
    }

    /// Whether `value`, or anything in it, is compared.
    fn reaches(&self, value: &Value, place: Place) -> bool {
        match value {
            _ if place.unnamed == 0 => true,
            Value::Array(entries) => entries.iter().any(|entry| self.reaches(entry, place)),
            Value::Object(fields) => {
                fields.iter().any(|(name, field)| self.reaches(field, self.enter(place, name)))
            }
            _ => false,
        }
    }
}

impl Extent {
    pub fn absorb(&mut self, mut other: Self) {
        self.met.append(&mut other.met);
        self.left_out.append(&mut other.left_out);
    }
    fn leave_out(&mut self, name: &str, value: Option<&Value>) {
        // An empty list may be one of those that hold the compared fields.
        let is_empty = |value: &Value| match value {
            Value::Array(entries) => {
                entries.iter().all(|it| it.as_array().is_some_and(Vec::is_empty))
            }
            Value::Object(fields) => fields.is_empty(),
            other => other.is_null(),
        };
        if !value.is_none_or(is_empty)
            && self.left_out.len() < MAX_LEFT_OUT
            && !self.left_out.contains(name)
        {
            self.left_out.insert(one_line(name, 40));
        }
    }
}

fn is_near(ours: &Value, theirs: &Value, Place { tolerance, is_decimal, .. }: Place) -> bool {
    let integer = |value: &Value| value.as_number()?.as_i128();
    if let Some((ours, theirs)) = integer(ours).zip(integer(theirs)) {
        // As doubles, two large integers could round to one.
        ours.abs_diff(theirs) <= tolerance as u128
    } else if is_decimal && ours != theirs {
        let Some((ours, theirs)) = as_decimal(ours).zip(as_decimal(theirs)) else { return false };
        let most = Decimal::parse(&format!("{tolerance:e}"));
        most.map_or(tolerance == f64::INFINITY, |most| ours.is_within(&most, &theirs))
    } else {
        ours.as_f64().zip(theirs.as_f64()).is_some_and(|(a, b)| (a - b).abs() <= tolerance)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// Whether nothing is left to tell the two apart, and the fields that were left out.
    fn compared(terms: &Value, ours: Value, theirs: Value) -> (bool, String) {
        let (terms, mut extent) = (Terms::deserialize(terms).unwrap(), Extent::default());
        let left = terms.reconcile(&Frame::new(ours.clone()), &Frame::new(theirs), &mut extent);
        (left.to_value() == ours, extent.left_out.iter().join(" "))
    }

    #[test]
    fn a_named_field_is_compared_wherever_it_is_and_so_are_the_lists_that_hold_it() {
        let terms = json!({ "fields": [["at"]] });
        let ours = json!({ "n": 1, "all": [{ "at": { "x": 1 }, "hp": 5 }] });
        let against = |all| compared(&terms, ours.clone(), json!({ "all": all }));
        assert_eq!(against(json!([{ "at": { "x": 1 }, "hp": 6 }])), (true, "hp n".to_owned()));
        for wrong in [
            json!([{ "at": { "x": 2 } }]),
            json!([{}]),
            json!([]),
            json!(null),
            json!([{ "at": { "x": 1 } }, {}]),
        ] {
            assert!(!against(wrong.clone()).0, "{wrong}");
        }
        assert!(!compared(&terms, json!({ "all": [] }), ours.clone()).0);
        assert!(!compared(&terms, ours.clone(), json!({})).0);
    }

    #[test]
    fn two_lists_leave_what_both_name() {
        let terms = json!({ "fields": [["unit"], ["x"]] });
        let frame = |x, y| json!({ "unit": { "x": x, "y": y }, "x": y });
        assert_eq!(compared(&terms, frame(1, 1), frame(1, 2)), (true, "x y".to_owned()));
        assert!(!compared(&terms, frame(1, 1), frame(2, 1)).0);
    }

    #[test]
    fn a_tolerance_holds_under_its_name_alone_and_up_to_its_bound() {
        let terms = json!({ "tolerances": { "at": 1.0 } });
        let agrees = |ours, theirs| compared(&terms, ours, theirs).0;
        assert!(agrees(json!({ "at": [5, 5] }), json!({ "at": [4, 5.9] })));
        assert!(!agrees(json!({ "at": [5, 5] }), json!({ "at": [5, 6.01] })));
        assert!(!agrees(json!({ "at": 5, "hp": 5 }), json!({ "at": 5, "hp": 6 })));
        assert!(!agrees(json!({ "at": u64::MAX }), json!({ "at": u64::MAX - 2 })));
    }
}
