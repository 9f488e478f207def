//! From many failing cases to few findings.
//!
//! A failure that a finding explains is mostly only counted. Any other is rerun and shrunk, and then
//! joins a finding with the same [signature](crate::evidence::signature) or starts one. The number that
//! are shrunk is bounded. A failure joins a flaky finding, or one that needs a history, only after its
//! case has been seen to pass.

mod between;
mod describe;
mod doubt;
pub mod examine;
pub mod files;

#[cfg(feature = "cli")]
pub mod memory;
mod narrow;
mod place;
mod rarity;
pub mod recurrence;
mod shrink;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use self::doubt::{Doubts, settles_nothing};
use self::examine::{Examined, Examiner, features};
use self::files::{FindingFiles, ORIGINAL};
use self::rarity::Rarity;
use self::recurrence::Earlier;
use crate::base::digest::Digest;
use crate::base::error::Error;
use crate::base::job::Progress;
use crate::base::lock::Mutex;
use crate::base::panic::catch;
use crate::compare::failure::Failure;
use crate::evidence::class::Symptom;
use crate::evidence::finding::Finding;
use crate::evidence::recurrence::Recurrence;
use crate::evidence::replay_command::ReplayCommand;
use crate::evidence::signature::Features;
use crate::kind::origin::Origin;
use crate::kind::terms::Terms;
use crate::pages::Page;
use crate::store::entry::{Entry, FoundOn};

use crate::compare::explain;
use crate::compare::pair::Pair;
use crate::pages::draw::Window;

/// The most ticks on the page of a game that could not be made short.
const MAX_GAME_TICKS: usize = 500;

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
    /// The position of a finding that explains it, if it is to have a second look all the same.
    pub doubted: Option<usize>,
}

impl FailedCase {
    pub fn new(entry: Entry, failure: Failure, index: u64, origin: Origin) -> Self {
        let (symptom, features) = (failure.symptom(), features(&entry.case, &failure));
        Self { entry, failure, index, origin, symptom, features, inherited: None, doubted: None }
    }

    /// Its kind and its symptom.
    fn sort(&self) -> String {
        format!("{} {}", self.entry.case.kind_name(), self.symptom)
    }
}

/// What triage has learnt, beside its findings.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Lessons {
    /// How many failures of each sort have been examined.
    examined: BTreeMap<String, usize>,
    doubts: Doubts,
    /// The place of a known finding in each field of each kind, which is only ever a remark.
    known_fields: BTreeMap<String, String>,
}

pub struct Triage<'a> {
    pub findings: Vec<Finding>,
    pub files: FindingFiles,
    progress: &'a dyn Progress,
    found_on: FoundOn,
    /// How much is compared, for the pages.
    pub terms: Terms,
    /// Whether a program is the reference, so that features are only the built-in law's.
    pub is_beside_program: bool,
    replay_command: Option<ReplayCommand>,
    rarity: Mutex<HashMap<&'static str, Rarity>>,
    lessons: Lessons,
    /// The wrong answers since they were last taken, each with the position of its finding.
    pub answers: Vec<(usize, Digest)>,
    /// The failures that turned out to be excused, since they were last taken.
    pub excused: Vec<(FailedCase, Arc<str>)>,
}

impl<'a> Triage<'a> {
    pub fn new(
        progress: &'a dyn Progress,
        found_on: FoundOn,
        out: &Path,
        replay_command: Option<ReplayCommand>,
    ) -> Self {
        Self {
            findings: Vec::new(),
            files: FindingFiles::new(out),
            found_on,
            terms: Terms::default(),
            replay_command,
            progress,
            rarity: Mutex::default(),
            lessons: Lessons::default(),
            is_beside_program: false,
            answers: Vec::new(),
            excused: Vec::new(),
        }
    }

    /// Notes that the known finding at `place` is in this field.
    pub fn note_known(&mut self, kind: &str, field: &str, place: &str) {
        self.lessons.known_fields.insert(format!("{kind} {field}"), place.to_owned());
    }

    /// Puts the case on disk as it was seen, and gives the finding that it is until it is triaged.
    pub fn save_untriaged(&self, failed: &FailedCase) -> Finding {
        let file = self.save_original(failed, &failed.entry);
        let seen = self.describe(failed, &Examined::as_seen(&failed.entry, &failed.failure));
        Finding { untriaged: true, original: file.clone(), file, ..seen }
            .replayed_by(self.replay_command.clone())
    }

