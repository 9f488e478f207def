//! A kind made of closures.

use std::any::Any;
use std::sync::OnceLock;

use itertools::Itertools;
use twinstep_observe::Observer;
use twinstep_observe::limits::Invalid;

use super::domain::Domain;
use super::generator::Generator;
use crate::base::error::Error;
use crate::base::intern::interned;
use crate::base::json::{self, to_value};
use crate::base::packing;
use crate::model::agreement::Disagreement;
use crate::model::any_kind::{AnyKind, DEFAULT_ENTROPY_BYTES, Definition};
use crate::model::case::{Case, Frame, Frames};
use crate::model::data::{AnyData, Data, same};
use crate::model::generate::{Scope, entropy};
use crate::model::law::Law;
use crate::model::moves::{Moves, Site, Size, structural_passes, structural_size};
use crate::model::registry::Registry;
use crate::runs::gate::Gate;

type Answers<C, F> = Box<dyn Fn(&mut dyn Any, &C) -> F + Send + Sync>;
type Agree<C, F> = Box<dyn Fn(&C, &F, &F) -> Result<(), Disagreement> + Send + Sync>;
type Validate<C> = Box<dyn Fn(&C) -> Result<(), Invalid> + Send + Sync>;

/// That two functions agree on every case of a generator. It is a [`Kind`](crate::Kind) without the
/// trait: `C` is the case, and `F` its outcome.
///
/// ```
/// use twinstep_harness::{Draw, Generator, Property};
///
/// let sides = Generator::from_fn(|u| [(); 2].map(|()| f64::from(u.int(0..=9_999)) / 8.0));
/// Property::new("hypot", sides, |[x, y]| (x * x + y * y).sqrt(), |[x, y]| x.hypot(*y))
///     .agree_if(|_, slow, fast| (slow - fast).abs() <= 1e-9)
///     .assert();
/// ```
#[must_use]
pub struct Property<C, F> {
    name: &'static str,
    generator: Generator<C>,
    reference: Box<dyn Fn(&C) -> F + Send + Sync>,
    scratch: fn() -> Box<dyn Any + Send>,
    engine: Answers<C, F>,
    agree: Agree<C, F>,
    validate: Validate<C>,
    /// Worked out when a case is first shrunk.
    domain: OnceLock<Domain>,
}

impl<C: Data, F: Data> Property<C, F> {
    /// `name` is the `kind` of its case files. Give each property its own, in lower case with hyphens.
    pub fn new(
        name: &str,
        generator: Generator<C>,
        reference: impl Fn(&C) -> F + Send + Sync + 'static,
        engine: impl Fn(&C) -> F + Send + Sync + 'static,
    ) -> Self {
        Self::with_scratch(name, generator, reference, move |(): &mut (), case| engine(case))
    }

