//! The kind `contact`.

use twinstep_reference::lanes::contact::{self, Case, Outcome};
use twinstep_reference::lanes::{boundaries, rules};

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

/// One contact pass: avoidance, separation and a step for every mover.
#[derive(Clone, Copy, Debug)]
pub struct Contact;

impl Kind for Contact {
    const NAME: &'static str = "contact";

    type Case = Case;
    type Frame = Outcome;
    type Scratch = adapter::Scratch;

    const CASES: u64 = 12_000;
    const POINTS: bool = true;
    const BOUNDS: &'static [(&'static str, &'static str)] = crate::laws::bounds::BOUNDS;
    const RULES: &'static [&'static Rule] = rules::CONTACT;
    const BOUNDARIES: &'static [&'static Boundary] = boundaries::CONTACT;
    const FLOORS: &'static [(&'static Rule, u64)] =
        &[(&rules::NONZERO_OFFSET, 75), (&rules::SEPARATION_ALONE, 20)];
    const CHOICES: &'static [(&'static str, &'static [&'static str])] =
        &choices::with(&choices::UNIT_MOVER);
    const TWINS: Option<Twins<Self>> = Some(Twins::new(twin::of_contact, twin::of_contact_outcome));
    const CANARIES: &'static [Canary<Case>] = canaries::CONTACT;
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("tower-crowd", include_str!("../examples/tower-crowd.json"))];

    fn generate(u: &mut Unstructured, scope: &Scope) -> Case {
        generate::contact(u, scope)
    }

    fn echo(u: &mut Unstructured, case: &Case, scope: &Scope) -> Option<Case> {
        generate::echo::of_contact(u, case, scope)
    }

    fn reference<'a>(
        case: &'a Case,
        observer: &'a mut dyn Observer,
    ) -> impl IntoIterator<Item = Outcome> {
        [contact::run(case, observer)]
    }

    fn engine<'a>(
        scratch: &'a mut Self::Scratch,
        case: &'a Case,
    ) -> impl IntoIterator<Item = Outcome> {
        [adapter::contact(scratch, case)]
    }

    fn validate(case: &Case) -> Result<(), Invalid> {
        case.validate()
    }

    fn fits(case: &Case, scope: &Scope) -> bool {
        let mut motions = case.bodies.iter().filter_map(|body| body.motion);
        motions.all(|motion| choices::layer_fits(motion.flies, scope))
            && layout::fits(case, case.rules, case.bodies.len(), scope)
    }

    fn work(case: &Case) -> u64 {
        (2 * case.bodies.len().pow(2) + case.cells()) as u64
    }

    fn passes() -> Vec<Pass<Case>> {
        shrink::contact::passes()
    }

    fn size(case: &Case) -> Size {
        shrink::size(case)
    }

    /// An outcome leaves out the statics, and the reference names a mover by its index among all bodies.
    fn unit_at(case: &Case, _: &Outcome, position: usize) -> Option<u64> {
        let mut movers = case.bodies.iter().zip(0..).filter(|(body, _)| body.motion.is_some());
        movers.nth(position).map(|(_, index)| index)
    }

    fn explain(case: &Case, _: usize, reference: &Outcome, engine: &Outcome) -> Vec<String> {
        explain::contact(case, reference, engine)
    }

    fn bearing(_: &Case, question: Question, step: Event) -> Bearing {
        bearing::of(question, step)
    }

    fn draw_stage(case: &Case) -> Option<Stage> {
        Some(draw::contact_stage(case))
    }

    fn draw_frame(case: &Case, frame: &Outcome) -> Vec<Shape> {
        draw::contact(case, frame)
    }

    fn domains() -> Vec<FiniteDomain<Case>> {
        vec![domains::pairs(), domains::steps()]
    }

    fn schemas() -> Option<Schemas> {
        Some(Schemas::of::<Self>())
    }
}
