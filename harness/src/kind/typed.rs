//! Filling in a definition from an implementation of [`Kind`].

use std::any::TypeId;
use std::cell::Cell;
use std::collections::BTreeMap;

use super::case::{Case, Frame};
use super::definition::{AnyKind, Definition, Editing, moves_of, names};
use super::law::{Kind, Twin};
use super::numbering::Numbering;
use crate::base::json;
use crate::base::lock::Mutex;

thread_local! {
    /// Set by the defaults of [`Kind`] that the harness must tell from a kind's own functions.
    pub static IS_DEFAULT: Cell<bool> = const { Cell::new(false) };
}

fn is_own<T>(call: impl FnOnce() -> T) -> bool {
    IS_DEFAULT.set(false);
    call();
    !IS_DEFAULT.get()
}

impl AnyKind {
    /// The kind `K`.
    pub fn of<K: Kind>() -> Self {
        static MADE: Mutex<BTreeMap<TypeId, AnyKind>> = Mutex::new(BTreeMap::new());
        MADE.lock().entry(TypeId::of::<K>()).or_insert_with(|| Self::new(definition::<K>())).clone()
    }
}

impl Case {
    /// Forgets the type of a case of kind `K`.
    pub fn new<K: Kind>(case: K::Case) -> Self {
        Self::of_kind(&AnyKind::of::<K>(), Box::new(case))
    }

    /// The typed case, if this is of kind `K`.
    pub fn get<K: Kind>(&self) -> Option<&K::Case> {
        (self.kind().implementor == Some(TypeId::of::<K>())).then(|| self.typed())
    }
}

fn definition<K: Kind>() -> Definition {
    Definition {
        implementor: Some(TypeId::of::<K>()),
        framed: K::FRAMED,
        has_points: K::POINTS,
        cases: K::CASES,
        rules: Numbering::of_rules(K::RULES),
        boundaries: Numbering::of_boundaries(K::BOUNDARIES),
        floors: K::FLOORS,
        bounds: K::BOUNDS,
        choices: K::CHOICES,
        examples: K::EXAMPLES,
        canaries: K::CANARIES.iter().map(|canary| (canary.name, canary.mistake)).collect(),
        domains: || K::domains().into_iter().map(|domain| domain.map(Case::new::<K>)).collect(),
        schemas: K::schemas,
        echo: |u, case, scope| Some(Box::new(K::echo(u, case.get()?, scope)?)),
        twin: |case| {
            let twin = (K::TWINS?.of_case)(case.get()?)?;
            Some(Twin { case: Box::new(twin.case), exact: twin.exact })
        },
        mirror: |case, frame| {
            Frame::new((K::TWINS.expect("the case has a twin").of_frame)(
                case.typed(),
                frame.typed(),
            ))
        },
        validate: Box::new(|case| K::validate(case.typed())),
        fits: |case, scope| K::fits(case.typed(), scope),
        work: |case| K::work(case.typed()),
        parse_frame: |text| {
            let frame = json::parse_text(text)?;
            K::validate_frame(&frame).map(|()| Frame::new(frame))
        },
        recorded: |case, observed| {
            let recorded = K::recorded(case.typed(), observed)?;
            Ok(Box::new(move |number, frame| Frame::new(recorded(number, frame.typed()))))
        },
        reference: Box::new(|case, observer| {
            Box::new(K::reference(case.typed(), observer).into_iter().map(Frame::new))
        }),
        scratch: || Box::new(K::Scratch::default()),
        engine: Box::new(|scratch, case| {
            let scratch = scratch.downcast_mut().expect("scratch is kept by kind");
            Box::new(K::engine(scratch, case.typed()).into_iter().map(Frame::new))
        }),
        misread: |case, names| {
            let mut misread = case.typed::<K::Case>().clone();
            let named = K::CANARIES.iter().filter(|it| names.iter().any(|name| name == it.name));
            named.for_each(|canary| (canary.misread)(&mut misread));
            case.with(misread)
        },
        agree: Box::new(|case, ours, theirs| K::agree(case.typed(), ours.typed(), theirs.typed())),
        editing: Box::new(|case| match is_own(|| K::validate(case.typed())) || is_own(K::passes) {
            true => Editing::Value,
            false => Editing::Draws,
        }),
        size: |case| K::size(case.typed()),
        passes: || names(K::passes()),
        moves: |case, pass, site, from| moves_of(&K::passes()[pass], case, site, from),
        steps: |case, frame| K::steps(case.typed(), frame),
        unit_at: |case, frame, position| K::unit_at(case.typed(), frame.typed(), position),
        explain: |case, number, [ours, theirs]| {
            K::explain(case.typed(), number, ours.typed(), theirs.typed())
        },
        bearing: |case, question, step| K::bearing(case.typed(), question, step),
        draw_stage: |case| K::draw_stage(case.typed()),
        draw_frame: |case, frame| K::draw_frame(case.typed(), frame.typed()),
        ..Definition::new::<_, K::Frame>(K::NAME, |u, scope| Ok(K::generate(u, scope)))
    }
}
