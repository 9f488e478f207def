//! Cases and frames of any kind.

use std::any::Any;
use std::cell::LazyCell;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use twinstep_observe::Observer;
use twinstep_observe::limits::Invalid;

use super::agreement::Disagreement;
use super::definition::{AnyKind, Boxed};
use super::law::Twin;
use super::origin::Relative;
use super::recipe::{ECHO, Recipe};
use super::scope::Scope;
use super::tagging::{tagged_line, tagged_value};
use crate::base::json::path;
use crate::base::panic::catch;
use crate::edit::data::{AnyData, Data};
use crate::edit::draws::Unstructured;

/// A case of any kind. Cloning it is cheap.
#[derive(Clone)]
pub struct Case(Arc<Made>);

struct Made {
    kind: AnyKind,
    data: Boxed,
    recipe: Option<Recipe>,
    /// How many cases its generator discarded before it.
    discards: u64,
}

impl Case {
    pub(crate) fn of_kind(kind: &AnyKind, data: Boxed) -> Self {
        Self::made(kind, data, None, 0)
    }

    pub(crate) fn made(kind: &AnyKind, data: Boxed, recipe: Option<Recipe>, discards: u64) -> Self {
        Self(Arc::new(Made { kind: kind.clone(), data, recipe, discards }))
    }

    pub(crate) fn recipe(&self) -> Option<&Recipe> {
        self.0.recipe.as_ref()
    }

    pub(crate) fn discards(&self) -> u64 {
        self.0.discards
    }

    fn relative(&self, relative: Relative, data: Boxed) -> Self {
        let own = self.recipe().filter(|recipe| recipe.relative.is_none());
        Self::made(
            self.kind(),
            data,
            own.map(|it| Recipe { relative: Some(relative), ..it.clone() }),
            0,
        )
    }

    /// What follows it where it is case `index` of `seed`, if anything does.
    pub(crate) fn echo(&self, seed: u64, index: u64, scope: &Scope) -> Option<Self> {
        let echo =
            (self.kind().echo)(&mut Unstructured::seeded(seed, ECHO, index), self.data(), scope);
        Some(self.relative(Relative::Echo, echo?))
    }

    /// Another case of the same kind.
    pub(crate) fn with(&self, data: impl Data) -> Self {
        Self::of_kind(self.kind(), Box::new(data))
    }

    /// The typed case, if it is a `T`.
    pub fn value<T: Data>(&self) -> Option<&T> {
        self.data().get()
    }

    /// The typed case, for its own kind.
    pub(crate) fn typed<T: Data>(&self) -> &T {
        self.value().expect("a case has its kind's type")
    }

    pub(crate) fn data(&self) -> &dyn AnyData {
        &*self.0.data
    }

    /// Its kind.
    pub fn kind(&self) -> &AnyKind {
        &self.0.kind
    }

