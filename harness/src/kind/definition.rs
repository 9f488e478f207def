//! The one definition of a kind, with its types forgotten so that the rest of the core is not generic.
//!
//! The trait [`Kind`](crate::Kind), a [`Property`](crate::Property) and a program's own kinds each
//! start from [`Definition::new`], and fill in what they know.

use std::any::{Any, TypeId};
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use twinstep_observe::limits::Invalid;
use twinstep_observe::{Bearing, Boundary, Event, Observer, Question, Rule};

use super::agreement::Disagreement;
use super::case::{Case, Frame, Frames};
use super::finite::FiniteDomain;
use super::game::kind::Simulated;
use super::law::{Recorded, Schemas, Twin};
use super::numbering::Numbering;
use super::recipe::{Recipe, Supply};
use super::scene::{Shape, Stage};
use super::scope::Scope;
use super::tagging;
use crate::base::error::Error;
use crate::base::json::{self, Fields, exact};
use crate::base::panic::Panic;
use crate::edit::data::{AnyData, Data, same};
use crate::edit::draws::Unstructured;
use crate::edit::moves::{Moves, Pass, Site, Size, structural_passes, structural_size};

pub const DEFAULT_CASES: u64 = 2_000;

/// A kind of case, whatever its types. Make one [of](Self::of) a [`Kind`](crate::Kind), or from a
/// [`Property`](crate::Property). Cloning it is cheap.
#[derive(Clone)]
pub struct AnyKind(Arc<Definition>);

/// A function that may hold a user's closure.
macro_rules! hook {
    ($($signature:tt)*) => { Box<dyn $($signature)* + Send + Sync> };
}

pub type Boxed = Box<dyn AnyData>;
pub type Scratch = Box<dyn Any + Send>;
/// The reference's only frame, and the engine's.
pub type Answers = [Result<Frame, Panic>; 2];
type Unequal = hook!(Fn(&mut Unstructured, &Scope, &dyn Fn()) -> Option<Answers>);

