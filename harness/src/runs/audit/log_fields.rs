//! The fields of a log as it was written, among them those that the law does not know, such as a card's name.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use itertools::Itertools;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::base::json::{self, exact};
use crate::base::secrets::{MASK, is_plainly_secret, mask, mask_value, note_command};
use crate::base::text::one_line;
use crate::store::ticks::Written;

/// A miss is listed with so many fields, each of so many characters, from objects nested so deep.
const MOST_FIELDS: usize = 64;
const MOST_CHARACTERS: usize = 100;
const MOST_DEPTH: usize = 3;
/// Anything deeper cannot be parsed, and so is neither listed nor saved.
const MOST_SEARCHED_DEPTH: usize = 128;

type Object<'a> = BTreeMap<String, &'a RawValue>;
pub type Listed = BTreeMap<Arc<str>, Arc<str>>;

fn object(text: &str) -> Object<'_> {
    serde_json::from_str(text).unwrap_or_default()
}

fn list<'a>(list: Option<&&'a RawValue>) -> Vec<&'a RawValue> {
    list.and_then(|it| serde_json::from_str(it.get()).ok()).unwrap_or_default()
}

fn id(unit: &Object) -> Option<u64> {
    json::parse_data(unit.get("id")?).ok()
}

/// A header may say how its engine was started, so its secrets are masked as a command's are.
fn header(written: &Written) -> Object<'_> {
    let header = object(&written.header);
    header.iter().for_each(|(name, value)| note_secrets(name, value, 0));
    header
}

/// Any text or list of texts in `value` may be a command.
fn note_secrets(name: &str, value: &RawValue, depth: usize) {
    let text = |it: &RawValue| serde_json::from_str::<String>(it.get()).ok();
    match value.get().as_bytes()[0] {
        b'{' | b'[' if depth > MOST_SEARCHED_DEPTH => {}
        b'{' => {
            for (key, field) in object(value.get()) {
                note_secrets(&format!("{name}.{key}"), field, depth + 1);
            }
        }
        b'[' => {
            let entries = list(Some(&value));
            note_command(entries.iter().filter_map(|it| text(it)));
            entries.iter().for_each(|it| note_secrets(name, it, depth + 1));
        }
        _ => note_command([format!("{name}={}", text(value).as_deref().unwrap_or(value.get()))]),
    }
}

/// Each number, flag, text and short list of texts, under its path.
fn flattened(prefix: &str, fields: &Object, depth: usize) -> Vec<(String, String)> {
    let parts = |(name, value): (&String, &&RawValue)| {
        let (name, text) = (format!("{prefix}{name}"), value.get());
        let value = match text.as_bytes()[0] {
            _ if is_plainly_secret(&name, text) => Some(MASK.to_owned()),
            b'{' if depth < MOST_DEPTH => {
                return flattened(&(name + "."), &object(text), depth + 1);
            }
            b'{' | b'n' => None,
            b'[' if text.len() > 2 * MOST_CHARACTERS => None,
            b'[' => serde_json::from_str::<Vec<String>>(text).ok().map(|it| it.join(" + ")),
            b'"' => serde_json::from_str(text).ok(),
            _ => Some(text.to_owned()),
        };
        Vec::from_iter(value.filter(|it| !it.is_empty()).map(|value| (name, value)))
    };
    fields.iter().flat_map(parts).collect()
}

/// Lists the fields of units, for the ticks of one stretch.
#[derive(Default)]
pub struct Lister {
    /// The latest header, and its fields. It can be large, so it is read once.
    header: (Arc<str>, Vec<(String, String)>),
    /// Equal texts are kept once.
    texts: HashSet<Arc<str>>,
}

impl Lister {
    /// The fields of each of the units `ids`, which are listed under `units`. If there are too many, those
    /// that are `asked` for come first, and then those that are least nested.
    pub fn of_units(
        &mut self,
        written: &Written,
        units: &str,
        ids: &HashSet<u64>,
        asked: &[String],
    ) -> HashMap<u64, Listed> {
        if !Arc::ptr_eq(&self.header.0, &written.header) {
            self.header = (written.header.clone(), flattened("header.", &header(written), 0));
        }
        let mut frame = object(&written.later);
        let units = list(frame.remove(units).as_ref()).into_iter().map(|it| object(it.get()));
        frame.remove("tick");
        let (of_frame, texts) = (flattened("frame.", &frame, 0), &mut self.texts);
        let mut shared = |text: &str| {
            let text = Arc::<str>::from(one_line(text, MOST_CHARACTERS));
            texts.get(&text).cloned().unwrap_or_else(|| (texts.insert(text.clone()), text).1)
        };
        let listed = |unit: Object| {
            let (id, own) = (id(&unit).filter(|id| ids.contains(id))?, flattened("", &unit, 0));
            let fields = own.iter().chain(&of_frame).chain(&self.header.1);
            let rank =
                |(name, _): &&(String, _)| (!asked.contains(name), name.matches('.').count());
            let fields = fields.sorted_by_cached_key(rank).take(MOST_FIELDS);
            Some((id, fields.map(|(name, value)| (shared(name), shared(value))).collect()))
        };
        units.filter_map(listed).collect()
    }
}

/// The `excerpt` of a tick, with each field that the log has and the excerpt lacks.
pub fn restore(excerpt: &str, written: &Written, units: &str) -> String {
    let logged = [header(written), object(&written.earlier), object(&written.later)];
    let line = |(ours, theirs): (&str, Object)| {
        let logged = list(theirs.get(units)).into_iter().map(|it| object(it.get()));
        let mut logged: HashMap<_, _> = logged.map(|unit| (id(&unit), unit)).collect();
        let unit = |ours: &RawValue| {
            joined(ours.get(), logged.remove(&id(&object(ours.get()))).unwrap_or_default(), None)
        };
        let restored =
            format!("[{}]", list(object(ours).get(units)).into_iter().map(unit).join(","));
        joined(ours, theirs, Some((units, &restored))) + "\n"
    };
    excerpt.lines().zip(logged).map(line).collect()
}

/// The object `ours`, with one field `replaced`, and then the other fields of `theirs`.
fn joined(ours: &str, mut theirs: Object, replaced: Option<(&str, &str)>) -> String {
    let mut fields = Vec::new();
    for (name, value) in json::fields(ours).unwrap_or_default() {
        theirs.remove(&name);
        let value = replaced.filter(|it| it.0 == name).map_or(value.get(), |it| it.1);
        fields.push(format!("{}:{value}", json::to_line(&name)));
    }
    for (name, value) in theirs {
        fields.push(format!(
            "{}:{}",
            json::to_line(&mask(&name)),
            without_secrets(&name, value.get())
        ));
    }
    format!("{{{}}}", fields.join(","))
}

/// The JSON `text` of the field `name`. It is written anew only if it has a secret, and is masked whole
/// if it cannot be searched.
fn without_secrets(name: &str, text: &str) -> String {
    fn hide(name: &str, value: &mut Value) {
        match value {
            _ if is_plainly_secret(name, value.to_string().as_str()) => *value = MASK.into(),
            Value::Array(entries) => entries.iter_mut().for_each(|it| hide("", it)),
            Value::Object(fields) => fields.iter_mut().for_each(|(name, it)| hide(name, it)),
            _ => {}
        }
    }
    let Ok(logged) = exact::parse(text) else { return json::to_line(&MASK) };
    let mut hidden = logged.clone();
    hide(name, &mut hidden);
    mask_value(&mut hidden);
    let text = if hidden == logged { text.to_owned() } else { exact::shown(&hidden) };
    if mask(&text) == text { text } else { json::to_line(&MASK) }
}
