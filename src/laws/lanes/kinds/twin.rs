//! Seat twins (section 5): a case and its outcome, turned by 180° with the sides swapped.
//!
//! An engine's outcome may hold any values, so rotating one wraps rather than overflows.

use twinstep_reference::lanes::battle::{Action, UnitState};
use twinstep_reference::lanes::contact::Moved;
use twinstep_reference::lanes::{Board, Cell, FrameRule, Point, Rules, battle, contact, route};

use super::layout::Layout;
use crate::Twin;

/// Whether the law works out a unit of `side` on the rotated world.
pub fn is_rotated(rules: Rules, side: i64) -> bool {
    rules.frame == FrameRule::Seat && side == 1
}

fn rotated_point(board: &Board, [x, y]: Point) -> Point {
    [board.width().wrapping_sub(x), board.height().wrapping_sub(y)]
}

pub fn rotated_cell(board: &Board, [col, row]: Cell) -> Cell {
    [(board.cols() - 1).wrapping_sub(col), (board.rows() - 1).wrapping_sub(row)]
}

fn rotated_cells(board: &Board, cells: &[Cell]) -> Vec<Cell> {
    cells.iter().map(|&cell| rotated_cell(board, cell)).collect()
}

pub fn negated(vector: Point) -> Point {
    vector.map(i64::wrapping_neg)
}

/// Rotates the terrain and the points, and lets `turn` see to the sides and the directions.
fn twin<C: Layout>(case: &C, turn: impl FnOnce(&mut C)) -> Option<Twin<C>> {
    let board = case.board();
    let mut twin = case.clone();
    for place in twin.places_mut() {
        *place = Some(rotated_point(board, *place)).filter(|&point| board.has_point(point))?;
    }
    turn(&mut twin);
    let (turned, rules) = twin.setting_mut();
    // The standard board is its own rotation, and most cases are on it.
    if !board.is_standard() {
        let terrain = |cell| board.terrain(rotated_cell(board, cell)).expect("it is on the board");
        *turned = Board::from_fn(board.cols(), board.rows(), terrain).expect("the size is kept");
    }
    let exact = rules.frame == FrameRule::Seat;
    Some(Twin { case: twin, exact })
}

pub fn of_route(case: &route::Case) -> Option<Twin<route::Case>> {
    twin(case, |case| {
        case.side ^= 1;
        case.buildings.iter_mut().for_each(|building| building.side ^= 1);
    })
}

pub fn of_contact(case: &contact::Case) -> Option<Twin<contact::Case>> {
    twin(case, |case| {
        for body in &mut case.bodies {
            body.side ^= 1;
            if let Some(motion) = &mut body.motion {
                motion.facing = negated(motion.facing);
                motion.segment = negated(motion.segment);
            }
        }
    })
}

pub fn of_battle(case: &battle::Case) -> Option<Twin<battle::Case>> {
    twin(case, |case| {
        for event in &mut case.script {
            match &mut event.action {
                Action::Unit(unit) => unit.side ^= 1,
                Action::Building(building) => building.side ^= 1,
                _ => {}
            }
        }
    })
}

pub fn of_route_outcome(case: &route::Case, outcome: &route::Outcome) -> route::Outcome {
    route::Outcome {
        goal: outcome.goal.map(|goal| rotated_cell(&case.board, goal)),
        nodes: rotated_cells(&case.board, &outcome.nodes),
    }
}

pub fn of_contact_outcome(case: &contact::Case, outcome: &contact::Outcome) -> contact::Outcome {
    let rotated = |unit: &Moved| Moved {
        pos: rotated_point(&case.board, unit.pos),
        facing: negated(unit.facing),
        ..*unit
    };
    contact::Outcome { units: outcome.units.iter().map(rotated).collect() }
}

pub fn of_battle_frame(case: &battle::Case, frame: &battle::Frame) -> battle::Frame {
    let rotated = |unit: &UnitState| UnitState {
        pos: rotated_point(&case.board, unit.pos),
        facing: negated(unit.facing),
        segment: negated(unit.segment),
        nodes: rotated_cells(&case.board, &unit.nodes),
        ..*unit
    };
    frame.iter().map(rotated).collect()
}

#[cfg(test)]
mod tests {
    use twinstep_reference::lanes::Building;

    use super::*;
    use crate::laws::lanes::{Battle, Contact, Route};
    use crate::{Kind, Scope, Unstructured};

    #[test]
    fn the_standard_board_is_its_own_rotation() {
        let board = Board::standard();
        assert!(
            board.cells().all(|at| board.terrain(at) == board.terrain(rotated_cell(&board, at)))
        );
    }

    #[test]
    fn a_twin_has_turned_terrain_points_and_sides() {
        let mut case = route::Case::new([100, 200], [1400, 900], 0);
        case.board = Board::from_rows(&["~=.", "..."]).unwrap();
        case.buildings.push(Building::new(1, [1, 999], 5));
        let twin = of_route(&case).unwrap();
        assert_eq!(twin.case.board.to_rows(), ["...", ".=~"]);
        assert_eq!(
            (twin.case.side, twin.case.start, twin.case.target),
            (1, [1400, 800], [100, 100])
        );
        assert_eq!(twin.case.buildings, [Building::new(0, [1499, 1], 5)]);
        assert!(!twin.exact);
        assert_eq!(of_route(&twin.case).unwrap().case, case);
    }

    #[test]
    fn a_twin_keeps_to_the_movers_and_rules_of_its_case() {
        fn test<K: Kind>(twin: fn(&K::Case) -> Option<Twin<K::Case>>) {
            let scope = Scope::default().only("mover", ["jumper"]).only("frame", ["seat"]);
            for index in 0..50 {
                let case = K::generate(&mut Unstructured::seeded(1, K::NAME, index), &scope);
                assert!(K::fits(&twin(&case).unwrap().case, &scope));
            }
        }
        test::<Route>(of_route);
        test::<Contact>(of_contact);
        test::<Battle>(of_battle);
    }

    #[test]
    fn a_coordinate_of_zero_has_no_twin() {
        assert!(of_route(&route::Case::new([100, 200], [0, 900], 0)).is_none());
    }
}
