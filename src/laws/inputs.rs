//! Changing the inputs of a finished case, whatever its law: one of them for an echo, or a few of
//! them to special values.

use std::ops::RangeInclusive;

use itertools::Itertools;
use twinstep_reference::fields::{Field, Value};

use super::edges::special;
use crate::{Draw, Kind, Scope, Unstructured};

/// The most work that a case may be if it is to have an echo.
const ECHOED_WORK: u64 = 500_000;
/// The most that it may be with special values, which can turn a short search into a flood.
const SPECIAL_WORK: u64 = 20_000_000;

/// A change to a case, which may leave it as it was or make it invalid.
pub type Change<C> = fn(&mut Unstructured, &mut C);

/// The square cells that a case's points lie on.
#[derive(Clone, Copy)]
pub struct Grid {
    pub cell: i64,
    /// The least coordinate.
    pub least: i64,
    /// The greatest on each axis.
    pub last: [i64; 2],
}

/// The numbers, points and flags of a case. A field is drawn before an entry is, so a lone
/// `reach` is changed as often as the radii of a hundred bodies.
pub struct Inputs<'a> {
    pub grid: Grid,
    pub fields: Vec<Field<'a>>,
}

impl Inputs<'_> {
    /// Gives one of them another value, mostly a near one.
    pub fn change_one(mut self, u: &mut Unstructured) {
        let entries = self.any_field(u, |_| true);
        let Some(&index) = entries.get(u.int(0..=entries.len().max(1) - 1)) else { return };
        match &mut self.fields[index].value {
            Value::Number(value, limit, _) => **value = another(u, **value, limit.clone()),
            Value::Point(point) => **point = self.grid.another(u, **point),
            Value::Flag(flag) => **flag = !**flag,
        }
    }

    /// Gives two or three fields a special value each, in one entry or in many.
    pub fn make_special(mut self, u: &mut Unstructured) {
        for _ in 0..u.pick(&[2, 2, 1, 3]) {
            let entries = self.any_field(u, |input| !matches!(input, Value::Flag(_)));
            let (first, stride) = (u.int(0..=entries.len().max(1) - 1), u.pick(&[0, 0, 1, 2, 7]));
            let mut drawn = None;
            for (position, index) in entries.into_iter().enumerate() {
                let is_chosen = position.abs_diff(first).is_multiple_of(stride);
                match &mut self.fields[index].value {
                    Value::Number(value, limit, _) if is_chosen => {
                        **value = *drawn.get_or_insert_with(|| special(u, limit.clone()));
                    }
                    Value::Point(point) if position == first => {
                        **point = self.grid.special(u, **point);
                    }
                    _ => {}
                }
            }
        }
    }

    /// The indices of one field's entries.
    fn any_field(&self, u: &mut Unstructured, is_wanted: fn(&Value) -> bool) -> Vec<usize> {
        let key = |field: &Field| (field.owner, field.name);
        let wanted = self.fields.iter().filter(|field| is_wanted(&field.value));
        let keys = wanted.map(key).unique().collect_vec();
        let drawn = keys.get(u.int(0..=keys.len().max(1) - 1));
        self.fields.iter().positions(|field| Some(&key(field)) == drawn).collect()
    }
}

/// A different value of the limit. Some steps are powers of two, which a narrow key cannot see.
fn another(u: &mut Unstructured, value: i64, limit: RangeInclusive<i64>) -> i64 {
    let step = match u.int(0..=5) {
        0..=2 => u.int(1..=value.abs().max(1)),
        3 => u.int(1..=(limit.end() - limit.start()).min(1000)),
        4 => u.pick(&[256, 1024, 1 << 16]),
        _ => 1,
    } * u.pick(&[1, -1]);
    let within = [value + step, value - step].into_iter().find(|it| limit.contains(it));
    within.unwrap_or(if value == *limit.start() { *limit.end() } else { *limit.start() })
}

