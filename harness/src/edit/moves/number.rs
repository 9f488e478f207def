//! Integers, floats and letters as a sign and a magnitude, so that one search lowers them all.

use std::iter::successors;

use serde_json::Value;

use crate::base::json::exact;

/// What a magnitude counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Sort {
    Integer,
    /// Units of ten to this power: the float's last decimal place, or 1 for all but huge whole ones.
    Float {
        exponent: i32,
    },
    /// Infinity is 0, NaN is 1, and a NaN with a payload is 2.
    NonFinite,
    /// Places after `0` in the order of letters.
    Letter,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Number {
    pub sort: Sort,
    pub magnitude: u128,
    pub negative: bool,
}

/// The first letters in order, printable ones first. Any other has the place of its code point.
const LETTERS: [(u32, u32); 3] = [(0x30, 0x7F), (0x20, 0x30), (0, 0x20)];

fn first_letters() -> impl Iterator<Item = u32> {
    LETTERS.into_iter().flat_map(|(start, end)| start..end)
}

impl From<char> for Number {
    fn from(letter: char) -> Self {
        let place = first_letters().position(|code| code == u32::from(letter));
        let magnitude = place.map_or(letter.into(), |place| place as u128);
        Self { sort: Sort::Letter, magnitude, negative: false }
    }
}

impl From<u128> for Number {
    fn from(magnitude: u128) -> Self {
        Self { sort: Sort::Integer, magnitude, negative: false }
    }
}

impl From<i128> for Number {
    fn from(number: i128) -> Self {
        Self { negative: number < 0, ..number.unsigned_abs().into() }
    }
}

impl From<f32> for Number {
    fn from(float: f32) -> Self {
        let shortest = format!("{float:e}").parse().ok().filter(|_| float.is_finite());
        shortest.unwrap_or(f64::from(float)).into()
    }
}

impl From<f64> for Number {
    fn from(float: f64) -> Self {
        let negative = float.is_sign_negative();
        let text = format!("{:e}", float.abs());
        let Some((digits, power)) = text.split_once('e') else {
            let has_payload = float.is_nan() && float.to_bits() != f64::NAN.to_bits();
            let magnitude = u128::from(float.is_nan()) + u128::from(has_payload);
            return Self { sort: Sort::NonFinite, magnitude, negative };
        };
        let digits = digits.replace('.', "");
        let mut magnitude: u128 = digits.parse().unwrap_or(0);
        let mut exponent = power.parse().unwrap_or(0) + 1 - digits.len() as i32;
        // With 18 digits a step of 1 is finer than a float is.
        while exponent > 0 && magnitude < 10_u128.pow(17) {
            (magnitude, exponent) = (magnitude * 10, exponent - 1);
        }
        Self { sort: Sort::Float { exponent }, magnitude, negative }
    }
}

impl Number {
    /// The number in a JSON value. Strings hold the numbers that JSON cannot.
    pub fn read(value: &Value) -> Option<Self> {
        let text = match value {
            Value::Number(number) if number.is_f64() => return number.as_f64().map(Self::from),
            Value::Number(number) => return number.as_i128().map(Self::from),
            other => other.as_str()?,
        };
        match text {
            _ if exact::spelling(text).is_some() => Self::of_tagged(text),
            "Infinity" => Some(f64::INFINITY.into()),
            "-Infinity" => Some(f64::NEG_INFINITY.into()),
            "NaN" => Some(f64::NAN.into()),
            _ if text.starts_with("NaN(") => Some(Self { magnitude: 2, ..f64::NAN.into() }),
            _ => text.parse::<i128>().map(Self::from).or(text.parse::<u128>().map(Self::from)).ok(),
        }
    }

    /// The nearest to the number for which `text` stands, if it is [tagged](exact::tagged).
    pub fn of_tagged(text: &str) -> Option<Self> {
        let number = exact::spelling(text)?;
        if !exact::is_integer(number) {
            return number.parse::<f64>().ok().map(Self::from);
        }
        let magnitude = number.trim_start_matches('-').parse().unwrap_or(u128::MAX);
        Some(Self { sort: Sort::Integer, magnitude, negative: number.starts_with('-') })
    }

