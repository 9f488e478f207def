//! From many failing cases to few findings.
//!
//! A failure that a known finding explains is only counted. Any other is rerun and shrunk, and then
//! joins a finding with the same [signature](crate::model::signature) or starts one. The number that
//! are shrunk is bounded. A failure joins a flaky finding, or one that needs a history, only after its
//! case has been seen to pass.

pub mod examine;
pub mod files;
mod narrow;
mod rarity;
pub mod recurrence;
mod shrink;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use self::examine::{Examined, Examiner, features};
use self::files::{FindingFiles, ORIGINAL};
use self::rarity::Rarity;
use self::recurrence::Earlier;
use crate::base::error::Error;
use crate::base::job::Progress;
use crate::base::text::one_line;
use crate::compare::explain;
use crate::compare::failure::Failure;
use crate::model::class::Symptom;
use crate::model::finding::Finding;
use crate::model::origin::Origin;
use crate::model::recurrence::Recurrence;
use crate::model::signature::{Features, Signature};
use crate::model::store::entry::Entry;
use crate::model::store::history::repeats;

/// After this many signatures, a finding takes any failure that has its rarest feature.
const SIGNATURES_ENOUGH: usize = 4;
/// After this many failures with one symptom have been examined, the rest join the nearest finding.
const MAX_EXAMINED: usize = 16;
/// Failures with no site are told apart by their messages, which may vary without end.
const MAX_SITELESS_FINDINGS: usize = 5;
/// The longest case that a finding quotes.
const MAX_QUOTED_BYTES: usize = 6_000;

/// One case that failed.
pub struct FailedCase {
    pub entry: Entry,
    pub failure: Failure,
    /// The case's number within its kind.
    pub index: u64,
    pub origin: Origin,
    pub symptom: Symptom,
    features: Features,
    /// The name of the file in which an earlier run saved it.
    pub inherited: Option<String>,
}

impl FailedCase {
    pub fn new(entry: Entry, failure: Failure, index: u64, origin: Origin) -> Self {
        let (symptom, features) = (failure.symptom(), features(&entry.case, &failure));
        Self { entry, failure, index, origin, symptom, features, inherited: None }
    }
}

/// Gives the command that replays a file, if there is one.
type HowToReplay<'a> = Box<dyn Fn(&Path) -> Option<String> + Send + Sync + 'a>;

pub struct Triage<'a> {
    pub findings: Vec<Finding>,
    pub files: FindingFiles,
    progress: &'a dyn Progress,
    engine_name: String,
    replay_command: HowToReplay<'a>,
    rarity: Mutex<HashMap<&'static str, Rarity>>,
    examined: HashMap<(&'static str, Symptom), usize>,
}

impl<'a> Triage<'a> {
    pub fn new(
        progress: &'a dyn Progress,
        engine_name: &str,
        out: &Path,
        replay_command: HowToReplay<'a>,
    ) -> Self {
        Self {
            findings: Vec::new(),
            files: FindingFiles::new(out),
            engine_name: engine_name.to_owned(),
            replay_command,
            progress,
            rarity: Mutex::default(),
            examined: HashMap::new(),
        }
    }

    /// The position of the finding that `failed` belongs to, if it need not be examined.
    pub fn place_of(&self, failed: &FailedCase) -> Option<usize> {
        let FailedCase { symptom, features, failure, .. } = failed;
        let kind = failed.entry.case.kind_name();
        let peers = self.findings.iter().enumerate();
        let peers = peers.filter(|(_, found)| {
            found.class() == Some(failure.class()) && found.recurrence == Recurrence::Steady
        });
        let signatures = peers
            .clone()
            .flat_map(|(at, found)| found.signatures.iter().map(move |signature| (at, signature)))
            .filter(|(_, signature)| signature.kind == kind);
        let peers = peers.filter(|(_, found)| found.kind == kind);
        let is_settled = |at: usize| self.findings[at].signatures.len() >= SIGNATURES_ENOUGH;
        let explains = |&(at, signature): &(usize, &Signature)| {
            signature.covers(symptom, features)
                || is_settled(at) && signature.resembles(symptom, features)
        };
        // Of several that explain it, the most specific does so best.
        let best = signatures
            .clone()
            .filter(explains)
            .min_by_key(|(_, w)| std::cmp::Reverse(w.rare_features.len()));
        let spent = self.examined.get(&(kind, symptom.clone())).is_some_and(|&n| n >= MAX_EXAMINED)
            || failure.difference().is_none() && peers.count() >= MAX_SITELESS_FINDINGS;
        let distance = |(_, w): &(_, &Signature)| {
            (w.symptom != *symptom, w.cause.difference(features).count())
        };
        best.or_else(|| signatures.filter(|_| spent).min_by_key(distance)).map(|(at, _)| at)
    }

