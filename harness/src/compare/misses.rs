//! Taking a tick of a log apart into its misses. Each unit's turn starts from what was logged, so
//! each can be explained as if it were the only one.

use serde_json::Value;

use super::blame::Blame;
use super::difference::unit_at;
use super::failure::{Counterpart, Failure};
use super::lockstep::{Lockstep, frames_in};
use crate::base::json::path::{Path, Step, unequal_children};
use crate::kind::case::{Case, Frame};
use crate::kind::terms::{Extent, Terms};

/// A failure for each unit in which the `log` leaves the `law`. `is_wanted` is given the unit and the
/// first of its fields that differs, before the costly part.
pub fn misses(
    case: &Case,
    terms: &Terms,
    [law, log]: [&Frame; 2],
    mut is_wanted: impl FnMut(Option<u64>, String) -> bool,
) -> Vec<Failure> {
    let blame = Blame::new(case, law, log);
    let judged = terms.reconcile(law, log, &mut Extent::default()).to_value();
    let miss = |(parent, step): (Path, Step)| {
        let unit = match step {
            Step::Index(at) => unit_at(case, law, at).or_else(|| unit_at(case, log, at)),
            Step::Field(_) => None,
        };
        let fields = unequal_at(&parent.join(&step), &blame.ours, &judged);
        is_wanted(unit, Path(fields.into_iter().take(1).collect()).shape()).then_some(())?;
        let alone = blame.only(&parent, &step);
        let alone = [law.sibling(&alone).unwrap_or_else(|| Frame::untyped(alone))];
        let (ours, theirs) = (frames_in(std::slice::from_ref(law)), frames_in(&alone));
        let mut failure = Lockstep::new(case, terms).first_failure(
            Counterpart::Recorded,
            ours,
            theirs,
            |_| {},
        )?;
        if let Failure::Differs(_, difference) = &mut failure {
            difference.unit = unit;
        }
        Some(failure)
    };
    entries(Path::default(), &blame.ours, &judged).into_iter().filter_map(miss).collect()
}

fn unequal_at(path: &Path, ours: &Value, theirs: &Value) -> Vec<Step> {
    let sides = path.get(ours).zip(path.get(theirs));
    sides.map(|(ours, theirs)| unequal_children(ours, theirs)).unwrap_or_default()
}

/// The unequal entries of the outermost lists, and the unequal fields outside any, with their parents.
fn entries(parent: Path, ours: &Value, theirs: &Value) -> Vec<(Path, Step)> {
    let within = |step: Step| match step {
        Step::Field(_) if !unequal_at(&parent.join(&step), ours, theirs).is_empty() => {
            entries(parent.join(&step), ours, theirs)
        }
        _ => vec![(parent.clone(), step)],
    };
    unequal_at(&parent, ours, theirs).into_iter().flat_map(within).collect()
}
