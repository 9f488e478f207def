//! The one place where a [`Kind`]'s types are forgotten, so that the rest of the core is not generic.

use std::any::Any;
use std::marker::PhantomData;

use arbitrary::Unstructured;
use serde::Serialize;
use serde_json::value::RawValue;
use twinstep_observe::limits::Invalid;
use twinstep_observe::{Boundary, Observer, Rule};

use super::case::{Case, Frame, Frames};
use super::generate::{Scope, entropy};
use super::kind::{Kind, Recorded, Schemas, Twin};
use super::moves::{Moves, Site, Size};
use super::scene::{Shape, Stage};
use crate::base::json::{self, Fields};

/// A kind, by reference.
pub(crate) type KindRef = &'static AnyKind;

/// What a [`Kind`] offers before there is a case.
pub(crate) struct AnyKind {
    pub name: &'static str,
    pub framed: bool,
    pub cases: u64,
    pub entropy_bytes: usize,
    pub rules: &'static [&'static Rule],
    pub boundaries: &'static [&'static Boundary],
    pub floors: &'static [(&'static Rule, u64)],
    pub examples: &'static [(&'static str, &'static str)],
    /// The name and the mistake of each canary.
    pub canaries: fn() -> Vec<(&'static str, &'static str)>,
    pub passes: fn() -> Vec<&'static str>,
    pub schemas: fn() -> Option<Schemas>,
    pub scratch: fn() -> Box<dyn Any + Send>,
    pub decode: fn(&[u8], &Scope) -> Case,
    /// Reads and validates a case from its fields, less `kind`, `format` and `note`.
    pub parse_case: fn(Fields) -> Result<Case, Invalid>,
    pub parse_frame: fn(&RawValue) -> Result<Frame, Invalid>,
}

impl AnyKind {
    pub fn of<K: Kind>() -> KindRef {
        Table::<K>::KIND
    }

    /// Case `index` of `seed`.
    pub fn seeded(&self, seed: u64, index: u64, scope: &Scope) -> Case {
        (self.decode)(&entropy(seed, self.name, index, self.entropy_bytes), &scope.at(index))
    }
}

struct Table<K>(PhantomData<K>);

impl<K: Kind> Table<K> {
    const KIND: KindRef = &AnyKind {
        name: K::NAME,
        framed: K::FRAMED,
        cases: K::CASES,
        entropy_bytes: K::ENTROPY_BYTES,
        rules: K::RULES,
        boundaries: K::BOUNDARIES,
        floors: K::FLOORS,
        examples: K::EXAMPLES,
        canaries: || K::CANARIES.iter().map(|canary| (canary.name, canary.mistake)).collect(),
        passes: || K::passes().iter().map(|pass| pass.name).collect(),
        schemas: K::schemas,
        scratch: || Box::new(K::Scratch::default()),
        decode: |bytes, scope| Case::new::<K>(K::generate(&mut Unstructured::new(bytes), scope)),
        parse_case: |fields| {
            let case = json::parse_fields(&fields)?;
            K::validate(&case)?;
            Ok(Case::new::<K>(case))
        },
        parse_frame: |text| {
            let frame = json::parse_data(text)?;
            K::validate_frame(&frame)?;
            Ok(Frame::new(frame))
        },
    };
}

/// What a [`Kind`] offers for one case. Its methods are documented there.
pub(crate) trait AnyCase: Any + Send + Sync {
    fn kind(&self) -> KindRef;
    fn to_json(&self) -> String;
    fn validate(&self) -> Result<(), Invalid>;
    fn recorded(&self, observed: &str) -> Result<Recorded<Frame>, Invalid>;
    fn fits(&self, scope: &Scope) -> bool;
    fn work(&self) -> u64;
    fn reference<'a>(&'a self, observer: &'a mut dyn Observer) -> Frames<'a>;
    fn engine<'a>(&'a self, scratch: &'a mut dyn Any) -> Frames<'a>;
    /// The case as the named canaries read it.
    fn misread(&self, canaries: &[String]) -> Case;
    fn twin(&self) -> Option<Twin<Case>>;
    /// A frame of this case as its twin would have it. Only for a case that has a twin.
    fn mirror(&self, frame: &Frame) -> Frame;
    /// A hash of a frame. Only for a kind that has twins.
    fn digest(&self, frame: &Frame) -> u64;
    fn size(&self) -> Size;
    /// The moves of a pass from position `from` on.
    fn moves(&self, pass: usize, site: Site, from: usize) -> Moves<'_, Case>;
    fn steps(&self, frame: usize) -> Vec<Case>;
    fn unit_at(&self, frame: &Frame, position: usize) -> Option<u64>;
    fn explain(&self, frame: usize, reference: &Frame, engine: &Frame) -> Vec<String>;
    fn draw_stage(&self) -> Option<Stage>;
    fn draw_frame(&self, frame: &Frame) -> Vec<Shape>;
}

