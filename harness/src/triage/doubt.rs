//! A second look at failures that a finding seems to explain.
//!
//! A cause with no rare feature is part of nearly every failure in its field, and so would hide any
//! other bug there. Those failures that look unlike the earlier ones are therefore shrunk too.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::examine::{Examined, Examiner};
use super::{FailedCase, Triage};
use crate::base::error::Error;
use crate::evidence::finding::Finding;
use crate::evidence::recurrence::Recurrence;
use crate::kind::facets::facets;

/// How many failures of one symptom get a second look for what is new in their cases.
const LOOKS: usize = 4;
/// The same, where a kind has no rules to go by.
const LOOKS_IN_DOUBT: usize = 32;
/// How many get one for each size of error.
const LOOKS_PER_ERROR: usize = 2;

/// The second looks so far.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Doubts {
    looks: BTreeMap<String, Looks>,
    /// All of them together get one shrinking budget.
    spent: Duration,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Looks {
    count: usize,
    facets: BTreeSet<String>,
    errors: BTreeMap<String, usize>,
}

impl Triage<'_> {
    /// Whether `failed` is worth shrinking, although the finding at `place` explains it. If so it is
    /// taken as looked at.
    pub fn doubts(&mut self, place: usize, failed: &FailedCase, budget: Duration) -> bool {
        let Some((error, facets)) = self.unlike_the_others(place, failed, budget) else {
            return false;
        };
        let looks = self.lessons.doubts.looks.entry(failed.sort()).or_default();
        *looks.errors.entry(error).or_default() += 1;
        looks.count += 1;
        looks.facets.extend(facets);
        true
    }

    /// The size of its error and its facets, if `failed` is worth shrinking.
    pub(super) fn unlike_the_others(
        &self,
        place: usize,
        failed: &FailedCase,
        budget: Duration,
    ) -> Option<(String, BTreeSet<String>)> {
        let (found, case) = (&self.findings[place], &failed.entry.case);
        let is_vague = |found: &Finding| {
            found
                .signatures
                .iter()
                .any(|it| it.symptom == failed.symptom && it.rare_features.is_empty())
        };
        let (difference, doubts) = (failed.failure.difference()?, &self.lessons.doubts);
        if doubts.spent >= budget
            || found.recurrence != Recurrence::Steady
            || !is_vague(found)
            || failed.failure.is_against_stored()
            || !failed.entry.history.is_empty()
            || case.is_game()
            || self.has_enough_like(failed)
        {
            return None;
        }
        let (has_rules, none) = (case.kind().has_rules(), Looks::default());
        let looks = doubts.looks.get(&failed.sort()).unwrap_or(&none);
        let has_room = looks.count < if has_rules { LOOKS } else { LOOKS_IN_DOUBT };
        let facets = match has_rules {
            _ if !has_room => BTreeSet::new(),
            true => self.rare_features(case.kind(), &failed.features).into_iter().collect(),
            false => facets(&case.data().to_value()),
        };
        let error = error_class(&difference.values);
        let alike = looks.errors.get(&error).copied().unwrap_or(0);
        let is_new =
            alike < if has_rules { 1 } else { LOOKS_PER_ERROR } || !facets.is_subset(&looks.facets);
        is_new.then_some((error, facets))
    }

    /// The finding whose bug `failed` shows when it is shrunk, if any. With no time to tell, it is `place`.
    pub(super) fn look_again(
        &mut self,
        place: usize,
        failed: &FailedCase,
        examiner: &mut Examiner,
    ) -> Result<Option<usize>, Error> {
        let (mut found, start) =
            (Examined::as_seen(&failed.entry, &failed.failure), Instant::now());
        let shrunk = examiner
            .shrink_quickly(&mut found, examiner.budget / 4)
            .and_then(|()| self.relate(&mut found, examiner));
        self.lessons.doubts.spent += start.elapsed();
        shrunk.map(|()| {
            if found.cut_short {
                Some(place)
            } else {
                self.same_bug(&self.describe(failed, &found))
            }
        })
    }
}

/// Whether a doubted failure has not been shown to be another bug. Shrinking leaves rare features by
/// chance too, so where there are rules it must have been shown to need one.
pub fn settles_nothing(finding: &Finding, found: &Examined) -> bool {
    found.recurrence == Recurrence::Steady
        && found.entry.case.kind().has_rules()
        && finding.claims.is_empty()
}

/// Roughly how two values differ: for numbers, the direction and the order of magnitude.
fn error_class(values: &[Option<Value>; 2]) -> String {
    let numbers = |value: &Value| match value {
        Value::Array(entries) => entries.iter().map(Value::as_f64).collect(),
        other => other.as_f64().map(|number| vec![number]),
    };
    let [Some(ours), Some(theirs)] = values.each_ref().map(|side| side.as_ref().and_then(numbers))
    else {
        return format!("{:?}", values.each_ref().map(|side| side.as_ref().map(|it| it.as_bool())));
    };
    let errors = ours.iter().zip(&theirs).map(|(ours, theirs)| theirs - ours);
    let largest = errors.max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or_default();
    let magnitude = (largest.abs().log2() / 2.0).floor().clamp(-4.0, 8.0);
    format!("{} {magnitude} {:?}", largest.signum(), ours.len().cmp(&theirs.len()))
}