    /// Like [`new`](Self::new), for an engine that keeps an `S` from case to case. A failure that
    /// needs stale state is saved with the cases that leave it.
    pub fn with_scratch<S: Default + Send + 'static>(
        name: &str,
        generator: Generator<C>,
        reference: impl Fn(&C) -> F + Send + Sync + 'static,
        engine: impl Fn(&mut S, &C) -> F + Send + Sync + 'static,
    ) -> Self {
        Self {
            name: interned(name),
            generator,
            reference: Box::new(reference),
            scratch: || Box::new(S::default()),
            engine: Box::new(move |scratch, case| {
                engine(scratch.downcast_mut().expect("scratch is kept by kind"), case)
            }),
            agree: Box::new(|_, ours, theirs| Disagreement::unless(same(ours, theirs))),
            validate: Box::new(|_| Ok(())),
            domain: OnceLock::new(),
        }
    }

    /// The outcomes agree if `agree(case, reference, engine)` is true. The harness finds the field to blame.
    pub fn agree_if(self, agree: impl Fn(&C, &F, &F) -> bool + Send + Sync + 'static) -> Self {
        self.agree(move |case, ours, theirs| Disagreement::unless(agree(case, ours, theirs)))
    }

    /// See [`Kind::agree`](crate::Kind::agree).
    pub fn agree(
        self,
        agree: impl Fn(&C, &F, &F) -> Result<(), Disagreement> + Send + Sync + 'static,
    ) -> Self {
        Self { agree: Box::new(agree), ..self }
    }

    /// States what every case must be. The shrinker keeps by itself to the ranges, lengths and letters
    /// that it sees the generator make, so this is for the rest, such as `start <= end`.
    pub fn valid_if(self, is_valid: impl Fn(&C) -> bool + Send + Sync + 'static) -> Self {
        let refusal = || Invalid::new("", "the property's `valid_if` is false");
        Self {
            validate: Box::new(move |case| is_valid(case).then_some(()).ok_or_else(refusal)),
            ..self
        }
    }

    /// The gate for it, with all the settings.
    pub fn gate(self) -> Gate {
        Gate::new(Registry::default().with_kind(self))
    }

    /// The body of a test. See [`Gate::assert`].
    #[track_caller]
    pub fn assert(self) {
        self.gate().assert();
    }

    fn domain(&self) -> &Domain {
        self.domain.get_or_init(|| {
            let Generator { make, extremes } = &self.generator;
            let random = (0..1_000).map(|index| {
                make(
                    &entropy(0, "domain", index, DEFAULT_ENTROPY_BYTES),
                    &Scope::default().at(index),
                )
            });
            let samples = random.chain(extremes()).map(|case| to_value(&case)).collect_vec();
            Domain::of(&samples.iter().collect_vec())
        })
    }
}

impl<C: Data, F: Data> From<Property<C, F>> for AnyKind {
    fn from(property: Property<C, F>) -> Self {
        Self::new(Definition::new(property.name, Closures(property)))
    }
}

struct Closures<C, F>(Property<C, F>);

impl<C: Data, F: Data> Law for Closures<C, F> {
    fn generate(&self, bytes: &[u8], scope: &Scope) -> Result<Box<dyn AnyData>, Error> {
        Ok(Box::new((self.0.generator.make)(bytes, scope)))
    }

    fn parse_case(&self, text: &str) -> Result<Box<dyn AnyData>, Invalid> {
        Ok(Box::new(json::parse_text::<C>(text)?))
    }

    fn parse_frame(&self, text: &str) -> Result<Frame, Invalid> {
        json::parse_text::<F>(text).map(Frame::new)
    }

    fn unpack_frame(&self, word: &str) -> Option<Result<Frame, Invalid>> {
        packing::unpack::<F>(word).map(Frame::new).map(Ok)
    }

    fn validate(&self, case: &Case) -> Result<(), Invalid> {
        (self.0.validate)(case.typed())
    }

    fn reference<'a>(&'a self, case: &'a Case, _: &'a mut dyn Observer) -> Frames<'a> {
        Box::new([Frame::new((self.0.reference)(case.typed()))].into_iter())
    }

    fn scratch(&self) -> Box<dyn Any + Send> {
        (self.0.scratch)()
    }

    fn engine<'a>(&'a self, scratch: &'a mut dyn Any, case: &'a Case) -> Frames<'a> {
        Box::new([Frame::new((self.0.engine)(scratch, case.typed()))].into_iter())
    }

    fn agree(&self, case: &Case, reference: &Frame, engine: &Frame) -> Result<(), Disagreement> {
        (self.0.agree)(case.typed(), reference.typed(), engine.typed())
    }

    fn size(&self, case: &Case) -> Size {
        structural_size(case.typed::<C>())
    }

    fn pass_names(&self) -> Vec<&'static str> {
        structural_passes::<C>().iter().map(|pass| pass.name).collect()
    }

    fn moves<'a>(
        &'a self,
        case: &'a Case,
        pass: usize,
        site: Site,
        from: usize,
    ) -> Moves<'a, Case> {
        let outliers = |case: &C| self.0.domain().outliers(&to_value(case));
        // A failing case may be one that the samples have missed.
        let allowed = outliers(case.typed());
        let moves = (structural_passes::<C>()[pass].moves)(case.typed(), site).skip(from);
        // A move that is left out still takes up its position.
        let within =
            move |moved| if outliers(&moved) <= allowed { case.with(moved) } else { case.clone() };
        Box::new(moves.map(within))
    }
}
