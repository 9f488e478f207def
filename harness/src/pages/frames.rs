//! Both sides' frames, each kept as a [`patch`] of the one before.

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use super::patch;
use crate::base::json::exact::tagged;
use crate::base::secrets::{mask, mask_value};
use crate::kind::scene::Shape;

/// The largest integer that JavaScript tells apart from its neighbours.
const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

/// One frame of both sides.
#[derive(Debug, Default)]
pub struct FramePair {
    /// The reference's frame, or `None` if it has none.
    pub reference: Option<Drawn>,
    /// The engine's frame, or `None` if it has none.
    pub engine: Option<Drawn>,
    /// The places that may be unequal and are not to blame. An empty path is the whole frame.
    pub tolerated: Vec<String>,
}

/// One side's frame.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Drawn {
    pub shapes: Vec<Shape>,
    pub values: Value,
    /// The name of the unit of each entry in the frame's list, if the kind can tell.
    pub units: Vec<String>,
}

/// Frames in rising order.
#[derive(Debug, Serialize)]
pub struct FrameList {
    /// The number of the first.
    pub first_frame: usize,
    /// Whether there are frames before or after them.
    pub is_cut: bool,
    /// Each is `[patch]` where the sides are alike, and otherwise has the engine's part too. A number
    /// among them is a gap of so many frames.
    #[cfg_attr(feature = "gzip", serde(serialize_with = "packed_if_large"))]
    patches: Vec<Box<RawValue>>,
    /// The latest frame of each side.
    #[serde(skip)]
    latest: [Value; 2],
    #[serde(skip)]
    bytes: usize,
    #[serde(skip)]
    end: usize,
}

impl FrameList {
    pub fn starting_at(first_frame: usize) -> Self {
        let (patches, latest) = Default::default();
        Self { first_frame, is_cut: first_frame > 0, patches, latest, bytes: 0, end: first_frame }
    }

    /// The number of the next frame.
    pub fn end(&self) -> usize {
        self.end
    }

    /// Leaves a gap before the frame with this number.
    pub fn skip_to(&mut self, frame: usize) {
        if frame > self.end {
            self.patches.push(to_raw_value(&(frame - self.end)).expect("it is a number"));
            self.end = frame;
        }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn push(&mut self, FramePair { reference, engine, tolerated }: FramePair) {
        let is_alike = reference == engine;
        let tolerated = Vec::from_iter(tolerated.iter().map(|place| mask(place)));
        let ours = exact(reference);
        let mut parts = vec![patch::between(&self.latest[0], &ours)];
        let theirs = if is_alike { ours.clone() } else { exact(engine) };
        if !is_alike {
            let (after, beside) = (&self.latest[1], &ours);
            let ways = [("after", after), ("beside", beside)];
            let ways = ways.map(
                |(way, base)| json!({ way: patch::between(base, &theirs), "tolerated": tolerated }),
            );
            parts.extend(ways.into_iter().min_by_key(|part| part.to_string().len()));
        }
        let frame = to_raw_value(&parts).expect("a patch is plain data");
        self.bytes += frame.get().len();
        self.patches.push(frame);
        (self.latest, self.end) = ([ours, theirs], self.end + 1);
    }
}

/// Large patches become a string: their JSON, gzipped and in base64, which is a quarter of the size.
/// Small ones stay as they are, so that the page is ready as soon as it has loaded.
#[cfg(feature = "gzip")]
fn packed_if_large<S: serde::Serializer>(
    patches: &[Box<RawValue>],
    to: S,
) -> Result<S::Ok, S::Error> {
    use base64::prelude::{BASE64_STANDARD, Engine};
    use flate2::Compression;
    use serde::ser::Error;

    const LARGE_BYTES: usize = 2_500_000;
    if patches.iter().map(|patch| patch.get().len()).sum::<usize>() < LARGE_BYTES {
        return patches.serialize(to);
    }
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Compression::default());
    serde_json::to_writer(&mut gzip, patches).map_err(Error::custom)?;
    to.serialize_str(&BASE64_STANDARD.encode(gzip.finish().map_err(Error::custom)?))
}

/// The frame, with the integers that JavaScript would round tagged, and with no secret.
fn exact(drawn: Option<Drawn>) -> Value {
    fn spell_out(value: &mut Value) {
        match value {
            Value::Number(number) if number.as_f64().is_none_or(|n| n.abs() > MAX_SAFE_INTEGER) => {
                *value = tagged(&number.to_string());
            }
            Value::Array(entries) => entries.iter_mut().for_each(spell_out),
            Value::Object(fields) => fields.values_mut().for_each(spell_out),
            _ => {}
        }
    }
    let Some(Drawn { shapes, mut values, units }) = drawn else { return Value::Null };
    spell_out(&mut values);
    let mut parts = [("shapes", json!(shapes)), ("values", values), ("units", json!(units))];
    parts.iter_mut().for_each(|(_, part)| mask_value(part));
    Value::from_iter(parts)
}
