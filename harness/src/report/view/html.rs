//! Writes a [`Page`] as HTML.
//!
//! The page's data travels as JSON that no text can break out of, and its scripts put that text
//! only into text nodes. It loads nothing, and its content security policy forbids it to.

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::Value;

use super::{Drawn, FramePair, Page};

const SCRIPT: &str = concat!(
    include_str!("assets/values.js"),
    include_str!("assets/shapes.js"),
    include_str!("assets/camera.js"),
    include_str!("assets/ground.js"),
    include_str!("assets/picture.js"),
    include_str!("assets/page.js"),
);

/// The largest integer that JavaScript tells apart from its neighbours.
const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

impl Page {
    /// The whole page, which needs no other file and no network.
    pub fn html(&self) -> String {
        let data = serde_json::to_string(self).expect("a page is plain data");
        format!(
            include_str!("assets/page.html"),
            title = html_escape::encode_text(&self.title),
            style = include_str!("assets/page.css"),
            // In JSON a `<` can only be within a string, where this escape means the same.
            data = data.replace('<', "\\u003c"),
            script = SCRIPT,
        )
    }
}

/// Where the sides are alike, as most frames are, they are written once.
impl Serialize for FramePair {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let sides = [&self.reference, &self.engine].map(|side| side.as_ref().map(exact));
        let mut map = serializer.serialize_map(None)?;
        if sides[0] == sides[1] {
            map.serialize_entry("both", &sides[0])?;
        } else {
            map.serialize_entry("reference", &sides[0])?;
            map.serialize_entry("engine", &sides[1])?;
            map.serialize_entry("tolerated", &self.tolerated)?;
        }
        map.end()
    }
}

/// The frame, with the integers that JavaScript would round written as text.
fn exact(drawn: &Drawn) -> Drawn {
    fn spell_out(value: &mut Value) {
        match value {
            Value::Number(number) if number.as_f64().is_none_or(|n| n.abs() > MAX_SAFE_INTEGER) => {
                *value = number.to_string().into();
            }
            Value::Array(entries) => entries.iter_mut().for_each(spell_out),
            Value::Object(fields) => fields.values_mut().for_each(spell_out),
            _ => {}
        }
    }
    let mut drawn = drawn.clone();
    spell_out(&mut drawn.values);
    drawn
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn page(text: &str, [reference, engine]: [Value; 2]) -> Page {
        let drawn = |values| Some(Drawn { shapes: Vec::new(), values });
        Page {
            title: text.into(),
            kind: "kind",
            note: Some(text.into()),
            engine: text.into(),
            case: text.into(),
            verdict: text.into(),
            explanation: vec![text.into()],
            first_difference: None,
            first_frame: 0,
            stage: None,
            frames: vec![FramePair {
                reference: drawn(reference),
                engine: drawn(engine),
                tolerated: Vec::new(),
            }],
        }
    }

    fn data(html: &str) -> Value {
        let (_, rest) = html.split_once(r#"type="application/json">"#).unwrap();
        serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
    }

    #[test]
    fn text_adds_no_markup_and_reads_back() {
        let text = "</title></script><!--<script>{script}";
        let html = page(text, [json!(text), json!(0)]).html();
        let plain = page("", [json!(0), json!(0)]).html();
        assert_eq!(html.matches('<').count(), plain.matches('<').count());
        assert_eq!(data(&html)["note"], text);
    }

    #[test]
    fn huge_integers_keep_every_digit() {
        let html = page("", [json!({"x": [7]}), json!({"x": [i64::MIN + 1]})]).html();
        let frame = &data(&html)["frames"][0];
        assert_eq!(frame["reference"]["values"], json!({"x": [7]}));
        assert_eq!(frame["engine"]["values"], json!({"x": ["-9223372036854775807"]}));
    }
}
