//! A finding: one bug, however often it was seen.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::cause::Witness;
use super::examine::Recurrence;
use crate::harness::json::readable;
use crate::harness::text::{counted, printable};

/// The most sources that a finding lists.
const MAX_SOURCES: usize = 20;

/// One bug, with the smallest case found that shows it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// The kind of the first case that showed it.
    pub kind: String,
    /// The number, within its kind, of the first case that showed it. A twin has its original's.
    pub index: u64,
    /// The first differing field of the minimised case; for a crash and the like, the class.
    pub field: String,
    /// The minimised case's file, unless it could not be saved.
    pub file: Option<PathBuf>,
    /// `divergence`, `crash`, `hang`, `malformed`, `engine-panic`, `reference-panic`, `asymmetry`
    /// or `stored-outcome`.
    pub class: String,
    /// Whether it comes back on a fresh engine.
    pub recurrence: Recurrence,
    /// How many cases showed it.
    pub count: u64,
    /// Where the first few of them came from.
    pub sources: Vec<String>,
    /// What is wrong, in a line.
    pub summary: String,
    /// The short form of the explanation.
    pub explanation: Vec<String>,
    /// The tail of the engine's standard error, after a crash, a hang or a malformed answer.
    pub stderr: String,
    /// The minimised case, as its file has it; null if it is too long for a log.
    pub case: Value,
    /// The file of the case as it was first seen.
    pub original: Option<PathBuf>,
    /// The file of a one-step case that shows the same tick going wrong, where there is one.
    pub step: Option<PathBuf>,
    /// How many moves the shrinker kept.
    pub shrink_steps: u64,
    /// Whether shrinking was stopped before it had finished.
    pub cut_short: bool,
    /// The command that replays the minimised case, where there is a command line.
    pub replay: Option<String>,
    pub(crate) witnesses: Vec<Witness>,
}

impl Finding {
    /// Counts further cases that show the same bug.
    pub(crate) fn add(&mut self, count: u64, sources: impl IntoIterator<Item = String>) {
        self.count += count;
        self.sources
            .extend(sources.into_iter().take(MAX_SOURCES.saturating_sub(self.sources.len())));
    }

    pub(crate) fn is_same_bug(&self, other: &Self) -> bool {
        let shares_a_cause = || {
            itertools::iproduct!(&self.witnesses, &other.witnesses).any(|(a, b)| a.is_same_bug(b))
        };
        (&self.class, self.recurrence) == (&other.class, other.recurrence)
            && match self.recurrence {
                Recurrence::Steady => shares_a_cause(),
                Recurrence::NeedsHistory | Recurrence::Flaky => self.kind == other.kind,
            }
    }

    /// Takes in another finding of the same bug.
    pub(crate) fn absorb(&mut self, other: Self) {
        self.add(other.count, other.sources);
        for witness in other.witnesses {
            if !self.witnesses.contains(&witness) {
                self.witnesses.push(witness);
            }
        }
    }

    pub(crate) fn files_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        [&mut self.file, &mut self.original, &mut self.step].into_iter().flatten()
    }

    /// Follows the finding's files to `folder`, where they have been moved or copied.
    pub(crate) fn relocate(&mut self, folder: &Path) {
        let quoted = |file: &Option<PathBuf>| {
            file.as_ref().map(|file| shell_words::quote(&file.to_string_lossy()).into_owned())
        };
        let before = quoted(&self.file);
        self.files_mut().for_each(|file| *file = folder.join(file.file_name().unwrap_or_default()));
        if let (Some(replay), Some(before), Some(now)) =
            (&mut self.replay, before, quoted(&self.file))
        {
            *replay = replay.replacen(&format!(" replay {before}"), &format!(" replay {now}"), 1);
        }
    }

    /// The kind, the field and the count, in a line.
    pub fn title(&self) -> String {
        let recurrence = match self.recurrence {
            Recurrence::Steady => "",
            Recurrence::NeedsHistory => ", needs earlier cases",
            Recurrence::Flaky => ", flaky",
        };
        format!("{} {}{recurrence}, seen in {}", self.kind, self.field, counted(self.count, "case"))
    }

    fn lines(&self) -> Vec<String> {
        let mut lines = vec![self.summary.clone()];
        lines.extend(self.explanation.iter().cloned());
        lines.extend(match self.recurrence {
            Recurrence::Steady => None,
            Recurrence::NeedsHistory => Some("It passes on a fresh engine, and fails after the cases in `history`: look for stale state.".into()),
            Recurrence::Flaky => Some("It comes and goes on a fresh engine, so it was not shrunk.".into()),
        });
        if !self.case.is_null() {
            lines.push(match self.shrink_steps {
                0 => "The case:".to_owned(),
                steps => format!("The case, shrunk in {}:", counted(steps, "step")),
            });
            lines.extend(readable(&self.case).lines().map(|line| format!("  {line}")));
        }
        if self.cut_short {
            lines.push(
                "Shrinking was cut short; `shrink` on the saved case takes it further.".into(),
            );
        }
        let labelled = |label: &str, text: String| format!("{label:<9} {text}");
        // Generated cases need no list: only the first is of any use, and it has been saved.
        let listed = if self.sources.first().is_some_and(|s| s.contains(" of seed ")) {
            1
        } else {
            MAX_SOURCES
        };
        lines.extend(
            self.sources.iter().take(listed).map(|source| labelled("seen in", source.clone())),
        );
        for (label, file) in
            [("saved", &self.file), ("original", &self.original), ("one step", &self.step)]
        {
            lines.extend(file.as_ref().map(|file| labelled(label, file.display().to_string())));
        }
        lines.extend(self.replay.clone().map(|replay| labelled("replay", replay)));
        lines
    }
}

/// All but the [title](Finding::title).
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&printable(&self.lines().join("\n")))
    }
}