pub(crate) struct Typed<K: Kind>(pub K::Case);

#[derive(Serialize)]
struct Tagged<'a, C> {
    kind: &'static str,
    #[serde(flatten)]
    case: &'a C,
}

impl<K: Kind> AnyCase for Typed<K> {
    fn kind(&self) -> KindRef {
        AnyKind::of::<K>()
    }

    fn to_json(&self) -> String {
        json::to_line(&Tagged { kind: K::NAME, case: &self.0 })
    }

    fn validate(&self) -> Result<(), Invalid> {
        K::validate(&self.0)
    }

    fn recorded(&self, observed: &str) -> Result<Recorded<Frame>, Invalid> {
        let recorded = K::recorded(&self.0, observed)?;
        Ok(Box::new(move |number, frame| Frame::new(recorded(number, frame.get()))))
    }

    fn fits(&self, scope: &Scope) -> bool {
        K::fits(&self.0, scope)
    }

    fn work(&self) -> u64 {
        K::work(&self.0)
    }

    fn reference<'a>(&'a self, observer: &'a mut dyn Observer) -> Frames<'a> {
        Box::new(K::reference(&self.0, observer).into_iter().map(Frame::new))
    }

    fn engine<'a>(&'a self, scratch: &'a mut dyn Any) -> Frames<'a> {
        let scratch = scratch.downcast_mut().expect("scratch is kept by kind");
        Box::new(K::engine(scratch, &self.0).into_iter().map(Frame::new))
    }

    fn misread(&self, canaries: &[String]) -> Case {
        let mut case = self.0.clone();
        for canary in K::CANARIES.iter().filter(|c| canaries.iter().any(|name| name == c.name)) {
            (canary.misread)(&mut case);
        }
        Case::new::<K>(case)
    }

    fn twin(&self) -> Option<Twin<Case>> {
        let Twin { case, exact } = (K::TWINS?.of_case)(&self.0)?;
        Some(Twin { case: Case::new::<K>(case), exact })
    }

    fn mirror(&self, frame: &Frame) -> Frame {
        Frame::new((K::TWINS.expect("the case has a twin").of_frame)(&self.0, frame.get()))
    }

    fn digest(&self, frame: &Frame) -> u64 {
        (K::TWINS.expect("the kind has twins").digest)(frame.get())
    }

    fn size(&self) -> Size {
        K::size(&self.0)
    }

    fn moves(&self, pass: usize, site: Site, from: usize) -> Moves<'_, Case> {
        Box::new((K::passes()[pass].moves)(&self.0, site).skip(from).map(Case::new::<K>))
    }

    fn steps(&self, frame: usize) -> Vec<Case> {
        K::steps(&self.0, frame)
    }

    fn unit_at(&self, frame: &Frame, position: usize) -> Option<u64> {
        K::unit_at(&self.0, frame.get(), position)
    }

    fn explain(&self, frame: usize, reference: &Frame, engine: &Frame) -> Vec<String> {
        K::explain(&self.0, frame, reference.get(), engine.get())
    }

    fn draw_stage(&self) -> Option<Stage> {
        K::draw_stage(&self.0)
    }

    fn draw_frame(&self, frame: &Frame) -> Vec<Shape> {
        K::draw_frame(&self.0, frame.get())
    }
}
