//! A finding in words.

use std::fmt;

use crate::base::json::{exact, readable};
use crate::base::text::{counted, printable};
use crate::evidence::class::Class;
use crate::evidence::finding::Finding;
use crate::evidence::recurrence::{Recurrence, Reruns};

impl Finding {
    /// The kind, the field and the count, in a line.
    pub fn title(&self) -> String {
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

    fn lines(&self) -> Vec<String> {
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
        let labelled = |label: &str, text: String| format!("{label:<9} {text}");
        // Generated cases need no list: only the first is of any use, and it has been saved.
        let listed = if self.sources.first() == self.generated.as_ref() { 1 } else { usize::MAX };
        lines.extend(
            self.sources.iter().take(listed).map(|source| labelled("seen in", source.clone())),
        );
        for (label, file) in [
            ("saved", &self.file),
            ("original", &self.original),
            ("one step", &self.step),
            ("picture", &self.page),
            ("report", &self.crash_report),
        ] {
            lines.extend(file.as_ref().map(|file| labelled(label, file.display().to_string())));
        }
        if let Some(life) = &self.life {
            lines.extend([labelled("name", life.name.clone()), labelled("life", life.to_string())]);
        }
        lines.extend(self.bisection().map(|command| labelled("bisect", command)));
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
