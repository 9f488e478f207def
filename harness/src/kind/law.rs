//! The one trait between the harness and a law.

use serde_json::Value;
use twinstep_observe::limits::Invalid;
use twinstep_observe::{Bearing, Boundary, Event, Observer, Question, Rule};

use super::agreement::Disagreement;
use super::case::Case;
use super::definition::{DEFAULT_CASES, no_recordings, unknown_bearing};
use super::finite::FiniteDomain;
use super::scene::{Shape, Stage};
use super::scope::Scope;
use super::typed::IS_DEFAULT;
use crate::edit::data::{Data, same};
use crate::edit::draws::Unstructured;
use crate::edit::moves::{Pass, Size, structural_passes, structural_size};

/// A kind of case: a question, a way to make one up, and two ways to answer it.
///
/// A name, three types and three functions are required. Each further item has a default, and
/// makes the shrinker, the coverage table or the reports better.
pub trait Kind: Sized + 'static {
    /// The `kind` of its case files. Use lower-case letters and hyphens.
    const NAME: &'static str;

    /// One question.
    type Case: Data;
    /// The answer to a one-step case, or one tick of the answer to a longer one.
    type Frame: Data;
    /// What the engine keeps from case to case, so that stale state shows; `()` if nothing.
    type Scratch: Default + Send + 'static;

    /// Makes a valid case from any draws. See [`Draw`](crate::Draw).
    fn generate(u: &mut Unstructured, scope: &Scope) -> Self::Case;

    /// The slow, obvious answer. A one-step kind returns `[frame]`.
    fn reference<'a>(
        case: &'a Self::Case,
        observer: &'a mut dyn Observer,
    ) -> impl IntoIterator<Item = Self::Frame>;

    /// The fast answer.
    fn engine<'a>(
        scratch: &'a mut Self::Scratch,
        case: &'a Self::Case,
    ) -> impl IntoIterator<Item = Self::Frame>;

    /// Whether an outcome is written as `{"frames": […]}`. If not, it is its single frame.
    const FRAMED: bool = false;
    /// How many cases the gate runs by default.
    const CASES: u64 = DEFAULT_CASES;
    /// Whether a list of two numbers in a frame is a point, which reports show and blame whole.
    const POINTS: bool = false;

    /// The rules that the coverage table lists. Each must fire in a full run.
    const RULES: &'static [&'static Rule] = &[];
    /// The boundaries that the coverage table lists. The default run must land on each.
    const BOUNDARIES: &'static [&'static Boundary] = &[];
    /// Rules that must fire in at least this percentage of a full run's cases.
    const FLOORS: &'static [(&'static Rule, u64)] = &[];

    /// The bounds that an engine's greeting, or a flag of `generate`, can put on the cases, each with a
    /// line of help. The generator and [`fits`](Self::fits) ask [`Scope::most`] for one named `max_…`, and
    /// [`Scope::is_set`] for one named `…_only`. Any other is the plural of one of the [choices](Self::CHOICES).
    const BOUNDS: &'static [(&'static str, &'static str)] = &[];

    /// The settings of a case that an engine may have only some values of, each with all its values.
    /// A greeting's `rules` limits them. The generator and [`fits`](Self::fits) ask [`Scope::allows`].
    const CHOICES: &'static [(&'static str, &'static [&'static str])] = &[];

    /// The symmetry of the law, if it has one.
    const TWINS: Option<Twins<Self>> = None;
    /// Deliberately wrong engines, which the gate must reject.
    const CANARIES: &'static [Canary<Self::Case>] = &[];
    /// Cases that are built into the command: a name, and the text of a case file.
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[];

    /// A copy of `case` with one input changed, or `None` for most cases. The engine gets it straight
    /// after `case`, so that a cache whose key lacks that input gives a wrong answer. It must be
    /// valid, and within the scope. A campaign also uses it to mutate the cases that it keeps.
    fn echo(_u: &mut Unstructured, _case: &Self::Case, _scope: &Scope) -> Option<Self::Case> {
        None
    }

    /// Whether the engine's frame is as good as the reference's. By default they must be equal, and
    /// a NaN equals a NaN. Give your own for a tolerance, for ties, or for a list in any order.
    ///
    /// The verdict, the shrinker, the grouping of findings, vectors and twins all follow it. The
    /// engine's frame may hold any values at all, and a panic counts as a disagreement.
    fn agree(
        _case: &Self::Case,
        reference: &Self::Frame,
        engine: &Self::Frame,
    ) -> Result<(), Disagreement> {
        Disagreement::unless(same(reference, engine))
    }

    /// Refuses a case that is outside the law's limits. Every generated case must pass.
    ///
    /// With it, shrinking and mutation edit a case's value, and keep to nothing else. Without it or
    /// [`passes`](Self::passes) they edit the generator's draws, and make only what the generator can.
    fn validate(_case: &Self::Case) -> Result<(), Invalid> {
        IS_DEFAULT.set(true);
        Ok(())
    }

    /// Refuses a frame that no valid case could have, as it is read from a vector or from an
    /// outside engine, before anything is spent on comparing and reporting it.
    fn validate_frame(_frame: &Self::Frame) -> Result<(), Invalid> {
        Ok(())
    }

    /// Reads `observed`, the JSON text of what a recording saw happen in `case`. A recording is
    /// the file `{"case": …, "observed": …}`, and `replay` holds the reference to it.
    fn recorded(_case: &Self::Case, _observed: &str) -> Result<Recorded<Self::Frame>, Invalid> {
        Err(no_recordings(Self::NAME))
    }

    /// Whether an engine with these bounds can take the case. [`Scope::size`] plays no part.
    fn fits(_case: &Self::Case, _scope: &Scope) -> bool {
        true
    }

    /// A rough upper estimate of the reference's work, in steps of its innermost loop. Fuzzers
    /// leave out mutated cases that would take too long.
    fn work(_case: &Self::Case) -> u64 {
        0
    }

    /// The shrinker's passes, boldest first. The default is [`structural_passes`].
    fn passes() -> Vec<Pass<Self::Case>> {
        IS_DEFAULT.set(true);
        structural_passes()
    }

    /// How far from simple a case is. The shrinker takes only moves that make this strictly less.
    fn size(case: &Self::Case) -> Size {
        structural_size(case)
    }

    /// One-step cases, of any kind, that each pose a part of this frame on its own. The shrinker
    /// offers the first that fails too.
    fn steps(_case: &Self::Case, _frame: usize) -> Vec<Case> {
        Vec::new()
    }

    /// The unit, as [`Observer::turn`] names it, that the entry at `position` of the frame's list
    /// is about. An explanation then shows that unit's working alone.
    fn unit_at(_case: &Self::Case, _frame: &Self::Frame, _position: usize) -> Option<u64> {
        None
    }

    /// Lines that say more about how the frames numbered `frame` differ. Put the gist before the
    /// first empty line: a short report stops there. The engine's frame may hold any values at all.
    /// Where the sides are others, such as a log, their names replace the words `reference` and `engine`.
    fn explain(
        _case: &Self::Case,
        _frame: usize,
        _reference: &Self::Frame,
        _engine: &Self::Frame,
    ) -> Vec<String> {
        Vec::new()
    }

    /// What a step of the reference's working has to do with a field that differs. An explanation
    /// asks about each step of that frame and of the one before, and shows those that bear on it.
    fn bearing(_case: &Self::Case, question: Question, _step: Event) -> Bearing {
        unknown_bearing(question)
    }

    /// What a picture of the case shows whatever the outcome: the ground and what is given.
    fn draw_stage(_case: &Self::Case) -> Option<Stage> {
        None
    }

    /// What a picture shows of one side's frame, which may hold any values at all.
    fn draw_frame(_case: &Self::Case, _frame: &Self::Frame) -> Vec<Shape> {
        Vec::new()
    }

    /// Sets of cases that `check --exhaust` compares one and all, where a check only samples.
    fn domains() -> Vec<FiniteDomain<Self::Case>> {
        Vec::new()
    }

    /// JSON Schemas of the case and the frame: `Some(Schemas::of::<Self>())` where both derive
    /// `schemars::JsonSchema`. That needs the feature `schemas`.
    fn schemas() -> Option<Schemas> {
        None
    }
}

