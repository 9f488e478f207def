//! The generators that a [`Property`](crate::Property) takes.

use arbitrary::{Arbitrary, Unstructured};

use crate::model::data::Data;
use crate::model::generate::{Scope, entropy};

type Make<C> = Box<dyn Fn(&[u8], &Scope) -> C + Send + Sync>;
type Extremes<C> = Box<dyn Fn() -> Vec<C> + Send + Sync>;

/// Makes cases of the type `C`, each from some random bytes.
pub struct Generator<C> {
    pub(super) make: Make<C>,
    /// Cases with the least values that it makes, which random ones seldom have.
    pub(super) extremes: Extremes<C>,
}

impl<C: Data> Generator<C> {
    /// A function that makes a case from any bytes, even none. See [`Draw`](crate::Draw).
    pub fn from_fn(make: impl Fn(&mut Unstructured) -> C + Send + Sync + 'static) -> Self {
        let make = std::sync::Arc::new(move |bytes: &[u8]| make(&mut Unstructured::new(bytes)));
        let make_extreme = make.clone();
        // A draw from zeros gives its least value, so stretches of the bytes are zeros.
        let extreme = move |index: u64| {
            let mut bytes =
                entropy(0, "extremes", index, if index < 64 { index as usize } else { 4_096 });
            let stretches = bytes.chunks_mut(8 + index as usize % 24);
            stretches.filter(|stretch| stretch[0] >= 128).for_each(|stretch| stretch.fill(0));
            make_extreme(&bytes)
        };
        Self {
            make: Box::new(move |bytes, _| make(bytes)),
            extremes: Box::new(move || (0..512).map(&extreme).collect()),
        }
    }

    /// The type's implementation of [`arbitrary::Arbitrary`]. Bytes that it rejects are replaced.
    pub fn arbitrary() -> Self
    where
        C: for<'a> Arbitrary<'a>,
    {
        const TRIES: u64 = 10_000;
        Self::from_fn(|u| {
            let bytes = u.peek_bytes(u.len()).unwrap_or_default();
            C::arbitrary(u).unwrap_or_else(|error| {
                let other = |index| entropy(seed_of(bytes), "rejected", index, 4_096);
                let made =
                    (0..TRIES).find_map(|it| C::arbitrary(&mut Unstructured::new(&other(it))).ok());
                made.unwrap_or_else(|| panic!("`Arbitrary` made no case in {TRIES} tries: {error}"))
            })
        })
    }
}

pub(super) fn seed_of(bytes: &[u8]) -> u64 {
    bytes.iter().take(8).fold(0, |seed, &byte| seed << 8 | u64::from(byte))
}
