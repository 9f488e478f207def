//! Section 2.1: the cells that buildings box.

use crate::lanes::boundaries::*;
use crate::lanes::{Board, BoxRule, Building, Cell, Rules, rules};
use crate::observe::Observer;
use crate::report::{any, ge, lt, note};

/// The boxes that count for one side: the first and the last cell of each.
#[derive(Clone, Debug, Default)]
pub struct Boxes(pub Vec<[Cell; 2]>);

impl Boxes {
    /// The boxes of `buildings` that count for a mover of `side`. Nothing is rotated here.
    pub fn of(
        board: &Board,
        rules: Rules,
        side: i64,
        buildings: &[Building],
        observer: &mut dyn Observer,
    ) -> Self {
        let mut boxes = Vec::new();
        for building in buildings {
            if rules.boxes == BoxRule::Friendly && building.side != side {
                note!(observer, BOX_ENEMY, pos = building.pos);
            } else {
                boxes.extend(box_of(board, building, observer));
            }
        }
        Self(boxes)
    }

    /// Whether the cell is boxed.
    pub fn hold(&self, [col, row]: Cell) -> bool {
        self.0.iter().any(|&[first, last]| {
            (first[0]..=last[0]).contains(&col) && (first[1]..=last[1]).contains(&row)
        })
    }
}

fn box_of(board: &Board, building: &Building, observer: &mut dyn Observer) -> Option<[Cell; 2]> {
    let [sx, sy] = building.pos.map(|v| (v - 1) / 500 * 500 + 500);
    let r = building.radius;
    let is_at_edge = any(
        observer,
        [
            (lt, &BOX_LEFT, sx - r, 0),
            (lt, &BOX_BOTTOM, sy - r, 0),
            (ge, &BOX_RIGHT, sx + r, board.width()),
            (ge, &BOX_TOP, sy + r, board.height()),
        ],
    );
    if is_at_edge {
        note!(observer, BOX_NONE, snapped = [sx, sy], radius = r);
        return None;
    }
    let first = [(sx - r) / 500, (sy - r) / 500];
    let last = [(sx + r - 1) / 500, (sy + r - 1) / 500];
    note!(observer, BOX, snapped = [sx, sy], radius = r, first, last);
    Some([first, last])
}