    /// The position of a finding that is not steady, and that `failed` may well belong to.
    pub fn unsteady_like(&self, failed: &FailedCase) -> Option<usize> {
        self.findings.iter().position(|found| {
            found.recurrence != Recurrence::Steady
                && found.kind == failed.entry.case.kind_name()
                && found.class() == Some(failed.failure.class())
        })
    }

    /// The position of a finding, of any kind, that fails in the same way as `failed`.
    pub fn with_symptom(&self, failed: &FailedCase) -> Option<usize> {
        self.findings.iter().position(|found| {
            found.recurrence == Recurrence::Steady && found.has_symptom(&failed.symptom)
        })
    }

    /// Puts the case on disk as it was seen, and gives the finding that it is until it is triaged.
    pub fn save_untriaged(&self, failed: &FailedCase) -> Finding {
        let file = self.save_original(failed, &failed.entry);
        let replay = file.as_deref().and_then(&self.replay_command);
        let seen = self.describe(failed, &Examined::as_seen(&failed.entry, &failed.failure));
        Finding { untriaged: true, original: file.clone(), file, replay, ..seen }
    }

    fn save_original(&self, failed: &FailedCase, entry: &Entry) -> Option<PathBuf> {
        let note = failed.entry.note.clone().or_else(|| Some(failed.origin.to_string()));
        self.files.save(&Entry { note, ..entry.clone() }, &failed.failure, ORIGINAL)
    }

    /// Counts `failed` toward the finding at `place`.
    pub fn count(&mut self, place: usize, failed: FailedCase) {
        self.findings[place].add(1, [failed.origin.to_string()]);
        self.findings[place].inherited.extend(failed.inherited);
    }

    /// Counts `failed` toward a finding, old or new. It does so even where examining it ends in
    /// an error.
    pub fn admit(
        &mut self,
        failed: FailedCase,
        earlier: &dyn Earlier,
        examiner: &mut Examiner,
    ) -> Result<(), Error> {
        let passes = |_: &usize| {
            matches!(examiner.may_be_steady(&failed.entry.case, &failed.failure), Ok(false))
        };
        let place = self.place_of(&failed);
        if let Some(place) = place.or_else(|| self.unsteady_like(&failed).filter(passes)) {
            self.count(place, failed);
            return Ok(());
        }
        let mut original = self.save_original(&failed, &failed.entry);
        let mut found = Examined::as_seen(&failed.entry, &failed.failure);
        let classified = examiner.classify(&mut found, earlier);
        if found.recurrence == Recurrence::NeedsHistory {
            // Without its history the original would pass, and so show nothing.
            original = self.save_original(&failed, &found.entry);
        }
        let step = classified.and_then(|()| self.examine(&failed, &mut found, examiner));
        if found.recurrence == Recurrence::Steady {
            let kind = failed.entry.case.kind_name();
            *self.examined.entry((kind, failed.symptom.clone())).or_default() += 1;
        }
        let mut finding = Finding { untriaged: step.is_err(), ..self.describe(&failed, &found) };
        let one_step = step.as_ref().ok().and_then(Option::as_ref);
        finding.signatures.extend(one_step.map(|step| self.signature(step)));
        if let Some(known) = self.same_bug(&finding).filter(|_| !finding.untriaged) {
            self.findings[known].absorb(finding);
            return Ok(());
        }
        finding.original = original;
        finding.file = self.save(&found, failed.entry.note.clone());
        finding.step = one_step.and_then(|step| self.save(step, None));
        finding.replay = self.replay_command(&finding);
        self.progress.announce(&format!("found in {}: {}", finding.kind, finding.summary));
        self.findings.push(finding);
        step.map(drop)
    }

