//! What is still owed: by each run, by the shards of a check between them, and by a folder.

use itertools::Itertools;

use super::audit::Audited;
use super::run::{Duty, Ending, Plan, RunRecord, Series};
use super::shard::Shard;
use super::shards;
use super::tally::KindTally;
use super::variety::{LEAST_TO_JUDGE, Variety};
use super::verdict::{Claim, Runs};
use crate::base::text::{counted, one_line, some_of};

/// A reason why a pass would mean too little.
pub struct Shortfall {
    /// The kinds that it leaves unverified.
    pub kinds: Vec<String>,
    pub text: String,
}

impl Shortfall {
    fn of_kind(kind: &str, why: &str) -> Self {
        Self { kinds: vec![kind.to_owned()], text: format!("{kind}: {why}") }
    }

    fn of_no_kind(text: String) -> Self {
        Self { kinds: Vec::new(), text }
    }
}

impl Runs<'_> {
    pub fn shortfalls(&self, claim: Claim, has_findings: bool) -> Vec<Shortfall> {
        let mut shortfalls = Vec::new();
        for &run in &self.current {
            let label = self.label(run, claim);
            let owed = owed_by(run, claim, has_findings).into_iter();
            shortfalls.extend(owed.map(|it| Shortfall { text: label.clone() + &it.text, ..it }));
        }
        shortfalls.extend(self.owed_by_checks(claim));
        shortfalls.extend(self.vacuous_kinds());
        shortfalls.extend(self.owed_reruns(claim).filter(|_| !has_findings));
        if claim == Claim::Merge {
            shortfalls.extend(self.owed_by_campaigns());
        }
        let has_reason = has_findings
            || !shortfalls.is_empty()
            || self.current.iter().any(|r| !r.errors.is_empty());
        if !has_reason && self.current.iter().all(|run| run.compared() == 0) {
            shortfalls.push(Shortfall::of_no_kind("no case was compared".to_owned()));
        }
        shortfalls
    }

    /// The saved cases that the verdict answers for, and that no current run has run again.
    fn owed_reruns(&self, claim: Claim) -> Option<Shortfall> {
        let ended =
            self.current.iter().filter(|run| run.engine.is_some() && run.ending != Ending::Unknown);
        let mut files = ended.flat_map(|run| &run.owed).collect_vec();
        if claim == Claim::Merge {
            files.extend(self.evidence.standing().into_iter().map(|(file, _)| file));
        }
        let files = files.into_iter().sorted().dedup().collect_vec();
        (!files.is_empty()).then(|| {
        Shortfall::of_no_kind(format!(
            "not run again: {} in findings/ ({}). `fuzz` or `check` with this folder as --out runs \
             each, on an engine that takes it; or delete those that are of no interest",
            counted(files.len() as u64, "saved case"),
            some_of(files.iter().map(|file| one_line(file, 100))),
        ))
    })
    }

    /// The kinds whose cases tested next to nothing, in one run or in all together.
    fn vacuous_kinds(&self) -> Vec<Shortfall> {
        let by_kind = self.current.iter().flat_map(|run| &run.variety).into_group_map();
        let vacuity = |(kind, parts): (&String, Vec<&Variety>)| {
            let mut whole = Variety::default();
            parts.iter().for_each(|part| whole.absorb(part));
            let why = whole.vacuity().or_else(|| parts.iter().find_map(|part| part.vacuity()))?;
            Some(Shortfall::of_kind(kind, &format!("vacuous, because {why}")))
        };
        by_kind.into_iter().sorted_by_key(|&(kind, _)| kind).filter_map(vacuity).collect()
    }

    /// What the shards of a campaign owe each other: to be all there, and to test the same kinds.
    fn owed_by_campaigns(&self) -> Vec<Shortfall> {
        let mut shortfalls = Vec::new();
        let campaigns = self.current.iter().flat_map(|&run| {
            let parts = run.plan.parts().into_iter().filter(|plan| plan.is_campaign());
            parts.filter_map(Plan::shard).map(move |shard| (run, shard))
        });
        // A shard that did not start is owed already, and belongs to no engine.
        let (mut started, unstarted): (Vec<_>, Vec<_>) =
            campaigns.partition(|(run, _)| run.engine.is_some());
        for (run, _) in started.iter().unique_by(|(run, _)| run.test_name()) {
            let siblings = started.iter().filter(|(other, _)| other.tests_the_same(run));
            let present = siblings.chain(&unstarted).map(|&(_, shard)| shard).collect_vec();
            let missing = some_of(shards::missing(&present));
            let text = format!("missing shards of the campaign on {}: {missing}", run.test_name());
            shortfalls.extend((!missing.is_empty()).then(|| Shortfall::of_no_kind(text)));
        }
        started.dedup_by_key(|(run, _)| &run.id);
        let tallies = started.iter().flat_map(|(run, _)| &run.tallies).filter(|it| it.compared > 0);
        let kinds = tallies.map(|tally| &tally.kind).unique().collect_vec();
        for ((run, _), kind) in itertools::iproduct!(&started, kinds) {
            // A shard that was to test the kind answers for it by its own duty.
            if !run.duty(kind).is_some_and(|duty| duty.served) {
                let label = self.label(run, Claim::Merge);
                let text = format!("{label}it compared no case of {kind}, and another shard did");
                shortfalls.push(Shortfall { kinds: vec![kind.clone()], text });
            }
        }
        shortfalls
    }

    /// What tells a run from the others of a merge, to go before each thing that it owes.
    fn label(&self, run: &RunRecord, claim: Claim) -> String {
        let job = match run.plan {
            _ if claim == Claim::Run => return String::new(),
            Plan::Check { shard: Shard::WHOLE, .. } => "a check".to_owned(),
            Plan::Campaign { shard: Shard::WHOLE, .. } => "a campaign".to_owned(),
            Plan::Check { shard, .. } | Plan::Campaign { shard, .. } => format!("shard {shard}"),
            Plan::Exhaust { ref domain, shard } => format!("shard {shard} of {}", domain.name),
            Plan::Replay | Plan::Audit(_) | Plan::Joined(_) => return String::new(),
        };
        let started = self.current.iter().filter(|run| run.engine.is_some());
        let is_one_test = started.map(|run| run.test_name()).all_equal();
        match &run.engine {
            _ if self.current.len() == 1 => String::new(),
            Some(_) if !is_one_test => format!("{job} of {}: ", run.test_name()),
            _ => format!("{job}: "),
        }
    }

    /// What the shards of each check owe between them: to be all there, and to reach the floors.
    fn owed_by_checks(&self, claim: Claim) -> Vec<Shortfall> {
        let parts = self.current.iter().filter(|run| run.engine.is_some()).flat_map(|&run| {
            let checks = run.plan.parts().into_iter().filter_map(Plan::as_check);
            let duties = run.duties.iter().filter(|duty| duty.served);
            itertools::iproduct!(checks, duties).map(move |((series, shard), duty)| {
                ((run.test_name(), series, duty.kind.as_str()), (shard, duty))
            })
        });
        let parts = parts.collect_vec();
        let mut shortfalls: Vec<Shortfall> = Vec::new();
        for check @ &(ref engine, series, kind) in parts.iter().map(|(check, _)| check).unique() {
            let ours = parts.iter().filter(|(other, _)| other == check).map(|&(_, part)| part);
            let cases = ours.clone().filter_map(|(_, duty)| duty.cases).max();
            let full = ours.filter(|(_, duty)| duty.cases.is_none() || duty.cases == cases);
            let present = full.clone().map(|(shard, _)| shard).collect_vec();
            let missing = some_of(shards::missing(&present));
            if missing.is_empty() {
                let floors = full.filter_map(|(_, duty)| duty.floors.as_ref()).next();
                let missed = floors.zip(self.whole_tally(check, cases)).map(|(f, t)| f.missed(&t));
                shortfalls.extend(missed.iter().flatten().map(|why| Shortfall::of_kind(kind, why)));
            } else if claim == Claim::Merge {
                let text = format!("missing shards of the check of {engine}, {series}: {missing}");
                shortfalls.push(Shortfall { kinds: vec![kind.to_owned()], text });
            }
        }
        shortfalls
    }

    /// The counts of one kind over a check's shards, if all its `cases` were compared and agree.
    fn whole_tally(&self, check: &(String, Series, &str), cases: Option<u64>) -> Option<KindTally> {
        let mut sum = Vec::new();
        // Of two sums that overlap only one is counted, and the floors need the cases of both.
        let uncounted =
            self.current.iter().filter(|run| run.ids().len() > 1 && !self.is_counted(run));
        let uncounted =
            uncounted.flat_map(|&run| run.tallies.iter().map(move |tally| (run, tally)));
        for (run, tally) in self.tallies.iter().copied().chain(uncounted) {
            let series = run.plan.series();
            if self.evidence.is_current(&run.id)
                && (&run.test_name(), series, tally.kind.as_str())
                    == (&check.0, Some(check.1), check.2)
            {
                tally.clone().add_to(&mut sum);
            }
        }
        sum.pop().filter(|sum| Some(sum.cases) >= cases && sum.unsupported == 0 && sum.failed == 0)
    }
}

