//! Learning of a type from what it refuses: the variants that it knows and the fields that it lacks.

use std::cell::RefCell;
use std::fmt;

use rustc_hash::FxHashMap;
use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, Deserializer, IntoDeserializer, Visitor};
use serde::forward_to_deserialize_any;
use serde_json::Value;

/// What a type said of a value.
#[derive(Clone, Default)]
pub struct Answer {
    pub is_accepted: bool,
    /// The variants of the enums that met a name that they do not know.
    pub variants: Vec<&'static str>,
    pub missing_fields: Vec<&'static str>,
}

thread_local! {
    /// An untagged enum discards the errors of its variants, so they are noted as they are made.
    static ANSWER: RefCell<Answer> = RefCell::default();
}

/// Asks one type.
pub struct Prober {
    accepts: fn(&Value) -> bool,
    answers: RefCell<FxHashMap<u64, Answer>>,
}

impl Prober {
    pub fn of<C: DeserializeOwned>() -> Self {
        Self {
            accepts: |value| C::deserialize(Probe::Value(value)).is_ok(),
            answers: RefCell::default(),
        }
    }

    pub fn ask(&self, value: &Value) -> Answer {
        ANSWER.take();
        let is_accepted = (self.accepts)(value);
        Answer { is_accepted, ..ANSWER.take() }
    }

    /// Asks only the first time for each `topic`.
    pub fn ask_once(&self, topic: u64, value: impl FnOnce() -> Value) -> Answer {
        self.answers.borrow_mut().entry(topic).or_insert_with(|| self.ask(&value())).clone()
    }
}

#[derive(Debug)]
struct Refusal;

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("refused")
    }
}

impl std::error::Error for Refusal {}

impl de::Error for Refusal {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self
    }

    fn unknown_variant(_: &str, known: &'static [&'static str]) -> Self {
        ANSWER.with_borrow_mut(|answer| answer.variants.extend(known));
        Self
    }

    fn missing_field(name: &'static str) -> Self {
        ANSWER.with_borrow_mut(|answer| answer.missing_fields.push(name));
        Self
    }
}

/// Reads JSON as serde_json does, but with [`Refusal`] for its errors.
#[derive(Clone, Copy)]
enum Probe<'a> {
    Value(&'a Value),
    Key(&'a str),
}

impl<'a> Probe<'a> {
    fn text(self) -> Option<&'a str> {
        match self {
            Self::Value(value) => value.as_str(),
            Self::Key(key) => Some(key),
        }
    }
}

fn entries(
    fields: &serde_json::Map<String, Value>,
) -> impl Iterator<Item = (Probe<'_>, Probe<'_>)> {
    fields.iter().map(|(key, field)| (Probe::Key(key), Probe::Value(field)))
}

impl IntoDeserializer<'_, Refusal> for Probe<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// A string may hold a number that JSON cannot.
macro_rules! wide_numbers {
    ($($method:ident $visit:ident),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
            let text = self.text().map(|text| if text.starts_with("NaN(") { "NaN" } else { text });
            match text.and_then(|text| text.parse().ok()) {
                Some(number) => visitor.$visit(number),
                None => self.deserialize_any(visitor),
            }
        }
    )*};
}

/// A key that is not a string is its JSON text.
macro_rules! keys {
    ($($method:ident($($unused:ty),*)),*) => {$(
        fn $method<V: Visitor<'de>>(self, $(_: $unused,)* visitor: V) -> Result<V::Value, Refusal> {
            let Self::Key(key) = self else { return self.deserialize_any(visitor) };
            Probe::Value(&serde_json::from_str(key).map_err(|_| Refusal)?).deserialize_any(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for Probe<'_> {
    type Error = Refusal;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        let value = match self {
            Self::Key(key) => return visitor.visit_str(key),
            Self::Value(value) => value,
        };
        match value {
            Value::Null => visitor.visit_unit(),
            Value::Bool(flag) => visitor.visit_bool(*flag),
            Value::Number(number) => match (number.as_u64(), number.as_i64()) {
                (Some(unsigned), _) => visitor.visit_u64(unsigned),
                (_, Some(signed)) => visitor.visit_i64(signed),
                _ => visitor.visit_f64(number.as_f64().ok_or(Refusal)?),
            },
            Value::String(text) => visitor.visit_str(text),
            Value::Array(all) => {
                SeqDeserializer::new(all.iter().map(Probe::Value)).deserialize_any(visitor)
            }
            Value::Object(fields) => MapDeserializer::new(entries(fields)).deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        if let Self::Value(Value::Null) = self {
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        match self {
            Self::Value(Value::Object(fields)) => visitor
                .visit_enum(MapAccessDeserializer::new(MapDeserializer::new(entries(fields)))),
            _ => visitor.visit_enum(self.text().ok_or(Refusal)?.into_deserializer()),
        }
    }

    wide_numbers! {
        deserialize_f32 visit_f32, deserialize_f64 visit_f64,
        deserialize_i128 visit_i128, deserialize_u128 visit_u128
    }

    keys! {
        deserialize_bool(), deserialize_i8(), deserialize_i16(), deserialize_i32(),
        deserialize_i64(), deserialize_u8(), deserialize_u16(), deserialize_u32(),
        deserialize_u64(), deserialize_seq(), deserialize_map(), deserialize_tuple(usize),
        deserialize_tuple_struct(&str, usize), deserialize_struct(&str, &[&str])
    }

    forward_to_deserialize_any! {
        char str string bytes byte_buf unit unit_struct identifier ignored_any
    }
}