impl Grid {
    /// A point in the same cell, a few cells off along one axis, or with its coordinates swapped.
    fn another(self, u: &mut Unstructured, mut point: [i64; 2]) -> [i64; 2] {
        let axis = u.int(0..=1);
        match u.int(0..=7) {
            0..=2 if self.cell > 1 => {
                point = point.map(|part| part - part % self.cell + u.int(0..=self.cell - 1));
            }
            0..=5 => point[axis] += u.int(1..=4 * self.cell) * u.pick(&[1, -1]),
            6 => point[axis] += self.cell * u.pick(&[16, -16, 32, -32, 64, -64, 256, -256]),
            _ => point.reverse(),
        }
        self.hold(point)
    }

    /// The first or the last point, a point of their cells, or this one with a special coordinate.
    fn special(self, u: &mut Unstructured, mut point: [i64; 2]) -> [i64; 2] {
        let axis = u.int(0..=1);
        match u.int(0..=7) {
            0 | 1 => point = [0, 0],
            2 => point = [(); 2].map(|()| u.int(0..=self.cell - 1)),
            3 => point = self.last,
            4 => point = self.last.map(|last| last - u.int(0..=self.cell - 1)),
            5 => {
                point[axis] =
                    special(u, 0..=self.last[axis] / self.cell) * self.cell + self.cell / 2
            }
            _ => point[axis] = special(u, 0..=self.last[axis]),
        }
        self.hold(point)
    }

    fn hold(self, point: [i64; 2]) -> [i64; 2] {
        [0, 1].map(|axis| point[axis].min(self.last[axis]).max(self.least))
    }
}

/// For one cheap case in `one_in`, a copy with one of the weighted changes.
pub fn echo<K: Kind<Case: PartialEq>>(
    u: &mut Unstructured,
    case: &K::Case,
    scope: &Scope,
    one_in: u32,
    changes: &[(u32, Change<K::Case>)],
) -> Option<K::Case> {
    const ATTEMPTS: usize = 3;
    if !u.chance(1, one_in) || K::work(case) > ECHOED_WORK {
        return None;
    }
    (0..ATTEMPTS).find_map(|_| {
        let change = u.weighted(changes);
        changed::<K>(case, scope, |case| change(u, case)).filter(|echo| echo != case)
    })
}

/// The case; or now and then, where that is valid, the case with a few special values.
pub fn with_special_values<K: Kind>(
    u: &mut Unstructured,
    case: K::Case,
    scope: &Scope,
    inputs: fn(&mut K::Case) -> Inputs<'_>,
) -> K::Case {
    let is_wanted = u.chance(1, 6) && K::work(&case) <= SPECIAL_WORK / 4;
    let special = || changed::<K>(&case, scope, |case| inputs(case).make_special(u));
    is_wanted.then(special).flatten().unwrap_or(case)
}

/// A changed copy, if the engine takes it no less than the case, and the reference can afford it.
pub fn changed<K: Kind>(
    case: &K::Case,
    scope: &Scope,
    change: impl FnOnce(&mut K::Case),
) -> Option<K::Case> {
    let mut copy = case.clone();
    change(&mut copy);
    let is_good = K::validate(&copy).is_ok() && K::fits(&copy, scope) >= K::fits(case, scope);
    (is_good && K::work(&copy) <= SPECIAL_WORK).then_some(copy)
}

/// Takes one entry out of a list, if it has any.
pub fn drop_one<T>(u: &mut Unstructured, list: &mut Vec<T>) {
    if let Some(last) = list.len().checked_sub(1) {
        list.remove(u.int(0..=last));
    }
}

/// Has two entries of a list change places, which a key that is a sum or a set cannot see.
pub fn swap_two<T>(u: &mut Unstructured, list: &mut [T]) {
    if let Some(last) = list.len().checked_sub(1) {
        list.swap(u.int(0..=last), u.int(0..=last));
    }
}
