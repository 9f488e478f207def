//! From many failing cases to few findings.
//!
//! A failure that a known finding explains is only counted. Any other is rerun and shrunk, and then
//! joins a finding with the same [cause] or starts one. The number that are shrunk is bounded.

mod acquit;
pub mod cause;
pub mod examine;
pub mod finding;
pub mod shelf;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use cause::{Rarity, Witness};
use examine::{Examined, Examiner, Recurrence, marks};
use finding::Finding;
use itertools::Itertools;
use shelf::{ORIGINAL, Shelf};

use super::case::Case;
use super::compare::Failure;
use super::error::Error;
use super::explain;
use super::observe::working::Marks;
use super::store::entry::Entry;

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
}

impl Sighting {
    pub fn new(entry: Entry, failure: Failure, index: u64, source: String) -> Self {
        let (symptom, marks) = (failure.symptom(), marks(&entry.case, &failure));
        Self { entry, failure, index, source, symptom, marks }
    }
}

/// Gives the command that replays a file, if there is one.
type ReplayCommand<'a> = Box<dyn Fn(&Path) -> Option<String> + Sync + 'a>;

pub struct Triage<'a> {
    pub findings: Vec<Finding>,
    pub shelf: Shelf,
    pub examiner: Examiner<'a>,
    engine_name: String,
    replay_command: ReplayCommand<'a>,
    rarity: HashMap<&'static str, Rarity>,
    examined: HashMap<(&'static str, String), usize>,
}

impl<'a> Triage<'a> {
    pub fn new(
        examiner: Examiner<'a>,
        engine_name: &str,
        out: &Path,
        replay_command: ReplayCommand<'a>,
    ) -> Self {
        Self {
            findings: Vec::new(),
            shelf: Shelf::new(out),
            engine_name: engine_name.to_owned(),
            replay_command,
            examiner,
            rarity: HashMap::new(),
            examined: HashMap::new(),
        }
    }

    /// The position of the finding that `sighting` belongs to, if it need not be examined.
    pub fn place_of(&self, sighting: &Sighting) -> Option<usize> {
        let Sighting { symptom, marks, failure, .. } = sighting;
        let kind = sighting.entry.case.kind_name();
        let peers = self.findings.iter().enumerate();
        let peers = peers.filter(|(_, found)| found.class == failure.class());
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

    /// Puts the case on disk as it was seen.
    pub fn save_original(&self, sighting: &Sighting) -> Option<PathBuf> {
        let note = sighting.entry.note.clone().or_else(|| Some(sighting.source.clone()));
        self.shelf.save(&Entry { note, ..sighting.entry.clone() }, &sighting.failure, ORIGINAL)
    }

    /// Counts `sighting` toward a finding, old or new. The engine had been given `earlier` before it.
    pub fn admit(&mut self, sighting: Sighting, earlier: &[Case]) -> Result<(), Error> {
        if let Some(at) = self.place_of(&sighting) {
            self.findings[at].add(1, [sighting.source]);
            return Ok(());
        }
        let original = self.save_original(&sighting);
        *self
            .examined
            .entry((sighting.entry.case.kind_name(), sighting.symptom.clone()))
            .or_default() += 1;
        let examined = self.examiner.examine(&sighting.entry, &sighting.failure, earlier)?;
        let mut finding = self.describe(&sighting, &examined);
        let mut step = None;
        if !self.findings.iter().any(|known| known.is_same_bug(&finding)) {
            step = self.examiner.failing_step(&examined)?;
            finding.witnesses.extend(step.as_ref().map(|step| self.witness(step)));
        }
        if let Some(known) = self.findings.iter_mut().find(|known| known.is_same_bug(&finding)) {
            known.absorb(finding);
            return Ok(());
        }
        finding.original = original;
        finding.file = self.save(&examined, sighting.entry.note.clone());
        finding.step = step.and_then(|step| self.save(&step, None));
        finding.replay = finding.file.as_deref().and_then(&self.replay_command);
        self.examiner.progress.announce(&format!("found in {}: {}", finding.kind, finding.summary));
        self.findings.push(finding);
        Ok(())
    }

    /// Removes the originals that were saved in case they were new, and were not.
    pub fn sweep(&mut self) {
        let wanted = self.findings.iter_mut().flat_map(Finding::files_mut).map(|file| file.clone());
        self.shelf.sweep(&wanted.collect_vec());
    }

    /// The finding that `examined` would be on its own, with nothing saved yet.
    pub fn describe(&mut self, sighting: &Sighting, examined: &Examined) -> Finding {
        let Examined { entry, failure, .. } = examined;
        let (kind, witness) = (entry.case.kind(), self.witness(examined));
        let tells = &witness.tells;
        let is_sure = examined.recurrence == Recurrence::Steady && !examined.cut_short;
        let suspects = &tells[..if is_sure { tells.len().min(3) } else { 0 }];
        let case = entry.to_value();
        Finding {
            kind: kind.name.to_owned(),
            index: sighting.index,
            field: failure.field(),
            class: failure.class().to_owned(),
            recurrence: examined.recurrence,
            count: 1,
            sources: vec![sighting.source.clone()],
            summary: failure.to_string(),
            explanation: explain::in_brief(&entry.case, failure, suspects),
            stderr: failure.stderr().to_owned(),
            case: if case.to_string().len() <= MAX_QUOTED_BYTES {
                case
            } else {
                Default::default()
            },
            shrink_steps: examined.shrink_steps,
            cut_short: examined.cut_short,
            witnesses: vec![witness],
            file: None,
            original: None,
            step: None,
            replay: None,
        }
    }

    fn witness(&mut self, examined: &Examined) -> Witness {
        let Examined { entry, failure, cause, .. } = examined;
        let kind = entry.case.kind();
        let tells = match cause.is_empty() {
            true => Vec::new(),
            false => {
                self.rarity.entry(kind.name).or_insert_with(|| Rarity::measure(kind)).tells(cause)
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
