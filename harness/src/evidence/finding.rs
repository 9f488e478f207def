//! A finding: one bug, however often it was seen.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use super::class::{Class, Symptom};
use super::life::Life;
use super::recurrence::{Recurrence, Reruns};
use super::replay_command::ReplayCommand;
use super::signature::{Features, Signature};
use crate::base::json;
use crate::kind::game::GameTwin;
use crate::store::{PAGES, name_of};

/// The most sources that a finding lists.
const MAX_SOURCES: usize = 20;

/// The [`known_as`](Finding::known_as) of failures that the baseline has too.
pub const BASELINE: &str = "the baseline";

/// One bug, with the smallest case found that shows it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// The kind of the first case that showed it.
    pub kind: String,
    /// The number, within its kind, of the first case that showed it. A twin has its original's.
    pub index: u64,
    /// The first differing field of the minimised case; for a crash and the like, the class.
    pub field: String,
    /// For a game, the twin that shows it. There is none if the game itself fails.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub twin: Option<GameTwin>,
    /// For a game, the first tick after which that twin differs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tick: Option<u64>,
    /// In an audit, the part of the law that is to blame.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    /// The minimised case's file, unless it could not be saved.
    #[serde(serialize_with = "as_text")]
    pub file: Option<PathBuf>,
    /// The way in which it fails.
    pub class: Class,
    /// Whether it comes back on a fresh engine.
    pub recurrence: Recurrence,
    /// How often it did, where that was measured.
    #[serde(default)]
    pub reruns: Option<Reruns>,
    /// How many cases one engine must be given before it shows.
    #[serde(default)]
    pub after_cases: u64,
    /// Whether the run ended before it had been rerun and shrunk. Its recurrence is then a guess.
    #[serde(default)]
    pub untriaged: bool,
    /// Whether an earlier run in its folder had seen it mended.
    #[serde(default)]
    pub returned: bool,
    /// Its name and its history in its folder, where builds have [labels](crate::Gate::build).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub life: Option<Life>,
    /// How many cases showed it.
    pub count: u64,
    /// Where the first few of them came from.
    pub sources: Vec<String>,
    /// What is wrong, in a line.
    pub summary: String,
    /// The short form of the explanation.
    pub explanation: Vec<String>,
    /// About 20 lines of the engine's standard error, after a crash, a hang or a malformed answer.
    pub stderr: String,
    /// The minimised case, as its file has it; null if it is too long for a log.
    pub case: Value,
    /// The file of the case as it was first seen.
    #[serde(serialize_with = "as_text")]
    pub original: Option<PathBuf>,
    /// The file of a one-step case that shows the same tick going wrong, where there is one.
    #[serde(serialize_with = "as_text")]
    pub step: Option<PathBuf>,
    /// The HTML page that shows the minimised case with both outcomes, unless it was not written.
    #[serde(default, serialize_with = "as_text")]
    pub page: Option<PathBuf>,
    /// The file with all of a crash's report, of which `stderr` is a part.
    #[serde(default, serialize_with = "as_text", skip_serializing_if = "Option::is_none")]
    pub crash_report: Option<PathBuf>,
    /// How many moves the shrinker kept.
    pub shrink_steps: u64,
    /// Whether shrinking was stopped before it had finished.
    pub cut_short: bool,
    /// The command that replays the minimised case, where there is a command line.
    pub replay: Option<String>,
    /// For failures that are excused, by what: the baseline, or the file of a known finding.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub known_as: Option<String>,
    /// The features that its explanation says it needs, each with its line there.
    #[serde(skip)]
    pub(crate) claims: Vec<(String, String)>,
    /// The source of the first case of it that a generator made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) generated: Option<String>,
    /// What `replay` is made of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) replayed_by: Option<ReplayCommand>,
    pub(crate) signatures: Vec<Signature>,
    /// The names of files that earlier runs saved, and that show the same bug.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) inherited: BTreeSet<String>,
}

/// JSON holds only text, and a path need not be text.
pub(crate) fn as_text<S: Serializer>(
    path: &Option<PathBuf>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    path.as_ref().map(|path| path.to_string_lossy()).serialize(serializer)
}

impl Finding {
    /// The finding with this command to replay its file.
    pub(crate) fn replayed_by(self, command: Option<ReplayCommand>) -> Self {
        let replay = command.as_ref().zip(self.file.as_ref()).map(|(it, file)| it.line(file));
        Self { replay, replayed_by: command, ..self }
    }

