//! From evidence to a summary. This reads no file and no clock, and no command adds to its result.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;

use super::run::{Duty, Ending, Plan, RunRecord, common};
use super::timeline::Timeline;
use super::{Evidence, shards};
use crate::harness::gate::Shard;
use crate::harness::gate::summary::{KindOutcome, RunSummary, Summary};
use crate::harness::gate::tally::{KindTally, total};
use crate::harness::text::{counted, one_line, some_of};
use crate::harness::triage::finding::Finding;

/// What a pass would say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// That the run did its own share.
    Run,
    /// That the whole job is done, with all its shards.
    Merge,
}

/// A reason why a pass would mean too little.
struct Shortfall {
    /// The kinds that it leaves unverified.
    kinds: Vec<String>,
    text: String,
}

impl Shortfall {
    fn of_kind(kind: &str, why: &str) -> Self {
        Self { kinds: vec![kind.to_owned()], text: format!("{kind}: {why}") }
    }

    fn of_no_kind(text: String) -> Self {
        Self { kinds: Vec::new(), text }
    }
}

/// The runs of a body of evidence, by the part that they play.
struct Runs<'a> {
    evidence: &'a Evidence,
    /// Those on which the verdict rests.
    current: Vec<&'a RunRecord>,
    /// The counts that go into the totals.
    tallies: Vec<(&'a RunRecord, &'a KindTally)>,
}

impl Evidence {
    /// The verdict, with all that goes with it.
    pub fn summary(&self, claim: Claim) -> Summary {
        let runs = Runs::of(self);
        let current = || runs.current.iter().copied();
        let of_current = |list: fn(&RunRecord) -> &[String]| {
            current().flat_map(list).unique().cloned().collect_vec()
        };
        let mut kinds = Vec::new();
        runs.tallies.iter().for_each(|&(_, tally)| tally.clone().add_to(&mut kinds));
        let findings = runs.findings();
        let shortfalls = runs.shortfalls(claim, !findings.is_empty());
        let errors = if claim == Claim::Run { of_current(|run| &run.errors) } else { Vec::new() };
        let mut warnings = of_current(|run| &run.warnings);
        warnings
            .extend(runs.missing_from_campaigns().into_iter().filter(|_| claim == Claim::Merge));
        let unserved = current().flat_map(|run| &run.duties).filter(|duty| !duty.served);
        let names = current().map(RunRecord::engine_name).filter(|name| !name.is_empty());
        let listed = self.in_order().into_iter().filter(|run| !self.replaced.contains(&run.id));
        let part = |run: &RunRecord| RunSummary {
            id: run.id.clone(),
            engine: run.engine_name().to_owned(),
            compared: run.compared(),
            counted: runs.is_counted(run),
            resumed: self.resumed.contains(&run.id),
        };
        Summary {
            engine: names.unique().join(" and "),
            seed: common(current().map(|run| run.plan.seed())),
            compared: total(kinds.iter().map(|tally| tally.compared)),
            unsupported: total(kinds.iter().map(|tally| tally.unsupported)),
            seconds: runs.counted().iter().fold(0.0, |sum, run| sum + run.seconds),
            findings,
            kinds,
            kinds_not_served: unserved.map(|duty| duty.kind.clone()).unique().collect(),
            outcomes: runs.outcomes(&shortfalls),
            errors,
            shortfalls: shortfalls.into_iter().map(|shortfall| shortfall.text).unique().collect(),
            warnings,
            runs: listed.map(part).collect(),
            unknown_kinds: of_current(|run| &run.unknown_kinds),
            passed_over: total(current().map(|run| run.passed_over)),
            passed_over_files: of_current(|run| &run.passed_over_files),
            evidence: Some(Arc::new(self.clone())),
        }
    }

    /// The timelines of the runs that are counted, end to end.
    pub fn timeline(&self) -> Timeline {
        let mut whole = Timeline::default();
        Runs::of(self).counted().iter().for_each(|run| whole.append(&run.timeline));
        whole
    }
}

impl<'a> Runs<'a> {
    fn of(evidence: &'a Evidence) -> Self {
        let all = evidence.in_order();
        let mut current = all.clone();
        current.retain(|run| evidence.is_current(&run.id));
        let standing = current.clone();
        current.retain(|run| !standing.iter().any(|later| shards::makes_up_for(later, run)));

        // Counts belong to the engine that earned them.
        let is_ours = |run: &&RunRecord| {
            !evidence.replaced.contains(&run.id) && current.iter().any(|c| c.engine == run.engine)
        };
        // Where only the sum of some runs is known, none of them may be counted again.
        let (mut counted, mut taken) =
            (all.into_iter().filter(is_ours).collect_vec(), BTreeSet::new());
        for run in counted.clone().into_iter().sorted_by_key(|run| Reverse(run.ids().len())) {
            if run.ids().iter().any(|id| taken.contains(id)) {
                counted.retain(|other| other.id != run.id);
            } else {
                taken.extend(run.ids());
            }
        }
        Self { evidence, tallies: shards::without_repeats(&counted), current }
    }

