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
                let bytes = entropy(0, "between", index, 256);
                let u = &mut Unstructured::new(&bytes);
                // Numbers that must stay near each other do so only if all go the same share of the way.
                let common = (index % 2 == 0).then(|| share(u));
                let value = between(
                    &mut || common.unwrap_or_else(|| share(u)),
                    example,
                    other.example.as_ref()?,
                )?;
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
    let inside = (other - one).abs() - 1;
    let steps = inside.min(1 + (inside as f64 * share) as i128);
    Number::from_i128(one + steps * (other - one).signum()).filter(|_| inside > 0).map(Value::from)
}
