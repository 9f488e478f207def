//! Generators from other property-testing libraries.

use super::generator::{Generator, seed_of};
use crate::base::json::{places, to_value};
use crate::model::data::Data;

impl<C: Data> Generator<C> {
    /// A proptest strategy, which `strategy` makes anew for each case, since not all can be shared
    /// by threads. It needs the feature `proptest`.
    #[cfg(feature = "proptest")]
    pub fn proptest<S>(strategy: impl Fn() -> S + Send + Sync + 'static) -> Self
    where
        S: proptest::strategy::Strategy<Value = C>,
    {
        use crate::model::generate::entropy;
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
