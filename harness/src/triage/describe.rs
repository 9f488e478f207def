//! Writing up an examined failure as a finding.

use super::examine::Examined;
use super::rarity::Rarity;
use super::{FailedCase, Triage};
use crate::base::text::one_line;
use crate::compare::explain;
use crate::compare::narrate::Narration;
use crate::evidence::finding::Finding;
use crate::evidence::recurrence::Recurrence;
use crate::evidence::signature::{Features, Signature};
use crate::kind::definition::AnyKind;
use crate::kind::definition::Editing;
use crate::kind::facets::outline;
use crate::store::history::repeats;

/// The longest case that a finding quotes.
const MAX_QUOTED_BYTES: usize = 6_000;

/// The most features that a finding says it needs.
const MAX_CLAIMS: usize = 3;

impl Triage<'_> {
    /// The finding that `examined` would be on its own, with nothing saved yet.
    pub fn describe(&self, failed: &FailedCase, examined: &Examined) -> Finding {
        let Examined { entry, failure, .. } = examined;
        let (kind, signature) = (entry.case.kind(), self.signature(examined));
        let needed = signature.rare_features.iter().filter(|it| examined.needed.contains(*it));
        let needed = Vec::from_iter(needed.take(MAX_CLAIMS).cloned());
        let may_be_short = repeats(&entry.history).count() <= MAX_QUOTED_BYTES / 10;
        let unsaveable = may_be_short.then(|| entry.reads_back().err()).flatten();
        let case = (may_be_short && unsaveable.is_none()).then(|| entry.to_value());
        let is_beside_program = self.is_beside_program || failure.is_against_vector();
        let narration =
            Narration { is_full: false, is_beside_program, logged_tick: entry.logged_tick };
        let (mut explanation, claims) = explain::in_brief(&entry.case, failure, &needed, narration);
        if let Some(place) = failure
            .shape()
            .and_then(|field| self.lessons.known_fields.get(&format!("{} {field}", kind.name)))
        {
            explanation.push(format!(
        "It resembles the known finding {place}, but this answer to this case is not recorded there. \
         To excuse a bug on any case, give the engine that had it as --baseline."
    ));
        }
        if entry.case.editing() != Editing::Value
            && entry.case.recipe().is_none()
            && !failure.is_against_stored()
        {
            explanation.push(
        "It is not shrunk: it comes with no draws to edit, and its kind does not say which cases \
         are valid, as `valid_if` or `validate` would.".to_owned(),
    );
        }
        if let Some(invalid) = unsaveable {
            let case = one_line(&format!("{:?}", entry.case.data()), MAX_QUOTED_BYTES);
            explanation.push(format!("The case: {case}"));
            explanation
                .push(format!("It is not saved, since it does not read back from JSON: {invalid}"));
        }
        Finding {
            kind: kind.name.to_owned(),
            index: failed.index,
            field: failure.field(),
            class: failure.class(),
            twin: failure.twin(),
            tick: failure.twin().and(failure.site().frame).map(|tick| tick as u64),
            recurrence: examined.recurrence,
            reruns: examined.reruns.filter(|reruns| reruns.of > 0),
            after_cases: entry.history.len() as u64,

            count: 1,
            sources: vec![failed.origin.to_string()],
            generated: failed.origin.if_generated(),
            summary: failure.summary(entry.logged_tick),
            explanation,
            stderr: failure.stderr().to_owned(),
            case: case
                .filter(|case| case.to_string().len() <= MAX_QUOTED_BYTES)
                .unwrap_or_default(),
            shrink_steps: examined.shrink_steps,
            cut_short: examined.cut_short,
            signatures: vec![signature],
            inherited: failed.inherited.iter().cloned().collect(),
            claims,
            ..Finding::default()
        }
    }

    pub(super) fn signature(&self, examined: &Examined) -> Signature {
        let Examined { entry, failure, cause, .. } = examined;
        let kind = entry.case.kind();
        // One bug of a simulation shrinks to games of many outlines.
        let stands_for_cause = !kind.has_rules()
            && !entry.case.is_game()
            && examined.is_minimal
            && examined.recurrence == Recurrence::Steady
            && failure.difference().is_some();
        let example = stands_for_cause.then(|| entry.case.clone());
        Signature {
            kind: kind.name.to_owned(),
            symptom: failure.symptom(),
            fields: failure
                .difference()
                .map(|found| found.siblings(&entry.case))
                .unwrap_or_default(),
            cause: cause.clone(),
            rare_features: self.rare_features(kind, cause),
            outline: examined
                .outline
                .clone()
                .or_else(|| Some(outline(&example.as_ref()?.data().to_value()))),
            example,
        }
    }

    pub(super) fn rare_features(&self, kind: &AnyKind, features: &Features) -> Vec<String> {
        if features.is_empty() {
            return Vec::new();
        }
        let mut rarity = self.rarity.lock();
        rarity.entry(kind.name).or_insert_with(|| Rarity::measure(kind)).rare_features(features)
    }
}
