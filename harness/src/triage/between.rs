//! Whether two shrunk cases that differ only in their numbers show one bug.
//!
//! Shrinking stops where a bug begins, so nothing fails between the shrunk cases of two bugs. Where
//! something does, it has only got stuck among the scattered failures of one.

use arbitrary::Unstructured;
use itertools::Itertools;
use serde_json::{Number, Value};

use super::Triage;
use super::examine::{Examined, Examiner};
use crate::base::error::Error;
use crate::model::case::Case;
use crate::model::generate::{Draw, entropy};
use crate::model::store::entry::Entry;

const PROBES: u64 = 64;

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
                let bytes = entropy(0, "between", index, 256);
                let value =
                    between(&mut Unstructured::new(&bytes), example, other.example.as_ref()?)?;
                Some(Case::of_kind(case.kind(), case.data().sibling(&value)?))
            });
            let probes = probes.filter(|probe| probe.validate().is_ok()).unique_by(Case::to_json);
            let probes = probes.map(Entry::from).collect_vec();
            // A case out of its generator's range may crash or hang, and one of those is enough.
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

/// A value with each number strictly between those of two others, which must be alike in all else.
fn between(u: &mut Unstructured, one: &Value, other: &Value) -> Option<Value> {
    match (one, other) {
        _ if one == other => Some(one.clone()),
        (Value::Number(one), Value::Number(other)) => number_between(u, one, other),
        (Value::Array(one), Value::Array(other)) if one.len() == other.len() => {
            one.iter().zip(other).map(|(one, other)| between(u, one, other)).collect()
        }
        (Value::Object(one), Value::Object(other)) if one.len() == other.len() => one
            .iter()
            .map(|(name, one)| Some((name.clone(), between(u, one, other.get(name)?)?)))
            .collect(),
        _ => None,
    }
}

fn number_between(u: &mut Unstructured, one: &Number, other: &Number) -> Option<Value> {
    if let Some((one, other)) = one.as_i128().zip(other.as_i128()) {
        let inside = one.min(other) + 1..=one.max(other) - 1;
        return (!inside.is_empty()).then(|| Number::from_i128(u.int(inside)))?.map(Value::from);
    }
    let share = f64::from(u.int(1..=u32::MAX - 1)) / f64::from(u32::MAX);
    Some((one.as_f64()? * share + other.as_f64()? * (1.0 - share)).into())
}
