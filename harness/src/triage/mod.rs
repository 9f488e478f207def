//! From many failing cases to few findings.
//!
//! A failure that a known finding explains is only counted. Any other is rerun and shrunk, and then
//! joins a finding with the same [cause] or starts one. The number that are shrunk is bounded.
//! Only a steady finding explains anything: a failure joins another sort only once it has passed.

pub mod examine;
pub mod files;
mod narrow;
mod rarity;
pub mod recurrence;
mod shrink;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use self::examine::{Examined, Examiner, marks};
use self::files::{ORIGINAL, Shelf};
use self::rarity::Rarity;
use self::recurrence::Earlier;
use crate::base::error::Error;
use crate::base::job::Progress;
use crate::compare::explain;
use crate::compare::failure::Failure;
use crate::model::finding::Finding;
use crate::model::recurrence::Recurrence;
use crate::model::signature::{Marks, Witness};
use crate::model::store::entry::Entry;
use crate::model::store::history::repeats;

/// After this many witnesses, a finding takes any failure that has its tell.
const WITNESSES_ENOUGH: usize = 4;
/// After this many failures with one symptom have been examined, the rest join the nearest finding.
const MAX_EXAMINED: usize = 16;
/// Failures with no site are told apart by their messages, which may vary without end.
const MAX_SITELESS_FINDINGS: usize = 5;
/// The longest case that a finding quotes.
const MAX_QUOTED_BYTES: usize = 6_000;

/// One case that failed.
pub struct Sighting {
    pub entry: Entry,
    pub failure: Failure,
    /// The case's number within its kind.
    pub index: u64,
    /// Where it came from.
    pub source: String,
    pub symptom: String,
    marks: Marks,
    /// The name of the file in which an earlier run saved it.
    pub inherited: Option<String>,
}

impl Sighting {
    pub fn new(entry: Entry, failure: Failure, index: u64, source: String) -> Self {
        let (symptom, marks) = (failure.symptom(), marks(&entry.case, &failure));
        Self { entry, failure, index, source, symptom, marks, inherited: None }
    }
}

/// Gives the command that replays a file, if there is one.
type ReplayCommand<'a> = Box<dyn Fn(&Path) -> Option<String> + Sync + 'a>;

pub struct Triage<'a> {
    pub findings: Vec<Finding>,
    pub shelf: Shelf,
    progress: &'a dyn Progress,
    engine_name: String,
    replay_command: ReplayCommand<'a>,
    rarity: Mutex<HashMap<&'static str, Rarity>>,
    examined: HashMap<(&'static str, String), usize>,
}

impl<'a> Triage<'a> {
    pub fn new(
        progress: &'a dyn Progress,
        engine_name: &str,
        out: &Path,
        replay_command: ReplayCommand<'a>,
    ) -> Self {
        Self {
            findings: Vec::new(),
            shelf: Shelf::new(out),
            engine_name: engine_name.to_owned(),
            replay_command,
            progress,
            rarity: Mutex::default(),
            examined: HashMap::new(),
        }
    }

    /// The position of the finding that `sighting` belongs to, if it need not be examined.
    pub fn place_of(&self, sighting: &Sighting) -> Option<usize> {
        let Sighting { symptom, marks, failure, .. } = sighting;
        let kind = sighting.entry.case.kind_name();
        let peers = self.findings.iter().enumerate();
        let peers = peers.filter(|(_, found)| {
            found.class == failure.class() && found.recurrence == Recurrence::Steady
        });
        let witnesses = peers
            .clone()
            .flat_map(|(at, found)| found.witnesses.iter().map(move |witness| (at, witness)))
            .filter(|(_, witness)| witness.kind == kind);
        let peers = peers.filter(|(_, found)| found.kind == kind);
        let is_settled = |at: usize| self.findings[at].witnesses.len() >= WITNESSES_ENOUGH;
        let explains = |&(at, witness): &(usize, &Witness)| {
            witness.covers(symptom, marks) || is_settled(at) && witness.resembles(symptom, marks)
        };
        // Of several that explain it, the most specific does so best.
        let best = witnesses
            .clone()
            .filter(explains)
            .min_by_key(|(_, w)| std::cmp::Reverse(w.tells.len()));
        let spent = self.examined.get(&(kind, symptom.clone())).is_some_and(|&n| n >= MAX_EXAMINED)
            || failure.difference().is_none() && peers.count() >= MAX_SITELESS_FINDINGS;
        let distance =
            |(_, w): &(_, &Witness)| (w.symptom != *symptom, w.cause.difference(marks).count());
        best.or_else(|| witnesses.filter(|_| spent).min_by_key(distance)).map(|(at, _)| at)
    }

    /// The position of a finding that is not steady, and that `sighting` may well belong to.
    pub fn unsteady_like(&self, sighting: &Sighting) -> Option<usize> {
        self.findings.iter().position(|found| {
            found.recurrence != Recurrence::Steady
                && found.kind == sighting.entry.case.kind_name()
                && found.class == sighting.failure.class()
        })
    }

    /// The position of a finding, of any kind, that fails in the same way as `sighting`.
    pub fn with_symptom(&self, sighting: &Sighting) -> Option<usize> {
        self.findings.iter().position(|found| {
            found.recurrence == Recurrence::Steady && found.has_symptom(&sighting.symptom)
        })
    }

    /// Puts the case on disk as it was seen, and gives the finding that it is until it is triaged.
    pub fn save_untriaged(&self, sighting: &Sighting) -> Finding {
        let file = self.save_original(sighting, &sighting.entry);
        let replay = file.as_deref().and_then(&self.replay_command);
        let seen = self.describe(sighting, &Examined::as_seen(&sighting.entry, &sighting.failure));
        Finding { untriaged: true, original: file.clone(), file, replay, ..seen }
    }

