//! From evidence to a summary. This reads no file and no clock.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use itertools::Itertools;

use super::finding::Finding;
use super::run::{RunRecord, common};
use super::shortfalls::Shortfall;
use super::summary::{KindOutcome, RunSummary, Summary};
use super::tally::{KindTally, total};
use super::timeline::Timeline;
use super::{Evidence, shards};

/// What a pass would say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// That the run did its own share.
    Run,
    /// That the whole job is done, with all its shards.
    Merge,
}

/// The runs of a body of evidence, by the part that they play.
pub struct Runs<'a> {
    pub evidence: &'a Evidence,
    /// Those on which the verdict rests.
    pub current: Vec<&'a RunRecord>,
    /// The counts that go into the totals.
    pub tallies: Vec<(&'a RunRecord, &'a KindTally)>,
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
        for &(run, tally) in &runs.tallies {
            // Without their times, two runs of the same cases have equal counts.
            let mut tally = KindTally { seconds: 0.0, ..tally.clone() };
            if run.plan.is_exhaustive() {
                // It does not count rules, which is not to say that none fired.
                (tally.rules, tally.boundaries) = Default::default();
            }
            tally.add_to(&mut kinds);
        }
        let findings = runs.findings(claim);
        let shortfalls = runs.shortfalls(claim, !findings.is_empty());
        let errors = if claim == Claim::Run { of_current(|run| &run.errors) } else { Vec::new() };
        let unserved = current().flat_map(|run| &run.duties).filter(|duty| !duty.served);
        let names = current().map(RunRecord::engine_name).filter(|name| !name.is_empty());
        let is_campaign = current().any(|run| run.plan.is_campaign());
        let listed =
            self.in_order().into_iter().filter(|run| is_campaign || self.is_current(&run.id));
        let is_answered_for =
            |file: &String| claim == Claim::Merge || current().any(|run| run.owed.contains(file));
        let not_run = self.standing().into_iter().filter(|(file, _)| !is_answered_for(file));
        let mut distinct = BTreeMap::new();
        for (kind, variety) in current().flat_map(|run| &run.variety) {
            let most: &mut (u64, u64) = distinct.entry(kind.clone()).or_default();
            *most = variety.distinct_of().max(*most);
        }
        let part = |run| RunSummary::of(run, runs.is_counted(run), !self.is_current(&run.id));
        let mut kinds_not_asked = of_current(|run| &run.kinds_not_asked);
        kinds_not_asked.retain(|kind| current().all(|run| run.duty(kind).is_none()));
        let references =
            current().filter_map(|run| run.reference.as_deref()).unique().join(" and ");
        let tolerances = current().flat_map(|run| run.terms.tolerances.clone());
        let mut unknown_kinds = of_current(|run| &run.unknown_kinds);
        // A vector can bring its kind with it.
        unknown_kinds.retain(|name| kinds.iter().all(|tally| tally.kind != *name));
        Summary {
            engine: names.unique().join(" and "),
            reference: (!references.is_empty()).then_some(references),
            left_out: kinds
                .iter()
                .flat_map(|tally| tally.left_out.clone())
                .sorted()
                .dedup()
                .collect(),
            kinds_left_out: of_current(|run| &run.kinds_left_out),
            tolerances: tolerances.sorted_by(|a, b| a.1.total_cmp(&b.1)).collect(),
            known: runs.known(),
            bounds: of_current(|run| &run.bounds),
            declined: total(current().flat_map(|run| &run.tallies).map(KindTally::declined)),
            not_run_again: not_run.map(|(file, _)| file.clone()).collect(),
            sampled: distinct.iter().map(|(kind, most)| (kind.clone(), most.1)).collect(),
            distinct: distinct.into_iter().map(|(kind, most)| (kind, most.0)).collect(),
            audited: current().exactly_one().ok().and_then(|run| run.plan.audited().cloned()),
            kinds_not_asked,
            report: None,
            domains: runs.domains(),
            mended: of_current(|run| &run.mended),
            mended_findings: self.mended_findings(),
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
            warnings: of_current(|run| &run.warnings),
            runs: listed.map(part).collect(),
            unknown_kinds,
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
        let mut current = evidence.current().collect_vec();
        let standing = current.clone();
        current.retain(|run| !standing.iter().any(|later| shards::makes_up_for(later, run)));

        // Counts belong to the engine that earned them, and only a campaign goes on from earlier ones.
        // An engine that has stopped failing a case is another engine, whatever it is called.
        let cases = || evidence.saved.0.iter();
        let has_changed =
            cases().any(|(file, case)| {
                !case.is_mended && standing.iter().any(|run| run.reran.contains_key(file))
            }) || standing.iter().all(|run| run.findings.is_empty() && run.owed.is_empty());
        let last_mend = cases().filter(|(_, it)| it.is_mended).map(|(_, it)| it.as_of).max();
        let is_ours = |run: &&RunRecord| {
            let is_outdated = run.unexcused() > 0 && (has_changed || last_mend > Some(run.started));
            let goes_on = |it: &RunRecord| it.plan.is_campaign() && !is_outdated;
            let is_current = evidence.is_current(&run.id);
            current.iter().any(|it| it.tests_the_same(run) && (is_current || goes_on(it)))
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
        // Campaigns with one seed and shard draw the same cases, so only one of two that overlap counts.
        let mut kept = Vec::<&RunRecord>::new();
        let rank = |run: &&RunRecord| Reverse((evidence.is_current(&run.id), run.compared()));
        for run in counted.clone().into_iter().sorted_by_key(rank) {
            match kept.iter().any(|other| shards::overlap(run, other)) {
                true => counted.retain(|other| other.id != run.id),
                false => kept.push(run),
            }
        }
        Self { evidence, tallies: shards::without_repeats(&counted), current }
    }

    pub fn is_counted(&self, run: &RunRecord) -> bool {
        let has_nothing = run.tallies.is_empty() && self.current.iter().any(|c| c.id == run.id);
        has_nothing || self.tallies.iter().any(|(counted, _)| counted.id == run.id)
    }

    fn counted(&self) -> Vec<&'a RunRecord> {
        self.evidence.in_order().into_iter().filter(|run| self.is_counted(run)).collect()
    }

    /// The findings of the current runs, and the earlier ones that the verdict still answers for.
    /// Those of one bug are joined, which arranges them for the reader and drops none.
    fn findings(&self, claim: Claim) -> Vec<Finding> {
        let mut all = Vec::new();
        for run in self.evidence.current() {
            let is_allowed = run.plan.audited().is_some_and(|it| !it.is_short());
            let findings = run.findings.iter().filter(|it| !(is_allowed && it.is_miss()));
            all.extend(findings.map(|finding| (Some(&run.id), self.is_counted(run), finding)));
        }
        // A check reports what it could not run again as a shortfall. A campaign never gives it up.
        let is_owed = |file: &String| {
            claim == Claim::Merge
                || self.current.iter().any(|run| run.plan.is_campaign() && run.owed.contains(file))
        };
        let standing = self.evidence.standing().into_iter().filter(|(file, _)| is_owed(file));
        let carried = standing.filter_map(|(file, _)| self.evidence.saved.finding_of(file));
        all.extend(carried.unique_by(|it| it.file_names()).map(|finding| (None, false, finding)));
        all.sort_by_key(|&(run, is_counted, finding)| {
            (finding.untriaged, run.is_none(), !is_counted)
        });

        let mut bugs: Vec<(_, Finding)> = Vec::new();
        for (run, is_counted, finding) in all {
            // A run has grouped its own findings, with more to go by than their records.
            let is_same = |(first, bug): &&mut (_, Finding)| {
                (run.is_none() || *first != run) && bug.is_same_bug(finding)
            };
            let count = if is_counted { finding.count } else { 0 };
            match bugs.iter_mut().find(is_same) {
                Some((_, bug)) => bug.absorb(Finding { count, ..finding.clone() }),
                None => bugs.push((run, finding.clone())),
            }
        }
        bugs.into_iter().map(|(_, bug)| bug).collect()
    }

    /// Each group of excused failures, with its cases in all the runs that are counted.
    fn known(&self) -> Vec<Finding> {
        let counted = self.counted().into_iter().flat_map(|run| &run.known);
        let counts = counted.into_group_map_by(|it| it.excuse_group());
        let count = |bug: &Finding| {
            total(counts.get(&bug.excuse_group()).into_iter().flatten().map(|it| it.count))
        };
        let bugs = self.current.iter().flat_map(|run| &run.known).unique_by(|it| it.excuse_group());
        bugs.map(|bug| Finding { count: count(bug), ..bug.clone() }).collect()
    }

    fn outcomes(&self, shortfalls: &[Shortfall]) -> Vec<KindOutcome> {
        let kinds = self.current.iter().flat_map(|run| &run.duties).map(|duty| &duty.kind).unique();
        let outcome = |kind: &String| {
            let tallies = self.current.iter().filter_map(|run| run.tally(kind));
            let problems = shortfalls.iter().filter(|shortfall| shortfall.kinds.contains(kind));
            KindOutcome {
                kind: kind.clone(),
                seconds: tallies.map(|tally| tally.seconds).sum(),
                problems: problems.map(|shortfall| shortfall.text.clone()).unique().collect(),
            }
        };
        kinds.map(outcome).collect()
    }
}
