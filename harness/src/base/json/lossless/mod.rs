//! Serde adapters that write as text what JSON has no form for, and read it back.
//!
//! | Value | Written as |
//! |---|---|
//! | a float that is not finite | `"Infinity"`, `"-Infinity"`, `"NaN"`, or `"NaN(0x…)"` with its bits |
//! | a map's key that is no string | its JSON, as a string: `"[1,2]"` |
//! | an integer of over 64 bits, in a [`Value`](serde_json::Value) | its digits, as a string |

mod de;
mod ser;

pub use de::Reading;
pub use ser::Writing;

const INFINITY: &str = "Infinity";
const NEGATIVE_INFINITY: &str = "-Infinity";
const NAN: &str = "NaN";

/// Whether `text` is how some NaN is written.
pub fn is_nan(text: &str) -> bool {
    text == NAN || nan_bits(text).is_some()
}

/// The hex digits of a NaN that is written with its bits.
fn nan_bits(text: &str) -> Option<&str> {
    text.strip_prefix(NAN)?.strip_prefix("(0x")?.strip_suffix(')')
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;
    use std::fmt::Debug;

    use serde::de::DeserializeOwned;
    use serde::{Deserialize, Serialize};

    use crate::base::json::{from_value, parse_text, to_line, to_value};

    /// Both trips: through text, and through a value.
    fn trips<T: Serialize + DeserializeOwned>(data: &T) -> [T; 3] {
        let value = to_value(data);
        let texts = [to_line(data), value.to_string()].map(|text| parse_text(&text).unwrap());
        let [direct, stored] = texts;
        [direct, stored, from_value(&value).unwrap()]
    }

    #[track_caller]
    fn assert_reads_back<T: Serialize + DeserializeOwned + PartialEq + Debug>(data: T, text: &str) {
        assert_eq!(to_line(&data), text);
        trips(&data).iter().for_each(|read| assert_eq!(*read, data));
    }

    #[test]
    fn floats_keep_every_bit() {
        let special = [f64::NAN, -f64::NAN, f64::INFINITY, -f64::INFINITY, -0.0, f64::MAX, 5e-324];
        let mut u = crate::Unstructured::seeded(1, "floats", 0);
        let random = (0..20_000).map(|_| f64::from_bits(crate::Draw::int(&mut u, 0..=u64::MAX)));
        for wide in special.into_iter().chain(random) {
            for narrow in [wide as f32, f32::from_bits(wide.to_bits() as u32), 7.038_531e-26] {
                for (a, b) in trips(&(Some(wide), narrow)) {
                    assert_eq!(
                        (a.unwrap().to_bits(), b.to_bits()),
                        (wide.to_bits(), narrow.to_bits())
                    );
                }
            }
        }
        assert_eq!(to_value(&3.3_f32).to_string(), "3.3");
        assert_reads_back((Some(f64::INFINITY), "NaN".to_owned()), r#"["Infinity","NaN"]"#);
    }

    #[test]
    fn wide_integers_are_numbers_in_a_line() {
        let text = "[7,340282366920938463463374607431768211455,-18446744073709551616]";
        assert_reads_back((7_u128, u128::MAX, -1_i128 << 64), text);
    }

    #[test]
    fn any_key_will_do() {
        #[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        enum Key {
            Plain,
            At { x: i8 },
        }
        #[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        struct Id(u8);
        assert_reads_back(BTreeMap::from([((1, -2), true)]), r#"{"[1,-2]":true}"#);
        assert_reads_back(BTreeMap::from([(Id(3), 0)]), r#"{"3":0}"#);
        assert_reads_back(BTreeMap::from([("[1]".to_owned(), 0)]), r#"{"[1]":0}"#);
        assert_reads_back(BTreeMap::from([(None, 0), (Some('7'), 1)]), r#"{"null":0,"7":1}"#);
        assert_reads_back(BTreeMap::from([(1_u128 << 64, 0)]), r#"{"18446744073709551616":0}"#);
        let keys = BTreeMap::from([(Key::Plain, 0), (Key::At { x: 1 }, 1)]);
        assert_reads_back(keys, r#"{"Plain":0,"{\"At\":{\"x\":1}}":1}"#);
    }
}