    fn is_counted(&self, run: &RunRecord) -> bool {
        let has_nothing = run.tallies.is_empty() && self.current.iter().any(|c| c.id == run.id);
        has_nothing || self.tallies.iter().any(|(counted, _)| counted.id == run.id)
    }

    fn counted(&self) -> Vec<&'a RunRecord> {
        self.evidence.in_order().into_iter().filter(|run| self.is_counted(run)).collect()
    }

    /// One finding for each bug that stands, as its latest and best examined record has it.
    fn findings(&self) -> Vec<Finding> {
        let evidence = self.evidence;
        let open = evidence
            .in_order()
            .into_iter()
            .flat_map(|run| evidence.open_findings(run).map(move |finding| (run, finding)));
        let open = open.sorted_by_key(|(run, finding)| {
            (finding.untriaged, !evidence.is_current(&run.id), !self.is_counted(run))
        });
        let mut bugs: Vec<(&RunRecord, Finding)> = Vec::new();
        for (run, finding) in open {
            // A run has grouped its own findings, with more to go by than their records.
            let is_same = |(first, bug): &&mut (&RunRecord, Finding)| {
                (first.id != run.id || finding.count == 0) && bug.is_same_bug(finding)
            };
            let count = if self.is_counted(run) { finding.count } else { 0 };
            match bugs.iter_mut().find(is_same) {
                Some((_, bug)) => bug.absorb(Finding { count, ..finding.clone() }),
                None => bugs.push((run, finding.clone())),
            }
        }
        bugs.into_iter().map(|(_, bug)| Finding { count: bug.count.max(1), ..bug }).collect()
    }

    fn shortfalls(&self, claim: Claim, has_findings: bool) -> Vec<Shortfall> {
        let mut shortfalls = Vec::new();
        for &run in &self.current {
            let label = match run.plan {
                Plan::Check { shard, .. } | Plan::Campaign { shard, .. }
                    if claim == Claim::Merge && shard != Shard::WHOLE =>
                {
                    format!("shard {shard}: ")
                }
                _ => String::new(),
            };
            let owed = owed_by(run, claim, has_findings).into_iter();
            shortfalls.extend(owed.map(|it| Shortfall { text: label.clone() + &it.text, ..it }));
        }
        shortfalls.extend(self.owed_by_checks(claim));
        let strays = self.evidence.open_strays().map(|stray| &stray.file).unique().collect_vec();
        if !strays.is_empty() {
            shortfalls.push(Shortfall::of_no_kind(format!(
                "untriaged: {} in findings/ ({}). `fuzz` or `check` with this folder as --out runs \
                 each again, on an engine that takes it; or delete those that are of no interest",
                counted(strays.len() as u64, "saved failure"),
                some_of(strays.iter().map(|file| one_line(file, 100))),
            )));
        }
        let has_reason =
            !shortfalls.is_empty() || self.current.iter().any(|r| !r.errors.is_empty());
        if !has_reason && self.current.iter().all(|run| run.compared() == 0) {
            shortfalls.push(Shortfall::of_no_kind("no case was compared".to_owned()));
        }
        shortfalls
    }

    /// What the shards of each check owe between them: to be all there, and to reach the floors.
    fn owed_by_checks(&self, claim: Claim) -> Vec<Shortfall> {
        let parts = self.current.iter().filter(|run| run.engine.is_some()).flat_map(|&run| {
            let checks = run.plan.parts().into_iter().filter_map(Plan::as_check);
            let duties = run.duties.iter().filter(|duty| duty.served);
            itertools::iproduct!(checks, duties).map(move |((seed, shard), duty)| {
                ((run.engine_name(), seed, duty.kind.as_str()), (shard, duty))
            })
        });
        let parts = parts.collect_vec();
        let mut shortfalls: Vec<Shortfall> = Vec::new();
        for &check @ (engine, seed, kind) in parts.iter().map(|(check, _)| check).unique() {
            let ours = parts.iter().filter(|(other, _)| *other == check).map(|&(_, part)| part);
            let cases = ours.clone().filter_map(|(_, duty)| duty.cases).max();
            let full = ours.filter(|(_, duty)| duty.cases.is_none() || duty.cases == cases);
            let present = full.clone().map(|(shard, _)| shard).collect_vec();
            let splits = present.iter().map(|shard| shard.siblings()).collect_vec();
            let missing = some_of(shards::missing(&present, &splits));
            if missing.is_empty() {
                let floors = full.filter_map(|(_, duty)| duty.floors.as_ref()).next();
                let missed = floors.zip(self.whole_tally(check, cases)).map(|(f, t)| f.missed(&t));
                shortfalls.extend(missed.iter().flatten().map(|why| Shortfall::of_kind(kind, why)));
            } else if claim == Claim::Merge {
                let text =
                    format!("missing shards of the check of {engine}, seed {seed}: {missing}");
                shortfalls.push(Shortfall { kinds: vec![kind.to_owned()], text });
            }
        }
        shortfalls
    }

    /// The counts of one kind over a check's shards, if all its `cases` were compared and agree.
    fn whole_tally(&self, check: (&str, u64, &str), cases: Option<u64>) -> Option<KindTally> {
        let mut sum = Vec::new();
        for (run, tally) in &self.tallies {
            let seed = run.plan.as_check().map(|(seed, _)| seed);
            if self.evidence.is_current(&run.id)
                && (run.engine_name(), seed, tally.kind.as_str())
                    == (check.0, Some(check.1), check.2)
            {
                (*tally).clone().add_to(&mut sum);
            }
        }
        sum.pop().filter(|sum| Some(sum.cases) >= cases && sum.unsupported == 0 && sum.failed == 0)
    }

    /// A campaign has no last case, so a missing shard only makes it smaller.
    fn missing_from_campaigns(&self) -> Vec<String> {
        let plans = self.current.iter().flat_map(|run| run.plan.parts());
        let present = plans.filter_map(|plan| match *plan {
            Plan::Campaign { shard, .. } => Some(shard),
            _ => None,
        });
        let present = present.filter(|&shard| shard != Shard::WHOLE).collect_vec();
        let splits = present.iter().map(|shard| shard.siblings()).collect_vec();
        let missing = some_of(shards::missing(&present, &splits));
        let warning = format!("missing shards of the campaign: {missing}");
        Vec::from_iter((!missing.is_empty()).then_some(warning))
    }

    fn outcomes(&self, shortfalls: &[Shortfall]) -> Vec<KindOutcome> {
        let kinds = self.current.iter().flat_map(|run| &run.duties).map(|duty| &duty.kind).unique();
        let outcome = |kind: &String| {
            let tallies = self.current.iter().filter_map(|run| run.tally(kind));
            let problems = shortfalls.iter().filter(|shortfall| shortfall.kinds.contains(kind));
            KindOutcome {
                kind: kind.clone(),
                compared: total(tallies.clone().map(|tally| tally.compared)),
                failed: total(tallies.map(|tally| tally.failed)),
                problems: problems.map(|shortfall| shortfall.text.clone()).unique().collect(),
            }
        };
        kinds.map(outcome).collect()
    }
}

