//! Moving a unit's start until it passes a corner at exactly the greatest distance.
//!
//! Many steps end at that distance by chance. It matters only where the way on is clear as well.

use twinstep_reference::skirmish::{FightCase, Point, fight, rules};

use super::field::Field;
use crate::{Observer, Rule, Value};

/// Section 5.4.
const NEAR: i64 = 12_000;

/// The first corner that is passed, and from how far.
#[derive(Default)]
struct FirstPass(Option<(Point, i64)>);

impl Observer for FirstPass {
    fn fired(&mut self, rule: &'static Rule, values: &[(&'static str, Value)]) {
        if rule.index == rules::PASSED.index
            && let [(_, Value::Pair(corner)), (_, Value::Number(distance)), ..] = *values
        {
            self.0.get_or_insert((corner, distance));
        }
    }
}

/// The fight's first unit alone, if it can be made to pass a corner from that distance.
pub fn at_a_corner(case: &FightCase) -> Option<FightCase> {
    let (unit, barriers, orders) = (*case.units.first()?, Vec::new(), Vec::new());
    let mut case = FightCase { units: vec![unit], barriers, orders, ..case.clone() };
    for _ in 0..6 {
        let mut first = FirstPass::default();
        fight(&case, &mut first).for_each(drop);
        let (corner, distance) = first.0.filter(|(_, distance)| NEAR - distance <= unit.speed)?;
        if distance == NEAR {
            return Some(case);
        }
        let pos = case.units[0].pos;
        let away = [0, 1].map(|axis| pos[axis] - corner[axis]);
        let longest = away[0].abs().max(away[1].abs()).max(1);
        let length = (away[0].pow(2) + away[1].pow(2)).isqrt().max(1);
        // The last thousandth is a step along the longer axis, which rounding would lose.
        let by = if NEAR - distance == 1 { longest } else { length };
        let back = [0, 1].map(|axis| pos[axis] + away[axis] * (NEAR - distance) / by);
        case.units[0].pos = Field(case.arena).hold(back);
    }
    None
}