/// What a recording saw: given a frame's number and the frame, it gives that frame with each
/// observed value in its place.
pub type Recorded<F> = Box<dyn Fn(usize, &F) -> F + Send + Sync>;

/// A case's mirror image.
#[derive(Clone, Debug)]
pub struct Twin<C> {
    /// The mirrored case.
    pub case: C,
    /// Whether the law promises that its outcome is the mirrored outcome.
    pub exact: bool,
}

/// A symmetry: how to mirror a case, and how to mirror a frame of its outcome.
pub struct Twins<K: Kind> {
    pub(crate) of_case: fn(&K::Case) -> Option<Twin<K::Case>>,
    pub(crate) of_frame: fn(&K::Case, &K::Frame) -> K::Frame,
}

impl<K: Kind> Twins<K> {
    /// `of_case` gives `None` for a case that has no twin. `of_frame` gets the original case.
    pub const fn new(
        of_case: fn(&K::Case) -> Option<Twin<K::Case>>,
        of_frame: fn(&K::Case, &K::Frame) -> K::Frame,
    ) -> Self {
        Self { of_case, of_frame }
    }
}

/// A deliberately wrong engine: the real one, given a misread case.
#[derive(Debug)]
pub struct Canary<C> {
    /// What `--canary` calls it. Kinds that share a mistake share its name.
    pub name: &'static str,
    /// The mistake, in a line.
    pub mistake: &'static str,
    /// Makes the mistake. The case must stay valid.
    pub misread: fn(&mut C),
}

/// The JSON Schemas of a kind's own types.
#[derive(Clone, Debug)]
pub struct Schemas {
    /// That of a case.
    pub case: Value,
    /// That of a frame.
    pub frame: Value,
}

#[cfg(feature = "schemas")]
impl Schemas {
    /// Derives both from the types.
    pub fn of<K: Kind<Case: schemars::JsonSchema, Frame: schemars::JsonSchema>>() -> Self {
        let (case, frame) = (schemars::schema_for!(K::Case), schemars::schema_for!(K::Frame));
        Self { case: case.to_value(), frame: frame.to_value() }
    }
}