/// What one run was to do, and did not.
fn owed_by(run: &RunRecord, claim: Claim, has_findings: bool) -> Vec<Shortfall> {
    if run.ending == Ending::FailedFast && has_findings {
        return Vec::new();
    }
    // A campaign may stop at any time. Any other run has a last case.
    let is_campaign = matches!(run.plan, Plan::Campaign { .. }) && run.engine.is_some();
    let ending = match &run.ending {
        Ending::Stopped(why) => Some(why.as_str()),
        Ending::Finished => None,
        _ if is_campaign => None,
        Ending::Unknown => Some("the run has not ended: it was killed, or it is still going"),
        Ending::FailedFast => Some("the run stopped at its first finding"),
        Ending::Interrupted => Some("the run was interrupted before its last case"),
    };
    let is_unfinished = |duty: &&Duty| duty.served && cases_left(run, duty).is_none_or(|n| n > 0);
    let unfinished = run.duties.iter().filter(is_unfinished).map(|duty| duty.kind.clone());
    let ending = ending.map(|why| Shortfall { kinds: unfinished.collect(), text: why.to_owned() });
    // Another run's bad input is not a merge's, but leaves that run's work undone.
    let errors = run.errors.iter().filter(|_| claim == Claim::Merge);
    let others = errors.chain(&run.shortfalls).cloned().map(Shortfall::of_no_kind);
    let duties = run.duties.iter().filter(|_| run.engine.is_some());
    let duties = duties.filter_map(|duty| Some(Shortfall::of_kind(&duty.kind, &unmet(run, duty)?)));
    let mut owed = ending.into_iter().chain(others).chain(duties).collect_vec();
    // Only a record that was edited, or that has no evidence, can be like this.
    if run.findings.is_empty() && run.tallies.iter().any(|tally| tally.failed > 0) {
        owed.push(Shortfall::of_no_kind("cases failed, and no finding is recorded".to_owned()));
    }
    owed
}

/// How many of its share of a check's cases the run did not get to.
fn cases_left(run: &RunRecord, duty: &Duty) -> Option<u64> {
    let share = run.plan.as_check()?.1.share_of(duty.cases?);
    Some(share.saturating_sub(run.tally(&duty.kind).map_or(0, |tally| tally.cases)))
}

fn unmet(run: &RunRecord, duty: &Duty) -> Option<String> {
    if !duty.served {
        let why = "asked for with --kind, but the engine's greeting does not list it";
        return duty.named.then(|| why.to_owned());
    }
    let tally = run.tally(&duty.kind).cloned().unwrap_or_default();
    let KindTally { cases, compared, unsupported, .. } = tally;
    let (sent, most) = (compared.saturating_add(unsupported), run.max_unsupported);
    match cases_left(run, duty) {
        _ if unsupported as f64 > most * sent as f64 => Some(format!(
            "{unsupported} of {sent} cases were unsupported, and --max-unsupported is {most}"
        )),
        // Its share of a small check is no case at all.
        Some(0) if cases == 0 => None,
        _ if compared == 0 => Some("no case was compared".to_owned()),
        Some(left @ 1..) => Some(format!("{} still owed", counted(left, "case"))),
        _ => None,
    }
}
