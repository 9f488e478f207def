//! Engines with one bug each, of the sort that a port has. Each misreads a case, and then answers
//! the misread case with the real engine.

use twinstep_reference::lanes::battle::{Action, Unit};
use twinstep_reference::lanes::contact::Motion;
use twinstep_reference::lanes::{BoxRule, Mover, WaterRule, battle, contact, route, trace};

use super::layout::Layout;
use crate::Canary;

pub const ROUTE: &[Canary<route::Case>] = &[
    friendly_boxes(),
    water_wall(),
    Canary {
        name: "short-reach",
        mistake: "a cell at exactly the reach is no candidate for the goal",
        misread: |case| case.reach = (case.reach - 1).max(0),
    },
    Canary {
        name: "box-snap",
        mistake: "a building on a cell's edge snaps to the next edge",
        misread: |case| {
            let last = [case.board.width() - 1, case.board.height() - 1];
            for building in &mut case.buildings {
                building.pos = [0, 1].map(|axis| last[axis].min(building.pos[axis] + 1));
            }
        },
    },
];

pub const CONTACT: &[Canary<contact::Case>] = &[
    light_mass(|case| case.bodies.iter_mut().for_each(|body| body.mass = body.mass.max(1))),
    no_charge(|case| motions(case).for_each(|motion| motion.charged = false)),
    Canary {
        name: "grounded-flyers",
        mistake: "flyers collide with bodies on the ground",
        misread: |case| motions(case).for_each(|motion| motion.flies = false),
    },
    Canary {
        name: "kept-waypoint",
        mistake: "a waypoint inside a building is never dropped",
        misread: |case| motions(case).for_each(|motion| motion.waypoint = None),
    },
];

pub const BATTLE: &[Canary<battle::Case>] = &[
    friendly_boxes(),
    water_wall(),
    light_mass(|case| {
        for action in actions(case) {
            match action {
                Action::Unit(unit) => unit.mass = unit.mass.max(1),
                Action::Building(building) => building.mass = building.mass.max(1),
                _ => {}
            }
        }
    }),
    no_charge(|case| case.script.retain(|event| !matches!(event.action, Action::Charge { .. }))),
    Canary {
        name: "long-buff",
        mistake: "a buff lasts one tick too long",
        misread: |case| {
            let battle_ticks = case.ticks;
            for action in actions(case) {
                if let Action::Buff { ticks, .. } = action {
                    *ticks += i64::from(*ticks < battle_ticks);
                }
            }
        },
    },
    Canary {
        name: "early-deploy",
        mistake: "the deploy time is rounded down to whole ticks",
        misread: |case| units(case).for_each(|unit| unit.deploy_ms -= unit.deploy_ms % 50),
    },
    Canary {
        name: "no-hop",
        mistake: "a jumper wades across the river",
        misread: |case| {
            let jumpers = units(case).filter(|unit| unit.mover == Mover::Jumper);
            jumpers.for_each(|unit| unit.mover = Mover::Hoverer);
        },
    },
];

pub const RELOADED: &[Canary<battle::Case>] = &[Canary {
    name: "unsaved-buffs",
    mistake: "a saved battle lacks its units' buffs",
    misread: |case| {
        for event in &mut case.script {
            let later = case.reloads.iter().filter(|&&reload| reload > event.tick);
            if let (Action::Buff { ticks, .. }, Some(reload)) = (&mut event.action, later.min()) {
                *ticks = (reload - event.tick).min(*ticks);
            }
        }
    },
}];

pub const FRAME_PAIR: &[Canary<trace::Pair>] = &[
    friendly_boxes(),
    water_wall(),
    light_mass(|case| case.later.bodies.iter_mut().for_each(|body| body.mass = body.mass.max(1))),
    no_charge(|case| case.later.bodies.iter_mut().for_each(|body| body.charged = false)),
];

const fn friendly_boxes<C: Layout>() -> Canary<C> {
    Canary {
        name: "friendly-boxes",
        mistake: "only the mover's own buildings box cells",
        misread: |case| case.setting_mut().1.boxes = BoxRule::Friendly,
    }
}

const fn water_wall<C: Layout>() -> Canary<C> {
    Canary {
        name: "water-wall",
        mistake: "water is a wall to a walker, where it should only be dear",
        misread: |case| case.setting_mut().1.water = WaterRule::Wall,
    }
}

const fn light_mass<C>(misread: fn(&mut C)) -> Canary<C> {
    let mistake = "a mass of 0 is clamped to 1, where it should follow from the radius";
    Canary { name: "light-mass", mistake, misread }
}

const fn no_charge<C>(misread: fn(&mut C)) -> Canary<C> {
    Canary { name: "no-charge", mistake: "a charged unit still avoids lighter ones", misread }
}

fn motions(case: &mut contact::Case) -> impl Iterator<Item = &mut Motion> {
    case.bodies.iter_mut().filter_map(|body| body.motion.as_mut())
}

fn actions(case: &mut battle::Case) -> impl Iterator<Item = &mut Action> {
    case.script.iter_mut().map(|event| &mut event.action)
}

fn units(case: &mut battle::Case) -> impl Iterator<Item = &mut Unit> {
    actions(case)
        .filter_map(|action| if let Action::Unit(unit) = action { Some(unit) } else { None })
}
