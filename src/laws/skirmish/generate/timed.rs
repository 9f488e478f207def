//! Events on the very ticks at which the reference has a unit change.

use itertools::Itertools;
use twinstep_reference::skirmish::{Barrier, FightCase, Order, Unit};

use super::field::Field;
use super::fight::unit;
use crate::laws::skirmish::timing;
use crate::laws::timing::Moment;
use crate::{Draw, Unstructured};

/// Long enough for a unit's next turn to plan, and for a parked one's next probe.
const AFTERMATH: i64 = 15;

/// Adds a few events about one change. The case may then be invalid.
pub fn add_events(u: &mut Unstructured, case: &mut FightCase) {
    let Some(moment) = Moment::pick(u, &timing::moments(case)) else { return };
    (0..u.int(1..=4)).for_each(|_| add_event(u, case, moment));
    case.ticks = case.ticks.max(moment.tick + AFTERMATH);
}

fn add_event(
    u: &mut Unstructured,
    case: &mut FightCase,
    moment @ Moment { unit: id, pos, .. }: Moment,
) {
    let (field, tick) = (Field(case.arena), moment.about(u));
    let Some(own) = case.units.iter().position(|unit| unit.id == id) else { return };
    let orders = case
        .orders
        .iter()
        .filter(|it| it.id == id && (case.units[own].from..=tick).contains(&it.tick));
    let ordered = orders.max_by_key(|order| order.tick).map(|order| order.goal);
    let goal = ordered.or(case.units[own].goal).unwrap_or(case.units[own].pos);
    match u.int(0..=11) {
        0 | 10 | 11 => case.orders.push(Order { tick, id, goal }),
        1..=3 => {
            let (near, reach) = u.pick(&[(goal, 500), (goal, 6000), (pos, 500), (pos, 40_000)]);
            case.orders.push(Order { tick, id, goal: field.around(u, near, reach) });
        }
        4 | 5 => {
            let any = u.int(0..=case.units.len() - 1);
            let leaver = &mut case.units[u.pick(&[own, any, any])];
            leaver.until = Some(tick.max(leaver.from + 1));
        }
        6 => {
            let start = field.around(u, pos, 6000);
            case.units.push(Unit { from: tick, ..unit(u, start, goal) });
        }
        sort => {
            let mut standing = case.barriers.iter_mut().filter(|it| it.from < tick).collect_vec();
            if let (7, Some(last)) = (sort, standing.len().checked_sub(1)) {
                standing[u.int(0..=last)].until = Some(tick);
                return;
            }
            let [near, anywhere] = [field.around(u, pos, 9000), field.point(u)];
            let rocks = [
                field.wall(u, [pos, goal]),
                field.rock(near, near),
                field.rock(anywhere, anywhere),
            ];
            let (rock, is_brief) = (u.pick(&rocks), sort == 7 && tick > 0);
            let (from, until) = (tick - i64::from(is_brief), is_brief.then_some(tick));
            case.barriers.push(Barrier { min: rock.min, max: rock.max, from, until });
        }
    }
}
