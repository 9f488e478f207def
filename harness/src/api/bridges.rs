//! Generators from other property-testing libraries, whose cases those libraries shrink.
//!
//! The draws of such a case are a seed and a size, and then the steps that the library's shrinker has taken.

use std::any::Any;
use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::generator::Generator;
use crate::edit::draws::{Draw, Unstructured};
use crate::kind::definition::Editing;
use crate::kind::smaller::{COMPLICATE, SIMPLIFY};

/// A case, and the way to smaller ones.
trait Tree<C> {
    fn current(&self) -> C;

    /// Goes on to the next case, after the current one has failed or not. False if there is none.
    fn step(&mut self, has_failed: bool) -> bool;
}

/// The tree that this thread walked last, since the next case is mostly one step further.
struct Walk {
    /// The generator, the seed and the size, and then the steps.
    path: Vec<i128>,
    tree: Box<dyn Any>,
}

thread_local! {
    static LAST_WALK: Cell<Option<Walk>> = const { Cell::new(None) };
}

fn new_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl<C: 'static> Generator<C> {
    fn of_trees<T: Tree<C> + 'static>(grow: impl Fn(u64, u8) -> T + Send + Sync + 'static) -> Self {
        let id = new_id();
        let make = move |u: &mut Unstructured, size: u8| {
            let seed = u.int(0..=u64::MAX);
            // Where small cases are discarded, the next try is larger.
            let size =
                u.choose(1, 99, |u| (u64::from(size) + u.discards).clamp(1, 100) as u128 - 1) as u8;
            let step = || Some(u.choose(0, COMPLICATE as u128, |_| 0)).filter(|&step| step != 0);
            let mut steps = std::iter::from_fn(step).peekable();
            if steps.peek().is_none() {
                return grow(seed, size).current();
            }
            let path =
                Vec::from_iter([id, seed, size.into()].map(i128::from).into_iter().chain(steps));
            let last = LAST_WALK.take().filter(|last| path.starts_with(&last.path));
            let last = last.and_then(|last| Some((last.path.len(), last.tree.downcast().ok()?)));
            let (done, mut tree) = last.unwrap_or_else(|| (3, Box::new(grow(seed, size))));
            u.is_rejected = !path[done..].iter().all(|&step| tree.step(step == SIMPLIFY));
            let case = tree.current();
            LAST_WALK.set((!u.is_rejected).then_some(Walk { path, tree }));
            case
        };
        Self { make: Arc::new(move |u, scope| make(u, scope.size)), editing: Editing::Steps }
    }
}

#[cfg(feature = "proptest")]
mod of_proptest {
    use std::cell::RefCell;

    use proptest::strategy::{Strategy, ValueTree};
    use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

    use super::*;

    struct Values<T>(T);

    impl<T: ValueTree> Tree<T::Value> for Values<T> {
        fn current(&self) -> T::Value {
            self.0.current()
        }

        fn step(&mut self, has_failed: bool) -> bool {
            if has_failed { self.0.simplify() } else { self.0.complicate() }
        }
    }

    thread_local! {
        /// The generator that this thread used last, and its strategy, which can take long to make.
        static STRATEGY: RefCell<(u64, Box<dyn Any>)> = RefCell::new((u64::MAX, Box::new(())));
    }

    impl<C: 'static> Generator<C> {
        /// A proptest strategy, which `strategy` makes anew for each thread, since not all can be
        /// shared. It needs the feature `proptest`.
        pub fn proptest<S>(strategy: impl Fn() -> S + Send + Sync + 'static) -> Self
        where
            S: Strategy<Value = C> + 'static,
        {
            let (id, config) =
                (new_id(), Config { failure_persistence: None, ..Config::default() });
            Self::of_trees(move |seed, _| {
                let u = &mut Unstructured::seeded(seed, "", 0);
                let rng =
                    TestRng::from_seed(RngAlgorithm::XorShift, &u.int(1..=u128::MAX).to_le_bytes());
                let mut runner = TestRunner::new_with_rng(config.clone(), rng);
                let tree = STRATEGY.with_borrow_mut(|last| {
                    if last.0 != id {
                        *last = (id, Box::new(strategy()));
                    }
                    last.1
                        .downcast_ref::<S>()
                        .expect("it is this generator's")
                        .new_tree(&mut runner)
                });
                Values(tree.unwrap_or_else(|why| panic!("the strategy made no case: {why}")))
            })
        }
    }
}

#[cfg(feature = "quickcheck")]
mod of_quickcheck {
    use quickcheck::{Arbitrary, Gen};

    use super::*;

    /// A case, and the rest of the smaller ones of the last that failed.
    struct Shrinks<C>(C, Box<dyn Iterator<Item = C>>);

    impl<C: Arbitrary> Tree<C> for Shrinks<C> {
        fn current(&self) -> C {
            self.0.clone()
        }

        fn step(&mut self, has_failed: bool) -> bool {
            if has_failed {
                self.1 = self.0.shrink();
            }
            self.1.next().map(|next| self.0 = next).is_some()
        }
    }

    impl<C: Arbitrary> Generator<C> {
        /// The type's implementation of `quickcheck::Arbitrary`. It needs the feature `quickcheck`.
        pub fn quickcheck() -> Self {
            Self::of_trees(|seed, size| {
                let case = C::arbitrary(&mut Gen::from_size_and_seed(size.into(), seed));
                Shrinks(case, Box::new(std::iter::empty()))
            })
        }
    }
}
