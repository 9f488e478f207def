//! A summary in words, for every report.

use std::collections::BTreeMap;
use std::path::PathBuf;

use itertools::Itertools;

use crate::base::error::{Error, Status};
use crate::base::text::{counted, one_line, percent, printable, some_of};
use crate::evidence::audit::{Audited, Reading};
use crate::evidence::finding::Finding;
use crate::evidence::summary::{DomainSummary, Summary};
use crate::evidence::tally::{KindTally, total};
use crate::evidence::variety::ENOUGH_DISTINCT;

/// A part of the verdict's line, unless there are no `names`.
fn listed(what: &str, names: &[String]) -> Option<String> {
    (!names.is_empty()).then(|| format!("{what}: {}", one_line(&names.join(", "), 300)))
}

/// How a comparison fell short of an exact one. The names in it may be anyone's text.
pub(crate) fn caveats(
    fields: &[String],
    kinds: &[String],
    tolerances: &BTreeMap<String, f64>,
) -> Vec<String> {
    let within = tolerances.iter().map(|(name, most)| format!("{name} within {most}"));
    let lists = [
        listed("left out", fields),
        listed("kinds left out", kinds),
        listed("tolerated", &within.collect_vec()),
    ];
    lists.into_iter().flatten().collect()
}

impl Summary {
    /// The result in a line, with what was left out of it.
    pub fn verdict(&self) -> String {
        [self.result()].into_iter().chain(self.caveats()).join("; ")
    }

    pub(crate) fn caveats(&self) -> Vec<String> {
        let is_one_engine = self.domains.iter().map(|domain| &domain.engine).all_equal();
        let standing = |DomainSummary { name, cases, engine, exhausted }: &DomainSummary| {
            let on = if is_one_engine { String::new() } else { format!(" on {engine}") };
            let not = if *exhausted { "" } else { "not " };
            let cases = counted(*cases, "case");
            one_line(&format!("the domain {name} ({cases}) is {not}exhausted{on}"), 400)
        };
        let terms = caveats(&self.fields_left_out(), &self.kinds_left_out, &self.tolerances);
        self.domains.iter().map(standing).chain(terms).chain(self.omissions()).collect()
    }

    /// Those of an audit's logs, and those of the engine's outcomes.
    pub(super) fn fields_left_out(&self) -> Vec<String> {
        let of_logs = self.audited.iter().flat_map(|it| &it.left_out);
        of_logs.chain(&self.left_out).unique().cloned().collect()
    }

    /// All that was not compared, and that does not show in the terms.
    fn omissions(&self) -> impl Iterator<Item = String> {
        let some = |count: u64, noun: &str, what: &str| {
            (count > 0).then(|| format!("{} {what}", counted(count, noun)))
        };
        let not_owed = total(self.kinds.iter().map(|tally| tally.not_owed));
        let few = self.few_distinct().filter(|&(_, distinct, of)| 2 * distinct < of);
        let few = few.map(|(kind, distinct, _)| {
            format!("only {} of {kind}", counted(distinct, "distinct case"))
        });
        let twins = self.kinds.iter().flat_map(|tally| {
            let most = tally.ticks.values().copied().max().unwrap_or(0);
            tally.ticks.iter().map(move |(twin, &ticks)| match ticks < most {
                true => format!("{twin} in part"),
                false => twin.to_string(),
            })
        });
        let omissions = [
            listed("twins", &twins.unique().collect_vec()),
            listed("bounds", &self.bounds),
            listed("kinds not in the greeting", &self.kinds_not_served),
            listed("except", self.audited.as_ref().map_or(&[], |it| &it.excepted)),
            some(self.declined, "case", "declined by the engine"),
            some(
                not_owed,
                "case",
                "outside the bounds or the fields, or declined by the reference",
            ),
            some(self.passed_over, "file", "passed over"),
            some(self.not_run_again.len() as u64, "saved failure", "in the folder not run again"),
        ];
        omissions.into_iter().flatten().chain(few)
    }

    /// Each kind whose cases came more than once, with how many were distinct, of how many.
    fn few_distinct(&self) -> impl Iterator<Item = (&String, u64, u64)> {
        let all = self
            .distinct
            .iter()
            .filter_map(|(kind, &it)| Some((kind, it, *self.sampled.get(kind)?)));
        all.filter(|&(_, distinct, of)| distinct < ENOUGH_DISTINCT.min(of))
    }

