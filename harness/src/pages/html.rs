//! Writes a [`Page`] as HTML.
//!
//! The page's data travels as JSON that no text can break out of, and its scripts put that text
//! only into text nodes. It loads nothing, and its content security policy forbids it to.

use std::path::Path;

use super::Page;
use crate::base::error::Error;
use crate::base::write::{refuse_unless_ours, write_atomically};

const SCRIPT: &str = concat!(
    include_str!("assets/frames.js"),
    include_str!("assets/values.js"),
    include_str!("assets/tree.js"),
    include_str!("assets/shapes.js"),
    include_str!("assets/camera.js"),
    include_str!("assets/ground.js"),
    include_str!("assets/labels.js"),
    include_str!("assets/loupe.js"),
    include_str!("assets/picture.js"),
    include_str!("assets/gestures.js"),
    include_str!("assets/text.js"),
    include_str!("assets/page.js"),
);

impl Page {
    /// Writes it under a name that the user did not give, and so only over another of our pages.
    pub fn save_unasked(&self, path: &Path) -> Result<(), Error> {
        save_unasked(path, self.html())
    }
    /// It, as one of an output folder's pages.
    pub fn in_report(self) -> Self {
        Self { back: Some(format!("../{}", crate::store::REPORT)), ..self }
    }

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

/// Writes a page at a path that the user has not named, unless someone else's file is there.
pub fn save_unasked(path: &Path, html: impl AsRef<[u8]>) -> Result<(), Error> {
    check_ours(path).and_then(|()| write_atomically(path, html))
}

/// Refuses a file that is someone else's.
pub fn check_ours(path: &Path) -> Result<(), Error> {
    refuse_unless_ours(path, "· Twinstep</title>")
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::pages::Standing;
    use crate::pages::frames::{Drawn, FrameList, FramePair};

    fn page(text: &str, [reference, engine]: [Value; 2]) -> Page {
        let drawn = |values| Some(Drawn { shapes: Vec::new(), values, units: Vec::new() });
        let mut frames = FrameList::starting_at(0);
        let tolerated = vec![text.to_owned()];
        frames.push(FramePair { reference: drawn(reference), engine: drawn(engine), tolerated });
        Page {
            title: text.into(),
            back: Some(text.into()),
            kind: "kind",
            note: Some(text.into()),
            engine: text.into(),
            case: text.into(),
            verdict: text.into(),
            explanations: Vec::new(),
            tally: Some(text.into()),
            sides: [text.into(), text.into()],
            reference: Some(text.into()),
            standing: Standing::Differs,
            notices: vec![text.into()],
            stage: None,
            game: None,
            frames,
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
        let frame = &data(&html)["frames"]["patches"][0];
        assert_eq!(frame[0]["="]["values"], json!({"x": [7]}));
        assert_eq!(frame[1]["beside"], json!([0, [["$number:-9223372036854775807"]]]));
    }
}
