//! A fight's table of changes against events.

use twinstep_reference::skirmish::rules::*;
use twinstep_reference::skirmish::{FightCase, Frame, stepper};

use super::generate::vary::grid;
use crate::laws::timing::*;
use crate::{Boundary, Observer};

timing_table! {
    section: "5.1",
    target: None,
    rows: {
        Plans "plans" "replans" = Begins(&[&DRIFTED, &STALE_NEW, &STALE_FAILED, &STALE_BODIES, &STALE_BARRIER, &STALE_SIGHT]);
        Passes "passes" "passes a corner" = Begins(&[&PASSED]);
        Parks "parks" "is parked" = Begins(&[&PARKED]);
        Probes "probes" "probes in vain" = Begins(&[&PROBE_FAILED]);
        Resumes "resumes" "resumes" = Begins(&[&RESUMED]);
        Arrives "arrives" "arrives" = Begins(&[&ARRIVED]);
        SetsOff "sets_off" "has no longer arrived" = Leaves(&ARRIVED);
    },
    columns: {
        Leave "leave" "its leaving" = Own(&[&LEAVES]);
        Order "order" "its new goal" = Own(&[&ORDERED]);
        SameOrder "order.same" "an order for the goal that it has" = Own(&[&ORDER_SAME]);
        UnitComes "unit.appears" "a unit's appearing" = Anywhere(&[&APPEARS]);
        UnitGoes "unit.leaves" "a unit's leaving" = Anywhere(&[&LEAVES]);
        BarrierComes "barrier.comes" "a barrier's coming" = Anywhere(&[&BARRIER_COMES]);
        BarrierGoes "barrier.goes" "a barrier's going" = Anywhere(&[&BARRIER_GOES]);
        First "first_cell" "a tick in the first cell" = FirstCell;
        Last "last_cell" "a tick in the last cell" = LastCell;
    }
}

const fn margins(row: Row, column: Column) -> Margins {
    match (row, column) {
        (_, Column::Leave) => GONE,
        (_, Column::First | Column::Last) => IN_A_CELL,
        (Row::Parks | Row::Probes | Row::Resumes, Column::Order) => {
            (&[1], "a new goal refreshes a unit, which then takes 14 ticks to park")
        }
        _ => ALL,
    }
}

pub static BOUNDARIES: [&Boundary; FIGHT_BOUNDARIES.len() + TABLE.cells.len()] =
    after(FIGHT_BOUNDARIES, &TABLE);

/// The reference's frames. The observer also hears of the table's cells.
pub fn frames<'a>(
    case: &'a FightCase,
    observer: &'a mut dyn Observer,
) -> impl Iterator<Item = Frame> + 'a {
    Watch::new(&TABLE, grid(case.arena)).frames(stepper(case), |unit| (unit.id, unit.pos), observer)
}

pub fn moments(case: &FightCase) -> Vec<Moment> {
    Watch::new(&TABLE, grid(case.arena)).moments(stepper(case), |unit| (unit.id, unit.pos))
}
