//! The reading half. The type that is being read says where text stands for something else.

use std::fmt;

use serde::de::{
    self, Deserialize, DeserializeSeed, Deserializer, EnumAccess, Error, MapAccess, SeqAccess,
    Unexpected, VariantAccess, Visitor,
};
use serde_json::Value;
use serde_json::value::RawValue;

use super::{INFINITY, NAN, NEGATIVE_INFINITY, nan_bits};

/// Wraps a deserialiser, a visitor or one of their parts, and wraps all that passes through it in turn.
pub struct Reading<T>(pub T);

type Name = &'static str;
type Names = &'static [&'static str];

/// Implements methods of a deserialiser by asking the one that `$inner` gives.
macro_rules! ask {
    (|$this:ident| $inner:expr, $wrap:path; $($method:ident($($name:ident: $type:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(
            self,
            $($name: $type,)*
            visitor: V,
        ) -> Result<V::Value, Self::Error> {
            let $this = self;
            $inner.$method($($name,)* $wrap(visitor))
        }
    )*};
}

macro_rules! wide_integers {
    ($($method:ident $visit:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
            let text = Box::<RawValue>::deserialize(self.0)?;
            match text.get().trim_matches('"').parse() {
                Ok(number) => visitor.$visit(number),
                Err(_) => Err(Error::invalid_value(Unexpected::Other(text.get()), &visitor)),
            }
        }
    )*};
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Reading<D> {
    type Error = D::Error;

    ask! { |this| this.0, std::convert::identity;
        deserialize_bool() deserialize_char() deserialize_str() deserialize_string()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64()
        deserialize_bytes() deserialize_byte_buf() deserialize_identifier() deserialize_ignored_any()
        deserialize_unit() deserialize_unit_struct(name: Name) deserialize_any()
    }

    ask! { |this| this.0, Reading;
        deserialize_option() deserialize_newtype_struct(name: Name)
        deserialize_seq() deserialize_tuple(len: usize) deserialize_tuple_struct(name: Name, len: usize)
        deserialize_map() deserialize_struct(name: Name, fields: Names)
        deserialize_enum(name: Name, variants: Names)
    }

    wide_integers! { deserialize_i128 visit_i128 deserialize_u128 visit_u128 }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.deserialize_f64(visitor)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_any(Float(visitor))
    }
}

macro_rules! pass_on {
    ($($method:ident($($name:ident: $type:ty)?))*) => {$(
        fn $method<E: Error>(self, $($name: $type)?) -> Result<V::Value, E> {
            self.0.$method($($name)?)
        }
    )*};
}

macro_rules! wrap_part {
    ($($method:ident($part:ident))*) => {$(
        fn $method<P: $part<'de>>(self, part: P) -> Result<V::Value, P::Error> {
            self.0.$method(Reading(part))
        }
    )*};
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Reading<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.expecting(f)
    }

    pass_on! { visit_none() visit_unit() }

    wrap_part! {
        visit_some(Deserializer) visit_newtype_struct(Deserializer)
        visit_seq(SeqAccess) visit_map(MapAccess) visit_enum(EnumAccess)
    }
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Reading<S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<S::Value, D::Error> {
        self.0.deserialize(Reading(from))
    }
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Reading<A> {
    type Error = A::Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        self.0.next_element_seed(Reading(seed))
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Reading<A> {
    type Error = A::Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        self.0.next_key_seed(KeySeed(seed))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        self.0.next_value_seed(Reading(seed))
    }
}

impl<'de, A: EnumAccess<'de>> EnumAccess<'de> for Reading<A> {
    type Error = A::Error;
    type Variant = Reading<A::Variant>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Self::Variant), A::Error> {
        self.0.variant_seed(seed).map(|(name, variant)| (name, Reading(variant)))
    }
}

impl<'de, A: VariantAccess<'de>> VariantAccess<'de> for Reading<A> {
    type Error = A::Error;

    fn unit_variant(self) -> Result<(), A::Error> {
        self.0.unit_variant()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, A::Error> {
        self.0.newtype_variant_seed(Reading(seed))
    }

    ask! { |this| this.0, Reading; tuple_variant(len: usize) struct_variant(fields: Names) }
}

/// Takes the name of a float that is not finite, as well as a number.
struct Float<V>(V);

impl<'de, V: Visitor<'de>> Visitor<'de> for Float<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.expecting(f)
    }

    pass_on! { visit_i64(number: i64) visit_u64(number: u64) visit_f64(number: f64) }

    fn visit_str<E: Error>(self, text: &str) -> Result<V::Value, E> {
        let bits =
            nan_bits(text).and_then(|hex| Some((hex.len(), u64::from_str_radix(hex, 16).ok()?)));
        match (text, bits) {
            (INFINITY, _) => self.0.visit_f64(f64::INFINITY),
            (NEGATIVE_INFINITY, _) => self.0.visit_f64(f64::NEG_INFINITY),
            (NAN, _) => self.0.visit_f64(f64::NAN),
            (_, Some((8, bits))) => self.0.visit_f32(f32::from_bits(bits as u32)),
            (_, Some((16, bits))) => self.0.visit_f64(f64::from_bits(bits)),
            _ => self.0.visit_str(text),
        }
    }
}

/// Reads a key's text, and has the seed read its type from that.
struct KeySeed<S>(S);

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for KeySeed<S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<S::Value, D::Error> {
        from.deserialize_str(self)
    }
}

impl<'de, S: DeserializeSeed<'de>> Visitor<'de> for KeySeed<S> {
    type Value = S::Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<S::Value, E> {
        self.0.deserialize(Key(text)).map_err(de::Error::custom)
    }
}

/// A key is its text to a type that wants text, and otherwise the JSON that this text holds.
struct Key<'a>(&'a str);

impl Key<'_> {
    fn as_json(&self) -> Reading<Value> {
        serde_json::from_str(self.0).map_or_else(|_| self.as_text(), Reading)
    }

    fn as_text(&self) -> Reading<Value> {
        Reading(self.0.into())
    }
}

impl<'de> Deserializer<'de> for Key<'_> {
    type Error = serde_json::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        visitor.visit_str(self.0)
    }

    serde::forward_to_deserialize_any! { char str string bytes byte_buf identifier ignored_any }

    ask! { |this| this.as_text(), std::convert::identity; deserialize_i128() deserialize_u128() }

    ask! { |this| this.as_json(), std::convert::identity;
        deserialize_bool() deserialize_f32() deserialize_f64()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64()
        deserialize_unit() deserialize_unit_struct(name: Name)
        deserialize_seq() deserialize_tuple(len: usize) deserialize_tuple_struct(name: Name, len: usize)
        deserialize_map() deserialize_struct(name: Name, fields: Names)
    }

    ask! { |this| if this.0.starts_with('{') { this.as_json() } else { this.as_text() },
        std::convert::identity; deserialize_enum(name: Name, variants: Names)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        if self.0 == "null" { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: Name,
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        visitor.visit_newtype_struct(self)
    }
}
