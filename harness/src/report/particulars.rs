//! The tables that the reports have in common. Each has a row of headings, or else no row at all.

use std::time::Duration;

use itertools::Itertools;

use crate::base::text::{counted, percent};
use crate::evidence::audit::Audited;
use crate::evidence::summary::{RunSummary, Summary};
use crate::evidence::tally::{About, KindTally};

pub type Rows = Vec<Vec<String>>;

pub fn time(seconds: f64) -> String {
    match seconds < 60.0 {
        true => format!("{seconds:.1} s"),
        false => {
            humantime::format_duration(Duration::from_secs(seconds.round() as u64)).to_string()
        }
    }
}

/// The rows under their headings, less the columns that are empty.
fn headed<const N: usize>(headings: [&str; N], rows: impl Iterator<Item = [String; N]>) -> Rows {
    let rows = rows.collect_vec();
    let shown = (0..N).filter(|&at| rows.iter().any(|row| !row[at].is_empty())).collect_vec();
    let all =
        [headings.map(str::to_owned)].into_iter().filter(|_| !rows.is_empty()).chain(rows.clone());
    all.map(|row| shown.iter().map(|&at| row[at].clone()).collect()).collect()
}

impl Summary {
    /// The counts of each kind, or an audit's of each situation.
    pub(super) fn table(&self) -> Rows {
        if let Some(audited) = &self.audited {
            return situations(audited);
        }
        let has_excuses = self.kinds.iter().any(|tally| tally.excused > 0);
        let row = |tally: &KindTally| {
            let or_dash =
                |count: usize, text: String| if count == 0 { "-".to_owned() } else { text };
            let reached =
                |missed: usize, all: usize| or_dash(all, format!("{}/{all}", all - missed));
            let bias = 100.0 * tally.biased_twins as f64 / tally.free_twins as f64;
            [
                tally.kind.clone(),
                tally.cases.to_string(),
                tally.compared.to_string(),
                tally.failed.to_string(),
                if has_excuses { tally.excused.to_string() } else { String::new() },
                tally.unsupported.to_string(),
                reached(tally.unfired().count(), tally.rules.len()),
                reached(tally.unlanded().count(), tally.boundaries.len()),
                or_dash(tally.exact_twins as usize, tally.exact_twins.to_string()),
                or_dash(tally.free_twins as usize, format!("{bias:.1}%")),
            ]
        };
        let headings = [
            "kind",
            "cases",
            "compared",
            "failed",
            "excused",
            "unsupported",
            "rules",
            "boundaries",
            "exact twins",
            "twin bias",
        ];
        headed(headings, self.kinds.iter().map(row))
    }

    /// The runs of a merge or of a resumed campaign.
    pub(super) fn parts(&self) -> Rows {
        let is_one_engine = self.runs.iter().map(|run| &run.engine).all_equal();
        let row = |run: &RunSummary| {
            [
                run.plan.clone(),
                if is_one_engine { String::new() } else { run.engine.clone() },
                run.build.clone().unwrap_or_default(),
                run.ending.clone() + if run.resumed { ", then resumed" } else { "" },
                if run.counted { "yes" } else { "no" }.to_owned(),
                time(run.seconds),
                run.planned_seconds.map(time).unwrap_or_default(),
                run.compared.to_string(),
                run.failed.to_string(),
            ]
        };
        let headings =
            ["run", "engine", "build", "ended", "counted", "time", "planned", "compared", "failed"];
        headed(headings, self.runs.iter().filter(|_| self.runs.len() > 1).map(row))
    }

    /// What was run, as a name and a text for each thing that is known.
    pub(super) fn facts(&self) -> Vec<(&'static str, String)> {
        let current = || self.runs.iter().filter(|run| !run.resumed);
        let all = |of: fn(&RunSummary) -> Option<&String>, between| {
            current().filter_map(of).unique().join(between)
        };
        let spent = match current().exactly_one() {
            Ok(run) => {
                let planned = run.planned_seconds.map(|it| format!(", of {} planned", time(it)));
                let whole = (self.seconds > run.seconds)
                    .then(|| format!("; {} with the earlier runs", time(self.seconds)));
                [Some(time(run.seconds)), planned, whole].into_iter().flatten().join("")
            }
            Err(runs) => format!(
                "{}, summed over {}",
                time(self.seconds),
                counted(runs.count() as u64, "run")
            ),
        };
        let kinds = [
            ("not asked for", &self.kinds_not_asked),
            ("not in the greeting", &self.kinds_not_served),
            ("with no field that is compared", &self.kinds_left_out),
        ];
        let kinds = kinds
            .iter()
            .filter(|it| !it.1.is_empty())
            .map(|(why, kinds)| format!("{} ({why})", kinds.join(", ")));
        let facts = [
            ("version", all(|run| Some(&run.version).filter(|it| !it.is_empty()), ", ")),
            ("command", all(|run| run.command.as_ref(), "\n")),
            ("engine", self.engine.clone()),
            ("build", all(|run| run.build.as_ref(), ", ")),
            ("reference", self.reference.clone().unwrap_or_default()),
            ("seed", self.seed.iter().join("")),
            ("time", spent),
            ("ended", all(|run| Some(&run.ending), ", ")),
            ("kinds left out", kinds.collect_vec().join("; ")),
            ("fields left out", self.fields_left_out().join(", ")),
        ];
        facts.into_iter().filter(|(_, text)| !text.is_empty()).collect()
    }
}

fn situations(audited: &Audited) -> Rows {
    let row = |(name, exact, judged): (&str, u64, u64)| {
        let share = if judged == 0 { "-".to_owned() } else { percent(exact, judged) };
        [
            name.to_owned(),
            judged.to_string(),
            exact.to_string(),
            judged.saturating_sub(exact).to_string(),
            share,
        ]
    };
    let situations = audited.situations.iter().map(|it| (it.name.as_str(), it.exact, it.judged));
    let all =
        situations.chain([("all", audited.exact, audited.judged)]).filter(|_| audited.logs > 0);
    headed(["situation", "judged", "exact", "missed", "share"], all.map(row))
}

/// The rules that no case fired, and then the boundaries with margins on which none landed.
pub fn unreached(tally: &KindTally) -> Rows {
    let row = |name: String, about: &Option<About>| {
        let [section, says] = about
            .as_ref()
            .map(|it| [format!("§{}", it.section), it.says.to_string()])
            .unwrap_or_default();
        [name, section, says]
    };
    let rules =
        tally.rules.iter().filter(|it| it.cases == 0).map(|it| row(it.name.clone(), &it.about));
    let margins = tally.boundaries.iter().filter(|it| it.cases == 0).collect_vec();
    let boundaries = margins.chunk_by(|one, next| one.name == next.name).map(|all| {
        let margins = all.iter().map(|it| format!("{:+}", it.margin)).join(", ");
        row(format!("{} at {margins}", all[0].name), &all[0].about)
    });
    headed(["rule or margin", "section", "says"], rules.chain(boundaries))
}