    pub fn to_value(self) -> Value {
        match self.sort {
            Sort::Integer => match self.to_i128().and_then(serde_json::Number::from_i128) {
                Some(number) => number.into(),
                None => {
                    format!("{}{}", if self.negative { "-" } else { "" }, self.magnitude).into()
                }
            },
            Sort::Float { .. } => self.to_f64().into(),
            Sort::NonFinite if self.magnitude > 0 => "NaN".into(),
            Sort::NonFinite => if self.negative { "-Infinity" } else { "Infinity" }.into(),
            Sort::Letter => self.to_char().to_string().into(),
        }
    }

    pub fn to_char(self) -> char {
        let code = first_letters().nth(self.magnitude as usize).unwrap_or(self.magnitude as u32);
        // Surrogates are no letters, and the next one is as good a try.
        char::from_u32(code).unwrap_or('\u{E000}')
    }

    pub fn to_i128(self) -> Option<i128> {
        let magnitude =
            i128::try_from(self.magnitude).ok().filter(|_| self.sort == Sort::Integer)?;
        Some(if self.negative { -magnitude } else { magnitude })
    }

    pub fn to_f64(self) -> f64 {
        let magnitude = match self.sort {
            Sort::NonFinite => f64::INFINITY,
            Sort::Float { exponent } if exponent != 0 => {
                format!("{}e{exponent}", self.magnitude).parse().unwrap_or(0.0)
            }
            _ => self.magnitude as f64,
        };
        if self.negative { -magnitude } else { magnitude }
    }

    /// Its decimal places.
    pub fn places(self) -> u32 {
        if let Sort::Float { exponent } = self.sort { exponent.min(0).unsigned_abs() } else { 0 }
    }

    pub fn is_float(self) -> bool {
        matches!(self.sort, Sort::Float { .. })
    }

    /// The least value of its type.
    pub fn zero(self) -> Self {
        let is_float = self.is_float() || self.sort == Sort::NonFinite;
        let sort = if is_float { Sort::Float { exponent: 0 } } else { self.sort };
        Self { sort, magnitude: 0, negative: false }
    }

    pub fn is_zero(self) -> bool {
        self == self.zero()
    }

    /// The same sort and sign with another magnitude.
    pub fn with(self, magnitude: u128) -> Self {
        Self { magnitude, negative: self.negative && magnitude != 0, ..self }
    }

    /// This number, moved as far as `from` is from `to`. Letters and unlike sorts do not add up.
    pub fn moved(self, from: Self, to: Self) -> Option<Self> {
        if self.is_float() && from.is_float() && to.is_float() {
            // The sum needs no more places than its terms: any others are rounding error.
            let places = self.places().max(from.places()).max(to.places()) as usize;
            let sum = self.to_f64() + (to.to_f64() - from.to_f64());
            return format!("{sum:.places$}")
                .parse::<f64>()
                .ok()
                .filter(|sum| sum.is_finite())
                .map(Self::from);
        }
        self.to_i128()?.checked_add(to.to_i128()?.checked_sub(from.to_i128()?)?).map(Self::from)
    }

    /// This number, and what it wraps to in each integer type that holds `within` but not it.
    pub fn wrapped(self, within: Self) -> Vec<Self> {
        let mut all = vec![self];
        if let (Some(number), Some(within)) = (self.to_i128(), within.to_i128()) {
            for span in [8, 16, 32, 64].map(|bits| 1_i128 << bits) {
                for range in [-span / 2..span / 2, 0..span] {
                    if range.contains(&within) && !range.contains(&number) {
                        let offset = number.wrapping_sub(range.start).rem_euclid(span);
                        all.push((range.start + offset).into());
                    }
                }
            }
        }
        all
    }

