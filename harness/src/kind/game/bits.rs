//! Comparing states with their floats bit for bit, where `==` takes -0 for 0 and no NaN for itself.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::Value;
use serde_json::ser::{Formatter, Serializer};

use crate::base::json::path::{Path, Step};
use crate::base::json::to_value;
use crate::edit::data::{Data, same};
use crate::kind::agreement::Disagreement;

pub fn agree<T: Data>(ours: &T, theirs: &T) -> Result<(), Disagreement> {
    if ours == theirs && signs(ours).is_some_and(|ours| Some(ours) == signs(theirs)) {
        return Ok(());
    }
    Disagreement::unless(same(ours, theirs))?;
    other_bits(&to_value(ours), &to_value(theirs)).map_or(Ok(()), |it| Err(Disagreement::at(it)))
}

/// Where two values that are otherwise the same have a zero of another sign, or another NaN.
fn other_bits(ours: &Value, theirs: &Value) -> Option<Path> {
    let within = |step: Step| {
        let mut path = other_bits(step.get(ours)?, step.get(theirs)?)?;
        path.0.insert(0, step);
        Some(path)
    };
    let differs = match (ours, theirs) {
        (Value::Array(entries), _) => return (0..entries.len()).map(Step::Index).find_map(within),
        (Value::Object(fields), _) => {
            return fields.keys().cloned().map(Step::Field).find_map(within);
        }
        (Value::String(a), Value::String(b)) => {
            a != b && a.starts_with("NaN") && b.starts_with("NaN")
        }
        _ => ours == theirs && ours.as_f64().map(f64::to_bits) != theirs.as_f64().map(f64::to_bits),
    };
    differs.then(Path::default)
}

/// The places of the negative zeros among a value's floats.
fn signs(value: &impl Serialize) -> Option<Vec<usize>> {
    let mut signs = Signs::default();
    value.serialize(&mut Serializer::with_formatter(io::sink(), &mut signs)).ok()?;
    Some(signs.negative_zeros)
}

#[derive(Default)]
struct Signs {
    floats: usize,
    negative_zeros: Vec<usize>,
}

macro_rules! skip {
    ($($method:ident($type:ty))*) => {$(
        fn $method<W: ?Sized + Write>(&mut self, _: &mut W, _: $type) -> io::Result<()> {
            Ok(())
        }
    )*};
}

impl Formatter for &mut Signs {
    skip!(write_i16(i16) write_i32(i32) write_i64(i64) write_u8(u8) write_u16(u16) write_u32(u32) write_u64(u64));

    fn write_f32<W: ?Sized + Write>(&mut self, out: &mut W, float: f32) -> io::Result<()> {
        self.write_f64(out, float.into())
    }

    fn write_f64<W: ?Sized + Write>(&mut self, _: &mut W, float: f64) -> io::Result<()> {
        self.negative_zeros
            .extend((float.to_bits() == (-0.0_f64).to_bits()).then_some(self.floats));
        self.floats += 1;
        Ok(())
    }
}