    fn save_original(&self, failed: &FailedCase, entry: &Entry) -> Option<PathBuf> {
        let note = failed.entry.note.clone().or_else(|| Some(failed.origin.to_string()));
        // A saved case that fails again stays the file that it was.
        let as_before = failed.entry.found_on.clone().filter(|it| {
            it.field == failed.failure.shape() && it.reference() == self.found_on.against
        });
        let found_on = as_before.or_else(|| self.found_on(&failed.failure));
        self.files.save(&Entry { note, found_on, ..entry.clone() }, &failed.failure, ORIGINAL)
    }

    /// Counts `failed` toward the finding at `place`.
    pub fn count(&mut self, place: usize, failed: FailedCase) {
        self.note_answer(place, &failed.entry, &failed.failure);
        let found = &mut self.findings[place];
        found.add(1, [failed.origin.to_string()]);
        found.inherited.extend(failed.inherited);
        found.retract_unless(failed.entry.case.kind_name(), &failed.symptom, &failed.features);
    }

    /// Records a wrong answer as one of the finding at `place`.
    pub fn note_answer(&mut self, place: usize, entry: &Entry, failure: &Failure) {
        self.answers.extend(failure.answer_to(&entry.case).map(|answer| (place, answer)));
    }

    /// Counts `failed` toward a finding, old or new. It does so even where examining it ends in
    /// an error.
    pub fn admit(
        &mut self,
        failed: FailedCase,
        earlier: &dyn Earlier,
        examiner: &mut Examiner,
    ) -> Result<(), Error> {
        let passes =
            |_: &usize| matches!(examiner.may_be_steady(&failed.entry, &failed.failure), Ok(false));
        let (place, looked) = match failed.doubted {
            Some(place) => match self.look_again(place, &failed, examiner) {
                Ok(shown) => (shown, Ok(())),
                Err(error) => (Some(place), Err(error)),
            },
            None => (
                self.place_of(&failed).or_else(|| self.unsteady_like(&failed).filter(passes)),
                Ok(()),
            ),
        };
        if let Some(place) = place {
            self.count(place, failed);
            return looked;
        }
        let mut original = self.save_original(&failed, &failed.entry);
        let mut found = Examined::as_seen(&failed.entry, &failed.failure);
        let classified = examiner.classify(&mut found, earlier);
        if let Some(by) = examiner.excuse.take() {
            self.excused.push((failed, by));
            return classified;
        }
        if found.recurrence == Recurrence::NeedsHistory {
            // Without its history the original would pass, and so show nothing.
            original = self.save_original(&failed, &found.entry);
        }
        let step = classified.and_then(|()| self.examine(&failed, &mut found, examiner));
        if found.recurrence == Recurrence::Steady {
            *self.lessons.examined.entry(failed.sort()).or_default() += 1;
        }
        let mut finding = Finding { untriaged: step.is_err(), ..self.describe(&failed, &found) };
        if let Some(place) =
            failed.doubted.filter(|_| step.is_err() || settles_nothing(&finding, &found))
        {
            self.count(place, failed);
            return step.map(drop);
        }
        let one_step = step.as_ref().ok().and_then(Option::as_ref);
        finding.signatures.extend(one_step.map(|step| self.signature(step)));
        if let Some(old) = self.same_bug(&finding).filter(|_| !finding.untriaged) {
            self.note_answer(old, &failed.entry, &failed.failure);
            self.findings[old].absorb(finding);
            return Ok(());
        }
        finding.original = original;
        finding.file = self.save(&found, failed.entry.note.clone());
        finding.page = self.save_page(&finding, &found.entry, &found.failure, examiner.pair);
        finding.step = one_step.and_then(|step| self.save(step, None));
        finding.crash_report =
            finding.file.as_ref().and_then(|it| self.files.save_report(it, &found.failure));
        self.note_answer(self.findings.len(), &failed.entry, &failed.failure);
        for examined in [&found].into_iter().chain(one_step) {
            self.note_answer(self.findings.len(), &examined.entry, &examined.failure);
        }
        let finding = finding.replayed_by(self.replay_command.clone());
        self.progress.announce(&format!("found in {}: {}", finding.kind, finding.summary));
        self.findings.push(finding);
        step.map(drop)
    }