    /// Counts further cases that show the same bug.
    pub(crate) fn add(&mut self, count: u64, sources: impl IntoIterator<Item = String>) {
        self.count = self.count.saturating_add(count);
        for source in sources {
            if self.sources.len() < MAX_SOURCES && !self.sources.contains(&source) {
                self.sources.push(source);
            }
        }
    }

    /// Whether one of its cases has failed in this way.
    pub(crate) fn has_symptom(&self, symptom: &Symptom) -> bool {
        self.signatures.iter().any(|signature| signature.symptom == *symptom)
    }

    pub(crate) fn is_same_bug(&self, other: &Self) -> bool {
        let shares_a_cause = || {
            itertools::iproduct!(&self.signatures, &other.signatures).any(|(a, b)| a.is_same_bug(b))
        };
        (self.class, self.twin, self.recurrence) == (other.class, other.twin, other.recurrence)
            && match self.recurrence {
                Recurrence::Steady => shares_a_cause(),
                Recurrence::NeedsHistory | Recurrence::Flaky => self.kind == other.kind,
            }
    }

    /// Whether it is a recording that leaves the law, which says nothing of any engine.
    pub(crate) fn is_miss(&self) -> bool {
        self.class == Class::Recording
    }

    /// What excused failures have in common where they are listed as one.
    pub(crate) fn excuse_group(&self) -> impl Eq + std::hash::Hash + use<> {
        let is_by_baseline = self.known_as.as_deref() == Some(BASELINE);
        let field = is_by_baseline.then(|| json::path::Path::parse(&self.field).shape());
        (self.kind.clone(), self.known_as.clone(), field, self.twin)
    }

    /// Whether its first failure was of this kind, and had this symptom.
    pub(crate) fn is_first_like(&self, kind: &str, symptom: &Symptom) -> bool {
        self.signatures.first().is_some_and(|it| it.kind == kind && it.symptom == *symptom)
    }

    /// Takes back each claim that another of its failures disproves, by having only these features.
    pub(crate) fn retract_unless(&mut self, kind: &str, symptom: &Symptom, features: &Features) {
        let is_comparable = self.is_first_like(kind, symptom);
        let Some(first) = self.claims.first().filter(|_| is_comparable) else { return };
        let first = self.explanation.iter().position(|line| *line == first.1);
        for (_, line) in self.claims.extract_if(.., |(feature, _)| !features.contains(feature)) {
            self.explanation.retain(|other| *other != line);
        }
        if let Some(heading) =
            first.and_then(|at| at.checked_sub(1)).filter(|_| self.claims.is_empty())
        {
            self.explanation.remove(heading);
        }
    }

    /// Takes in another finding of the same bug.
    pub(crate) fn absorb(&mut self, other: Self) {
        self.add(other.count, other.sources);
        self.inherited.extend(other.inherited);
        self.returned |= other.returned;
        self.life = self.life.take().into_iter().chain(other.life).min();
        for signature in other.signatures {
            self.retract_unless(&signature.kind, &signature.symptom, &signature.cause);
            if !self.signatures.contains(&signature) {
                self.signatures.push(signature);
            }
        }
    }

    /// The names of its files in the folder of findings, the minimised case's first.
    pub(crate) fn file_names(&self) -> Vec<String> {
        let own = [&self.file, &self.original, &self.step].into_iter().flatten();
        own.map(|file| name_of(file)).chain(self.inherited.iter().cloned()).unique().collect()
    }

    /// The names of all the files of `findings`.
    pub(crate) fn files_of<'a>(findings: impl IntoIterator<Item = &'a Self>) -> BTreeSet<String> {
        findings.into_iter().flat_map(Self::file_names).collect()
    }

    fn files_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        [&mut self.file, &mut self.original, &mut self.step, &mut self.crash_report]
            .into_iter()
            .flatten()
    }

    /// Follows the finding's files to `folder`, where they have been moved or copied.
    pub(crate) fn relocate(&mut self, folder: &Path) {
        self.files_mut().for_each(|file| *file = folder.join(file.file_name().unwrap_or_default()));
        self.page = self.page.as_ref().map(|page| folder.with_file_name(PAGES).join(name_of(page)));
        self.replay =
            self.replayed_by.as_ref().zip(self.file.as_ref()).map(|(it, file)| it.line(file));
    }
}
