//! Filling in a definition from closures.

use std::marker::PhantomData;
use std::sync::Arc;

use twinstep_observe::limits::Invalid;

use super::generator::Generator;
use super::isolation;
use crate::base::panic::catch;
use crate::edit::data::Data;
use crate::kind::agreement::Disagreement;
use crate::kind::case::{Case, Frame};
use crate::kind::definition::{AnyKind, Definition, Editing, Label};
use crate::kind::registry::Registry;
use crate::runs::gate::Gate;

/// How many cases in a row may be discarded.
const MAX_DISCARDS: u64 = 10_000;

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
    pub(super) definition: Definition,
    is_isolated: bool,
    types: PhantomData<fn(C) -> F>,
}

impl<C: Data, F: Data> Property<C, F> {
    /// `name` is the `kind` of its case files. Give each property its own, in lower case with hyphens.
    pub fn new(
        name: &str,
        generator: Generator<C>,
        reference: impl Fn(&C) -> F + Send + Sync + 'static,
        engine: impl Fn(&C) -> F + Send + Sync + 'static,
    ) -> Self {
        let (make, sides) = (generator.make.clone(), Arc::new((reference, engine)));
        let (ours, theirs) = (sides.clone(), sides.clone());
        let mut property = Self::with_scratch(
            name,
            generator,
            move |case| ours.0(case),
            move |(): &mut (), case| theirs.1(case),
        );
        property.definition.unequal = Some(Box::new(move |u, scope, engine_begins| {
            let case = make(u, scope);
            let ours = catch(|| sides.0(&case));
            engine_begins();
            match [ours, catch(|| sides.1(&case))] {
                [Ok(ours), Ok(theirs)] if catch(|| ours == theirs).unwrap_or(false) => None,
                answers => Some(answers.map(|answer| answer.map(Frame::new))),
            }
        }));
        property
    }

    /// Like [`new`](Self::new), for an engine that keeps an `S` from case to case. A failure that
    /// needs stale state is saved with the cases that leave it.
    pub fn with_scratch<S: Default + Send + 'static>(
        name: &str,
        Generator { make, editing }: Generator<C>,
        reference: impl Fn(&C) -> F + Send + Sync + 'static,
        engine: impl Fn(&mut S, &C) -> F + Send + Sync + 'static,
    ) -> Self {
        let only = |outcome: F| Box::new(std::iter::once(Frame::new(outcome)));
        let definition = Definition {
            reference: Box::new(move |case, _| only(reference(case.typed()))),
            scratch: || Box::new(S::default()),
            engine: Box::new(move |scratch, case| {
                only(engine(scratch.downcast_mut().expect("scratch is kept by kind"), case.typed()))
            }),
            editing: Box::new(move |_| editing),
            ..Definition::new::<C, F>(name.to_owned().leak(), move |u, scope| Ok(make(u, scope)))
        };
        Self { definition, is_isolated: false, types: PhantomData }
    }

    /// The outcomes agree if `agree(case, reference, engine)` is true. The harness finds the field to blame.
    pub fn agree_if(self, agree: impl Fn(&C, &F, &F) -> bool + Send + Sync + 'static) -> Self {
        self.agree(move |case, ours, theirs| Disagreement::unless(agree(case, ours, theirs)))
    }

    /// See [`Kind::agree`](crate::Kind::agree).
    pub fn agree(
        mut self,
        agree: impl Fn(&C, &F, &F) -> Result<(), Disagreement> + Send + Sync + 'static,
    ) -> Self {
        self.definition.unequal = None;
        self.definition.agree =
            Box::new(move |case, ours, theirs| agree(case.typed(), ours.typed(), theirs.typed()));
        self
    }

    /// States all that a case must be, which every generated case must then be. Shrinking and mutation
    /// edit its value and keep to nothing else, so they can go where the generator does not.
    pub fn valid_if(mut self, is_valid: impl Fn(&C) -> bool + Send + Sync + 'static) -> Self {
        self.definition.editing = Box::new(|_| Editing::Value);
        self.refusing(move |case| !is_valid(case), "the property's `valid_if` is false")
    }

    /// Generates another case in place of each for which this is true. Neither side gets such a case.
    /// The run fails after 10,000 in a row.
    pub fn discard_if(mut self, is_unwanted: impl Fn(&C) -> bool + Send + Sync + 'static) -> Self {
        let (generate, is_unwanted) = (self.definition.generate, Arc::new(is_unwanted));
        let is_discarded = is_unwanted.clone();
        self.definition.generate = Box::new(move |u, scope| {
            loop {
                let case = generate(u, scope)?;
                let is_wanted = !case.get().is_some_and(&*is_discarded);
                if is_wanted || !u.is_random() || u.discards >= MAX_DISCARDS {
                    // An edited case is refused as invalid, and its shrinker goes on.
                    u.is_rejected |= !is_wanted && (u.is_random() || u.bytes_left().is_some());
                    return Ok(case);
                }
                u.discards += 1;
                u.record.iter_mut().for_each(Vec::clear);
            }
        });
        self.refusing(move |case| is_unwanted(case), "the property's `discard_if` is true")
    }

    fn refusing(
        mut self,
        is_refused: impl Fn(&C) -> bool + Send + Sync + 'static,
        why: &'static str,
    ) -> Self {
        self.definition.unequal = None;
        let validate = self.definition.validate;
        self.definition.validate = Box::new(move |case| {
            validate(case)?;
            if is_refused(case.typed()) { Err(Invalid::new("", why)) } else { Ok(()) }
        });
        self
    }

    /// Counts the cases for which `applies` is true, for the [statistics](Gate::statistics).
    pub fn label(self, name: &str, applies: impl Fn(&C) -> bool + Send + Sync + 'static) -> Self {
        self.require(name, 0.0, applies)
    }

    /// Like [`label`](Self::label). A check does not pass unless at least this `share` of its cases have it.
    /// A campaign mutates its cases, so it is not held to that.
    ///
    /// # Panics
    /// If the share is not from 0 to 1, or the name is another label's.
    #[track_caller]
    pub fn require(
        mut self,
        name: &str,
        share: f64,
        applies: impl Fn(&C) -> bool + Send + Sync + 'static,
    ) -> Self {
        assert!((0.0..=1.0).contains(&share), "the share of `{name}` is {share}, expected 0 to 1");
        self.definition.unequal = None;
        let labels = &mut self.definition.labels;
        assert!(labels.iter().all(|it| it.name != name), "two labels are named `{name}`");
        let applies = Box::new(move |case: &Case| applies(case.typed()));
        labels.push(Label { name: name.to_owned(), share, applies });
        self
    }

    /// Has [`gate`](Self::gate) and [`assert`](Self::assert) run the engine in a child process, so that a
    /// hang, an abort, a stack overflow or a failed allocation is shrunk like any other failure.
    ///
    /// The child runs the same test as far as that call, so the test must get there the same way each time,
    /// and on its own thread.
    pub fn isolated(self) -> Self {
        Self { is_isolated: true, ..self }
    }

    /// The gate for it, with all the settings.
    pub fn gate(self) -> Gate {
        let is_isolated = self.is_isolated;
        let gate = Gate::new(Registry::default().with_kind(self));
        if is_isolated { isolation::isolate(gate) } else { gate }
    }

    /// The body of a test. See [`Gate::assert`].
    #[track_caller]
    pub fn assert(self) {
        self.gate().assert();
    }
}

impl<C: Data, F: Data> From<Property<C, F>> for AnyKind {
    fn from(property: Property<C, F>) -> Self {
        Self::new(property.definition)
    }
}
