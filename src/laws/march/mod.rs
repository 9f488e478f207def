//! The kind `march`, of `docs/laws/march.md`, and its outside judge.

mod adapter;
mod bearing;
mod generate;
mod moving_ai;
mod show;
mod shrink;
mod vary;

pub use moving_ai::MovingAi;
use twinstep_reference::march::{self, Case, Costs, Outcome, Surface, limit, rules};

use crate::laws::bounds::Bounded;
use crate::laws::setting::Setting;
use crate::moves::{Pass, Size};
use crate::scene::{Shape, Stage};
use crate::{
    Bearing, Boundary, Canary, Event, Invalid, Kind, Observer, Question, Rule, Schemas, Scope,
    Unstructured,
};

const SURFACE: Setting<Surface> = Setting {
    name: "surface",
    values: &[Surface::Squad, Surface::Base],
    spellings: &["squad", "base"],
};

/// One long route over a region, its clock and its file.
#[derive(Clone, Copy, Debug)]
pub struct March;

impl Kind for March {
    const NAME: &'static str = "march";
    const CASES: u64 = 4_000;
    const POINTS: bool = true;
    const BOUNDS: &'static [(&'static str, &'static str)] = crate::laws::bounds::BOUNDS;
    const RULES: &'static [&'static Rule] = rules::RULES;
    const BOUNDARIES: &'static [&'static Boundary] = rules::BOUNDARIES;
    const FLOORS: &'static [(&'static Rule, u64)] =
        &[(&rules::DIAGONAL, 30), (&rules::TIE, 10), (&rules::CORNER, 10), (&rules::BETWEEN, 20)];
    const CHOICES: &'static [(&'static str, &'static [&'static str])] = &[SURFACE.choice()];
    const CANARIES: &'static [Canary<Case>] = &[Canary {
        name: "late-clock",
        mistake: "the file is placed a microsecond late",
        misread: |case| case.times_us.iter_mut().for_each(|at| *at = limit::TIME_US.min(*at + 1)),
    }];
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("mountain-pass", include_str!("examples/mountain-pass.json"))];

    type Case = Case;
    type Frame = Outcome;
    type Scratch = adapter::Scratch;

    fn generate(u: &mut Unstructured, scope: &Scope) -> Case {
        generate::march(u, scope)
    }

    fn echo(u: &mut Unstructured, case: &Case, scope: &Scope) -> Option<Case> {
        vary::echo(u, case, scope)
    }

    fn reference<'a>(
        case: &'a Case,
        observer: &'a mut dyn Observer,
    ) -> impl IntoIterator<Item = Outcome> {
        [march::run(case, observer)]
    }

    fn engine<'a>(
        scratch: &'a mut Self::Scratch,
        case: &'a Case,
    ) -> impl IntoIterator<Item = Outcome> {
        [adapter::march(scratch, case)]
    }

    fn validate(case: &Case) -> Result<(), Invalid> {
        case.validate()
    }

    fn fits(case: &Case, scope: &Scope) -> bool {
        let standard = case.costs == Costs::default() && case.surface == Surface::Squad;
        scope.holds(case.members as usize, cells(case) as usize)
            && SURFACE.fits(case.surface, scope)
            && (standard || !scope.standard_only())
    }

    fn work(case: &Case) -> u64 {
        cells(case) * (100 + case.times_us.len() as u64 / 4)
    }

    fn passes() -> Vec<Pass<Case>> {
        shrink::passes()
    }

    fn size(case: &Case) -> Size {
        shrink::size(case)
    }

    fn explain(case: &Case, _: usize, reference: &Outcome, engine: &Outcome) -> Vec<String> {
        show::explain(case, reference, engine)
    }

    fn bearing(case: &Case, question: Question, step: Event) -> Bearing {
        bearing::of(case, question, step)
    }

    fn draw_stage(case: &Case) -> Option<Stage> {
        Some(show::stage(case))
    }

    fn draw_frame(case: &Case, outcome: &Outcome) -> Vec<Shape> {
        show::outcome(case, outcome)
    }

    fn schemas() -> Option<Schemas> {
        Some(Schemas::of::<Self>())
    }
}

fn cells(case: &Case) -> u64 {
    let [cols, rows] = case.size();
    (cols * rows) as u64
}
