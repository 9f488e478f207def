//! The order in which the default shrinker ranks cases.

use serde::Serialize;

use super::Size;
use super::number::{Number, Sort};
use super::token::{Token, tokens};

/// A size that suits any case. Of two cases the smaller has, in order of weight:
///
/// 1. fewer values, where each letter of a string is one;
/// 2. fewer floats that are not finite, and then fewer decimal places;
/// 3. a smaller sum of magnitudes, of its integers and then of its floats;
/// 4. the simpler value where they first differ: the shorter list, the earlier variant, `false`,
///    the earlier of 0, 1, -1, 2, -2…, or the earlier letter counting from `0`.
///
/// How many entries the size has depends on the case.
pub fn structural_size(case: &impl Serialize) -> Size {
    const TOTALS: usize = 6;
    let tokens = tokens(case);
    let (mut values, mut non_finite, mut places) = (tokens.len() as u64, 0, 0);
    let (mut integers, mut floats) = (0_u128, 0.0);
    let mut size = vec![0; TOTALS];
    for token in tokens {
        match token {
            Token::Fixed => {}
            Token::Variant(index) => size.push(index.into()),
            Token::Tag(name) => size.extend(name.bytes().map(u64::from).chain([0])),
            Token::Bool(flag) => size.push(flag.into()),
            Token::List(len) | Token::Map(len) => size.push(len as u64),
            Token::Text(text) => {
                let len = text.chars().count() as u64;
                values += len;
                size.push(len);
                size.extend(text.chars().map(|letter| Number::from(letter).magnitude as u64));
            }
            Token::Number(number) => {
                match number.sort {
                    Sort::Float { .. } => {
                        let magnitude = number.to_f64().abs();
                        places += u64::from(number.places());
                        floats += magnitude;
                        size.extend([0, magnitude.to_bits()]);
                    }
                    Sort::NonFinite => {
                        non_finite += 1;
                        size.extend([1, number.magnitude as u64]);
                    }
                    Sort::Integer | Sort::Letter => {
                        integers = integers.saturating_add(number.magnitude);
                        size.extend(halves(number.magnitude));
                    }
                }
                size.push(number.negative.into());
            }
        }
    }
    let [high, low] = halves(integers);
    size[..TOTALS].copy_from_slice(&[values, non_finite, places, high, low, floats.to_bits()]);
    size
}

fn halves(wide: u128) -> [u64; 2] {
    [(wide >> 64) as u64, wide as u64]
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;
    use std::fmt::Debug;

    use super::*;

    fn assert_ascending<T: Serialize + Debug>(cases: &[T]) {
        for pair in cases.windows(2) {
            assert!(structural_size(&pair[0]) < structural_size(&pair[1]), "{pair:?}");
        }
    }

    #[test]
    fn integers_rank_by_magnitude_and_not_by_roundness() {
        assert_ascending(&[0, 1, -1, 2, -2, 3_499, 3_500, 4_000, 1 << 64, i128::MAX, i128::MIN]);
        assert_ascending(&[1 << 63, u128::from(u64::MAX), u128::MAX - 1, u128::MAX]);
    }

    #[test]
    fn floats_rank_whole_then_by_places_then_not_finite() {
        let (inf, payload) = (f64::INFINITY, f64::from_bits(f64::NAN.to_bits() + 1));
        assert_ascending(&[
            0.0,
            -0.0,
            1.0,
            -1.0,
            f64::MAX,
            0.5,
            3.4,
            0.25,
            inf,
            -inf,
            f64::NAN,
            payload,
        ]);
        assert_ascending(&[4.0_f32, 3.4, 3.5, 3.25]);
    }

    #[test]
    fn fewer_values_come_first_and_then_the_first_difference() {
        assert_ascending(&[vec![], vec![900], vec![0, 1], vec![1, 0], vec![0, 2]]);
        assert_ascending(&["", "0", "A", "a", " ", "\n", "é", "00"]);
        assert_ascending(&[None, Some(false), Some(true)]);
        assert_ascending(&[Ok(0), Err(0), Ok(1)]);
    }

    #[test]
    fn a_hash_map_has_one_size() {
        let size = || structural_size(&(0..20).map(|key| (key, -key)).collect::<HashMap<_, _>>());
        assert_eq!(size(), size());
    }
}