/// Fields are documented under the same names in [`Kind`](crate::Kind). Each function is only ever
/// given cases and frames of its own kind.
pub struct Definition {
    pub(crate) name: &'static str,
    /// The type that implements [`Kind`](crate::Kind) for it, if one does.
    pub(crate) implementor: Option<TypeId>,
    /// Whether a program has brought it, so that it has no reference or engine in this process.
    pub(crate) is_foreign: bool,
    /// If its cases are games, they are played in place of its `reference` and `engine`.
    pub(crate) simulated: Option<Simulated>,
    pub(crate) framed: bool,
    pub(crate) has_points: bool,
    pub(crate) cases: u64,
    pub(crate) rules: Numbering<Rule>,
    pub(crate) boundaries: Numbering<Boundary>,
    pub(crate) floors: &'static [(&'static Rule, u64)],
    pub(crate) labels: Vec<Label>,
    pub(crate) bounds: &'static [(&'static str, &'static str)],
    pub(crate) choices: &'static [(&'static str, &'static [&'static str])],
    pub(crate) examples: &'static [(&'static str, &'static str)],
    /// The name and the mistake of each canary.
    pub(crate) canaries: Vec<(&'static str, &'static str)>,
    pub(crate) domains: fn() -> Vec<FiniteDomain<Case>>,
    pub(crate) schemas: fn() -> Option<Schemas>,

    pub(crate) generate: hook!(Fn(&mut Unstructured, &Scope) -> Result<Boxed, Error>),
    pub(crate) echo: fn(&mut Unstructured, &dyn AnyData, &Scope) -> Option<Boxed>,
    pub(crate) twin: fn(&dyn AnyData) -> Option<Twin<Boxed>>,
    /// A frame of the case as its twin would have it.
    pub(crate) mirror: fn(&Case, &Frame) -> Frame,
    pub(crate) validate: hook!(Fn(&Case) -> Result<(), Invalid>),
    pub(crate) fits: fn(&Case, &Scope) -> bool,
    pub(crate) work: fn(&Case) -> u64,

    pub(crate) parse_case: fn(&str) -> Result<Boxed, Invalid>,
    /// Reads a frame, and validates it.
    pub(crate) parse_frame: fn(&str) -> Result<Frame, Invalid>,
    pub(crate) recorded: fn(&Case, &str) -> Result<Recorded<Frame>, Invalid>,

    pub(crate) reference: hook!(for<'a> Fn(&'a Case, &'a mut dyn Observer) -> Frames<'a>),
    pub(crate) scratch: fn() -> Scratch,
    pub(crate) engine: hook!(for<'a> Fn(&'a mut dyn Any, &'a Case) -> Frames<'a>),
    /// The case as the named canaries read it.
    pub(crate) misread: fn(&Case, &[String]) -> Case,
    pub(crate) agree: hook!(Fn(&Case, &Frame, &Frame) -> Result<(), Disagreement>),

    /// Generates a case and gives both answers, unless they are equal. It says when the engine begins.
    /// Only a kind that is no more than those three functions has it.
    pub(crate) unequal: Option<Unequal>,
    pub(crate) editing: hook!(Fn(&Case) -> Editing),
    /// Whether the first case may be edited into the second, which is valid.
    pub(crate) admits: hook!(Fn(&Case, &Case) -> bool),
    pub(crate) size: fn(&Case) -> Size,
    pub(crate) passes: fn() -> Vec<&'static str>,
    /// The moves of a pass from a position on.
    pub(crate) moves: for<'a> fn(&'a Case, usize, Site, usize) -> Moves<'a, Case>,

    pub(crate) steps: fn(&Case, usize) -> Vec<Case>,
    pub(crate) unit_at: fn(&Case, &Frame, usize) -> Option<u64>,
    pub(crate) explain: fn(&Case, usize, [&Frame; 2]) -> Vec<String>,
    pub(crate) bearing: fn(&Case, Question, Event) -> Bearing,
    pub(crate) draw_stage: fn(&Case) -> Option<Stage>,
    pub(crate) draw_frame: fn(&Case, &Frame) -> Vec<Shape>,
}

/// What says which cases are valid, and so what shrinking and mutation edit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Editing {
    /// The kind says it, so the case's value is edited.
    Value,
    /// Only the generator knows, so its draws are.
    Draws,
    /// The generator is another library's, and the draws are steps of that library's shrinker.
    Steps,
}

/// A sort of case that a run counts.
pub struct Label {
    pub name: String,
    /// The least share of a check's cases that must have it.
    pub share: f64,
    pub applies: hook!(Fn(&Case) -> bool),
}

impl Definition {
    /// A kind with cases `C` and frames `F`, which has no answers yet, and the default for all else.
    pub(crate) fn new<C: Data, F: Data>(
        name: &'static str,
        generate: impl Fn(&mut Unstructured, &Scope) -> Result<C, Error> + Send + Sync + 'static,
    ) -> Self {
        Self {
            name,
            implementor: None,
            is_foreign: false,
            simulated: None,
            framed: false,
            has_points: false,
            cases: DEFAULT_CASES,
            rules: Numbering::of_rules(&[]),
            boundaries: Numbering::of_boundaries(&[]),
            floors: &[],
            labels: Vec::new(),
            bounds: &[],
            choices: &[],
            examples: &[],
            canaries: Vec::new(),
            domains: Vec::new,
            schemas: || None,
            generate: Box::new(move |u, scope| Ok(Box::new(generate(u, scope)?))),
            echo: |_, _, _| None,
            twin: |_| None,
            mirror: |_, frame| frame.clone(),
            validate: Box::new(|_| Ok(())),
            fits: |_, _| true,
            work: |_| 0,
            parse_case: |text| Ok(Box::new(json::parse_whole::<C>(text)?)),
            parse_frame: |text| json::parse_text::<F>(text).map(Frame::new),
            recorded: |case, _| Err(no_recordings(case.kind_name())),
            reference: Box::new(|_, _| Box::new(std::iter::empty())),
            scratch: || Box::new(()),
            engine: Box::new(|_, _| Box::new(std::iter::empty())),
            misread: |case, _| case.clone(),
            agree: Box::new(|_, ours, theirs| {
                Disagreement::unless(same::<F>(ours.typed(), theirs.typed()))
            }),
            unequal: None,
            editing: Box::new(|_| Editing::Draws),
            admits: Box::new(|_, _| true),
            size: |case| structural_size(case.typed::<C>()),
            passes: || names(structural_passes::<C>()),
            moves: |case, pass, site, from| {
                moves_of(&structural_passes::<C>()[pass], case, site, from)
            },
            steps: |_, _| Vec::new(),
            unit_at: |_, _, _| None,
            explain: |_, _, _| Vec::new(),
            bearing: |_, question, _| unknown_bearing(question),
            draw_stage: |_| None,
            draw_frame: |_, _| Vec::new(),
        }
    }
}

