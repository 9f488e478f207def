//! Whether two shrunk cases that differ only in their numbers show one bug.
//!
//! Shrinking stops where a bug begins, so nothing fails between the shrunk cases of two bugs. Where
//! something does, it has only got stuck among the scattered failures of one.

use itertools::Itertools;
use serde_json::{Number, Value};

use super::Triage;
use super::examine::{Examined, Examiner};
use crate::base::error::Error;
use crate::edit::draws::Draw;
use crate::edit::draws::Unstructured;
use crate::kind::case::Case;
use crate::kind::definition::Editing;
use crate::store::entry::Entry;

const PROBES: u64 = 128;

impl Triage<'_> {
    /// Gives `found` the outline of an earlier shrunk case, if some case between the two fails too.
    pub(super) fn relate(
        &self,
        found: &mut Examined,
        examiner: &mut Examiner,
    ) -> Result<(), Error> {
        let (ours, case) = (self.signature(found), found.entry.case.clone());
        let earlier = || self.findings.iter().flat_map(|finding| &finding.signatures);
        let Some(example) =
            ours.example.as_ref().filter(|_| !earlier().any(|it| it.is_same_bug(&ours)))
        else {
            return Ok(());
        };
        for other in earlier().filter(|it| it.kind == ours.kind && it.symptom == ours.symptom) {
            let probes = (0..PROBES).filter_map(|index| {
                let u = &mut Unstructured::seeded(0, "between", index);
                // Numbers that must stay near each other do so only if all go the same share of the way.
                let common = (index % 2 == 0).then(|| share(u));
                let share = &mut || common.unwrap_or_else(|| share(u));
                let (ours, theirs) = (example, other.example.as_ref()?);
                if case.editing() == Editing::Value {
                    let value = between(share, &ours.data().to_value(), &theirs.data().to_value())?;
                    return Some(Case::of_kind(case.kind(), case.data().sibling(&value)?));
                }
                let (mut draws, theirs) = (ours.draws()?, theirs.draws()?);
                let is_alike = draws.iter().map(|it| it.site).eq(theirs.iter().map(|it| it.site));
                for (ours, theirs) in
                    draws.iter_mut().zip(theirs).filter(|(a, b)| a.value != b.value)
                {
                    ours.value = integer_between(share(), ours.value, theirs.value)?;
                }
                ours.redrawn(draws).filter(|_| is_alike && case.editing() == Editing::Draws)
            });
            let probes = probes.filter(|probe| probe.validate().is_ok()).unique_by(Case::to_json);
            let probes = probes.map(Entry::from).collect_vec();
            // One crash or hang is enough.
            let first = examiner
                .pair
                .first_to_fail(&probes, |it| it.is_loss() || it.symptom() == ours.symptom)?;
            if first.is_some_and(|(_, failure)| !failure.is_loss()) {
                found.outline.clone_from(&other.outline);
                break;
            }
        }
        Ok(())
    }
}

fn share(u: &mut Unstructured) -> f64 {
    f64::from(u.int(1..=u32::MAX - 1)) / f64::from(u32::MAX)
}

/// A value with each number strictly between those of two others, which must be alike in all else.
fn between(share: &mut dyn FnMut() -> f64, one: &Value, other: &Value) -> Option<Value> {
    match (one, other) {
        _ if one == other => Some(one.clone()),
        (Value::Number(one), Value::Number(other)) => number_between(share(), one, other),
        (Value::Array(one), Value::Array(other)) if one.len() == other.len() => {
            one.iter().zip(other).map(|(one, other)| between(share, one, other)).collect()
        }
        (Value::Object(one), Value::Object(other)) if one.len() == other.len() => one
            .iter()
            .map(|(name, one)| Some((name.clone(), between(share, one, other.get(name)?)?)))
            .collect(),
        _ => None,
    }
}

fn number_between(share: f64, one: &Number, other: &Number) -> Option<Value> {
    let Some((one, other)) = one.as_i128().zip(other.as_i128()) else {
        return Some((one.as_f64()? * (1.0 - share) + other.as_f64()? * share).into());
    };
    Number::from_i128(integer_between(share, one, other)?).map(Value::from)
}

fn integer_between(share: f64, one: i128, other: i128) -> Option<i128> {
    let gap = other.checked_sub(one)?;
    let inside = gap.checked_abs()? - 1;
    (inside > 0).then(|| one + inside.min(1 + (inside as f64 * share) as i128) * gap.signum())
}
