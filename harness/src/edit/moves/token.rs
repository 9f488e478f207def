//! A case as serde writes it, which tells what its JSON does not: a variant's place in its enum, a
//! name from a text, and a tuple from a list.

use std::any::type_name;

use serde::Serialize;
use serde::ser::{self, Serializer};
use serde_json::Error;

use super::number::Number;

/// One value of a case. Its parts follow it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Token {
    /// A struct, a tuple or a unit.
    Fixed,
    /// A variant of an enum or of an `Option`, by its index.
    Variant(u32),
    /// The name of an internally tagged variant, whose index serde does not give.
    Tag(String),
    Bool(bool),
    Number(Number),
    Text(String),
    /// A list or a set, by its length.
    List(usize),
    /// A map, by its length.
    Map(usize),
}

/// The tokens of a case, parents first. A map's entries are sorted, since a hash map has no order.
pub fn tokens(case: &impl Serialize) -> Vec<Token> {
    let mut writer = Writer::default();
    writer.write(case).expect("a case is plain data");
    writer.tokens
}

#[derive(Default)]
struct Writer {
    tokens: Vec<Token>,
    /// Whether the next string is a name.
    is_tag: bool,
}

impl Writer {
    fn write<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        value.serialize(self)
    }

    fn write_field<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        // A field cannot be of the type `str`, so that is a name which serde has added.
        self.is_tag = type_name::<T>() == "str";
        self.write(value)
    }

    fn push(&mut self, token: Token) -> Result<(), Error> {
        self.tokens.push(token);
        Ok(())
    }

    fn open(&mut self, token: Token) -> Result<Parts<'_>, Error> {
        let head = self.tokens.len();
        self.tokens.push(token);
        Ok(Parts { writer: self, head, len: 0, entries: Vec::new() })
    }
}

macro_rules! numbers {
    ($($method:ident($type:ty) as $wide:ty),*) => {$(
        fn $method(self, number: $type) -> Result<(), Error> {
            self.push(Token::Number(Number::from(<$wide>::from(number))))
        }
    )*};
}

type Name = &'static str;

impl<'a> Serializer for &'a mut Writer {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Parts<'a>;
    type SerializeTuple = Parts<'a>;
    type SerializeTupleStruct = Parts<'a>;
    type SerializeTupleVariant = Parts<'a>;
    type SerializeMap = Parts<'a>;
    type SerializeStruct = Parts<'a>;
    type SerializeStructVariant = Parts<'a>;

    numbers! {
        serialize_i8(i8) as i128, serialize_i16(i16) as i128, serialize_i32(i32) as i128,
        serialize_i64(i64) as i128, serialize_i128(i128) as i128,
        serialize_u8(u8) as u128, serialize_u16(u16) as u128, serialize_u32(u32) as u128,
        serialize_u64(u64) as u128, serialize_u128(u128) as u128,
        serialize_f32(f32) as f32, serialize_f64(f64) as f64
    }

    fn serialize_bool(self, flag: bool) -> Result<(), Error> {
        self.push(Token::Bool(flag))
    }

    fn serialize_char(self, letter: char) -> Result<(), Error> {
        self.push(Token::Text(letter.into()))
    }

    fn serialize_str(self, text: &str) -> Result<(), Error> {
        let token = if std::mem::take(&mut self.is_tag) { Token::Tag } else { Token::Text };
        self.push(Number::of_tagged(text).map_or_else(|| token(text.to_owned()), Token::Number))
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result<(), Error> {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Result<(), Error> {
        self.push(Token::Variant(0))
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<(), Error> {
        self.serialize_newtype_variant("Option", 1, "Some", value)
    }

    fn serialize_unit(self) -> Result<(), Error> {
        self.push(Token::Fixed)
    }

    fn serialize_unit_struct(self, _: Name) -> Result<(), Error> {
        self.push(Token::Fixed)
    }

    fn serialize_unit_variant(self, _: Name, index: u32, _: Name) -> Result<(), Error> {
        self.push(Token::Variant(index))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: Name,
        value: &T,
    ) -> Result<(), Error> {
        self.write(value)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        index: u32,
        _: Name,
        value: &T,
    ) -> Result<(), Error> {
        self.push(Token::Variant(index))?;
        self.write(value)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Parts<'a>, Error> {
        self.open(Token::List(0))
    }

    fn serialize_tuple(self, _: usize) -> Result<Parts<'a>, Error> {
        self.open(Token::Fixed)
    }

    fn serialize_tuple_struct(self, _: Name, _: usize) -> Result<Parts<'a>, Error> {
        self.open(Token::Fixed)
    }

    fn serialize_tuple_variant(
        self,
        _: Name,
        index: u32,
        _: Name,
        _: usize,
    ) -> Result<Parts<'a>, Error> {
        self.open(Token::Variant(index))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Parts<'a>, Error> {
        self.open(Token::Map(0))
    }

    fn serialize_struct(self, _: Name, _: usize) -> Result<Parts<'a>, Error> {
        self.open(Token::Fixed)
    }

    fn serialize_struct_variant(
        self,
        _: Name,
        index: u32,
        _: Name,
        _: usize,
    ) -> Result<Parts<'a>, Error> {
        self.open(Token::Variant(index))
    }
}

/// A value whose parts are being written.
struct Parts<'a> {
    writer: &'a mut Writer,
    /// Where its own token is.
    head: usize,
    len: usize,
    /// The tokens of each entry of a map, and whether its key is data rather than a field's name.
    entries: Vec<(bool, Vec<Token>)>,
}

macro_rules! parts {
    ($($trait:ident::$method:ident($($name:ty)?) by $write:ident),*) => {$(
        impl ser::$trait for Parts<'_> {
            type Ok = ();
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $(_: $name,)? value: &T) -> Result<(), Error> {
                self.len += 1;
                self.writer.$write(value)
            }

            fn end(self) -> Result<(), Error> {
                if let Token::List(len) = &mut self.writer.tokens[self.head] {
                    *len = self.len;
                }
                Ok(())
            }
        }
    )*};
}

parts! {
    SerializeSeq::serialize_element() by write,
    SerializeTuple::serialize_element() by write,
    SerializeTupleStruct::serialize_field() by write,
    SerializeTupleVariant::serialize_field() by write,
    SerializeStruct::serialize_field(Name) by write_field,
    SerializeStructVariant::serialize_field(Name) by write_field
}

impl ser::SerializeMap for Parts<'_> {
    type Ok = ();
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        let mut writer = Writer::default();
        writer.write_field(key)?;
        // A struct with a flattened field is written as a map, and keeps the order of its fields.
        let is_data = !matches!(writer.tokens[..], [Token::Tag(_)]);
        self.entries.push((is_data, if is_data { writer.tokens } else { Vec::new() }));
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        let mut writer = Writer::default();
        writer.write_field(value)?;
        if let Some((_, entry)) = self.entries.last_mut() {
            entry.append(&mut writer.tokens);
        }
        Ok(())
    }

    fn end(mut self) -> Result<(), Error> {
        self.entries.sort_by(|a, b| if a.0 && b.0 { a.1.cmp(&b.1) } else { a.0.cmp(&b.0) });
        self.writer.tokens[self.head] = Token::Map(self.entries.len());
        self.writer.tokens.extend(self.entries.into_iter().flat_map(|(_, entry)| entry));
        Ok(())
    }
}
