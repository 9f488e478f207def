//! A finding in words.

use std::fmt;
use std::path::PathBuf;

use crate::base::json::{exact, readable};
use crate::base::text::{counted, printable};
use crate::evidence::class::Class;
use crate::evidence::finding::Finding;
use crate::evidence::recurrence::{Recurrence, Reruns};

impl Finding {
    /// The kind, the field and the count, in a line.
    pub fn title(&self) -> String {
        if let Some(cause) = &self.cause {
            let what = if self.is_miss() { "unit-tick" } else { "tick" };
            return format!("{cause}, in {}", counted(self.count, what));
        }
        let recurrence = match self.recurrence {
            Recurrence::Steady if self.untriaged => ", untriaged".to_owned(),
            Recurrence::Steady => String::new(),
            Recurrence::NeedsHistory if self.after_cases > 1 => {
                format!(", only after {} cases in one process", self.after_cases)
            }
            Recurrence::NeedsHistory => ", needs earlier cases".to_owned(),
            Recurrence::Flaky => ", flaky".to_owned(),
        };
        let (returned, cases) =
            (if self.returned { ", returned" } else { "" }, counted(self.count, "case"));
        let twin = self.twin.map(|twin| format!(", {twin} twin")).unwrap_or_default();
        format!("{} {}{twin}{recurrence}{returned}, seen in {cases}", self.kind, self.field)
    }

    /// The title, and then the rest.
    pub(crate) fn in_full(&self) -> String {
        format!("{}\n{self}", printable(&self.title()))
    }

    pub(crate) fn how_it_recurs(&self) -> Option<String> {
        Some(match (self.recurrence, self.reruns) {
            (Recurrence::Steady, _) => return None,
_ if self.class == Class::ReferenceFlaky => {
    "The reference is flaky: it differs from itself, so no engine can be judged on this case.".to_owned()
}
            (Recurrence::NeedsHistory, _) if self.after_cases > 1 => format!(
                "It passes on a fresh engine, and fails after the {} cases in `history`: look for \
                 stale state, or for a counter that wraps.",
                self.after_cases
            ),
            (Recurrence::NeedsHistory, _) => "It passes on a fresh engine, and fails after the \
                cases in `history`: look for stale state."
                .to_owned(),
            (Recurrence::Flaky, Some(Reruns { failed, of: of @ 1.. })) => format!(
                "It comes and goes: it failed on {failed} of {} ({:.0}%).",
                counted(of.into(), "fresh engine"),
                100.0 * f64::from(failed) / f64::from(of)
            ),
            (Recurrence::Flaky, _) => "It comes and goes on a fresh engine.".to_owned(),
        })
    }

    /// All that it says but its files and its commands.
    pub(super) fn account(&self) -> Vec<String> {
        let mut lines = vec![self.summary.clone()];
        lines.extend(self.explanation.iter().cloned());
        lines.extend(self.how_it_recurs());
        if !self.case.is_null() {
            lines.push(match self.shrink_steps {
                0 => "The case:".to_owned(),
                steps => format!("The case, shrunk in {}:", counted(steps, "step")),
            });
            lines.extend(
                exact::to_file(&readable(&self.case)).lines().map(|line| format!("  {line}")),
            );
        }
        let rest = "`shrink` on the saved case takes it further.";
        if self.untriaged {
            lines.push(format!("The run ended while it was being examined; {rest}"));
        } else if self.cut_short {
            lines.push(format!("Shrinking was cut short; {rest}"));
        }
        // Generated cases need no list: only the first is of any use, and it has been saved.
        let generated = self.sources.iter().position(|it| Some(it) == self.generated.as_ref());
        let listed = generated.map_or(usize::MAX, |at| at + 1);
        lines.extend(
            self.sources.iter().take(listed).map(|source| labelled("seen in", source.clone())),
        );
        if let Some(life) = &self.life {
            lines.extend([labelled("name", life.name.clone()), labelled("life", life.to_string())]);
        }
        lines
    }

    pub(super) fn files(&self) -> impl Iterator<Item = (&str, &PathBuf)> {
        let files = [
            ("saved", &self.file),
            ("original", &self.original),
            ("one step", &self.step),
            ("picture", &self.page),
            ("crash", &self.crash_report),
        ];
        files.into_iter().filter_map(|(label, file)| Some((label, file.as_ref()?)))
    }

    pub(super) fn commands(&self) -> impl Iterator<Item = (&str, String)> {
        let commands = [("bisect", self.bisection()), ("replay", self.replay.clone())];
        commands.into_iter().filter_map(|(label, command)| Some((label, command?)))
    }
}

fn labelled(label: &str, text: impl fmt::Display) -> String {
    format!("{label:<9} {text}")
}

/// All but the [title](Finding::title).
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut lines = self.account();
        lines.extend(self.files().map(|(label, file)| labelled(label, file.display())));
        lines.extend(self.commands().map(|(label, command)| labelled(label, command)));
        f.write_str(&printable(&lines.join("\n")))
    }
}
