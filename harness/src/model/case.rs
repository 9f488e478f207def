//! Cases and frames of any kind.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use serde_json::Value;

use super::any_kind::{AnyCase, KindRef, Typed};
use super::kind::{Data, Kind};
use crate::base::json;

/// A case of any kind. Cloning it is cheap.
#[derive(Clone)]
pub struct Case(Arc<dyn AnyCase>);

impl Case {
    /// Forgets the type of a case of kind `K`.
    pub fn new<K: Kind>(case: K::Case) -> Self {
        Self(Arc::new(Typed::<K>(case)))
    }

    /// The typed case, if this is of kind `K`.
    pub fn get<K: Kind>(&self) -> Option<&K::Case> {
        let any: &dyn Any = &*self.0;
        any.downcast_ref::<Typed<K>>().map(|typed| &typed.0)
    }

    /// The name of its kind.
    pub fn kind_name(&self) -> &'static str {
        self.kind().name
    }

    /// The case as one line of JSON, as the protocol sends it.
    pub fn to_json(&self) -> String {
        self.0.to_json()
    }

    /// The case as a JSON object, `kind` first.
    pub fn to_value(&self) -> Value {
        serde_json::from_str(&self.to_json()).expect("a case's own JSON is well formed")
    }

    pub(crate) fn kind(&self) -> KindRef {
        self.0.kind()
    }

    /// Whether both are clones of one case.
    pub(crate) fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// What the case's kind can do with it.
    pub(crate) fn law(&self) -> &dyn AnyCase {
        &*self.0
    }
}

impl fmt::Debug for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.to_json())
    }
}

/// An outcome, worked out as it is read.
pub(crate) type Frames<'a> = Box<dyn Iterator<Item = Frame> + 'a>;

/// A frame of any kind.
#[derive(Clone)]
pub(crate) struct Frame(Arc<dyn AnyFrame>);

impl Frame {
    pub fn new(frame: impl Data) -> Self {
        Self(Arc::new(frame))
    }

    /// The typed frame. Frames only ever meet the kind that made them.
    pub fn get<T: Data>(&self) -> &T {
        let any: &dyn Any = &*self.0;
        any.downcast_ref().expect("a frame is of its case's kind")
    }

    pub fn to_value(&self) -> Value {
        self.0.to_value()
    }

    pub fn to_json(&self) -> String {
        self.0.to_json()
    }
}

impl PartialEq for Frame {
    fn eq(&self, other: &Self) -> bool {
        self.0.equals(other)
    }
}

impl fmt::Debug for Frame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.to_json())
    }
}

trait AnyFrame: Any + Send + Sync {
    fn equals(&self, other: &Frame) -> bool;
    fn to_value(&self) -> Value;
    fn to_json(&self) -> String;
}

impl<T: Data> AnyFrame for T {
    fn equals(&self, other: &Frame) -> bool {
        self == other.get::<T>()
    }

    fn to_value(&self) -> Value {
        json::to_value(self)
    }

    fn to_json(&self) -> String {
        json::to_line(self)
    }
}