    fn word(&self) -> &'static str {
        match self.status() {
            Status::Agreed => "PASS",
            Status::Diverged => "FAIL",
            Status::BadInput => "BAD INPUT",
            Status::Unverified => "UNVERIFIED",
        }
    }

    /// Its findings, with the misses that an audit allows.
    pub(super) fn shown_findings(&self) -> Vec<&Finding> {
        let runs = self.evidence.iter().flat_map(|evidence| evidence.current());
        let of_audit = runs.filter(|_| self.audited.is_some()).flat_map(|run| &run.findings);
        self.findings
            .iter()
            .chain(of_audit.filter(|it| self.findings.iter().all(|own| own.cause != it.cause)))
            .collect()
    }

    fn result_of_audit(&self, &Audited { exact, judged, at_least, .. }: &Audited) -> String {
        let share =
            if judged > 0 { format!(" ({})", percent(exact, judged)) } else { String::new() };
        let findings = self.shown_findings().len() as u64;
        let parts = [
            Some(format!(
                "{}: {exact} of {judged} judged unit-ticks are exact{share}",
                self.word()
            )),
            (at_least < 1.0).then(|| format!("at least {at_least} must be")),
            (findings > 0).then(|| counted(findings, "finding")),
            (!self.known.is_empty()).then(|| format!("{} known", self.known.len())),
        ];
        parts.into_iter().flatten().join("; ")
    }

    pub(crate) fn result(&self) -> String {
        if let Some(audited) = &self.audited {
            return self.result_of_audit(audited);
        }
        let mut compared = format!("{} compared", counted(self.compared, "case"));
        let findings = match self.known.len() {
            0 => counted(self.findings.len() as u64, "finding"),
            known => {
                format!("{} and {known} known", counted(self.findings.len() as u64, "new finding"))
            }
        };
        let earlier =
            total(self.runs.iter().filter(|r| r.counted && r.resumed).map(|r| r.compared));
        if earlier > 0 {
            let since = self.compared.saturating_sub(earlier);
            compared += &format!(", {since} of them since the resume");
        }
        let rest = match self.status() {
            Status::Agreed if !self.known.is_empty() => format!("{findings} in {compared}"),
            Status::Agreed if earlier > 0 => format!("{compared}, and those all agree"),
            Status::Agreed => format!("{compared}, and all agree"),
            Status::Diverged => format!("{findings} in {compared}"),
            Status::Unverified => format!("{compared}, and {findings}"),
            Status::BadInput => {
                format!(
                    "{} refused; {findings} in {compared}",
                    counted(self.errors.len() as u64, "input")
                )
            }
        };
        format!("{}: {rest}", self.word())
    }

    /// What was tested, in a line.
    pub(crate) fn heading(&self) -> String {
        if let Some(Audited { ticks, logs, .. }) = self.audited {
            return format!(
                "{} in {} against the law",
                counted(ticks, "tick"),
                counted(logs, "log")
            );
        }
        let seed = self.seed.map(|seed| format!(", seed {seed}")).unwrap_or_default();
        let engine = if self.engine.is_empty() { "no engine" } else { &self.engine };
        let is_of_games =
            !self.kinds.is_empty() && self.kinds.iter().all(|tally| !tally.ticks.is_empty());
        let reference = self.reference.as_deref().unwrap_or(if is_of_games {
            "its twins"
        } else {
            "the reference"
        });
        let builds = self.runs.iter().filter(|run| !run.resumed).flat_map(|run| &run.build);
        let builds = builds.unique().map(|label| format!(", build {label},")).join("");
        format!("{engine}{builds} against {reference}{seed}")
    }

    /// The other ways to read an audit's logs.
    pub(super) fn readings(&self) -> Vec<String> {
        let line = |Reading { reading, tried, mended, broken }: &Reading| {
            format!(
                "With {reading}, {mended} of the {tried} misses that were tried go away, and {broken} new ones appear."
            )
        };
        self.audited.iter().flat_map(|it| &it.readings).map(line).collect()
    }

    /// The groups of excused failures.
    #[cfg(feature = "cli")]
    pub(super) fn excuses(&self) -> Vec<String> {
        let line = |bug: &Finding| {
            format!("known: {}, as in {}", bug.title(), bug.known_as.iter().join(""))
        };
        self.known.iter().map(line).collect()
    }

    /// What was left out, and why.
    pub(crate) fn remarks(&self) -> Vec<String> {
        let reasons = self.kinds.iter().flat_map(|tally| {
            tally
                .reasons
                .iter()
                .map(|(why, count)| format!("{}: {count} unsupported: {why}", tally.kind))
        });
        let listed = |what: &str, names: &[String]| {
            (!names.is_empty()).then(|| format!("{what}: {}", some_of(names)))
        };
        let passed_over = format!("{} passed over", counted(self.passed_over, "file"));
        let who = if self.reference.is_some() { "both programs" } else { "the engine" };
        let audited = self.audited.iter().filter(|it| it.logs > 0).flat_map(|it| {
            let reasons =
                it.reasons.iter().map(|(reason, count)| format!("{reason} {count}")).join(", ");
            let all = it.not_judged.saturating_add(it.judged);
            [
                format!("not judged: {} of {all} unit-ticks ({reasons})", it.not_judged),
                format!(
                    "{} was compared with the reference on {}",
                    self.engine,
                    counted(self.compared, "tick")
                ),
            ]
        });
        let mended = self.mended.iter().map(|place| match self.audited {
            Some(_) => format!("known, and not seen: {place}"),
            None => format!("mended: {place} now passes"),
        });
        let just_mended = self.mended_findings.iter().filter(|it| {
            let mut runs = self.evidence.iter().flat_map(|evidence| evidence.current());
            runs.any(|run| it.life.mended.as_ref().is_some_and(|mended| mended.at >= run.started))
        });
        let mended = mended.chain(just_mended.map(|it| format!("mended: {it}")));
        let lists = [
            listed(&format!("not listed by {who}, so not sent"), &self.kinds_not_served),
            listed("listed by the engine, but not known here", &self.unknown_kinds),
            listed(&passed_over, &self.passed_over_files),
            listed("failed earlier in this folder, and not run again", &self.not_run_again),
        ];
        let few = self
            .few_distinct()
            .map(|(kind, distinct, of)| format!("{kind}: {distinct} distinct cases in {of}"));
        let ticks = self.kinds.iter().filter(|tally| !tally.ticks.is_empty()).map(|tally| {
            let twins =
                tally.ticks.iter().map(|(twin, ticks)| format!("{ticks} in {twin}")).join(", ");
            format!("{}: ticks that agree: {twins}", tally.kind)
        });
        audited
            .chain(reasons)
            .chain(ticks)
            .chain(few)
            .chain(lists.into_iter().flatten())
            .chain(mended)
            .collect()
    }

    /// How many cases of each kind had each label and each size.
    pub fn statistics(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for KindTally { kind, cases, discarded, labels, sizes, .. } in &self.kinds {
            let others = (*discarded > 0).then(|| format!(", and {discarded} more discarded"));
            lines.push(format!(
                "{kind}: {}{}",
                counted(*cases, "case"),
                others.unwrap_or_default()
            ));
            let size = |(bits, count): (u32, _)| match bits {
                0 | 1 => (format!("size {bits}"), count),
                _ => (format!("size {} to {}", 1_u64 << (bits - 1), (1_u128 << bits) - 1), count),
            };
            let sizes = (0..64).zip(sizes).filter(|&(_, &count)| count > 0).map(size);
            for (name, &count) in
                labels.iter().map(|(name, count)| (one_line(name, 100), count)).chain(sizes)
            {
                lines.push(format!(
                    "{:>7.1}%  {name}",
                    100.0 * count as f64 / (*cases).max(1) as f64
                ));
            }
        }
        lines
    }

    /// For a test.
    ///
    /// # Panics
    /// With every finding, error and shortfall, unless everything compared agrees.
    #[track_caller]
    pub fn assert_agreed(&self) {
        assert!(self.status() == Status::Agreed, "{}", self.failure_of_test(&[]));
    }

    /// `kept` are the files of the findings' cases among the regressions.
    pub(crate) fn failure_of_test(&self, kept: &[Result<PathBuf, Error>]) -> String {
        let findings = self.findings.iter().map(|found| found.in_full());
        let kept = kept.iter().map(|file| match file {
            Ok(file) => format!(
    "Commit {} to have every run try this case first. If the case can no longer occur, delete that \
     file and the output folder.",
    file.display()
),
            Err(error) => format!("Not kept as a regression: {error}"),
        });
        let report = self.report.iter().map(|page| format!("report: {}", page.display()));
        let problems = self.errors.iter().chain(&self.shortfalls).cloned().chain(report);
        printable(&format!(
            "{}\n\n{}\n",
            self.verdict(),
            findings.chain(problems).chain(kept).join("\n\n")
        ))
    }
}
