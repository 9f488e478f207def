//! The kinds `battle` and `reloaded-battle`.

use itertools::iproduct;
use pathfinding::directed::bfs::bfs_reach;
use twinstep_reference::lanes::battle::{self, Action, Case, Frame};
use twinstep_reference::lanes::limits::MAX_BODIES;
use twinstep_reference::lanes::{Building, Cell, WaterRule, cell_of, rules};

use super::layout::{self, Layout};
use super::{canaries, choices, twin};
use crate::laws::lanes::show::{bearing, draw, explain};
use crate::laws::lanes::{Contact, Route, adapter, generate, shrink, timing};
use crate::limits::{Invalid, counted};
use crate::moves::{Pass, Size};
use crate::scene::{Shape, Stage};
use crate::{
    Bearing, Boundary, Canary, Event, Kind, Observer, Question, Recorded, Rule, Schemas, Scope,
    Twins, Unstructured,
};

/// A scripted battle, compared tick by tick.
pub type Battle = Scripted<false>;

/// A battle during which the engine saves its state, restores it and goes on.
pub type ReloadedBattle = Scripted<true>;

/// A [`Battle`] or a [`ReloadedBattle`]. To the reference they are the same.
#[derive(Clone, Copy, Debug)]
pub struct Scripted<const RELOADS: bool>;

/// The rules that read state which a frame does not show, and which a save can therefore lose.
const HIDDEN_STATE: &[&Rule] = &[
    &rules::ABSTAIN_LIGHTER,
    &rules::OLD_PATH_STAYS,
    &rules::OLD_PATH_FREED,
    &rules::WALK_ON,
    &rules::STOMP_PAUSE,
    &rules::BUFFS_SEVERAL,
    &rules::KNOCK_ENDS,
    &rules::HOP_LANDS,
    &rules::SURFACES,
];

impl<const RELOADS: bool> Kind for Scripted<RELOADS> {
    const NAME: &'static str = if RELOADS { "reloaded-battle" } else { "battle" };

    type Case = Case;
    type Frame = Frame;
    type Scratch = adapter::Scratch;

    const FRAMED: bool = true;
    const CASES: u64 = if RELOADS { 400 } else { 5_000 };
    const POINTS: bool = true;
    const BOUNDS: &'static [(&'static str, &'static str)] = crate::laws::bounds::BOUNDS;
    const RULES: &'static [&'static Rule] = if RELOADS { HIDDEN_STATE } else { rules::BATTLE };
    const BOUNDARIES: &'static [&'static Boundary] =
        if RELOADS { &[] } else { &timing::BOUNDARIES };
    const CHOICES: &'static [(&'static str, &'static [&'static str])] =
        &choices::with(&choices::MOVER);
    const TWINS: Option<Twins<Self>> = Some(Twins::new(twin::of_battle, twin::of_battle_frame));
    const CANARIES: &'static [Canary<Case>] =
        if RELOADS { canaries::RELOADED } else { canaries::BATTLE };
    const EXAMPLES: &'static [(&'static str, &'static str)] = if RELOADS {
        &[("saved-in-a-hop", include_str!("../examples/saved-in-a-hop.json"))]
    } else {
        &[("bridge-battle", include_str!("../examples/bridge-battle.json"))]
    };

    fn generate(u: &mut Unstructured, scope: &Scope) -> Case {
        if RELOADS { generate::reloaded_battle(u, scope) } else { generate::battle(u, scope) }
    }

    fn echo(u: &mut Unstructured, case: &Case, scope: &Scope) -> Option<Case> {
        if RELOADS { None } else { generate::echo::of_battle(u, case, scope) }
    }

    fn reference<'a>(
        case: &'a Case,
        observer: &'a mut dyn Observer,
    ) -> impl IntoIterator<Item = Frame> {
        timing::frames(case, observer)
    }

    fn engine<'a>(
        scratch: &'a mut Self::Scratch,
        case: &'a Case,
    ) -> impl IntoIterator<Item = Frame> {
        adapter::battle(scratch, case)
    }

    fn validate(case: &Case) -> Result<(), Invalid> {
        if !RELOADS && !case.reloads.is_empty() {
            return Err(Invalid::new("reloads", "only a `reloaded-battle` has reloads"));
        }
        case.validate()
    }

    fn validate_frame(frame: &Frame) -> Result<(), Invalid> {
        counted("", frame.len(), "units", MAX_BODIES)
    }

    fn recorded(case: &Case, observed: &str) -> Result<Recorded<Frame>, Invalid> {
        crate::laws::lanes::logs::observed::recorded(case, observed)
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
        let tick = (1 + units) * (searching + 2 * spawns(case) as u64);
        let saves = case.reloads.len() * (case.cells() + 200 * case.script.len());
        units * search + case.ticks as u64 * tick + saves as u64
    }

    fn passes() -> Vec<Pass<Case>> {
        shrink::battle::passes()
    }

    fn size(case: &Case) -> Size {
        shrink::battle::size(case)
    }

    /// A mistake that has nothing to do with saving shows in the plain battle too.
    fn steps(case: &Case, frame: usize) -> Vec<crate::Case> {
        let mut steps = Vec::new();
        if let Some(parts) = battle::parts(case, frame as i64) {
            steps.extend(parts.routes.into_iter().map(crate::Case::new::<Route>));
            steps.push(crate::Case::new::<Contact>(parts.contact));
        }
        if RELOADS {
            steps.push(crate::Case::new::<Battle>(case.with(|case| case.reloads.clear())));
        }
        steps
    }

    fn unit_at(_: &Case, frame: &Frame, position: usize) -> Option<u64> {
        frame.get(position)?.id.try_into().ok()
    }

    fn explain(case: &Case, tick: usize, reference: &Frame, engine: &Frame) -> Vec<String> {
        let last = case.reloads.iter().filter(|&&reload| reload <= tick as i64).max();
        let reload =
            last.map(|last| format!("the engine last saved and restored before tick {last}"));
        reload.into_iter().chain(explain::battle(reference, engine)).collect()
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