/// Whether a merge has nothing to hold against the run itself, but for its findings.
pub fn owes_nothing(run: &RunRecord) -> bool {
    owed_by(run, Claim::Merge, false).is_empty()
        && run.owed.is_empty()
        && run.variety.values().all(|it| it.vacuity().is_none())
        && run.findings.iter().all(|it| !it.untriaged)
}

/// What one run was to do, and did not.
fn owed_by(run: &RunRecord, claim: Claim, has_findings: bool) -> Vec<Shortfall> {
    if run.ending == Ending::FailedFast && has_findings {
        return Vec::new();
    }
    // A campaign has no last case, so its user may stop it at any time. A shard owes its whole share.
    let may_stop = run.plan.is_campaign() && run.engine.is_some() && claim == Claim::Run;
    let ending = match &run.ending {
        Ending::Stopped(why) => Some(why.as_str()),
        Ending::Finished
            if claim == Claim::Merge && matches!(run.plan, Plan::Replay | Plan::Audit(_)) =>
        {
            Some(
                "the last run in a folder was a replay or an audit, which is no share of a check or a campaign",
            )
        }
        Ending::Finished => None,
        Ending::Interrupted if may_stop => None,
        Ending::Interrupted if matches!(run.plan, Plan::Audit(_)) => Some("interrupted"),
        Ending::Interrupted if run.plan.is_campaign() => {
            Some("the run was interrupted before its time was up")
        }
        Ending::Unknown => Some("the run has not ended: it was killed, or it is still going"),
        Ending::FailedFast => Some("the run stopped at its first finding"),
        Ending::Interrupted => Some("the run was interrupted before its last case"),
    };
    let is_unfinished = |duty: &&Duty| duty.served && cases_left(run, duty).is_none_or(|n| n > 0);
    let unfinished = run.duties.iter().filter(is_unfinished).map(|duty| duty.kind.clone());
    let ending = ending.map(|why| Shortfall { kinds: unfinished.collect(), text: why.to_owned() });
    // Another run's bad input is not a merge's, but leaves that run's work undone.
    let errors = run.errors.iter().filter(|_| claim == Claim::Merge);
    let is_whole = run.ending == Ending::Finished && run.errors.is_empty();
    let unjudged = match &run.plan {
        Plan::Audit(audited) if is_whole => unjudged(audited),
        _ => None,
    };
    let unmet_fields = run
        .unmet_fields
        .iter()
        .filter(|_| run.compared() > 0 || is_whole)
        .map(|name| format!("--fields names `{}`, which no outcome has", one_line(name, 60)));
    let others = errors.chain(&run.shortfalls).cloned().chain(unjudged).chain(unmet_fields);
    let others = others.map(Shortfall::of_no_kind);
    let duties = run.duties.iter().filter(|_| run.engine.is_some());
    let duties = duties.filter_map(|duty| Some(Shortfall::of_kind(&duty.kind, &unmet(run, duty)?)));
    ending.into_iter().chain(others).chain(duties).collect()
}

