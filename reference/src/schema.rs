//! What puts the cases' limits into their JSON Schemas.
//!
//! A schema has every limit that depends on no other field. So a point must be on the largest
//! board, and only `validate` knows whether it is on the case's own.

use std::ops::RangeInclusive;

use schemars::Schema;
use schemars::transform::transform_subschemas;

/// Limits a number.
pub fn ranged(allowed: RangeInclusive<i64>) -> impl FnMut(&mut Schema) {
    move |schema| {
        schema.insert("minimum".into(), (*allowed.start()).into());
        schema.insert("maximum".into(), (*allowed.end()).into());
    }
}

/// Limits every number of a list, or of the lists within it.
pub fn each_ranged(allowed: RangeInclusive<i64>) -> impl FnMut(&mut Schema) {
    fn limit(schema: &mut Schema, allowed: &RangeInclusive<i64>) {
        match schema.get("items") {
            Some(_) => transform_subschemas(&mut |it: &mut Schema| limit(it, allowed), schema),
            None => ranged(allowed.clone())(schema),
        }
    }
    move |schema| limit(schema, &allowed)
}

/// Refuses one of the names of an enum.
pub fn except(name: &'static str) -> impl FnMut(&mut Schema) {
    move |schema| {
        drop(schema.insert("not".into(), schemars::json_schema!({ "const": name }).into()))
    }
}
