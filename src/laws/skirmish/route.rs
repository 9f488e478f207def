//! The kind `skirmish-route`.

use twinstep_reference::skirmish::{self, Arena, RouteCase, RouteOutcome, rules};

use super::{
    BODY_ROUTING, FAT_ROCKS, adapter, bearing, cells, fatten, generate, request_work, show, shrink,
};
use crate::laws::bounds::Bounded;
use crate::moves::{Pass, Size};
use crate::scene::{Shape, Stage};
use crate::{
    Bearing, Boundary, Canary, Event, Invalid, Kind, Observer, Question, Rule, Schemas, Scope,
    Unstructured,
};

/// One route request in an arena: its cells, the number expanded, and the corners kept.
#[derive(Clone, Copy, Debug)]
pub struct SkirmishRoute;

impl Kind for SkirmishRoute {
    const NAME: &'static str = "skirmish-route";
    const CASES: u64 = 5_000;
    const POINTS: bool = true;
    const BOUNDS: &'static [(&'static str, &'static str)] = crate::laws::bounds::BOUNDS;
    const RULES: &'static [&'static Rule] = rules::ROUTE_RULES;
    const BOUNDARIES: &'static [&'static Boundary] = rules::ROUTE_BOUNDARIES;
    const FLOORS: &'static [(&'static Rule, u64)] = &[
        (&rules::PULLED, 50),
        (&rules::PULL_BLOCKED, 20),
        (&rules::CLOSE_BY_INDEX, 10),
        (&rules::WEIGHTED, 5),
        (&rules::HARD_TAKEN, 5),
    ];
    const CHOICES: &'static [(&'static str, &'static [&'static str])] = &[BODY_ROUTING.choice()];
    const CANARIES: &'static [Canary<RouteCase>] = &[Canary {
        name: FAT_ROCKS.0,
        mistake: FAT_ROCKS.1,
        misread: |case| fatten(&mut case.rocks, case.arena),
    }];
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("own-crowd", include_str!("examples/own-crowd.json"))];

    type Case = RouteCase;
    type Frame = RouteOutcome;
    type Scratch = adapter::Scratch;

    fn generate(u: &mut Unstructured, scope: &Scope) -> RouteCase {
        generate::route(u, scope)
    }

    fn echo(u: &mut Unstructured, case: &RouteCase, scope: &Scope) -> Option<RouteCase> {
        generate::vary::echo_of_route(u, case, scope)
    }

    fn reference<'a>(
        case: &'a RouteCase,
        observer: &'a mut dyn Observer,
    ) -> impl IntoIterator<Item = RouteOutcome> {
        [skirmish::route(case, observer)]
    }

    fn engine<'a>(
        scratch: &'a mut Self::Scratch,
        case: &'a RouteCase,
    ) -> impl IntoIterator<Item = RouteOutcome> {
        [adapter::route(scratch, case)]
    }

    fn validate(case: &RouteCase) -> Result<(), Invalid> {
        case.validate()
    }

    fn fits(case: &RouteCase, scope: &Scope) -> bool {
        let bodies = case.rocks.len() + case.friends.len() + case.foes.len();
        let standard = case.arena == Arena::default() && !case.body_routing;
        scope.holds(bodies, cells(case.arena) as usize)
            && BODY_ROUTING.fits(case.body_routing, scope)
            && (standard || !scope.standard_only())
    }

    fn work(case: &RouteCase) -> u64 {
        request_work(case.arena, case.rocks.len() + case.friends.len())
    }

    fn passes() -> Vec<Pass<RouteCase>> {
        shrink::route_passes()
    }

    fn size(case: &RouteCase) -> Size {
        shrink::route_size(case)
    }

    fn explain(
        case: &RouteCase,
        _: usize,
        reference: &RouteOutcome,
        engine: &RouteOutcome,
    ) -> Vec<String> {
        show::explain_route(case, reference, engine)
    }

    fn bearing(_: &RouteCase, _: Question, step: Event) -> Bearing {
        bearing::of_route(step)
    }

    fn draw_stage(case: &RouteCase) -> Option<Stage> {
        Some(show::route_stage(case))
    }

    fn draw_frame(case: &RouteCase, outcome: &RouteOutcome) -> Vec<Shape> {
        show::route(case, outcome)
    }

    fn schemas() -> Option<Schemas> {
        Some(Schemas::of::<Self>())
    }
}
