//! The generators that a [`Property`](crate::Property) takes, from this crate's and from others'.

use arbitrary::{Arbitrary, Unstructured};

use crate::base::json::{places, to_value};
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

    /// A proptest strategy, which `strategy` makes anew for each case, since not all can be shared
    /// by threads. It needs the feature `proptest`.
    #[cfg(feature = "proptest")]
    pub fn proptest<S>(strategy: impl Fn() -> S + Send + Sync + 'static) -> Self
    where
        S: proptest::strategy::Strategy<Value = C>,
    {
        use proptest::strategy::ValueTree;
        use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
        let tree = std::sync::Arc::new(move |seed: u64| {
            let rng = TestRng::from_seed(RngAlgorithm::ChaCha, &entropy(seed, "proptest", 0, 32));
            let tree = strategy().new_tree(&mut TestRunner::new_with_rng(Config::default(), rng));
            tree.unwrap_or_else(|why| panic!("the strategy made no case: {why}"))
        });
        let extreme_tree = tree.clone();
        let extreme = move |seed| {
            let mut tree = extreme_tree(seed);
            let keeps_shape = keeps_shape(seed, &tree.current());
            for _ in 0..MAX_SIMPLIFICATIONS {
                if !tree.simplify() {
                    break;
                }
                while !keeps_shape(&tree.current()) && tree.complicate() {}
            }
            tree.current()
        };
        Self {
            make: Box::new(move |bytes, _| tree(seed_of(bytes)).current()),
            extremes: Box::new(move || (0..SIMPLIFIED).map(&extreme).collect()),
        }
    }

    /// The type's implementation of `quickcheck::Arbitrary`. It needs the feature `quickcheck`.
    #[cfg(feature = "quickcheck")]
    pub fn quickcheck() -> Self
    where
        C: quickcheck::Arbitrary,
    {
        let make = |size: u8, seed| {
            C::arbitrary(&mut quickcheck::Gen::from_size_and_seed(size.into(), seed))
        };
        let extreme = move |seed| {
            let first = make(10, seed);
            let keeps_shape = keeps_shape(seed, &first);
            let simpler = |case: &C| case.shrink().take(MAX_SIMPLIFICATIONS).find(&keeps_shape);
            std::iter::successors(Some(first), simpler).take(MAX_SIMPLIFICATIONS).last()
        };
        Self {
            make: Box::new(move |bytes, scope| make(scope.size.max(1), seed_of(bytes))),
            extremes: Box::new(move || (0..SIMPLIFIED).flat_map(extreme).collect()),
        }
    }
}

/// How many cases another library is asked to simplify, and in how many steps each.
const SIMPLIFIED: u64 = 12;
const MAX_SIMPLIFICATIONS: usize = 2_000;

/// Which simplifications of `first` to take. Most cases keep their lists whole, or the
/// entries would be gone before they were simple.
fn keeps_shape<C: Data>(seed: u64, first: &C) -> impl Fn(&C) -> bool + use<C> {
    let shape = |case: &C| places(&to_value(case));
    let wanted = (!seed.is_multiple_of(4)).then(|| shape(first));
    move |case| wanted.as_ref().is_none_or(|wanted| *wanted == shape(case))
}

fn seed_of(bytes: &[u8]) -> u64 {
    bytes.iter().take(8).fold(0, |seed, &byte| seed << 8 | u64::from(byte))
}