pub fn names<C>(passes: Vec<Pass<C>>) -> Vec<&'static str> {
    passes.iter().map(|pass| pass.name).collect()
}

pub fn moves_of<'a, C: Data>(
    pass: &Pass<C>,
    case: &'a Case,
    site: Site,
    from: usize,
) -> Moves<'a, Case> {
    Box::new((pass.moves)(case.typed(), site).skip(from).map(|moved| case.with(moved)))
}

/// Where the law does not say, any step of the field's own frame may matter.
pub fn unknown_bearing(question: Question) -> Bearing {
    if question.is_frame_before { Bearing::Aside } else { Bearing::Possible }
}

pub fn no_recordings(kind: &str) -> Invalid {
    Invalid::new("", format!("the kind `{kind}` has no recordings"))
}

#[doc(hidden)]
impl Deref for AnyKind {
    type Target = Definition;

    fn deref(&self) -> &Definition {
        &self.0
    }
}

impl fmt::Debug for AnyKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl AnyKind {
    pub(crate) fn new(definition: Definition) -> Self {
        Self(Arc::new(definition))
    }

    /// Whether its reference reports anything of how it works.
    pub(crate) fn has_rules(&self) -> bool {
        !self.rules.listed.is_empty() || !self.boundaries.listed.is_empty()
    }

    /// A case or a frame as JSON, with the keys of its maps in order. A law with rules has long
    /// outcomes and types made for them, and is spared the sorting.
    pub(crate) fn canonical_json(&self, data: &dyn AnyData) -> String {
        let json = data.to_json();
        if self.has_rules() || !json.contains('{') {
            return json;
        }
        let mut value = data.to_value();
        value.sort_all_objects();
        value.to_string()
    }

    /// The case that its generator makes of a fuzzer's `bytes`, unless it discards that.
    pub(crate) fn decode(&self, bytes: &[u8]) -> Result<Option<Case>, Error> {
        let supply = Supply::Bytes(bytes.to_vec());
        Recipe { supply, scope: Scope::default(), relative: None }.make(self, false)
    }

    /// Case `index` of `seed`.
    pub(crate) fn seeded(&self, seed: u64, index: u64, scope: &Scope) -> Result<Case, Error> {
        let supply = Supply::Seeded { seed, index };
        let made = Recipe { supply, scope: scope.at(index), relative: None }.make(self, false)?;
        made.ok_or_else(|| {
            Error::Unverified(format!("{}: its generator discards nearly every case", self.name))
        })
    }

    /// The JSON of its cases or outcomes as a file has it.
    pub(crate) fn as_filed(&self, json: String) -> String {
        if self.is_foreign { exact::to_file(&json).into_owned() } else { json }
    }

    /// Reads and validates a case from its fields, less those of the harness.
    pub(crate) fn read_case(
        &self,
        fields: &Fields,
        recipe: Option<Recipe>,
    ) -> Result<Case, Invalid> {
        let case = Case::made(self, (self.parse_case)(&tagging::untagged(fields)?)?, recipe, 0);
        case.validate().map(|()| case)
    }
}