    /// Examines a classified failure until it turns out to be a finding already, and gives its failing step.
    pub fn examine(
        &self,
        failed: &FailedCase,
        found: &mut Examined,
        examiner: &mut Examiner,
    ) -> Result<Option<Examined>, Error> {
        let is_old = |found: &Examined| {
            let finding = self.describe(failed, found);
            self.same_bug(&finding).is_some()
                || failed.doubted.is_some() && settles_nothing(&finding, found)
        };
        if found.recurrence != Recurrence::Steady && is_old(found) {
            return Ok(None);
        }
        examiner.shrink(found)?;
        self.relate(found, examiner)?;
        if is_old(found) {
            return Ok(None);
        }
        examiner.confirm(found)?;
        examiner.failing_step(found)
    }

    fn same_bug(&self, finding: &Finding) -> Option<usize> {
        self.findings.iter().position(|old| old.is_same_bug(finding))
    }

    /// Takes up an earlier run's finding that this engine has too, and gives its position.
    pub fn inherit(
        &mut self,
        finding: &Finding,
        entry: &Entry,
        failure: &Failure,
        pair: &Pair,
    ) -> usize {
        let place = self.same_bug(finding).unwrap_or(self.findings.len());
        self.note_answer(place, entry, failure);
        if let Some(own) = self.findings.get_mut(place) {
            own.inherited.extend(finding.file_names());
        } else {
            let page = self.save_page(finding, entry, failure, pair);
            let files = finding.file.iter().map(|it| it.display().to_string());
            let sources = files.chain(finding.generated.clone()).collect();
            self.findings.push(
                Finding { page, sources, ..finding.clone() }
                    .replayed_by(self.replay_command.clone()),
            );
        }
        place
    }

    /// Removes the originals that were saved in case they were new, and were not.
    pub fn sweep(&self) {
        self.files.sweep(&Finding::files_of(&self.findings));
    }

    fn save(&self, examined: &Examined, note: Option<String>) -> Option<PathBuf> {
        let note = note
            .or_else(|| Some(format!("{} on {}", examined.failure.field(), self.found_on.engine)));
        let entry =
            Entry { note, found_on: self.found_on(&examined.failure), ..examined.entry.clone() };
        self.files.save(&entry, &examined.failure, ".json")
    }

    fn found_on(&self, failure: &Failure) -> Option<Arc<FoundOn>> {
        Some(Arc::new(FoundOn { field: failure.shape(), ..self.found_on.clone() }))
    }

    /// Writes the page of a finding that has been saved, whose case is `entry`.
    fn save_page(
        &self,
        finding: &Finding,
        entry: &Entry,
        failure: &Failure,
        pair: &Pair,
    ) -> Option<PathBuf> {
        let played_again = || {
            let explanation =
                explain::in_full(&entry.case, failure, Default::default(), Vec::new());
            let page = Page::new(entry, &self.found_on.engine, Some(failure), explanation);
            let window = Window { from: None, ticks: Some(MAX_GAME_TICKS) };
            page.with_games(entry, Some(failure), pair, window)
        };
        let file = finding.file.as_ref()?;
        let mut page = match (finding.untriaged, entry.case.is_game()) {
            (true, _) => self.draw_untriaged(entry, failure, None),
            (false, true) => self.drawn(played_again),
            (false, false) => self.draw(entry, failure, None),
        }?;
        page.notices.extend(finding.how_it_recurs());
        self.files.save_page(file, page)
    }

    /// The page of a failure as it was seen. A game has only the states that differ, drawn by `pair`.
    pub fn draw(&self, entry: &Entry, failure: &Failure, pair: Option<&Pair>) -> Option<Page> {
        let (engine, is_game) = (&self.found_on.engine, entry.case.is_game());
        let is_beside_program = self.is_beside_program || failure.is_against_vector() || is_game;
        let host = pair.filter(|_| is_game).map(|pair| pair.hosts(entry)[1]);
        self.drawn(|| {
            Page::of_failure(entry, failure, engine, &self.terms, is_beside_program, host)
        })
    }

    /// Like [`draw`](Self::draw), with a notice that the run may end before it knows more.
    pub fn draw_untriaged(
        &self,
        entry: &Entry,
        failure: &Failure,
        pair: Option<&Pair>,
    ) -> Option<Page> {
        let mut page = self.draw(entry, failure, pair)?;
        page.notices.insert(
            0,
            "This failure is untriaged: it has not been rerun and shrunk to the end.".to_owned(),
        );
        Some(page)
    }

    fn drawn(&self, page: impl FnOnce() -> Page) -> Option<Page> {
        // A kind's own drawing may panic, and the finding must stand.
        let page = catch(page).ok()?;
        Some(Page { reference: page.reference.or_else(|| self.found_on.against.clone()), ..page })
    }
}
