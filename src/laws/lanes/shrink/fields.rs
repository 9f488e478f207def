//! Passes over single fields: back to the default, or to a rounder number.

use itertools::Itertools;
use twinstep_reference::fields::{Field, Value};
use twinstep_reference::lanes::Rules;

use super::Shrinkable;
use crate::moves::{Moves, Site, roughness, stretches};

/// Puts one field back to its default.
pub type Reset<'a> = Box<dyn FnOnce() + 'a>;

/// The reset of a field that is not at its default.
pub fn reset<T: PartialEq>(field: &mut T, default: T) -> Option<Reset<'_>> {
    (*field != default).then(|| Box::new(|| *field = default) as Reset)
}

fn rule_resets(rules: &mut Rules) -> Vec<Reset<'_>> {
    let default = Rules::default();
    let resets = [
        reset(&mut rules.water, default.water),
        reset(&mut rules.boxes, default.boxes),
        reset(&mut rules.goal_avoids_boxes, default.goal_avoids_boxes),
        reset(&mut rules.frame, default.frame),
    ];
    resets.into_iter().flatten().collect()
}

/// How many fields and rules are off their defaults.
pub fn resets_and_rules<C: Shrinkable>(case: &C) -> usize {
    let mut case = case.clone();
    let fields = case.resets().len();
    fields + rule_resets(case.setting_mut().1).len()
}

pub fn reset_rules<C: Shrinkable>(case: &C, _: Site) -> Moves<'_, C> {
    reset_stretches(case, |case| rule_resets(case.setting_mut().1))
}

pub fn reset_fields<C: Shrinkable>(case: &C, _: Site) -> Moves<'_, C> {
    reset_stretches(case, C::resets)
}

fn reset_stretches<C: Shrinkable>(case: &C, resets: fn(&mut C) -> Vec<Reset<'_>>) -> Moves<'_, C> {
    let count = resets(&mut case.clone()).len();
    Box::new(stretches(count).unique().map(move |stretch| {
        case.with(|case| resets(case).drain(stretch).for_each(|reset| reset()))
    }))
}

/// A number of a case, and the value that it would best have.
pub struct Number<'a> {
    value: &'a mut i64,
    pub plain: i64,
}

impl<'a> Number<'a> {
    pub fn of(field: Field<'a>) -> Option<Self> {
        let Value::Number(value, _, plain) = field.value else { return None };
        Some(Self { value, plain })
    }

    pub fn roughness(&self) -> u64 {
        if *self.value == self.plain { 0 } else { roughness(*self.value).max(1) }
    }

    pub fn magnitude(&self) -> u64 {
        self.value.abs_diff(self.plain)
    }

    /// The plain value, then round neighbours; and for a round number, a few nearer the plain one.
    fn offers(&self) -> Vec<i64> {
        let (value, plain) = (*self.value, self.plain);
        if value == plain {
            return Vec::new();
        }
        let power = 10_i64.pow(value.unsigned_abs().checked_ilog10().unwrap_or(0));
        let rounder = [power, power / 10, power / 100].into_iter().filter(|&step| step > 1);
        let halfway = plain + (value - plain) / 2;
        let nearer = [value.signum(), value.signum() * power, halfway - halfway % power];
        let offers =
            [plain].into_iter().chain(nearer).chain(rounder.flat_map(|step| rounded(value, step)));
        offers.unique().collect()
    }
}

/// The multiples of `step` on either side of `value`, the nearer first.
pub fn rounded(value: i64, step: i64) -> [i64; 2] {
    let below = value - value.rem_euclid(step);
    let above = if below == value { value } else { below + step };
    if value - below <= above - value { [below, above] } else { [above, below] }
}

/// Most numbers play no part in a fault, so first try making whole stretches of them plain.
pub fn plain_numbers<C: Shrinkable>(case: &C, _: Site) -> Moves<'_, C> {
    reset_stretches(case, |case| {
        case.numbers()
            .into_iter()
            .filter_map(|Number { value, plain }| reset(value, plain))
            .collect()
    })
}

pub fn round_numbers<C: Shrinkable>(case: &C, _: Site) -> Moves<'_, C> {
    let offers = case.clone().numbers().iter().map(Number::offers).collect_vec();
    Box::new(offers.into_iter().enumerate().flat_map(move |(index, offers)| {
        offers.into_iter().map(move |offer| case.with(|case| *case.numbers()[index].value = offer))
    }))
}
