//! Edits that move several numbers at once, and so keep what relates them.

use std::iter::successors;
use std::rc::Rc;

use itertools::Itertools;

use super::edit::{Change, Edit, edit};
use super::number::Number;
use super::outline::{Id, Outline, Shape};

/// Lowers all the copies of a number or a letter, which keeps them equal.
pub fn equals(outline: &Outline, id: Id) -> Vec<Edit> {
    let copies = outline.equals(id);
    let is_first = copies.len() > 1 && copies[0] == id;
    let Some(number) = outline.number(id).filter(|number| is_first && !number.is_zero()) else {
        return Vec::new();
    };
    let set_all = |value| {
        edit(move |outline| {
            outline.equals(id).iter().map(|&copy| (copy, Change::Number(value))).collect()
        })
    };
    number.small_values().into_iter().chain(number.bisections()).map(set_all).collect()
}

/// Swaps two small integers throughout, as if they were names. One field of a list's entries may be spared.
pub fn swaps(outline: &Outline, id: Id) -> Vec<Edit> {
    const MOST_FIELDS: usize = 8;
    let field = |id: Id| {
        let places = successors(Some(id), |&id| Some(outline[id].parent)).take_while(|&id| id > 0);
        let place = |id: Id| {
            let parent = &outline[outline[id].parent];
            (parent.shape != Shape::List).then(|| parent.children.binary_search(&id))
        };
        places.map(place).collect_vec()
    };
    let small = (0..outline.nodes.len()).take_while(|_| id == 0).filter_map(|id| {
        let number = outline.number(id)?;
        (number == number.magnitude.into() && number.magnitude <= 3)
            .then(|| (id, number.magnitude, field(id)))
    });
    let small = small.collect_vec();
    let spared = small.iter().map(|it| Some(&it.2)).unique().take(MOST_FIELDS);
    let swap = |(spared, high): (Option<&Vec<_>>, u128)| {
        let swapped =
            small.iter().filter(|it| (high - 1..=high).contains(&it.1) && Some(&it.2) != spared);
        let changes =
            swapped.map(|&(id, name, _)| (id, Change::Number((2 * high - 1 - name).into())));
        let changes = changes.collect_vec();
        (changes.len() > 1).then(|| edit(|_| changes))
    };
    [None].into_iter().chain(spared).cartesian_product(1..=3).filter_map(swap).collect()
}

/// Shifts all the numbers within a node, which keeps their differences, or divides them, which
/// keeps their ratios.
pub fn groups(outline: &Outline, id: Id) -> Vec<Edit> {
    if outline[id].children.is_empty() {
        return Vec::new();
    }
    let group = Rc::new(outline.amounts(outline.within(id)).collect_vec());
    let [(first, _), .., (last, _)] = group[..] else { return Vec::new() };
    // The innermost node that holds these numbers stands for its ancestors.
    if outline[id].children.iter().any(|&child| child <= first && last < outline[child].end) {
        return Vec::new();
    }
    let map = |lower: Box<dyn Fn(Number) -> Option<Number>>| {
        let group = group.clone();
        edit(move |_| {
            let lowered =
                group.iter().map(|&(id, number)| Some((id, Change::Number(lower(number)?))));
            lowered.flatten().collect()
        })
    };
    let numbers = || group.iter().map(|&(_, number)| number);
    let least = numbers().min_by(|a, b| a.to_f64().abs().total_cmp(&b.to_f64().abs()));
    let mut edits = Vec::new();
    if let Some(least) =
        least.filter(|least| numbers().all(|other| other.negative == least.negative))
    {
        edits.extend(
            nearer_zero(least).map(|to| map(Box::new(move |number| number.moved(least, to)))),
        );
    }
    let common = numbers().fold(0, |common, number| gcd(common, number.magnitude));
    let divisors = [common, 10, 2].into_iter().filter(|&divisor| divisor > 1);
    edits.extend(
        divisors.map(|by| map(Box::new(move |number| Some(number.with(number.magnitude / by))))),
    );
    edits
}

fn gcd(a: u128, b: u128) -> u128 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// Lowers a number and moves a later one by as much, which keeps their sum or their difference.
pub fn pairs(outline: &Outline, id: Id) -> Vec<Edit> {
    let Some((_, from)) = outline.amounts(id..id + 1).next() else { return Vec::new() };
    let both = |other, to, moved| {
        edit(move |_| vec![(id, Change::Number(to)), (other, Change::Number(moved))])
    };
    let mut edits = Vec::new();
    for (other, partner) in partners(outline, id, from) {
        edits.push(both(other, partner, from));
        edits.push(both(other, from.zero(), partner.zero()));
        let whole_sum = partner.moved(from.zero(), from).map(|sum| sum.wrapped(partner));
        edits.extend(whole_sum.into_iter().flatten().map(|sum| both(other, from.zero(), sum)));
        edits.extend(
            nearer_zero(from).filter_map(|to| Some(both(other, to, partner.moved(to, from)?))),
        );
        edits.extend(
            nearer_zero(from).filter_map(|to| Some(both(other, to, partner.moved(from, to)?))),
        );
    }
    edits
}

/// The next few numbers of a sort, and a later one that is nearest in value. Trying every pair would
/// take quadratic time.
fn partners(outline: &Outline, id: Id, number: Number) -> Vec<(Id, Number)> {
    const NEXT: usize = 3;
    const SEARCHED: usize = 64;
    let is_alike = |other: Number| other.zero() == number.zero();
    let later =
        || outline.amounts(id + 1..outline.nodes.len()).filter(|&(_, other)| is_alike(other));
    let distance = |other: Number| (other.to_f64().abs() - number.to_f64().abs()).abs();
    let nearest = later().take(SEARCHED).min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)));
    // A zero can take over a part of the number.
    let next = (id + 1..outline.nodes.len())
        .find_map(|other| Some((other, outline.number(other).filter(|&other| is_alike(other))?)));
    later().take(NEXT).chain(nearest).chain(next).unique().collect()
}

/// Values between a number and zero, so that what moves with it moves by no more than it has.
fn nearer_zero(number: Number) -> impl Iterator<Item = Number> {
    let is_between = move |to: &Number| to.is_zero() || to.negative == number.negative;
    number.small_values().into_iter().filter(is_between).chain(number.bisections())
}
