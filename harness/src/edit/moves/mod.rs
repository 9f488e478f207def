//! The vocabulary of shrinking passes, and passes that suit any case.
//!
//! A pass only proposes. The shrinker keeps a proposal if it is valid, strictly smaller and still
//! fails in the same way, so a pass may propose whatever might work.

mod deletion;
mod drawn;
mod edit;
mod lowering;
mod number;
mod outline;
mod probe;
mod related;
mod reshape;
mod rounding;
mod size;
mod stretch;
mod token;
mod variants;

pub(crate) use self::drawn::DRAW_PASSES;
use self::edit::proposals;
pub use self::rounding::{roughness, rounding_passes, rounding_size, simpler_numbers};
pub use self::size::structural_size;
pub use self::stretch::stretches;
pub(crate) use self::stretch::widths;
use crate::edit::data::Data;

/// A measure of a case, compared entry by entry: the weightiest concern first.
pub type Size = Vec<u64>;

/// Cases to try in place of the current one, boldest first.
pub type Moves<'a, C> = Box<dyn Iterator<Item = C> + 'a>;

/// Where the current case goes wrong, as far as is known. A crash has no site.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Site {
    /// The first frame that differs.
    pub frame: Option<usize>,
    /// The unit that differs, as [`Kind::unit_at`](crate::Kind::unit_at) names it.
    pub unit: Option<u64>,
}

/// One named way of making a case smaller.
pub struct Pass<C> {
    /// Shown while it runs, such as `drop entries`.
    pub name: &'static str,
    /// Its proposals. After one is kept the pass is asked again, and resumes at that position.
    pub moves: for<'a> fn(&'a C, Site) -> Moves<'a, C>,
}

/// The default passes, which know a case only through serde. They go with [`structural_size`].
///
/// They drop, join and reorder entries, put a child in its parent's place, change variants, and
/// lower numbers and letters, alone and together. An edit that the case's type refuses is proposed
/// as the unchanged case.
pub fn structural_passes<C: Data>() -> Vec<Pass<C>> {
    usual_passes()
}

/// The moves of one of those passes, which do not borrow the case.
pub(crate) fn structural_moves<'a, C: Data>(case: &C, pass: usize) -> Moves<'a, C> {
    proposals(case, USUAL_EDITS[pass])
}

macro_rules! passes {
    ($($name:literal => $edits:path,)*) => {
        const USUAL_EDITS: &[edit::Edits] = &[$($edits),*];

        fn usual_passes<C: Data>() -> Vec<Pass<C>> {
            vec![$(Pass { name: $name, moves: |case, _| proposals(case, $edits) }),*]
        }
    };
}

passes![
        // Every try costs as much as the case is large, so the bulk goes first. A pass resumes
        // where it was and so misses some of what it has made possible: hence the repeat.
        "cut large parts" => deletion::large_parts,
        "cut large parts" => deletion::large_parts,
        "drop counted entries" => deletion::large_counted_entries,
        "join large parts" => reshape::large_joins,
        "zero values" => lowering::zeros,
        "drop entries" => deletion::entries,
        "drop counted entries" => deletion::counted_entries,
        "drop entries in step" => deletion::entries_in_step,
        "promote children" => deletion::promotions,
        "reset fields" => deletion::resets,
        "join lists" => reshape::joins,
        "lower equal numbers" => related::equals,
        "try small numbers" => lowering::small_values,
        "lower numbers together" => related::groups,
        "lower numbers" => lowering::bisections,
        "change variants" => variants::others,
        "reorder entries" => reshape::reorderings,
        "move pairs of numbers" => related::pairs,
        "swap names" => related::swaps,
        "lower numbers in strides" => lowering::strides,
        "change and move variants" => variants::others_first,
        "drop pairs of entries" => deletion::pairs,
        "promote children and zero values" => deletion::zeroed_promotions,
];

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    fn shrunk<C: Data>(mut case: C, fails: fn(&C) -> bool) -> C {
        let step = |case: &C| {
            let mut moves = structural_passes()
                .into_iter()
                .flat_map(|pass| (pass.moves)(case, Site::default()));
            moves.find(|next| structural_size(next) < structural_size(case) && fails(next))
        };
        while let Some(next) = step(&case) {
            case = next;
        }
        case
    }

    #[test]
    fn a_case_need_not_be_a_struct() {
        assert_eq!(shrunk(77_777, |&x| x >= 3_499), 3_499);
        assert_eq!(shrunk(vec![9, 8, 7], |list| list.len() > 1), [0, 0]);
        assert_eq!(shrunk("taxi".to_owned(), |text| text.contains('x')), "x");
        assert_eq!(shrunk(Err::<u8, i8>(-9), |_| true), Ok(0));
        assert_eq!(shrunk(Some(true), |_| true), None);
    }

    #[test]
    fn a_pass_that_skips_ahead_lands_where_one_that_steps_does() {
        let case = (vec![Ok(12), Err("ab".to_owned())], BTreeMap::from([(3, 1.5), (2, -7.25)]));
        for pass in structural_passes() {
            let moves = || (pass.moves)(&case, Site::default());
            let stepped: Vec<_> = moves().collect();
            for position in 0..=stepped.len() {
                assert_eq!(moves().nth(position).as_ref(), stepped.get(position), "{}", pass.name);
            }
        }
    }
}