fn unjudged(&Audited { judged, not_judged, .. }: &Audited) -> Option<String> {
    let all = judged.saturating_add(not_judged);
    match judged {
        0 => Some("no unit-tick was judged".to_owned()),
        _ => (judged < not_judged)
            .then(|| format!("only {judged} of {all} unit-ticks were judged, which is under half")),
    }
}

/// How many of its share of a check's cases the run did not get to.
fn cases_left(run: &RunRecord, duty: &Duty) -> Option<u64> {
    let share = run.plan.series().and(duty.cases).map(|cases| run.plan.share_of(cases))?;
    Some(share.saturating_sub(run.tally(&duty.kind).map_or(0, |tally| tally.cases)))
}

fn unmet(run: &RunRecord, duty: &Duty) -> Option<String> {
    if !duty.served {
        let why = match run.reference {
            None if run.plan.is_exhaustive() || matches!(run.plan, Plan::Audit(_)) => {
                "the engine's greeting does not list it"
            }
            Some(_) if run.plan.is_exhaustive() => {
                "the engine and the reference do not both list it"
            }
            None => "asked for with --kind, but the engine's greeting does not list it",
            Some(_) => {
                "asked for with --kind, but the engine and the reference do not both list it"
            }
        };
        return duty.named.then(|| why.to_owned());
    }
    let tally = run.tally(&duty.kind).cloned().unwrap_or_default();
    let (KindTally { cases, compared, unsupported, .. }, declined) =
        (tally.clone(), tally.declined());
    let (owed, most) = (compared.saturating_add(declined), run.max_unsupported);
    // A few stored cases may all be known crashes.
    let least_to_judge = if run.plan == Plan::Replay { LEAST_TO_JUDGE } else { 1 };
    match cases_left(run, duty) {
        _ if unsupported > 0 && run.plan.is_exhaustive() => Some(format!(
            "{unsupported} of {} cases were unsupported, and a domain needs them all",
            compared.saturating_add(unsupported)
        )),
        _ if declined as f64 > most * owed as f64 => Some(format!(
            "the engine declined {declined} of {owed} cases, and --max-unsupported is {most}"
        )),
        // The stored cases of a kind may all be outside the greeting.
        _ if run.plan == Plan::Replay && !duty.named && owed == 0 => None,
        _ if compared >= least_to_judge && tally.excused_faults == compared => Some(
            "the engine gave no outcome for any case, so its excuses leave nothing compared"
                .to_owned(),
        ),
        // Its share of a small check is no case at all.
        Some(0) if cases == 0 => None,
        _ if compared == 0 => Some("no case was compared".to_owned()),
        Some(left @ 1..) => Some(format!("{} still owed", counted(left, "case"))),
        _ => duty.shares.iter().find_map(|(label, least)| {
            let count = tally.labels.get(label).copied().unwrap_or_default();
            ((count as f64) < least * cases as f64).then(|| {
                let label = one_line(label, 100);
                format!(
                    "{count} of {cases} cases are `{label}`, and a share of {least} is required"
                )
            })
        }),
    }
}
