//! The kind `frame-pair`.

use twinstep_reference::lanes::trace::{self, Outcome, Pair, Sight};

use super::{canaries, choices, layout};
use crate::audit::OBSERVED;
use crate::laws::lanes::logs::trace::buildings;
use crate::laws::lanes::logs::trace::judge::as_logged;
use crate::laws::lanes::show::{bearing, draw, explain};
use crate::laws::lanes::{adapter, generate};
use crate::scene::{Shape, Stage};
use crate::{
    Bearing, Canary, Disagreement, Event, Invalid, Kind, Observer, Question, Recorded, Schemas,
    Scope, Unstructured,
};

/// One tick of a trace, in which each unit's turn starts from what was logged.
#[derive(Clone, Copy, Debug)]
pub struct FramePair;

impl Kind for FramePair {
    const NAME: &'static str = "frame-pair";

    type Case = Pair;
    type Frame = Outcome;
    type Scratch = adapter::Scratch;

    const CASES: u64 = 3_000;
    const POINTS: bool = true;
    const BOUNDS: &'static [(&'static str, &'static str)] = crate::laws::bounds::BOUNDS;
    const CHOICES: &'static [(&'static str, &'static [&'static str])] =
        &choices::with(&choices::UNIT_MOVER);
    const CANARIES: &'static [Canary<Pair>] = canaries::FRAME_PAIR;

    fn generate(u: &mut Unstructured, scope: &Scope) -> Pair {
        generate::frame_pair(u, scope)
    }

    fn reference<'a>(
        case: &'a Pair,
        observer: &'a mut dyn Observer,
    ) -> impl IntoIterator<Item = Outcome> {
        [trace::run(case, Sight::Updated, observer)]
    }

    fn engine<'a>(
        scratch: &'a mut Self::Scratch,
        case: &'a Pair,
    ) -> impl IntoIterator<Item = Outcome> {
        [adapter::frame_pair(scratch, case)]
    }

    fn validate(case: &Pair) -> Result<(), Invalid> {
        case.validate()
    }

    fn agree(case: &Pair, reference: &Outcome, other: &Outcome) -> Result<(), Disagreement> {
        let extra = other.units.strip_prefix(reference.units.as_slice()).and_then(<[_]>::first);
        match extra.and_then(|extra| buildings::changes(case).find(|it| it.later.id == extra.id)) {
            Some(change) => {
                Err(Disagreement::somewhere().because(change.describe(case.later.tick)))
            }
            None => Disagreement::unless(reference == other),
        }
    }

    fn recorded(case: &Pair, observed: &str) -> Result<Recorded<Outcome>, Invalid> {
        if observed != OBSERVED {
            return Err(Invalid::new(
                "",
                format!("expected {OBSERVED}, which stands for the later frame"),
            ));
        }
        let case = case.clone();
        Ok(Box::new(move |_, outcome| as_logged(&case, outcome)))
    }

    fn fits(case: &Pair, scope: &Scope) -> bool {
        let mut units = case.later.bodies.iter().filter(|body| !body.is_static);
        let bodies = case.earlier.len().max(case.later.bodies.len());
        units.all(|unit| choices::UNIT_MOVER.fits(unit.mover, scope))
            && layout::fits(case, case.rules, bodies, scope)
    }

    fn work(case: &Pair) -> u64 {
        let bodies = case.later.bodies.len() as u64;
        bodies * (8 * (case.board.cols() * case.board.rows()) as u64 + 2 * bodies)
    }

    fn unit_at(_: &Pair, outcome: &Outcome, position: usize) -> Option<u64> {
        outcome.units.get(position)?.id.try_into().ok()
    }

    fn explain(case: &Pair, _: usize, reference: &Outcome, other: &Outcome) -> Vec<String> {
        explain::frame_pair(case, reference, other)
    }

    fn bearing(_: &Pair, question: Question, step: Event) -> Bearing {
        bearing::of(question, step)
    }

    fn draw_stage(case: &Pair) -> Option<Stage> {
        Some(draw::frame_pair_stage(case))
    }

    fn draw_frame(case: &Pair, outcome: &Outcome) -> Vec<Shape> {
        draw::frame_pair(case, outcome)
    }

    fn schemas() -> Option<Schemas> {
        Some(Schemas::of::<Self>())
    }
}
