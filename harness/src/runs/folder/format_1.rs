//! Reading records of format 1. The first of them held a summary and no evidence.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::Value;

use crate::base::digest::{Digest, fingerprint};
use crate::base::secrets;
use crate::edit::draws::DEFAULT_SEED;
use crate::evidence;
use crate::evidence::replay_command::{ENGINE_VARIABLE, REFERENCE_VARIABLE, ReplayCommand};
use crate::evidence::run::{Duty, Ending, Plan, RunId, RunRecord};
use crate::evidence::saved::SavedCase;
use crate::evidence::summary::Summary;
use crate::evidence::timeline::Timeline;
use crate::store::name_of;
use crate::subjects::command_line;

#[derive(Deserialize)]
pub struct Evidence {
    runs: BTreeMap<RunId, RunRecord>,
    resumed: BTreeSet<RunId>,
    replaced: BTreeSet<RunId>,
    /// Files that no finding named.
    strays: Vec<Failure>,
    /// Those that a later run saw pass, or took into a finding of its own.
    settled: Vec<Failure>,
}

/// A saved case, as one run left it.
#[derive(Deserialize, PartialEq)]
struct Failure {
    run: RunId,
    file: String,
}

impl From<Evidence> for evidence::Evidence {
    fn from(Evidence { mut runs, resumed, replaced, strays, settled }: Evidence) -> Self {
        runs.values_mut().for_each(forget_commands);
        let mut open = BTreeSet::new();
        for run in runs.values() {
            let files = run.findings.iter().flat_map(|finding| finding.file_names());
            open.extend(files.filter(|file| {
                !settled.contains(&Failure { run: run.id.clone(), file: file.clone() })
            }));
        }
        let mut this = Self { runs, ..Self::default() };
        this.supersede(resumed.into_iter().chain(replaced));
        let as_of = this.latest();
        for stray in strays.into_iter().filter(|stray| !settled.contains(stray)) {
            open.insert(stray.file.clone());
            this.saved.0.entry(stray.file).or_insert(SavedCase { as_of, ..SavedCase::default() });
        }
        for Failure { file, .. } in settled.into_iter().filter(|it| !open.contains(&it.file)) {
            if let Some(case) = this.saved.0.get_mut(&file) {
                (case.is_mended, case.as_of) = (true, as_of);
            }
        }
        this
    }
}

/// Format 1 kept whole commands, which must not be passed on to a folder that is published.
fn forget_commands(run: &mut RunRecord) {
    run.command_digest = Digest::of(&run.command);
    let words = shell_words::split(&run.command).unwrap_or_default();
    secrets::note_command(&words);
    run.command = command_line::storable(&Vec::from_iter(words.into_iter().map(Into::into)));
    let stopped = if let Ending::Stopped(why) = &mut run.ending { Some(why) } else { None };
    for text in
        run.errors.iter_mut().chain(&mut run.shortfalls).chain(&mut run.warnings).chain(stopped)
    {
        *text = secrets::mask(text).into_owned();
    }
    for finding in run.findings.iter_mut().chain(&mut run.known) {
        // It also kept a command, and where a case came from, only as text.
        let is_generated =
            |source: &&String| source.contains("case ") && source.contains(" of seed ");
        finding.generated = finding.sources.iter().find(is_generated).cloned();
        let words =
            shell_words::split(&finding.replay.take().unwrap_or_default()).unwrap_or_default();
        let [program, _, _, flags @ ..] = &words[..] else { continue };
        let mut command =
            ReplayCommand { program: name_of(program.as_ref()), flags: flags.to_vec() };
        for at in 1..command.flags.len() {
            match command.flags[at - 1].as_str() {
                "--engine" => command.flags[at] = ENGINE_VARIABLE.to_owned(),
                "--against" => command.flags[at] = REFERENCE_VARIABLE.to_owned(),
                _ => {}
            }
        }
        *finding = std::mem::take(finding).replayed_by(Some(command));
    }
}

/// Gives the fields of each finding within `value` the names that they have now.
pub fn rename_fields(value: &mut Value) {
    if let Some(mut signatures) = value.as_object_mut().and_then(|it| it.shift_remove("witnesses"))
    {
        for signature in
            signatures.as_array_mut().into_iter().flatten().flat_map(Value::as_object_mut)
        {
            let features = signature.shift_remove("tells");
            signature.extend(features.map(|it| ("rare_features".to_owned(), it)));
        }
        value["signatures"] = signatures;
    } else if let Value::Array(entries) = value {
        entries.iter_mut().for_each(rename_fields);
    } else if let Value::Object(fields) = value {
        fields.values_mut().for_each(rename_fields);
    }
}

/// The evidence that `summary` amounts to, where it is the sum of the runs called `names`.
pub fn of_summary(names: &[RunId], summary: Summary, timeline: Timeline) -> evidence::Evidence {
    let plan_of = |name: &RunId| plan(name, &summary).unwrap_or(Plan::Joined(Vec::new()));
    let (id, plan) = match names {
        [only] => (only.clone(), plan_of(only)),
        _ => (
            format!("runs {}", fingerprint(names.join("\n"))),
            Plan::Joined(names.iter().map(|name| (name.clone(), plan_of(name))).collect()),
        ),
    };
    let served = summary.kinds.iter().map(|tally| Duty::new(&tally.kind, false));
    let unserved = summary
        .kinds_not_served
        .iter()
        .map(|kind| Duty { served: false, ..Duty::new(kind, false) });
    let mut run = RunRecord {
        id,
        // A campaign kept its name when it was resumed, and its counts only grew.
        revision: summary.compared.saturating_add(summary.unsupported),
        plan,
        engine: Some(summary.engine),
        duties: served.chain(unserved).collect(),
        // The limit is not known, but the shortfalls say if it was passed.
        max_unsupported: 1.0,
        ending: Ending::Finished,
        seconds: summary.seconds,
        findings: summary.findings,
        errors: summary.errors,
        shortfalls: summary.shortfalls,
        warnings: summary.warnings,
        timeline,
        tallies: summary.kinds,
        ..RunRecord::default()
    };
    forget_commands(&mut run);
    evidence::Evidence::of(run)
}

/// Reads `check 321588fa, shard 1/4` or `campaign 348221275859, shard 1/4 of seed 7`.
fn plan(name: &str, summary: &Summary) -> Option<Plan> {
    // A domain's cases are no seed's, and a summary alone cannot show which of them were run.
    if !summary.domains.is_empty() {
        return None;
    }
    let (_, share) = name.split_once(", shard ")?;
    Some(match share.split_once(" of seed ") {
        Some((shard, seed)) => {
            Plan::Campaign { seed: seed.parse().ok()?, shard: shard.parse().ok()? }
        }
        None => {
            Plan::Check { seed: summary.seed.unwrap_or(DEFAULT_SEED), shard: share.parse().ok()? }
        }
    })
}
