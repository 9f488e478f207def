//! JSON Schemas of whole cases and outcomes: a kind's own, with the fields that the harness adds.

use serde_json::{Value, json};

use super::any_kind::KindRef;
use super::store::entry::FORMAT;

pub fn of_case(kind: KindRef) -> Option<Value> {
    let mut schema = (kind.schemas)()?.case.to_value();
    schema["title"] = format!("A {} case", kind.name).into();
    let properties = &mut schema["properties"];
    properties["kind"] = json!({ "const": kind.name });
    properties["format"] = json!({ "type": "integer", "minimum": 1, "maximum": FORMAT });
    properties["note"] = json!({ "type": "string", "description": "Free text, which is ignored." });
    properties["$schema"] = json!({ "type": "string" });
    let required = schema["required"].as_array().into_iter().flatten().cloned();
    schema["required"] = [json!("kind")].into_iter().chain(required).collect();
    Some(schema)
}

pub fn of_outcome(kind: KindRef) -> Option<Value> {
    let mut schema = (kind.schemas)()?.frame.to_value();
    if kind.framed {
        let frame = schema.as_object_mut()?;
        let shared = ["$schema", "$defs"].map(|name| (name, frame.shift_remove(name)));
        let frames = json!({ "type": "array", "items": schema });
        schema =
            json!({ "type": "object", "properties": { "frames": frames }, "required": ["frames"] });
        shared
            .into_iter()
            .for_each(|(name, value)| value.into_iter().for_each(|v| schema[name] = v));
    }
    schema["title"] = format!("The outcome of a {} case", kind.name).into();
    Some(schema)
}

/// One schema that accepts what that of any of `kinds` does.
pub fn any_of(kinds: &[KindRef], part: fn(KindRef) -> Option<Value>) -> Option<Value> {
    // An `$id` makes each a resource of its own, within which its `$ref`s still resolve.
    let resource = |&kind: &KindRef| {
        let mut schema = part(kind)?;
        schema["$id"] = format!("urn:twinstep:{}", kind.name).into();
        Some(schema)
    };
    let schemas: Vec<_> = kinds.iter().filter_map(resource).collect();
    match schemas.as_slice() {
        [] => None,
        [only] => Some(only.clone()),
        [first, ..] => Some(json!({ "$schema": first["$schema"], "anyOf": schemas })),
    }
}