    /// A few much simpler values, the simplest first. None has a greater magnitude.
    pub fn small_values(self) -> Vec<Self> {
        let zero = self.zero();
        if self.sort == Sort::Letter {
            let letters = ['0', '1', 'A', 'a', ' ', '\n', '\u{80}'].map(Self::from);
            return letters.into_iter().filter(|letter| *letter < self).collect();
        }
        let rungs = || [1, 2, 4, 16].into_iter().chain((8..128).step_by(8).map(|bits| 1 << bits));
        let mut values = vec![zero];
        for magnitude in rungs() {
            let signs =
                [false, true].into_iter().filter(|&sign| magnitude <= 2 || sign == self.negative);
            values.extend(signs.map(|negative| Self { magnitude, negative, ..zero }));
        }
        let rank = |number: &Self| (number.to_f64().abs(), number.negative);
        let own = rank(&self);
        values.retain(|value| rank(value) < own);
        match self.sort {
            Sort::Float { exponent } if exponent != 0 => {
                let digits = self.magnitude.checked_ilog10().map_or(0, |log| log + 1);
                values.extend((1..=self.places().min(digits)).rev().map(|cut| Self {
                    sort: Sort::Float { exponent: exponent + cut as i32 },
                    ..self.with(self.magnitude / 10_u128.pow(cut))
                }));
                values.extend((self.magnitude > 1).then(|| self.with(1)));
            }
            Sort::NonFinite => {
                let largest = [f64::from(f32::MAX), f64::MAX].map(Self::from);
                values.extend(largest.map(|float| Self { negative: self.negative, ..float }));
                values.extend((0..self.magnitude).map(|magnitude| Self {
                    magnitude,
                    negative: false,
                    ..self
                }));
            }
            _ => {}
        }
        values.extend(self.negative.then_some(Self { negative: false, ..self }));
        values
    }

    /// Values that are a half, a quarter and so on nearer to zero, down to a step of 1. Taking each
    /// for as long as it works is a binary search.
    pub fn bisections(self) -> Vec<Self> {
        let gaps = successors(Some(self.magnitude / 2), |gap| Some(gap / 2));
        self.less(gaps.take_while(|&gap| gap > 0))
    }

    /// Values that keep the low bits, the last digits or a remainder, and all the smallest ones.
    pub fn strides(self) -> Vec<Self> {
        const SMALLEST: u128 = 12;
        let smallest = (0..self.magnitude.min(SMALLEST)).map(|magnitude| self.with(magnitude));
        let gaps =
            [(10_u128, 10), (2, 2), (3, 2), (7, 2)].into_iter().flat_map(|(first, factor)| {
                let gaps = successors(Some(first), |gap| gap.checked_mul(factor));
                gaps.take_while(|&gap| gap <= self.magnitude).collect::<Vec<_>>().into_iter().rev()
            });
        smallest.chain(self.less(gaps)).collect()
    }

    fn less(self, gaps: impl Iterator<Item = u128>) -> Vec<Self> {
        gaps.map(|gap| self.with(self.magnitude - gap)).collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn offers(value: Value) -> Vec<Value> {
        let number = Number::read(&value).unwrap();
        [number.small_values(), number.bisections(), number.strides()]
            .concat()
            .into_iter()
            .map(Number::to_value)
            .collect()
    }

    #[test]
    fn numbers_read_back_as_they_were() {
        let all = json!([
            0,
            i64::MIN,
            u64::MAX,
            -0.0,
            3.4,
            5e-324,
            f64::MAX,
            "-Infinity",
            "NaN",
            u128::MAX.to_string(),
            i128::MIN.to_string()
        ]);
        for value in all.as_array().unwrap() {
            assert_eq!(Number::read(value).unwrap().to_value().to_string(), value.to_string());
        }
        assert!(('\0'..'\u{200}').all(|letter| Number::from(letter).to_char() == letter));
    }

    #[test]
    fn no_offer_has_a_greater_magnitude() {
        for value in
            [json!(3_499), json!(-3), json!(3.6), json!(-0.07), json!(1e300), json!(5e-324)]
        {
            let most = value.as_f64().unwrap().abs();
            assert!(offers(value).iter().all(|offer| offer.as_f64().unwrap().abs() <= most));
        }
    }

    #[test]
    fn numbers_that_json_cannot_hold_are_lowered_as_numbers() {
        let wide = offers(json!((1_u128 << 100).to_string()));
        assert!(wide.contains(&json!(256)) && wide.contains(&json!((1_u128 << 99).to_string())));
        let nan = offers(json!("NaN(0x7ff8000000000001)"));
        assert!(
            [json!(0.0), json!(f64::MAX), json!("Infinity"), json!("NaN")]
                .iter()
                .all(|offer| nan.contains(offer))
        );
    }
}
