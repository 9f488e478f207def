//! The kind `reloaded-battle`. To the reference it is a battle, so nearly all is that kind's.

use crate::Unstructured;
use twinstep_reference::lanes::battle::Frame;
use twinstep_reference::lanes::reloaded::Case;
use twinstep_reference::lanes::rules;
use twinstep_reference::limits::Invalid;
use twinstep_reference::observe::{Bearing, Event, Observer, Question, Rule};

use super::layout::Layout;
use super::{Battle, adapter, canaries, generate, shrink, twin};
use crate::moves::{Pass, Size};
use crate::scene::{Shape, Stage};
use crate::{Canary, Kind, Schemas, Scope, Twins};

/// A battle during which the engine saves its state, restores it and goes on.
#[derive(Clone, Copy, Debug)]
pub struct ReloadedBattle;

impl Kind for ReloadedBattle {
    const NAME: &'static str = "reloaded-battle";

    type Case = Case;
    type Frame = Frame;
    type Scratch = adapter::Scratch;

    const FRAMED: bool = true;
    const CASES: u64 = 600;
    const POINTS: bool = true;
    const BOUNDS: &'static [(&'static str, &'static str)] = crate::laws::bounds::BOUNDS;
    /// Those that read state which a frame does not show, and which a save can therefore lose.
    const RULES: &'static [&'static Rule] = &[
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
    const CHOICES: &'static [(&'static str, &'static [&'static str])] = Battle::CHOICES;
    const TWINS: Option<Twins<Self>> = Some(Twins::new(twin::of_reloaded, |case: &Case, frame| {
        twin::of_battle_frame(&case.battle, frame)
    }));
    const CANARIES: &'static [Canary<Case>] = canaries::RELOADED;
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("saved-in-a-hop", include_str!("examples/saved-in-a-hop.json"))];

    fn generate(u: &mut Unstructured, scope: &Scope) -> Case {
        generate::reloaded_battle(u, scope)
    }

    fn reference<'a>(
        case: &'a Case,
        observer: &'a mut dyn Observer,
    ) -> impl IntoIterator<Item = Frame> {
        Battle::reference(&case.battle, observer)
    }

    fn engine<'a>(
        scratch: &'a mut Self::Scratch,
        case: &'a Case,
    ) -> impl IntoIterator<Item = Frame> {
        adapter::reloaded_battle(scratch, case)
    }

    fn validate(case: &Case) -> Result<(), Invalid> {
        case.validate()
    }

    fn validate_frame(frame: &Frame) -> Result<(), Invalid> {
        Battle::validate_frame(frame)
    }

    fn fits(case: &Case, scope: &Scope) -> bool {
        Battle::fits(&case.battle, scope)
    }

    fn work(case: &Case) -> u64 {
        let save = case.battle.cells() + 200 * case.battle.script.len();
        Battle::work(&case.battle) + (case.reloads.len() * save) as u64
    }

    fn passes() -> Vec<Pass<Case>> {
        shrink::reloaded::passes()
    }

    fn size(case: &Case) -> Size {
        shrink::reloaded::size(case)
    }

    /// A mistake that has nothing to do with saving shows in the plain battle too.
    fn steps(case: &Case, frame: usize) -> Vec<crate::Case> {
        let mut steps = Battle::steps(&case.battle, frame);
        steps.push(crate::Case::new::<Battle>(case.battle.clone()));
        steps
    }

    fn unit_at(case: &Case, frame: &Frame, position: usize) -> Option<u64> {
        Battle::unit_at(&case.battle, frame, position)
    }

    fn explain(case: &Case, tick: usize, reference: &Frame, engine: &Frame) -> Vec<String> {
        let last = case.reloads.iter().filter(|&&reload| reload <= tick as i64).max();
        let reload =
            last.map(|last| format!("the engine last saved and restored before tick {last}"));
        reload.into_iter().chain(Battle::explain(&case.battle, tick, reference, engine)).collect()
    }

    fn bearing(case: &Case, question: Question, step: Event) -> Bearing {
        Battle::bearing(&case.battle, question, step)
    }

    fn draw_stage(case: &Case) -> Option<Stage> {
        Battle::draw_stage(&case.battle)
    }

    fn draw_frame(case: &Case, frame: &Frame) -> Vec<Shape> {
        Battle::draw_frame(&case.battle, frame)
    }

    fn schemas() -> Option<Schemas> {
        Some(Schemas::of::<Self>())
    }
}