    /// Examines a classified failure until it turns out to be known, and gives its failing step.
    pub fn examine(
        &self,
        failed: &FailedCase,
        found: &mut Examined,
        examiner: &mut Examiner,
    ) -> Result<Option<Examined>, Error> {
        let is_known = |found: &Examined| self.same_bug(&self.describe(failed, found)).is_some();
        if found.recurrence != Recurrence::Steady && is_known(found) {
            return Ok(None);
        }
        examiner.shrink(found)?;
        if is_known(found) {
            return Ok(None);
        }
        examiner.confirm(found)?;
        examiner.failing_step(found)
    }

    fn same_bug(&self, finding: &Finding) -> Option<usize> {
        self.findings.iter().position(|known| known.is_same_bug(finding))
    }

    /// Takes up an earlier run's finding that this engine has too. Its count stays with that run.
    pub fn inherit(&mut self, finding: &Finding) {
        let replay = self.replay_command(finding);
        self.findings.push(Finding { count: 0, replay, ..finding.clone() });
    }

    fn replay_command(&self, finding: &Finding) -> Option<String> {
        finding.file.as_deref().and_then(&self.replay_command)
    }

    /// Removes the originals that were saved in case they were new, and were not.
    pub fn sweep(&self) {
        self.files.sweep(&Finding::files_of(&self.findings));
    }

    /// The finding that `examined` would be on its own, with nothing saved yet.
    pub fn describe(&self, failed: &FailedCase, examined: &Examined) -> Finding {
        let Examined { entry, failure, .. } = examined;
        let (kind, signature) = (entry.case.kind(), self.signature(examined));
        let rare_features = &signature.rare_features;
        let is_sure = examined.recurrence == Recurrence::Steady && !examined.cut_short;
        let suspects = &rare_features[..if is_sure { rare_features.len().min(3) } else { 0 }];
        let may_be_short = repeats(&entry.history).count() <= MAX_QUOTED_BYTES / 10;
        let unsaveable = may_be_short.then(|| entry.reads_back().err()).flatten();
        let case = (may_be_short && unsaveable.is_none()).then(|| entry.to_value());
        let mut explanation = explain::in_brief(&entry.case, failure, suspects);
        if let Some(invalid) = unsaveable {
            let case = one_line(&format!("{:?}", entry.case.data()), MAX_QUOTED_BYTES);
            explanation.push(format!("The case: {case}"));
            explanation
                .push(format!("It is not saved, since it does not read back from JSON: {invalid}"));
        }
        Finding {
            kind: kind.name.to_owned(),
            index: failed.index,
            field: failure.field(),
            class: failure.class().to_string(),
            recurrence: examined.recurrence,
            reruns: examined.reruns.filter(|reruns| reruns.of > 0),
            after_cases: entry.history.len() as u64,
            untriaged: false,
            count: 1,
            sources: vec![failed.origin.to_string()],
            summary: failure.to_string(),
            explanation,
            stderr: failure.stderr().to_owned(),
            case: case
                .filter(|case| case.to_string().len() <= MAX_QUOTED_BYTES)
                .unwrap_or_default(),
            shrink_steps: examined.shrink_steps,
            cut_short: examined.cut_short,
            signatures: vec![signature],
            inherited: failed.inherited.iter().cloned().collect(),
            file: None,
            original: None,
            step: None,
            replay: None,
        }
    }

    fn signature(&self, examined: &Examined) -> Signature {
        let Examined { entry, failure, cause, .. } = examined;
        let kind = entry.case.kind();
        let rare_features = match cause.is_empty() {
            true => Vec::new(),
            false => {
                let mut rarity = self.rarity.lock().unwrap_or_else(PoisonError::into_inner);
                rarity
                    .entry(kind.name)
                    .or_insert_with(|| Rarity::measure(kind))
                    .rare_features(cause)
            }
        };
        Signature {
            kind: kind.name.to_owned(),
            symptom: failure.symptom(),
            fields: failure
                .difference()
                .map(|found| found.siblings(&entry.case))
                .unwrap_or_default(),
            cause: cause.clone(),
            rare_features,
        }
    }

    fn save(&self, examined: &Examined, note: Option<String>) -> Option<PathBuf> {
        let note =
            note.or_else(|| Some(format!("{} on {}", examined.failure.field(), self.engine_name)));
        self.files.save(&Entry { note, ..examined.entry.clone() }, &examined.failure, ".json")
    }
}
