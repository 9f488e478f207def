//! The passes of the kind `route`.

use itertools::Itertools;
use twinstep_reference::lanes::route::{Case, Outcome};
use twinstep_reference::lanes::{Mover, Terrain};

use super::fields::{self, Reset, reset};
use super::{Shrinkable, board, places, without_stretches};
use crate::Kind;
use crate::laws::cuts::cuts_of;
use crate::laws::lanes::Route;
use crate::laws::lanes::kinds::layout::Layout;
use crate::laws::lanes::kinds::twin;
use crate::laws::lanes::show::draw::centre;
use crate::laws::lanes::show::survey::Survey;
use crate::moves::{Moves, Pass, Site};

pub fn passes() -> Vec<Pass<Case>> {
    vec![
        Pass {
            name: "drop buildings",
            moves: |case, _| without_stretches(case, |case| &mut case.buildings),
        },
        Pass { name: "reset rules", moves: fields::reset_rules },
        Pass { name: "take the twin", moves: take_twin },
        Pass { name: "reset fields", moves: fields::reset_fields },
        Pass { name: "shorten the route", moves: shorten },
        Pass { name: "close gaps", moves: places::close_gaps },
        Pass { name: "crop the board", moves: board::crop_board },
        Pass { name: "turn boxes to water", moves: flood_boxes },
        Pass { name: "flatten terrain", moves: board::flatten_terrain },
        Pass { name: "use the standard board", moves: board::standard_board },
        Pass { name: "make numbers plain", moves: fields::plain_numbers },
        Pass { name: "move together", moves: places::move_together },
        Pass { name: "move singly", moves: places::move_singly },
        Pass { name: "round numbers", moves: fields::round_numbers },
    ]
}

impl Shrinkable for Case {
    fn bulk(&self) -> [usize; 3] {
        [self.buildings.len(), 0, 0]
    }

    fn resets(&mut self) -> Vec<Reset<'_>> {
        let own = [
            reset(&mut self.side, 0),
            reset(&mut self.mover, Mover::Walker),
            reset(&mut self.target_flies, false),
        ];
        let masses = self.buildings.iter_mut().map(|building| reset(&mut building.mass, 0));
        own.into_iter().chain(masses).flatten().collect()
    }
}

fn take_twin(case: &Case, _: Site) -> Moves<'_, Case> {
    Box::new(twin::of_route(case).map(|twin| twin.case).into_iter())
}

/// Moves the start forward along the reference's route, and the target back along it. A reach of
/// 400 from a cell's centre takes in that cell alone.
fn shorten(case: &Case, _: Site) -> Moves<'_, Case> {
    let Outcome { nodes, .. } =
        Route::reference(case, &mut ()).into_iter().next().unwrap_or_default();
    let count = nodes.len();
    let cuts = cuts_of(count as i64).map(|cut| cut as usize).chain((count > 0).then_some(0));
    Box::new(cuts.unique().flat_map(move |cut| {
        let later_start =
            nodes.get(count - cut).map(|&node| Case { start: centre(node), ..case.clone() });
        let earlier_target = Case { target: centre(nodes[cut]), reach: 400, ..case.clone() };
        later_start.into_iter().chain([earlier_target])
    }))
}

/// To a walker a boxed cell costs what water does, so a fault in the search needs no buildings.
fn flood_boxes(case: &Case, _: Site) -> Moves<'_, Case> {
    Box::new((!case.buildings.is_empty()).then_some(case).into_iter().map(|case| {
        let survey = Survey::of(case);
        let boxed = case.board.cells().filter(|&cell| survey.is_boxed(cell)).collect_vec();
        board::paved(case, &boxed, Terrain::Water).with(|case| case.buildings.clear())
    }))
}
