//! The kind `route`.

use twinstep_reference::lanes::route::{self, Case, Outcome};
use twinstep_reference::lanes::{Mover, boundaries, rules};

use super::layout::{self, Layout};
use super::{canaries, choices, twin};
use crate::laws::lanes::generate::domains;
use crate::laws::lanes::show::{bearing, draw, explain};
use crate::laws::lanes::{adapter, generate, shrink};
use crate::moves::{Pass, Size};
use crate::scene::{Shape, Stage};
use crate::{
    Bearing, Boundary, Canary, Event, FiniteDomain, Invalid, Kind, Observer, Question, Rule,
    Schemas, Scope, Twins, Unstructured,
};

/// One route request: the goal cell and the node list.
#[derive(Clone, Copy, Debug)]
pub struct Route;

impl Kind for Route {
    const NAME: &'static str = "route";

    type Case = Case;
    type Frame = Outcome;
    type Scratch = adapter::Scratch;

    const CASES: u64 = 10_000;
    const POINTS: bool = true;
    const BOUNDS: &'static [(&'static str, &'static str)] = crate::laws::bounds::BOUNDS;
    const RULES: &'static [&'static Rule] = rules::ROUTE;
    const BOUNDARIES: &'static [&'static Boundary] = boundaries::ROUTE;
    const CHOICES: &'static [(&'static str, &'static [&'static str])] =
        &choices::with(&choices::MOVER);
    const TWINS: Option<Twins<Self>> = Some(Twins::new(twin::of_route, twin::of_route_outcome));
    const CANARIES: &'static [Canary<Case>] = canaries::ROUTE;
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("knight-route", include_str!("../examples/knight-route.json"))];

    fn generate(u: &mut Unstructured, scope: &Scope) -> Case {
        generate::route(u, scope)
    }

    fn echo(u: &mut Unstructured, case: &Case, scope: &Scope) -> Option<Case> {
        generate::echo::of_route(u, case, scope)
    }

    fn reference<'a>(
        case: &'a Case,
        observer: &'a mut dyn Observer,
    ) -> impl IntoIterator<Item = Outcome> {
        [route::run(case, observer)]
    }

    fn engine<'a>(
        scratch: &'a mut Self::Scratch,
        case: &'a Case,
    ) -> impl IntoIterator<Item = Outcome> {
        [adapter::route(scratch, case)]
    }

    fn validate(case: &Case) -> Result<(), Invalid> {
        case.validate()
    }

    fn fits(case: &Case, scope: &Scope) -> bool {
        let has = |mover| choices::MOVER.fits(mover, scope);
        has(case.mover)
            && (!case.target_flies || has(Mover::Flyer))
            && layout::fits(case, case.rules, case.buildings.len(), scope)
    }

    fn work(case: &Case) -> u64 {
        (case.cells() * (8 + case.buildings.len())) as u64
    }

    fn passes() -> Vec<Pass<Case>> {
        shrink::route::passes()
    }

    fn size(case: &Case) -> Size {
        shrink::size(case)
    }

    fn explain(case: &Case, _: usize, reference: &Outcome, engine: &Outcome) -> Vec<String> {
        explain::route(case, reference, engine)
    }

    fn bearing(_: &Case, question: Question, step: Event) -> Bearing {
        bearing::of(question, step)
    }

    fn draw_stage(case: &Case) -> Option<Stage> {
        Some(draw::route_stage(case))
    }

    fn draw_frame(case: &Case, frame: &Outcome) -> Vec<Shape> {
        draw::route(case, frame)
    }

    fn domains() -> Vec<FiniteDomain<Case>> {
        vec![domains::routes()]
    }

    fn schemas() -> Option<Schemas> {
        Some(Schemas::of::<Self>())
    }
}
