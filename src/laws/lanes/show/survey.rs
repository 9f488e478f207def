//! The board as a route request sees it: where it starts, what is boxed, and what each step costs.

use twinstep_reference::lanes::{Board, Boxes, Building, Cell, Rules, cell_of, route};

use crate::laws::lanes::kinds::twin;

/// The first and the last cell of a building's box, if it has one.
pub fn box_of(board: &Board, building: &Building) -> Option<[Cell; 2]> {
    Boxes::of(board, Rules::default(), building.side, &[*building], &mut ()).0.pop()
}

/// Takes and gives cells as the case has them, even where the law works on its rotation.
pub struct Survey {
    request: route::Case,
    is_rotated: bool,
    boxes: Boxes,
}

impl Survey {
    pub fn of(case: &route::Case) -> Self {
        let is_rotated = twin::is_rotated(case.rules, case.side);
        let twin = is_rotated.then(|| twin::of_route(case)).flatten();
        let is_rotated = twin.is_some();
        let request = twin.map_or_else(|| case.clone(), |twin| twin.case);
        let route::Case { board, rules, side, buildings, .. } = &request;
        let boxes = Boxes::of(board, *rules, *side, buildings, &mut ());
        Self { request, is_rotated, boxes }
    }

    fn turned(&self, cell: Cell) -> Cell {
        if self.is_rotated { twin::rotated_cell(&self.request.board, cell) } else { cell }
    }

    pub fn start(&self) -> Cell {
        self.turned(cell_of(self.request.start))
    }

    pub fn is_boxed(&self, cell: Cell) -> bool {
        self.boxes.hold(self.turned(cell))
    }

    /// What the step to the neighbour `to` costs, or `None` if it cannot be taken.
    pub fn step_cost(&self, from: Cell, to: Cell) -> Option<i64> {
        route::step_cost(&self.request, &self.boxes, self.turned(from), self.turned(to))
    }
}
