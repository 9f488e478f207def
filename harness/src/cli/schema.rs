//! JSON Schemas of whole cases and outcomes: a kind's own, with the fields that the harness adds.

use serde_json::{Value, json};

use crate::kind::definition::AnyKind;
use crate::kind::tagging::{DRAWS, FOUND_ON, WHOLE, can_stand_beside};
use crate::store::entry::FORMAT;

/// The schema of a file with a case: alone, or as the `case` of a history or a vector.
pub fn of_case(kind: &AnyKind) -> Option<Value> {
    let own = (kind.schemas)()?.case;
    let names = own["properties"].as_object().filter(|_| own["type"] == "object");
    let has_fields = names.is_some_and(|names| can_stand_beside(names.keys()));
    let (mut bare, case) = (Value::Null, json!({ "$ref": "#/$defs/CaseInEitherForm" }));
    let mut schema = nested(own, |own| {
        bare = own;
        let history = json!({ "type": "array", "items": { "type": "object" } });
        json!({
            "title": format!("A {} case", kind.name),
            "type": "object",
            "if": { "required": ["kind"] },
            "then": case,
            "else": {
                "properties": { "case": case, "history": history },
                "anyOf": [{ "required": ["case"] }, { "required": ["history"] }],
            },
        })
    })?;
    let whole = json!({ "type": "object", "properties": { WHOLE: bare }, "required": [WHOLE], "additionalProperties": false });
    let whole = tagged(kind, whole);
    schema["$defs"]["CaseWithKind"] = if has_fields { tagged(kind, bare) } else { whole.clone() };
    schema["$defs"]["CaseInEitherForm"] = json!({ "if": { "required": [WHOLE] }, "then": whole, "else": { "$ref": "#/$defs/CaseWithKind" } });
    Some(schema)
}

/// An object's schema, with the fields that the harness adds.
fn tagged(kind: &AnyKind, mut schema: Value) -> Value {
    let properties = &mut schema["properties"];
    properties["kind"] = json!({ "const": kind.name });
    properties["format"] = json!({ "type": "integer", "minimum": 1, "maximum": FORMAT });
    properties["note"] = json!({ "type": "string", "description": "Free text, which is ignored." });
    properties["$schema"] = json!({ "type": "string" });
    properties[FOUND_ON] =
        json!({ "type": "object", "description": "The engine that failed it, which is ignored." });
    properties[DRAWS] =
        json!({ "type": "object", "description": "How the generator made it, for shrinking." });
    let required = schema["required"].as_array().into_iter().flatten().cloned();
    schema["required"] = [json!("kind")].into_iter().chain(required).collect();
    schema
}

pub fn of_outcome(kind: &AnyKind) -> Option<Value> {
    let mut schema = (kind.schemas)()?.frame;
    if kind.framed {
        schema = nested(schema, |frame| {
            let frames = json!({ "type": "array", "items": frame });
            json!({ "type": "object", "properties": { "frames": frames }, "required": ["frames"] })
        })?;
    }
    schema["title"] = format!("The outcome of a {} case", kind.name).into();
    Some(schema)
}

/// The schema that `around` makes of `inner`, with the keywords that belong at the top moved there.
fn nested(mut inner: Value, around: impl FnOnce(Value) -> Value) -> Option<Value> {
    let keywords = inner.as_object_mut()?;
    let shared = ["$schema", "$defs"].map(|name| (name, keywords.shift_remove(name)));
    let mut outer = around(inner);
    shared.into_iter().for_each(|(name, value)| value.into_iter().for_each(|v| outer[name] = v));
    Some(outer)
}

/// One schema that accepts what that of any of `kinds` does.
pub fn any_of(kinds: &[AnyKind], part: fn(&AnyKind) -> Option<Value>) -> Option<Value> {
    // An `$id` makes each a resource of its own, within which its `$ref`s still resolve.
    let resource = |kind: &AnyKind| {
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
