//! A battle's table of changes against events.

use twinstep_reference::lanes::battle::{Case, Frame, stepper};
use twinstep_reference::lanes::boundaries;
use twinstep_reference::lanes::rules::*;

use super::generate::inputs::grid;
use crate::laws::timing::*;
use crate::{Boundary, Observer};

timing_table! {
    section: "4.1",
    target: Some(&TARGET),
    rows: {
        Plans "plans" "begins to plan" = Begins(&[&REPLAN_EMPTY, &REPLAN_GOAL]);
        Hops "hops" "starts a hop" = Begins(&[&HOP, &HOP_INTO_WATER]);
        Arrives "arrives" "reaches its last node" = Begins(&[&PATH_ENDS]);
        Attacks "attacks" "begins to attack" = Begins(&[&MODE_ATTACKING]);
        Fades "loses_buff" "loses a buff" = Begins(&[&BUFF_ENDS]);
        Lands "lands" "lands" = Closes(&HOP_LANDS, &MODE_LEAPING);
        Surfaces "surfaces" "surfaces" = Closes(&SURFACES, &MODE_TUNNELLING);
        Recovers "recovers" "ends a knockback" = Closes(&KNOCK_ENDS, &MODE_KNOCKED);
        Deploys "deployed" "has deployed" = Closes(&DEPLOY_ENDS, &MODE_DEPLOYING);
        Thaws "thaws" "thaws" = Closes(&FREEZE_ENDS, &MODE_HELD);
        Desists "desists" "is no longer attacking" = Leaves(&MODE_ATTACKING);
    },
    columns: {
        Remove "remove" "its removal" = Own(&[&REMOVE_UNIT]);
        Targets "targets" "its new targets" = Own(&[&EVENT_TARGETS]);
        Buff "buff" "its buff" = Own(&[&EVENT_BUFF]);
        Charge "charge" "its charge" = Own(&[&EVENT_CHARGE]);
        Knock "knockback" "its knockback" = Own(&[&KNOCK, &KNOCK_IGNORED]);
        TargetComes "target.spawn" "its target's spawn" = OfTarget(&[&SPAWN_UNIT, &SPAWN_BUILDING]);
        TargetGoes "target.remove" "its target's removal" = OfTarget(&[&REMOVE_UNIT, &REMOVE_BUILDING]);
        TargetTargets "target.targets" "its target's new targets" = OfTarget(&[&EVENT_TARGETS]);
        TargetBuff "target.buff" "its target's buff" = OfTarget(&[&EVENT_BUFF]);
        TargetCharge "target.charge" "its target's charge" = OfTarget(&[&EVENT_CHARGE]);
        TargetKnock "target.knockback" "its target's knockback" = OfTarget(&[&KNOCK, &KNOCK_IGNORED]);
        BuildingComes "building.spawn" "a building's spawn" = Anywhere(&[&SPAWN_BUILDING]);
        BuildingGoes "building.remove" "a building's removal" = Anywhere(&[&REMOVE_BUILDING]);
        BuffLasts "buff.lasts" "a buff that lasts" = Lasts(&EVENT_BUFF, &BUFF_ENDS);
        ChargeLasts "charge.lasts" "a charge that lasts" = Lasts(&EVENT_CHARGE, &CHARGE_ENDS);
        First "first_cell" "a tick in the first cell" = FirstCell;
        Last "last_cell" "a tick in the last cell" = LastCell;
    }
}

const fn margins(row: Row, column: Column) -> Margins {
    use Column::*;
    use Row::*;
    match (row, column) {
        (_, Remove) => GONE,
        (_, First | Last) => IN_A_CELL,
        (Hops | Arrives | Attacks, Knock) => (&[-1, 1], "a knocked unit neither walks nor attacks"),
        (Plans | Attacks, TargetGoes) => {
            (&[-1, 1], "a unit has no target in the tick in which its target is removed")
        }
        (Desists, Knock | TargetGoes) => (&[0, 1], "the event ends the mode in its own tick"),
        (Plans | Hops | Arrives | Attacks | Fades, BuffLasts | ChargeLasts) => {
            (&[], "this change ends no mode")
        }
        (Surfaces, BuffLasts | ChargeLasts) => (&[0, 1], "a unit tunnels from its spawn"),
        _ => ALL,
    }
}

pub static BOUNDARIES: [&Boundary; boundaries::BATTLE.len() + TABLE.cells.len()] =
    after(boundaries::BATTLE, &TABLE);

fn watch(case: &Case) -> Watch {
    Watch::new(&TABLE, grid(&case.board, case.rules))
}

/// The reference's frames. The observer also hears of the table's cells.
pub fn frames<'a>(
    case: &'a Case,
    observer: &'a mut dyn Observer,
) -> impl Iterator<Item = Frame> + 'a {
    watch(case).frames(stepper(case), |unit| (unit.id, unit.pos), observer)
}

pub fn moments(case: &Case) -> Vec<Moment> {
    watch(case).moments(stepper(case), |unit| (unit.id, unit.pos))
}