    /// The name of its kind.
    pub fn kind_name(&self) -> &'static str {
        self.kind().name
    }

    /// The case as one line of JSON, as the protocol sends it.
    pub fn to_json(&self) -> String {
        tagged_line(self.kind_name(), &self.data().to_json())
    }

    /// The case as a JSON object, `kind` first.
    pub fn to_value(&self) -> Value {
        tagged_value(self.kind_name(), self.data().to_value())
    }

    /// The same text for every equal case, even one that holds a hashed map.
    pub(crate) fn canonical_json(&self) -> String {
        self.kind().canonical_json(self.data()) + self.kind_name()
    }

    /// Whether both are clones of one case.
    pub(crate) fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn validate(&self) -> Result<(), Invalid> {
        (self.kind().validate)(self)
    }

    pub(crate) fn fits(&self, scope: &Scope) -> bool {
        (self.kind().fits)(self, scope)
    }

    pub(crate) fn work(&self) -> u64 {
        (self.kind().work)(self)
    }

    pub(crate) fn twin(&self) -> Option<Twin<Self>> {
        let Twin { case, exact } = (self.kind().twin)(self.data())?;
        Some(Twin { case: self.relative(Relative::Twin, case), exact })
    }

    /// The case, and then its twin if it has one.
    pub(crate) fn and_twin(&self) -> impl Iterator<Item = Self> + use<> {
        [self.clone()].into_iter().chain(self.twin().map(|twin| twin.case))
    }

    /// The outcome of the kind's own reference.
    pub(crate) fn reference<'a>(&'a self, observer: &'a mut dyn Observer) -> Frames<'a> {
        lazily(move || (self.kind().reference)(self, observer))
    }

    /// Like [`reference`](Self::reference), with no one observing.
    pub(crate) fn outcome(&self) -> Frames<'_> {
        self.reference(nobody())
    }

    /// The outcome of the kind's own engine.
    pub(crate) fn engine<'a>(&'a self, scratch: &'a mut dyn Any) -> Frames<'a> {
        lazily(move || (self.kind().engine)(scratch, self))
    }

    /// Whether two frames of this case agree. Nothing else decides that.
    pub(crate) fn agree(&self, reference: &Frame, engine: &Frame) -> Result<(), Disagreement> {
        if reference.is_untyped() || engine.is_untyped() {
            return Disagreement::unless(path::same(&reference.to_value(), &engine.to_value()));
        }
        // A wrong frame may hold an index that is out of range, say.
        catch(|| (self.kind().agree)(self, reference, engine)).unwrap_or_else(|panic| {
            let why = format!("comparing them panicked at {}: {}", panic.place, panic.message);
            Err(Disagreement::somewhere().because(why))
        })
    }
}

impl PartialEq for Case {
    fn eq(&self, other: &Self) -> bool {
        self.canonical_json() == other.canonical_json()
    }
}

impl fmt::Debug for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.to_json())
    }
}

/// An outcome, worked out as it is read.
pub type Frames<'a> = Box<dyn Iterator<Item = Frame> + 'a>;

/// Puts off `start` until the first frame is wanted, so that all of a side's work, and so any
/// panic, happens in `next`.
fn lazily<'a>(start: impl FnOnce() -> Frames<'a> + 'a) -> Frames<'a> {
    let mut frames = LazyCell::new(start);
    Box::new(std::iter::from_fn(move || frames.next()))
}

/// The observer that does not listen.
pub(crate) fn nobody<'a>() -> &'a mut dyn Observer {
    // A box of nothing is no allocation, so nothing leaks.
    Box::leak(Box::new(()))
}

/// A frame of any kind. Cloning it is cheap.
#[derive(Clone)]
pub struct Frame(Arc<dyn AnyData>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
struct Untyped(Value);

impl Frame {
    /// Forgets the type of a frame.
    pub fn new(frame: impl Data) -> Self {
        Self(Arc::new(frame))
    }

    /// A frame that its kind's type cannot hold: one with only some of the fields, say.
    pub(crate) fn untyped(frame: Value) -> Self {
        Self::new(Untyped(frame))
    }

    /// Whether it must be kept from its kind's own functions.
    pub(crate) fn is_untyped(&self) -> bool {
        self.value::<Untyped>().is_some()
    }

    /// The typed frame, if it is a `T`.
    pub fn value<T: Data>(&self) -> Option<&T> {
        self.0.get()
    }

    /// The typed frame, for the kind that it answers.
    pub(crate) fn typed<T: Data>(&self) -> &T {
        self.value().unwrap_or_else(|| panic!("the frame is no `{}`", std::any::type_name::<T>()))
    }

    pub(crate) fn data(&self) -> &dyn AnyData {
        &*self.0
    }

    /// The frame of the same type that this JSON holds, if it holds one.
    pub(crate) fn sibling(&self, value: &Value) -> Option<Self> {
        self.0.sibling(value).map(|data| Self(data.into()))
    }

    /// The frame as JSON.
    pub fn to_value(&self) -> Value {
        self.0.to_value()
    }

    /// The frame as one line of JSON.
    pub fn to_json(&self) -> String {
        self.0.to_json()
    }
}

impl fmt::Debug for Frame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.to_json())
    }
}
