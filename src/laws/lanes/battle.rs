//! The kind `battle`.

use crate::Unstructured;
use itertools::iproduct;
use pathfinding::directed::bfs::bfs_reach;
use twinstep_reference::lanes::battle::{self, Action, Case, Frame};
use twinstep_reference::lanes::limits::MAX_BODIES;
use twinstep_reference::lanes::{Building, Cell, WaterRule, boundaries, cell_of, rules};
use twinstep_reference::limits::{Invalid, counted};
use twinstep_reference::observe::{Bearing, Boundary, Event, Observer, Question, Rule};

use super::layout::{self, Layout};
use super::{
    Contact, Route, adapter, bearing, canaries, choices, draw, explain, generate, shrink, twin,
};
use crate::moves::{Pass, Size};
use crate::scene::{Shape, Stage};
use crate::{Canary, Kind, Recorded, Schemas, Scope, Twins};

/// A scripted battle, compared tick by tick.
#[derive(Clone, Copy, Debug)]
pub struct Battle;

impl Kind for Battle {
    const NAME: &'static str = "battle";

    type Case = Case;
    type Frame = Frame;
    type Scratch = adapter::Scratch;

    const FRAMED: bool = true;
    const CASES: u64 = 2_000;
    const POINTS: bool = true;
    const BOUNDS: &'static [(&'static str, &'static str)] = crate::laws::bounds::BOUNDS;
    const RULES: &'static [&'static Rule] = rules::BATTLE;
    const BOUNDARIES: &'static [&'static Boundary] = boundaries::BATTLE;
    const CHOICES: &'static [(&'static str, &'static [&'static str])] =
        &choices::with(&choices::MOVER);
    const TWINS: Option<Twins<Self>> = Some(Twins::new(twin::of_battle, twin::of_battle_frame));
    const CANARIES: &'static [Canary<Case>] = canaries::BATTLE;
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("bridge-battle", include_str!("examples/bridge-battle.json"))];

    fn generate(u: &mut Unstructured, scope: &Scope) -> Case {
        generate::battle(u, scope)
    }

    fn echo(u: &mut Unstructured, case: &Case, scope: &Scope) -> Option<Case> {
        generate::echo::of_battle(u, case, scope)
    }

    fn reference<'a>(
        case: &'a Case,
        observer: &'a mut dyn Observer,
    ) -> impl IntoIterator<Item = Frame> {
        battle::run(case, observer)
    }

    fn engine<'a>(
        scratch: &'a mut Self::Scratch,
        case: &'a Case,
    ) -> impl IntoIterator<Item = Frame> {
        adapter::battle(scratch, case)
    }

    fn validate(case: &Case) -> Result<(), Invalid> {
        case.validate()
    }

    fn validate_frame(frame: &Frame) -> Result<(), Invalid> {
        counted("", frame.len(), "units", MAX_BODIES)
    }

    fn recorded(case: &Case, observed: &str) -> Result<Recorded<Frame>, Invalid> {
        super::observed::recorded(case, observed)
    }

    fn fits(case: &Case, scope: &Scope) -> bool {
        let has_movers = case.script.iter().all(|event| match &event.action {
            Action::Unit(unit) => choices::unit_fits(unit, scope),
            _ => true,
        });
        has_movers && layout::fits(case, case.rules, spawns(case), scope)
    }

    fn work(case: &Case) -> u64 {
        let units = case.script.iter().filter(|event| matches!(event.action, Action::Unit(_)));
        let (units, search) = (units.count() as u64, 8 * case.cells() as u64);
        // A unit plans at once, and then seldom more than once in 32 ticks. But a request that
        // fails searches all that it can reach, and is made again in every tick.
        let searching = if may_strand_a_walker(case) { search } else { search / 32 };
        units * search + case.ticks as u64 * (1 + units) * (searching + 2 * spawns(case) as u64)
    }

    fn passes() -> Vec<Pass<Case>> {
        shrink::battle::passes()
    }

    fn size(case: &Case) -> Size {
        shrink::battle::size(case)
    }

    fn steps(case: &Case, frame: usize) -> Vec<crate::Case> {
        let Some(parts) = battle::parts(case, frame as i64) else { return Vec::new() };
        let routes = parts.routes.into_iter().map(crate::Case::new::<Route>);
        routes.chain([crate::Case::new::<Contact>(parts.contact)]).collect()
    }

    fn unit_at(_: &Case, frame: &Frame, position: usize) -> Option<u64> {
        frame.get(position)?.id.try_into().ok()
    }

    fn explain(_: &Case, _: usize, reference: &Frame, engine: &Frame) -> Vec<String> {
        explain::battle(reference, engine)
    }

    fn bearing(_: &Case, question: Question, step: Event) -> Bearing {
        bearing::of(question, step)
    }

    fn draw_stage(case: &Case) -> Option<Stage> {
        Some(draw::battle_stage(case))
    }

    fn draw_frame(case: &Case, frame: &Frame) -> Vec<Shape> {
        draw::battle(case, frame)
    }

    fn schemas() -> Option<Schemas> {
        Some(Schemas::of::<Self>())
    }
}

fn spawns(case: &Case) -> usize {
    case.script.iter().filter(|event| event.action.is_spawn()).count()
}

/// Whether water is a wall, and either parts the land or has something standing in it.
fn may_strand_a_walker(case: &Case) -> bool {
    let board = &case.board;
    let is_dry = |cell: &Cell| board.has_cell(*cell) && !board.is_water(*cell);
    let stands_in_water = |event: &battle::Event| match &event.action {
        Action::Unit(battle::Unit { pos, .. }) | Action::Building(Building { pos, .. }) => {
            board.is_water(cell_of(*pos))
        }
        _ => false,
    };
    let around = |&[col, row]: &Cell| {
        iproduct!(-1..=1, -1..=1).map(move |(dc, dr)| [col + dc, row + dr]).filter(is_dry)
    };
    let dry = || board.cells().filter(is_dry);
    let is_parted = || dry().next().is_some_and(|it| bfs_reach(it, around).count() < dry().count());
    case.rules.water == WaterRule::Wall && (case.script.iter().any(stands_in_water) || is_parted())
}
