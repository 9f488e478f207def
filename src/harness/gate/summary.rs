//! The result of a run, as `--json` prints it and an output folder keeps it.

use serde::{Deserialize, Serialize};

use super::tally::KindTally;
use crate::harness::error::Status;
use crate::harness::text::counted;
use crate::harness::triage::finding::Finding;

/// What a run compared and what it found.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use = "a divergence is in the summary, and is not an error"]
pub struct Summary {
    /// The name of the engine under test.
    pub engine: String,
    /// The seed, where cases were generated from one.
    pub seed: Option<u64>,
    /// How many cases were compared, twins included.
    pub compared: u64,
    /// How many the engine did not support.
    pub unsupported: u64,
    /// How long it took.
    pub seconds: f64,
    /// The distinct bugs.
    pub findings: Vec<Finding>,
    /// The counts of each kind.
    pub kinds: Vec<KindTally>,
    /// The kinds that were left out because the engine does not list them.
    pub kinds_not_served: Vec<String>,
    /// The inputs that were refused, each with its place and the reason.
    pub errors: Vec<String>,
    /// Why a pass would mean too little: what was not compared, or not exercised.
    pub shortfalls: Vec<String>,
    /// What went wrong without changing the result, such as a finding that could not be saved.
    pub warnings: Vec<String>,
}

impl Summary {
    /// How the run ended. Bad input outranks a finding, and a finding outranks a shortfall.
    pub fn status(&self) -> Status {
        if !self.errors.is_empty() {
            Status::BadInput
        } else if !self.findings.is_empty() {
            Status::Diverged
        } else if !self.shortfalls.is_empty() {
            Status::Unverified
        } else {
            Status::Agreed
        }
    }

    /// The result in a line.
    pub fn verdict(&self) -> String {
        let compared = counted(self.compared, "case");
        let findings = counted(self.findings.len() as u64, "finding");
        match self.status() {
            Status::Agreed => format!("PASS: {compared} compared, and all agree"),
            Status::Diverged => format!("FAIL: {findings} in {compared} compared"),
            Status::Unverified => format!("UNVERIFIED: {compared} compared, and {findings}"),
            Status::BadInput => {
                let refused = counted(self.errors.len() as u64, "input");
                format!("BAD INPUT: {refused} refused; {findings} in {compared} compared")
            }
        }
    }

    /// How many rules and margins of boundaries have been reached, and how many there are.
    pub(crate) fn coverage(&self) -> (u64, u64) {
        let all = self
            .kinds
            .iter()
            .map(|tally| tally.rules.len() + tally.boundaries.len())
            .sum::<usize>();
        let missed =
            self.kinds.iter().map(|tally| tally.unfired().count() + tally.unlanded().count());
        ((all - missed.sum::<usize>()) as u64, all as u64)
    }

    /// What was tested, in a line.
    pub(crate) fn heading(&self) -> String {
        let seed = self.seed.map(|seed| format!(", seed {seed}")).unwrap_or_default();
        format!("{} against the reference{seed}", self.engine)
    }

    /// The table that every report shows: a header, and a row for each kind.
    pub(crate) fn table(&self) -> Vec<Vec<String>> {
        let header = [
            "kind",
            "cases",
            "compared",
            "failed",
            "unsupported",
            "rules",
            "boundaries",
            "exact twins",
            "seat bias",
        ];
        let row = |tally: &KindTally| {
            let reached = |missed: usize, all: usize| format!("{}/{all}", all - missed);
            let bias = 100.0 * tally.biased_twins as f64 / tally.free_twins as f64;
            let counts = [tally.cases, tally.compared, tally.failed, tally.unsupported];
            let coverage = [
                reached(tally.unfired().count(), tally.rules.len()),
                reached(tally.unlanded().count(), tally.boundaries.len()),
                if tally.exact_twins == 0 { "-".to_owned() } else { tally.exact_twins.to_string() },
                if tally.free_twins == 0 { "-".to_owned() } else { format!("{bias:.1}%") },
            ];
            [tally.kind.clone()]
                .into_iter()
                .chain(counts.map(|n| n.to_string()))
                .chain(coverage)
                .collect()
        };
        [header.map(str::to_owned).to_vec()].into_iter().chain(self.kinds.iter().map(row)).collect()
    }

    /// What was left out, and why.
    pub(crate) fn remarks(&self) -> Vec<String> {
        let reasons = self.kinds.iter().flat_map(|tally| {
            tally
                .reasons
                .iter()
                .map(|(why, count)| format!("{}: {count} unsupported: {why}", tally.kind))
        });
        let left_out = self.kinds_not_served.join(", ");
        let left_out = (!left_out.is_empty())
            .then(|| format!("not listed by the engine, so not sent: {left_out}"));
        reasons.chain(left_out).collect()
    }

    /// For a test.
    ///
    /// # Panics
    /// With every finding, error and shortfall, unless everything compared agrees.
    #[track_caller]
    pub fn assert_agreed(&self) {
        let findings = self.findings.iter().map(|found| format!("{}\n{found}", found.title()));
        let problems = findings.chain(self.errors.iter().chain(&self.shortfalls).cloned());
        let problems = problems.collect::<Vec<_>>().join("\n\n");
        assert!(self.status() == Status::Agreed, "{}\n\n{problems}\n", self.verdict());
    }

    /// Adds counts, and keeps the totals in step with them.
    pub(crate) fn absorb(&mut self, tally: KindTally) {
        self.compared += tally.compared;
        self.unsupported += tally.unsupported;
        match self.kinds.iter_mut().find(|ours| ours.kind == tally.kind) {
            Some(ours) => ours.absorb(tally),
            None => self.kinds.push(tally),
        }
    }

    /// Notes where too little was compared for a pass to mean anything.
    pub(crate) fn require_comparisons(&mut self, max_unsupported: f64) {
        if self.compared == 0 {
            self.shortfalls.push("no case was compared".to_owned());
        }
        for KindTally { kind, compared, unsupported, .. } in &self.kinds {
            let sent = compared + unsupported;
            if *unsupported as f64 > max_unsupported * sent as f64 {
                self.shortfalls.push(format!(
                    "{kind}: {unsupported} of {sent} cases were unsupported, and --max-unsupported is {max_unsupported}"
                ));
            }
        }
    }
}