    fn save_original(&self, sighting: &Sighting, entry: &Entry) -> Option<PathBuf> {
        let note = sighting.entry.note.clone().or_else(|| Some(sighting.source.clone()));
        self.shelf.save(&Entry { note, ..entry.clone() }, &sighting.failure, ORIGINAL)
    }

    /// Counts `sighting` toward the finding at `place`.
    pub fn count(&mut self, place: usize, sighting: Sighting) {
        self.findings[place].add(1, [sighting.source]);
        self.findings[place].inherited.extend(sighting.inherited);
    }

    /// Counts `sighting` toward a finding, old or new. It does so even where examining it ends in
    /// an error.
    pub fn admit(
        &mut self,
        sighting: Sighting,
        earlier: &dyn Earlier,
        examiner: &mut Examiner,
    ) -> Result<(), Error> {
        let passes = |_: &usize| {
            matches!(examiner.may_be_steady(&sighting.entry.case, &sighting.failure), Ok(false))
        };
        let place = self.place_of(&sighting);
        if let Some(place) = place.or_else(|| self.unsteady_like(&sighting).filter(passes)) {
            self.count(place, sighting);
            return Ok(());
        }
        let mut original = self.save_original(&sighting, &sighting.entry);
        let mut found = Examined::as_seen(&sighting.entry, &sighting.failure);
        let classified = examiner.classify(&mut found, earlier);
        if found.recurrence == Recurrence::NeedsHistory {
            // Without its history the original would pass, and so show nothing.
            original = self.save_original(&sighting, &found.entry);
        }
        let step = classified.and_then(|()| self.examine(&sighting, &mut found, examiner));
        if found.recurrence == Recurrence::Steady {
            let kind = sighting.entry.case.kind_name();
            *self.examined.entry((kind, sighting.symptom.clone())).or_default() += 1;
        }
        let mut finding = Finding { untriaged: step.is_err(), ..self.describe(&sighting, &found) };
        let one_step = step.as_ref().ok().and_then(Option::as_ref);
        finding.witnesses.extend(one_step.map(|step| self.witness(step)));
        if let Some(known) = self.same_bug(&finding).filter(|_| !finding.untriaged) {
            self.findings[known].absorb(finding);
            return Ok(());
        }
        finding.original = original;
        finding.file = self.save(&found, sighting.entry.note.clone());
        finding.step = one_step.and_then(|step| self.save(step, None));
        finding.replay = self.replay_command(&finding);
        self.progress.announce(&format!("found in {}: {}", finding.kind, finding.summary));
        self.findings.push(finding);
        step.map(drop)
    }

    /// Examines a classified failure until it turns out to be known, and gives its failing step.
    pub fn examine(
        &self,
        sighting: &Sighting,
        found: &mut Examined,
        examiner: &mut Examiner,
    ) -> Result<Option<Examined>, Error> {
        let is_known = |found: &Examined| self.same_bug(&self.describe(sighting, found)).is_some();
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
        self.shelf.sweep(&Finding::files_of(&self.findings));
    }

    /// The finding that `examined` would be on its own, with nothing saved yet.
    pub fn describe(&self, sighting: &Sighting, examined: &Examined) -> Finding {
        let Examined { entry, failure, .. } = examined;
        let (kind, witness) = (entry.case.kind(), self.witness(examined));
        let tells = &witness.tells;
        let is_sure = examined.recurrence == Recurrence::Steady && !examined.cut_short;
        let suspects = &tells[..if is_sure { tells.len().min(3) } else { 0 }];
        let may_be_short = repeats(&entry.history).count() <= MAX_QUOTED_BYTES / 10;
        let case = may_be_short.then(|| entry.to_value());
        Finding {
            kind: kind.name.to_owned(),
            index: sighting.index,
            field: failure.field(),
            class: failure.class().to_owned(),
            recurrence: examined.recurrence,
            reruns: examined.reruns.filter(|reruns| reruns.of > 0),
            after_cases: entry.history.len() as u64,
            untriaged: false,
            count: 1,
            sources: vec![sighting.source.clone()],
            summary: failure.to_string(),
            explanation: explain::in_brief(&entry.case, failure, suspects),
            stderr: failure.stderr().to_owned(),
            case: case
                .filter(|case| case.to_string().len() <= MAX_QUOTED_BYTES)
                .unwrap_or_default(),
            shrink_steps: examined.shrink_steps,
            cut_short: examined.cut_short,
            witnesses: vec![witness],
            inherited: sighting.inherited.iter().cloned().collect(),
            file: None,
            original: None,
            step: None,
            replay: None,
        }
    }

    fn witness(&self, examined: &Examined) -> Witness {
        let Examined { entry, failure, cause, .. } = examined;
        let kind = entry.case.kind();
        let tells = match cause.is_empty() {
            true => Vec::new(),
            false => {
                let mut rarity = self.rarity.lock().unwrap_or_else(PoisonError::into_inner);
                rarity.entry(kind.name).or_insert_with(|| Rarity::measure(kind)).tells(cause)
            }
        };
        Witness {
            kind: kind.name.to_owned(),
            symptom: failure.symptom(),
            fields: failure.difference().map(|found| found.siblings.clone()).unwrap_or_default(),
            cause: cause.clone(),
            tells,
        }
    }

    fn save(&self, examined: &Examined, note: Option<String>) -> Option<PathBuf> {
        let note =
            note.or_else(|| Some(format!("{} on {}", examined.failure.field(), self.engine_name)));
        self.shelf.save(&Entry { note, ..examined.entry.clone() }, &examined.failure, ".json")
    }
}
