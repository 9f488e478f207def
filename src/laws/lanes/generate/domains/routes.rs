//! Every route between two cells of the standard board.

use twinstep_reference::lanes::route::Case;
use twinstep_reference::lanes::{Board, Building, CELL_SIZE, Mover};

use crate::FiniteDomain;

const MOVERS: [Mover; 2] = [Mover::Walker, Mover::Jumper];

pub fn routes() -> FiniteDomain<Case> {
    let centres = Board::standard().cells().map(|cell| cell.map(|v| CELL_SIZE * v + CELL_SIZE / 2));
    let centres = Vec::from_iter(centres);
    let cells = centres.len() as u64;
    let case = move |index: u64| {
        let [start, target] = [index / cells, index].map(|it| centres[(it % cells) as usize]);
        // With a reach of 0 the target's own cell is the goal, even where it is wet or boxed.
        Case {
            mover: MOVERS[(index / (cells * cells)) as usize],
            buildings: Building::TOWERS.to_vec(),
            ..Case::new(start, target, 0)
        }
    };
    let description = "a walker and a jumper, from each cell of the standard board to each, \
                       with the six towers";
    FiniteDomain::new("routes", description, MOVERS.len() as u64 * cells * cells, case)
}
