//! What the kinds of case have in common: a board, rules, and points on the board.
//!
//! Twins and most shrinking passes are written once against this.

use twinstep_reference::fields::Fields;
use twinstep_reference::lanes::{Board, Point, Rules, battle, contact, route, trace};

use super::choices;
use crate::Scope;
use crate::laws::bounds::Bounded;

/// A case that is laid out on a board.
pub trait Layout: Clone + 'static {
    fn board(&self) -> &Board;

    fn setting_mut(&mut self) -> (&mut Board, &mut Rules);

    /// Every point that must be on the board.
    fn places_mut(&mut self) -> Vec<&mut Point>;

    fn places(&self) -> Vec<Point> {
        self.clone().places_mut().into_iter().map(|place| *place).collect()
    }

    /// A copy with a change.
    fn with(&self, change: impl FnOnce(&mut Self)) -> Self {
        let mut copy = self.clone();
        change(&mut copy);
        copy
    }

    /// A copy with every point put where `map` says.
    fn moved(&self, map: impl Fn(Point) -> Point) -> Self {
        self.with(|case| case.places_mut().into_iter().for_each(|place| *place = map(*place)))
    }

    fn cells(&self) -> usize {
        (self.board().cols() * self.board().rows()) as usize
    }
}

macro_rules! layouts {
    ($($case:ty: $places:expr,)*) => {$(
        impl Layout for $case {
            fn board(&self) -> &Board {
                &self.board
            }

            fn setting_mut(&mut self) -> (&mut Board, &mut Rules) {
                (&mut self.board, &mut self.rules)
            }

            fn places_mut(&mut self) -> Vec<&mut Point> {
                $places(self)
            }
        }
    )*};
}

layouts! {
    route::Case: Fields::points,
    contact::Case: Fields::points,
    battle::Case: Fields::points,
    trace::Pair: logged_places,
}

fn logged_places(case: &mut trace::Pair) -> Vec<&mut Point> {
    case.earlier.iter_mut().chain(&mut case.later.bodies).map(|body| &mut body.pos).collect()
}

/// Whether an engine with these bounds can take a case with these rules and so many bodies.
pub fn fits(case: &impl Layout, rules: Rules, bodies: usize, scope: &Scope) -> bool {
    let standard = case.board().is_standard() && rules == Rules::default();
    scope.holds(bodies, case.cells())
        && choices::rules_fit(rules, scope)
        && (standard || !scope.standard_only())
}
