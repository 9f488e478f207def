//! The writing half.

use serde::ser::{self, Error, Serialize, Serializer};
use serde_json::Value;

use super::{INFINITY, NAN, NEGATIVE_INFINITY};

/// Wraps a value, a serialiser or one of its parts, and wraps all that passes through it in turn.
/// `TEXT` is whether the result is text, which holds numbers of any length.
pub struct Writing<T, const TEXT: bool>(pub T);

impl<T: Serialize, const TEXT: bool> Serialize for Writing<T, TEXT> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(Writing::<S, TEXT>(serializer))
    }
}

macro_rules! pass_on {
    ($($method:ident($($name:ident: $type:ty),*);)*) => {$(
        fn $method(self, $($name: $type),*) -> Result<S::Ok, S::Error> {
            self.0.$method($($name),*)
        }
    )*};
}

macro_rules! wrap_value {
    ($($method:ident($($name:ident: $type:ty),*);)*) => {$(
        fn $method<T: Serialize + ?Sized>(
            self,
            $($name: $type,)*
            value: &T,
        ) -> Result<S::Ok, S::Error> {
            self.0.$method($($name,)* &Writing::<_, TEXT>(value))
        }
    )*};
}

macro_rules! wrap_compound {
    ($($method:ident($($name:ident: $type:ty),*) -> $compound:ident;)*) => {$(
        type $compound = Writing<S::$compound, TEXT>;

        fn $method(self, $($name: $type),*) -> Result<Self::$compound, S::Error> {
            self.0.$method($($name),*).map(Writing)
        }
    )*};
}

type Name = &'static str;

impl<S: Serializer, const TEXT: bool> Serializer for Writing<S, TEXT> {
    type Ok = S::Ok;
    type Error = S::Error;

    pass_on! {
        serialize_bool(value: bool);
        serialize_i8(value: i8);
        serialize_i16(value: i16);
        serialize_i32(value: i32);
        serialize_i64(value: i64);
        serialize_u8(value: u8);
        serialize_u16(value: u16);
        serialize_u32(value: u32);
        serialize_u64(value: u64);
        serialize_char(value: char);
        serialize_str(value: &str);
        serialize_bytes(value: &[u8]);
        serialize_none();
        serialize_unit();
        serialize_unit_struct(name: Name);
        serialize_unit_variant(name: Name, index: u32, variant: Name);
    }

    wrap_value! {
        serialize_some();
        serialize_newtype_struct(name: Name);
        serialize_newtype_variant(name: Name, index: u32, variant: Name);
    }

    wrap_compound! {
        serialize_seq(len: Option<usize>) -> SerializeSeq;
        serialize_tuple(len: usize) -> SerializeTuple;
        serialize_tuple_struct(name: Name, len: usize) -> SerializeTupleStruct;
        serialize_tuple_variant(name: Name, index: u32, variant: Name, len: usize) -> SerializeTupleVariant;
        serialize_map(len: Option<usize>) -> SerializeMap;
        serialize_struct(name: Name, len: usize) -> SerializeStruct;
        serialize_struct_variant(name: Name, index: u32, variant: Name, len: usize) -> SerializeStructVariant;
    }

    fn serialize_i128(self, value: i128) -> Result<S::Ok, S::Error> {
        let fits = TEXT || (i64::MIN.into()..=u64::MAX.into()).contains(&value);
        if fits { self.0.serialize_i128(value) } else { self.0.collect_str(&value) }
    }

    fn serialize_u128(self, value: u128) -> Result<S::Ok, S::Error> {
        let fits = TEXT || value <= u64::MAX.into();
        if fits { self.0.serialize_u128(value) } else { self.0.collect_str(&value) }
    }

    fn serialize_f32(self, value: f32) -> Result<S::Ok, S::Error> {
        if value.is_nan() {
            return nan(self.0, value.to_bits() == f32::NAN.to_bits(), value.to_bits().into(), 8);
        }
        // It is read as an `f64`. That of its shortest decimal is 3.3, and not 3.299999952316284.
        let short = value.to_string().parse().ok().filter(|&short: &f64| short as f32 == value);
        self.serialize_f64(short.unwrap_or(value.into()))
    }

    fn serialize_f64(self, value: f64) -> Result<S::Ok, S::Error> {
        match value {
            f64::INFINITY => self.0.serialize_str(INFINITY),
            f64::NEG_INFINITY => self.0.serialize_str(NEGATIVE_INFINITY),
            _ if value.is_finite() => self.0.serialize_f64(value),
            _ => nan(self.0, value.to_bits() == f64::NAN.to_bits(), value.to_bits(), 16),
        }
    }
}

fn nan<S: Serializer>(to: S, is_usual: bool, bits: u64, digits: usize) -> Result<S::Ok, S::Error> {
    if is_usual {
        return to.serialize_str(NAN);
    }
    to.collect_str(&format_args!("{NAN}(0x{bits:0digits$x})"))
}

macro_rules! compounds {
    ($($compound:ident: $method:ident($($name:ident: $type:ty)?) $({ $($more:tt)* })?;)*) => {$(
        impl<S: ser::$compound, const TEXT: bool> ser::$compound for Writing<S, TEXT> {
            type Ok = S::Ok;
            type Error = S::Error;

            fn $method<T: Serialize + ?Sized>(
                &mut self,
                $($name: $type,)?
                value: &T,
            ) -> Result<(), S::Error> {
                self.0.$method($($name,)? &Writing::<_, TEXT>(value))
            }

            fn end(self) -> Result<S::Ok, S::Error> {
                self.0.end()
            }

            $($($more)*)?
        }
    )*};
}

compounds! {
    SerializeSeq: serialize_element();
    SerializeTuple: serialize_element();
    SerializeTupleStruct: serialize_field();
    SerializeTupleVariant: serialize_field();
    SerializeStruct: serialize_field(name: Name);
    SerializeStructVariant: serialize_field(name: Name);
    SerializeMap: serialize_value() {
        fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), S::Error> {
            match serde_json::to_value(Writing::<_, false>(key)).map_err(Error::custom)? {
                Value::String(text) => self.0.serialize_key(&text),
                other => self.0.serialize_key(&other.to_string()),
            }
        }
    };
}
