//! Each sort of generator finds a bug, and its finding shrinks without leaving what it generates.

use arbitrary::Arbitrary;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use twinstep_harness::{Data, Draw, Generator, Property};

use crate::{the_finding, whole};

fn least<C: Data>(generator: Generator<C>, wrong: fn(&C) -> bool) -> Value {
    whole(&the_finding(Property::new("bridged", generator, |_| false, wrong).gate())).clone()
}

#[test]
fn a_function_of_draws() {
    let pairs = Generator::from_fn(|u| {
        let weights = (0..u.int(2..=9)).map(|_| u.int(100..=900_000)).collect::<Vec<u32>>();
        (weights, u.pick(&[64, 8, 512]), u.int(-9_000..=-20))
    });
    assert_eq!(least(pairs, |_| true), json!([[100, 100], 8, -20]));
    let sorted = Generator::from_fn(|u| {
        let mut list = [(); 4].map(|()| u.int(0..=999)).to_vec();
        list.truncate(u.int(1..=4));
        list.sort();
        list
    });
    assert_eq!(least(sorted, |list| list.len() > 1 && list[0] > 50), json!([51, 51]));
}

#[test]
fn a_constraint_between_fields_is_stated() {
    let spans = Generator::from_fn(|u| {
        let start = u.int(0..=99);
        (start, start + u.int(1..=99))
    });
    let property = Property::new("span", spans, |_| false, |&(start, _)| start > 9);
    let finding = the_finding(property.valid_if(|(start, end)| start < end).gate());
    assert_eq!(*whole(&finding), json!([10, 11]));
}

#[test]
fn an_arbitrary_type() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Large(u8);

    impl Arbitrary<'_> for Large {
        fn arbitrary(u: &mut arbitrary::Unstructured) -> arbitrary::Result<Self> {
            Some(Self(u.arbitrary()?))
                .filter(|it| it.0 >= 200)
                .ok_or(arbitrary::Error::IncorrectFormat)
        }
    }
    assert_eq!(least(Generator::<Vec<i64>>::arbitrary(), |list| list.len() > 1), json!([0, 0]));
    assert_eq!(least(Generator::<Large>::arbitrary(), |_| true), 200);
}

#[cfg(feature = "proptest")]
#[test]
fn a_proptest_strategy() {
    use proptest::prelude::*;
    let lists = || (prop::collection::vec(10..1_000_000, 0..20).boxed(), 2.0..50.0, "[k-m]{2,9}");
    let wrong = |(list, x, _): &(Vec<i32>, f64, String)| list.len() > 1 && *x > 3.3;
    let found = least(Generator::proptest(lists), wrong);
    assert_eq!([&found[0], &found[2]], [&json!([10, 10]), &json!("kk")]);
    assert!((3.3..50.0).contains(&found[1].as_f64().unwrap()), "{found}");
}

#[cfg(feature = "quickcheck")]
#[test]
fn a_quickcheck_type() {
    let wrong = |(list, x): &(Vec<u64>, f64)| list.iter().any(|&n| n > 1 << 63) && x.is_nan();
    let property = Property::new("bridged", Generator::quickcheck(), |_| false, wrong);
    assert_eq!(
        least(Generator::<Vec<u64>>::quickcheck(), |list| list.iter().any(|&n| n > 70)),
        json!([71])
    );
    assert_eq!(
        *whole(&the_finding(property.valid_if(|_| true).gate())),
        json!([[(1_u64 << 63) + 1], "NaN"])
    );
}
