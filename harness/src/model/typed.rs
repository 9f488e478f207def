//! Making a run-time kind of a [`Kind`].

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::sync::{Mutex, PoisonError};

use arbitrary::Unstructured;
use twinstep_observe::limits::Invalid;
use twinstep_observe::{Bearing, Event, Observer, Question};

use super::agreement::Disagreement;
use super::any_kind::{AnyKind, Definition};
use super::case::{Case, Frame, Frames};
use super::data::AnyData;
use super::finite::FiniteDomain;
use super::generate::Scope;
use super::kind::{Kind, Recorded, Schemas, Twin};
use super::law::Law;
use super::moves::{Moves, Site, Size};
use super::numbering::Numbering;
use super::scene::{Shape, Stage};
use crate::base::error::Error;
use crate::base::{json, packing};

impl AnyKind {
    /// The kind `K`.
    pub fn of<K: Kind>() -> Self {
        static MADE: Mutex<BTreeMap<TypeId, AnyKind>> = Mutex::new(BTreeMap::new());
        let make = || {
            Self::new(Definition {
                framed: K::FRAMED,
                cases: K::CASES,
                entropy_bytes: K::ENTROPY_BYTES,
                rules: Numbering::of_rules(K::RULES),
                boundaries: Numbering::of_boundaries(K::BOUNDARIES),
                floors: K::FLOORS,
                choices: K::CHOICES,
                examples: K::EXAMPLES,
                canaries: K::CANARIES.iter().map(|canary| (canary.name, canary.mistake)).collect(),
                ..Definition::new(K::NAME, Typed::<K>(PhantomData))
            })
        };
        let mut made = MADE.lock().unwrap_or_else(PoisonError::into_inner);
        made.entry(TypeId::of::<K>()).or_insert_with(make).clone()
    }
}

impl Case {
    /// Forgets the type of a case of kind `K`.
    pub fn new<K: Kind>(case: K::Case) -> Self {
        Self::of_kind(&AnyKind::of::<K>(), Box::new(case))
    }

    /// The typed case, if this is of kind `K`.
    pub fn get<K: Kind>(&self) -> Option<&K::Case> {
        let law: &dyn Any = &*self.kind().law;
        law.is::<Typed<K>>().then(|| self.typed())
    }
}

struct Typed<K>(PhantomData<fn() -> K>);

impl<K: Kind> Law for Typed<K> {
    fn generate(&self, bytes: &[u8], scope: &Scope) -> Result<Box<dyn AnyData>, Error> {
        Ok(Box::new(K::generate(&mut Unstructured::new(bytes), scope)))
    }

    fn parse_case(&self, text: &str) -> Result<Box<dyn AnyData>, Invalid> {
        Ok(Box::new(json::parse_text::<K::Case>(text)?))
    }

    fn parse_frame(&self, text: &str) -> Result<Frame, Invalid> {
        let frame = json::parse_text(text)?;
        K::validate_frame(&frame).map(|()| Frame::new(frame))
    }

    fn unpack_frame(&self, word: &str) -> Option<Result<Frame, Invalid>> {
        packing::unpack(word).map(|frame| K::validate_frame(&frame).map(|()| Frame::new(frame)))
    }

    fn validate(&self, case: &Case) -> Result<(), Invalid> {
        K::validate(case.typed())
    }

    fn reference<'a>(&'a self, case: &'a Case, observer: &'a mut dyn Observer) -> Frames<'a> {
        Box::new(K::reference(case.typed(), observer).into_iter().map(Frame::new))
    }

    fn scratch(&self) -> Box<dyn Any + Send> {
        Box::new(K::Scratch::default())
    }

    fn engine<'a>(&'a self, scratch: &'a mut dyn Any, case: &'a Case) -> Frames<'a> {
        let scratch = scratch.downcast_mut().expect("scratch is kept by kind");
        Box::new(K::engine(scratch, case.typed()).into_iter().map(Frame::new))
    }

    fn agree(&self, case: &Case, reference: &Frame, engine: &Frame) -> Result<(), Disagreement> {
        K::agree(case.typed(), reference.typed(), engine.typed())
    }

    fn size(&self, case: &Case) -> Size {
        K::size(case.typed())
    }

    fn pass_names(&self) -> Vec<&'static str> {
        K::passes().iter().map(|pass| pass.name).collect()
    }

    fn moves<'a>(
        &'a self,
        case: &'a Case,
        pass: usize,
        site: Site,
        from: usize,
    ) -> Moves<'a, Case> {
        Box::new(
            (K::passes()[pass].moves)(case.typed(), site).skip(from).map(|moved| case.with(moved)),
        )
    }

    fn recorded(&self, case: &Case, observed: &str) -> Result<Recorded<Frame>, Invalid> {
        let recorded = K::recorded(case.typed(), observed)?;
        Ok(Box::new(move |number, frame| Frame::new(recorded(number, frame.typed()))))
    }

    fn fits(&self, case: &Case, scope: &Scope) -> bool {
        K::fits(case.typed(), scope)
    }

    fn work(&self, case: &Case) -> u64 {
        K::work(case.typed())
    }

    fn misread(&self, case: &Case, canaries: &[String]) -> Case {
        let mut misread = case.typed::<K::Case>().clone();
        for canary in K::CANARIES.iter().filter(|c| canaries.iter().any(|name| name == c.name)) {
            (canary.misread)(&mut misread);
        }
        case.with(misread)
    }

    fn echo(&self, bytes: &[u8], case: &Case, scope: &Scope) -> Option<Case> {
        K::echo(&mut Unstructured::new(bytes), case.typed(), scope).map(|echo| case.with(echo))
    }

    fn twin(&self, case: &Case) -> Option<Twin<Case>> {
        let twin = (K::TWINS?.of_case)(case.typed())?;
        Some(Twin { case: case.with(twin.case), exact: twin.exact })
    }

    fn mirror(&self, case: &Case, frame: &Frame) -> Frame {
        Frame::new((K::TWINS.expect("the case has a twin").of_frame)(case.typed(), frame.typed()))
    }

    fn steps(&self, case: &Case, frame: usize) -> Vec<Case> {
        K::steps(case.typed(), frame)
    }

    fn unit_at(&self, case: &Case, frame: &Frame, position: usize) -> Option<u64> {
        K::unit_at(case.typed(), frame.typed(), position)
    }

    fn explain(&self, case: &Case, number: usize, [reference, engine]: [&Frame; 2]) -> Vec<String> {
        K::explain(case.typed(), number, reference.typed(), engine.typed())
    }

    fn bearing(&self, case: &Case, question: Question, step: Event) -> Bearing {
        K::bearing(case.typed(), question, step)
    }

    fn draw_stage(&self, case: &Case) -> Option<Stage> {
        K::draw_stage(case.typed())
    }

    fn draw_frame(&self, case: &Case, frame: &Frame) -> Vec<Shape> {
        K::draw_frame(case.typed(), frame.typed())
    }

    fn domains(&self) -> Vec<FiniteDomain<Case>> {
        K::domains().into_iter().map(|domain| domain.map(Case::new::<K>)).collect()
    }

    fn schemas(&self) -> Option<Schemas> {
        K::schemas()
    }
}
