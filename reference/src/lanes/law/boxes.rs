//! Section 2.1: the cells that buildings box.

use crate::lanes::{Board, BoxRule, Building, Cell, Rules};
use crate::observe::Observer;

/// The boxes that count for one side: the first and the last cell of each.
#[derive(Clone, Debug, Default)]
pub struct Boxes(pub Vec<[Cell; 2]>);

impl Boxes {
    /// The boxes of `buildings` as a mover of `side` sees them, in the frame that they are given in.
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
    let (r, w, h) = (building.radius, board.width(), board.height());
    edge!(observer, if sy - r >= 0 && sx + r < w && sy + r < h, BOX_LEFT, sx - r, 0);
    edge!(observer, if sx - r >= 0 && sx + r < w && sy + r < h, BOX_BOTTOM, sy - r, 0);
    edge!(observer, if sx - r >= 0 && sy - r >= 0 && sy + r < h, BOX_RIGHT, sx + r, w);
    edge!(observer, if sx - r >= 0 && sy - r >= 0 && sx + r < w, BOX_TOP, sy + r, h);
    if sx - r < 0 || sy - r < 0 || sx + r >= w || sy + r >= h {
        note!(observer, BOX_NONE, snapped = [sx, sy], radius = r);
        return None;
    }
    let first = [(sx - r) / 500, (sy - r) / 500];
    let last = [(sx + r - 1) / 500, (sy + r - 1) / 500];
    note!(observer, BOX, snapped = [sx, sy], radius = r, first, last);
    Some([first, last])
}
