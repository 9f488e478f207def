//! The kind `skirmish`.

use twinstep_reference::skirmish::{Arena, FightCase, Frame, limit, rules};

use super::{
    BODY_ROUTING, FAT_ROCKS, STEERING_ONLY, SkirmishRoute, adapter, bearing, cells, fatten,
    generate, request_work, show, shrink, timing,
};
use crate::laws::bounds::Bounded;
use crate::limits::{Invalid, counted};
use crate::moves::{Pass, Size};
use crate::scene::{Shape, Stage};
use crate::{
    Bearing, Boundary, Canary, Case, Event, Kind, Observer, Question, Rule, Schemas, Scope,
    Unstructured,
};

/// A scripted fight: each tick's positions, corners and parked flags.
#[derive(Clone, Copy, Debug)]
pub struct Skirmish;

impl Kind for Skirmish {
    const NAME: &'static str = "skirmish";
    const FRAMED: bool = true;
    const CASES: u64 = 2_000;
    const POINTS: bool = true;
    const BOUNDS: &'static [(&'static str, &'static str)] = crate::laws::bounds::BOUNDS;
    const RULES: &'static [&'static Rule] = rules::FIGHT_RULES;
    const BOUNDARIES: &'static [&'static Boundary] = &timing::BOUNDARIES;
    const FLOORS: &'static [(&'static Rule, u64)] = &[
        (&rules::SHARE, 30),
        (&rules::SHIFTED, 15),
        (&rules::PASSED, 15),
        (&rules::PARKED, 20),
        (&rules::RESUMED, 5),
    ];
    const CHOICES: &'static [(&'static str, &'static [&'static str])] =
        &[BODY_ROUTING.choice(), STEERING_ONLY.choice()];
    const CANARIES: &'static [Canary<FightCase>] = &[Canary {
        name: FAT_ROCKS.0,
        mistake: FAT_ROCKS.1,
        misread: |case| fatten(&mut case.rocks, case.arena),
    }];
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("shut-gate", include_str!("examples/shut-gate.json"))];

    type Case = FightCase;
    type Frame = Frame;
    type Scratch = adapter::Scratch;

    fn generate(u: &mut Unstructured, scope: &Scope) -> FightCase {
        generate::fight(u, scope)
    }

    fn echo(u: &mut Unstructured, case: &FightCase, scope: &Scope) -> Option<FightCase> {
        generate::vary::echo_of_fight(u, case, scope)
    }

    fn reference<'a>(
        case: &'a FightCase,
        observer: &'a mut dyn Observer,
    ) -> impl IntoIterator<Item = Frame> {
        timing::frames(case, observer)
    }

    fn engine<'a>(
        scratch: &'a mut Self::Scratch,
        case: &'a FightCase,
    ) -> impl IntoIterator<Item = Frame> {
        adapter::fight(scratch, case)
    }

    fn validate(case: &FightCase) -> Result<(), Invalid> {
        case.validate()
    }

    fn validate_frame(frame: &Frame) -> Result<(), Invalid> {
        counted("", frame.len(), "units", limit::THINGS)
    }

    fn fits(case: &FightCase, scope: &Scope) -> bool {
        let bodies = case.rocks.len() + case.barriers.len() + case.units.len();
        let standard = case.arena == Arena::default() && !case.body_routing && !case.steering_only;
        scope.holds(bodies, cells(case.arena) as usize)
            && BODY_ROUTING.fits(case.body_routing, scope)
            && STEERING_ONLY.fits(case.steering_only, scope)
            && (standard || !scope.standard_only())
    }

    fn work(case: &FightCase) -> u64 {
        let things = case.rocks.len() + case.barriers.len() + case.units.len();
        let stays = (case.units.iter())
            .map(|unit| (unit.until.unwrap_or(case.ticks).min(case.ticks) - unit.from).max(0));
        let unit_ticks = stays.sum::<i64>() as u64;
        let requests = unit_ticks / 6 + case.orders.len().min(unit_ticks as usize) as u64;
        let script = case.ticks as u64 * (things + case.orders.len()) as u64;
        script + unit_ticks * things as u64 + requests * request_work(case.arena, things)
    }

    fn passes() -> Vec<Pass<FightCase>> {
        shrink::fight_passes()
    }

    fn size(case: &FightCase) -> Size {
        shrink::fight_size(case)
    }

    fn steps(case: &FightCase, frame: usize) -> Vec<Case> {
        shrink::requests(case, frame).into_iter().map(Case::new::<SkirmishRoute>).collect()
    }

    fn unit_at(_: &FightCase, frame: &Frame, position: usize) -> Option<u64> {
        frame.get(position).map(|unit| unit.id as u64)
    }

    fn explain(case: &FightCase, tick: usize, reference: &Frame, engine: &Frame) -> Vec<String> {
        show::explain_tick(case, tick, reference, engine)
    }

    fn bearing(_: &FightCase, question: Question, step: Event) -> Bearing {
        bearing::of_fight(question, step)
    }

    fn draw_stage(case: &FightCase) -> Option<Stage> {
        Some(show::fight_stage(case))
    }

    fn draw_frame(case: &FightCase, frame: &Frame) -> Vec<Shape> {
        show::tick(case, frame)
    }

    fn schemas() -> Option<Schemas> {
        Some(Schemas::of::<Self>())
    }
}
