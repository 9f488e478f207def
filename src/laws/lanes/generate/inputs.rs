//! The inputs of each kind, for special values and for echoes: its fields, less those that the law
//! would not read.

use twinstep_reference::fields::{Field, Fields, Value};
use twinstep_reference::lanes::battle::{Action, Unit};
use twinstep_reference::lanes::{
    Board, CELL_SIZE, FrameRule, Mover, Rules, battle, contact, route,
};

use crate::Unstructured;
use crate::laws::inputs::{Grid, Inputs};

pub fn grid(board: &Board, rules: Rules) -> Grid {
    let least = i64::from(rules.frame == FrameRule::Seat);
    Grid { cell: CELL_SIZE, least, last: [board.width() - 1, board.height() - 1] }
}

pub fn of_route(case: &mut route::Case) -> Inputs<'_> {
    let mut inputs = Inputs { grid: grid(&case.board, case.rules), fields: case.fields() };
    inputs.fields.retain(|field| field.name != "mass");
    inputs
}

pub fn of_contact(case: &mut contact::Case) -> Inputs<'_> {
    Inputs { grid: grid(&case.board, case.rules), fields: case.fields() }
}

pub fn of_battle(case: &mut battle::Case) -> Inputs<'_> {
    let fields = case.script.iter_mut().flat_map(|event| of_action(&mut event.action)).collect();
    Inputs { grid: grid(&case.board, case.rules), fields }
}

/// Changes one input of an event.
pub fn change_action(u: &mut Unstructured, grid: Grid, action: &mut Action) {
    Inputs { grid, fields: of_action(action) }.change_one(u);
}

/// A stomper's two times bound each other.
fn of_action(action: &mut Action) -> Vec<Field<'_>> {
    let Action::Unit(Unit { mover, stop_ms, wait_ms, .. }) = *action else {
        return action.fields();
    };
    let mut fields = action.fields();
    fields.retain_mut(|field| {
        match (field.name, &mut field.value) {
            ("jump_speed", _) => return mover == Mover::Jumper,
            ("stop_ms", Value::Number(_, limit, _)) => *limit = wait_ms..=*limit.end(),
            ("wait_ms", Value::Number(_, limit, _)) => *limit = *limit.start()..=stop_ms,
            _ => return true,
        }
        stop_ms > 0
    });
    fields
}
